//! The compiler's complaint about a source.

use super::complaint;

#[derive(Clone, Debug)]
pub struct Rejection {
    pub message: String,
    /// What else it printed.
    pub words: Vec<String>,
    /// The text that it parsed, with preludes and `using` files in front. Only May's compiler tells.
    pub merged: Option<String>,
}

impl Rejection {
    /// Nothing if the compiler has not said a word.
    pub(super) fn new(output: &str, merged: Option<String>) -> Option<Self> {
        let mut words = complaint(output);
        // The compiler marks its errors, and may log before them.
        let position = words.iter().position(|line| line.starts_with('❌')).or(words.len().checked_sub(1))?;
        let message = words.remove(position).trim_start_matches(['❌', ' ']).to_owned();
        Some(Self { message, words, merged })
    }

    /// The line that the message names, which counts in the merged text.
    pub fn line(&self) -> Option<usize> {
        // The file's name comes first, and may have "line " in it.
        let after_name = self.message.split_once(".hako").map_or(&*self.message, |(_, rest)| rest);
        let (_, rest) = after_name.split_once("line ").or_else(|| self.message.split_once(" line "))?;
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }
}
