//! What a call may do. A callee is judged on its own, so on both sides it does what the reference's does.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::module::Module;
use crate::analysis::builtins::{
    AnyMethod, ArrayMethod, Builtin, Constructor, Function as BuiltinFunction, MapMethod,
};
use crate::analysis::{Analysis, Dispatch, NewObject, Target};
use crate::mir::{Callee, Effect, Kinds, Name, Op, Site, ValueId};

/// Calls of a function of one block and at most this many instructions are seen through.
const MOST_INLINED: usize = 64;

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Impact {
    /// It only reads, so it may be repeated or left out.
    None,
    /// It makes objects and fills them, which only its result can show.
    Makes,
    /// It prints, and leaves what is in the heap as it was.
    Outward,
    Heap,
}

pub struct Callees<'a> {
    pub reference: &'a Module<'a>,
    /// By the function's position.
    impacts: Vec<Impact>,
    results: Vec<Kinds>,
}

impl<'a> Callees<'a> {
    pub fn new(reference: &'a Module<'a>) -> Self {
        let own = |valid: &Option<&Analysis>| valid.map_or(Impact::Heap, |_| Impact::None);
        let results = reference.valid.iter().map(|valid| valid.map_or(Kinds::ANY, results)).collect();
        let mut callees = Self { reference, impacts: reference.valid.iter().map(own).collect(), results };
        callees.spread_to_callers();
        callees
    }

    /// Gives each function the most that it or any below it does.
    fn spread_to_callers(&mut self) {
        let module = self.reference;
        // Each dispatch is numbered after the functions, and stands between its callers and its methods.
        let mut dispatches = FxHashMap::default();
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        let mut pending = Vec::new();
        for (caller, analysis) in module.valid.iter().enumerate() {
            let Some(analysis) = analysis else { continue };
            let mut most = Impact::None;
            for (site, _) in analysis.function.insts() {
                let target = analysis.targets.get(site);
                if let Some(Target::Method { dispatch, .. }) = target
                    && !is_surely_built_in(analysis, site)
                {
                    let node = *dispatches.entry(Arc::as_ptr(dispatch)).or_insert_with(|| {
                        let node = self.impacts.len();
                        self.impacts.push(Impact::None);
                        pending.push((node, self.of_method(dispatch)));
                        module.methods(dispatch).for_each(|it| callers.entry(it).or_default().push(node));
                        node
                    });
                    callers.entry(node).or_default().push(caller);
                    continue;
                }
                if let Some(Target::Function(callee)) = target
                    && let Some(callee) = module.index.position(&callee.name)
                {
                    callers.entry(callee).or_default().push(caller);
                }
                let impact = self.of_instruction(analysis, site);
                let only_makes = impact == Impact::Heap && fills_own_object(analysis, site);
                most = most.max(if only_makes { Impact::Makes } else { impact });
            }
            pending.push((caller, most));
        }
        while let Some((node, impact)) = pending.pop() {
            if impact > self.impacts[node] {
                self.impacts[node] = impact;
                pending.extend(callers.get(&node).into_iter().flatten().map(|&caller| (caller, impact)));
            }
        }
        self.impacts.truncate(module.valid.len());
    }

    pub fn of_function(&self, name: &str) -> Impact {
        self.reference.index.position(name).map_or(Impact::Heap, |position| self.impacts[position])
    }

    /// The kinds that a function can give, whatever it is given.
    pub fn result(&self, name: &str) -> Kinds {
        self.reference.index.position(name).map_or(Kinds::ANY, |position| self.results[position])
    }

    /// A method that is neither built in nor the module's own can only be a plugin's.
    pub fn of_method(&self, dispatch: &Dispatch) -> Impact {
        let own = dispatch.overrides.values().map(|method| self.of_function(&method.callee.name));
        let otherwise = if dispatch.is_birth() { Impact::None } else { Impact::Heap };
        own.chain(of_builtins(dispatch)).max().unwrap_or(otherwise)
    }

    /// The most that it can do, whatever its operands turn out to be.
    pub fn of_instruction(&self, analysis: &Analysis, site: Site) -> Impact {
        let op = &analysis.function[site].op;
        match (op, analysis.targets.get(site)) {
            (Op::Call { .. }, Some(Target::Function(callee))) => self.of_function(&callee.name),
            (Op::Call { .. }, Some(&Target::Builtin(builtin))) => of_builtin(builtin),
            (Op::Call { .. }, Some(Target::Method { dispatch, .. }))
                if is_surely_built_in(analysis, site) =>
            {
                of_builtins(dispatch).unwrap_or(Impact::Heap)
            }
            (Op::Call { .. }, Some(Target::Method { dispatch, .. })) => self.of_method(dispatch),
            (Op::Call { .. }, Some(&Target::New(NewObject::Builtin(constructor)))) => {
                of_builtin(Builtin::New(constructor))
            }
            (Op::Call { .. }, Some(Target::New(NewObject::User(_)))) | (Op::VariantMake { .. }, _) => {
                Impact::Makes
            }
            (Op::WeakNew { .. }, _) => Impact::Outward,
            (Op::RefNew { .. } | Op::ReleaseStrong { .. }, _) => Impact::None,
            _ if op.effect() == Effect::Acts || op.unsupported().is_some() => Impact::Heap,
            _ => Impact::None,
        }
    }

    /// The body of a function that a compiler may have inlined.
    pub fn inlined(&self, name: &Name) -> Option<&'a Analysis> {
        let analysis = self.reference.valid[self.reference.index.position(name)?]?;
        let &[block] = analysis.cfg.reverse_postorder() else { return None };
        let insts = &analysis.function[block].insts;
        let is_plain = |op: &Op| !matches!(op, Op::Call { .. }) && op.unsupported().is_none();
        let returns = insts.last().is_some_and(|last| matches!(last.op, Op::Return { .. }));
        (returns && insts.len() <= MOST_INLINED && insts.iter().all(|inst| is_plain(&inst.op)))
            .then_some(analysis)
    }
}

fn results(analysis: &Analysis) -> Kinds {
    let returned = analysis.function.insts().filter_map(|(_, inst)| {
        let Op::Return { value } = inst.op else { return None };
        Some(value.map_or(Kinds::NULL, |value| analysis.kind(value.id).set))
    });
    returned.fold(Kinds::NONE, Kinds::or)
}

/// Whether the instruction is a call of a built-in method on what cannot be a box.
fn is_surely_built_in(analysis: &Analysis, site: Site) -> bool {
    let Some(Target::Method { dispatch, .. }) = analysis.targets.get(site) else { return false };
    !dispatch.builtins.is_empty()
        && subject(&analysis.function[site].op).is_some_and(|it| !analysis.kind(it).set.may_be(Kinds::BOX))
}

/// Whether all that the instruction can change is an object that its own function has made.
fn fills_own_object(analysis: &Analysis, site: Site) -> bool {
    let op = &analysis.function[site].op;
    let filled = Kinds::BOX
        .when(matches!(op, Op::FieldSet { .. }))
        .or(Kinds::ARRAY.or(Kinds::MAP).when(is_surely_built_in(analysis, site)));
    if filled.is_empty() {
        return false;
    }
    subject(op).is_some_and(|object| {
        let origin = analysis.defs.origin_op(&analysis.function, object);
        analysis.kind(object).set.must_be(filled)
            && matches!(origin, Some(Op::Call { callee: Callee::Constructor(_), .. }))
    })
}

/// The receiver of a method, or the object of a store.
fn subject(op: &Op) -> Option<ValueId> {
    let mut first = None;
    op.for_each_use(|used| first = first.or(Some(used.id)));
    first
}

pub fn of_builtins(dispatch: &Dispatch) -> Option<Impact> {
    dispatch.builtins.iter().map(|call| of_builtin(call.builtin)).max()
}

/// A built-in that is not listed may do anything, so a new one is safe until it is added.
pub fn of_builtin(builtin: Builtin) -> Impact {
    use BuiltinFunction as F;
    let only_reads = matches!(
        builtin,
        Builtin::Box(_)
            | Builtin::Path(_)
            | Builtin::Any(AnyMethod::ToString | AnyMethod::Stringify | AnyMethod::GetField)
            | Builtin::Map(MapMethod::Length | MapMethod::IsEmpty | MapMethod::Get | MapMethod::Has)
            | Builtin::Array(
                ArrayMethod::Length | ArrayMethod::IsEmpty | ArrayMethod::Get | ArrayMethod::Has
            )
            | Builtin::Array(ArrayMethod::IndexOf | ArrayMethod::Contains | ArrayMethod::Join)
            | Builtin::New(Constructor::Null | Constructor::String | Constructor::Integer)
            | Builtin::New(Constructor::Bool | Constructor::Float | Constructor::Console | Constructor::Path)
            | Builtin::Function(F::EnvGet | F::Concat | F::Concat3 | F::Insert | F::Substring)
            | Builtin::Function(F::SubstringLength | F::SubstringConcat | F::SubstringConcat3)
    );
    let only_makes = matches!(
        builtin,
        Builtin::String(_)
            | Builtin::New(Constructor::Array | Constructor::Map)
            | Builtin::Map(MapMethod::Keys | MapMethod::Values)
            | Builtin::Array(ArrayMethod::Slice)
    );
    let leaves_heap = matches!(
        builtin,
        Builtin::Console(_)
            | Builtin::New(_)
            | Builtin::Function(F::PrintLine | F::Print | F::Warn | F::Error | F::Complain | F::Trace)
    );
    let makes_no_array = matches!(builtin, Builtin::String(_)) && builtin.result().must_be(Kinds::TESTABLE);
    match (only_reads || makes_no_array, only_makes, leaves_heap) {
        (true, ..) => Impact::None,
        (_, true, _) => Impact::Makes,
        (.., true) => Impact::Outward,
        _ => Impact::Heap,
    }
}
