//! Names the cause of a JSON syntax error, where the tokenizer only names the symptom.

use jiter::JsonErrorType as Kind;

use super::json::{MAX_DEPTH, SyntaxError};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Span;

pub fn explain(text: &str, error: &SyntaxError) -> Diagnostic {
    let offset = text.floor_char_boundary(error.offset);
    let (before, rest) = text.split_at(offset);
    let char_at = |at: usize| Span::new(at, at + text[at..].chars().next().map_or(0, char::len_utf8));
    let last_char_of = |part: &str| char_at(part.trim_end().char_indices().last().map_or(0, |(at, _)| at));
    let fault = |span: Span, message: &str| Diagnostic::new(Code::JsonSyntax, span, message);
    let here = char_at(offset);

    #[expect(clippy::wildcard_enum_match_arm, reason = "the text tells more than the tokenizer's kinds")]
    match error.kind {
        Kind::RecursionLimitExceeded => {
            Diagnostic::new(Code::LimitExceeded, here, format!("JSON is nested more than {MAX_DEPTH} deep"))
        }
        _ if text.trim().is_empty() => fault(Span::default(), "the file is empty"),
        _ if text.bytes().take(2).any(|byte| byte == 0) => fault(here, "the file is not UTF-8 text")
            .help("if it is UTF-16, save it with a byte order mark, or as UTF-8"),
        _ if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#') => {
            fault(here, "JSON does not allow comments").help("remove the comment")
        }
        Kind::TrailingComma => {
            fault(last_char_of(before), "JSON does not allow a trailing comma").help("remove the comma")
        }
        _ if rest.starts_with("```") => {
            fault(here, "the JSON is inside a Markdown code fence").help("remove the lines of backticks")
        }
        _ if has_preamble(text) => {
            fault(char_at(text.len() - text.trim_start().len()), "there is text before the JSON")
                .label("expected `{`")
                .help(
                    "if these are log lines, write the MIR to a file of its own with `--emit-mir-json FILE`",
                )
        }
        Kind::TrailingCharacters => {
            fault(here, "there is text after the end of the JSON").help("a file holds one module")
        }
        Kind::EofWhileParsingList
        | Kind::EofWhileParsingObject
        | Kind::EofWhileParsingString
        | Kind::EofWhileParsingValue => fault(last_char_of(text), "the JSON ends too early")
            .label(error.kind.to_string().replace("EOF", "the file ends"))
            .help("the file may be cut off, or still being written"),
        Kind::ControlCharacterWhileParsingString if rest.starts_with(['\n', '\r']) => {
            fault(last_char_of(before), "a string is not closed on its line").label("expected `\"`")
        }
        _ if rest.starts_with("NaN") || rest.trim_start_matches('-').starts_with("Infinity") => {
            fault(here, "JSON has no NaN or Infinity")
        }
        _ if !text.trim_start().starts_with(['{', '[']) || is_log(text) => {
            fault(here, "the file is neither JSON nor a MIR dump")
                .label("expected `{`, or a line that starts with `define`")
                .help("Hakorune source is compiled for you if its name ends in `.hako`")
        }
        _ if rest.starts_with(['\'', '“', '”']) => fault(here, "JSON strings take plain double quotes"),
        _ => fault(here, &format!("invalid JSON: {}", error.kind)),
    }
}

/// Hakorune's log lines start with a tag in brackets.
fn is_log(text: &str) -> bool {
    text.trim_start().strip_prefix('[').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

/// Whether an object begins on a later line of a text that starts with something other than JSON.
fn has_preamble(text: &str) -> bool {
    let opens = |text: &str| text.trim_start().starts_with('{');
    !opens(text) && !text.trim_start().strip_prefix('[').is_some_and(opens) && text.lines().any(opens)
}
