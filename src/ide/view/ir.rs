//! The unoptimised IR, function by function, as hovers show it. A fault in one does not hide the rest.

use rayon::prelude::*;

use super::{Origin, View, Writer, summary};
use crate::diagnostic::Diagnostic;
use crate::engine::FunctionEntry;
use crate::ide::Placed;
use crate::ide::ir::{Part, ShownIr, blocker, place, purpose};
use crate::mir::{Printable, Span};
use crate::repair::Repair;

pub fn view(entries: &[FunctionEntry], diagnostics: &[Diagnostic]) -> View {
    let mut writer = Writer::default();
    if entries.is_empty() {
        diagnostics.iter().for_each(|fault| _ = writer.fault(";", fault));
    }
    let shown: Vec<_> = entries.par_iter().map(ShownIr::of).collect();
    for (entry, ir) in entries.iter().zip(shown) {
        let placed = Placed::of(entry);
        writer.gap();
        write_remarks(&mut writer, ";", entry, ir.is_some());
        for line in ir.iter().flat_map(|ir| ir.lines(Part::Whole)) {
            writer.line(placed, Origin { inst: line.inst, ..Origin::block(placed, line.block) }, &line.text);
        }
    }
    writer.view
}

/// What a reader must know about how a function's code differs from its text, as comments after `mark`.
pub(super) fn write_remarks(writer: &mut Writer, mark: &str, entry: &FunctionEntry, has_code: bool) {
    let (name, placed) = (Printable(&entry.function().name.node), Placed::of(entry));
    let mut remark = |text: String, token: Option<Span>| {
        writer.comment(placed, Origin::default(), &format!("{mark} {text}"), token);
    };
    if entry.is_stale {
        remark(format!("{name} is not valid JSON at present; this is its last readable version"), None);
    }
    if !has_code {
        let fault = blocker(entry);
        let cause = fault.as_ref().map_or("its errors".to_owned(), summary);
        remark(
            format!("{name} has no IR, since there is no repair for {cause}"),
            fault.map(|fault| fault.span),
        );
    } else if let Some(repaired) = entry.unit.repaired() {
        remark(format!("{name} has errors as written; this is the repaired function"), None);
        for Repair { fault, assumption, .. } in &repaired.repairs {
            let text = format!("  {}{}: {}", fault.code, place(fault), Printable(assumption));
            remark(text, Some(placed.in_file(fault.span)));
        }
        for zero in &repaired.synthesized {
            remark(format!("  synthesized: {} in {}, {}", zero.value, zero.block, purpose(zero)), None);
        }
    }
}
