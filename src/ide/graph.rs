//! A function's control-flow graph, with its dominators, PHI inputs and faults, ready to be drawn.

use rustc_hash::FxHashMap;

use super::Placed;
use super::cursor::locate;
use super::fold::Reading;
use super::phi::{self, Status};
use crate::analysis::Analysis;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Diagnostic, Severity};
use crate::mir::{BlockId, BlockIdx, Name, Op, Span, ValueId};

/// All spans are of the file.
pub struct Graph<'a> {
    pub function: Name,
    pub entry: Option<BlockId>,
    pub blocks: Vec<Node>,
    pub edges: Vec<Edge>,
    pub faults: Vec<Fault<'a>>,
}

pub struct Node {
    pub id: BlockId,
    pub span: Span,
    /// Each in compact form.
    pub instructions: Vec<(String, Span)>,
    pub is_reachable: bool,
    pub idom: Option<BlockId>,
}

pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    /// Which arm of a branch this is.
    pub label: Option<&'static str>,
    /// Without its back edges, the reachable part of a graph has no cycle, even if it is irreducible.
    pub is_back: bool,
    pub phi_inputs: Vec<EdgeInput>,
}

/// What one PHI reads on an edge.
pub struct EdgeInput {
    pub dst: ValueId,
    pub value: Option<ValueId>,
    /// How that value reads. Folded, it is its source, or a constant.
    pub text: Option<String>,
    pub status: Status,
}

pub struct Fault<'a> {
    pub diagnostic: &'a Diagnostic,
    pub block: Option<BlockId>,
    /// The position in the block's `instructions`.
    pub position: Option<u32>,
}

impl<'a> Graph<'a> {
    /// `diagnostics` are those of the whole file.
    pub fn new(placed: Placed<'_>, diagnostics: &'a [Diagnostic]) -> Self {
        let Analysis { function, cfg, dominators, .. } = placed.analysis;
        let id = |block: BlockIdx| function[block].label.id;
        // An id names one node, so a second block with the same id appears only as a fault.
        let blocks: Vec<_> =
            function.block_indices().filter(|&block| cfg.position(id(block)) == Some(block)).collect();
        let reading = placed.reading(placed.faults(diagnostics));
        let shown =
            |block| function.insts_in(block).map(|(site, _)| site).filter(|&site| reading.shows(site));
        let shown: Vec<Vec<_>> = function.block_indices().map(|block| shown(block).collect()).collect();
        let node = |&block: &BlockIdx| Node {
            id: id(block),
            span: placed.in_file(function[block].span),
            instructions: (shown[block.index()].iter())
                .map(|&site| (reading.line(site).text, placed.in_file(function[site].span)))
                .collect(),
            is_reachable: cfg.is_reachable(block),
            idom: dominators.idom(block).map(id),
        };
        let fault = |diagnostic: &'a Diagnostic| {
            let (block, site) = match placed.is_stale {
                true => (None, None),
                false => locate(function, diagnostic.span.start - placed.span.start),
            };
            let site = site.filter(|site| cfg.position(id(site.block)) == block);
            let position =
                site.and_then(|site| Some(shown[site.block.index()].binary_search(&site).ok()? as u32));
            Fault { diagnostic, block: block.map(id).or(diagnostic.place.block), position }
        };
        let faults =
            placed.faults(diagnostics).iter().filter(|diagnostic| diagnostic.severity > Severity::Hint);
        Self {
            function: function.name.node.clone(),
            entry: (!blocks.is_empty()).then(|| id(cfg.entry)),
            edges: edges(placed.analysis, &reading, &blocks),
            blocks: blocks.iter().map(node).collect(),
            faults: faults.map(fault).collect(),
        }
    }
}

fn edges(analysis: &Analysis, reading: &Reading<'_>, blocks: &[BlockIdx]) -> Vec<Edge> {
    let Analysis { function, cfg, .. } = analysis;
    let mut inputs = edge_inputs(analysis, reading);
    let mut edges = Vec::new();
    for &block in blocks {
        for &next in cfg.successors(block) {
            let (from, to) = (function[block].label.id, function[next].label.id);
            let label = match function[block].terminator().map(|inst| &inst.op) {
                Some(Op::Branch { then_block, else_block, .. }) if then_block.id != else_block.id => {
                    Some(if then_block.id == to { "then" } else { "else" })
                }
                _ => None,
            };
            let is_back = cfg.is_reachable(block) && cfg.rank(next) <= cfg.rank(block);
            edges.push(Edge {
                from,
                to,
                label,
                is_back,
                phi_inputs: inputs.remove(&(from, to)).unwrap_or_default(),
            });
        }
    }
    edges
}

fn edge_inputs(analysis: &Analysis, reading: &Reading<'_>) -> FxHashMap<(BlockId, BlockId), Vec<EdgeInput>> {
    let function = &analysis.function;
    let mut inputs: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (site, inst) in function.insts() {
        let Some(dst) = inst.dst else { continue };
        if !inst.op.is_phi() || !reading.shows(site) {
            continue;
        }
        for row in phi::rows(analysis, site) {
            // A stale input has no edge to be on.
            if row.status != Status::Stale {
                let text = |value| {
                    if row.status == Status::Ok { abridged(reading.value(value)) } else { value.to_string() }
                };
                let input = EdgeInput {
                    dst: dst.id,
                    value: row.value,
                    text: row.value.map(text),
                    status: row.status,
                };
                inputs.entry((row.from, function[site.block].label.id)).or_default().push(input);
            }
        }
    }
    inputs
}
