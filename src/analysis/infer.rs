//! Infers the kinds of a function's values, as the least fixed point of their transfer rules.
//!
//! Kinds only grow and there are few of them, so each instruction is visited a bounded number of times.

use std::collections::VecDeque;
use std::sync::Arc;

use super::stores::{self, Store, Stores};
use super::{Analysis, Dispatch, Kind, NewObject, Signature, Target, transfer};
use crate::abi::Passing;
use crate::mir::{Callee, Constant, Inst, Kinds, Name, Op, Operand, Site, ValueId};

/// The kind of each value, by `Defs::number`.
#[derive(Clone, Debug, Default)]
pub struct ValueKinds(Vec<Kind>);

impl ValueKinds {
    /// A value with no definition could be anything.
    pub fn get(&self, analysis: &Analysis, id: ValueId) -> &Kind {
        static UNKNOWN: Kind = Kind::ANY;
        analysis.defs.number(id).map_or(&UNKNOWN, |number| &self.0[number])
    }
}

impl Analysis {
    /// What this function alone says about a value.
    pub fn kind(&self, id: ValueId) -> &Kind {
        self.kinds.get(self, id)
    }

    /// The text of an operand that is a string constant.
    pub fn literal(&self, operand: Operand) -> Option<&Name> {
        let Op::Const(Constant::String(text)) = self.defs.origin_op(&self.function, operand.id)? else {
            return None;
        };
        Some(text)
    }
}

/// The rest of the program, as one function's inference sees it.
pub(super) trait Surroundings: Stores {
    /// Every kind that can occur.
    fn universe(&self) -> Kinds;
    /// The instruction at `site` passes `args` to `callee`. Returns what is known of the result.
    fn call(&mut self, site: Site, callee: &Signature, args: &[Kind]) -> Kind;
    /// The same for a method call whose receiver's class is unknown.
    fn call_any_override(&mut self, site: Site, dispatch: &Arc<Dispatch>, args: &[Kind]) -> Kind;
    fn returns(&mut self, kind: &Kind);
}

struct Alone;

impl Surroundings for Alone {
    fn universe(&self) -> Kinds {
        Kinds::ANY
    }

    fn call(&mut self, _: Site, _: &Signature, _: &[Kind]) -> Kind {
        Kinds::ANY.into()
    }

    fn call_any_override(&mut self, _: Site, dispatch: &Arc<Dispatch>, _: &[Kind]) -> Kind {
        Kinds::ANY.when(!dispatch.overrides.is_empty()).into()
    }

    fn returns(&mut self, _: &Kind) {}
}

impl Stores for Alone {
    fn read(&mut self, _: Site, _: Store) -> Kind {
        Kind::ANY
    }

    fn write(&mut self, _: Store, _: &Kind) {}
}

pub(super) fn infer_alone(analysis: &Analysis) -> ValueKinds {
    let mut solver = Solver::new(analysis);
    for param in &analysis.function.params {
        solver.widen(param.id, &Kinds::ANY.into());
    }
    solver.run(&mut Alone);
    solver.kinds
}

pub(super) struct Solver<'a> {
    analysis: &'a Analysis,
    pub kinds: ValueKinds,
    pending: VecDeque<Site>,
    is_pending: Vec<bool>,
    /// Where each block's instructions start in `is_pending`.
    offsets: Vec<usize>,
}

impl<'a> Solver<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let function = &analysis.function;
        let mut total = 0;
        let starts = function.blocks.iter().map(|block| {
            total += block.insts.len();
            total - block.insts.len()
        });
        let offsets = starts.collect();
        let kinds = ValueKinds(vec![Kind::default(); analysis.defs.count()]);
        let mut solver =
            Self { analysis, kinds, pending: Default::default(), is_pending: vec![false; total], offsets };
        for &block in analysis.cfg.reverse_postorder() {
            function.insts_in(block).for_each(|(site, _)| solver.revisit(site));
        }
        solver
    }

    fn pending_flag(&mut self, site: Site) -> &mut bool {
        &mut self.is_pending[self.offsets[site.block.index()] + site.position as usize]
    }

    pub fn revisit(&mut self, site: Site) {
        if !std::mem::replace(self.pending_flag(site), true) {
            self.pending.push_back(site);
        }
    }

    /// Lets a value be of `kind` too, and with it every PHI that it flows into.
    pub fn widen(&mut self, id: ValueId, kind: &Kind) {
        let analysis = self.analysis;
        let mut next = Some(id);
        let mut phis = Vec::new();
        while let Some(id) = next.take().or_else(|| phis.pop()) {
            if !analysis.defs.number(id).is_some_and(|number| self.kinds.0[number].absorb(kind)) {
                continue;
            }
            for &site in analysis.defs.uses(id) {
                match &analysis.function[site] {
                    // Joining all the inputs again for each that grows would take quadratic time.
                    Inst { op: Op::Phi { .. }, dst: Some(dst), .. } => phis.push(dst.id),
                    _ => self.revisit(site),
                }
            }
        }
    }

    pub fn run(&mut self, surroundings: &mut impl Surroundings) {
        while let Some(site) = self.pending.pop_front() {
            *self.pending_flag(site) = false;
            let kind = self.result(site, surroundings).narrowed(surroundings.universe());
            if let Some(dst) = self.analysis.function[site].dst {
                self.widen(dst.id, &kind);
            }
        }
    }

    fn of(&self, operand: &Operand) -> &Kind {
        self.kinds.get(self.analysis, operand.id)
    }

    fn joined<'o>(&self, operands: impl IntoIterator<Item = &'o Operand>) -> Kind {
        let mut kind = Kind::default();
        for operand in operands {
            kind.absorb(self.of(operand));
        }
        kind
    }

    fn result(&self, site: Site, surroundings: &mut impl Surroundings) -> Kind {
        let cfg = &self.analysis.cfg;
        let set = match &self.analysis.function[site].op {
            Op::Copy { src } | Op::RefNew { target: src } => return self.of(src).clone(),
            Op::Select { then_value, else_value, .. } => return self.joined([then_value, else_value]),
            Op::Phi { inputs, .. } => {
                let live = inputs
                    .iter()
                    .filter(|input| cfg.position(input.block.id).is_none_or(|from| cfg.is_reachable(from)));
                return self.joined(live.map(|input| &input.value));
            }
            Op::TypeCast { src, .. } => {
                return self.of(src).narrowed(self.analysis.targets.tested(site).kinds());
            }
            Op::Call { callee, args, .. } => return self.call(site, callee, args, surroundings),
            Op::Return { value } => {
                surroundings.returns(&value.map_or(Kinds::NULL.into(), |value| self.of(&value).clone()));
                Kinds::NONE
            }
            Op::Const(constant) => constant.kind(),
            Op::Binary { op, lhs, rhs, .. } => {
                let (lhs, rhs) =
                    self.analysis.targets.conversion(site).apply(self.of(lhs).set, self.of(rhs).set);
                transfer::binary(*op, lhs, rhs)
            }
            Op::Unary { op, src } => transfer::unary(*op, self.of(src).set),
            Op::Compare { .. } | Op::TypeCheck { .. } => Kinds::BOOL,
            Op::VariantTag { .. } | Op::StaticLoad { .. } => Kinds::INTEGER,
            Op::VariantMake { .. } => Kinds::ENUM,
            Op::WeakNew { .. } => Kinds::WEAK,
            Op::FieldGet { object, field } => {
                return stores::read_field(site, self.of(object), field, surroundings);
            }
            Op::FieldSet { object, field, value } => {
                stores::write_field(self.of(object), Some(field), self.of(value), surroundings);
                Kinds::ANY
            }
            Op::VariantProject { .. }
            | Op::WeakLoad { .. }
            | Op::Load { .. }
            | Op::Closure { .. }
            | Op::LoopForm
            | Op::Catch { .. }
            | Op::Invalid => Kinds::ANY,
            // These have no result. One that a faulty file names all the same can be anything.
            Op::Nop
            | Op::KeepAlive { .. }
            | Op::ReleaseStrong { .. }
            | Op::Safepoint { .. }
            | Op::Barrier { .. }
            | Op::Debug { .. }
            | Op::Store { .. }
            | Op::Jump { .. }
            | Op::Throw { .. }
            | Op::Branch { .. } => Kinds::ANY,
        };
        set.into()
    }

    fn call(
        &self,
        site: Site,
        callee: &Callee,
        args: &[Operand],
        surroundings: &mut impl Surroundings,
    ) -> Kind {
        let set = match self.analysis.targets.get(site) {
            Some(Target::Function(signature)) => return surroundings.call(site, signature, &self.all(args)),
            Some(Target::Method { dispatch, expected }) => {
                let Some((receiver, args)) = Target::split_receiver(callee, args) else {
                    return Kind::default();
                };
                let receiver = self.of(&receiver);
                let mut kind = Kind::from(dispatch.result_without_builtin(receiver, *expected));
                for call in dispatch.builtins_for(&dispatch.without_override(receiver)) {
                    let args = &args[usize::from(call.drops_repeat)..];
                    let call = stores::Call {
                        site,
                        builtin: call.builtin,
                        receiver,
                        name: args.first().and_then(|&name| self.analysis.literal(name)),
                        last_argument: args.last().map(|arg| self.of(arg)),
                    };
                    kind.absorb(&call.result(surroundings));
                }
                match &receiver.class {
                    Some(class) if let Some(method) = dispatch.overrides.get(class) => {
                        let args = method.arguments(Kind::instance_of(class), &self.all(args));
                        kind.absorb(&surroundings.call(site, &method.callee, &args));
                    }
                    None if receiver.set.may_be(Kinds::BOX) => {
                        kind.absorb(&surroundings.call_any_override(site, dispatch, &self.all(args)));
                    }
                    _ => {}
                }
                return kind;
            }
            Some(Target::New(NewObject::User(class))) => return Kind::instance_of(class),
            Some(Target::New(NewObject::Builtin(constructor))) => return constructor.kind(),
            Some(Target::New(NewObject::Plugin(_))) => Kinds::FOREIGN,
            Some(&Target::Builtin(builtin)) => {
                let call = stores::Call {
                    site,
                    builtin,
                    receiver: &Kind::default(),
                    name: None,
                    last_argument: None,
                };
                return call.result(surroundings);
            }
            Some(Target::Runtime { symbol, expected }) => transfer::imported(symbol.result, *expected),
            Some(Target::Library { expected, .. }) => transfer::imported(Passing::Mixed, *expected),
            Some(
                Target::Table(_)
                | Target::Type(_)
                | Target::Conversion(_)
                | Target::ExactField(..)
                | Target::Unknown(_)
                | Target::Indirect,
            )
            | None => Kinds::ANY,
        };
        set.into()
    }

    fn all(&self, operands: &[Operand]) -> Vec<Kind> {
        operands.iter().map(|operand| self.of(operand).clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::mir::ValueId;
    use crate::testing::module;

    /// Asserts the kind of `%9` in the first function.
    #[track_caller]
    fn infers(text: &str, expected: &str) {
        let kind = module(text).functions[0].unit.written.analysis.kind(ValueId(9)).to_string();
        assert_eq!(kind, expected, "{text}");
    }

    #[test]
    fn an_operator_gives_what_its_operands_allow() {
        let cases = [
            ("1", "Add", "true", "integer"),
            ("1", "Add", "1.5", "float"),
            ("1", "Add", "\"a\"", "string"),
            ("null", "Add", "\"a\"", "no value"),
            ("1", "Mul", "1.5", "no value"),
            ("true", "And", "false", "bool"),
            ("true", "And", "1", "integer"),
            ("true", "BitXor", "false", "integer"),
        ];
        for (lhs, op, rhs, kind) in cases {
            infers(&format!("bb0: %1 = const {lhs}; %2 = const {rhs}; %9 = %1 {op} %2; ret %9"), kind);
        }
    }

    #[test]
    fn a_parameter_can_be_anything_but_its_uses_cannot() {
        infers("bb0: %9 = copy %0; ret %9", "unknown");
        infers("bb0: %9 = %0 Add %0; ret %9", "integer or float or string");
        infers("bb0: %9 = typeop cast %0 Integer; ret %9", "integer");
        infers("bb0: %9: Integer = copy %0; ret %9", "unknown");
    }

    #[test]
    fn a_loop_widens_only_by_what_comes_round() {
        let counter = |step| {
            format!(
                "bb0: %1 = const 0; %2 = const {step}; br label bb1
                 bb1: %9 = phi [%1, bb0], [%3, bb1]; %3 = %9 Add %2; br %0, label bb1, label bb2
                 bb2: ret %9"
            )
        };
        infers(&counter("1"), "integer");
        infers(&counter("0.5"), "integer or float");
    }

    #[test]
    fn an_input_from_an_unreachable_block_adds_nothing() {
        infers(
            "bb0: %1 = const 0; br label bb2
             bb1: %2 = const \"a\"; br label bb2
             bb2: %9 = phi [%1, bb0], [%2, bb1]; ret %9",
            "integer",
        );
    }

    #[test]
    fn a_class_is_known_until_it_meets_another() {
        let choice = |other| {
            format!(
                "define ? @main(? %0) {{\nbb0: %1 = new A(); %2 = new {other}(); %9 = select %0 ? %1 : %2; ret %9\n}}
                 define ? @A.birth/0(? %0) {{\nbb0: ret void\n}}
                 define ? @B.birth/0(? %0) {{\nbb0: ret void\n}}"
            )
        };
        infers(&choice("A"), "A box");
        infers(&choice("B"), "box");
    }

    #[test]
    fn only_a_built_in_method_has_the_result_of_its_row() {
        let contains = |receiver| {
            format!("bb0: %1 = {receiver}; %9: Integer = call_method Any.contains(%0) [recv: %1]; ret %9")
        };
        infers(&contains("const \"a\""), "bool");
        infers(&contains("const 1"), "no value");
        infers(&contains("new SetBox()"), "unknown");
    }
}
