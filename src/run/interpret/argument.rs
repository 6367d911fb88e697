//! A call of one function from outside, with values that can be written down.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::value::{Entries, Object, Value};
use crate::mir::Name;

/// The key that makes a JSON object a box. Its value is the class.
const CLASS_KEY: &str = "$box";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The function's whole name.
    pub function: String,
    /// For an instance method, the first is `me`.
    pub arguments: Vec<Argument>,
}

/// In JSON, an object is a map, or with `"$box": "Class"` a box.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Json", try_from = "Json")]
pub enum Argument {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    String(String),
    Array(Vec<Argument>),
    Map(BTreeMap<String, Argument>),
    Box { class: Name, fields: BTreeMap<String, Argument> },
}

impl From<&Argument> for Value {
    fn from(argument: &Argument) -> Self {
        let entries = |written: &BTreeMap<String, Argument>| {
            Entries::new(written.iter().map(|(key, value)| (key.into(), value.into())).collect())
        };
        match argument {
            Argument::Null => Value::Null,
            Argument::Bool(truth) => Value::Bool(*truth),
            Argument::Integer(number) => Value::Integer(*number),
            Argument::Float(number) => Value::Float(*number),
            Argument::String(text) => text.as_str().into(),
            Argument::Array(elements) => Value::array(elements.iter().map(Value::from).collect()),
            Argument::Map(written) => Object::Map(entries(written)).into(),
            Argument::Box { class, fields } => {
                Object::Instance { class: class.clone(), fields: entries(fields) }.into()
            }
        }
    }
}

impl From<Argument> for Json {
    fn from(argument: Argument) -> Self {
        let members =
            |entries: BTreeMap<String, Argument>| entries.into_iter().map(|(key, value)| (key, value.into()));
        match argument {
            Argument::Null => Json::Null,
            Argument::Bool(truth) => truth.into(),
            Argument::Integer(number) => number.into(),
            Argument::Float(number) => number.into(),
            Argument::String(text) => text.into(),
            Argument::Array(elements) => elements.into(),
            Argument::Map(entries) => Json::Object(members(entries).collect()),
            Argument::Box { class, fields } => Json::Object(
                [(CLASS_KEY.to_owned(), class.as_str().into())].into_iter().chain(members(fields)).collect(),
            ),
        }
    }
}

impl TryFrom<Json> for Argument {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        Ok(match json {
            Json::Null => Argument::Null,
            Json::Bool(truth) => Argument::Bool(truth),
            Json::Number(number) => match (number.as_i64(), number.as_f64()) {
                (Some(integer), _) => Argument::Integer(integer),
                (None, Some(float)) if number.is_f64() => Argument::Float(float),
                (None, _) => return Err(format!("{number} is too large for an integer")),
            },
            Json::String(text) => Argument::String(text),
            Json::Array(elements) => {
                Argument::Array(elements.into_iter().map(Self::try_from).collect::<Result<_, _>>()?)
            }
            Json::Object(members) => {
                let read = |(key, value)| Ok::<_, String>((key, Self::try_from(value)?));
                let mut fields: BTreeMap<_, _> = members.into_iter().map(read).collect::<Result<_, _>>()?;
                match fields.remove(CLASS_KEY) {
                    None => Argument::Map(fields),
                    Some(Argument::String(class)) => Argument::Box { class: class.into(), fields },
                    Some(other) => {
                        return Err(format!("`{CLASS_KEY}` must be the name of a class, not {other}"));
                    }
                }
            }
        })
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Json::from(self.clone()).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_is_written_as_it_was_read() {
        let text = r#"[null,true,-3,2.0,"a\n",[1],{"k":1},{"$box":"Point","x":1}]"#;
        let argument: Argument = serde_json::from_str(text).unwrap();
        assert_eq!(argument.to_string(), text);
        let shown = r#"[null, true, -3, 2.0, "a\n", [1], MapBox(size=1), <Point instance>]"#;
        assert_eq!(Value::from(&argument).summary(), shown);
    }

    #[test]
    fn what_no_value_can_be_is_refused() {
        let error = |text| serde_json::from_str::<Argument>(text).unwrap_err().to_string();
        assert!(error("9223372036854775808").contains("too large for an integer"));
        assert!(error(r#"{"$box": 1}"#).contains("must be the name of a class"));
    }
}
