//! What one function may know about the others: their signatures, and the module's declarations.

use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};
use globset::GlobBuilder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::Constructor;
use super::{Dispatch, Signature};
use crate::diagnostic::wording;
use crate::mir::{Declarations, Name, Printable, split_arity};
use crate::sync::lock;

/// The names under which a program's entry function may go, in order of preference.
pub const ENTRY_NAMES: [&str; 5] = ["ny_main", "Main.main/1", "Main.main/0", "Main.main", "main"];

/// A clone is cheap, and shares everything.
#[derive(Clone, Debug, Default)]
pub struct ModuleIndex {
    pub declarations: Arc<Declarations>,
    /// The first function of each name, and its position in the module.
    functions: Arc<FxHashMap<Name, (usize, Arc<Signature>)>>,
    methods: Arc<FxHashMap<Name, Vec<Arc<Signature>>>>,
    classes: Arc<FxHashSet<Name>>,
    /// Whether it makes an object of a class that is neither built in nor its own.
    pub makes_plugin_boxes: bool,
    dispatches: Arc<Mutex<Dispatches>>,
}

/// By the method's name, the number of arguments, and whether the first repeats the receiver.
type Dispatches = FxHashMap<(Name, usize, bool), Arc<Dispatch>>;

impl ModuleIndex {
    pub fn new(
        signatures: impl IntoIterator<Item = Arc<Signature>>,
        declarations: Arc<Declarations>,
    ) -> Self {
        // A built-in class is the module's own only if it has fields or methods; the bare name is not enough.
        let declared = declarations.classes.iter();
        let mut classes: FxHashSet<_> = declared
            .filter(|(class, fields)| !fields.is_empty() || Constructor::of(class).is_none())
            .map(|(class, _)| class.clone())
            .collect();
        let (mut functions, mut methods) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (position, signature) in signatures.into_iter().enumerate() {
            if let Some((class, method, _)) = signature.method_parts() {
                classes.insert(class.into());
                methods.entry(method.into()).or_default().push(Arc::clone(&signature));
            }
            functions.entry(signature.name.clone()).or_insert((position, signature));
        }
        let all = || functions.values().map(|(_, signature): &(_, Arc<Signature>)| signature);
        let makes_plugin_boxes =
            all().any(|it| it.makes_by_extern || it.makes.iter().any(|class| !classes.contains(class)));
        let (functions, methods, classes) = (Arc::new(functions), Arc::new(methods), Arc::new(classes));
        Self { declarations, functions, methods, classes, makes_plugin_boxes, dispatches: Arc::default() }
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

    /// The position and signature of the function that a user means, who may leave out an unambiguous `/N`.
    pub fn named_by_user(&self, name: &str) -> Result<&(usize, Arc<Signature>)> {
        if let Some(exact) = self.functions.get(name) {
            return Ok(exact);
        }
        let mut names: Vec<&str> = self.functions.keys().map(Name::as_str).collect();
        names.sort_unstable();
        let overloads: Vec<_> = names.iter().filter(|other| split_arity(other).0 == name).collect();
        match overloads[..] {
            [only] => Ok(&self.functions[*only]),
            [] => match wording::nearest(name, names.iter().copied()) {
                Some(near) => bail!("there is no function `{name}`; did you mean `{near}`?"),
                None => bail!("there is no function `{name}`; there are {}", wording::listed(names.iter())),
            },
            _ => bail!("`{name}` is ambiguous: there are {}", wording::listed(overloads.iter())),
        }
    }

    /// The position of the one function that `wanted` is the name or a part of the name of, or of all that it is a glob for.
    pub fn positions_named_by_user(&self, wanted: &str) -> Result<Vec<usize>> {
        let unnamed = match self.named_by_user(wanted) {
            Ok(&(position, _)) => return Ok(vec![position]),
            Err(error) => error,
        };
        let is_glob = wanted.contains(['*', '?', '[']);
        let pattern = if is_glob { wanted.to_owned() } else { format!("*{}*", globset::escape(wanted)) };
        let Ok(glob) = GlobBuilder::new(&pattern).case_insensitive(true).build() else { return Err(unnamed) };
        let glob = glob.compile_matcher();
        let mut found: Vec<_> = (self.functions.iter())
            .filter(|(name, _)| glob.is_match(name.as_str()) || glob.is_match(split_arity(name).0))
            .map(|(name, &(position, _))| (name, position))
            .collect();
        found.sort_unstable_by_key(|&(_, position)| position);
        match found.len() {
            0 => Err(unnamed),
            2.. if !is_glob => bail!(
                "`{wanted}` is ambiguous: it is a part of {}; the glob `{pattern}` means them all",
                wording::listed(found.iter().map(|(name, _)| Printable(name)))
            ),
            _ => Ok(found.into_iter().map(|(_, position)| position).collect()),
        }
    }

    /// The function at which the program starts.
    pub fn entry(&self) -> Option<&Arc<Signature>> {
        ENTRY_NAMES.iter().find_map(|name| self.function(name))
    }

    /// Whether the module has a class of this name, which wins over a built-in class or type.
    pub fn is_class(&self, name: &str) -> bool {
        self.classes.contains(name)
    }

    /// The class of `me` in a function, if that is its first parameter.
    pub fn class_of_me(&self, function: &str) -> Option<&str> {
        let own = self.function(function).filter(|own| own.takes_receiver())?;
        own.method_parts().map(|(class, ..)| class)
    }

    /// Whether this is a method of an object, and another class has one of the same name and arity.
    pub fn has_namesake(&self, method: &Signature) -> bool {
        let Some((class, name, arity)) = method.method_parts().filter(|_| method.takes_receiver()) else {
            return false;
        };
        let others = self.methods.get(name).into_iter().flatten().filter(|other| other.takes_receiver());
        others.filter_map(|other| other.method_parts()).any(|other| other.0 != class && other.2 == arity)
    }

    /// A class's declared fields, in the order of their slots.
    pub fn fields(&self, class: &str) -> &[Name] {
        self.declarations.classes.get(class).map_or(&[], Vec::as_slice)
    }

    pub fn dispatch(&self, name: &Name, arity: usize, repeats_receiver: bool) -> Arc<Dispatch> {
        let mut known = lock(&self.dispatches);
        let dispatch = known.entry((name.clone(), arity, repeats_receiver)).or_insert_with(|| {
            let name = split_arity(name).0;
            let takes_more = |method: &&Arc<Signature>| {
                method.method_parts().is_some_and(|(.., suffix)| suffix > Some(arity))
            };
            let methods = self.methods.get(name).into_iter().flatten();
            let fitting = methods.filter(|it| !(self.declarations.has_exact_arities && takes_more(it)));
            Arc::new(Dispatch::new(name, arity, repeats_receiver, fitting))
        });
        Arc::clone(dispatch)
    }
}
