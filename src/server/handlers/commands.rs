//! `workspace/executeCommand`: objects, and views for a client that has none of its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context as _, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::ls_types::{ExecuteCommandParams, MessageType, ShowDocumentParams, Uri};

use super::views::{graph, shown_diagnostics};
use crate::diagnostic::wording::counted;
use crate::emit::{self, EmitOptions};
use crate::ide::{self, ViewKind};
use crate::output;
use crate::server::request::{Request, failed};
use crate::server::session::{Session, file_path};
use crate::sync::lock;

pub const EMIT_OBJECT: &str = "nyllvm.emitObject";
pub const SHOW_VIEW: &str = "nyllvm.showView";
pub const SHOW_GRAPH: &str = "nyllvm.showGraph";
pub const COMMANDS: [&str; 3] = [EMIT_OBJECT, SHOW_VIEW, SHOW_GRAPH];

/// The folder that holds the views. It is made on first use, and goes when the server does.
#[derive(Default)]
pub struct Scratch(Mutex<Option<TempDir>>);

impl Scratch {
    /// The place for a view of a document. The same view always gets the same place.
    fn path(&self, uri: &Uri, function: Option<&str>, extension: &str) -> Result<PathBuf> {
        let mut folder = lock(&self.0);
        let folder = match &mut *folder {
            Some(folder) => folder,
            none => none.insert(
                TempDir::with_prefix("nyllvm-")
                    .map_err(|error| failed(format!("cannot make a temporary folder: {error}")))?,
            ),
        };
        let mut hasher = DefaultHasher::new();
        (uri.as_str(), function).hash(&mut hasher);
        let name = function.unwrap_or("module").chars().take(48);
        let name: String = name.map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        Ok(folder.path().join(format!("{:016x}/{name}.{extension}", hasher.finish())))
    }
}

pub async fn execute(session: &Session, scratch: &Scratch, params: ExecuteCommandParams) -> Result<Value> {
    match params.command.as_str() {
        EMIT_OBJECT => {
            let (uri, out): (Uri, Option<PathBuf>) = arguments(params, 2, "[uri, outPath?]")?;
            let (path, bytes) = session.demand(&uri, move |request| emit_object(request, out)).await?;
            // A lens shows no result, so this is all that its user sees.
            session
                .client
                .show_message(MessageType::INFO, format!("Wrote {} ({bytes} bytes)", path.display()))
                .await;
            Ok(json!({"path": path.to_string_lossy(), "bytes": bytes}))
        }
        SHOW_VIEW => {
            let (uri, kind, function): (Uri, ViewKind, Option<String>) =
                arguments(params, 3, "[uri, kind, function?]")?;
            let path = scratch.path(&uri, function.as_deref(), extension(kind))?;
            show(session, &uri, path, move |request| {
                Ok(ide::view(&request.snapshot, &shown_diagnostics(request), kind, function.as_deref())?.text)
            })
            .await
        }
        SHOW_GRAPH => {
            let (uri, function): (Uri, String) = arguments(params, 2, "[uri, function]")?;
            let path = scratch.path(&uri, Some(&function), "dot")?;
            show(session, &uri, path, move |request| {
                Ok(ide::dot(&[graph(request, &shown_diagnostics(request), &function)?]))
            })
            .await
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

/// Writes a view to `path`, and opens it. A client that cannot be asked to is told where it is.
async fn show(
    session: &Session,
    document: &Uri,
    path: PathBuf,
    text: impl FnOnce(&Request) -> anyhow::Result<String> + Send + 'static,
) -> Result<Value> {
    let destination = path.clone();
    session.demand(document, move |request| output::write(&destination, text(request)?.as_bytes())).await?;
    let uri = Uri::from_file_path(&path).filter(|_| session.abilities().has("/window/showDocument/support"));
    let is_shown = match uri {
        Some(uri) => {
            let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
            session.client.show_document(params).await.unwrap_or(false)
        }
        None => false,
    };
    if !is_shown {
        session.client.show_message(MessageType::INFO, format!("The view is in {}", path.display())).await;
    }
    Ok(json!({"path": path.to_string_lossy()}))
}

fn emit_object(request: &Request, out: Option<PathBuf>) -> anyhow::Result<(PathBuf, usize)> {
    let path = object_path(file_path(&request.uri).as_deref(), out)?;
    let errors: Vec<_> = shown_diagnostics(request).into_iter().filter(|found| found.is_error()).collect();
    if let Some(first) = errors.first() {
        let line = request.positions().position(first.span.start).line + 1;
        bail!(
            "no object was written: the file has {}; on line {line}, {}",
            counted(errors.len(), "error"),
            first.message
        );
    }
    let program = request.snapshot.program().context("no object was written: the file has errors")?;
    let object = emit::object(&program, &EmitOptions::default())?;
    ensure!(!request.is_cancelled(), "cancelled");
    output::write(&path, &object)?;
    Ok((path, object.len()))
}

/// `a.mir.json` gives `a.o` beside it. A relative `out` counts from the same folder.
fn object_path(document: Option<&Path>, out: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let path = match (document, out) {
        (_, Some(out)) if out.is_absolute() => out,
        (None, _) => bail!("the document is not a file, so the object needs an absolute path"),
        (Some(document), Some(out)) => document.with_file_name(out),
        (Some(document), None) => {
            let stem = document.file_stem().unwrap_or_default().to_string_lossy();
            document.with_file_name(format!("{}.o", stem.strip_suffix(".mir").unwrap_or(&stem)))
        }
    };
    document.map_or(Ok(()), |document| output::spare_input(document, &path))?;
    Ok(path)
}
