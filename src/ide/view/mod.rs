//! A module or one function as text, with a map back to the JSON.

mod ir;
mod mir;
mod native;

pub use mir::mir_view;
pub use native::Listing;

use std::sync::Arc;

use anyhow::Result;

use super::Placed;
use crate::diagnostic::Diagnostic;
use crate::engine::Snapshot;
use crate::mir::{BlockId, Name, Printable, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum ViewKind {
    Ir,
    Optimized,
    Asm,
    Mir,
}

#[derive(Debug, Default)]
pub struct View {
    pub text: String,
    /// In the order of `text`, each part before those inside it.
    pub map: Vec<Mapping>,
    /// The file's diagnostics, each with its place in `text`.
    pub diagnostics: Vec<(Span, Diagnostic)>,
    /// Each line of `text` that tells of a fault, and the fault's token in the file.
    pub faults: Vec<(Span, Span)>,
}

#[derive(Debug)]
pub struct Mapping {
    /// In the file.
    pub source: Span,
    /// In the view's text.
    pub target: Span,
    pub level: Level,
    pub function: Name,
    pub block: Option<BlockId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Function,
    Block,
    Instruction,
}

#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub kind: ViewKind,
    /// Without one, the view is of the whole module.
    pub function: Option<&'a str>,
    /// Only the compact MIR can be.
    pub is_folded: bool,
}

/// `diagnostics` are those that the user sees for the file. `listing` compiles it, for the kinds that need that.
pub fn view(
    snapshot: &Snapshot,
    diagnostics: &[Diagnostic],
    Wanted { kind, function, is_folded }: Wanted<'_>,
    listing: impl FnOnce() -> Result<Arc<Listing>>,
) -> Result<View> {
    let only =
        function.map(|name| snapshot.index.named_by_user(name)).transpose()?.map(|&(position, _)| position);
    let entries = only.map_or(&snapshot.functions[..], |position| &snapshot.functions[position..=position]);
    match kind {
        ViewKind::Mir => {
            let functions: Vec<_> =
                entries.iter().map(|entry| Placed::of(entry).folded_if(is_folded)).collect();
            Ok(mir_view(&functions, diagnostics, only.is_none()))
        }
        ViewKind::Ir => Ok(ir::view(entries, diagnostics)),
        ViewKind::Optimized | ViewKind::Asm if native::is_possible(snapshot, diagnostics) => {
            Ok(native::view(snapshot, &*listing()?, kind, only))
        }
        ViewKind::Optimized | ViewKind::Asm => Ok(native::obstacles(snapshot, diagnostics, kind)),
    }
}

/// Where a line of a view came from, in spans that count from the start of its function.
#[derive(Clone, Copy, Default)]
struct Origin {
    block: Option<(BlockId, Span)>,
    inst: Option<Span>,
}

impl Origin {
    /// A block that a repair or the optimiser has made up has no place in the source.
    fn block(placed: Placed<'_>, id: Option<BlockId>) -> Self {
        let place = |id| Some((id, placed.analysis.function[placed.analysis.cfg.position(id)?].span));
        Self { block: id.and_then(place), inst: None }
    }
}

/// Builds a view line by line. Neighbouring lines with one source share a mapping.
#[derive(Default)]
struct Writer {
    view: View,
    /// For each level, the mapping that the previous line belongs to.
    open: [Option<usize>; 3],
}

impl Writer {
    /// Adds a line that belongs to no function, and returns its place.
    fn plain(&mut self, line: &str) -> Span {
        self.open = [None; 3];
        self.push(line)
    }

    /// Adds a line of a function, and returns its place.
    fn line(&mut self, placed: Placed<'_>, origin: Origin, line: &str) -> Span {
        let target = self.push(line);
        let origin = if placed.is_stale { Origin::default() } else { origin };
        let block = origin.block.map(|(id, _)| id);
        let sources = [
            (Level::Function, Some(placed.span), None),
            (Level::Block, origin.block.map(|(_, span)| placed.in_file(span)), block),
            (Level::Instruction, origin.inst.map(|span| placed.in_file(span)), block),
        ];
        let map = &mut self.view.map;
        for (open, (level, source, block)) in self.open.iter_mut().zip(sources) {
            *open = source.map(|source| match open.filter(|&open| map[open].source == source) {
                Some(open) => {
                    map[open].target.end = target.end;
                    open
                }
                None => {
                    let function = placed.analysis.function.name.node.clone();
                    map.push(Mapping { source, target, level, function, block });
                    map.len() - 1
                }
            });
        }
        target
    }

    /// Adds a comment on a fault outside any function, and returns its place.
    fn fault(&mut self, mark: &str, fault: &Diagnostic) -> Span {
        let place = self.plain(&format!("{mark} {}", summary(fault)));
        self.view.faults.push((place, fault.span));
        place
    }

    /// Adds a comment of a function, which may tell of the fault at a `token` of the file.
    fn comment(&mut self, placed: Placed<'_>, origin: Origin, line: &str, token: Option<Span>) {
        let place = self.line(placed, origin, line);
        self.view.faults.extend(token.map(|token| (place, token)));
    }

    /// Leaves a blank line, unless nothing has been written.
    fn gap(&mut self) {
        if !self.view.text.is_empty() {
            self.plain("");
        }
    }

    fn push(&mut self, line: &str) -> Span {
        let text = &mut self.view.text;
        let span = Span::new(text.len(), text.len() + line.len());
        text.extend([line, "\n"]);
        span
    }
}

/// A diagnostic on one line: `error[phi-empty]: ...`.
fn summary(fault: &Diagnostic) -> String {
    format!("{}[{}]: {}", fault.severity.name(), fault.code, Printable(&fault.message))
}
