//! The unoptimised IR, function by function, as hovers show it. A fault in one does not hide the rest.

use rayon::prelude::*;

use super::{Origin, View, Writer, summary};
use crate::diagnostic::Diagnostic;
use crate::engine::FunctionEntry;
use crate::ide::Placed;
use crate::ide::ir::{Part, ShownIr, blocker, place, purpose};
use crate::mir::Printable;
use crate::repair::Repair;

pub fn view(entries: &[FunctionEntry], diagnostics: &[Diagnostic]) -> View {
    let mut writer = Writer::default();
    if entries.is_empty() {
        diagnostics.iter().for_each(|fault| _ = writer.plain(&format!("; {}", summary(fault))));
    }
    let shown: Vec<_> = entries.par_iter().map(ShownIr::of).collect();
    for (entry, ir) in entries.iter().zip(shown) {
        let placed = Placed::of(entry);
        writer.gap();
        for remark in remarks(entry, ir.is_some()) {
            writer.line(placed, Origin::default(), &format!("; {remark}"));
        }
        for line in ir.iter().flat_map(|ir| ir.lines(Part::Whole)) {
            writer.line(placed, Origin { inst: line.inst, ..Origin::block(placed, line.block) }, &line.text);
        }
    }
    writer.view
}

/// What a reader must know about how a function's code differs from its text, a line at a time.
pub fn remarks(entry: &FunctionEntry, has_code: bool) -> Vec<String> {
    let name = Printable(&entry.function().name.node);
    let mut remarks = Vec::new();
    if entry.is_stale {
        remarks.push(format!("{name} is not valid JSON at present; this is its last readable version"));
    }
    if !has_code {
        let cause = blocker(entry).map_or("its errors".to_owned(), |fault| summary(&fault));
        remarks.push(format!("{name} has no IR, since there is no repair for {cause}"));
    } else if let Some(repaired) = entry.unit.repaired() {
        remarks.push(format!("{name} has errors as written; this is the repaired function"));
        remarks.extend(repaired.repairs.iter().map(|Repair { fault, assumption }| {
            format!("  {}{}: {}", fault.code, place(fault), Printable(assumption))
        }));
        let zeros = repaired.synthesized.iter();
        remarks.extend(
            zeros.map(|zero| format!("  synthesized: {} in {}, {}", zero.value, zero.block, purpose(zero))),
        );
    }
    remarks
}
