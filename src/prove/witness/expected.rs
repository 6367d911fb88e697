//! The kinds that a function shows it expects of its parameters, by what it does with them.

use indexmap::IndexSet;

use crate::analysis::{Analysis, Target};
use crate::mir::{BinaryOp, Kinds, Op, Operand, ValueId};
use crate::prove::module::Module;

/// How many calls deep a parameter is followed.
const DEEPEST_CALL: usize = 2;

#[derive(Default)]
struct Signs {
    /// What it must be for some use to succeed, or is compared with.
    shown: Kinds,
    /// What it is tested for. It may well be something else.
    tested: Kinds,
    is_computed_with: bool,
}

pub fn expected_kinds(module: &Module<'_>, analysis: &Analysis) -> Vec<Kinds> {
    let takes_receiver =
        module.index.function(&analysis.function.name.node).is_some_and(|it| it.takes_receiver());
    let expected = |(position, parameter): (usize, &Operand)| {
        let mut signs = Signs::default();
        signs.gather(module, analysis, parameter.id, DEEPEST_CALL);
        let otherwise = Kinds::INTEGER.or(Kinds::STRING.when(!signs.is_computed_with));
        let usual = if signs.shown.is_empty() { otherwise } else { signs.shown };
        if position == 0 && takes_receiver { Kinds::BOX } else { usual.or(signs.tested) }
    };
    analysis.function.params.iter().enumerate().map(expected).collect()
}

impl Signs {
    fn gather(&mut self, module: &Module<'_>, analysis: &Analysis, parameter: ValueId, depth: usize) {
        let Analysis { function, defs, targets, .. } = analysis;
        let (mut names, mut next) = (IndexSet::from([parameter]), 0);
        while let Some(&name) = names.get_index(next) {
            next += 1;
            for &site in defs.uses(name) {
                let mut operands = Vec::new();
                function[site].op.for_each_use(|used| operands.push(used.id));
                let position = operands.iter().position(|&operand| operand == name).unwrap_or(0);
                let other = || match defs.origin_op(function, operands[1 - position]) {
                    Some(Op::Const(constant)) => constant.kind(),
                    _ => Kinds::NONE,
                };
                match (&function[site].op, targets.get(site)) {
                    (Op::Copy { .. } | Op::Phi { .. }, _) => {
                        names.extend(function[site].dst.map(|dst| dst.id))
                    }
                    (Op::Compare { op, .. }, _) => {
                        self.tested = self.tested.or(other().and(Kinds::NULL));
                        self.shown = self.shown.or(other().without(Kinds::NULL));
                        self.is_computed_with |= op.orders();
                    }
                    (Op::Binary { op: BinaryOp::Add, .. }, _) if other() == Kinds::STRING => {}
                    (Op::Binary { .. }, _) => {
                        self.shown = self.shown.or(other().and(Kinds::INTEGER.or(Kinds::FLOAT)));
                        self.is_computed_with = true;
                    }
                    (Op::Branch { .. }, _) => self.tested = self.tested.or(Kinds::BOOL),
                    (Op::TypeCheck { .. }, Some(Target::Type(tested))) => {
                        self.tested = self.tested.or(tested.kinds())
                    }
                    (Op::FieldGet { .. } | Op::FieldSet { .. }, _) if position == 0 => {
                        self.shown = self.shown.or(Kinds::BOX)
                    }
                    (_, Some(Target::Method { dispatch, .. })) if position == 0 => {
                        let kinds = dispatch.receivers();
                        let common = self.shown.and(kinds);
                        if kinds != Kinds::ANY {
                            self.shown = if common.is_empty() { self.shown.or(kinds) } else { common };
                        }
                    }
                    (_, Some(Target::Method { dispatch, .. })) => {
                        let wanted = dispatch.builtins.first().and_then(|call| {
                            call.builtin.params().get((position - 1).checked_sub(call.drops_repeat.into())?)
                        });
                        self.is_computed_with |= wanted == Some(&Kinds::INTEGER);
                    }
                    (_, Some(Target::Function(callee))) if depth > 0 => {
                        if let Some(callee) =
                            module.index.position(&callee.name).map(|it| module.functions[it])
                            && let Some(parameter) = callee.function.params.get(position)
                        {
                            self.gather(module, callee, parameter.id, depth - 1);
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}
