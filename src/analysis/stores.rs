//! What fields, arrays and maps can hold.
//!
//! Objects are not told apart: all fields of one name are one store, all arrays another, and all maps a
//! third. That is crude, but cheap, and enough to show that a counter in a field is never a string.

use super::Kind;
use super::builtins::{
    AnyMethod, ArrayMethod, Builtin, FileMethod, Function, MapMethod, RawFunction, StringMethod,
};
use crate::mir::{Kinds, Name, Site};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Store {
    Field(Name),
    /// The fields that are set by a computed name, and so may be any.
    ComputedField,
    Elements,
    MapValues,
}

pub(super) trait Stores {
    /// What the instruction at `site` can find in a store.
    fn read(&mut self, site: Site, store: Store) -> Kind;
    fn write(&mut self, store: Store, kind: &Kind);
}

/// What is missing reads as null.
fn read_all(site: Site, wanted: impl IntoIterator<Item = Store>, stores: &mut impl Stores) -> Kind {
    let mut kind = Kind::from(Kinds::NULL);
    for store in wanted {
        kind.absorb(&stores.read(site, store));
    }
    kind
}

/// A map's fields are its keys.
pub(super) fn read_field(site: Site, owner: &Kind, name: &Name, stores: &mut impl Stores) -> Kind {
    let of_map = owner.set.may_be(Kinds::MAP).then_some(Store::MapValues);
    read_all(site, [Store::Field(name.clone()), Store::ComputedField].into_iter().chain(of_map), stores)
}

pub(super) fn write_field(owner: &Kind, name: Option<&Name>, value: &Kind, stores: &mut impl Stores) {
    stores.write(name.cloned().map_or(Store::ComputedField, Store::Field), value);
    if owner.set.may_be(Kinds::MAP) {
        stores.write(Store::MapValues, value);
    }
}

/// A call of a built-in.
pub(super) struct Call<'a> {
    pub site: Site,
    pub builtin: Builtin,
    pub receiver: &'a Kind,
    /// The first argument, if it is a string constant.
    pub name: Option<&'a Name>,
    pub last_argument: Option<&'a Kind>,
}

impl Call<'_> {
    /// Notes what the call stores, and gives what it returns. One that is not named here stores nothing.
    pub fn result(&self, stores: &mut impl Stores) -> Kind {
        use Builtin::{Any, Array, Map, Raw};
        let (site, builtin) = (self.site, self.builtin);
        let stored = self.last_argument.unwrap_or(&Kind::ANY);
        if matches!(builtin, Array(ArrayMethod::Get | ArrayMethod::Pop | ArrayMethod::Remove)) {
            return read_all(site, [Store::Elements], stores);
        } else if matches!(builtin, Map(MapMethod::Get | MapMethod::Remove)) {
            return read_all(site, [Store::MapValues], stores);
        } else if let (Any(AnyMethod::GetField), Some(name)) = (builtin, self.name) {
            return read_field(site, self.receiver, name, stores);
        } else if builtin == Any(AnyMethod::SetField) {
            write_field(self.receiver, self.name, stored, stores);
        } else if matches!(builtin, Array(ArrayMethod::Set | ArrayMethod::Push | ArrayMethod::Insert)) {
            stores.write(Store::Elements, stored);
        } else if builtin == Map(MapMethod::Set) {
            stores.write(Store::MapValues, stored);
        } else if matches!(builtin, Raw(RawFunction::Set | RawFunction::SetQuietly | RawFunction::Push)) {
            stores.write(Store::Elements, stored);
            stores.write(Store::MapValues, stored);
        } else if builtin == Map(MapMethod::Values) {
            let values = stores.read(site, Store::MapValues);
            stores.write(Store::Elements, &values);
        } else if builtin.result().may_be(Kinds::ARRAY) && builtin.result() != Kinds::ANY {
            stores.write(Store::Elements, &new_elements(builtin).into());
        }
        builtin.result().into()
    }
}

/// What the array that a built-in makes can hold, besides what other arrays do.
fn new_elements(builtin: Builtin) -> Kinds {
    let texts = [
        Builtin::String(StringMethod::Split),
        Builtin::Map(MapMethod::Keys),
        Builtin::Function(Function::Argv),
    ];
    if texts.contains(&builtin) {
        Kinds::STRING
    } else if builtin == Builtin::File(FileMethod::ReadBytes) {
        Kinds::INTEGER
    } else {
        Kinds::ANY.when(builtin != Builtin::Array(ArrayMethod::Slice))
    }
}
