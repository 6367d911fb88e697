//! `A --against B`, without `--run`: what a compiler did differently for A than for B.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::args::{Args, Format};
use super::input::{Input, is_stdin};
use super::report::json::printable;
use super::{Status, print};
use crate::engine::CheckedModule;
use crate::ide::Diff;

pub fn run(args: &Args, against: &Path) -> Result<Status> {
    let path = args.single_input()?;
    ensure!(!(is_stdin(&path) && is_stdin(against)), "only one of the two can be standard input");
    if matches!(args.format, Format::Sarif | Format::Github) {
        bail!("what changed can be shown as text, or with `--format json`");
    }
    let ((old_name, before), (new_name, after)) = (read(args, against)?, read(args, &path)?);
    let diff = Diff::new(&before, &after, args.function.as_deref())?;
    if args.format == Format::Json {
        let functions = diff.functions.iter().map(|function| {
            json!({"name": function.name.as_str(), "change": function.change, "lines": function.excerpt()})
        });
        let tables: Vec<_> = diff.tables.iter().map(|name| name.as_str()).collect();
        print(&(printable(&json!({"functions": Vec::from_iter(functions), "tables": tables})) + "\n"))?;
    } else {
        print(&diff.text(&old_name, &new_name))?;
    }
    Ok(if diff.is_empty() { Status::Clean } else { Status::ErrorsFound })
}

/// Faults are no obstacle, unless they leave nothing to compare: every function would seem to have gone.
fn read(args: &Args, path: &Path) -> Result<(String, CheckedModule)> {
    let input = Input::open(args, path)?;
    let module = input.check(args);
    if module.functions.is_empty() && !module.root.faults.is_empty() {
        input.report(args, &module)?;
        bail!("cannot compare: {} could not be read as MIR", input.name);
    }
    Ok((input.name, module))
}
