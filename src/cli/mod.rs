//! The command line: arguments in, reports and files out.

mod about;
mod against;
mod args;
mod arguments;
mod baseline;
mod check;
mod compile;
mod dumps;
mod environment;
mod fix;
mod input;
mod interrupt;
mod patch;
mod progress;
pub mod report;
mod run;
mod untyped;
mod watch;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::CommandFactory;

use crate::diagnostic::Severity;
use crate::mir::Printable;
use crate::server;
use args::Args;

/// How a command ended, when it is not a program's own status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    ErrorsFound = 1,
    /// Wrong usage, or a file that cannot be read or written.
    Trouble = 2,
    /// The interpreter and compiled code gave different results.
    Disagreed = 71,
    NotStarted = 125,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        ExitCode::from(status as u8)
    }
}

pub fn main() -> ExitCode {
    let args = Args::of_this_process();
    warn_of_allowed_errors(&args);
    dispatch(&args).unwrap_or_else(|error| {
        complain(&error);
        if args.run { Status::NotStarted } else { Status::Trouble }.into()
    })
}

fn warn_of_allowed_errors(args: &Args) {
    for code in args.allow.iter().filter(|code| code.default_severity() == Severity::Error && !args.lenient) {
        say(&format!(
            "warning: `--allow {code}` cannot hide an error; it hides only the warning that `--lenient` leaves for a repair"
        ));
    }
}

fn dispatch(args: &Args) -> Result<ExitCode> {
    input::ensure_stdin_is_read(args)?;
    let is_bare = std::env::args_os().len() == 1;
    if is_bare && io::stdin().is_terminal() {
        print(&Args::command().render_help().to_string())?;
    } else if is_bare || args.stdio {
        match server::serve(args.demanded_mode())? {}
    } else if let Some(code) = args.explain {
        print(&about::explain(code))?;
    } else if let Some(shell) = args.completions {
        print(&about::completions(shell))?;
    } else if let Some(product) = args.for_server {
        server::native::make(product, &args.single_input()?)?;
    } else if args.watch {
        return watch::run(args).map(Into::into);
    } else if args.check {
        return check::run(args).map(Into::into);
    } else if args.run {
        return run::run(args);
    } else if let Some(against) = &args.against {
        return against::run(args, against).map(Into::into);
    } else {
        return compile::run(args).map(Into::into);
    }
    Ok(Status::Clean.into())
}

/// Writes to standard output. Unlike `print!`, it does not panic on a closed pipe or a full disk.
fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()).context("cannot write to standard output")
}

/// Writes a line to standard error, with anything that could drive a terminal escaped.
fn say(message: &str) {
    let lines: Vec<_> = message.lines().map(|line| format!("{}\n", Printable(line))).collect();
    // There is nowhere left to report a failure to write here.
    let _ = io::stderr().write_all(lines.concat().as_bytes());
}

fn complain(error: &anyhow::Error) {
    say(&format!("error: {error:#}"));
}
