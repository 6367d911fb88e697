//! What a call may do. A callee is judged on its own, so on both sides it does what the reference's does.

use rustc_hash::FxHashMap;

use super::module::Module;
use crate::analysis::builtins::{
    AnyMethod, ArrayMethod, Builtin, Constructor, Function as BuiltinFunction, MapMethod,
};
use crate::analysis::{Analysis, Dispatch, NewObject, Target};
use crate::mir::{Effect, Kinds, Name, Op, Site};

/// Calls of a function of one block and at most this many instructions are seen through.
const MOST_INLINED: usize = 64;

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Impact {
    /// It only reads, so it may be repeated or left out.
    None,
    /// It prints, or makes an object, and leaves what is in the heap as it was.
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
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        let mut pending = Vec::new();
        for (caller, analysis) in reference.valid.iter().enumerate() {
            let Some(analysis) = analysis else { continue };
            let impacts = analysis.function.insts().map(|(site, _)| callees.of_instruction(analysis, site));
            pending.push((caller, impacts.max().unwrap_or(Impact::None)));
            reference.called_by(analysis).for_each(|callee| callers.entry(callee).or_default().push(caller));
        }
        while let Some((function, impact)) = pending.pop() {
            if impact > callees.impacts[function] {
                callees.impacts[function] = impact;
                pending.extend(callers.get(&function).into_iter().flatten().map(|&caller| (caller, impact)));
            }
        }
        callees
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
        let builtin = dispatch.builtins.iter().map(|call| of_builtin(call.builtin));
        own.chain(builtin).max().unwrap_or(if dispatch.is_birth() { Impact::None } else { Impact::Heap })
    }

    /// The most that it can do, whatever its operands turn out to be.
    pub fn of_instruction(&self, analysis: &Analysis, site: Site) -> Impact {
        let op = &analysis.function[site].op;
        match (op, analysis.targets.get(site)) {
            (Op::Call { .. }, Some(Target::Function(callee))) => self.of_function(&callee.name),
            (Op::Call { .. }, Some(&Target::Builtin(builtin))) => of_builtin(builtin),
            (Op::Call { .. }, Some(Target::Method { dispatch, .. })) => self.of_method(dispatch),
            (Op::Call { .. }, Some(&Target::New(NewObject::Builtin(constructor)))) => {
                of_builtin(Builtin::New(constructor))
            }
            (Op::Call { .. }, Some(Target::New(NewObject::User(_))))
            | (Op::VariantMake { .. } | Op::WeakNew { .. }, _) => Impact::Outward,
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
    let leaves_heap = matches!(
        builtin,
        Builtin::String(_)
            | Builtin::Console(_)
            | Builtin::New(_)
            | Builtin::Map(MapMethod::Keys | MapMethod::Values)
            | Builtin::Array(ArrayMethod::Slice)
            | Builtin::Function(F::PrintLine | F::Print | F::Warn | F::Error | F::Complain | F::Trace)
    );
    let makes_no_array = matches!(builtin, Builtin::String(_)) && builtin.result().must_be(Kinds::TESTABLE);
    match (only_reads || makes_no_array, leaves_heap) {
        (true, _) => Impact::None,
        (false, true) => Impact::Outward,
        (false, false) => Impact::Heap,
    }
}
