//! `nyllvm/compare`: runs a program beside its source, in a child process, and publishes where they part.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail};
use serde::Deserialize;
use tower_lsp::jsonrpc;
use tower_lsp::ls_types as lsp;

use super::run::{MAX_MEMORY, MAX_OUTPUT, folder_flag};
use crate::compiler::{Compiler, is_source};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{BlockId, Span};
use crate::output;
use crate::run::child::Job;
use crate::server::access::{compiling_is_off, failed};
use crate::server::positions::{Encoding, Positions};
use crate::server::protocol::{CompareParams, CompareResult, Refusal, Remedy, Verdict};
use crate::server::request::Request;
use crate::server::session::Shared;
use crate::server::settings::Comparison;
use crate::server::state::closed::read_regular;
use crate::server::uri::{file_name, file_path, stem};

pub async fn compare(session: &Shared, params: CompareParams) -> jsonrpc::Result<CompareResult> {
    let uri = params.text_document.uri.clone();
    let path = file_path(&uri);
    let known = path.as_deref().and_then(|path| session.lock().source_of(path));
    let source =
        params.source.as_ref().and_then(file_path).or(known).or_else(|| source_beside(path.as_deref()?));
    let source = source.ok_or_else(|| {
        let message =
            format!("there is no `.hako` or `.ast.json` beside {} with the same name", file_name(&uri));
        failed(Refusal(message, Remedy { needs_source: Some(true), ..Remedy::default() }).into())
    })?;
    let compiler = session.lock().compiler_for(&source);
    let outcome = session.demand(&uri, move |request| {
        let source_text =
            read_regular(&source).with_context(|| format!("cannot read {}", source.display()))?.text;
        let (result, difference) = run(request, &source, compiler, &params)?;
        let text = request.snapshot.text.clone();
        let comparison = difference.map(|diagnostic| Comparison { text, source, source_text, diagnostic });
        Ok((result, comparison.map(Arc::new)))
    });
    let (result, comparison) = outcome.await?;
    session.lock().set_comparison(uri, comparison);
    Ok(result)
}

fn source_beside(mir: &Path) -> Option<PathBuf> {
    let named =
        ["hako", "ast.json"].map(|extension| mir.with_file_name(format!("{}.{extension}", stem(mir))));
    named.into_iter().find(|source| source.is_file())
}

/// Gives the diagnostic too, if the two differ. Without a `compiler`, the settings do not allow one.
fn run(
    request: &Request,
    source: &Path,
    compiler: Option<Compiler>,
    params: &CompareParams,
) -> Result<(CompareResult, Option<Diagnostic>)> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut reference = source.to_owned();
    if is_source(source) {
        let tree = compiler.ok_or_else(compiling_is_off)?.syntax_tree(source, &|| request.is_cancelled())?;
        let tree = tree.map_err(|rejected| {
            anyhow!(
                "{} did not compile: {}",
                source.display(),
                rejected.fault.map(|it| it.message).unwrap_or_default()
            )
        })?;
        reference = std::path::absolute(folder.path().join(format!("{}.ast.json", stem(source))))?;
        output::write(&reference, tree.text.as_bytes())?;
    }
    let flags =
        ["--run", "--as-child", "--format=json", request.document.options.mode_flag()].map(str::to_owned);
    let limit = params.max_steps.map(|steps| format!("--max-steps={steps}"));
    let job = Job {
        file_name: &file_name(&request.document.uri),
        text: request.snapshot.as_str(),
        flags: flags
            .into_iter()
            .chain([format!("--against={}", reference.display())])
            .chain(limit)
            .chain(folder_flag(request))
            .collect(),
        arguments: &[],
        stdin: b"",
        max_output: MAX_OUTPUT,
        max_memory: Some(MAX_MEMORY),
    };
    let finished = job.run(|| request.is_cancelled())?;
    let status = finished.status.context("the comparison was cancelled")?;
    let Ok(Printed { diagnostics }) = serde_json::from_slice(&finished.stderr.bytes) else {
        match String::from_utf8_lossy(&finished.stderr.bytes).trim().trim_start_matches("error: ") {
            "" => bail!("the comparison's process ended with {status}"),
            complaint => bail!("{complaint}"),
        }
    };
    let result = |verdict, message| CompareResult {
        uri: request.uri(),
        verdict,
        message,
        diagnostic: None,
        function: None,
    };
    Ok(match diagnostics.into_iter().next() {
        None => (result(Verdict::Same, "the MIR does what its source says".to_owned()), None),
        Some(found) if found.code == Code::RunsDiffer.name() && found.file == job.file_name => {
            let (function, difference) = (found.function.clone(), found.into_diagnostic(request));
            let diagnostic = Some(request.converter().convert(&difference));
            (
                CompareResult {
                    diagnostic,
                    function,
                    ..result(Verdict::Different, difference.message.clone())
                },
                Some(difference),
            )
        }
        Some(found) if found.code == Code::RunsDiffer.name() => {
            (result(Verdict::Different, found.message), None)
        }
        Some(found) => (result(Verdict::Unknown, found.message), None),
    })
}

/// What `--format json` prints.
#[derive(Deserialize)]
struct Printed {
    diagnostics: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    file: String,
    code: String,
    function: Option<String>,
    block: Option<u32>,
    index: Option<u32>,
    message: String,
    start: Point,
    end: Point,
    related: Vec<Remark>,
    path: Vec<u32>,
    notes: Vec<String>,
}

#[derive(Deserialize)]
struct Remark {
    message: String,
    start: Point,
    end: Point,
}

/// Both count from 1, and the column counts characters.
#[derive(Clone, Copy, Deserialize)]
struct Point {
    line: u32,
    column: u32,
}

impl Finding {
    fn into_diagnostic(self, request: &Request) -> Diagnostic {
        let positions = Positions::new(&request.snapshot.text, Encoding::Utf32);
        let offset = |Point { line, column }| positions.offset(lsp::Position::new(line - 1, column - 1));
        let span = |start, end| Span { start: offset(start), end: offset(end) };
        // The notes come worded, and the label is shown where they would be.
        let mut found = Diagnostic::new(Code::RunsDiffer, span(self.start, self.end), self.message)
            .label(self.notes.join("\n"));
        found.place.function = self.function.map(Into::into);
        (found.place.block, found.place.index) = (self.block.map(BlockId), self.index);
        found.path = self.path.into_iter().map(BlockId).collect();
        self.related.into_iter().fold(found, |found, it| found.related(span(it.start, it.end), it.message))
    }
}
