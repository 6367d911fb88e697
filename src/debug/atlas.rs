//! From an instruction to its place in each text that a user may look at, and back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::debuggee::Debuggee;
use super::listing::{Listing, Row};
use super::{Point, statements};
use crate::analysis::Analysis;
use crate::diagnostic::FileId;
use crate::engine::discover::real_path;
use crate::engine::runs::Loaded;
use crate::mir::{Name, Printable, Site, Span, ValueId};
use crate::places::FunctionPlaces;
use crate::read::Lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text {
    Source(FileId),
    /// The file of JSON or the dump that was launched.
    Mir,
    Listing,
}

/// Lines and columns count from 1, the columns in UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub text: Text,
    pub line: usize,
    pub column: usize,
}

pub struct Atlas<'a> {
    pub subject: &'a Loaded,
    pub functions: &'a [&'a Analysis],
    /// For each function, how it is written in a source.
    written: Vec<Option<Written>>,
    files: Vec<(Text, PathBuf, Lines<'a>)>,
    listing: Listing,
}

struct Written {
    paired: Arc<FunctionPlaces>,
    beginnings: FxHashMap<Site, Span>,
}

impl<'a> Atlas<'a> {
    pub fn new(Debuggee { path, subject, .. }: &'a Debuggee, functions: &'a [&'a Analysis]) -> Self {
        let written = |analysis: &&Analysis| {
            let origin = subject.origin.as_ref()?;
            let paired = origin.places.of(&analysis.function)?;
            let beginnings =
                statements::beginnings(analysis, &paired, &origin.unit.program[paired.at.file].text);
            (!beginnings.is_empty()).then_some(Written { paired, beginnings })
        };
        let sources = subject.origin.iter().flat_map(|origin| origin.unit.program.iter());
        let is_launched = |file: &Path| real_path(file) == real_path(path);
        let mut files = Vec::from_iter(sources.map(|(id, file)| {
            // The editor knows the file by the name that it has given.
            let path = if is_launched(&file.path) { path } else { &file.path };
            (Text::Source(id), path.clone(), Lines::new(&file.text))
        }));
        if files.iter().all(|(_, file, _)| file != path) {
            files.push((Text::Mir, path.clone(), Lines::new(&subject.text)));
        }
        let (written, listing) = (functions.par_iter().map(written).collect(), Listing::new(functions));
        Self { subject, functions, written, files, listing }
    }

    pub fn paired(&self, function: usize) -> Option<&FunctionPlaces> {
        self.written[function].as_ref().map(|written| &*written.paired)
    }

    /// The variable that a value is a version of.
    pub fn variable(&self, function: usize, value: ValueId) -> Option<&Name> {
        let own = || self.functions[function].function.variables.get(&value);
        self.paired(function).and_then(|paired| paired.variable(value)).or_else(own)
    }

    /// In a function without a source, every instruction does.
    pub fn begins_statement(&self, (function, site): Point) -> bool {
        self.written[function].as_ref().is_none_or(|written| written.beginnings.contains_key(&site))
    }

    pub fn path(&self, text: Text) -> Option<&Path> {
        self.files.iter().find(|(known, ..)| *known == text).map(|(_, path, _)| &**path)
    }

    pub fn text_at(&self, path: &Path) -> Option<Text> {
        self.files.iter().find(|(_, known, _)| real_path(known) == real_path(path)).map(|&(text, ..)| text)
    }

    fn lines(&self, text: Text) -> Option<&Lines<'a>> {
        self.files.iter().find(|(known, ..)| *known == text).map(|(.., lines)| lines)
    }

    /// In the source, if the function has one.
    pub fn place(&self, point @ (function, site): Point) -> Place {
        let statement = self.written[function].as_ref().and_then(|Written { paired, beginnings }| {
            let span = beginnings.get(&site).copied().or_else(|| Some(paired.spot(site)?.statement.span))?;
            self.place_of(Text::Source(paired.at.file), span.start)
        });
        statement.unwrap_or_else(|| self.place_in_mir(point))
    }

    pub fn place_in_mir(&self, point: Point) -> Place {
        self.place_of(Text::Mir, self.span_in_mir(point).start)
            .unwrap_or_else(|| self.place_in_listing(point))
    }

    pub fn place_in_listing(&self, point: Point) -> Place {
        Place { text: Text::Listing, line: self.listing.row_of(point) + 1, column: 1 }
    }

    fn span_in_mir(&self, (position, site): Point) -> Span {
        let function = &self.functions[position].function;
        let in_block = function.blocks.get(site.block.index()).map(|block| {
            block
                .insts
                .get(site.position as usize)
                .or(block.insts.last())
                .map_or(block.span, |inst| inst.span)
        });
        in_block.unwrap_or_default().shifted(self.subject.module.functions[position].span.start)
    }

    fn place_of(&self, text: Text, offset: u32) -> Option<Place> {
        let lines = self.lines(text)?;
        let at = lines.position(offset);
        let before = lines.text.get(lines.range(at.line).start..offset as usize)?;
        let column = if before.len() < at.column { at.column } else { before.encode_utf16().count() + 1 };
        Some(Place { text, line: at.line, column })
    }

    /// The instructions that begin the statement at a place, or else the next of the same function.
    pub fn points_at(&self, Place { text, line, column }: Place) -> Option<(Place, Vec<Point>)> {
        let Some(lines) = self.lines(text) else {
            let point = self.runnable(self.listing.point_from(line.checked_sub(1)?)?)?;
            return Some((self.place_in_listing(point), vec![point]));
        };
        let row = (1..=lines.count()).contains(&line).then(|| lines.range(line))?;
        let units =
            lines.text[row.clone()].char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()));
        let offset = row.start + { units }.nth(column.saturating_sub(1)).unwrap_or(row.len());
        let is_in_row = |span: Span| (span.start as usize) <= row.end && span.end as usize > offset;
        let candidates: Vec<(Span, Point)> = match text {
            Text::Source(file) => {
                let written = self.written.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)));
                let here =
                    written.filter(|(_, it)| it.paired.at.file == file && is_in_row(it.paired.at.span));
                let is_by_hand = |it: &Written| self.is_written_by_hand(&it.paired.compiled.name.node);
                let here = here.filter(|(_, it)| is_by_hand(it));
                here.flat_map(|(at, it)| it.beginnings.iter().map(move |(&site, &span)| (span, (at, site))))
                    .collect()
            }
            Text::Mir | Text::Listing => {
                let entries = self.subject.module.functions.iter().enumerate();
                let here = entries.filter(|(_, entry)| is_in_row(entry.span)).map(|(at, _)| at);
                let points =
                    here.flat_map(|at| self.functions[at].function.insts().map(move |(site, _)| (at, site)));
                points.filter_map(|point| Some((self.span_in_mir(point), self.runnable(point)?))).collect()
            }
        };
        let first =
            candidates.iter().map(|&(span, _)| span).filter(|span| span.end as usize > offset).min()?;
        let points = candidates.into_iter().filter(|&(span, _)| span == first).map(|(_, point)| point);
        Some((self.place_of(text, first.start)?, points.collect()))
    }

    fn is_written_by_hand(&self, name: &str) -> bool {
        let translated = self.subject.origin.as_ref().and_then(|origin| origin.places.translated(name));
        translated.is_some_and(|translated| translated.is_written)
    }

    /// A PHI is assigned on an edge, so it is first seen at the instruction after it.
    fn runnable(&self, (function, site): Point) -> Option<Point> {
        let mut rest = self.functions[function].function.insts_in(site.block).skip(site.position as usize);
        rest.find(|(_, inst)| !inst.op.is_phi()).map(|(site, _)| (function, site))
    }

    /// The first statement of a function, unless that is not where every call comes first, and once.
    pub fn first_point(&self, position: usize) -> Option<Point> {
        let Analysis { function, cfg, loops, .. } = self.functions[position];
        let (mut block, entry) = (cfg.entry, Site { block: cfg.entry, position: 0 });
        function.blocks.get(block.index())?;
        while !loops.may_repeat(block) && cfg.predecessors(block).len() <= 1 {
            let mut sites = function.insts_in(block).map(|(site, _)| (position, site));
            match (sites.find(|&point| self.begins_statement(point)), cfg.successors(block)) {
                (Some(point), _) => return self.runnable(point),
                (None, &[next]) => block = next,
                (None, _) => break,
            }
        }
        self.runnable((position, entry))
    }

    /// A line of the listing, counted from 1, and its instruction.
    pub fn listed(&self, line: usize) -> Option<(String, Option<Point>)> {
        let (position, row) = self.listing.row(line.checked_sub(1)?)?;
        let function = &self.functions[position].function;
        Some(match row {
            Row::Heading => (format!("function {} {{", function.heading()), None),
            Row::Label(block) => (format!("{}:", function[block].label), None),
            Row::Inst(site) => {
                let variable = function[site].dst.and_then(|dst| self.variable(position, dst.id));
                let comment = variable.map(|name| format!("  ; {}", Printable(name))).unwrap_or_default();
                (format!("  {}{comment}", function[site]), Some((position, site)))
            }
            Row::End => ("}".to_owned(), None),
        })
    }

    /// Whether a line of the MIR's file mentions a value of the function.
    pub fn mentions(&self, function: usize, value: ValueId, line: usize) -> bool {
        let (start, lines) = (self.subject.module.functions[function].span.start, self.lines(Text::Mir));
        let function = &self.functions[function].function;
        let mut mentions = Vec::from_iter(function.definitions());
        function.insts().for_each(|(_, inst)| inst.op.for_each_use(|&used| mentions.push(used)));
        let mut mentions = mentions.into_iter().filter(|mention| mention.id == value);
        lines.is_some_and(|lines| mentions.any(|it| lines.position(start + it.span.start).line == line))
    }
}
