//! The functions, classes and methods that the language has built in.
//!
//! A [`Builtin`] is one row of the table: one receiver, one name and one arity. The lowering and the
//! interpreter each match on all of them, so a new row does not compile until both implement it.

mod table;

pub use table::{
    AnyMethod, ArrayMethod, BoxMethod, ConsoleMethod, Constructor, FileMethod, Function, MapMethod,
    PathMethod, RawFunction, StringMethod,
};

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Kind, NativeClass};
use crate::mir::Kinds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Function(Function),
    Raw(RawFunction),
    New(Constructor),
    String(StringMethod),
    Array(ArrayMethod),
    Map(MapMethod),
    Box(BoxMethod),
    Console(ConsoleMethod),
    File(FileMethod),
    Path(PathMethod),
    /// A method that does not depend on its receiver's kind.
    Any(AnyMethod),
}

/// What the table says of a built-in.
struct Row {
    /// The canonical name, then its aliases.
    names: &'static [&'static str],
    params: &'static [Kinds],
    result: Kinds,
}

/// A built-in method, as one call reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinCall {
    pub builtin: Builtin,
    /// Whether the first argument only repeats the receiver, and is left out.
    pub drops_repeat: bool,
}

impl Builtin {
    /// Every row. A method for one kind comes before any for all kinds.
    pub fn all() -> impl Iterator<Item = Self> {
        (Function::all().map(Self::Function))
            .chain(RawFunction::all().map(Self::Raw))
            .chain(Constructor::all().map(Self::New))
            .chain(StringMethod::all().map(Self::String))
            .chain(ArrayMethod::all().map(Self::Array))
            .chain(MapMethod::all().map(Self::Map))
            .chain(BoxMethod::all().map(Self::Box))
            .chain(ConsoleMethod::all().map(Self::Console))
            .chain(FileMethod::all().map(Self::File))
            .chain(PathMethod::all().map(Self::Path))
            .chain(AnyMethod::all().map(Self::Any))
    }

    fn row(self) -> &'static Row {
        match self {
            Self::Function(function) => function.row(),
            Self::Raw(function) => function.row(),
            Self::New(constructor) => constructor.row(),
            Self::String(method) => method.row(),
            Self::Array(method) => method.row(),
            Self::Map(method) => method.row(),
            Self::Box(method) => method.row(),
            Self::Console(method) => method.row(),
            Self::File(method) => method.row(),
            Self::Path(method) => method.row(),
            Self::Any(method) => method.row(),
        }
    }

    /// The values that have this method. None do if it is a function or a constructor.
    pub fn receiver(self) -> Kind {
        match self {
            Self::Function(_) | Self::Raw(_) | Self::New(_) => Kinds::NONE.into(),
            Self::String(_) => Kinds::STRING.into(),
            Self::Array(_) => Kinds::ARRAY.into(),
            Self::Map(_) => Kinds::MAP.into(),
            Self::Box(_) => Kinds::BOX.into(),
            Self::Console(_) => NativeClass::Console.into(),
            Self::File(_) => NativeClass::File.into(),
            Self::Path(_) => NativeClass::Path.into(),
            Self::Any(AnyMethod::SetField) => Kinds::BOX.or(Kinds::MAP).into(),
            Self::Any(AnyMethod::ToString | AnyMethod::Stringify | AnyMethod::GetField) => Kinds::ANY.into(),
        }
    }

    pub fn is_method(self) -> bool {
        !self.receiver().set.is_empty()
    }

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The canonical name, then its aliases.
    pub fn names(self) -> &'static [&'static str] {
        self.row().names
    }

    /// For each argument after the receiver, the kinds that do not stop the program.
    pub fn params(self) -> &'static [Kinds] {
        self.row().params
    }

    /// The number of arguments, without the receiver.
    pub fn arity(self) -> usize {
        self.params().len()
    }

    pub fn result(self) -> Kinds {
        self.row().result
    }

    /// The variant that a call means if its one argument follows a repeat of the receiver.
    ///
    /// `s.indexOf(s, x)` fits as written only if `x` is an integer, which may not be known yet.
    fn after_repeat(self) -> Option<Self> {
        const VARIANTS: [(StringMethod, StringMethod); 3] = [
            (StringMethod::IndexOfFrom, StringMethod::IndexOfAfterRepeat),
            (StringMethod::LastIndexOfFrom, StringMethod::LastIndexOfAfterRepeat),
            (StringMethod::Substring, StringMethod::SubstringFrom),
        ];
        let found = VARIANTS.into_iter().find(|&(written, _)| self == Self::String(written));
        found.map(|(_, meant)| Self::String(meant))
    }
}

impl Constructor {
    pub fn of(class: &str) -> Option<Self> {
        Self::all().find(|constructor| constructor.row().names.contains(&class))
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Console => NativeClass::Console.into(),
            Self::File => NativeClass::File.into(),
            Self::Path => NativeClass::Path.into(),
            Self::Array
            | Self::Map
            | Self::Null
            | Self::String
            | Self::Integer
            | Self::Bool
            | Self::Float => self.row().result.into(),
        }
    }
}

/// The rows that go by this name, in the order of `Builtin::all`.
fn named(name: &str) -> impl DoubleEndedIterator<Item = Builtin> + Clone + use<> {
    static ROWS: LazyLock<FxHashMap<&str, Vec<Builtin>>> = LazyLock::new(|| {
        let mut rows = FxHashMap::<_, Vec<_>>::default();
        for builtin in Builtin::all() {
            builtin.row().names.iter().for_each(|&name| rows.entry(name).or_default().push(builtin));
        }
        rows
    });
    ROWS.get(name).into_iter().flatten().copied()
}

/// The function with this name and arity; or else its longest overload, since calls are padded and cut.
pub fn function(name: &str, arity: usize) -> Option<Builtin> {
    let mut overloads =
        named(name).filter(|builtin| matches!(builtin, Builtin::Function(_) | Builtin::Raw(_)));
    overloads.clone().find(|builtin| builtin.arity() == arity).or_else(|| overloads.next_back())
}

/// What a call means for each receiver that has such a method.
///
/// The compiler sometimes repeats the receiver as the first argument. The repeat is dropped only
/// when the call as written cannot be meant.
pub fn methods(name: &str, arity: usize, repeats_receiver: bool) -> Vec<BuiltinCall> {
    let overloads = named(name).filter(|builtin| builtin.is_method());
    let as_written = overloads.clone().filter(|builtin| builtin.arity() == arity).map(|builtin| {
        let meant = if repeats_receiver { builtin.after_repeat() } else { None };
        BuiltinCall { builtin: meant.unwrap_or(builtin), drops_repeat: meant.is_some() }
    });
    let shortened = overloads
        .filter(|builtin| repeats_receiver && builtin.arity() + 1 == arity)
        .map(|builtin| BuiltinCall { builtin, drops_repeat: true });
    let mut calls: Vec<BuiltinCall> = Vec::new();
    for call in as_written.chain(shortened) {
        if calls.iter().all(|earlier| earlier.builtin.receiver() != call.builtin.receiver()) {
            calls.push(call);
        }
    }
    calls
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meanings(name: &str, arity: usize, repeats_receiver: bool) -> Vec<(Builtin, bool)> {
        methods(name, arity, repeats_receiver).iter().map(|call| (call.builtin, call.drops_repeat)).collect()
    }

    #[test]
    fn a_method_is_found_by_receiver_name_and_arity() {
        let find = [Builtin::String(StringMethod::IndexOf), Builtin::Array(ArrayMethod::IndexOf)];
        assert_eq!(meanings("find", 1, false), find.map(|builtin| (builtin, false)));
        assert_eq!(meanings("find", 2, false), [(Builtin::String(StringMethod::IndexOfFrom), false)]);
        assert_eq!(meanings("find", 3, false), []);
        assert_eq!(meanings("readLine", 0, false), []);
    }

    #[test]
    fn a_repeated_receiver_is_dropped_only_where_the_call_cannot_be_meant() {
        assert_eq!(meanings("push", 1, true), [(Builtin::Array(ArrayMethod::Push), false)]);
        assert_eq!(meanings("push", 2, true), [(Builtin::Array(ArrayMethod::Push), true)]);
        assert_eq!(meanings("substring", 2, true), [(Builtin::String(StringMethod::SubstringFrom), true)]);
        let search =
            [Builtin::String(StringMethod::IndexOfAfterRepeat), Builtin::Array(ArrayMethod::IndexOf)];
        assert_eq!(meanings("indexOf", 2, true), search.map(|builtin| (builtin, true)));
    }

    #[test]
    fn a_function_without_the_arity_is_its_longest_overload() {
        assert_eq!(function("println", 0), Some(Builtin::Function(Function::PrintLine)));
        assert_eq!(function("println", 3), Some(Builtin::Function(Function::Print)));
        assert_eq!(function("push", 1), None);
    }
}
