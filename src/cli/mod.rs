//! The command line: arguments in, reports and files out.

mod about;
mod arguments;
mod build;
mod check;
mod command;
mod diff;
mod dumps;
mod environment;
mod input;
mod origins;
mod progress;
mod reduce;
pub mod report;
mod run;
mod show;
mod terminal;
mod untyped;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;

use crate::diagnostic::Severity;
use crate::engine::Mode;
use crate::{dap, interrupt, server};
use command::{Command, Misuse, Options};
use terminal::{Status, complain, print, say};

pub fn main() -> ExitCode {
    let (outcome, is_run) = match command::parse(std::env::args_os().collect()) {
        Ok(command) => (perform(&command), matches!(command, Command::Run(_))),
        Err(Misuse { error, is_run }) => (Err(error), is_run),
    };
    interrupt::yield_to_signal();
    outcome.unwrap_or_else(|error| {
        complain(&error);
        if is_run { Status::NotStarted } else { Status::Trouble }.into()
    })
}

fn perform(command: &Command) -> Result<ExitCode> {
    if let Some(options) = command.options() {
        interrupt::take_over();
        warn_of_allowed_errors(options);
    }
    let printed = |text: String| print(&text).map(|()| Status::Clean);
    let status = match command {
        Command::Bare if io::stdin().is_terminal() => printed(about::help()),
        Command::Bare => match server::serve(environment::demands_strict().then_some(Mode::Strict))? {},
        Command::Serve(mode) => match server::serve(*mode)? {},
        Command::Debug(options) => {
            dap::serve(&options.compiler, options.demanded_mode).map(|()| Status::Clean)
        }
        Command::Explain(code) => printed(about::explain(*code)),
        Command::Completions(shell) => printed(about::completions(*shell)),
        Command::Check(check) => check::once::run(check),
        Command::Watch(check) => check::watch::run(check),
        Command::Build(build) => build::run(build),
        Command::Show(show) => show::run(show),
        Command::Diff(diff) => diff::run(diff),
        Command::Reduce(command) => reduce::run(command),
        Command::Run(run) => return run::run(run),
    };
    status.map(Into::into)
}

fn warn_of_allowed_errors(options: &Options) {
    let is_lenient = options.demanded_mode == Some(Mode::Lenient);
    for code in
        options.allowed.iter().filter(|code| code.default_severity() == Severity::Error && !is_lenient)
    {
        say(&format!(
            "warning: `--allow {code}` cannot hide an error; it hides only the warning that `--lenient` leaves for a repair"
        ));
    }
}
