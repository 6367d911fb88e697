//! Phrases that many messages share.

use std::fmt::{self, Display, Write};

/// Lists longer than this are cut short with a count, so a message stays a sentence.
pub const MAX_LISTED: usize = 8;

/// `a`, `a and b`, `a, b and c`, or `a, b, … and 40 more`.
pub fn listed<T: Display>(items: impl ExactSizeIterator<Item = T>) -> String {
    let omitted = items.len().saturating_sub(MAX_LISTED);
    let mut words: Vec<String> = items.take(MAX_LISTED).map(|item| item.to_string()).collect();
    let last = if omitted > 0 { Some(format!("{omitted} more")) } else { words.pop() };
    match last {
        None => "none".to_owned(),
        Some(last) if words.is_empty() => last,
        Some(last) => format!("{} and {last}", words.join(", ")),
    }
}

/// `1 block`, `2 blocks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The text of `item`, cut to a length that fits in a message. The rest is never formatted, so
/// quoting a PHI with a million inputs costs no more than quoting any other.
pub fn abridged(item: impl Display) -> String {
    struct Bounded(String);

    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            const MAX_BYTES: usize = 120;
            for c in text.chars() {
                if self.0.len() >= MAX_BYTES {
                    self.0.push('…');
                    return Err(fmt::Error);
                }
                self.0.push(c);
            }
            Ok(())
        }
    }

    let mut text = Bounded(String::new());
    // The only error is the one that ends the text early.
    let _ = write!(text, "{item}");
    text.0
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = abridged(word).to_lowercase();
    let max_edits = word.len().div_ceil(3).min(4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= max_edits)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(edits, _)| edits <= max_edits)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_prose_and_stay_short() {
        assert_eq!(listed(0..0), "none");
        assert_eq!(listed(0..1), "0");
        assert_eq!(listed(0..3), "0, 1 and 2");
        assert_eq!(listed(0..50), "0, 1, 2, 3, 4, 5, 6, 7 and 42 more");
    }

    #[test]
    fn only_a_close_spelling_is_suggested() {
        assert_eq!(nearest("jmup", ["jump", "ret"]), Some("jump"));
        assert_eq!(nearest("frobnicate", ["jump", "ret"]), None);
    }
}
