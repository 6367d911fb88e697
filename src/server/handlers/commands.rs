//! `workspace/executeCommand`: objects, and views for a client that has none of its own.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::ls_types::{
    ExecuteCommandParams, ShowDocumentParams, TextDocumentIdentifier, Uri, WorkspaceEdit,
};

use super::{graph, object, reduce, run, views};
use crate::ide::ViewKind;
use crate::output;
use crate::server::abilities::Abilities;
use crate::server::access::failed;
use crate::server::protocol::{
    APPLY_EDIT, EMIT_OBJECT, REDUCE, RUN_WITNESS, ReduceParams, RunParams, SHOW_GRAPH, SHOW_VIEW, ViewParams,
};
use crate::server::request::Request;
use crate::server::scratch::Scratch;
use crate::server::session::Shared;
use crate::server::threads::{ANSWERS, OPTIMISERS, RUNS};
use crate::server::uri::subject_path;

pub fn names(abilities: Abilities) -> Vec<String> {
    let for_old_clients = (!abilities.code_action_literals && abilities.apply_edit).then_some(APPLY_EDIT);
    [EMIT_OBJECT, SHOW_VIEW, SHOW_GRAPH, RUN_WITNESS, REDUCE]
        .into_iter()
        .chain(for_old_clients)
        .map(str::to_owned)
        .collect()
}

pub async fn execute(session: &Shared, scratch: &Scratch, params: ExecuteCommandParams) -> Result<Value> {
    match params.command.as_str() {
        EMIT_OBJECT => {
            let (uri, out): (Uri, Option<PathBuf>) = arguments(params, 2, "[uri, outPath?]")?;
            let input = subject_path(&uri);
            let emit = move |request: &Request| object::emit(request, input.as_deref(), out);
            Ok(json!(session.demand_in(&OPTIMISERS, &uri, emit).await?))
        }
        SHOW_VIEW => {
            let (uri, kind, function): (Uri, ViewKind, Option<String>) =
                arguments(params, 3, "[uri, kind, function?]")?;
            let path = place(scratch, &uri, function.as_deref(), extension(kind))?;
            let params = ViewParams {
                text_document: TextDocumentIdentifier::new(uri.clone()),
                kind,
                function,
                fold: None,
            };
            show(session, path, views::view(session, params).await?.text).await
        }
        SHOW_GRAPH => {
            let (uri, function): (Uri, String) = arguments(params, 2, "[uri, function]")?;
            let path = place(scratch, &uri, Some(&function), "dot")?;
            show(session, path, session.demand(&uri, move |request| graph::dot(request, &function)).await?)
                .await
        }
        RUN_WITNESS => {
            let (uri, function): (Uri, String) = arguments(params, 2, "[uri, function]")?;
            let (path, (max_steps, write_files, stream)) =
                (place(scratch, &uri, Some(&function), "txt")?, Default::default());
            let text_document = TextDocumentIdentifier::new(uri.clone());
            let params = RunParams { text_document, max_steps, write_files, stream, witness: Some(function) };
            let printed = session.demand_in(&RUNS, &uri, move |request| run::run(request, &params)).await?;
            show(session, path, printed.stdout + &printed.stderr).await
        }
        REDUCE => {
            let work_done_token = params.work_done_progress_params.work_done_token.clone();
            let (uri, function, code): (Uri, Option<String>, _) =
                arguments(params, 3, "[uri, function?, code?]")?;
            let path = place(scratch, &uri, function.as_deref(), "reduced.txt")?;
            let text_document = TextDocumentIdentifier::new(uri);
            let reduced =
                reduce::reduce(session, ReduceParams { text_document, function, code, work_done_token });
            show(session, path, reduced.await?.text).await
        }
        APPLY_EDIT => {
            let (edit,): (WorkspaceEdit,) = arguments(params, 1, "[edit]")?;
            Ok(json!(session.editor().client.apply_edit(edit).await?))
        }
        unknown => Err(Error::invalid_params(format!("there is no command `{unknown}`"))),
    }
}

/// Reads a command's `count` arguments, of which those left out are null.
fn arguments<T: DeserializeOwned>(params: ExecuteCommandParams, count: usize, usage: &str) -> Result<T> {
    let ExecuteCommandParams { command, mut arguments, .. } = params;
    arguments.resize(arguments.len().max(count), Value::Null);
    serde_json::from_value(arguments.into())
        .map_err(|error| Error::invalid_params(format!("{command} takes {usage}: {error}")))
}

fn extension(kind: ViewKind) -> &'static str {
    match kind {
        ViewKind::Ir => "ll",
        ViewKind::Optimized => "opt.ll",
        ViewKind::Asm => "s",
        ViewKind::Mir => "mir",
    }
}

/// The same view always gets the same file.
fn place(scratch: &Scratch, uri: &Uri, function: Option<&str>, extension: &str) -> Result<PathBuf> {
    let name = function.unwrap_or("module").chars().take(48);
    let name: String = name.map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    scratch.path((uri, function), &format!("{name}.{extension}")).map_err(failed)
}

/// Writes a view to `path`, and opens it. A client that cannot be asked to is told where it is.
async fn show(session: &Shared, path: PathBuf, text: String) -> Result<Value> {
    let (destination, editor) = (path.clone(), session.editor());
    ANSWERS.run(move |_| output::write(&destination, text.as_bytes())).await?.map_err(failed)?;
    let is_shown = match Uri::from_file_path(&path) {
        Some(uri) if editor.abilities.show_document => {
            let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
            editor.client.show_document(params).await.unwrap_or(false)
        }
        _ => false,
    };
    if !is_shown {
        editor.inform(format!("The view is in {}", path.display()));
    }
    Ok(json!({"path": path.to_string_lossy()}))
}
