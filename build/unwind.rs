//! Cuts an object's `.eh_frame` into an unwind table for each function, as assembly.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use object::{Architecture, File, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex};

use crate::bytes::directive;

/// A function's record (an FDE) begins with three words: its length, how far back the record that many share
/// (a CIE) is, and how far off the function is.
const WORD: usize = 4;

/// Each table has its own copy of the shared record, so it needs no other. Linkers merge the copies.
pub fn tables(file: &File<'_>, labels: &BTreeMap<usize, String>) -> Result<BTreeMap<usize, String>> {
    let section = file.section_by_name(".eh_frame").context("the runtime library has no unwind tables")?;
    let data = section.data()?;
    let word =
        |at: usize| Ok::<_, anyhow::Error>(u32::from_le_bytes(data[at..at + WORD].try_into()?) as usize);
    let record = |at: usize| word(at).map(|length| &data[at..at + WORD + length]);
    let kind = if file.architecture() == Architecture::X86_64 { "@unwind" } else { "%progbits" };
    let mut tables = BTreeMap::new();
    // The one relocation in a function's record is that of its third word.
    for (offset, relocation) in section.relocations() {
        let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
        let SectionIndex(function) =
            file.symbol_by_index(symbol)?.section_index().context("an unwind table is for no function")?;
        let start = offset as usize - 2 * WORD;
        let (own, shared) = (record(start)?, record(start + WORD - word(start + WORD)?)?);
        let table = format!(
            ".pushsection .eh_frame,\"a\",{kind}\n{}.long {},{}\n.long {}-.\n{}.popsection\n",
            directive(shared),
            own.len() - WORD,
            shared.len() + WORD,
            labels[&function],
            directive(&own[3 * WORD..]),
        );
        tables.insert(function, table);
    }
    Ok(tables)
}
