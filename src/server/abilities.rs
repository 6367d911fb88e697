//! What the client has said that it can do.

use serde_json::Value;
use tower_lsp::ls_types::ClientCapabilities;

use super::positions::Encoding;

#[derive(Debug, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    capabilities: Value,
}

impl Abilities {
    pub fn new(capabilities: &ClientCapabilities) -> Self {
        let offered = capabilities.general.as_ref().and_then(|general| general.position_encodings.as_deref());
        Self {
            encoding: Encoding::negotiate(offered.unwrap_or_default()),
            capabilities: serde_json::to_value(capabilities).unwrap_or_default(),
        }
    }

    /// The capability at a JSON pointer, such as `/textDocument/hover/contentFormat`.
    pub fn get(&self, pointer: &str) -> &Value {
        self.capabilities.pointer(pointer).unwrap_or(&Value::Null)
    }

    /// Whether the flag at a JSON pointer is set.
    pub fn has(&self, pointer: &str) -> bool {
        self.get(pointer) == true
    }

    /// Whether the array at a JSON pointer holds `item`.
    pub fn lists(&self, pointer: &str, item: impl Into<Value>) -> bool {
        self.get(pointer).as_array().is_some_and(|items| items.contains(&item.into()))
    }
}
