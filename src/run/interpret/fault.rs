//! Describes the fault that a program has run into.

use super::code::Edge;
use super::frame::FrameView;
use crate::analysis::{Def, scalar};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Op, Operand, Site};

impl FrameView<'_, '_> {
    pub(super) fn fault_at_entry(&self) -> Diagnostic {
        let function = &*self.analysis().function;
        let entry = function.block_indices().filter(|&block| block == self.analysis().cfg.entry);
        match entry.flat_map(|block| function.insts_in(block)).find(|(_, inst)| inst.op.is_phi()) {
            Some((site, inst)) if function.complete => {
                let message = "a PHI was reached at the start of the function, before any edge was taken";
                Diagnostic::new(Code::PhiInEntry, inst.op_span, message).at(function, site)
            }
            _ => {
                let message = "a function was called that is empty, or could not be read whole";
                Diagnostic::new(Code::Malformed, function.name.span, message).in_function(function)
            }
        }
    }

    pub(super) fn fault_at_instruction(&self) -> Diagnostic {
        let site = self.site();
        let function = &*self.analysis().function;
        let block = &function[site.block];
        let Some(inst) = block.insts.get(site.position as usize) else {
            let message = format!("the end of {} was reached, and it has no terminator", block.label);
            return Diagnostic::new(Code::MissingTerminator, block.label.span, message)
                .in_block(function, site.block);
        };
        let mut unset = None;
        inst.op.for_each_use(|&used| unset = unset.or(self.is_unset(used).then_some(used)));
        if let Some(used) = unset {
            let is_later = |def: Site| def.block == site.block && def >= site;
            let is_local = self.analysis().defs.get(used.id).and_then(Def::site).is_some_and(is_later);
            return self.unset(if is_local { Code::UseBeforeDef } else { Code::NotDominated }, site, used);
        }
        // If both arms are unknown, the condition says which was taken.
        let skips_then = matches!(inst.op, Op::Branch { cond, .. } if self.is_false(cond));
        match inst.op.targets().nth(skips_then.into()) {
            Some(target) => {
                let message = format!("the edge to {target} was taken, and there is no such block");
                Diagnostic::new(Code::UnknownBlock, target.span, message)
            }
            None => Diagnostic::new(
                Code::Malformed,
                inst.op_span,
                "an instruction was reached that could not be read",
            ),
        }
        .at(function, site)
    }

    pub(super) fn fault_on_edge(&self, edge: &Edge) -> Diagnostic {
        let function = &*self.analysis().function;
        let (from, to) = (function[edge.from].label, function[edge.to].label);
        let taken = format!("the edge {from} → {to} was taken");
        let mut faults = function.insts_in(edge.to).filter_map(|(site, inst)| {
            let Op::Phi { inputs, .. } = &inst.op else { return None };
            let mut offered =
                inputs.iter().filter(|input| input.block.id == from.id).map(|input| input.value);
            let Some(first) = offered.next() else {
                let code = if inputs.is_empty() { Code::PhiEmpty } else { Code::PhiMissingIncoming };
                let message = format!("{taken}, and this PHI has no input for {from}");
                return Some(Diagnostic::new(code, inst.op_span, message).at(function, site));
            };
            if let Some(other) = offered.find(|other| other.id != first.id) {
                let message = format!("{taken}, and this PHI has both {first} and {other} for {from}");
                return Some(
                    Diagnostic::new(Code::PhiDuplicateIncoming, other.span, message).at(function, site),
                );
            }
            self.is_unset(first).then(|| self.unset(Code::PhiIncomingNotDominated, site, first).note(&taken))
        });
        faults.next().expect("an edge fails only through one of its PHIs")
    }

    fn is_unset(&self, operand: Operand) -> bool {
        self.value(operand.id).is_none()
    }

    fn is_false(&self, cond: Operand) -> bool {
        self.value(cond.id).is_some_and(|value| scalar::truth(value.scalar()) == Ok(false))
    }

    fn unset(&self, code: Code, site: Site, used: Operand) -> Diagnostic {
        let function = &*self.analysis().function;
        match self.analysis().defs.get(used.id) {
            None => Diagnostic::new(
                Code::UndefinedValue,
                used.span,
                format!("{used} was read, and is never defined"),
            ),
            Some(def) => {
                Diagnostic::new(code, used.span, format!("{used} was read on a path that has not defined it"))
                    .related(def.operand(function).span, format!("{used} is defined here"))
            }
        }
        .at(function, site)
        .about(used.id)
    }
}
