//! The spellings of `const`.

use super::fields::{self, Fields, Read, expected, malformed};
use super::json::{Json, Value};
use super::keys;
use super::spelling::{self, TYPES};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::abridged;
use crate::mir::{Constant, Kinds};

pub fn read(inst: Fields<'_>) -> Read<Constant> {
    // The emitter nests `type` and `value`; scripts write them beside `op`.
    let typed = match inst.find(&["value"]).filter(|value| value.members().is_some()) {
        Some(nested) if let Some(fault) = tagged(nested) => return Err(fault),
        Some(nested) => Fields::of(nested, "constant")?,
        None => inst,
    };
    match typed.optional(keys::CONSTANT_TYPE, constant_type)? {
        Some(Kinds::NULL) => Ok(Constant::Null),
        Some(kind) => typed.required(&["value"], |value| of_kind(kind, value)),
        None => typed.required(&["value"], untyped),
    }
}

/// The fault of `{"Integer": 1}`, which is how serde would write the compiler's own constants.
fn tagged(json: &Json<'_>) -> Option<Box<Diagnostic>> {
    let [only] = json.members()? else { return None };
    let (spellings, _) =
        TYPES[..5].iter().find(|&&row| spelling::lookup(&only.key.name, &[row]).is_some())?;
    let value = match &only.json.value {
        Value::Number(digits) => abridged(digits),
        Value::Bool(value) => value.to_string(),
        Value::String(text) => abridged(format_args!("{text:?}")),
        Value::Null | Value::Array(_) | Value::Object(_) => "…".to_owned(),
    };
    let fault =
        malformed(only.key.span, format!("this constant has its type, `{}`, as a key", only.key.name));
    Some(Box::new(fault.help(format!(r#"write `{{"type": "{}", "value": {value}}}`"#, spellings[0]))))
}

fn constant_type(json: &Json<'_>) -> Read<Kinds> {
    let name = json.get("box_type").or_else(|| json.get("kind")).unwrap_or(json);
    fields::keyword(name, "the type of a constant", &TYPES[..5])
}

fn of_kind(kind: Kinds, json: &Json<'_>) -> Read<Constant> {
    match (kind, &json.value) {
        (Kinds::INTEGER | Kinds::BOOL, Value::Bool(value)) => Ok(Constant::Bool(*value)),
        (Kinds::INTEGER, _) => fields::integer(json).map(Constant::Integer),
        (Kinds::BOOL, Value::Number(digit @ ("0" | "1"))) => Ok(Constant::Bool(*digit == "1")),
        (Kinds::BOOL, _) => Err(expected("true, false, 0 or 1", json)),
        (Kinds::FLOAT, _) => float(json),
        _ => fields::name(json).map(|text| Constant::String(text.node)),
    }
}

fn untyped(json: &Json<'_>) -> Read<Constant> {
    match &json.value {
        Value::Null => Ok(Constant::Null),
        Value::Bool(value) => Ok(Constant::Bool(*value)),
        Value::Number(digits) if digits.contains(['.', 'e', 'E']) => float(json),
        Value::Number(_) => fields::integer(json).map(Constant::Integer),
        Value::String(text) => Ok(Constant::String(text.as_ref().into())),
        Value::Array(_) | Value::Object(_) => Err(expected("a number, bool or string", json)),
    }
}

fn float(json: &Json<'_>) -> Read<Constant> {
    let unnumbered = json.as_str().filter(|word| matches!(*word, "inf" | "-inf" | "NaN"));
    match json.as_number::<f64>().filter(|value| value.is_finite()).or_else(|| unnumbered?.parse().ok()) {
        Some(value) => Ok(Constant::Float(value.to_bits())),
        None if json.is_null() => {
            let fault =
                malformed(json.span, "this float is infinite or NaN, which the compiler writes as `null`");
            Err(Box::new(fault.help("JSON has lost its value; the text of `hakorune --dump-mir` keeps it")))
        }
        None => Err(expected("a number that fits in a 64-bit float", json)),
    }
}
