//! A type annotation.

use serde_json::{Value, json};

use crate::mir::{Kinds, TypeHint};
use crate::read::spelling::type_name;

pub fn type_of(hint: &TypeHint) -> Value {
    match (&hint.class, hint.kind) {
        (Some(class), _) => json!({"kind": "handle", "box_type": class.as_str()}),
        (None, Kinds::INTEGER) => json!("i64"),
        (None, Kinds::FLOAT) => json!("f64"),
        (None, Kinds::BOOL) => json!("i1"),
        (None, Kinds::STRING) => json!({"kind": "string"}),
        (None, Kinds::NULL) => json!("void"),
        (None, Kinds::ANY) => Value::Null,
        (None, kind) => json!(type_name(kind)),
    }
}
