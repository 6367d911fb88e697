//! `nyllvm/compare`: proves MIR against its source, or runs the two side by side, and publishes where they part.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use tower_lsp::jsonrpc;
use tower_lsp::ls_types::Uri;

use super::run::confined;
use crate::compiler::is_source;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::counted;
use crate::engine::{self, CheckedModule, Dependencies, Setup, SourceUnit};
use crate::imports::Loader;
use crate::process::Cancelled;
use crate::read::Source;
use crate::server::access::failed;
use crate::server::diagnostics::in_mir;
use crate::server::proofs;
use crate::server::protocol::{CompareParams, CompareResult, Refusal, Remedy, Verdict};
use crate::server::request::Request;
use crate::server::session::Shared;
use crate::server::settings::Comparison;
use crate::server::source_files::SourceFiles;
use crate::server::state::closed::read_regular;
use crate::server::threads::RUNS;
use crate::server::uri::{file_name, file_path, stem};
use crate::worker::{self, Job, Module, Reference, Reply, SourceCopy, Task};

/// What was found. Its diagnostics lie in the MIR, the one that decides first.
struct Judgement {
    verdict: Verdict,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

pub async fn compare(session: &Shared, params: CompareParams) -> jsonrpc::Result<CompareResult> {
    let uri = params.text_document.uri.clone();
    let own = session.lock().source_of(&uri);
    let source = own
        .or_else(|| params.source.as_ref().and_then(file_path))
        .or_else(|| source_beside(&file_path(&uri)?));
    let source = source.ok_or_else(|| {
        let message =
            format!("there is no `.hako` or `.ast.json` beside {} with the same name", file_name(&uri));
        failed(Refusal(message, Remedy { needs_source: Some(true), ..Remedy::default() }).into())
    })?;
    let (setup, steps) = (session.lock().setup_for(&source), params.max_steps.map(Into::into));
    let (result, comparison) =
        session.demand_in(&RUNS, &uri, move |request| judge(request, &source, &setup, steps)).await?;
    session.lock().set_comparison(uri, comparison);
    Ok(result)
}

fn source_beside(mir: &Path) -> Option<PathBuf> {
    let named =
        ["hako", "ast.json"].map(|extension| mir.with_file_name(format!("{}.{extension}", stem(mir))));
    named.into_iter().find(|source| source.is_file())
}

fn judge(
    request: &Request,
    source: &Path,
    setup: &Setup,
    steps: Option<u64>,
) -> Result<(CompareResult, Option<Arc<Comparison>>)> {
    let compiled = request.document.twin.as_ref().unwrap_or(&request.document);
    let (judgement, dependencies, files) = if let Some(origin) = &compiled.origin {
        // Its proofs are shown unasked.
        let (unit, module) = (&origin.files.unit, compiled.for_worker());
        let judgement = run(request, module, Reference::Source(SourceCopy::of(unit)), steps)?;
        (judgement, Arc::clone(&unit.dependencies), Some(Arc::clone(&origin.files)))
    } else if is_source(source) {
        let unit = SourceUnit::load(source, setup, &Loader::default())?;
        let uri = Uri::from_file_path(source).context("the source has no absolute path")?;
        (prove(request, &unit, steps)?, Arc::clone(&unit.dependencies), Some(SourceFiles::new(unit, &uri)))
    } else {
        let (mut dependencies, name) = (Dependencies::from_now(), source.display().to_string());
        let text = read_regular(source).with_context(|| format!("cannot read {name}"))?.text;
        dependencies.add_read(source, &text);
        let tree = Module { name, text, mode: request.document.options.mode, source: None };
        (
            run(request, request.document.for_worker(), Reference::Tree(tree), steps)?,
            Arc::new(dependencies),
            None,
        )
    };
    let Judgement { verdict, message, diagnostics } = judgement;
    let first = diagnostics.first().filter(|_| verdict == Verdict::Different);
    let result = CompareResult {
        uri: request.uri(),
        verdict,
        message,
        diagnostic: first.map(|found| request.converter().with(files.as_deref()).convert(found)),
        function: first.and_then(|found| found.place.function.as_ref()).map(ToString::to_string),
    };
    let text = request.snapshot.text.clone();
    Ok((
        result,
        (!diagnostics.is_empty()).then(|| Arc::new(Comparison { text, dependencies, files, diagnostics })),
    ))
}

/// A run may still find a difference in what is not proved.
fn prove(request: &Request, unit: &Arc<SourceUnit>, steps: Option<u64>) -> Result<Judgement> {
    let faults = [
        (&*request.snapshot as &CheckedModule, file_name(&request.uri())),
        (unit.checked_reference(), unit.path.display().to_string()),
    ];
    if let Some((fault, name)) =
        faults.iter().find_map(|(module, name)| Some((module.root.faults.first()?, name)))
    {
        bail!("{name} cannot be compared: {}", fault.message);
    }
    let (origin, sent) = (unit.origin(), request.document.for_worker());
    let read = origin.read(&Source::decode(sent.text.clone().into_bytes()));
    let (module, path) =
        (request.snapshot.followed_by_module(read, sent.mode), file_path(&request.document.uri));
    let judged =
        proofs::prove(unit, &module, Some(path.as_deref().unwrap_or("-".as_ref())), &request.cancellation);
    let mut judged = judged.context(Cancelled)?;
    judged.sort_by_key(|function| function.verdict != engine::Verdict::Differs);
    let placed = |found| in_mir(origin.place(&module, found), &module);
    let diagnostics =
        Vec::from_iter(judged.iter().filter_map(|function| function.diagnostic.clone()).map(placed));
    let (all, proved) = (counted(judged.len(), "function"), judged.len() - diagnostics.len());
    Ok(if judged.first().is_some_and(|function| function.verdict == engine::Verdict::Differs) {
        Judgement { verdict: Verdict::Different, message: diagnostics[0].message.clone(), diagnostics }
    } else if proved == judged.len() && proved > 0 {
        let message = format!("the MIR does what its source says: {proved} of {all} proved");
        Judgement { verdict: Verdict::Same, message, diagnostics }
    } else {
        let sent = Module { source: Some(SourceCopy::of(unit)), ..sent };
        let ran = run(request, sent, Reference::Source(SourceCopy::of(unit)), steps)?;
        let diagnostics = ran.diagnostics.into_iter().map(placed).chain(diagnostics).collect();
        match ran.verdict {
            Verdict::Different => Judgement { diagnostics, ..ran },
            Verdict::Same | Verdict::Unknown => {
                let message = format!("only {proved} of {all} proved; {}", ran.message);
                Judgement { verdict: Verdict::Unknown, message, diagnostics }
            }
        }
    })
}

fn run(request: &Request, module: Module, reference: Reference, steps: Option<u64>) -> Result<Judgement> {
    let (job, mut found) = (Job { module, task: Task::Compare { reference, steps } }, None);
    let on_reply = |reply| {
        if let Reply::Verdict(verdict) = reply {
            found = Some(verdict);
        }
    };
    confined(request, &job, on_reply, |_, _| {})?.succeeded().context("the comparison failed")?;
    let (verdict, message, diagnostic) = match found.context("the comparison gave no verdict")? {
        worker::Verdict::Same(ran) => {
            (Verdict::Same, format!("the MIR does what its source says, in a run of {ran}"), None)
        }
        worker::Verdict::Different(found) => (Verdict::Different, found.message.clone(), Some(*found)),
        worker::Verdict::ReferenceDiffers(message) => (Verdict::Different, message, None),
        worker::Verdict::Unknown(message) => (Verdict::Unknown, message, None),
    };
    Ok(Judgement { verdict, message, diagnostics: Vec::from_iter(diagnostic) })
}
