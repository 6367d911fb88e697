//! `A --against B`, without `--run`: what a compiler did differently for A than for B.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::json;

use super::command::{self, Options};
use super::input::Input;
use super::report::Format;
use super::report::json::printable;
use super::terminal::{Status, print};
use crate::engine::CheckedModule;
use crate::ide::Diff;

pub fn run(command::Diff { new, old, options, function }: &command::Diff) -> Result<Status> {
    let ((old_name, before), (new_name, after)) = (read(options, old)?, read(options, new)?);
    let diff = Diff::new(&before, &after, function.as_deref())?;
    if options.format == Format::Json {
        let functions = diff.functions.iter().map(|function| {
            json!({"name": function.name.as_str(), "change": function.change, "lines": function.excerpt()})
        });
        let tables: Vec<_> = diff.tables.iter().map(|name| name.as_str()).collect();
        print(&(printable(&json!({"functions": Vec::from_iter(functions), "tables": tables})) + "\n"))?;
    } else {
        print(&diff.text(&old_name, &new_name))?;
    }
    Ok(Status::failing_if(!diff.is_empty()))
}

/// Faults are no obstacle, unless they leave nothing to compare: every function would seem to have gone.
fn read(options: &Options, path: &Path) -> Result<(String, CheckedModule)> {
    let input = Input::open(options, path)?;
    let module = input.check(options);
    if module.functions.is_empty() && !module.root.faults.is_empty() {
        input.report(options, &module)?;
        bail!("cannot compare: {} could not be read as MIR", input.name);
    }
    Ok((input.name, module))
}
