//! JSON after a `Content-Length`, as both the language server and the debug adapter exchange it.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

use crate::read::MAX_FILE_BYTES;

const MAX_HEADER_LINE: u64 = 8 << 10;

/// Gives nothing at the end of the input. After an error, the next message can still be read.
pub fn read(input: &mut impl BufRead) -> Option<Result<Value, String>> {
    Some(next_body(input)?.and_then(parse))
}

pub fn write(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

/// Anything before a `Content-Length` is passed over.
fn next_body(input: &mut impl BufRead) -> Option<Result<Vec<u8>, String>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        input.take(MAX_HEADER_LINE).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if has_header && line.trim().is_empty() {
            break;
        }
        has_header |= !line.trim().is_empty();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        }
    }
    let Some(length) = length.filter(|&length: &u64| length <= 2 * MAX_FILE_BYTES) else {
        return Some(Err("a message has no usable Content-Length".to_owned()));
    };
    let mut body = Vec::with_capacity(length as usize);
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(Ok(body))
}

/// Text that is not Unicode is patched, since losing an edit would put the document out of step for good.
fn parse(body: Vec<u8>) -> Result<Value, String> {
    let body =
        String::from_utf8(body).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    let json = serde_json::from_str(&body).or_else(|_| serde_json::from_str(&without_lone_surrogates(body)));
    json.map_err(|error| format!("invalid JSON: {error}"))
}

/// Replaces each `\uXXXX` that is half of a pair with U+FFFD, which is as long in UTF-16.
fn without_lone_surrogates(mut json: String) -> String {
    let unit =
        |json: &str, at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut from = 0;
    while let Some(at) = json.as_bytes().get(from..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        let at = from + at;
        from = at + 2;
        match (unit(&json, at), unit(&json, at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => from = at + 12,
            (Some(0xd800..=0xdfff), _) => json.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    json
}
