//! From a place in a source to the MIR that was made of it, and back.

use crate::diagnostic::{FileId, FileSpan};
use crate::engine::{CheckedModule, FunctionEntry, Origin};
use crate::mir::{Site, Span};

/// A function that is written in a source, and what it was compiled into.
pub struct Declared<'a> {
    /// All its text.
    pub span: Span,
    pub name: FileSpan,
    /// The line that names it, without the blanks around that.
    pub heading: Span,
    pub entry: &'a FunctionEntry,
}

/// A statement, and its instructions.
pub struct Counterparts<'a> {
    pub entry: &'a FunctionEntry,
    pub statement: Option<FileSpan>,
    pub sites: Vec<Site>,
}

/// In the order of the file. Of `main` and `Main.main/0`, which are made from one text, the one that runs is kept.
pub fn declared<'a>(origin: &Origin, module: &'a CheckedModule, file: FileId) -> Vec<Declared<'a>> {
    let declared = module.functions.iter().filter_map(|entry| {
        let name = &entry.function().name.node;
        let translated = origin.places.translated(name).filter(|it| it.is_written && it.at.file == file)?;
        let name = origin.places.declaration(name)?;
        let heading = line_around(&origin.unit.program[file].text, name.span.start);
        Some(Declared { span: translated.at.span, name, heading, entry })
    });
    let (mut declared, runs) = (Vec::from_iter(declared), module.index.entry());
    declared.sort_by_key(|it| (it.name, runs.is_none_or(|runs| runs.name != it.entry.function().name.node)));
    declared.dedup_by_key(|it| it.name);
    declared
}

fn line_around(text: &str, offset: u32) -> Span {
    let (before, after) = text.split_at_checked(offset as usize).unwrap_or(("", text));
    let before =
        before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start().len().min(offset as usize);
    let after = after.split(['\n', '\r']).next().unwrap_or_default().trim_end().len();
    Span::new(offset as usize - before, (offset as usize + after).min(text.len()))
}

impl<'a> Counterparts<'a> {
    /// Those of the innermost statement at a byte of a source file. Nothing outside any function.
    pub fn of_source(origin: &Origin, module: &'a CheckedModule, file: FileId, offset: u32) -> Option<Self> {
        let around = declared(origin, module, file).into_iter();
        let around = around.filter(|it| (it.span.start..=it.span.end).contains(&offset));
        let Declared { entry, .. } = around.min_by_key(|it| it.span.range().len())?;
        let places = origin.places.of(entry.function());
        // The cursor may be just behind the statement.
        let sites =
            places.iter().flat_map(|places| [offset, offset.saturating_sub(1)].map(|at| places.sites_at(at)));
        let sites = sites.into_iter().find(|sites| !sites.is_empty()).unwrap_or_default();
        let statement = sites.first().and_then(|&site| Some(places?.spot(site)?.statement));
        Some(Self { entry, statement, sites })
    }

    /// Those of the statement that the instruction at a byte of the MIR comes from.
    pub fn of_mir(origin: &Origin, module: &'a CheckedModule, offset: u32) -> Option<Self> {
        let entry = module.function_at(offset)?;
        let (within, places) = (offset - entry.span.start, origin.places.of(entry.function()));
        let inst =
            entry.function().insts().find(|(_, inst)| (inst.span.start..=inst.span.end).contains(&within));
        let statement = inst.and_then(|(site, _)| Some(places.as_ref()?.spot(site)?.statement));
        let sites = places.zip(statement).map(|(places, statement)| places.sites_at(statement.span.start));
        Some(Self { entry, statement, sites: sites.unwrap_or_default() })
    }
}
