//! Finds the functions of an indented module by its layout alone, so that they can be read side by side.
//!
//! No JSON string holds a line end, so a closing bracket at an element's own indentation most likely ends that
//! element. It is only a guess: it holds once each part has been parsed.

use std::ops::Range;

use memchr::memmem;

/// A smaller module is read before other threads could be woken.
const MIN_BYTES: usize = 1 << 16;

pub struct Outline {
    /// Where the key `functions` starts.
    pub key: usize,
    pub functions: Vec<Range<usize>>,
    /// The module with an empty list of functions.
    pub rest: String,
}

impl Outline {
    pub fn of(text: &str) -> Option<Self> {
        if text.len() < MIN_BYTES {
            return None;
        }
        let lead = blanks(text.strip_prefix('{')?);
        let heading = format!("{}\"functions\": [", last_line(lead)?);
        let start = memmem::find(text.as_bytes(), heading.as_bytes())? + heading.len();
        let closing = format!("{}}}", last_line(blanks(&text[start..]))?);
        let closing = memmem::Finder::new(&closing);
        let (mut functions, mut at) = (Vec::new(), start);
        loop {
            let end = at + closing.find(&text.as_bytes()[at..])? + closing.needle().len();
            functions.push(at + blanks(&text[at..]).len()..end);
            at = end + blanks(&text[end..]).len();
            match text.as_bytes().get(at)? {
                b',' => at += 1,
                b']' => break,
                _ => return None,
            }
        }
        let key = start - "\"functions\": [".len();
        Some(Self { key, functions, rest: [&text[..start], &text[at..]].concat() })
    }
}

fn blanks(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches([' ', '\t', '\r', '\n']).len()]
}

/// A line end, and the indentation after it.
fn last_line(blanks: &str) -> Option<&str> {
    blanks.rfind('\n').map(|at| &blanks[at..])
}
