//! Finds out where a caret is in JSON that may be half typed.
//!
//! The scan never fails. It reads on past the caret, since the compiler sorts keys: an instruction's
//! `op` follows its `dst`, and a PHI input's block follows its value.

use std::ops::Range;

/// An object or an array around the caret.
#[derive(Debug, Default)]
pub struct Frame<'a> {
    pub is_object: bool,
    /// The key or the index under which the caret lies. At a key there is no key yet.
    pub key: Option<&'a str>,
    pub index: usize,
    /// The members before and after the caret. An array's have no keys, and a container's text is empty.
    pub members: Vec<(&'a str, &'a str)>,
    /// In an array, the `dst` of each object that ends before the caret.
    pub defined: Vec<u32>,
}

impl<'a> Frame<'a> {
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.members.iter().find(|(name, _)| *name == key).map(|&(_, text)| text)
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        self.get(key)?.parse().ok()
    }
}

#[derive(Debug)]
pub struct Caret<'a> {
    /// From the outermost inwards.
    pub frames: Vec<Frame<'a>>,
    /// The token that is being typed, with any quotes that it has.
    pub token: Range<usize>,
}

/// A container that the scan is inside, and the member that it has come to.
#[derive(Default)]
struct Open<'a> {
    frame: Frame<'a>,
    key: Option<&'a str>,
    index: usize,
}

impl<'a> Open<'a> {
    fn word(&mut self, word: &'a str) {
        match self.frame.is_object && self.key.is_none() {
            true => self.key = Some(word),
            false => self.value(word),
        }
    }

    fn value(&mut self, text: &'a str) {
        self.frame.members.push((self.key.take().unwrap_or_default(), text));
    }
}

pub fn scan(text: &str, offset: usize) -> Caret<'_> {
    let bytes = text.as_bytes();
    let mut open: Vec<Open<'_>> = Vec::new();
    // The caret's frames that have closed, innermost first, and how many are still open.
    let (mut closed, mut around) = (Vec::new(), 0);
    let mut token = None;
    let mut at = 0;
    while token.is_none() || (around > 0 && at < bytes.len()) {
        let end = token_end(bytes, at, offset);
        let is_word = bytes.get(at).is_some_and(|&byte| byte == b'"' || is_word_byte(byte));
        if token.is_none() && (at >= offset || (is_word && offset <= end)) {
            token = Some(if is_word { at..end } else { offset..offset });
            around = open.len();
            open.iter_mut().for_each(|open| (open.frame.key, open.frame.index) = (open.key, open.index));
            // What is being typed is no member yet, and it takes its key with it.
            if let Some(innermost) = open.last_mut() {
                innermost.key =
                    (innermost.frame.is_object && innermost.key.is_none() && is_word).then_some("");
            }
            at = if is_word { end } else { at };
            continue;
        }
        match (bytes[at], open.last_mut()) {
            (bracket @ (b'{' | b'['), _) => {
                open.push(Open {
                    frame: Frame { is_object: bracket == b'{', ..Frame::default() },
                    ..Open::default()
                });
            }
            (b'}' | b']', Some(_)) => {
                let frame = open.pop().unwrap_or_default().frame;
                if let Some(parent) = open.last_mut() {
                    parent.value("");
                    parent.frame.defined.extend(frame.number("dst").filter(|_| token.is_none()));
                }
                if open.len() < around {
                    around = open.len();
                    closed.push(frame);
                }
            }
            (b',', Some(innermost)) => (innermost.key, innermost.index) = (None, innermost.index + 1),
            (_, Some(innermost)) if is_word => innermost.word(text[at..end].trim_matches('"')),
            _ => {}
        }
        at = end;
    }
    let frames = open.into_iter().take(around).map(|open| open.frame).chain(closed.into_iter().rev());
    Caret { frames: frames.collect(), token: token.unwrap_or_default() }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.-+".contains(&byte) || !byte.is_ascii()
}

/// Where the token that starts at `start` ends. Punctuation is one byte, and a line ends any string.
fn token_end(bytes: &[u8], start: usize, caret: usize) -> usize {
    let run = |from: usize, goes_on: fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|&&byte| goes_on(byte)).count()
    };
    match bytes.get(start) {
        Some(b'"') => {
            let mut at = start + 1;
            while at < bytes.len() && !b"\"\r\n".contains(&bytes[at]) {
                at += if bytes[at] == b'\\' && bytes.get(at + 1).is_some_and(u8::is_ascii_graphic) {
                    2
                } else {
                    1
                };
            }
            // The string at the caret may lack its closing quote, and the next quote may open another.
            if (start + 1..=at).contains(&caret) {
                at = run(caret, |byte| !byte.is_ascii_whitespace() && !b"\",:]}".contains(&byte));
            }
            at + usize::from(bytes.get(at) == Some(&b'"'))
        }
        Some(&byte) if is_word_byte(byte) => run(start, is_word_byte),
        _ => start + 1,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn members_after_an_unclosed_string_are_still_read() {
        let text = r#"{"id": 4, "list": [{"dst": 1}, {"op": "ju, "lhs": 2}, {"dst": 9}]}"#;
        let caret = scan(text, text.find("ju").unwrap() + 2);
        assert_eq!(&text[caret.token], "\"ju");
        let [block, list, inst] = &caret.frames[..] else { panic!("{:?}", caret.frames) };
        assert_eq!((block.number("id"), block.key), (Some(4), Some("list")));
        assert_eq!((list.index, &list.defined[..]), (1, &[1][..]));
        assert_eq!((inst.key, inst.number("lhs")), (Some("op"), Some(2)));
    }

    const SCRAPS: &str = r#"[\[\]{}",:\\ \na1é]{0,16}"#;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_text_gives_a_token_at_the_caret(before in SCRAPS, after in SCRAPS) {
            let text = format!("{before}{after}");
            let token = scan(&text, before.len()).token;
            prop_assert!(token.start <= before.len() && before.len() <= token.end);
            prop_assert!(text.get(token).is_some_and(|token| !token.contains('\n')));
        }
    }
}
