//! What a file leaves open, so that a verdict could be untrue of Hakorune's VM.

use super::obstacle::{Obstacle, Side};
use super::sides::Sides;
use crate::analysis::Target;
use crate::mir::{Callee, Constant, Function, Kinds, Op};

/// A call that names one class's method, where the VM may call another's and a witness's run would not.
pub fn redirectable_call(sides: &Sides<'_>) -> Option<Obstacle> {
    [Side::Reference, Side::Compiled].into_iter().zip(sides.analyses()).find_map(|(side, analysis)| {
        let (function, index) = (&analysis.function, sides.module.index);
        let me = index.class_of_me(&function.name.node).and(function.params.first()).map(|me| me.id);
        let (site, _) = analysis.targets.iter().find(|&(site, target)| {
            let (Target::Function(callee), Op::Call { callee: Callee::Global(_), args, .. }) =
                (target, &function[site].op)
            else {
                return false;
            };
            let receiver = args.first().map(|receiver| analysis.kind(receiver.id));
            let is_me = args.first().map(|it| analysis.defs.origin(it.id)) == me;
            receiver.is_some_and(|kind| kind.class.is_none() && kind.set.may_be(Kinds::BOX))
                && !is_me
                && index.has_namesake(callee)
        })?;
        Some(Obstacle::Unsupported(side, site, "call that the VM may redirect to another class"))
    })
}

/// A dump may print `2.0` as `2`, which matters if the other side has that float.
pub fn untyped_number(side: Side, function: &Function, other: &Function) -> Option<Obstacle> {
    let is_whole_float =
        |op: &Op| matches!(*op, Op::Const(Constant::Float(bits)) if f64::from_bits(bits).fract() == 0.0);
    if function.untyped_numbers.is_empty() || !other.insts().any(|(_, inst)| is_whole_float(&inst.op)) {
        return None;
    }
    let (site, _) = function
        .insts()
        .find(|(_, inst)| inst.dst.is_some_and(|it| function.untyped_numbers.contains(&it.id)))?;
    Some(Obstacle::Unsupported(side, site, "number that may be a float"))
}
