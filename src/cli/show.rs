//! `--emit mir`, `dot`, `json` and `reference`. These need no valid module: they mark its faults.

use anyhow::{Result, ensure};

use super::command::{Excerpt, Show, View};
use super::dumps;
use super::input::Input;
use super::terminal::{Status, print};
use crate::engine::CheckedModule;
use crate::ide::{self, Graph, Placed};
use crate::output::{self, Guard};
use crate::read::{Lines, Syntax};

pub fn run(show: &Show) -> Result<Status> {
    let is_reference = matches!(show.view, View::Reference);
    let open = if is_reference { Input::as_reference } else { Input::open };
    let input = open(&show.options, &show.input)?;
    let guard = input.guard();
    dumps::input(&guard, &input)?;
    let module = input.check(&show.options);
    ensure!(
        !is_reference || module.root.syntax == Syntax::Tree || !module.root.faults.is_empty(),
        "--emit reference needs a `.hako` source, and {} is MIR; --emit json writes that",
        input.name
    );
    let has_errors = input.report(&show.options, &module)?;
    // What could be read of a faulty source is not what it means.
    if !(has_errors && (is_reference || module.functions.is_empty())) {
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
        View::Reference => {
            let texts = input.texts();
            let files = Vec::from_iter(texts.sources.iter().map(|file| (&*file.name, Lines::new(file.text))));
            module.to_json_with_places(entries, &input.source.text, &files)
        }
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
