//! `nyllvm/run`: interprets a document in a child process, and keeps what it counted.

use std::num::NonZeroU64;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc;
use tower_lsp::ls_types::TextDocumentIdentifier;

use crate::engine::Mode;
use crate::run::child::Job;
use crate::run::profile::Profile;
use crate::server::request::Request;
use crate::server::session::Session;
use crate::sync::lock;

/// Few enough that an endless loop soon ends, and shows where it was.
const DEFAULT_STEPS: u64 = 200_000_000;
const MAX_OUTPUT: usize = 1 << 20;
const MAX_MEMORY: u64 = 2 << 30;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunParams {
    text_document: TextDocumentIdentifier,
    max_steps: Option<NonZeroU64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    stdout: String,
    stderr: String,
    /// `None` if a signal ended the process.
    exit_code: Option<i32>,
    truncated: bool,
}

pub async fn run(session: &Session, params: RunParams) -> jsonrpc::Result<RunResult> {
    let uri = &params.text_document.uri;
    let document = session.document(uri);
    let steps = params.max_steps.map_or(DEFAULT_STEPS, Into::into);
    let (result, profile) = session.demand(uri, move |request| interpret(request, steps)).await?;
    // The counts belong to the version that ran, so an edit leaves them behind.
    if let Some(document) = document {
        *lock(&document.profile) = profile.map(Arc::new);
    }
    session.refresh_inlay_hints();
    Ok(result)
}

/// There is no profile if the program could not be started, or its process was killed.
fn interpret(request: &Request, steps: u64) -> Result<(RunResult, Option<Profile>)> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let profile = std::path::absolute(folder.path().join("profile.json"))?;
    let mode = if request.snapshot.mode == Mode::Lenient { "--lenient" } else { "--strict" };
    let flags =
        ["--interpret", mode, &format!("--max-steps={steps}"), &format!("--profile={}", profile.display())];
    let job = Job {
        file_name: &request.uri.path().decode().to_string_lossy(),
        text: &request.snapshot.text.to_string(),
        flags: flags.map(str::to_owned).into(),
        stdin: b"",
        max_output: MAX_OUTPUT,
        max_memory: Some(MAX_MEMORY),
    };
    let finished = job.run(|| request.is_cancelled())?;
    let status = finished.status.context("the run was cancelled")?;
    let mut stderr = String::from_utf8_lossy(&finished.stderr.bytes).into_owned();
    if status.code().is_none() {
        stderr += &format!("error: the program's process ended with {status}\n");
    }
    let result = RunResult {
        stdout: String::from_utf8_lossy(&finished.stdout.bytes).into_owned(),
        stderr,
        exit_code: status.code(),
        truncated: finished.stdout.is_truncated || finished.stderr.is_truncated,
    };
    Ok((result, std::fs::read(profile).ok().and_then(|json| serde_json::from_slice(&json).ok())))
}
