//! What a source means, as plain MIR in which everything has a span and variables keep their names.
//!
//! Compiled MIR is judged against this, so the translation has no cleverness, and guesses at nothing: a function
//! that holds something without a translation is refused, alone. Functions are named as the compiler names them.

mod body;
mod builder;
mod exact;
mod outline;
mod tables;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::diagnostic::{Code, Diagnostic, FileId, FileSpan, Severity};
use crate::mir::{Declarations, Function, Name, Span};
use crate::syntax::SyntaxError;
use crate::syntax::ast::SourceFile;
use outline::Outline;

/// A function that is not translated calls a function whose name is this, followed by the reason.
const UNTRANSLATED: &str = "untranslated: ";

/// What to say of a call of the unknown function `callee`, if that stands for code that is not translated.
pub fn untranslated(callee: &str) -> Option<String> {
    callee.strip_prefix(UNTRANSLATED).map(|cause| format!("this function is not translated: it has {cause}"))
}

/// One file of a program.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub file: FileId,
    pub tree: &'a SourceFile,
    pub errors: &'a [SyntaxError],
}

#[derive(Clone, Debug, Default)]
pub struct Reference {
    pub declarations: Arc<Declarations>,
    /// In the order of the files, and of their text.
    pub functions: Vec<Translated>,
}

#[derive(Clone, Debug)]
pub struct Translated {
    /// All the text that it is made from. The spans in `function` count from its start.
    pub at: FileSpan,
    pub function: Arc<Function>,
    /// False for what the compiler adds, such as `toString/0`, or the empty `main` of a library.
    pub is_written: bool,
    pub refusal: Option<Refusal>,
}

/// Why a function has no translation. A guess could later pass for a fault of the compiler's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// In the function's file.
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Undeclared(Name),
    /// In words that can follow "it has".
    Other(Name),
}

/// What `main` has for its `args`.
#[derive(Clone, Copy)]
pub enum Arguments<'a> {
    /// An array of these, which it makes itself, as in the compiler's MIR.
    Fixed(&'a [String]),
    /// What it is called with.
    Passed,
}

/// `parts` are in the order in which they are merged, the main file last. `aliases` give the box that each means.
pub fn translate(parts: &[Part<'_>], aliases: &BTreeMap<Name, Name>, arguments: Arguments<'_>) -> Reference {
    let outline = Outline::new(parts, aliases, arguments);
    let functions =
        outline.functions.par_iter().map(|declared| body::translate(declared, &outline)).collect();
    Reference { functions, declarations: Arc::new(outline.declarations) }
}

impl Translated {
    pub fn name(&self) -> &Name {
        &self.function.name.node
    }

    pub fn diagnostic(&self) -> Option<Diagnostic> {
        let Refusal { span, cause } = self.refusal.as_ref()?;
        let message = format!("`{}` cannot be translated: it has {cause}", self.name());
        let found = Diagnostic::in_source(Code::CannotCompare, self.at.file.at(*span), message)
            .in_function(&self.function);
        Some(Diagnostic { severity: Severity::Warning, ..found })
    }
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Cause::Undeclared(name) => {
                write!(f, "`{}`, which is not declared", crate::diagnostic::wording::abridged(name))
            }
            Cause::Other(what) => f.write_str(what),
        }
    }
}
