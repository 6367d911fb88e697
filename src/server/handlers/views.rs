//! `nyllvm/view`, `nyllvm/cfg` and `nyllvm/explain`.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc;
use tower_lsp::ls_types::{self as lsp, Range, TextDocumentIdentifier};

use crate::diagnostic::{Code, Diagnostic};
use crate::ide::{self, Graph, Level, Placed, ViewKind};
use crate::server::positions::Positions;
use crate::server::request::Request;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ViewParams {
    pub text_document: TextDocumentIdentifier,
    pub kind: ViewKind,
    pub function: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CfgParams {
    pub text_document: TextDocumentIdentifier,
    pub function: String,
}

#[derive(Deserialize)]
pub struct ExplainParams {
    code: String,
}

#[derive(Serialize)]
pub struct View {
    text: String,
    map: Vec<Mapping>,
    diagnostics: Vec<lsp::Diagnostic>,
}

#[derive(Serialize)]
struct Mapping {
    source: Range,
    target: Range,
    kind: Level,
    function: String,
    block: Option<u32>,
}

/// The document's diagnostics, as the user has chosen to see them.
pub fn shown_diagnostics(request: &Request) -> Vec<Diagnostic> {
    request.snapshot.diagnostics().into_iter().filter_map(|found| request.levels.apply(found)).collect()
}

pub fn view(request: &Request, kind: ViewKind, function: Option<&str>) -> Result<View> {
    let view = ide::view(&request.snapshot, &shown_diagnostics(request), kind, function)?;
    let text = ropey::Rope::from_str(&view.text);
    let (in_document, in_view) = (request.positions(), Positions::new(&text, request.abilities.encoding));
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
    Ok(View { map: map.collect(), diagnostics: diagnostics.collect(), text: view.text })
}

pub fn graph<'a>(request: &Request, diagnostics: &'a [Diagnostic], function: &str) -> Result<Graph<'a>> {
    let entry = &request.snapshot.functions[request.snapshot.index.position_named_by_user(function)?];
    Ok(Graph::new(Placed::of(entry), diagnostics))
}

pub fn cfg(request: &Request, function: &str) -> Result<Value> {
    let (diagnostics, positions) = (shown_diagnostics(request), request.positions());
    let graph = graph(request, &diagnostics, function)?;
    let profile = request.profile.as_ref().and_then(|profile| profile.function(&graph.function));
    let blocks = graph.blocks.iter().map(|block| {
        let instructions = block
            .instructions
            .iter()
            .map(|(text, span)| json!({"text": text, "range": positions.range(*span)}));
        json!({
            "id": block.id.0,
            "range": positions.range(block.span),
            "instructions": Value::from_iter(instructions),
            "reachable": block.is_reachable,
            "idom": block.idom.map(|id| id.0),
            "count": profile.map(|profile| profile.block_count(block.id)),
        })
    });
    let edges = graph.edges.iter().map(|edge| {
        let inputs = edge.phi_inputs.iter().map(|input| {
            json!({"dst": input.dst.0, "value": input.value.map(|id| id.0), "status": input.status.name()})
        });
        json!({
            "from": edge.from.0,
            "to": edge.to.0,
            "label": edge.label,
            "back": edge.is_back,
            "phiInputs": Value::from_iter(inputs),
            "count": profile.map(|profile| profile.edge_count(edge.from, edge.to)),
        })
    });
    let faults = graph.faults.iter().map(|fault| {
        json!({
            "code": fault.diagnostic.code.name(),
            "severity": fault.diagnostic.severity.name(),
            "message": fault.diagnostic.message,
            "block": fault.block.map(|id| id.0),
            "range": positions.range(fault.diagnostic.span),
            "path": Value::from_iter(fault.diagnostic.path.iter().map(|id| id.0)),
        })
    });
    Ok(json!({
        "function": graph.function.as_str(),
        "entry": graph.entry.map(|id| id.0),
        "blocks": Value::from_iter(blocks),
        "edges": Value::from_iter(edges),
        "faults": Value::from_iter(faults),
    }))
}

pub fn explain(params: &ExplainParams) -> jsonrpc::Result<Value> {
    let code: Code = params.code.parse().map_err(jsonrpc::Error::invalid_params)?;
    Ok(json!({"markdown": code.explanation()}))
}
