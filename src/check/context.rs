//! What every check is given: the analysed function, and the list of findings.

use rustc_hash::FxHashSet;

use crate::analysis::{Analysis, Cfg};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{
    Block, BlockId, BlockIdx, CompareOp, Function, Inst, Kinds, Label, Op, Operand, Site, Span, ValueId,
};

pub struct Context<'a> {
    pub analysis: &'a Analysis,
    pub function: &'a Function,
    pub found: Vec<Diagnostic>,
    /// False if a fault may have cut an edge, so that what looks unreachable may not be meant to be.
    pub has_sound_edges: bool,
    /// The blocks that a jump names and that do not exist.
    pub unknown_targets: FxHashSet<BlockId>,
    /// How many more blocks the searches for example paths may visit.
    search_budget: usize,
    /// The kinds of values whose type the function tests although it is certain. What follows such a
    /// test may be ruled out by it, so an operation that does not fit these kinds is no sign of a fault.
    pub guarded_kinds: Kinds,
    /// For each block, the position just past the instructions that can run.
    ends: Vec<usize>,
}

impl<'a> Context<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let function = &*analysis.function;
        let end = |block: &Block| block.terminator_position().map_or(block.insts.len(), |last| last + 1);
        let mut cx = Self {
            analysis,
            function,
            found: Vec::new(),
            has_sound_edges: function.complete,
            unknown_targets: FxHashSet::default(),
            // Enough for any real function, yet linear in the size of a flood of errors.
            search_budget: 100_000 + 20 * function.blocks.len(),
            guarded_kinds: guarded_kinds(analysis),
            ends: function.blocks.iter().map(end).collect(),
        };
        let is_duplicate = |block: BlockIdx| analysis.cfg.position(function[block].label.id) != Some(block);
        let targets = cx.reachable_blocks().flat_map(|block| function[block].targets());
        cx.unknown_targets =
            targets.map(|label| label.id).filter(|&id| analysis.cfg.position(id).is_none()).collect();
        cx.has_sound_edges &= !function.block_indices().any(is_duplicate)
            && function.entry.is_none_or(|entry| analysis.cfg.position(entry.id).is_some())
            && cx.reachable_blocks().all(|block| cx.ends_soundly(block));
        cx
    }

    /// The graph, for one search through it, while the budget for those lasts.
    pub fn search(&mut self) -> Option<&'a Cfg> {
        let cfg = &self.analysis.cfg;
        self.search_budget = self.search_budget.checked_sub(cfg.block_count())?;
        Some(cfg)
    }

    /// Words of advice, in the syntax of the file.
    pub fn spelt(&self, [in_json, in_dump]: [&'static str; 2]) -> &'static str {
        if self.function.is_dumped { in_dump } else { in_json }
    }

    /// A PHI's input as the file would have it. Without a value it has a placeholder.
    pub fn spelt_input(&self, value: Option<ValueId>, from: Label) -> String {
        let value = value.map_or("VALUE".to_owned(), |value| format!("{}{}", self.spelt(["", "%"]), value.0));
        format!("`[{value}, {}{}]`", self.spelt(["", "bb"]), from.id.0)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.found.push(diagnostic);
    }

    /// A diagnostic about the token `span` in the instruction at `site`.
    pub fn fault(&self, code: Code, site: Site, span: Span, message: String) -> Diagnostic {
        Diagnostic::new(code, span, message).at(self.function, site)
    }

    pub fn label(&self, block: BlockIdx) -> Label {
        self.function[block].label
    }

    pub fn reachable_blocks(&self) -> impl Iterator<Item = BlockIdx> + use<'a> {
        let cfg = &self.analysis.cfg;
        self.function.block_indices().filter(|&block| cfg.is_reachable(block))
    }

    /// A block's instructions up to its terminator.
    pub fn live_part(&self, block: BlockIdx) -> &'a [Inst] {
        &self.function[block].insts[..self.ends[block.index()]]
    }

    /// The same, with their places.
    pub fn live_insts(&self, block: BlockIdx) -> impl DoubleEndedIterator<Item = (Site, &'a Inst)> + use<'a> {
        let insts = self.live_part(block).iter().enumerate();
        insts.map(move |(position, inst)| (Site { block, position: position as u32 }, inst))
    }

    pub fn is_live(&self, site: Site) -> bool {
        self.analysis.cfg.is_reachable(site.block) && (site.position as usize) < self.ends[site.block.index()]
    }

    /// Whether `def` is at or after `site` in the block that the file has them in.
    pub fn comes_later_in_block(&self, def: Site, site: Site) -> bool {
        def >= site && self.function[def.block].written_id() == self.function[site.block].written_id()
    }

    pub fn terminator(&self, block: BlockIdx) -> Option<(Site, &'a Inst)> {
        self.live_insts(block).next_back().filter(|(_, inst)| inst.ends_block())
    }

    /// Whether a block has one terminator, whose targets all exist.
    pub fn ends_soundly(&self, block: BlockIdx) -> bool {
        let mut after = self.function[block].insts[self.ends[block.index()]..].iter();
        let exists = |label: Label| self.analysis.cfg.position(label.id).is_some();
        self.terminator(block).is_some()
            && self.function[block].targets().all(exists)
            && !after.any(|inst| inst.ends_block() || inst.op == Op::Invalid)
    }
}

fn guarded_kinds(analysis: &Analysis) -> Kinds {
    let certain = |operand: &Operand| {
        let kinds = analysis.kind(operand.id).set;
        kinds.when(kinds.tag().is_some())
    };
    let guarded = analysis.function.insts().map(|(_, inst)| {
        if let Op::TypeCheck { src, .. } = &inst.op {
            certain(src)
        } else if let Op::Compare { op: CompareOp::Eq | CompareOp::Ne, lhs, rhs, .. } = &inst.op {
            certain(lhs).and(certain(rhs)).and(Kinds::NULL)
        } else {
            Kinds::NONE
        }
    });
    guarded.fold(Kinds::NONE, Kinds::or)
}
