//! `--check --fix` and `--check --diff`: repairs written to the file, or shown.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use similar::TextDiff;

use super::args::Args;
use super::input::{Input, is_stdin};
use super::report::MAX_SHOWN;
use crate::diagnostic::wording::counted;
use crate::emit::write_atomically;
use crate::engine::{CheckedModule, Mode};
use crate::read::{Lines, Position, ReadModule, read_module};
use crate::repair::{self, FileFix, Policy};

/// After this long a diff is still right, but may not be the shortest.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

/// What to print about a file, besides its diagnostics.
#[derive(Default)]
pub struct Outcome {
    /// For standard output: the diff, or standard input with its repairs.
    pub output: Vec<u8>,
    /// For standard error: a line for each repair.
    pub log: String,
    /// Whether there is a change that was shown and not made.
    pub is_pending: bool,
}

/// Whether standard output is taken by a diff or a file, so that the report has to go to standard error.
pub fn takes_stdout(args: &Args) -> bool {
    args.diff || args.fix && args.paths.iter().any(|path| is_stdin(path))
}

/// Repairs a file. Unless this is `--diff`, `input` and the module that comes back hold the new text.
pub fn run(
    args: &Args,
    path: &Path,
    input: &mut Input,
    read: ReadModule,
) -> Result<(CheckedModule, Outcome)> {
    let mode = args.mode(&input.config);
    let module = CheckedModule::new(read, mode);
    // Guesses go into a file only when the flag asks for them, never because of a setting.
    let policy = if args.lenient && mode == Mode::Lenient { Policy::All } else { Policy::Safe };
    let fix = repair::fix_all(&input.source.text, &module.subjects(), &module.index, policy);

    let mut outcome = Outcome::default();
    if fix.edits.is_empty() {
        if is_stdin(path) && !args.diff {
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
    let reread = read_module(&text);
    ensure!(
        fix.is_faithful(&reread.functions.iter().map(|read| &*read.function).collect::<Vec<_>>()),
        "{} is unchanged: its repairs could not be written as text; this is a bug in nyllvm-lsp, please report it",
        input.name
    );
    outcome.log = log(input, &fix, if args.diff { "would fix" } else { "fixed" });
    if args.diff {
        (outcome.output, outcome.is_pending) = (diff(input, &text).into_bytes(), true);
        return Ok((module, outcome));
    }
    match is_stdin(path) {
        true => outcome.output = input.source.encode(&text),
        false => write_atomically(path, &input.source.encode(&text))?,
    }
    input.source.text = text;
    Ok((CheckedModule::new(reread, mode), outcome))
}

fn diff(input: &Input, text: &str) -> String {
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(input.source.text.as_str(), text);
    diff.unified_diff().header(&input.name, &input.name).to_string()
}

/// Places are those of the text before the repairs.
fn log(input: &Input, fix: &FileFix, verb: &str) -> String {
    let (lines, name) = (Lines::new(&input.source.text), &input.name);
    let mut log = String::new();
    for repair in fix.repairs.iter().take(MAX_SHOWN) {
        let Position { line, column } = lines.position(repair.fault.span.start);
        let (code, message, assumption) = (repair.fault.code, &repair.fault.message, &repair.assumption);
        log += &format!("{name}:{line}:{column}: {verb}[{code}]: {message}; {assumption}\n");
    }
    if fix.repairs.len() > MAX_SHOWN {
        log += &format!("{name}: {verb} {}\n", counted(fix.repairs.len() - MAX_SHOWN, "more fault"));
    }
    log
}
