//! Which instructions can move up in their block, and when that cannot change what the program does.

use crate::analysis::{Analysis, transfer};
use crate::mir::{BlockIdx, Effect, Kinds, Op, Operand, Site};

/// What stands in the way of a move in one block.
pub struct Obstacles<'a> {
    analysis: &'a Analysis,
    /// The positions of the instructions that may have an effect, in order.
    effects: Vec<u32>,
    terminator: Option<usize>,
}

impl<'a> Obstacles<'a> {
    pub fn new(analysis: &'a Analysis, block: BlockIdx) -> Self {
        let function = &analysis.function;
        let effects = function.insts_in(block).filter(|(_, inst)| {
            !matches!(inst.op.effect(), Effect::Inert | Effect::Computes | Effect::Merges)
        });
        let effects = effects.map(|(site, _)| site.position).collect();
        Self { analysis, effects, terminator: function[block].terminator_position() }
    }

    /// Whether the movable instruction at `site` can go up to `before` with no change that shows.
    pub fn is_safe_move(&self, site: Site, before: u32) -> bool {
        let op = &self.analysis.function[site].op;
        let is_live = self.terminator.is_none_or(|end| (site.position as usize) < end);
        let next_effect = self.effects.get(self.effects.partition_point(|&effect| effect < before));
        let passes_effect = next_effect.is_some_and(|&effect| effect < site.position);
        // In a loop, the use may be meant to see what the last turn left.
        let may_repeat = self.analysis.loops.may_repeat(site.block);
        is_live
            && !may_repeat
            && !op.may_fail_on_values()
            && (!passes_effect || accepts_its_kinds(self.analysis, op))
    }
}

/// Whether a movable op is known to work on every kind that its operands may have.
fn accepts_its_kinds(analysis: &Analysis, op: &Op) -> bool {
    let kinds = |operand: &Operand| analysis.kind(operand.id).set;
    // An object that is joined to a string shows its contents, which an effect may change.
    let always = |operand: &Operand, works: &dyn Fn(Kinds) -> bool| {
        let mut plain = [Kinds::INTEGER, Kinds::BOOL, Kinds::FLOAT, Kinds::STRING].into_iter();
        let set = kinds(operand);
        set.must_be(Kinds::TESTABLE) && plain.all(|kind| !set.may_be(kind) || works(kind))
    };
    if let Op::Binary { op, lhs, rhs, .. } = op {
        always(lhs, &|left| always(rhs, &|right| !transfer::binary(*op, left, right).is_empty()))
    } else if let Op::Compare { op, lhs, rhs, converts, .. } = op {
        !op.orders()
            || always(lhs, &|left| always(rhs, &|right| transfer::can_order(left, right, converts.bools)))
    } else if let Op::Unary { op, src } = op {
        always(src, &|kind| !transfer::unary(*op, kind).is_empty())
    } else if let Op::Select { cond, .. } = op {
        kinds(cond).must_be(Kinds::TESTABLE.or(Kinds::NULL))
    } else if let Op::VariantTag { value, .. } = op {
        kinds(value).must_be(Kinds::ENUM)
    } else {
        matches!(op, Op::Const(_) | Op::Copy { .. } | Op::TypeCheck { .. } | Op::VariantMake { .. })
    }
}
