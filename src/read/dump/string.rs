//! Finds the end of a string. The compiler escapes nothing, so one may hold quotes and line ends.

use std::iter::successors;

use super::line::{Line, is_blank, is_heading};
use crate::mir::{Name, Span};
use crate::read::fields::{Read, malformed};

/// The words with which an instruction that defines nothing can start.
const STATEMENTS: [&str; 13] = [
    "br ",
    "ret ",
    "call_",
    "field.set ",
    "store ",
    "keepalive",
    "release_strong",
    "barrier ",
    "safepoint",
    "future_set ",
    "debug ",
    "throw ",
    "catch ",
];

/// How many lines may come between a string and the code that shows it to have ended.
const MAX_GAP: usize = 4;

#[derive(Default)]
pub struct Strings {
    /// Whether a search has reached the end of the file in vain, as every later one would.
    is_exhausted: bool,
}

impl Strings {
    /// Takes a string, which ends at the last quote before the next instruction.
    pub fn read(&mut self, line: &mut Line<'_>, is_numbered: bool) -> Read<Name> {
        line.expect("\"")?;
        let start = line.at;
        let reach = if self.is_exhausted { 1 } else { usize::MAX };
        let mut closings = successors(Some(*line), Line::following).take(reach).filter_map(after_last_quote);
        let sure = closings.find(|closing| is_followed_by_code(closing, is_numbered));
        self.is_exhausted |= sure.is_none();
        let Some(closing) = sure.or_else(|| after_last_quote(*line)) else {
            return Err(malformed(Span::new(start - 1, start), "this string is not closed"));
        };
        let text = &line.text[start..closing.at - 1];
        // A file whose line ends were converted has had those of its strings converted too.
        let text =
            if closing.end == line.end { text.into() } else { text.replace(line.ending(), "\n").into() };
        *line = closing;
        Ok(text)
    }
}

/// The place after a quote that only a comment follows.
fn after_last_quote(mut line: Line<'_>) -> Option<Line<'_>> {
    line.at += line.text[line.at..line.end].rfind('"')? + 1;
    line.is_done().then_some(line)
}

fn is_followed_by_code(line: &Line<'_>, is_numbered: bool) -> bool {
    let following = successors(line.following(), Line::following).take(MAX_GAP);
    let mut code = following.filter(|line| !line.is_done());
    let Some(mut next) = code.next() else { return false };
    if next.rest().trim_end() == "}" {
        return code.next().is_some_and(|after| is_heading(after.rest()));
    }
    let is_indented = next.text[next.at..].starts_with(is_blank);
    if next.source_line().is_some() {
        return is_indented || next.rest().starts_with('%') || is_statement(&next);
    }
    if next.block_heading().is_some() {
        return next.is_done();
    }
    let defines = |mut line: Line<'_>| line.optional_value().is_some() && (line.eat("=") || line.eat(":"));
    (is_indented || !is_numbered) && (defines(next) || is_statement(&next))
}

fn is_statement(line: &Line<'_>) -> bool {
    STATEMENTS.iter().any(|word| line.rest().starts_with(word))
}
