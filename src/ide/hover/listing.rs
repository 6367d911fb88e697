//! The IR in a hover, or the reason why there is none.

use crate::diagnostic::wording::{counted, listed};
use crate::engine::FunctionEntry;
use crate::ide::ir::{Part, ShownIr, blocker, place, purpose};
use crate::ide::markup::Page;
use crate::repair::{Repair, Repaired};

/// What is longer than these belongs in a view.
const MAX_LINES: usize = 200;
const MAX_COLUMNS: usize = 400;
const MAX_REPAIRS: usize = 4;

pub fn show(page: &mut Page, entry: &FunctionEntry, part: Part) {
    let Some(ir) = ShownIr::of(entry) else { return explain_absence(page, entry) };
    if let Some(repaired) = ir.repaired {
        explain_repairs(page, repaired, part);
    }
    let mut lines = ir.lines(part);
    let indent = if matches!(part, Part::Instruction(_)) { "  " } else { "" };
    let shown = lines.by_ref().take(MAX_LINES);
    let mut text: Vec<_> =
        shown.map(|line| clipped(line.text.strip_prefix(indent).unwrap_or(&line.text))).collect();
    let omitted = lines.count();
    if omitted > 0 {
        text.push(format!("; … and {}", counted(omitted, "more line")));
    }
    match text.is_empty() {
        true => page.paragraph("This produces no IR."),
        false => page.fence("llvm", &text.join("\n")),
    }
}

fn explain_repairs(page: &mut Page, repaired: &Repaired, part: Part) {
    page.paragraph(format!(
        "{}, since it has errors as written:",
        page.strong("IR of the repaired function")
    ));
    let is_here = |repair: &&Repair| match part {
        Part::Whole => true,
        Part::Block(id) => repair.fault.place.block == Some(id),
        Part::Instruction(span) => span.range().contains(&(repair.fault.span.start as usize)),
    };
    let elsewhere = repaired.repairs.iter().filter(|repair| !is_here(repair));
    let repairs = repaired.repairs.iter().filter(is_here).chain(elsewhere).take(MAX_REPAIRS);
    let mut items: Vec<_> = repairs
        .map(|Repair { fault, assumption }| {
            format!("{}{}: {}", page.code(fault.code), place(fault), page.text(assumption))
        })
        .collect();
    let omitted = repaired.repairs.len() - items.len();
    items.extend((omitted > 0).then(|| format!("… and {}", counted(omitted, "more repair"))));
    if !repaired.synthesized.is_empty() {
        let zeros = repaired
            .synthesized
            .iter()
            .map(|zero| format!("{} in {} ({})", zero.value, zero.block, purpose(zero)));
        items.push(format!("{} {}", page.strong("Synthesized:"), listed(zeros)));
    }
    page.list(items);
}

fn explain_absence(page: &mut Page, entry: &FunctionEntry) {
    let cause = blocker(entry).map_or("the function has errors".to_owned(), |fault| {
        format!(
            "there is no repair for {}{}: {}",
            page.code(fault.code),
            place(&fault),
            page.text(&fault.message)
        )
    });
    page.paragraph(format!("{}, since {cause}.", page.strong("No IR")));
}

pub fn clipped(line: &str) -> String {
    match line.char_indices().nth(MAX_COLUMNS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
