//! A function that can run, with the kinds that the whole program gives its values.

use crate::analysis::builtins::{Builtin, BuiltinCall};
use crate::analysis::{Analysis, Kind, NewObject, Sources, Target, ValueKinds};
use crate::lower::builtins::{Garbage, implementation};
use crate::mir::{BinaryOp, Effect, Inst, Kinds, Op, Operand, Site, ValueId};

pub struct Typed<'a> {
    pub analysis: &'a Analysis,
    kinds: &'a ValueKinds,
    pub sources: Sources<'a>,
}

/// The built-ins that a call can reach, each with its first argument.
pub struct Reach {
    pub builtins: Vec<(Builtin, Option<Operand>)>,
    pub may_be_overridden: bool,
    pub may_reach_plugin: bool,
}

impl<'a> Typed<'a> {
    pub fn new(analysis: &'a Analysis, kinds: &'a ValueKinds) -> Self {
        Self { analysis, kinds, sources: Sources::new(analysis) }
    }

    pub fn kind(&self, value: ValueId) -> &'a Kind {
        self.kinds.get(self.analysis, value)
    }

    /// The reachable instructions, each after those that dominate it.
    pub fn insts(&self) -> impl Iterator<Item = (Site, &'a Inst)> + use<'a> {
        let Analysis { cfg, function, .. } = self.analysis;
        cfg.reverse_postorder().iter().flat_map(|&block| function.insts_in(block))
    }

    /// Whether an instruction does anything with its operands but give one another name.
    pub fn reads_operands(&self, inst: &Inst) -> bool {
        inst.op.effect() != Effect::Inert && inst.dst.is_none_or(|dst| self.sources.of(dst.id) == dst.id)
    }

    /// The receiver and the arguments of a method call.
    pub fn method_operands(&self, site: Site) -> Option<(Operand, &'a [Operand])> {
        let Op::Call { callee, args, .. } = &self.analysis.function[site].op else { return None };
        Target::split_receiver(callee, args)
    }

    /// `None` unless the instruction calls a built-in or a method.
    pub fn reach(&self, site: Site) -> Option<Reach> {
        let Op::Call { args, .. } = &self.analysis.function[site].op else { return None };
        let only = |builtin| {
            let builtins = vec![(builtin, args.first().copied())];
            Some(Reach { builtins, may_be_overridden: false, may_reach_plugin: false })
        };
        match self.analysis.targets.get(site)? {
            &Target::Builtin(builtin) => only(builtin),
            &Target::New(NewObject::Builtin(constructor)) => only(Builtin::New(constructor)),
            Target::Method { dispatch, .. } => {
                let (receiver, args) = self.method_operands(site)?;
                let receiver = self.kind(receiver.id);
                let with_argument =
                    |call: BuiltinCall| (call.builtin, args.get(usize::from(call.drops_repeat)).copied());
                Some(Reach {
                    builtins: dispatch.builtins_for(receiver).map(with_argument).collect(),
                    may_be_overridden: dispatch.may_be_overridden(receiver),
                    may_reach_plugin: receiver.set.may_be(Kinds::FOREIGN) && dispatch.reaches_plugins(),
                })
            }
            Target::Function(_)
            | Target::New(_)
            | Target::Runtime { .. }
            | Target::Library { .. }
            | Target::Table(_)
            | Target::Type(_)
            | Target::Conversion(_)
            | Target::ExactField(..)
            | Target::Unknown(_)
            | Target::Indirect => None,
        }
    }

    /// Whether running this instruction over and over can fill the heap, apart from what its callee does.
    pub fn makes_garbage(&self, site: Site, is_view: bool) -> bool {
        let inst = &self.analysis.function[site];
        if let Some(reach) = self.reach(site) {
            let makes = |&(builtin, first): &(Builtin, Option<Operand>)| {
                let is_beyond =
                    |kinds| first.is_some_and(|first| !self.kind(first.id).set.without(kinds).is_empty());
                match implementation(builtin).garbage {
                    Garbage::Never => false,
                    Garbage::ForText => is_beyond(Kinds::STRING),
                    Garbage::ForKey => is_beyond(Kinds::STRING.or(Kinds::INTEGER)),
                    Garbage::ForNewKey => is_beyond(Kinds::INTEGER),
                    Garbage::Always => !(is_view && builtin.is_method()),
                }
            };
            return reach.may_reach_plugin || reach.builtins.iter().any(makes);
        }
        let target = self.analysis.targets.get(site);
        if let Op::Binary { op: BinaryOp::Add, lhs, rhs, .. } = inst.op {
            [lhs, rhs].iter().any(|operand| self.kind(operand.id).set.may_be(Kinds::STRING))
        } else {
            matches!(inst.op, Op::VariantMake { .. } | Op::WeakNew { .. })
                || matches!(target, Some(Target::New(_) | Target::Runtime { .. } | Target::Library { .. }))
        }
    }
}
