//! The syntax tree that Hakorune's compiler writes, converted into our own and translated as a source is.
//!
//! Its spans are those of the JSON. The compiler's parser has already rewritten several forms into others.

mod code;
mod declarations;
mod node;

use std::collections::BTreeMap;

use super::json;
use super::model::{ReadModule, Syntax};
use super::syntax_error;
use crate::diagnostic::FileId;
use crate::reference::{self, Arguments, Part};
use crate::syntax::ast::SourceFile;
use node::Node;

pub fn read(text: &str) -> ReadModule {
    let statements = match json::parse(text, node::KEEP) {
        Ok(root) => Node::new(&root).and_then(declarations::top_level),
        Err(error) => Err(syntax_error::explain(text, &error).into()),
    };
    match statements {
        Ok(statements) => translate(&SourceFile { statements }),
        Err(fault) => ReadModule { syntax: Syntax::Tree, ..ReadModule::failed(*fault) },
    }
}

fn translate(tree: &SourceFile) -> ReadModule {
    let parts = [Part { file: FileId(0), tree, errors: &[] }];
    let reference = reference::translate(&parts, &BTreeMap::new(), Arguments::Passed);
    // The spans are in the text that was read, and in no source.
    ReadModule { files: Default::default(), ..ReadModule::of_reference(&reference) }
}
