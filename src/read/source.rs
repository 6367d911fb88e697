//! Turns the bytes of a file into text, and edited text back into the same encoding.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Span;

/// Thirty times the largest real file.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// The text of a file, without its byte order mark.
pub struct Source {
    pub text: String,
    /// Why `text` is not the file's whole content: it is too large, or wrongly encoded.
    pub fault: Option<Diagnostic>,
    /// The encoding that a byte order mark named.
    marked: Option<&'static Encoding>,
}

impl Source {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        match file.metadata()?.len() {
            size if size > MAX_FILE_BYTES => Ok(Self::too_large()),
            size => Self::read(file, size as usize),
        }
    }

    pub fn read(input: impl Read, expected_size: usize) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(expected_size + 1);
        input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(if bytes.len() as u64 > MAX_FILE_BYTES { Self::too_large() } else { Self::decode(bytes) })
    }

    pub fn decode(bytes: Vec<u8>) -> Self {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') => return Self { text, fault: None, marked: None },
            Ok(text) => text.into_bytes(),
            Err(error) => error.into_bytes(),
        };
        let (text, encoding, had_errors) = UTF_8.decode(&bytes);
        let fault = text.find(char::REPLACEMENT_CHARACTER).filter(|_| had_errors).map(|at| {
            let span = Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8());
            Diagnostic::new(Code::JsonSyntax, span, format!("the file is not valid {}", encoding.name()))
                .help("save it as UTF-8")
        });
        Self { text: text.into_owned(), fault, marked: Encoding::for_bom(&bytes).map(|(marked, _)| marked) }
    }

    /// The bytes of `text` in the encoding that this file came in.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.marked {
            Some(encoding) if encoding == UTF_16LE => marked().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => marked().flat_map(u16::to_be_bytes).collect(),
            Some(_) => ["\u{feff}", text].concat().into_bytes(),
            None => text.as_bytes().to_vec(),
        }
    }

    fn too_large() -> Self {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        let fault = Diagnostic::new(Code::LimitExceeded, Span::default(), message);
        Self { text: String::new(), fault: Some(fault), marked: None }
    }
}
