//! `nyllvm/run`: interprets a document in a child process, and keeps what it counted.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use encoding_rs::UTF_8;

use crate::run::child::Job;
use crate::server::protocol::{Output, RunParams, RunResult, Stream};
use crate::server::request::Request;
use crate::server::uri::{file_name, file_path};
use crate::sync::lock;

/// Few enough that an endless loop soon ends, and shows where it was.
const DEFAULT_STEPS: u64 = 200_000_000;
pub const MAX_OUTPUT: usize = 1 << 20;
pub const MAX_MEMORY: u64 = 2 << 30;

/// What is printed meanwhile gathers in the pipe, and goes in one message.
const PAUSE_AFTER_OUTPUT: Duration = Duration::from_millis(10);

pub fn run(request: &Request, params: &RunParams) -> Result<RunResult> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let profile = std::path::absolute(folder.path().join("profile.json"))?;
    let steps = format!("--max-steps={}", params.max_steps.map_or(DEFAULT_STEPS, Into::into));
    let mode = request.document.options.mode_flag();
    let flags =
        ["--run", "--as-child", "--interpret", mode, &steps, &format!("--profile={}", profile.display())];
    let writes = (params.write_files == Some(true)).then_some("--write-files");
    let job = Job {
        file_name: &file_name(&request.document.uri),
        text: request.snapshot.as_str(),
        flags: flags.into_iter().chain(writes).map(str::to_owned).chain(folder_flag(request)).collect(),
        arguments: &[],
        stdin: b"",
        max_output: MAX_OUTPUT,
        max_memory: Some(MAX_MEMORY),
    };
    let relay = |stream| relay(request, params.stream.as_deref(), stream);
    let finished =
        job.run_and_listen(|| request.is_cancelled(), relay(Stream::Stdout), relay(Stream::Stderr))?;
    let status = finished.status.context("the run was cancelled")?;
    let mut stderr = String::from_utf8_lossy(&finished.stderr.bytes).into_owned();
    if status.code().is_none() {
        let last_words = format!("error: the program's process ended with {status}\n");
        relay(Stream::Stderr)(last_words.as_bytes());
        stderr += &last_words;
    }
    // The counts belong to the version that ran, so an edit leaves them behind. A killed process leaves none.
    let profile = std::fs::read(profile).ok().and_then(|json| serde_json::from_slice(&json).ok());
    *lock(&request.document.profile) = profile.map(Arc::new);
    request.editor.refresh_inlay_hints();
    Ok(RunResult {
        stdout: String::from_utf8_lossy(&finished.stdout.bytes).into_owned(),
        stderr,
        exit_code: status.code(),
        truncated: finished.stdout.is_truncated || finished.stderr.is_truncated,
    })
}

/// Makes the program's paths count from the document's folder, if it has one.
pub fn folder_flag(request: &Request) -> Option<String> {
    let path = file_path(&request.document.uri)?;
    Some(format!("--folder={}", path.parent().filter(|folder| folder.is_dir())?.display()))
}

/// Sends on what is printed, if the client has given a `token` for it.
fn relay(request: &Request, token: Option<&str>, stream: Stream) -> impl FnMut(&[u8]) + Send {
    // A chunk may end in the middle of a character.
    let mut decoder = UTF_8.new_decoder_without_bom_handling();
    move |bytes| {
        let Some(token) = token else { return };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(bytes, &mut text, false);
        request.editor.notify(Output { token: token.to_owned(), stream, text });
        std::thread::sleep(PAUSE_AFTER_OUTPUT);
    }
}
