//! `nyllvm/diff`: what changed between two programs, or since a program's previous version.

use anyhow::{Context as _, Result, bail};
use ropey::Rope;
use tower_lsp::jsonrpc;

use crate::engine::{CheckedModule, Mode, Verdict};
use crate::ide::Diff;
use crate::read::read_module;
use crate::server::access::{failed, not_mir};
use crate::server::proofs::CACHE;
use crate::server::protocol::{ChangedFunction, DiffParams, DiffResult};
use crate::server::request::Request;
use crate::server::session::Shared;
use crate::server::threads::PROOFS;
use crate::server::uri::file_name;

pub async fn diff(session: &Shared, params: DiffParams) -> jsonrpc::Result<DiffResult> {
    let (uri, function) = (&params.text_document.uri, params.function);
    let (newer, name) = (session.program(uri).await?, file_name(uri));
    let answer = match &params.against {
        Some(against) => {
            let (older, older_name) = (session.program(against).await?, file_name(against));
            session
                .handle_in(&PROOFS, newer, move |request| {
                    let before =
                        older.revision.snapshot().with_context(|| format!("{older_name} is not MIR"))?;
                    between(before, request, [&older_name, &name], function.as_deref())
                })
                .await?
        }
        None => {
            let text = session.lock().previous_version(uri, newer.text());
            session
                .handle_in(&PROOFS, newer, move |request| {
                    between(
                        &previous(text, &name)?,
                        request,
                        [&format!("{name} (previous)"), &name],
                        function.as_deref(),
                    )
                })
                .await?
        }
    };
    answer.ok_or_else(|| not_mir(uri))?.map_err(failed)
}

fn previous(text: Option<Rope>, name: &str) -> Result<CheckedModule> {
    let text =
        text.with_context(|| format!("no earlier version of {name} has been seen since the server started"))?;
    Ok(CheckedModule::new(read_module(&String::from(text)), Mode::Strict))
}

fn between(
    before: &CheckedModule,
    request: &Request,
    names: [&str; 2],
    function: Option<&str>,
) -> Result<DiffResult> {
    // A side that could not be read would seem to have lost all its functions.
    for (module, name) in [before, &request.snapshot].into_iter().zip(names) {
        if let Some(fault) = module.root.faults.first() {
            bail!("{name} cannot be compared: {}", fault.message);
        }
    }
    let mut diff = Diff::new(before, &request.snapshot, function)?;
    diff.prove([before, &request.snapshot], &CACHE, &|| !request.is_cancelled());
    let functions = diff.functions.iter().map(|it| ChangedFunction {
        name: it.name.to_string(),
        change: it.change,
        proved: it.verdict == Some(Verdict::Proved),
    });
    Ok(DiffResult { text: diff.text(names[0], names[1]), functions: functions.collect() })
}
