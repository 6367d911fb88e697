//! `--check --fix` and `--check --diff`: repairs written to the file, or shown.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::patch;
use crate::cli::command::{Check, Repair, is_stdin};
use crate::cli::input::Input;
use crate::cli::report::MAX_SHOWN;
use crate::diagnostic::wording::counted;
use crate::engine::{CheckedModule, Mode};
use crate::mir::Printable;
use crate::output;
use crate::read::{Lines, Position, ReadModule, read_module};
use crate::repair::{self, FileFix, Policy};

/// What to print about a file, besides its diagnostics.
#[derive(Default)]
pub struct Outcome {
    /// For standard output: the diff, or standard input with its repairs.
    pub output: Vec<u8>,
    /// For standard error: remarks, and a line for each repair.
    pub log: String,
    /// Whether there is a change that was shown and not made.
    pub is_pending: bool,
}

/// Whether standard output is taken by a diff or a file, so that the report has to go to standard error.
pub fn takes_stdout(check: &Check) -> bool {
    check.repair == Some(Repair::Show)
        || check.repair.is_some() && check.paths.iter().any(|path| is_stdin(path))
}

/// Refuses to `--fix` what could not keep its repairs.
pub fn ensure_possible(check: &Check, path: &Path) -> Result<()> {
    if check.repair != Some(Repair::Write) || is_stdin(path) {
        return Ok(());
    }
    output::ensure_rewritable(path).map_err(|error| anyhow!("{error}; `--fix -` filters standard input"))
}

fn why_not_editable(input: &Input, module: &CheckedModule) -> Option<String> {
    match &input.compiled_from {
        Some((name, _)) => Some(format!(
            "{name}: a source cannot be repaired; `nyllvm-lsp FILE --emit json` writes its MIR as JSON, which can"
        )),
        None => module.root.syntax.why_not_editable().map(|reason| format!("{}: {reason}", input.name)),
    }
}

/// Repairs a file. Unless this is `--diff`, `input` and the module that comes back hold the new text.
pub fn run(
    check: &Check,
    path: &Path,
    input: &mut Input,
    read: ReadModule,
) -> Result<(CheckedModule, Outcome)> {
    let (mode, is_shown) = (check.options.mode(&input.config), check.repair == Some(Repair::Show));
    let module = CheckedModule::new(read, mode);
    if let Some(reason) = why_not_editable(input, &module) {
        ensure!(!check.paths.iter().any(|named| named == path), "{reason}");
        let log = if module.program().is_none() { reason } else { String::new() };
        return Ok((module, Outcome { log, ..Outcome::default() }));
    }
    // Guesses go into a file only when the flag asks for them, never because of a setting.
    let policy = if check.options.demanded_mode == Some(Mode::Lenient) { Policy::All } else { Policy::Safe };
    let fix = repair::fix_all(&input.source.text, &module.subjects(), &module.index, policy);
    ensure!(
        fix.is_complete,
        "{} is unchanged: its repairs could not be written as text; this is a bug in nyllvm-lsp, please report it",
        input.name
    );

    let mut outcome = Outcome::default();
    if fix.edits.is_empty() {
        if is_stdin(path) && !is_shown {
            // A filter that prints a part of its input, or nothing, would lose the rest.
            ensure!(
                input.source.fault.is_none(),
                "cannot fix {}: it is too large or wrongly encoded",
                input.name
            );
            outcome.output = input.source.encode(&input.source.text);
        }
        return Ok((module, outcome));
    }
    let text = repair::apply_edits(&input.source.text, 0, fix.edits.clone());
    outcome.log = log(input, &fix, if is_shown { "would fix" } else { "fixed" });
    let new = input.source.encode(&text);
    let old = || input.source.encode(&input.source.text);
    if is_shown {
        let path = &input.path;
        // The first line holds the byte order mark, if there is one.
        let patch = if let (Ok(old), Ok(new)) = (str::from_utf8(&old()), str::from_utf8(&new)) {
            patch::unified(path, old, new)
        } else {
            let name = Printable(&input.name);
            outcome.log +=
                &format!("{name}: the file is UTF-16, so the diff is for reading; --fix applies it\n");
            patch::unified(path, &input.source.text, &text)
        };
        (outcome.output, outcome.is_pending) = (patch.into_bytes(), true);
        return Ok((module, outcome));
    }
    if is_stdin(path) {
        outcome.output = new;
    } else {
        output::rewrite(path, &old(), &new)?;
    }
    input.source.text = text;
    Ok((CheckedModule::new(read_module(&input.source.text), mode), outcome))
}

/// Places are those of the text before the repairs.
fn log(input: &Input, fix: &FileFix, verb: &str) -> String {
    let (lines, name) = (Lines::new(&input.source.text), Printable(&input.name));
    let mut log = String::new();
    for repair in fix.repairs.iter().take(MAX_SHOWN) {
        let Position { line, column } = lines.position(repair.fault.span.start);
        let (code, message, assumption) =
            (repair.fault.code, Printable(&repair.fault.message), &repair.assumption);
        log += &format!("{name}:{line}:{column}: {verb}[{code}]: {message}; {assumption}\n");
    }
    if fix.repairs.len() > MAX_SHOWN {
        log += &format!("{name}: {verb} {}\n", counted(fix.repairs.len() - MAX_SHOWN, "more fault"));
    }
    log
}
