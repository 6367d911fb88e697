//! What the program says about itself: its version, its manual pages and its shell completions.

use std::sync::LazyLock;

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Args;
use crate::diagnostic::Code;

pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{} (LLVM {major}.{minor}.{patch})", env!("CARGO_PKG_VERSION"))
});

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
    clap_complete::generate(shell, &mut Args::command(), env!("CARGO_PKG_NAME"), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
