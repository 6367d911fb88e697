//! `nyllvm/compare`: runs a program beside its source, in a child process, and publishes where they part.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use tower_lsp::jsonrpc;

use super::run::confined;
use crate::compiler::{Outcome, is_source};
use crate::diagnostic::Diagnostic;
use crate::engine::{Dependencies, Setup};
use crate::server::access::{compiling_is_off, failed};
use crate::server::protocol::{CompareParams, CompareResult, Refusal, Remedy, Verdict};
use crate::server::request::Request;
use crate::server::session::Shared;
use crate::server::settings::Comparison;
use crate::server::state::closed::read_regular;
use crate::server::threads::RUNS;
use crate::server::uri::{file_name, file_path, stem};
use crate::worker::{self, Module, Reply, Task};

pub async fn compare(session: &Shared, params: CompareParams) -> jsonrpc::Result<CompareResult> {
    let uri = params.text_document.uri.clone();
    let known = session.lock().source_of(&uri);
    let source =
        params.source.as_ref().and_then(file_path).or(known).or_else(|| source_beside(&file_path(&uri)?));
    let source = source.ok_or_else(|| {
        let message =
            format!("there is no `.hako` or `.ast.json` beside {} with the same name", file_name(&uri));
        failed(Refusal(message, Remedy { needs_source: Some(true), ..Remedy::default() }).into())
    })?;
    let setup = session.lock().setup_for(&source);
    let outcome = session.demand_in(&RUNS, &uri, move |request| {
        let mut dependencies = Dependencies::from_now();
        dependencies.add(&source);
        let (result, difference) = run(request, &source, setup, &params)?;
        let (text, dependencies) = (request.snapshot.text.clone(), Arc::new(dependencies));
        let comparison =
            difference.map(|found| Comparison { text, dependencies, files: None, diagnostics: vec![found] });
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
    setup: Setup,
    params: &CompareParams,
) -> Result<(CompareResult, Option<Diagnostic>)> {
    let text = if is_source(source) {
        let (compiler, folder) = (setup.compiler.ok_or_else(compiling_is_off)?, setup.home);
        match compiler.syntax_tree(source, &folder, &request.cancellation)? {
            Outcome::Compiled(tree) => tree.text,
            Outcome::Rejected(rejection) => {
                bail!("{} did not compile: {}", source.display(), rejection.message)
            }
            Outcome::Crashed(crash) => bail!("{} did not compile: {}", source.display(), crash.cause),
        }
    } else {
        read_regular(source)?.text
    };
    let reference = Module { name: source.display().to_string(), text, mode: request.document.options.mode };
    let (task, mut verdict) = (Task::Compare { reference, steps: params.max_steps.map(Into::into) }, None);
    let on_reply = |reply| {
        if let Reply::Verdict(found) = reply {
            verdict = Some(found);
        }
    };
    confined(request, task, on_reply, |_, _| {})?.succeeded().context("the comparison failed")?;
    let result = |verdict, message| CompareResult {
        uri: request.uri(),
        verdict,
        message,
        diagnostic: None,
        function: None,
    };
    Ok(match verdict.context("the comparison gave no verdict")? {
        worker::Verdict::Same => {
            (result(Verdict::Same, "the MIR does what its source says".to_owned()), None)
        }
        worker::Verdict::Different(found) => {
            let diagnostic = Some(request.converter().convert(&found));
            let function = found.place.function.as_ref().map(ToString::to_string);
            (
                CompareResult { diagnostic, function, ..result(Verdict::Different, found.message.clone()) },
                Some(*found),
            )
        }
        worker::Verdict::ReferenceDiffers(message) => (result(Verdict::Different, message), None),
        worker::Verdict::Unknown(message) => (result(Verdict::Unknown, message), None),
    })
}
