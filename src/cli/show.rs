//! `--emit mir`, `dot` and `json`. These need no valid module: they mark its faults.

use anyhow::Result;

use super::command::{Excerpt, Show, View};
use super::dumps;
use super::input::Input;
use super::terminal::{Status, print};
use crate::engine::CheckedModule;
use crate::ide::{self, Graph, Placed};
use crate::output::{self, Guard};

pub fn run(show: &Show) -> Result<Status> {
    let input = Input::open(&show.options, &show.input)?;
    let guard = input.guard();
    dumps::input(&guard, &input)?;
    let module = input.check(&show.options);
    let has_errors = input.report(&show.options, &module)?;
    if !(has_errors && module.functions.is_empty()) {
        write_text(&guard, &show.excerpt, &describe(show, &input, &module)?)?;
    }
    Ok(Status::failing_if(has_errors))
}

fn describe(show: &Show, input: &Input, module: &CheckedModule) -> Result<String> {
    let wanted = show.excerpt.function.as_deref();
    let entries = match wanted {
        Some(name) => {
            module.index.positions_named_by_user(name)?.iter().map(|&at| &module.functions[at]).collect()
        }
        None => Vec::from_iter(&module.functions),
    };
    let placed =
        |is_folded| Vec::from_iter(entries.iter().map(|entry| Placed::of(entry).folded_if(is_folded)));
    let levels = show.options.levels(&input.config);
    let faults = || Vec::from_iter(module.diagnostics().into_iter().filter_map(|found| levels.apply(found)));
    Ok(match show.view {
        View::Json => module.to_json(entries, &input.source.text),
        View::Mir { is_folded } => ide::mir_view(&placed(is_folded), &faults(), wanted.is_none()).text,
        View::Dot { is_folded } => {
            let faults = faults();
            ide::dot(&Vec::from_iter(
                placed(is_folded).into_iter().map(|function| Graph::new(function, &faults)),
            ))
        }
    })
}

pub fn write_text(guard: &Guard, excerpt: &Excerpt, text: &str) -> Result<()> {
    match excerpt.path.as_deref().filter(|path| !output::is_stdout(path)) {
        Some(path) => guard.write(path, text.as_bytes()),
        None => print(text),
    }
}
