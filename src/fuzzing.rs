//! What the fuzzers in `.fuzz/` run. Each function panics if a promise about its input is broken.

use std::sync::Arc;

use inkwell::context::Context;

use crate::cli::report::{Sheets, Texts, human};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{CheckedModule, Draft, Mode, Revision, discover};
use crate::ide::{self, Format, ViewKind, Wanted};
use crate::imports::Program;
use crate::lower::{ProgramOptions, lower_program};
use crate::read::{ReadModule, Source, read_module};
use crate::repair::{Policy, apply_edits, fix_all};

/// Any bytes can be read, and their faults can be printed safely.
pub fn reader(bytes: &[u8]) {
    let source = Source::decode(bytes.to_vec());
    let module = discover::read_source(&source);
    let in_functions = module
        .functions
        .iter()
        .flat_map(|read| read.faults.iter().map(|fault| fault.clone().shifted(read.span.start)));
    assert_printable(&source.text, &in_functions.chain(module.faults.clone()).collect::<Vec<_>>());
}

/// Any text after a function's heading can be read, and is as sound after it has been written as JSON.
pub fn dump(text: &str) {
    let text = format!("define ? @main(? %0) {{\nbb0:\n{text}");
    reader(text.as_bytes());
    let module = CheckedModule::new(read_module(&text), Mode::Strict);
    let diagnostics = module.compiled_diagnostics();
    assert!(diagnostics.iter().all(|found| found.code != Code::Internal), "{diagnostics:#?}");
    assert_printable(&text, &diagnostics);
    let json = module.to_json(&module.functions, &text);
    let reread = CheckedModule::new(read_module(&json), Mode::Strict);
    let is_infinite = reread.diagnostics().iter().any(|found| found.message.contains("infinite or NaN"));
    assert!(is_infinite || module.program().is_some() == reread.program().is_some(), "{json}");
}

/// Any text has a tree that loses none of it, and a reference that is valid SSA, with spans in that text.
pub fn source(text: &str) {
    let program = Program::alone("app.hako", text);
    assert_eq!(program[program.main()].parse.syntax().to_string(), text);
    let reference = program.reference();
    let module = CheckedModule::new(ReadModule::of_reference(&reference), Mode::Strict);
    assert!(module.program().is_some(), "{:#?}", module.diagnostics());
    let in_functions = reference.functions.iter().flat_map(|it| {
        let spans = it.function.insts().map(|(_, inst)| inst.span.shifted(it.at.span.start));
        spans.chain(it.refusal.as_ref().map(|refusal| refusal.span))
    });
    for span in in_functions.chain(program.faults.iter().map(|fault| fault.span)) {
        assert!(text.get(span.range()).is_some(), "{span:?}");
    }
}

/// Whatever passes the checks, as written or repaired, passes LLVM's verifier too.
pub fn pipeline(text: &str) {
    let read = read_module(text);
    for mode in [Mode::Strict, Mode::Lenient] {
        let module = CheckedModule::new(read.clone(), mode);
        let diagnostics = module.compiled_diagnostics();
        assert!(diagnostics.iter().all(|found| found.code != Code::Internal), "{diagnostics:#?}");
        assert_eq!(module.program().is_none(), diagnostics.iter().any(Diagnostic::is_error));
        assert_printable(text, &diagnostics);
        if let Some(program) = module.program() {
            lower_program(&Context::create(), &program, &ProgramOptions::default(), true).unwrap();
            if mode == Mode::Lenient && module.root.syntax.why_not_editable().is_none() {
                assert_fixable(text, &module);
            }
            return;
        }
    }
}

/// What can be repaired in memory can be repaired in the text.
fn assert_fixable(text: &str, module: &CheckedModule) {
    let fix = fix_all(text, &module.subjects(), &module.index, Policy::All);
    let fixed = apply_edits(text, 0, fix.edits);
    let module = CheckedModule::new(read_module(&fixed), Mode::Strict);
    assert!(module.program().is_some(), "{fixed}\n{:#?}", module.diagnostics());
}

fn assert_printable(text: &str, diagnostics: &[Diagnostic]) {
    let texts = Texts { name: "file", text, ..Texts::default() };
    let sheets = Sheets::new(&texts);
    for diagnostic in diagnostics.iter().take(8) {
        let mut spans = diagnostic.related.iter().map(|related| related.span).chain([diagnostic.span]);
        assert!(spans.all(|span| text.get(span.range()).is_some()), "{diagnostic:#?}");
        let report = human::render(&sheets, diagnostic, false);
        assert!(!report.contains(|c: char| c.is_control() && c != '\n'), "{report:?}");
    }
}

/// An edited document says what a freshly opened one would, and can be asked anything on the way.
///
/// The input is a document, then edits, each after a NUL: two characters for the offset, one for the
/// length to remove, and the text to insert.
pub fn edits(input: &str) {
    let mut parts = input.split('\0');
    let mut text = parts.next().unwrap_or_default().to_owned();
    let mode = if input.len().is_multiple_of(4) { Mode::Lenient } else { Mode::Strict };
    let mut revision = Draft::new(&text, discover::Claim::Named).finish(mode);
    assert_like_a_cold_start(&revision, &text, text.len() / 2);
    for edit in parts.take(8) {
        let mut chars = edit.chars();
        let [high, low, length] = [(); 3].map(|()| chars.next().map_or(0, |c| c as usize));
        let start = text.floor_char_boundary((high * 128 + low) % (text.len() + 1));
        let range = start..text.floor_char_boundary(start + length.saturating_sub(1));
        text.replace_range(range.clone(), chars.as_str());
        let mut draft = revision.draft();
        draft.replace(range, chars.as_str());
        revision = draft.finish(mode);
        // Some versions are superseded before anything looks at them.
        if !low.is_multiple_of(4) {
            assert_like_a_cold_start(&revision, &text, start);
        }
    }
}

fn assert_like_a_cold_start(revision: &Arc<Revision>, text: &str, offset: usize) {
    let snapshot = revision.snapshot().expect("a file named as MIR is MIR");
    let (diagnostics, offset) = (snapshot.diagnostics(), text.floor_char_boundary(offset) as u32);
    let cold = CheckedModule::new(read_module(text), snapshot.mode);
    if !cold.root.is_unparsed() {
        assert_eq!(diagnostics, cold.diagnostics());
    }
    ide::hover(snapshot, offset, Format::Markdown);
    ide::completions(snapshot, offset);
    ide::references(snapshot, offset);
    ide::outline(snapshot);
    drop(ide::rename(snapshot, offset, "77"));
    let wanted = Wanted { kind: ViewKind::Mir, function: None, is_folded: offset.is_multiple_of(2) };
    drop(ide::view(snapshot, &diagnostics, wanted, || unreachable!("MIR is shown uncompiled")));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An input with which a fuzzer has found a fault belongs in `fixtures`, where this test meets it.
    #[test]
    fn every_fixture_keeps_the_promises() {
        let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures"));
        for file in files.into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            eprintln!("{}", file.path().display());
            let bytes = std::fs::read(file.path()).unwrap();
            reader(&bytes);
            dump(&String::from_utf8_lossy(&bytes));
            pipeline(&String::from_utf8_lossy(&bytes));
            edits(&String::from_utf8_lossy(&bytes));
            if file.path().extension().is_some_and(|extension| extension == "hako") {
                source(&String::from_utf8_lossy(&bytes));
            }
        }
    }
}
