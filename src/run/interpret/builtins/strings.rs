//! The methods of strings. Lengths and indexes count bytes.

use super::{Args, count, found};
use crate::run::interpret::stop::{Fallible, error};
use crate::run::interpret::text::require_room;
use crate::run::interpret::value::Value;

pub type StringMethod = fn(&str, Args<'_>) -> Fallible<Value>;

pub fn method(key: (&str, usize)) -> Option<StringMethod> {
    Some(match key {
        ("length", 0) => |text, _| Ok(count(text.len())),
        ("isEmpty", 0) => |text, _| Ok(Value::Bool(text.is_empty())),
        ("indexOf", 1) => |text, args| Ok(found(text.find(&*args[0].text()?))),
        ("indexOf", 2) => |text, args| Ok(index_of(text, &args[0].text()?, args.integer(1)?)),
        ("indexOfAfterRepeat", 1) => |text, args| match args[0] {
            Value::Integer(from) => Ok(index_of(text, text, from)),
            _ => Ok(found(text.find(&*args[0].text()?))),
        },
        ("lastIndexOf", 1) => |text, args| Ok(found(text.rfind(&*args[0].text()?))),
        ("lastIndexOf", 2) => {
            |text, args| Ok(last_index_of(text, &args[0].text()?, args.clamped(1, text.len())?))
        }
        ("lastIndexOfAfterRepeat", 1) => |text, args| match args[0] {
            Value::Integer(_) => Ok(last_index_of(text, text, args.clamped(0, text.len())?)),
            _ => Ok(found(text.rfind(&*args[0].text()?))),
        },
        ("contains", 1) => |text, args| Ok(Value::Bool(text.contains(&*args[0].text()?))),
        ("startsWith", 1) => |text, args| Ok(Value::Bool(text.starts_with(&*args[0].text()?))),
        ("endsWith", 1) => |text, args| Ok(Value::Bool(text.ends_with(&*args[0].text()?))),
        ("substring", 1) => |text, args| Ok(cut(text, args.integer(0)?, i64::MAX).into()),
        ("substring", 2) => |text, args| Ok(cut(text, args.integer(0)?, args.integer(1)?).into()),
        ("charCodeAt", 1) => {
            |text, args| Ok(found(args.index(0, text.len())?.map(|at| text.as_bytes()[at].into())))
        }
        ("concat", 1) => |text, args| {
            let suffix = args[0].text()?;
            require_room(text.len() + suffix.len())?;
            Ok([text, &suffix].concat().into())
        },
        ("replace", 2) => |text, args| {
            let (old, new) = (args[0].text()?, args[1].text()?);
            require_room(text.matches(&*old).count().saturating_mul(new.len()))?;
            Ok(text.replace(&*old, &new).into())
        },
        ("split", 1) => {
            |text, args| Ok(Value::array(text.split(&*args[0].text()?).map(Value::from).collect()))
        }
        ("trim", 0) => |text, _| Ok(text.trim().into()),
        ("toUpper", 0) => |text, _| {
            refuse_case(text, |c| {
                matches!(c as u32, 0x149 | 0x1F0 | 0x390 | 0x3B0 | 0x587)
                    || matches!(c as u32, 0x1E96..=0x1E9A | 0x1F50..=0x1FFC | 0xFB00..=0xFB17)
            })?;
            Ok(text.to_uppercase().into())
        },
        ("toLower", 0) => |text, _| {
            refuse_case(text, |c| matches!(c as u32, 0x130 | 0x3A3))?;
            Ok(text.to_lowercase().into())
        },
        _ => return None,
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

/// Compiled code maps case one character at a time, and stops where that could be wrong.
fn refuse_case(text: &str, is_special: impl Fn(char) -> bool) -> Fallible<()> {
    match text.chars().find(|&c| is_special(c)) {
        Some(c) => Err(error(format!("cannot change the case of U+{:04X}", c as u32))),
        None => Ok(()),
    }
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
