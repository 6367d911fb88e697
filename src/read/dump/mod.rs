//! The text that `hakorune --dump-mir` prints, alone or among the lines of a log.

mod function;
mod inst;
mod line;
mod operands;
mod string;
#[cfg(test)]
mod tests;
mod types;

use memchr::memmem;

use super::model::{ReadModule, Syntax};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Op, Span};

const BANNER: &str = "; MIR Module:";

/// How LLVM's `.mir` files begin the IR that they embed, whose functions are headed as ours are.
const LLVM_MIR_MARK: &str = "--- |";

pub fn looks_like_dump(text: &str) -> bool {
    next_function(text, 0).is_some() || line_starting(text, 0, BANNER).is_some()
}

pub fn read(text: &str) -> ReadModule {
    let mut module = ReadModule { syntax: Syntax::Dump, ..ReadModule::default() };
    let mut strings = string::Strings::default();
    let mut offset = 0;
    while let Some(start) = next_function(text, offset) {
        let read = function::read(text, start, &mut strings);
        offset = read.span.end as usize;
        module.functions.push(read);
    }
    let banner = line_starting(text, 0, BANNER);
    if module.functions.is_empty() {
        let span = banner.map_or(Span::default(), |start| Span::new(start, start + BANNER.len()));
        let fault = Diagnostic::new(Code::Malformed, span, "this dump has no functions");
        module.faults.push(fault.help("it may be cut off, or still being written"));
    }
    module.is_mir =
        banner.is_some() || is_readable(&module) && line_starting(text, 0, LLVM_MIR_MARK).is_none();
    module
}

/// Whether most instructions could be read, as those of LLVM's IR cannot.
fn is_readable(module: &ReadModule) -> bool {
    let insts = || module.functions.iter().flat_map(|read| read.function.insts());
    let faults: usize = module.functions.iter().map(|read| read.faults.len()).sum();
    insts().filter(|(_, inst)| inst.op != Op::Invalid).count() >= faults.max(1)
}

fn next_function(text: &str, mut from: usize) -> Option<usize> {
    loop {
        let start = line_starting(text, from, "define ")?;
        if line::is_heading(&text[start..]) {
            return Some(start);
        }
        from = start + 1;
    }
}

/// Where `word` next is the first thing on its line.
fn line_starting(text: &str, from: usize, word: &str) -> Option<usize> {
    memmem::find_iter(&text.as_bytes()[from..], word).map(|at| from + at).find(|&at| {
        let before = text[..at].trim_end_matches(line::is_blank);
        before.is_empty() || before.ends_with(['\n', '\r'])
    })
}
