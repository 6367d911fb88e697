//! Two functions of a module have the same name.

use crate::analysis::ModuleIndex;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Function, Printable};

/// Each function comes with the offset at which it starts; the results have spans of the file.
pub fn check(functions: &[(u32, &Function)], index: &ModuleIndex) -> Vec<Diagnostic> {
    let name_span = |position: usize| functions[position].1.name.span.shifted(functions[position].0);
    let check_one = |(position, &(_, function)): (usize, &(u32, &Function))| {
        // A function that could not be read may not have got its real name.
        let first =
            index.position(&function.name.node).filter(|&first| first != position && function.complete)?;
        let message =
            format!("function `{}` is defined more than once", abridged(Printable(&function.name.node)));
        let fault = Diagnostic::new(Code::DuplicateFunction, name_span(position), message)
            .in_function(function)
            .label("defined again here")
            .related(name_span(first), "first defined here");
        Some(fault.help("rename or remove one of them"))
    };
    functions.iter().enumerate().filter_map(check_one).collect()
}
