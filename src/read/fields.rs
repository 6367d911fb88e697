//! Typed access to the members of a JSON object, with a `malformed` diagnostic for each misfit.

use std::str::FromStr;

use super::json::{Json, Member, Value};
use super::keys::Keys;
use super::spelling;
use crate::diagnostic::{Code, Diagnostic, wording};
use crate::mir::{BlockId, Label, Name, Operand, Printable, Span, Spanned, ValueId};

pub type Read<T> = Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub json: &'a Json<'a>,
    /// What to call the object in a message, and the token that stands for it.
    owner: Spanned<&'a str>,
    is_op: bool,
}

impl<'a> Fields<'a> {
    pub fn of(json: &'a Json<'a>, owner: &'a str) -> Read<Self> {
        if !matches!(json.value, Value::Object(_)) {
            return Err(expected(&format!("an object for the {owner}"), json));
        }
        Ok(Self { json, owner: Spanned { node: owner, span: json.span.opening() }, is_op: false })
    }

    pub fn called(self, node: &'a str, span: Span) -> Self {
        Self { owner: Spanned { node, span }, ..self }
    }

    pub fn of_op(self, name: Spanned<&'a str>) -> Self {
        Self { owner: name, is_op: true, ..self }
    }

    /// The value under the first of `keys` that is present and not null.
    pub fn find(&self, keys: Keys) -> Option<&'a Json<'a>> {
        keys.iter().find_map(|key| self.json.get(key).filter(|json| !json.is_null()))
    }

    pub fn optional<T>(&self, keys: Keys, read: impl FnOnce(&'a Json<'a>) -> Read<T>) -> Read<Option<T>> {
        self.find(keys).map(read).transpose()
    }

    pub fn required<T>(&self, keys: Keys, read: impl FnOnce(&'a Json<'a>) -> Read<T>) -> Read<T> {
        read(self.find(keys).or_else(|| self.json.get(keys[0])).ok_or_else(|| self.missing(keys[0]))?)
    }

    pub fn value(&self, keys: Keys) -> Read<Operand> {
        self.required(keys, operand)
    }

    /// A list of values, which is empty if the key is absent.
    pub fn values(&self, keys: Keys) -> Read<Vec<Operand>> {
        self.optional(keys, array)?.unwrap_or_default().iter().map(operand).collect()
    }

    pub fn name(&self, keys: Keys) -> Read<Spanned<Name>> {
        self.required(keys, name)
    }

    /// For a key whose absence changes the meaning and is no fault: refuses an unknown key that is one slip from it.
    pub fn refuse_misspelt(&self, key: &str) -> Read<()> {
        if self.json.get(key).is_some() {
            return Ok(());
        }
        let mut members = self.json.members().unwrap_or_default().iter();
        let is_slip =
            |name: &str| name.len() <= key.len() + 1 && strsim::osa_distance(&name.to_lowercase(), key) <= 1;
        match members.find(|member| is_slip(&member.key.name)) {
            Some(Member { key: found, .. }) => {
                let fault =
                    malformed(found.span, format!("there is no key `{}` here", Printable(&found.name)));
                Err(Box::new(fault.help(format!("did you mean `{key}`?"))))
            }
            None => Ok(()),
        }
    }

    fn missing(&self, key: &str) -> Box<Diagnostic> {
        let Spanned { node: owner, span } = self.owner;
        let fault = match self.is_op {
            true => malformed(span, format!("this `{owner}` instruction has no `{key}`")),
            false => malformed(span, format!("this {owner} has no `{key}`")),
        };
        let members = self.json.members().unwrap_or_default();
        // `rhs` is one letter from `lhs`, but is no misspelling of it.
        let is_field =
            |name: &str| spelling::OPS.iter().any(|(op, keys)| *op == owner && keys.contains(&name));
        let names = members.iter().map(|member| &*member.key.name);
        let near = wording::nearest(key, names.filter(|name| !is_field(name)));
        match members.iter().find(|member| Some(&*member.key.name) == near) {
            Some(member) => Box::new(fault.related(member.key.span, format!("did you mean `{key}`?"))),
            None => fault,
        }
    }
}

pub fn malformed(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(Code::Malformed, span, message))
}

pub fn expected(what: &str, found: &Json<'_>) -> Box<Diagnostic> {
    let (span, description) = match &found.value {
        Value::Null => (found.span, "null".to_owned()),
        Value::Bool(value) => (found.span, value.to_string()),
        Value::Number(digits) => (found.span, wording::abridged(digits)),
        Value::String(text) => (found.span, wording::abridged(format_args!("the string {text:?}"))),
        Value::Array(items) => (found.span.opening(), format!("an array of {}", items.len())),
        Value::Object(_) => (found.span.opening(), "an object".to_owned()),
    };
    malformed(span, format!("expected {what}, found {description}"))
}

pub fn operand(json: &Json<'_>) -> Read<Operand> {
    let id = whole_number("a value id (0 to 4294967295)", json)?;
    Ok(Operand { id: ValueId(id), span: json.span })
}

pub fn label(json: &Json<'_>) -> Read<Label> {
    let id = whole_number("a block id (0 to 4294967295)", json)?;
    Ok(Label { id: BlockId(id), span: json.span })
}

pub fn integer(json: &Json<'_>) -> Read<i64> {
    whole_number("an integer that fits in 64 signed bits", json)
}

pub fn boolean(json: &Json<'_>) -> Read<bool> {
    if let Value::Bool(truth) = json.value { Ok(truth) } else { Err(expected("true or false", json)) }
}

fn whole_number<T: FromStr>(what: &str, json: &Json<'_>) -> Read<T> {
    json.as_number().ok_or_else(|| {
        let meant = match &json.value {
            Value::String(text) => text.trim_start_matches(['v', 'b', '%']),
            Value::Number(digits) => digits.trim_end_matches(".0"),
            Value::Null | Value::Bool(_) | Value::Array(_) | Value::Object(_) => "",
        };
        let fault = expected(what, json);
        match meant.parse::<T>() {
            Ok(_) => {
                Box::new(fault.help(format!("write it as a plain number: `{}`", wording::abridged(meant))))
            }
            Err(_) => fault,
        }
    })
}

pub fn name(json: &Json<'_>) -> Read<Spanned<Name>> {
    let text = json.as_str().ok_or_else(|| expected("a string", json))?;
    Ok(Spanned { node: text.into(), span: json.span })
}

pub fn array<'a>(json: &'a Json<'a>) -> Read<&'a [Json<'a>]> {
    json.elements().ok_or_else(|| expected("an array", json))
}

/// Looks a word up in a table of spellings, in any case.
pub fn keyword<T: Copy>(json: &Json<'_>, what: &str, table: &[(&[&str], T)]) -> Read<T> {
    let word = json.as_str().unwrap_or_default();
    spelling::lookup(word, table).ok_or_else(|| {
        let spellings = table.iter().flat_map(|(spellings, _)| spellings.iter().copied());
        let canonical: Vec<_> = table.iter().map(|(spellings, _)| format!("`{}`", spellings[0])).collect();
        let fault = expected(what, json).note(format!("the choices are {}", canonical.join(", ")));
        Box::new(match wording::nearest(word, spellings).filter(|near| near.len() > 2) {
            Some(near) => fault.help(format!("did you mean `{near}`?")),
            None => fault,
        })
    })
}
