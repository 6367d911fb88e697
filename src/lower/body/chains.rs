//! Sums that are known to be strings. A chain of them is joined once, at its end.

use anyhow::{Context as _, Result};

use super::state::Body;
use crate::lower::value::{Arg, Val};
use crate::mir::{Inst, Kinds, Name, Operand, Site};

/// Up to this many pieces are passed in registers.
const MAX_DIRECT_PIECES: usize = 3;

impl<'ctx> Body<'ctx, '_> {
    pub(super) fn reserve_pieces(&mut self) -> Result<()> {
        let count = self.plan.map_or(0, |plan| plan.strings.most_pieces);
        if count > MAX_DIRECT_PIECES {
            let room = self.cg.tagged.array_type(count as u32);
            self.pieces = Some(self.cg.builder.build_alloca(room, &self.cg.name("pieces"))?);
        }
        Ok(())
    }

    /// The result of a `+`, if it is a string that is worth making from pieces.
    pub(super) fn joined_text(&self, sum: &Inst) -> Option<Operand> {
        let is_planned = self.plan.is_some() && self.cg.is_hot.get();
        sum.dst.filter(|&dst| is_planned && self.kind(dst).set == Kinds::STRING)
    }

    /// Operands are checked, and their texts taken, here and now. Only the copying may be postponed.
    pub(super) fn join(&mut self, site: Site, dst: Operand, lhs: Operand, rhs: Operand) -> Result<Val<'ctx>> {
        let (cg, plan) = (self.cg, self.plan.context("a chain without a plan")?);
        let (left, right) = self.operands(site, lhs, rhs)?;
        let cannot_fail =
            |text: Val<'_>, other: Val<'_>| text.kinds == Kinds::STRING && !other.kinds.may_be(Kinds::NULL);
        if !cannot_fail(left, right) && !cannot_fail(right, left) {
            cg.call_helper("ny.require_addends", &[left.into(), right.into(), self.at().into()])?;
        }
        let mut pieces = Vec::new();
        for (operand, value) in [(lhs, left), (rhs, right)] {
            if let Some(waiting) = self.waiting.remove(&plan.sources.of(operand.id)) {
                pieces.extend(waiting);
            } else if value.kinds == Kinds::STRING {
                pieces.push(value);
            } else {
                pieces.push(cg.compute(Kinds::STRING, "ny.any_to_string", &[value.into()])?);
            }
        }
        if plan.strings.is_postponed(site) && !self.keeps_variables() {
            self.waiting.insert(dst.id, pieces);
            // Only its kind is ever looked at.
            return Ok(cg.string(&Name::default()));
        }
        self.concatenate(&pieces)
    }

    fn concatenate(&self, pieces: &[Val<'ctx>]) -> Result<Val<'ctx>> {
        let cg = self.cg;
        if pieces.len() <= MAX_DIRECT_PIECES {
            let helper = if pieces.len() == 2 { "ny.concat" } else { "ny.concat_3" };
            return cg.compute(Kinds::STRING, helper, &cg.padded(pieces, pieces.len()));
        }
        let (room, mut length) = (self.pieces.context("a chain without room")?.into(), Arg::Int(0));
        for (&piece, index) in pieces.iter().zip(0..) {
            length =
                Arg::Raw(cg.call_helper("ny.concat_piece", &[room, Arg::Int(index), piece.into(), length])?);
        }
        cg.compute(Kinds::STRING, "ny.concat_all", &[room, Arg::Int(pieces.len() as i64), length])
    }
}
