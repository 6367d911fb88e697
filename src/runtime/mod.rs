//! The runtime library: what compiled programs call for anything larger than an instruction.
//!
//! It is written in C, and the build compiles it for every target. `inline/` is the thin layer of fast paths,
//! which is also kept as bitcode for the optimiser. `core/` is the rest, and exists only as machine code.
//! `include/` defines tags and layouts for both. `docs/semantics.md` says what the helpers do.

use std::collections::BTreeSet;

/// What a helper takes or gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Bool,
    Integer,
    Float,
    Pointer,
    /// The function and block that a message names. It is always the last parameter.
    Place,
    Value,
}

/// A function of the library that compiled code can call.
pub struct Helper {
    pub symbol: &'static str,
    pub params: &'static [Type],
    pub result: Type,
    pub is_inline: bool,
}

/// A function or a variable, as assembly.
struct Piece {
    label: &'static str,
    /// The positions of those that it refers to.
    needs: &'static [usize],
    assembly: &'static str,
}

/// The library for one architecture.
pub struct Library {
    /// The inline layer. Its functions are `available_externally`, so no code is generated for them.
    pub bitcode: &'static [u8],
    /// The symbols of the kernel and the C library that it uses, sorted, and whether each is weak.
    imports: &'static [(&'static str, bool)],
    /// Sorted by label.
    pieces: &'static [Piece],
}

// `STAND_IN`, which begins the labels of the stand-in; `HELPERS`, which is sorted, and a `Library` for each architecture.
include!(concat!(env!("OUT_DIR"), "/library.rs"));

// This program has the whole library too, so that `--run` need not assemble any.
std::arch::global_asm!(include_str!(concat!(env!("OUT_DIR"), "/resident.s")), options(raw));

unsafe extern "C" {
    /// The first of the addresses of the pieces.
    static nyllvm_resident_pieces: [usize; 0];
}

/// The stand-in's `main`.
pub const STAND_IN_MAIN: &str = "nyllvm_main";

/// A string's length lies this far up in the first word of a value, above its tag.
pub const LENGTH_SHIFT: u32 = 8;

pub fn helper(symbol: &str) -> Option<&'static Helper> {
    HELPERS.binary_search_by_key(&symbol, |helper| helper.symbol).ok().map(|found| &HELPERS[found])
}

/// Whether the library, for any target, defines or uses this symbol.
pub fn mentions(symbol: &str) -> bool {
    symbol.starts_with("ny.")
        || [&X86_64, &AARCH64].iter().any(|library| library.import(symbol).is_some())
        || stands_in_for(symbol)
}

/// Whether the library cannot be linked without this symbol.
pub fn requires(symbol: &str) -> bool {
    X86_64.import(symbol) == Some(false)
}

/// Whether the stand-in for the kernel has this symbol of the kernel's.
pub fn stands_in_for(symbol: &str) -> bool {
    X86_64.position(&format!("{STAND_IN}{symbol}")).is_some()
}

/// Where this process has one of the library's functions or variables, or a stand-in for one of the kernel's.
pub fn resident_address(symbol: &str) -> Option<usize> {
    let library = Library::of(std::env::consts::ARCH);
    let position = library.position(symbol).or_else(|| library.position(&format!("{STAND_IN}{symbol}")))?;
    // SAFETY: the build wrote an address there for each piece of this architecture, in their order.
    Some(unsafe { *(&raw const nyllvm_resident_pieces).cast::<usize>().add(position) })
}

impl Library {
    /// `target` begins with the architecture's name.
    pub fn of(target: &str) -> &'static Self {
        if target.starts_with("x86_64") { &X86_64 } else { &AARCH64 }
    }

    fn import(&self, symbol: &str) -> Option<bool> {
        self.imports.binary_search_by_key(&symbol, |import| import.0).ok().map(|found| self.imports[found].1)
    }

    fn position(&self, symbol: &str) -> Option<usize> {
        self.pieces.binary_search_by_key(&symbol, |piece| piece.label).ok()
    }

    /// The same as `assembly`, with the stand-in for the kernel in global symbols, for libraries to call too.
    pub fn assembly_with_stand_in(&self, symbols: impl Iterator<Item = String>) -> String {
        let stand_ins =
            self.pieces.iter().filter_map(|piece| Some((piece.label.strip_prefix(STAND_IN)?, piece.label)));
        let labels = stand_ins.clone().map(|(_, label)| label.to_owned());
        let aliases = stand_ins.map(|(symbol, label)| format!(".globl {symbol}\n.set {symbol},{label}\n"));
        let symbols: Vec<_> = symbols.chain(labels).collect();
        let recurses = symbols.iter().any(|symbol| symbol == "ny.guard_stack");
        let aliases = aliases.chain(recurses.then(|| ".set nyllvm_recurses,ny.guard_stack\n".to_owned()));
        self.assembly(symbols.into_iter()) + &aliases.collect::<String>()
    }

    /// Assembly that defines those of `symbols` that are the library's, and all that they need.
    pub fn assembly(&self, symbols: impl Iterator<Item = String>) -> String {
        let mut pending: Vec<_> = symbols.filter_map(|symbol| self.position(&symbol)).collect();
        let mut reached = BTreeSet::new();
        while let Some(position) = pending.pop() {
            if reached.insert(position) {
                pending.extend(self.pieces[position].needs);
            }
        }
        reached.into_iter().map(|position| self.pieces[position].assembly).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_gets_only_what_it_reaches() {
        for library in [&X86_64, &AARCH64] {
            let assembly = library.assembly(["ny.concat".to_owned(), "main".to_owned()].into_iter());
            assert!(assembly.contains("\nny.concat:") && assembly.contains("\nny.claim_blocks:"));
            assert!(!assembly.contains("\nny.find_key:") && !assembly.contains("nyash."));
        }
    }

    #[test]
    fn every_helper_is_in_every_library() {
        for helper in HELPERS {
            assert!(X86_64.position(helper.symbol).and(AARCH64.position(helper.symbol)).is_some());
            assert!(
                !helper.params.iter().rev().skip(1).any(|&param| param == Type::Place),
                "{}",
                helper.symbol
            );
        }
    }
}
