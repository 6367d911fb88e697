//! Standard input, as a stream of well-formed messages.
//!
//! The protocol library stops reading at the first message that it cannot decode. So each such
//! message is replaced here by a request whose answer is the error.

use std::io::{self, BufRead, Read};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use serde_json::{Value, json};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::mpsc;
use tower_lsp::jsonrpc::{self, Error, Id};

use crate::read::MAX_FILE_BYTES;

/// The method of the requests that stand in for malformed messages. Their parameters are the error.
pub const MALFORMED: &str = "nyllvm/malformed";

const MAX_HEADER_LINE: u64 = 8 << 10;
const MAX_QUEUED: usize = 64;

pub struct Input {
    frames: mpsc::Receiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
}

impl Input {
    /// Reads on a thread of its own, and calls `at_end` when the input is closed.
    pub fn start(at_end: impl FnOnce() + Send + 'static) -> Self {
        let (sender, frames) = mpsc::channel(MAX_QUEUED);
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Some(body) = next_body(&mut stdin) {
                let body = body.map_err(|error| stand_in(Id::Null, &error)).and_then(validated);
                let body = body.unwrap_or_else(|stand_in| stand_in);
                let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
                if sender.blocking_send(frame.into_bytes()).is_err() {
                    break;
                }
            }
            at_end();
        });
        Self { frames, current: io::Cursor::default() }
    }
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.current.fill_buf()?.is_empty() {
            self.current = io::Cursor::new(ready!(self.frames.poll_recv(cx)).unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(cx, buffer)
    }
}

/// Gives nothing at the end of the input. Anything before a `Content-Length` is passed over.
fn next_body(input: &mut impl BufRead) -> Option<Result<Vec<u8>, Error>> {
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
        return Some(Err(described(Error::parse_error(), "a message has no usable Content-Length")));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(Ok(body))
}

/// The message if it is well formed, or else its stand-in.
///
/// Text that is not Unicode is patched, since losing an edit would put the document out of step for good.
fn validated(body: Vec<u8>) -> Result<String, String> {
    let is_message = |body: &str| {
        serde_json::from_str::<jsonrpc::Request>(body).is_ok()
            || serde_json::from_str::<jsonrpc::Response>(body).is_ok()
    };
    let body =
        String::from_utf8(body).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    if is_message(&body) {
        return Ok(body);
    }
    let body = without_lone_surrogates(body);
    match serde_json::from_str::<Value>(&body) {
        Ok(_) if is_message(&body) => Ok(body),
        Ok(mut json) => {
            let id = json.get_mut("id").and_then(|id| serde_json::from_value(id.take()).ok());
            let error = described(Error::invalid_request(), "this is not a JSON-RPC 2.0 message");
            Err(stand_in(id.unwrap_or(Id::Null), &error))
        }
        Err(error) => {
            Err(stand_in(Id::Null, &described(Error::parse_error(), &format!("invalid JSON: {error}"))))
        }
    }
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

fn described(error: Error, message: &str) -> Error {
    Error { message: message.to_owned().into(), ..error }
}

fn stand_in(id: Id, error: &Error) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": MALFORMED, "params": error}).to_string()
}
