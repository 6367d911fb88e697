//! What the program says about itself: its help, its manual pages and its shell completions.

use clap_complete::Shell;

use super::command::grammar;
use crate::diagnostic::Code;

pub fn help() -> String {
    grammar().render_help().to_string()
}

/// One diagnostic's page, or a line for each.
pub fn explain(code: Option<Code>) -> String {
    let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or(0);
    let line = |code: &Code| {
        format!("{:width$}  {:7}  {}\n", code.name(), code.default_severity().name(), code.summary())
    };
    code.map_or_else(|| Code::ALL.iter().map(line).collect(), |code| code.explanation().to_owned())
}

pub fn completions(shell: Shell) -> String {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar(), env!("CARGO_PKG_NAME"), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
