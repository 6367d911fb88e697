//! Which method a call reaches, for each receiver that it could meet.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::builtins::{self, BuiltinCall};
use super::{Kind, Signature, transfer};
use crate::abi::Passing;
use crate::mir::{Kinds, Name};

/// What a method call does for each receiver that it could meet.
#[derive(Debug)]
pub struct Dispatch {
    pub name: Name,
    /// The number of arguments as written.
    pub arity: usize,
    /// Whether the first argument is the receiver itself.
    pub repeats_receiver: bool,
    /// The module's own methods, by class.
    pub overrides: BTreeMap<Name, Override>,
    /// The built-in method for each receiver that has one. The first that fits is called.
    pub builtins: Vec<BuiltinCall>,
    fingerprint: u64,
    /// Also covers which parameters the methods read, on which checks depend and compiled code does not.
    full_fingerprint: u64,
}

impl Dispatch {
    /// `methods` are the module's methods of this name, of every class.
    pub(super) fn new<'a>(
        name: &str,
        arity: usize,
        repeats_receiver: bool,
        methods: impl Iterator<Item = &'a Arc<Signature>>,
    ) -> Self {
        let overrides = overrides(methods, arity, repeats_receiver);
        let builtins = builtins::methods(name, arity, repeats_receiver);
        let mut hasher = DefaultHasher::new();
        (name, arity, repeats_receiver, &overrides).hash(&mut hasher);
        let fingerprint = hasher.finish();
        overrides.values().for_each(|method| method.callee.reads.hash(&mut hasher));
        let full_fingerprint = hasher.finish();
        Self {
            name: name.into(),
            arity,
            repeats_receiver,
            overrides,
            builtins,
            fingerprint,
            full_fingerprint,
        }
    }

    /// The kinds of receiver that have the method.
    pub fn receivers(&self) -> Kinds {
        let builtin = self.builtins.iter().map(|call| call.builtin.receiver().set);
        builtin.fold(Kinds::BOX.when(!self.overrides.is_empty()), Kinds::or)
    }

    /// What a run-time error calls the method.
    pub fn canonical_name(&self) -> &str {
        self.builtins.first().map_or(&self.name, |call| call.builtin.name())
    }

    /// The built-in methods that a receiver of this kind can reach.
    pub fn builtins_for(&self, receiver: &Kind) -> impl Iterator<Item = BuiltinCall> {
        self.builtins.iter().copied().filter(|call| call.builtin.receiver().overlaps(receiver))
    }

    /// Every kind that one of the built-in methods can give.
    pub fn builtin_result(&self) -> Kinds {
        self.builtins.iter().fold(Kinds::NONE, |kinds, call| kinds.or(call.builtin.result()))
    }

    /// `birth` is called on every new object, and does nothing unless its class defines it.
    pub fn is_birth(&self) -> bool {
        self.name == "birth"
    }

    /// Whether a plugin box gets this call, as it does unless a built-in method takes any receiver.
    pub fn reaches_plugins(&self) -> bool {
        !self.is_birth() && self.builtins_for(&Kinds::FOREIGN.into()).next().is_none()
    }

    /// Whether a method of the module can get the call.
    pub fn may_be_overridden(&self, receiver: &Kind) -> bool {
        match &receiver.class {
            Some(class) => self.overrides.contains_key(class),
            None => receiver.set.may_be(Kinds::BOX) && !self.overrides.is_empty(),
        }
    }

    /// The receivers for which no method of the module is sure to take the call.
    pub fn without_override(&self, receiver: &Kind) -> Kind {
        let is_overridden = receiver.class.as_ref().is_some_and(|class| self.overrides.contains_key(class));
        receiver.narrowed(Kinds::ANY.without(Kinds::BOX.when(is_overridden)))
    }

    /// What the call can give when no method of the module takes it.
    pub fn result_without_override(&self, receiver: &Kind, expected: Kinds) -> Kinds {
        let rest = self.without_override(receiver);
        let results = self.builtins_for(&rest).map(|call| call.builtin.result());
        results.fold(self.result_without_builtin(receiver, expected), Kinds::or)
    }

    /// What the call can give when neither a method of the module nor a built-in takes it.
    pub fn result_without_builtin(&self, receiver: &Kind, expected: Kinds) -> Kinds {
        let receivers = self.without_override(receiver).set;
        let plugin = transfer::imported(Passing::Mixed, expected);
        Kinds::NULL
            .when(self.is_birth() && !receivers.is_empty())
            .or(plugin.when(self.reaches_plugins() && receivers.may_be(Kinds::FOREIGN)))
    }
}

/// Comparing the methods of every class at every call would take quadratic time.
impl PartialEq for Dispatch {
    fn eq(&self, other: &Self) -> bool {
        self.full_fingerprint == other.full_fingerprint
    }
}

impl Hash for Dispatch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Override {
    pub callee: Arc<Signature>,
    pub takes_receiver: bool,
    pub drops_repeat: bool,
}

impl Override {
    /// The arguments that the function is given.
    pub fn arguments<T: Clone>(&self, receiver: T, args: &[T]) -> Vec<T> {
        let args = args[usize::from(self.drops_repeat)..].iter().cloned();
        self.takes_receiver.then_some(receiver).into_iter().chain(args).collect()
    }
}

/// For each class, the method that fits the call best.
fn overrides<'a>(
    methods: impl Iterator<Item = &'a Arc<Signature>>,
    arity: usize,
    repeats_receiver: bool,
) -> BTreeMap<Name, Override> {
    let mut fits: Vec<(u8, &str, Override)> = Vec::new();
    for callee in methods {
        let Some((class, _, suffix)) = callee.method_parts() else { continue };
        let params = callee.param_count();
        let (rank, takes_receiver, drops_repeat) = match suffix {
            Some(suffix) if suffix == arity => (0, params > suffix, false),
            Some(suffix) if suffix + 1 == arity && repeats_receiver => (1, params > suffix, true),
            // Hand-written MIR counts `me` in the suffix, or has none.
            Some(suffix) if suffix == arity + 1 && params == suffix => (2, true, false),
            Some(_) => continue,
            None => (3, params > arity, false),
        };
        fits.push((rank, class, Override { callee: Arc::clone(callee), takes_receiver, drops_repeat }));
    }
    fits.sort_by_key(|&(rank, ..)| rank);
    let mut best = BTreeMap::new();
    for (_, class, fit) in fits {
        best.entry(class.into()).or_insert(fit);
    }
    best
}
