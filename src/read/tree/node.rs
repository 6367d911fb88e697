//! A node of the tree.

use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Name, Span, Spanned};
use crate::read::fields::{Read, expected};
use crate::read::json::{Json, Keep};

/// Many children are written under two keys, so a tree doubles with each level unless one is skipped.
pub const KEEP: Keep = Keep::Members(|key| {
    (!matches!(key, "left" | "right" | "cond" | "expr" | "receiver" | "arguments" | "attrs"))
        .then_some(keep())
});

fn keep() -> Keep {
    KEEP
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub json: &'a Json<'a>,
    pub kind: &'a str,
    /// The token of its kind, which stands for the whole node.
    pub span: Span,
}

impl<'a> Node<'a> {
    pub fn new(json: &'a Json<'a>) -> Read<Self> {
        let kind = json.get("kind").and_then(|kind| Some((kind.as_str()?, kind.span)));
        let (kind, span) = kind.ok_or_else(|| expected("a node with a `kind`", json))?;
        Ok(Self { json, kind, span })
    }

    /// A part of this node that has no kind of its own, such as an arm.
    pub fn part(self, json: &'a Json<'a>) -> Self {
        Self { json, ..self }
    }

    pub fn optional(self, key: &str) -> Option<&'a Json<'a>> {
        self.json.get(key).filter(|json| !json.is_null())
    }

    pub fn required(self, key: &str) -> Read<&'a Json<'a>> {
        let missing = || {
            Diagnostic::new(
                Code::Malformed,
                self.span,
                format!("this `{}` has no `{key}`", abridged(self.kind)),
            )
        };
        self.optional(key).ok_or_else(|| missing().into())
    }

    pub fn child(self, key: &str) -> Read<Self> {
        Self::new(self.required(key)?)
    }

    pub fn text(self, key: &str) -> Read<&'a str> {
        string(self.required(key)?)
    }

    /// An absent list is empty.
    pub fn list(self, key: &str) -> Read<&'a [Json<'a>]> {
        self.optional(key).map_or(Ok(&[]), |json| json.elements().ok_or_else(|| expected("an array", json)))
    }

    pub fn children(self, key: &str) -> Read<Vec<Self>> {
        self.list(key)?.iter().map(Self::new).collect()
    }

    pub fn names(self, key: &str) -> Read<Vec<Spanned<Name>>> {
        self.list(key)?.iter().map(name).collect()
    }

    pub fn name(self, key: &str) -> Read<Spanned<Name>> {
        name(self.required(key)?)
    }

    pub fn parts(self, key: &str) -> Read<impl Iterator<Item = Self>> {
        Ok(self.list(key)?.iter().map(move |json| self.part(json)))
    }

    pub fn is(self, key: &str) -> bool {
        self.optional(key).is_some_and(|json| matches!(json.value, crate::read::json::Value::Bool(true)))
    }

    /// Its kind; or for one that the compiler could not write, the kind that it should have had.
    pub fn described(self) -> &'a str {
        // That is given in Rust's debug form, which begins with the kind.
        let described = self.optional("debug").and_then(Json::as_str);
        described.and_then(|text| text.split(|c: char| !c.is_alphanumeric()).next()).unwrap_or(self.kind)
    }

    pub fn here<T>(self, node: T) -> Spanned<T> {
        Spanned { node, span: self.span }
    }
}

fn string<'a>(json: &'a Json<'a>) -> Read<&'a str> {
    json.as_str().ok_or_else(|| expected("a string", json))
}

fn name(json: &Json<'_>) -> Read<Spanned<Name>> {
    Ok(Spanned { node: string(json)?.into(), span: json.span })
}
