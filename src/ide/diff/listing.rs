//! A folded function in an order that owes nothing to its ids, or to the order of its blocks in the file.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::{Analysis, Conversion};
use crate::analysis::{Fold, Folded};
use crate::mir::{BlockId, BlockIdx, Constant, Inst, Mention, Op, Site, ValueId};

/// What two runs of a compiler number differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Id {
    Value(ValueId),
    Block(BlockId),
}

pub struct Listing<'a> {
    pub analysis: &'a Analysis,
    pub fold: Fold<'a>,
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub id: BlockId,
    /// The PHIs that it starts with. Their order means nothing.
    pub phis: Vec<&'a Inst>,
    pub rest: Vec<&'a Inst>,
}

impl<'a> Listing<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let mut listing = Self { analysis, fold: Fold::new(analysis, |_| false), blocks: Vec::new() };
        let function = &analysis.function;
        let mut is_listed = vec![false; function.blocks.len()];
        if !function.blocks.is_empty() {
            listing.add_from(analysis.cfg.entry, &mut is_listed);
        }
        // The blocks that never run go by what they say of those that do.
        let numbers: FxHashMap<_, _> = listing.blocks.iter().flat_map(Block::definitions).zip(0..).collect();
        let number = |id| numbers.get(&id).map(u32::to_string).unwrap_or_default();
        let mut is_target = vec![false; function.blocks.len()];
        let mut others: Vec<_> = function.block_indices().filter(|block| !is_listed[block.index()]).collect();
        others
            .iter()
            .flat_map(|&block| analysis.cfg.successors(block))
            .for_each(|next| is_target[next.index()] = true);
        others.sort_by_cached_key(|&block| {
            let lines: Vec<_> =
                listing.block(block).rest.iter().map(|inst| listing.text(inst, number)).collect();
            (is_target[block.index()], lines)
        });
        others.into_iter().for_each(|block| listing.add_from(block, &mut is_listed));
        listing
    }

    /// Adds what `start` leads to, in reverse postorder, with a branch's first arm first.
    fn add_from(&mut self, start: BlockIdx, is_listed: &mut [bool]) {
        let cfg = &self.analysis.cfg;
        let (mut stack, mut postorder) = (Vec::new(), Vec::new());
        let mut next = Some(start).filter(|start| !is_listed[start.index()]);
        loop {
            if let Some(block) = next {
                is_listed[block.index()] = true;
                stack.push((block, cfg.successors(block).iter().rev()));
            } else {
                postorder.extend(stack.pop().map(|(block, _)| self.block(block)));
            }
            let Some((_, unvisited)) = stack.last_mut() else { break };
            next = unvisited.find(|block| !is_listed[block.index()]).copied();
        }
        self.blocks.extend(postorder.into_iter().rev());
    }

    fn block(&self, block: BlockIdx) -> Block<'a> {
        let function = &self.analysis.function;
        let is_shown = |(site, _): &(Site, &Inst)| self.fold.shows(*site);
        let mut phis: Vec<_> = function.insts_in(block).filter(is_shown).map(|(_, inst)| inst).collect();
        let rest = phis.split_off(phis.iter().take_while(|inst| inst.op.is_phi()).count());
        Block { id: function[block].label.id, phis, rest }
    }

    /// The line of `inst`, with each id as `name` spells it.
    fn text(&self, inst: &Inst, name: impl FnMut(Id) -> String) -> String {
        self.spelled(inst, name, Constant::to_string)
    }

    /// The same with a hash for each constant, which may be very long. It serves for guessing.
    pub fn sketch(&self, inst: &Inst, name: impl FnMut(Id) -> String) -> String {
        self.spelled(inst, name, |constant| format!("#{}", FxBuildHasher.hash_one(constant)))
    }

    fn spelled(
        &self,
        inst: &Inst,
        mut name: impl FnMut(Id) -> String,
        spell_constant: impl Fn(&Constant) -> String,
    ) -> String {
        let mut spell = |mention| {
            Some(match mention {
                Mention::Use(operand) => match self.fold.operand(operand) {
                    Folded::Value(value) => name(Id::Value(value)),
                    Folded::Constant(constant) => spell_constant(constant),
                },
                Mention::Definition(value) | Mention::Cell(value) => name(Id::Value(value)),
                Mention::Block(block) => name(Id::Block(block)),
            })
        };
        let line = inst.compact_naming(&mut spell).text;
        let Op::Compare { lhs, rhs, .. } = inst.op else { return line };
        let [lhs, rhs] = [lhs, rhs].map(|operand| self.analysis.kind(operand.id).set);
        format!("{line}{}", Conversion::of(&inst.op, false).in_effect(lhs, rhs))
    }

    /// The line of `inst`, with a PHI's inputs in the order of the `place` of their blocks.
    pub fn sorted_text<K: Ord>(
        &self,
        inst: &Inst,
        name: impl FnMut(Id) -> String,
        place: impl Fn(Id) -> K,
    ) -> String {
        let mut inst = inst.clone();
        if let Op::Phi { inputs, .. } = &mut inst.op {
            inputs.sort_by_key(|input| place(Id::Block(input.block.id)));
        }
        self.text(&inst, name)
    }

    /// The ids in the line of `inst`, from left to right.
    pub fn ids(&self, inst: &Inst) -> Vec<Id> {
        let mut ids = Vec::new();
        self.sketch(inst, |id| {
            ids.push(id);
            String::new()
        });
        ids
    }
}

impl Block<'_> {
    /// Its own id, and those of its values. PHIs have no order, so they are left out.
    fn definitions(&self) -> impl Iterator<Item = Id> {
        let values = self.rest.iter().filter_map(|inst| Some(Id::Value(inst.dst?.id)));
        std::iter::once(Id::Block(self.id)).chain(values)
    }
}
