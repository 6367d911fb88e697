//! Cuts the library's objects into pieces, one for each function and variable, that a program can embed.
//!
//! A piece is assembly that holds its bytes, its relocations and its unwind table. That needs no linker,
//! and is assembled many times faster than instructions would be.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

use anyhow::{Context as _, Result, bail};
use object::{
    Architecture, File, Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, Section,
    SectionIndex, SectionKind, Symbol, SymbolKind, elf,
};

use crate::{bytes, unwind};

pub struct Piece {
    pub assembly: String,
    /// The labels of other pieces that it refers to.
    pub needs: BTreeSet<String>,
}

#[derive(Default)]
pub struct Pieces {
    /// By the label at the start of each.
    pub pieces: BTreeMap<String, Piece>,
    /// The symbols of the kernel and the C library that are used, and whether each is weak.
    pub imports: BTreeMap<String, bool>,
}

/// Every symbol of the library's begins with this, which keeps it clear of a program's.
pub const PREFIX: &str = "ny.";

impl Pieces {
    pub fn add(&mut self, unit: &str, bytes: &[u8]) -> Result<()> {
        let file = File::parse(bytes)?;
        let labels = labels(&file, unit)?;
        let unwind_tables = unwind::tables(&file, &labels)?;
        for section in file.sections() {
            let Some(label) = labels.get(&section.index().0) else { continue };
            let mut piece = self.piece(&file, &section, &labels)?;
            piece.assembly.extend(unwind_tables.get(&section.index().0).map(String::as_str));
            if self.pieces.insert(label.clone(), piece).is_some() {
                bail!("the runtime library defines `{label}` twice");
            }
        }
        Ok(())
    }

    fn piece(&mut self, file: &File<'_>, section: &Section<'_, '_>, labels: &Labels) -> Result<Piece> {
        let label = &labels[&section.index().0];
        let home = home_of(section).context("a section has no place")?;
        let mut assembly = format!(".pushsection {home}\n.balign {}\n", section.align());
        let is_function = section.kind() == SectionKind::Text;
        if is_function {
            writeln!(assembly, ".type {label},%function\n.size {label},{}", section.size())?;
        }
        writeln!(assembly, "{label}:")?;
        if section.kind() == SectionKind::UninitializedData {
            writeln!(assembly, ".zero {}", section.size())?;
        } else {
            assembly += &bytes::directive(section.data()?);
        }
        let mut needs = BTreeSet::new();
        for (offset, relocation) in section.relocations() {
            let (RelocationTarget::Symbol(symbol), RelocationFlags::Elf { r_type }) =
                (relocation.target(), relocation.flags())
            else {
                bail!("`{label}` has a relocation without a symbol");
            };
            let symbol = file.symbol_by_index(symbol)?;
            let target = match symbol.section_index() {
                Some(SectionIndex(index)) => labels[&index].clone(),
                None if is_hidden(&symbol) => prefixed(symbol.name()?),
                None => symbol.name()?.to_owned(),
            };
            if symbol.is_undefined() && !is_hidden(&symbol) {
                self.imports.insert(target.clone(), symbol.is_weak());
                if symbol.is_weak() {
                    writeln!(assembly, ".weak {target}")?;
                }
            } else {
                needs.insert(target.clone());
            }
            let kind = relocation_name(file.architecture(), r_type)?;
            let addend = symbol.address() as i64 + relocation.addend();
            writeln!(assembly, ".reloc {label}+{offset},{kind},{target}{addend:+}")?;
        }
        Ok(Piece { assembly: assembly + ".popsection\n", needs })
    }
}

/// By the index of the section.
type Labels = BTreeMap<usize, String>;

/// A section goes by the function or variable that it was made for. Constants have none.
fn labels(file: &File<'_>, unit: &str) -> Result<Labels> {
    let wanted = file.sections().filter(|section| home_of(section).is_some() && section.size() > 0);
    let mut labels: Labels = wanted
        .map(|section| (section.index().0, format!(".L{PREFIX}{unit}.{}", section.index().0)))
        .collect();
    for symbol in file.symbols().filter(|symbol| matches!(symbol.kind(), SymbolKind::Text | SymbolKind::Data))
    {
        let Some(index) = symbol.section_index() else { continue };
        if !symbol.name()?.starts_with(['.', '$']) && symbol.size() == file.section_by_index(index)?.size() {
            labels.insert(index.0, prefixed(symbol.name()?));
        }
    }
    Ok(labels)
}

fn prefixed(name: &str) -> String {
    format!("{PREFIX}{}", name.trim_start_matches(PREFIX))
}

/// The library declares its own symbols hidden, and no others.
fn is_hidden(symbol: &Symbol<'_, '_>) -> bool {
    matches!(symbol.flags(), object::SymbolFlags::Elf { st_other, .. } if st_other & 3 == elf::STV_HIDDEN)
}

fn home_of(section: &Section<'_, '_>) -> Option<&'static str> {
    match section.kind() {
        _ if section.name() == Ok(".eh_frame") => None,
        SectionKind::Text => Some(".text"),
        SectionKind::ReadOnlyData | SectionKind::ReadOnlyString => Some(".rodata"),
        SectionKind::Data => Some(".data"),
        SectionKind::UninitializedData => Some(".bss"),
        _ => None,
    }
}

fn relocation_name(architecture: Architecture, number: u32) -> Result<&'static str> {
    macro_rules! named {
        ($($name:ident)*) => { &[$((elf::$name, stringify!($name))),*] };
    }
    let known: &[(u32, &str)] = if architecture == Architecture::X86_64 {
        named!(R_X86_64_64 R_X86_64_PC32 R_X86_64_PLT32 R_X86_64_GOTPCREL R_X86_64_GOTPCRELX R_X86_64_REX_GOTPCRELX)
    } else {
        named!(
            R_AARCH64_ABS64 R_AARCH64_PREL32 R_AARCH64_CALL26 R_AARCH64_JUMP26 R_AARCH64_ADR_PREL_PG_HI21
            R_AARCH64_ADD_ABS_LO12_NC R_AARCH64_LDST8_ABS_LO12_NC R_AARCH64_LDST16_ABS_LO12_NC
            R_AARCH64_LDST32_ABS_LO12_NC R_AARCH64_LDST64_ABS_LO12_NC R_AARCH64_LDST128_ABS_LO12_NC
            R_AARCH64_ADR_GOT_PAGE R_AARCH64_LD64_GOT_LO12_NC
        )
    };
    let found = known.iter().find(|&&(known, _)| known == number);
    Ok(found.with_context(|| format!("the runtime library has a relocation of the unknown type {number}"))?.1)
}
