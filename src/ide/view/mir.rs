//! MIR in compact form, with each fault marked under its token.

use rustc_hash::FxHashMap;

use super::{Origin, View, Writer, summary};
use crate::diagnostic::{Diagnostic, Severity};
use crate::ide::Placed;
use crate::ide::cursor::locate;
use crate::ide::inlay_hints::ways_in;
use crate::mir::{BlockIdx, Printable, Site, Span};

const INDENT: usize = 2;
/// Past this column a fault's carets would be out of sight, and cost a long line each.
const LAST_CARET_COLUMN: usize = 120;

/// `diagnostics` are those of the whole file. A view of the whole file shows those outside any function too.
pub fn mir_view(functions: &[Placed<'_>], diagnostics: &[Diagnostic], is_whole_file: bool) -> View {
    let mut writer = Writer::default();
    let is_outside = |fault: &&Diagnostic| {
        let next = functions.partition_point(|placed| placed.span.end <= fault.span.start);
        is_whole_file && functions.get(next).is_none_or(|placed| fault.span.start < placed.span.start)
    };
    for fault in diagnostics.iter().filter(is_outside) {
        let place = writer.fault(";", fault);
        writer.view.diagnostics.push((place, fault.clone()));
    }
    for &placed in functions {
        writer.gap();
        write_function(&mut writer, placed, placed.faults(diagnostics));
    }
    writer.view
}

fn write_function(writer: &mut Writer, placed: Placed<'_>, faults: &[Diagnostic]) {
    let function = &placed.analysis.function;
    let reading = placed.reading(faults);
    let mut by_place: FxHashMap<(Option<BlockIdx>, Option<Site>), Vec<&Diagnostic>> = FxHashMap::default();
    for fault in faults {
        let place = if placed.is_stale {
            (None, None)
        } else {
            locate(function, fault.span.start - placed.span.start)
        };
        by_place.entry(place).or_default().push(fault);
    }
    // `subject` is the part of the line to mark where a fault has no token of its own.
    let mut write = |origin: Origin, place: (_, Option<Site>), line: &str, subject: Span| {
        let start = writer.line(placed, origin, line).start;
        let faults = by_place.remove(&place).unwrap_or_default();
        let tokens: FxHashMap<_, _> = match place.1 {
            Some(site) if !faults.is_empty() => reading.line(site).tokens.into_iter().collect(),
            _ => FxHashMap::default(),
        };
        for fault in faults {
            let token = tokens.get(&fault.span.relative_to(placed.span.start));
            let marked = token.map_or(subject, |token| token.shifted(INDENT as u32));
            writer.view.diagnostics.push((marked.shifted(start), fault.clone()));
            if fault.severity > Severity::Hint {
                writer.comment(
                    placed,
                    Origin { inst: None, ..origin },
                    &remark(line, marked, fault),
                    Some(fault.span),
                );
            }
        }
    };

    let heading = format!("function {} {{", function.heading());
    write(
        Origin::default(),
        (None, None),
        &heading,
        Span::new("function ".len(), heading.len() - " {".len()),
    );
    for block in function.block_indices() {
        let label = function[block].label;
        let origin = Origin { block: Some((label.id, function[block].span)), inst: None };
        let line = format!("{label}:  ; {}", ways_in(placed.analysis, block));
        write(origin, (Some(block), None), &line, Span::new(0, label.to_string().len()));
        for (site, inst) in function.insts_in(block).filter(|&(site, _)| reading.shows(site)) {
            let variable = inst.dst.and_then(|dst| function.variables.get(&dst.id));
            let variable = variable.map(|name| format!("  ; {}", Printable(name))).unwrap_or_default();
            let line = format!("{:INDENT$}{}{variable}", "", reading.line(site).text);
            write(
                Origin { inst: Some(inst.span), ..origin },
                (Some(block), Some(site)),
                &line,
                Span::new(INDENT, line.len()),
            );
        }
    }
    writer.line(placed, Origin::default(), "}");
}

/// A comment that points at `marked` in the line above it.
fn remark(line: &str, marked: Span, fault: &Diagnostic) -> String {
    if marked.end as usize > LAST_CARET_COLUMN || marked.start == 0 {
        return format!("; {}", summary(fault));
    }
    let (before, token) = (&line[1..marked.start as usize], &line[marked.range()]);
    format!(";{}{} {}", " ".repeat(before.chars().count()), "^".repeat(token.chars().count()), summary(fault))
}
