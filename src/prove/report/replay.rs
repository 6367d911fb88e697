//! A witness as a call, as JSON, and as the command that runs it.

use std::borrow::Cow;

use serde_json::{Value as Json, json};

use crate::diagnostic::wording::abridged;
use crate::mir::split_arity;
use crate::prove::witness::Input;
use crate::run::interpret::StandIns;

/// `Lib.work(1, -2)`
pub fn call(function: &str, input: &Input) -> String {
    let arguments: Vec<_> = input.arguments.iter().map(abridged).collect();
    format!("{}({})", abridged(split_arity(function).0), arguments.join(", "))
}

pub fn json(input: &Input) -> Json {
    let mut witness = json!({ "arguments": input.arguments });
    for (key, entries) in [("environment", &input.stand_ins.variables), ("externs", &input.stand_ins.results)]
    {
        if !entries.is_empty() {
            witness[key] = json!(entries);
        }
    }
    witness
}

pub fn command(start: &str, function: &str, input: &Input) -> String {
    let arguments = if input.stand_ins == StandIns::default() { json!(input.arguments) } else { json(input) };
    format!("{start} --function {} --arguments {}", quoted(function), quoted(&arguments.to_string()))
}

/// No command can hold a NUL, so a text that has one is shown as it is.
fn quoted(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or(word.into())
}
