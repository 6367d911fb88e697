//! The methods of strings. Lengths and indexes count bytes.

use super::args::{Args, count, found};
use crate::analysis::builtins::StringMethod;
use crate::run::interpret::stop::Fallible;
use crate::run::interpret::string::{Str, require_room};
use crate::run::interpret::value::Value;

pub fn call(method: StringMethod, text: &Str, args: Args<'_>) -> Fallible<Value> {
    let piece = |piece| Value::String(text.share(piece));
    let repeats_from = || matches!(args[0], Value::Integer(_));
    Ok(match method {
        StringMethod::Length => count(text.len()),
        StringMethod::IsEmpty => Value::Bool(text.is_empty()),
        StringMethod::IndexOfAfterRepeat if repeats_from() => index_of(text, text, args.integer(0)?),
        StringMethod::IndexOf | StringMethod::IndexOfAfterRepeat => found(text.find(&*args[0].text()?)),
        StringMethod::IndexOfFrom => index_of(text, &args[0].text()?, args.integer(1)?),
        StringMethod::LastIndexOfAfterRepeat if repeats_from() => {
            last_index_of(text, text, args.clamped(0, text.len())?)
        }
        StringMethod::LastIndexOf | StringMethod::LastIndexOfAfterRepeat => {
            found(text.rfind(&*args[0].text()?))
        }
        StringMethod::LastIndexOfFrom => last_index_of(text, &args[0].text()?, args.clamped(1, text.len())?),
        StringMethod::Contains => Value::Bool(text.contains(&*args[0].text()?)),
        StringMethod::StartsWith => Value::Bool(text.starts_with(&*args[0].text()?)),
        StringMethod::EndsWith => Value::Bool(text.ends_with(&*args[0].text()?)),
        StringMethod::SubstringFrom => piece(cut(text, args.integer(0)?, i64::MAX)),
        StringMethod::Substring => piece(cut(text, args.integer(0)?, args.integer(1)?)),
        StringMethod::CharCodeAt => found(args.index(0, text.len())?.map(|at| text.as_bytes()[at].into())),
        StringMethod::Concat => Value::String(text.append(&args[0].text()?)?),
        StringMethod::Replace => {
            let (old, new) = (args[0].text()?, args[1].text()?);
            require_room(text.matches(&*old).count().saturating_mul(new.len()))?;
            text.replace(&*old, &new).into()
        }
        StringMethod::Split => Value::array(text.split(&*args[0].text()?).map(Value::from).collect()),
        StringMethod::Trim => piece(text.trim()),
        StringMethod::ToUpper => text.to_uppercase().into(),
        StringMethod::ToLower => text.to_lowercase().into(),
    })
}

/// Empty if the bounds are reversed, or either cuts a character.
pub fn cut(text: &str, start: i64, end: i64) -> &str {
    let clamp = |bound: i64| bound.clamp(0, text.len() as i64) as usize;
    text.get(clamp(start)..clamp(end)).unwrap_or_default()
}

fn index_of(text: &str, needle: &str, from: i64) -> Value {
    let start = (from.max(0) as usize..=text.len()).find(|&at| text.is_char_boundary(at));
    found(start.and_then(|start| Some(start + text[start..].find(needle)?)))
}

fn last_index_of(text: &str, needle: &str, latest: usize) -> Value {
    let end = text.len().min(latest + needle.len());
    found(memchr::memmem::rfind(&text.as_bytes()[..end], needle.as_bytes()))
}

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            _ if c.is_control() => quoted.push(' '),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
