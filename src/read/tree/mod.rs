//! Hakorune's syntax tree, translated into plain MIR whose variables keep their names.
//!
//! The result is the reference for what a source means, so the translation has no cleverness, and a
//! tree that holds anything unknown is refused whole. Functions are named as the compiler names them.

mod body;
mod builder;
mod call;
mod declarations;
mod expression;
mod node;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Read;
use super::json;
use super::model::{ReadFunction, ReadModule, Syntax};
use super::syntax_error;
use crate::mir::{Constant, Name, Op, Spanned};
use body::{Body, Surroundings};
use builder::Builder;
use declarations::{Code, Declared, Program};
use node::Node;

pub fn read(text: &str) -> ReadModule {
    let translated = match json::parse(text, node::KEEP) {
        Ok(root) => Node::new(&root).and_then(translate),
        Err(error) => Err(syntax_error::explain(text, &error).into()),
    };
    ReadModule { syntax: Syntax::Tree, ..translated.unwrap_or_else(|fault| ReadModule::failed(*fault)) }
}

fn translate(root: Node<'_>) -> Read<ReadModule> {
    let Program { functions: declared, declarations } = Program::new(root)?;
    let names: FxHashSet<_> = declared.iter().map(|function| function.name.clone()).collect();
    let mut static_methods = FxHashMap::<Name, Option<Name>>::default();
    for Declared { name, static_box, .. } in &declared {
        if let Some(method) = static_box.and_then(|owner| name.strip_prefix(owner)?.strip_prefix('.')) {
            static_methods
                .entry(method.into())
                .and_modify(|known| *known = None)
                .or_insert(Some(name.clone()));
        }
    }
    let mut functions = Vec::new();
    for declared in &declared {
        let around = Surroundings {
            functions: &names,
            static_methods: &static_methods,
            static_box: declared.static_box,
        };
        functions.push(function(declared, around)?);
    }
    functions.sort_by_key(|read| read.span);
    Ok(ReadModule { functions, declarations: Arc::new(declarations), ..ReadModule::default() })
}

fn function<'a>(declared: &Declared<'a>, around: Surroundings<'a>) -> Read<ReadFunction> {
    let name = Spanned { node: declared.name.clone(), span: declared.name_span };
    let mut body = Body::new(Builder::new(name, declared.span.start), around);
    declared.params.iter().for_each(|param| body.b.parameter(param.clone()));
    let value = match &declared.code {
        // The entry alone gives the value of its last statement.
        Code::Statements(statements) if declared.name == "main" => body.statements(statements)?,
        Code::Statements(statements) => body.statements(statements).map(|_| None)?,
        Code::Gives(constant) => Some(body.b.constant(Constant::clone(constant))),
        Code::Unknown => Some(body.call(&format!("derived {}", declared.name), Vec::new())),
    };
    body.b.perform(Op::Return { value });
    Ok(ReadFunction { span: declared.span, function: Arc::new(body.b.finish()), faults: Vec::new() })
}
