//! What one function may know about the others: their signatures, and the module's declarations.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::{self, Builtin};
use crate::diagnostic::wording;
use crate::mir::{Declarations, Function, Name};

/// The names under which a program's entry function may go, in order of preference.
pub const ENTRY_NAMES: [&str; 5] = ["ny_main", "Main.main/1", "Main.main/0", "Main.main", "main"];

#[derive(Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: Name,
    /// For each parameter, whether the function reads it.
    pub reads: Vec<bool>,
}

/// A caller's compiled code depends on the number of parameters, not on which are read.
impl Hash for Signature {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.reads.len()).hash(state);
    }
}

impl Signature {
    pub fn of(function: &Function) -> Self {
        let mut unread: FxHashSet<_> = function.params.iter().map(|param| param.id).collect();
        for (_, inst) in function.insts() {
            if unread.is_empty() {
                break;
            }
            inst.op.for_each_use(|used| _ = unread.remove(&used.id));
        }
        let reads = function.params.iter().map(|param| !unread.contains(&param.id)).collect();
        Self { name: function.name.node.clone(), reads }
    }

    pub fn param_count(&self) -> usize {
        self.reads.len()
    }

    /// The parts of `Class.method/N`.
    pub fn method_parts(&self) -> Option<(&str, &str, Option<usize>)> {
        let (path, arity) = split_arity(&self.name);
        path.rsplit_once('.').map(|(class, method)| (class, method, arity))
    }

    /// Whether the first parameter is `me`: `/N` counts the parameters without it.
    pub fn takes_receiver(&self) -> bool {
        self.method_parts().and_then(|(_, _, arity)| arity).is_some_and(|arity| self.param_count() > arity)
    }
}

/// What the entry function is given.
#[derive(Debug, PartialEq, Eq)]
pub enum EntryArgument {
    /// A fresh object of this class, as `me`.
    Instance(Name),
    /// An array of the program's arguments.
    CommandLine,
}

impl Signature {
    /// The arguments for this function as a program's entry. Any further parameters are null.
    pub fn entry_arguments(&self) -> Vec<EntryArgument> {
        let class = self.method_parts().filter(|_| self.takes_receiver()).map(|(class, ..)| class.into());
        let arguments = class.map(EntryArgument::Instance).into_iter().chain([EntryArgument::CommandLine]);
        arguments.take(self.param_count()).collect()
    }
}

/// Splits `name/N` into the name and `N`.
pub(super) fn split_arity(name: &str) -> (&str, Option<usize>) {
    match name.rsplit_once('/').map(|(path, digits)| (path, digits.parse())) {
        Some((path, Ok(arity))) => (path, Some(arity)),
        _ => (name, None),
    }
}

/// What a method call does for each receiver that it could meet.
#[derive(Debug, PartialEq)]
pub struct Dispatch {
    pub name: Name,
    /// The number of arguments as written.
    pub arity: usize,
    /// Whether the first argument is the receiver itself.
    pub repeats_receiver: bool,
    /// The module's own methods, by class.
    pub overrides: BTreeMap<Name, Override>,
    /// The built-in method, and whether the repeated receiver is dropped for it.
    pub builtin: Option<(&'static Builtin, bool)>,
    fingerprint: u64,
}

impl Dispatch {
    /// `birth` is called on every new object, and does nothing unless its class defines it.
    pub fn is_birth(&self) -> bool {
        self.name == "birth"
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

/// A clone is cheap, and shares everything.
#[derive(Clone, Debug, Default)]
pub struct ModuleIndex {
    pub declarations: Arc<Declarations>,
    /// The first function of each name, and its position in the module.
    functions: Arc<FxHashMap<Name, (usize, Arc<Signature>)>>,
    methods: Arc<FxHashMap<Name, Vec<Arc<Signature>>>>,
    classes: Arc<FxHashSet<Name>>,
    dispatches: Arc<Mutex<Dispatches>>,
}

/// By the method's name, the number of arguments, and whether the first repeats the receiver.
type Dispatches = FxHashMap<(Name, usize, bool), Arc<Dispatch>>;

impl ModuleIndex {
    pub fn new(
        signatures: impl IntoIterator<Item = Arc<Signature>>,
        declarations: Arc<Declarations>,
    ) -> Self {
        let mut classes: FxHashSet<_> = declarations.classes.keys().cloned().collect();
        let (mut functions, mut methods) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (position, signature) in signatures.into_iter().enumerate() {
            if let Some((class, method, _)) = signature.method_parts() {
                classes.insert(class.into());
                methods.entry(method.into()).or_default().push(Arc::clone(&signature));
            }
            functions.entry(signature.name.clone()).or_insert((position, signature));
        }
        let (functions, methods, classes) = (Arc::new(functions), Arc::new(methods), Arc::new(classes));
        Self { declarations, functions, methods, classes, dispatches: Arc::default() }
    }

    pub fn function(&self, name: &str) -> Option<&Arc<Signature>> {
        self.functions.get(name).map(|(_, signature)| signature)
    }

    /// The position in the module of the first function with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.functions.get(name).map(|&(position, _)| position)
    }

    /// The function that a call means, with the VM's allowances for how it is spelt.
    pub fn callee(&self, name: &str, arity: usize) -> Option<&Arc<Signature>> {
        let with_arity =
            |name: &str| self.function(name).or_else(|| self.function(&format!("{name}/{arity}")));
        with_arity(name).or_else(|| with_arity(&format!("Main.{}", name.strip_prefix("main.")?)))
    }

    /// The function that a user means by `name`, which may leave out an unambiguous `/N`.
    pub fn named_by_user(&self, name: &str) -> Result<&Arc<Signature>, String> {
        if let Some(exact) = self.function(name) {
            return Ok(exact);
        }
        let mut names: Vec<&str> = self.functions.keys().map(Name::as_str).collect();
        names.sort_unstable();
        let overloads: Vec<_> = names.iter().filter(|other| split_arity(other).0 == name).collect();
        match overloads[..] {
            [only] => Ok(&self.functions[*only].1),
            [] => Err(match wording::nearest(name, names.iter().copied()) {
                Some(near) => format!("there is no function `{name}`; did you mean `{near}`?"),
                None => format!("there is no function `{name}`; there are {}", wording::listed(names.iter())),
            }),
            _ => Err(format!("`{name}` is ambiguous: there are {}", wording::listed(overloads.iter()))),
        }
    }

    /// The function at which the program starts.
    pub fn entry(&self) -> Option<&Arc<Signature>> {
        ENTRY_NAMES.iter().find_map(|name| self.function(name))
    }

    pub fn is_class(&self, name: &str) -> bool {
        self.classes.contains(name)
    }

    /// A class's declared fields, in the order of their slots.
    pub fn fields(&self, class: &str) -> &[Name] {
        self.declarations.classes.get(class).map_or(&[], Vec::as_slice)
    }

    pub fn dispatch(&self, name: &Name, arity: usize, repeats_receiver: bool) -> Arc<Dispatch> {
        let mut known = self.dispatches.lock().unwrap_or_else(PoisonError::into_inner);
        let dispatch = known.entry((name.clone(), arity, repeats_receiver)).or_insert_with(|| {
            let method = split_arity(name).0;
            let overrides = self.overrides(method, arity, repeats_receiver);
            let builtin = match repeats_receiver {
                true => builtins::method_after_repeat(method, arity),
                false => builtins::method(method, arity).map(|builtin| (builtin, false)),
            };
            let mut hasher = DefaultHasher::new();
            (method, arity, repeats_receiver, &overrides).hash(&mut hasher);
            let fingerprint = hasher.finish();
            Arc::new(Dispatch {
                name: method.into(),
                arity,
                repeats_receiver,
                overrides,
                builtin,
                fingerprint,
            })
        });
        Arc::clone(dispatch)
    }

    /// For each class, the method that fits the call best.
    fn overrides(&self, method: &str, arity: usize, repeats_receiver: bool) -> BTreeMap<Name, Override> {
        let mut fits: Vec<(u8, &str, Override)> = Vec::new();
        for callee in self.methods.get(method).into_iter().flatten() {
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
}
