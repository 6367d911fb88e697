//! `nyllvm/run`: interprets a document in a child process, and keeps what it counted.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use encoding_rs::UTF_8;

use crate::process::{self, Limits};
use crate::run::interpret::{Call, StandIns};
use crate::server::protocol::{Output, RunParams, RunResult, Stream};
use crate::server::request::Request;
use crate::server::uri::file_path;
use crate::sync::lock;
use crate::worker::{Confinement, Finished, Job, Reply, Task};

/// Few enough that an endless loop soon ends, and shows where it was.
const DEFAULT_STEPS: u64 = 200_000_000;
const MAX_OUTPUT: usize = 1 << 20;
const MAX_MEMORY: u64 = 2 << 30;

/// What is printed meanwhile gathers in the pipe, and goes in one message.
const PAUSE_AFTER_OUTPUT: Duration = Duration::from_millis(10);

pub fn run(request: &Request, params: &RunParams) -> Result<RunResult> {
    let steps = params.max_steps.map_or(DEFAULT_STEPS, Into::into);
    let witness = params.witness.as_deref().map(|function| witness_of(request, function)).transpose()?;
    let (call, verdict) = witness.unzip();
    let task = Task::Interpret { call, steps, may_write_files: params.write_files == Some(true) };
    let [mut out, mut err] =
        [Stream::Stdout, Stream::Stderr].map(|stream| relay(request, params.stream.as_deref(), stream));
    let mut profile = None;
    let on_reply = |reply| {
        if let Reply::Profile(counts) = reply {
            profile = Some(Arc::new(counts));
        }
    };
    let hear = |stream, bytes: &[u8]| if stream == process::Stream::Stdout { out(bytes) } else { err(bytes) };
    let finished = confined(request, &Job { module: request.document.for_worker(), task }, on_reply, hear)?;
    let status = finished.status.context("the run was given up on")?;
    let mut stderr = String::from_utf8_lossy(&finished.stderr.bytes).into_owned();
    let death =
        status.code().is_none().then(|| format!("error: the program's process ended with {status}\n"));
    for last_words in death.into_iter().chain(verdict.map(|verdict| format!("miscompiled: {verdict}\n"))) {
        err(last_words.as_bytes());
        stderr += &last_words;
    }
    // The counts belong to the version that ran, so an edit leaves them behind. A killed process leaves none.
    *lock(&request.document.profile) = profile;
    request.editor.refresh_inlay_hints();
    Ok(RunResult {
        stdout: String::from_utf8_lossy(&finished.stdout.bytes).into_owned(),
        stderr,
        exit_code: status.code(),
        truncated: finished.stdout.is_truncated || finished.stderr.is_truncated,
    })
}

/// The call that shows a function to be miscompiled, and what it shows.
fn witness_of(request: &Request, function: &str) -> Result<((Call, StandIns), String)> {
    let judged =
        request.document.verdicts.iter().flat_map(|all| all.iter()).find(|it| it.function == function);
    let found = judged.and_then(|judged| judged.witness.clone().zip(judged.reason.clone()));
    let (witness, reason) = found.with_context(|| format!("`{function}` is not known to be miscompiled"))?;
    Ok(((witness.call, witness.stand_ins), reason))
}

/// Has a worker run the document, with empty input.
pub fn confined(
    request: &Request,
    job: &Job,
    on_reply: impl FnMut(Reply),
    hear: impl FnMut(process::Stream, &[u8]),
) -> Result<Finished> {
    let (folder, limits) = (folder(request), Limits { time: None, memory: Some(MAX_MEMORY) });
    let confinement = Confinement { folder: folder.as_deref(), stdin: b"", max_output: MAX_OUTPUT, limits };
    job.run(confinement, &request.cancellation, on_reply, hear)
}

/// The program's paths count from the folder of the document, or of its source.
fn folder(request: &Request) -> Option<PathBuf> {
    let path =
        file_path(request.document.origin.as_ref().map_or(&request.document.uri, |origin| origin.uri()))?;
    path.parent().filter(|folder| folder.is_dir()).map(Path::to_owned)
}

/// Sends on what is printed, if the client has given a `token` for it.
fn relay(request: &Request, token: Option<&str>, stream: Stream) -> impl FnMut(&[u8]) {
    // A chunk may end in the middle of a character.
    let mut decoder = UTF_8.new_decoder_without_bom_handling();
    let mut total = 0;
    move |mut bytes| {
        let (Some(token), [_, ..]) = (token, bytes) else { return };
        let cut = total < MAX_OUTPUT && total + bytes.len() >= MAX_OUTPUT;
        total += bytes.len();
        if cut && let Some(end) = memchr::memrchr(b'\n', bytes) {
            bytes = &bytes[..=end];
        }
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(bytes, &mut text, false);
        request.editor.notify(Output { token: token.to_owned(), stream, text, cut });
        std::thread::sleep(PAUSE_AFTER_OUTPUT);
    }
}
