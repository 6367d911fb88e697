//! URIs that the standard forbids, and editors send: Helix leaves `[`, `]`, `|` and `^` unescaped.
//!
//! They are escaped on the way in, and given back as they came, since a client may compare them as text.

use std::sync::Mutex;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::sync::lock;

const FORBIDDEN: &AsciiSet = &(CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'`'))
    .add(b'[')
    .add(b']')
    .add(b'^')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// The keys of parameters under which a string that begins with `file:` is a URI, and not someone's text.
const URI_KEYS: [&str; 7] = ["uri", "uris", "rootUri", "scopeUri", "arguments", "source", "against"];

/// The client's spelling of each URI that was mended.
#[derive(Default)]
pub struct Spellings(Mutex<FxHashMap<String, String>>);

impl Spellings {
    pub fn mend(&self, params: &mut Value) {
        for_each_uri(params, false, &mut |uri| {
            let mended = utf8_percent_encode(uri, FORBIDDEN).to_string();
            if mended != *uri {
                lock(&self.0).insert(mended.clone(), std::mem::replace(uri, mended));
            }
        });
    }

    pub fn restore(&self, message: &mut Value) {
        let spellings = lock(&self.0);
        if !spellings.is_empty() {
            for_each_uri(message, false, &mut |uri| {
                if let Some(original) = spellings.get(uri) {
                    uri.clone_from(original);
                }
            });
        }
    }
}

fn for_each_uri(json: &mut Value, is_under_uri_key: bool, visit: &mut impl FnMut(&mut String)) {
    match json {
        Value::String(text) if is_under_uri_key && text.starts_with("file:") => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_uri(item, is_under_uri_key, visit)),
        Value::Object(members) => {
            for (mut key, mut json) in std::mem::take(members) {
                for_each_uri(&mut json, URI_KEYS.contains(&&*key), visit);
                // The `changes` of a workspace edit have URIs as their keys.
                if key.starts_with("file:") {
                    visit(&mut key);
                }
                members.insert(key, json);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {}
    }
}
