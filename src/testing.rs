//! What the unit tests share. Small inputs are written in the dump's text form.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::analysis::{Analysis, ModuleIndex};
use crate::check::Checked;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::{CheckedModule, Mode};
use crate::read::read_module;

/// A property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x6e79_6c6c_766d),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A whole dump. Blocks alone become `main`, with the parameter `%0`, and a line may hold several
/// instructions: `bb0: %1 = const 7; ret %1`.
pub fn dump(text: &str) -> String {
    let split = |line: &str| if is_comment(line) { line.to_owned() } else { line.replace("; ", "\n ") };
    whole(&text.split_inclusive('\n').map(split).collect::<String>())
}

fn whole(text: &str) -> String {
    if text.contains("define ") { text.to_owned() } else { format!("define ? @main(? %0) {{\n{text}\n}}") }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(';')
}

pub fn module(text: &str) -> CheckedModule {
    CheckedModule::new(read_module(&dump(text)), Mode::Strict)
}

/// The first function, checked by itself.
pub fn checked(text: &str) -> Checked {
    let function = Arc::clone(&read_module(&dump(text)).functions[0].function);
    Checked::new(Analysis::new(function, &ModuleIndex::default()))
}

pub fn json(text: &str) -> String {
    let module = module(text);
    module.to_json(&module.functions, &dump(text))
}

pub fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let module = module(text);
    let found = module.compiled_diagnostics();
    assert_eq!(module.program().is_some(), !found.iter().any(Diagnostic::is_error), "{text}");
    found
}

/// Asserts that the errors and warnings are those that are marked, and no others. A mark is a comment
/// with carets under the token, the code, and perhaps some words of the message or of a note:
///
/// ```text
/// ret %9
/// ;   ^^ undefined-value: never defined
/// ```
#[track_caller]
pub fn check(text: &str) {
    let mut marks = Vec::new();
    let (mut offset, mut marked_line) = (0, 0);
    for line in whole(text).split_inclusive('\n') {
        match line.find('^').zip(line.rfind("^ ")).filter(|&(first, _)| is_comment(&line[..first])) {
            Some((first, last)) => {
                let expected = line[last + 2..].trim_end();
                let (code, words) = expected.split_once(": ").unwrap_or((expected, ""));
                marks.push((marked_line + first..marked_line + last + 1, code.to_owned(), words.to_owned()));
            }
            None => marked_line = offset,
        }
        offset += line.len();
    }
    let is_marked = |found: &Diagnostic| marks.iter().any(|(_, code, _)| code == found.code.name());
    let mut found = diagnostics(text);
    found.retain(|found| found.severity > Severity::Hint || is_marked(found));
    let places: Vec<_> = found.iter().map(|found| (found.span.range(), found.code.name())).collect();
    let expected: Vec<_> = marks.iter().map(|(range, code, _)| (range.clone(), code.as_str())).collect();
    assert_eq!(places, expected, "{text}\n{found:#?}");
    for (found, (.., words)) in found.iter().zip(&marks) {
        let mut texts = found.notes.iter().map(|note| &note.text).chain([&found.message]);
        assert!(texts.any(|text| text.contains(words)), "`{words}` is not in {found:#?}");
    }
}
