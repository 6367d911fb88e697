//! One version of a document: its text, and the module that it holds.

use std::ops::Deref;
use std::sync::OnceLock;

use ropey::Rope;

use super::module::CheckedModule;

#[derive(Debug)]
pub struct Snapshot {
    pub text: Rope,
    flat_text: OnceLock<String>,
    module: CheckedModule,
    /// Whether the text around the functions was read without fault, and has not been edited since.
    pub(super) is_root_sound: bool,
}

impl Snapshot {
    /// `module` must have been read from the whole of `text`.
    pub fn new(text: Rope, module: CheckedModule) -> Self {
        Self { text, flat_text: OnceLock::new(), is_root_sound: module.root.faults.is_empty(), module }
    }

    /// The text in one piece. That takes a copy, which is made once.
    pub fn as_str(&self) -> &str {
        self.flat_text.get_or_init(|| String::from(&self.text))
    }
}

impl Deref for Snapshot {
    type Target = CheckedModule;

    fn deref(&self) -> &CheckedModule {
        &self.module
    }
}
