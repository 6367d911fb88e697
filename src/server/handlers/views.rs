//! `nyllvm/view`, `nyllvm/mir` and `nyllvm/explain`.

use std::fmt;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use ropey::Rope;
use tower_lsp::jsonrpc;
use tower_lsp::ls_types as lsp;

use crate::diagnostic::Code;
use crate::ide::{self, Listing, Wanted};
use crate::server::access::{failed, not_mir};
use crate::server::positions::Positions;
use crate::server::protocol::{
    ExplainParams, Explanation, FaultMapping, Format, Mapping, Mir, ViewParams, ViewResult,
};
use crate::server::request::Request;
use crate::server::session::Shared;

/// A request that waits for LLVM holds no thread meanwhile.
pub async fn view(session: &Shared, params: ViewParams) -> jsonrpc::Result<ViewResult> {
    let (uri, params) = (params.text_document.uri.clone(), Arc::new(params));
    let (document, mut listing) = (session.program(&uri).await?, None);
    loop {
        let asked = Arc::clone(&params);
        let attempt = session.handle(Arc::clone(&document), move |request| render(request, &asked, listing));
        match attempt.await?.ok_or_else(|| not_mir(&uri))? {
            Err(error) if error.is::<NeedsListing>() => {
                let compiled = Arc::clone(&document);
                let made = document.listings.get(params.kind, move || compiled.last_readable());
                listing = Some(made.await.map_err(failed)?);
            }
            answer => return answer.map_err(failed),
        }
    }
}

#[derive(Debug)]
struct NeedsListing;

impl fmt::Display for NeedsListing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the module has not been optimised yet")
    }
}

fn render(request: &Request, params: &ViewParams, listing: Option<Arc<Listing>>) -> Result<ViewResult> {
    let wanted = Wanted {
        kind: params.kind,
        function: params.function.as_deref(),
        is_folded: params.fold == Some(true),
    };
    let view =
        ide::view(&request.snapshot, &request.diagnostics(), wanted, || listing.context(NeedsListing))?;
    let text = Rope::from_str(&view.text);
    let (in_document, in_view) = (request.positions(), Positions::new(&text, request.abilities().encoding));
    let map = view.map.iter().map(|mapping| Mapping {
        source: in_document.range(mapping.source),
        target: in_view.range(mapping.target),
        kind: mapping.level,
        function: mapping.function.to_string(),
        block: mapping.block.map(|block| block.0),
    });
    let diagnostics = view.diagnostics.iter().map(|(span, diagnostic)| lsp::Diagnostic {
        range: in_view.range(*span),
        ..request.converter().convert(diagnostic)
    });
    let faults = (view.faults.iter())
        .map(|&(line, token)| FaultMapping { source: in_document.range(token), target: in_view.range(line) });
    Ok(ViewResult {
        uri: request.uri(),
        map: map.collect(),
        diagnostics: diagnostics.collect(),
        faults: faults.collect(),
        text: view.text,
    })
}

pub fn mir(request: &Request) -> Mir {
    Mir { text: request.snapshot.text.to_string(), format: Format::of(&request.snapshot) }
}

pub fn explain(params: &ExplainParams) -> jsonrpc::Result<Explanation> {
    let code: Code = params.code.parse().map_err(jsonrpc::Error::invalid_params)?;
    Ok(Explanation { markdown: code.explanation().to_owned() })
}
