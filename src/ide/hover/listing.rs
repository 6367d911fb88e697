//! The IR in a hover, or the reason why there is none.

use crate::diagnostic::wording::counted;
use crate::engine::FunctionEntry;
use crate::ide::ir::{Part, ShownIr, blocker};
use crate::ide::markup::Page;

/// What is longer than these belongs in a view.
const MOST_LINES: usize = 200;
const MOST_COLUMNS: usize = 400;

pub fn show(page: &mut Page, entry: &FunctionEntry, part: Part) {
    let Some(ir) = ShownIr::of(entry) else { return explain_absence(page, entry) };
    let mut lines = ir.lines(part);
    let indent = if matches!(part, Part::Instruction(_)) { "  " } else { "" };
    let shown = lines.by_ref().take(MOST_LINES);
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

fn explain_absence(page: &mut Page, entry: &FunctionEntry) {
    let cause = blocker(entry).map_or("the function has errors".to_owned(), |fault| {
        let place = fault.place.block.map_or(String::new(), |block| format!(" in {block}"));
        format!("there is no repair for {}{place}: {}", page.code(fault.code), page.text(&fault.message))
    });
    page.paragraph(format!("{}, since {cause}.", page.strong("No IR")));
}

pub fn clipped(line: &str) -> String {
    match line.char_indices().nth(MOST_COLUMNS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
