//! `nyllvm/reduce`, and the code action that leads to it.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow};
use serde_json::json;
use tower_lsp::jsonrpc;
use tower_lsp::ls_types::{
    CodeAction, CodeActionContext, CodeActionKind, CodeActionOrCommand, Command, Diagnostic, NumberOrString,
    WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport,
};

use crate::engine::{Mode, Setup, SourceUnit};
use crate::imports::Loader;
use crate::process::Cancellation;
use crate::server::abilities::Abilities;
use crate::server::access::{compiling_is_off, failed};
use crate::server::protocol::{Finding, REDUCE, ReduceParams, Reduced};
use crate::server::session::Shared;
use crate::server::threads::RUNS;
use crate::server::uri::file_name;
use crate::worker::{Confinement, Job, Module, Reply, SourceCopy, Task};

/// Enough for the first line of a worker's complaint.
const MAX_OUTPUT: usize = 4 << 10;

/// One for each finding that the client has named.
pub fn actions(context: &CodeActionContext, abilities: Abilities) -> Vec<CodeActionOrCommand> {
    let action = |found: &Diagnostic| {
        let Finding { source, function } = serde_json::from_value(found.data.clone()?).ok()?;
        let Some(NumberOrString::String(code)) = &found.code else { return None };
        let (title, arguments) =
            (format!("Reduce this `{code}`"), vec![json!(source), json!(function), json!(code)]);
        let command = Command::new(title.clone(), REDUCE.to_owned(), Some(arguments));
        let (kind, diagnostics) = (Some(CodeActionKind::QUICKFIX), Some(vec![found.clone()]));
        Some(match abilities.code_action_literals {
            true => CodeAction { title, kind, diagnostics, command: Some(command), ..CodeAction::default() }
                .into(),
            false => command.into(),
        })
    };
    let is_wanted = context.only.as_ref().is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
    context.diagnostics.iter().filter(|_| is_wanted).filter_map(action).collect()
}

pub async fn reduce(session: &Shared, params: ReduceParams) -> jsonrpc::Result<Reduced> {
    let ReduceParams { text_document, function, code, work_done_token } = params;
    let (path, name) = (session.lock().source_of(&text_document.uri), file_name(&text_document.uri));
    let path =
        path.ok_or_else(|| failed(anyhow!("only a `.hako` source can be reduced, and {name} is none")))?;
    let editor = session.editor();
    let setup = session.lock().setup_for(&path);
    let report = move |progress| {
        if let Some(token) = &work_done_token {
            editor.report_progress(token, progress);
        }
    };
    let work = move |cancellation: Cancellation| {
        let title = format!("Reducing {name}");
        report(WorkDoneProgress::Begin(WorkDoneProgressBegin { title, ..Default::default() }));
        let tell = |message| {
            report(WorkDoneProgress::Report(WorkDoneProgressReport {
                message: Some(message),
                ..Default::default()
            }))
        };
        let reduced = module(name, &path, &setup).and_then(|module| {
            run(&Job { module, task: Task::Reduce { function, code } }, &cancellation, tell)
        });
        report(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
        reduced
    };
    RUNS.run(work).await?.map_err(failed)
}

/// It has no MIR, since the compiler may have made none.
fn module(name: String, path: &Path, setup: &Setup) -> Result<Module> {
    let compiler = setup.compiler.as_ref().ok_or_else(compiling_is_off)?;
    compiler
        .file()
        .with_context(|| format!("there is no compiler; {} names it", compiler.remedies.program))?;
    let source = Some(SourceCopy::of(&*SourceUnit::load(path, setup, &Loader::default())?));
    Ok(Module { name, text: String::new(), mode: Mode::Strict, source })
}

fn run(job: &Job, cancellation: &Cancellation, tell: impl Fn(String)) -> Result<Reduced> {
    let mut result = None;
    let on_reply = |reply| {
        if let Reply::Progress(message) = reply {
            tell(message);
        } else if let Reply::Reduced(text) = reply {
            result = Some(Reduced { text });
        }
    };
    let confinement = Confinement { max_output: MAX_OUTPUT, ..Confinement::default() };
    job.run(confinement, cancellation, on_reply, |_, _| {})?.succeeded()?;
    result.context("the reduction gave no result")
}
