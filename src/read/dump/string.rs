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
        let sure = find_closing(successors(Some(*line), Line::following).take(reach), is_numbered);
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

/// What comes after a quote that ends its line.
enum Sequel {
    Code,
    /// A numbered line that holds no instruction: a faulty one, or more of the string.
    Numbered,
    Text,
}

fn find_closing<'a>(lines: impl Iterator<Item = Line<'a>>, is_numbered: bool) -> Option<Line<'a>> {
    // It ends the string, unless a surer one comes before the code goes on.
    let mut likely = None;
    for line in lines {
        if likely.is_some() && (is_code(line, is_numbered) || is_heading(line.rest())) {
            break;
        }
        let Some(closing) = after_last_quote(line) else { continue };
        match sequel(&closing, is_numbered) {
            Sequel::Code if likely.is_none() || !is_misspelt_instruction(line) => return Some(closing),
            Sequel::Code | Sequel::Numbered => likely = likely.or(Some(closing)),
            Sequel::Text => {}
        }
    }
    likely
}

fn sequel(line: &Line<'_>, is_numbered: bool) -> Sequel {
    let following = successors(line.following(), Line::following).take(MAX_GAP);
    let mut lines = following.filter(|line| !line.is_done());
    let Some(mut next) = lines.next() else { return Sequel::Text };
    let ends_function =
        next.rest().trim_end() == "}" && lines.next().is_some_and(|after| is_heading(after.rest()));
    if ends_function || is_code(next, is_numbered) {
        Sequel::Code
    } else if is_indented(&next) && next.source_line().is_some() {
        Sequel::Numbered
    } else {
        Sequel::Text
    }
}

fn is_code(mut line: Line<'_>, is_numbered: bool) -> bool {
    let is_in_place = is_indented(&line) | line.source_line().is_some() || !is_numbered;
    if line.block_heading().is_some() {
        return line.is_done();
    }
    is_in_place
        && (is_statement(&line) || line.optional_value().is_some() && (line.eat("=") || line.eat(":")))
}

/// Such as `1: v2 = const "b"`, whose quotes are its own.
fn is_misspelt_instruction(line: Line<'_>) -> bool {
    line.rest().contains("const \"")
}

fn is_indented(line: &Line<'_>) -> bool {
    line.text[line.at..].starts_with(is_blank)
}

/// Prose may begin with `store` too, but it goes on with no value or block.
fn is_statement(line: &Line<'_>) -> bool {
    let rest = line.rest().trim_end();
    STATEMENTS.iter().any(|word| rest.starts_with(word))
        && (rest.contains(['%', '('])
            || rest.contains(" bb")
            || rest.starts_with("ret void")
            || !rest.contains(' '))
}
