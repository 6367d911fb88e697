//! The values of literal tokens.

use crate::mir::Name;

/// The text of a string token, quotes included. An unknown escape, `\u` among them, stays as it is written.
pub fn string(token: &str, source: &str) -> Name {
    let written = &token[1..token.len() - 1];
    if !written.contains(['\\', '\r']) {
        return written.into();
    }
    // However a file's lines end, a string that spans them has line feeds.
    let written =
        if source.contains('\n') { written.replace("\r\n", "\n") } else { written.replace('\r', "\n") };
    let (mut text, mut characters) = (String::new(), written.chars());
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        match characters.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some('b') => text.push('\u{8}'),
            Some('f') => text.push('\u{c}'),
            Some(itself @ ('\\' | '"' | '\'' | '/')) => text.push(itself),
            other => text.extend(std::iter::once('\\').chain(other)),
        }
    }
    text.into()
}

/// The value of an integer token, if it fits, and its suffix: `200u8` has `u8`.
pub fn integer(token: &str) -> (Option<i64>, &str) {
    let (digits, suffix) = token.split_at(token.find(|c: char| !c.is_ascii_digit()).unwrap_or(token.len()));
    (digits.parse().ok(), suffix)
}
