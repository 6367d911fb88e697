//! `A --against B`, without `--run`: what a compiler did differently for A than for B.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::json;

use super::command::{self, Options};
use super::input::Input;
use super::report::Format;
use super::report::json::printable;
use super::terminal::{Status, print};
use crate::diagnostic::Diagnostic;
use crate::engine::CheckedModule;
use crate::ide::Diff;
use crate::prove::Cache;

pub fn run(command::Diff { new, old, options, function }: &command::Diff) -> Result<Status> {
    let ((old, before), (new, after)) = (read(options, old)?, read(options, new)?);
    let mut diff = Diff::new(&before, &after, function.as_deref())?;
    diff.prove([&before, &after], &Cache::default(), &|| true);
    if diff.is_empty()
        && unread_text(&old, &before, function.as_deref()) != unread_text(&new, &after, function.as_deref())
    {
        [(&old, &before), (&new, &after)]
            .into_iter()
            .try_for_each(|(input, module)| input.report(options, module).map(drop))?;
        bail!("cannot compare: the two differ only in what could not be read");
    }
    if options.format == Format::Json {
        let functions = diff.functions.iter().map(|function| {
            let (name, lines) = (function.name.as_str(), function.excerpt());
            json!({"name": name, "change": function.change, "verdict": function.verdict, "lines": lines})
        });
        let tables: Vec<_> = diff.tables.iter().map(|name| name.as_str()).collect();
        print(&(printable(&json!({"functions": Vec::from_iter(functions), "tables": tables})) + "\n"))?;
    } else {
        print(&diff.text(&old.name, &new.name))?;
    }
    Ok(Status::failing_if(!diff.is_empty()))
}

/// Faults are no obstacle, unless they leave nothing to compare: every function would seem to have gone.
fn read(options: &Options, path: &Path) -> Result<(Input, CheckedModule)> {
    let input = Input::open(options, path)?;
    let module = input.check(options);
    if module.functions.is_empty() && !module.root.faults.is_empty() {
        input.report(options, &module)?;
        bail!("cannot compare: {} could not be read as MIR", input.name);
    }
    Ok((input, module))
}

/// The text that the reader made nothing of, and that a diff is therefore blind to.
fn unread_text<'a>(input: &'a Input, module: &CheckedModule, function: Option<&str>) -> Vec<&'a str> {
    let positions = function.map(|name| module.index.positions_named_by_user(name).unwrap_or_default());
    let entries = module
        .functions
        .iter()
        .enumerate()
        .filter(|(at, _)| positions.as_ref().is_none_or(|only| only.contains(at)));
    let unread = entries.filter(|(_, entry)| entry.read_faults().iter().any(Diagnostic::is_error));
    let mut texts = Vec::from_iter(unread.map(|(_, entry)| &input.source.text[entry.span.range()]));
    texts.extend(module.root.faults.iter().any(Diagnostic::is_error).then_some(&*input.source.text));
    texts.sort_unstable();
    texts
}
