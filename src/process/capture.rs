//! What is kept of a stream that may have no end.

use std::io::{self, Write};

/// The start of a stream.
#[derive(Debug)]
pub struct Capture {
    pub bytes: Vec<u8>,
    pub is_truncated: bool,
    most: usize,
}

impl Capture {
    pub fn new(most: usize) -> Self {
        Self { bytes: Vec::new(), is_truncated: false, most }
    }

    /// Gives the part that was kept.
    pub fn push<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let kept = &bytes[..bytes.len().min(self.most - self.bytes.len())];
        self.is_truncated |= kept.len() < bytes.len();
        self.bytes.extend(kept);
        kept
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The start and the end of a stream, each of at most `most` bytes.
#[derive(Debug)]
pub struct Ends {
    start: Capture,
    end: std::collections::VecDeque<u8>,
    /// The length of the whole stream.
    pub total: u64,
}

impl Ends {
    pub fn new(most: usize) -> Self {
        Self { start: Capture::new(most), end: Default::default(), total: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        self.end.extend(&bytes[self.start.push(bytes).len()..]);
        self.end.drain(..self.end.len().saturating_sub(self.start.most));
    }

    /// A line of its own stands for what was left out.
    pub fn into_text(self) -> String {
        let mut bytes = self.start.bytes;
        if self.total > (bytes.len() + self.end.len()) as u64 {
            bytes.extend("\n…\n".bytes());
        }
        bytes.extend(self.end);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
