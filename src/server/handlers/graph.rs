//! `nyllvm/cfg`.

use anyhow::Result;

use crate::diagnostic::{Code, Diagnostic};
use crate::ide::{self, Graph, Placed};
use crate::server::protocol::{Block, Cfg, CfgParams, Edge, EdgeId, Fault, Instruction, PhiInput};
use crate::server::request::Request;

fn graph<'a>(
    request: &Request,
    diagnostics: &'a [Diagnostic],
    function: &str,
    is_folded: bool,
) -> Result<Graph<'a>> {
    let entry = &request.snapshot.functions[request.snapshot.index.named_by_user(function)?.0];
    Ok(Graph::new(Placed::of(entry).folded_if(is_folded), diagnostics))
}

/// The graph for Graphviz.
pub fn dot(request: &Request, function: &str) -> Result<String> {
    Ok(ide::dot(&[graph(request, &request.diagnostics(), function, false)?]))
}

pub fn cfg(request: &Request, params: &CfgParams) -> Result<Cfg> {
    let (diagnostics, positions, profile) = (request.diagnostics(), request.positions(), request.profile());
    let is_folded = params.fold == Some(true);
    let graph = graph(request, &diagnostics, &params.function, is_folded)?;
    let profile = profile.as_ref().and_then(|profile| profile.function(&graph.function));
    let blocks = graph.blocks.into_iter().map(|block| Block {
        id: block.id.0,
        range: positions.range(block.span),
        instructions: (block.instructions.into_iter())
            .map(|(text, span)| Instruction { text, range: positions.range(span) })
            .collect(),
        reachable: block.is_reachable,
        idom: block.idom.map(|id| id.0),
        count: profile.map(|profile| profile.block_count(block.id)),
    });
    let edges = graph.edges.iter().map(|edge| Edge {
        from: edge.from.0,
        to: edge.to.0,
        label: edge.label,
        back: edge.is_back,
        phi_inputs: (edge.phi_inputs.iter())
            .map(|input| PhiInput {
                dst: input.dst.0,
                value: input.value.map(|id| id.0),
                text: if is_folded { input.text.clone() } else { None },
                status: input.status,
            })
            .collect(),
        count: profile.map(|profile| profile.edge_count(edge.from, edge.to)),
    });
    let faults = graph.faults.iter().map(|fault| Fault {
        code: fault.diagnostic.code.name(),
        severity: fault.diagnostic.severity.name(),
        message: fault.diagnostic.message.clone(),
        block: fault.block.map(|id| id.0),
        range: positions.range(fault.diagnostic.span),
        path: fault.diagnostic.path.iter().map(|id| id.0).collect(),
        edge: match fault.diagnostic.path[..] {
            [from, to] if matches!(fault.diagnostic.code, Code::RunsDiffer | Code::Miscompiled) => {
                Some(EdgeId { from: from.0, to: to.0 })
            }
            _ => None,
        },
    });
    Ok(Cfg {
        uri: request.uri(),
        function: graph.function.to_string(),
        entry: graph.entry.map(|id| id.0),
        blocks: blocks.collect(),
        edges: edges.collect(),
        faults: faults.collect(),
    })
}
