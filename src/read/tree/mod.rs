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
use crate::diagnostic::{Diagnostic, FileId};
use crate::reference::{self, Part};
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
    let reference = reference::translate(&[Part { file: FileId(0), tree, errors: &[] }], &BTreeMap::new());
    let mut module = ReadModule { files: Default::default(), ..ReadModule::of_reference(&reference) };
    for (read, translated) in module.functions.iter_mut().zip(&reference.functions) {
        let refusal = translated.diagnostic().map(|found| Diagnostic {
            file: None,
            span: found.span.relative_to(read.span.start),
            ..found
        });
        read.faults.extend(refusal);
    }
    module
}
