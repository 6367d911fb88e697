//! `nyllvm/view` and `nyllvm/explain`.

use anyhow::Result;
use ropey::Rope;
use tower_lsp::jsonrpc;
use tower_lsp::ls_types as lsp;

use crate::diagnostic::Code;
use crate::ide::{self, Wanted};
use crate::server::positions::Positions;
use crate::server::protocol::{ExplainParams, Explanation, FaultMapping, Mapping, ViewParams, ViewResult};
use crate::server::request::Request;

pub fn view(request: &Request, params: &ViewParams) -> Result<ViewResult> {
    let wanted = Wanted {
        kind: params.kind,
        function: params.function.as_deref(),
        is_folded: params.fold == Some(true),
    };
    let listing = || request.document.listings.get(&request.snapshot, params.kind, || request.is_cancelled());
    let view = ide::view(&request.snapshot, &request.diagnostics(), wanted, listing)?;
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

pub fn explain(params: &ExplainParams) -> jsonrpc::Result<Explanation> {
    let code: Code = params.code.parse().map_err(jsonrpc::Error::invalid_params)?;
    Ok(Explanation { markdown: code.explanation().to_owned() })
}
