//! Reads one message at a time, and tells what kind it is.

use std::io::BufRead;

use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Id, Response};

use crate::framing;

pub enum Incoming {
    /// A request, or without `id` a notification.
    Call {
        method: String,
        id: Option<Id>,
        params: Option<Value>,
    },
    Response(Response),
    Malformed(Id, Error),
}

/// Gives nothing at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let unreadable = |reason: String| Incoming::Malformed(Id::Null, described(Error::parse_error(), &reason));
    Some(framing::read(input)?.map_or_else(unreadable, classify))
}

fn classify(mut json: Value) -> Incoming {
    let id = json.get("id").cloned().map(serde_json::from_value::<Id>).transpose();
    let refusal = |id: Option<Id>| {
        let error = described(Error::invalid_request(), "this is not a JSON-RPC 2.0 message");
        Incoming::Malformed(id.unwrap_or(Id::Null), error)
    };
    let Ok(id) = id else { return refusal(None) };
    match json["method"].as_str().map(str::to_owned) {
        Some(method) if json["jsonrpc"] == "2.0" => {
            Incoming::Call { method, id, params: json.get_mut("params").map(Value::take) }
        }
        Some(_) => refusal(id),
        None => serde_json::from_value(json).map_or_else(|_| refusal(id), Incoming::Response),
    }
}

fn described(error: Error, message: &str) -> Error {
    Error { message: message.to_owned().into(), ..error }
}
