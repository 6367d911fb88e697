//! The support library: `.ll` text, from which a program takes only the helpers that it reaches.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::abi::BRIDGE;

macro_rules! files {
    ($($name:literal)*) => { &[$(include_str!(concat!("support/", $name, ".ll")),)* BRIDGE] };
}

const FILES: &[&str] = files!(
    "types" "arithmetic" "array" "compare" "console" "enum" "exact" "fail" "float_text" "fused" "future" "libc"
    "map" "memory" "object" "plain" "require" "scratch" "shared_methods" "sort" "string" "string_methods" "text" "unicode"
);

pub static SUPPORT: LazyLock<Support> = LazyLock::new(Support::index);

pub struct Support {
    /// Types, attributes and metadata, which every selection needs.
    preamble: String,
    /// Each function and global with its text, in file order.
    items: Vec<(&'static str, &'static str)>,
    positions: FxHashMap<&'static str, usize>,
}

/// A helper's result and parameter types, as LLVM spells them.
pub struct Header {
    pub result: &'static str,
    pub params: Vec<&'static str>,
}

impl Support {
    fn index() -> Self {
        let mut support =
            Self { preamble: String::new(), items: Vec::new(), positions: FxHashMap::default() };
        for mut rest in FILES.iter().copied() {
            while let Some((line, _)) = rest.split_once('\n') {
                let closing = match line.as_bytes().last() {
                    _ if line.starts_with(';') => "\n",
                    Some(b'{') => "\n}\n",
                    Some(b'[') => "\n]\n",
                    _ => "\n",
                };
                let end = memchr::memmem::find(rest.as_bytes(), closing.as_bytes());
                let item;
                (item, rest) = rest.split_at(end.map_or(rest.len(), |end| end + closing.len()));
                if line.starts_with(['%', '!']) || line.starts_with("attributes") {
                    support.preamble.push_str(item);
                } else if let Some(name) = references(line).next() {
                    support.positions.insert(name, support.items.len());
                    support.items.push((name, item));
                }
            }
        }
        support
    }

    /// Whether the library defines or declares this symbol.
    pub fn contains(&self, name: &str) -> bool {
        self.positions.contains_key(name)
    }

    pub fn header(&self, name: &str) -> Option<Header> {
        let (result, rest) =
            self.items[*self.positions.get(name)?].1.strip_prefix("define ")?.split_once(' ')?;
        let params = rest.split_once('(')?.1.split_once(')')?.0;
        Some(Header {
            result,
            params: params.split(", ").filter_map(|param| Some(param.split_once(' ')?.0)).collect(),
        })
    }

    /// The symbols that `roots` need, themselves included.
    pub fn closure<'a>(&self, roots: impl IntoIterator<Item = &'a str>) -> FxHashSet<&'static str> {
        let mut reached = FxHashSet::default();
        let mut pending: Vec<usize> =
            roots.into_iter().filter_map(|name| self.positions.get(name).copied()).collect();
        while let Some(position) = pending.pop() {
            let (name, text) = self.items[position];
            if reached.insert(name) {
                pending.extend(references(text).filter_map(|name| self.positions.get(name)));
            }
        }
        reached
    }

    /// A module that holds just these symbols.
    pub fn text(&self, symbols: &FxHashSet<&str>) -> String {
        let chosen = self.items.iter().filter(|(name, _)| symbols.contains(name)).map(|&(_, text)| text);
        std::iter::once(self.preamble.as_str()).chain(chosen).collect()
    }
}

/// The symbols that a piece of IR mentions outside its comments.
fn references(text: &'static str) -> impl Iterator<Item = &'static str> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(';'));
    code.flat_map(|line| line.split('@').skip(1)).map(|after| {
        &after[..after
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.')
            .unwrap_or(after.len())]
    })
}

#[cfg(test)]
mod tests {
    use inkwell::context::Context;
    use inkwell::memory_buffer::MemoryBuffer;

    use super::*;
    use crate::analysis::builtins::Builtin;
    use crate::lower::builtins::helper;
    use crate::mir::Kinds;

    #[test]
    fn every_file_is_listed_and_the_whole_library_verifies() {
        let on_disk = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/lower/support")).unwrap();
        assert_eq!(on_disk.count() + 1, FILES.len());
        let text = SUPPORT.text(&SUPPORT.positions.keys().copied().collect());
        let context = Context::create();
        let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "support");
        context.create_module_from_ir(buffer).unwrap().verify().unwrap();
    }

    #[test]
    fn every_builtin_has_a_helper_of_its_shape() {
        for builtin in Builtin::all().filter(|builtin| !matches!(builtin, Builtin::New(_))) {
            let header = SUPPORT.header(helper(builtin)).unwrap_or_else(|| panic!("{builtin:?}"));
            let result = match builtin.result() {
                Kinds::NULL => "void",
                kinds if kinds.tag().is_some() => "i64",
                _ => "%ny.value",
            };
            let params = builtin.arity() + usize::from(builtin.is_method()) + 1;
            assert_eq!((header.result, header.params.len()), (result, params), "{builtin:?}");
        }
    }
}
