//! MIR in compact form, with each fault marked under its token.

use rustc_hash::FxHashMap;

use super::{Origin, View, Writer, summary};
use crate::diagnostic::{Diagnostic, Severity};
use crate::ide::Placed;
use crate::ide::cursor::{Token, for_each_token, locate};
use crate::ide::inlay_hints::ways_in;
use crate::mir::{BlockIdx, Inst, Site, Span};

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
        let place = writer.plain(&format!("; {}", summary(fault)));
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
        let tokens = place.1.filter(|_| !faults.is_empty()).map(|site| token_places(&function[site], line));
        for fault in faults {
            let token =
                tokens.as_ref().and_then(|tokens| tokens.get(&(fault.span.start - placed.span.start)));
            let marked = token.copied().unwrap_or(subject);
            writer.view.diagnostics.push((marked.shifted(start), fault.clone()));
            if fault.severity > Severity::Hint {
                writer.line(placed, Origin { inst: None, ..origin }, &remark(line, marked, fault));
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
        for (site, inst) in function.insts_in(block) {
            let indent = 2 * (usize::from(inst.depth) + 1);
            let line = format!("{:indent$}{inst}", "");
            write(
                Origin { inst: Some(inst.span), ..origin },
                (Some(block), Some(site)),
                &line,
                Span::new(indent, line.len()),
            );
        }
    }
    writer.line(placed, Origin::default(), "}");
}

/// For each value and block that an instruction mentions, by the start of its JSON: its place in `line`.
fn token_places(inst: &Inst, line: &str) -> FxHashMap<u32, Span> {
    let mut words: FxHashMap<&str, Vec<Span>> = FxHashMap::default();
    for word in line.rsplit(|c: char| !c.is_ascii_alphanumeric()) {
        let start = word.as_ptr().addr() - line.as_ptr().addr();
        words.entry(word).or_default().push(Span::new(start, start + word.len()));
    }
    let mut places = FxHashMap::default();
    for_each_token(inst, |token| {
        let word = match token {
            Token::Value(value) => value.to_string(),
            Token::Block(label) => label.to_string(),
            Token::Callee(_) | Token::FunctionName(_) => return,
        };
        places
            .extend(words.get_mut(word.as_str()).and_then(Vec::pop).map(|place| (token.span().start, place)));
    });
    places
}

/// A comment that points at `marked` in the line above it.
fn remark(line: &str, marked: Span, fault: &Diagnostic) -> String {
    if marked.end as usize > LAST_CARET_COLUMN || marked.start == 0 {
        return format!("; {}", summary(fault));
    }
    let (before, token) = (&line[1..marked.start as usize], &line[marked.range()]);
    format!(";{}{} {}", " ".repeat(before.chars().count()), "^".repeat(token.chars().count()), summary(fault))
}
