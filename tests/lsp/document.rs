//! The editor's side of an open document. Places are found by their text, and counted in UTF-16.

use serde_json::{Value, json};

pub struct Document {
    pub uri: String,
    pub text: String,
    pub version: i64,
}

impl Document {
    /// A `TextDocumentIdentifier`.
    pub fn id(&self) -> Value {
        json!({"uri": self.uri})
    }

    /// The offset of the first `needle`, or of the place that a `|` marks in it.
    #[track_caller]
    pub fn find(&self, needle: &str) -> usize {
        let start = self.text.find(&needle.replace('|', ""));
        start.unwrap_or_else(|| panic!("the document has no `{needle}`")) + needle.find('|').unwrap_or(0)
    }

    /// The `TextDocumentPositionParams` of what `find` finds.
    #[track_caller]
    pub fn at(&self, needle: &str) -> Value {
        json!({"textDocument": self.id(), "position": self.position(self.find(needle))})
    }

    pub fn position(&self, offset: usize) -> Value {
        let before = &self.text[..offset];
        let line = before.rsplit('\n').next().unwrap();
        json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()})
    }

    pub fn offset(&self, position: &Value) -> usize {
        let number = |key: &str| position[key].as_u64().unwrap() as usize;
        let start: usize = self.text.split_inclusive('\n').take(number("line")).map(str::len).sum();
        let units: Vec<_> = self.text[start..].encode_utf16().take(number("character")).collect();
        start + String::from_utf16(&units).unwrap().len()
    }

    /// The text that a `Range` covers.
    pub fn slice(&self, range: &Value) -> &str {
        &self.text[self.offset(&range["start"])..self.offset(&range["end"])]
    }
}
