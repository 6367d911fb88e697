//! Predecessors after a block's id, and kinds after a value's definition; and both after a run.

use super::Placed;
use crate::analysis::Analysis;
use crate::diagnostic::wording::MAX_LISTED;
use crate::engine::Snapshot;
use crate::mir::{BlockIdx, Constant, Op, Span};
use crate::read::Syntax;
use crate::run::profile::Profile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    Block,
    Value,
    Run,
}

pub struct Hint {
    pub offset: u32,
    pub label: String,
    pub kind: HintKind,
}

pub fn predecessor_hints(snapshot: &Snapshot, range: Span) -> Vec<Hint> {
    let written = blocks_in(snapshot, range)
        .filter(|(placed, block)| placed.analysis.function[*block].part_of.is_none());
    let hints = written.map(|(placed, block)| Hint {
        offset: after_heading(snapshot, placed.in_file(placed.analysis.function[block].label.span)),
        label: ways_in(placed.analysis, block),
        kind: HintKind::Block,
    });
    hints.filter(|hint| (range.start..=range.end).contains(&hint.offset)).collect()
}

pub fn kind_hints(snapshot: &Snapshot, range: Span) -> Vec<Hint> {
    let mut hints = Vec::new();
    for (placed, block) in blocks_in(snapshot, range) {
        for inst in &placed.analysis.function[block].insts {
            let Some(dst) = inst.dst else { continue };
            let (offset, kind) = (placed.in_file(dst.span).end, placed.analysis.kind(dst.id));
            // A constant's type is written beside it, except that a bool is written as an integer.
            let is_plain = matches!(&inst.op, Op::Const(constant) if !matches!(constant, Constant::Bool(_)));
            let is_typed = is_dump(snapshot) && placed.analysis.function.value_types.contains_key(&dst.id);
            if (range.start..=range.end).contains(&offset) && kind.set.is_known() && !is_plain && !is_typed {
                hints.push(Hint { offset, label: format!(": {kind}"), kind: HintKind::Value });
            }
        }
    }
    hints
}

/// How often each block ran, and the last value of each definition but a constant's.
pub fn run_hints(snapshot: &Snapshot, range: Span, profile: &Profile) -> Vec<Hint> {
    let mut hints = Vec::new();
    for (placed, block) in blocks_in(snapshot, range) {
        let function = &placed.analysis.function;
        let Some(profile) = profile.function(&function.name.node) else { continue };
        let block = &function[block];
        if block.part_of.is_none() {
            let offset = after_heading(snapshot, placed.in_file(block.label.span));
            let label = format!("(ran {}×)", profile.block_count(block.label.id));
            hints.push(Hint { offset, label, kind: HintKind::Run });
        }
        let params = function.params.iter().filter(|_| block.label == function.blocks[0].label);
        // In a dump a value is followed by its own `=`, so the hint goes after the whole instruction.
        let sign = if is_dump(snapshot) { '→' } else { '=' };
        let results =
            (block.insts.iter().filter(|inst| !matches!(inst.op, Op::Const(_)))).filter_map(|inst| {
                inst.dst.map(|dst| (dst.id, if is_dump(snapshot) { inst.span } else { dst.span }))
            });
        hints.extend(params.map(|param| (param.id, param.span)).chain(results).filter_map(
            |(value, span)| {
                let label = format!("{sign} {}", profile.last_value(value)?);
                Some(Hint { offset: placed.in_file(span).end, label, kind: HintKind::Run })
            },
        ));
    }
    hints.retain(|hint| (range.start..=range.end).contains(&hint.offset));
    hints
}

fn is_dump(snapshot: &Snapshot) -> bool {
    snapshot.root.syntax == Syntax::Dump
}

/// In a dump, a colon follows a block's `label`.
fn after_heading(snapshot: &Snapshot, label: Span) -> u32 {
    label.end + u32::from(is_dump(snapshot))
}

/// `entry`, `unreachable`, or `← bb1, bb4`.
pub(super) fn ways_in(analysis: &Analysis, block: BlockIdx) -> String {
    let predecessors = analysis.cfg.predecessors(block);
    let listed = predecessors.iter().take(MAX_LISTED).map(|&from| analysis.function[from].label.to_string());
    let more = (predecessors.len() > MAX_LISTED).then(|| format!("{} more", predecessors.len() - MAX_LISTED));
    let names = listed.chain(more).collect::<Vec<_>>().join(", ");
    match (block == analysis.cfg.entry, predecessors.is_empty()) {
        (true, true) => "entry".to_owned(),
        (true, false) => format!("entry, ← {names}"),
        (false, true) => "unreachable".to_owned(),
        (false, false) => format!("← {names}"),
    }
}

/// The blocks that overlap a range of the file, and the one after them, whose id may be a key before it.
fn blocks_in(snapshot: &Snapshot, range: Span) -> impl Iterator<Item = (Placed<'_>, BlockIdx)> {
    let first = snapshot.functions.partition_point(|entry| entry.span.end < range.start);
    let functions = snapshot.functions[first..].iter().take_while(move |entry| entry.span.start <= range.end);
    functions.map(Placed::of).filter(|placed| !placed.is_stale).flat_map(move |placed| {
        let blocks = &placed.analysis.function.blocks;
        let before = |offset| blocks.partition_point(|block| placed.in_file(block.span).end < offset);
        let shown = before(range.start)..blocks.len().min(before(range.end) + 1);
        shown.map(move |index| (placed, BlockIdx(index as u32)))
    })
}
