//! `--reduce`.

use anyhow::{Result, ensure};

use super::command::Reduce;
use super::input;
use super::progress::Progress;
use super::show::write_text;
use super::terminal::{Status, say};
use crate::compiler::is_source;
use crate::interrupt;
use crate::output::Guard;
use crate::reduce;

pub fn run(Reduce { input, options, excerpt }: &Reduce) -> Result<Status> {
    let name = input.display();
    ensure!(is_source(input), "--reduce takes a `.hako` source, and {name} is none");
    let unit = input::load(options, input)?;
    let guard = Guard::default().sparing(unit.dependencies.paths().filter(|path| path.is_file()));
    excerpt.path.iter().try_for_each(|path| guard.permit(path))?;
    if let Some(error) = reduce::own_error(&unit) {
        let address = unit.address(error);
        say(&format!("nothing to reduce: the fault is the source's own\n{address}: {}", error.message));
        return Ok(Status::ErrorsFound);
    }
    interrupt::after(|signal| {
        let progress = Progress::spinner("Reducing");
        let faults = reduce::faults(&unit, excerpt.function.as_deref(), signal)?;
        let Some(fault) = faults.first() else {
            let within =
                excerpt.function.as_ref().map(|function| format!("`{function}` of ")).unwrap_or_default();
            progress.suspend(|| {
                say(&format!("nothing to reduce: no fault of the compiler's is found in {within}{name}"))
            });
            return Ok(Status::ErrorsFound);
        };
        let within = fault.function().map(|function| format!(" in `{function}`")).unwrap_or_default();
        let choice = match faults.len() {
            1 => String::new(),
            count => format!(", the first of {count} findings; --function chooses another"),
        };
        progress.suspend(|| say(&format!("reducing the `{}`{within}{choice}", fault.diagnostic.code)));
        let show = |so_far| progress.say(format!("Reducing: {so_far}"));
        let (report, end) = reduce::reduce(&unit, fault.clone(), signal, &show)?;
        drop(progress);
        write_text(&guard, excerpt, &report.text)?;
        say(&reduce::Progress { lines: report.lines, ..end }.to_string());
        if !report.stands_alone {
            say("warning: no `main` was found with which the plain VM shows the fault; `--check` shows it");
        }
        Ok(Status::Clean)
    })
}
