//! One compiled function beside its source: from an instruction to a statement, and back.

use std::sync::Arc;

use super::pairing::{Bond, Pairing, Partner};
use crate::diagnostic::FileSpan;
use crate::imports::{File, Program};
use crate::mir::{Function, Name, Site, Span, ValueId};
use crate::reference::Translated;
use crate::syntax::{SyntaxKind, span_of};

pub struct FunctionPlaces {
    pub compiled: Arc<Function>,
    pub reference: Arc<Function>,
    pub pairing: Pairing,
    /// All of the function's text.
    pub at: FileSpan,
    file: Arc<File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// Of a statement that holds others, only the part before its block.
    pub statement: FileSpan,
    /// False if the instruction has no counterpart, and this is the place of a neighbour.
    pub is_exact: bool,
}

impl FunctionPlaces {
    pub(super) fn new(compiled: &Arc<Function>, translated: &Translated, program: &Program) -> Self {
        Self {
            compiled: Arc::clone(compiled),
            reference: Arc::clone(&translated.function),
            pairing: Pairing::new(compiled, &translated.function),
            at: translated.at,
            file: Arc::clone(&program.files[translated.at.file.index()]),
        }
    }

    pub fn spot(&self, site: Site) -> Option<Spot> {
        let Partner { site, bond } = self.pairing.partner(site)?;
        let span = self.reference[site].span.shifted(self.at.span.start);
        let statement = self.at.file.at(self.statement(span).unwrap_or(span));
        Some(Spot { statement, is_exact: bond != Bond::Near })
    }

    /// The variable that `value` is a version of.
    pub fn variable(&self, value: ValueId) -> Option<&Name> {
        self.pairing.variable(value)
    }

    /// The variable that the source reads where the instruction at `site` has `value`. Miswired, it holds another.
    pub fn variable_read(&self, site: Site, value: ValueId) -> Option<&Name> {
        let read = self.pairing.read(site, value).and_then(|read| self.reference.variables.get(&read.id));
        read.or_else(|| self.variable(value))
    }

    /// The instructions of the innermost statement that holds a byte of the function's file, in file order.
    pub fn sites_at(&self, offset: u32) -> Vec<Site> {
        let Some(statement) = self.statement(Span { start: offset, end: offset + 1 }) else {
            return Vec::new();
        };
        let sites = self.compiled.insts().map(|(site, _)| site);
        sites.filter(|&site| self.spot(site).is_some_and(|spot| spot.statement.span == statement)).collect()
    }

    /// The run of a statement's own text that `span` begins in: `loop(i < n)`, or `else if i == 0`, or a `}`.
    fn statement(&self, span: Span) -> Option<Span> {
        let statement = self.file.parse.statement_around(span)?;
        let blocks =
            statement.children().filter(|child| child.kind() == SyntaxKind::Block).map(|it| span_of(&it));
        let mut own = span_of(&statement);
        for block in blocks {
            if block.end <= span.start {
                own.start = block.end;
            } else if block.start > span.start {
                own.end = block.start;
                break;
            } else {
                return Some(Span { start: span.start, end: span.start + 1 });
            }
        }
        Some(super::lines::trimmed(&self.file.text, own.range()))
    }
}
