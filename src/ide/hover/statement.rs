//! A statement of a source: its MIR, the IR of its blocks, and for a variable its PHIs.

use super::{Hover, MIR, instruction, listing};
use crate::diagnostic::FileId;
use crate::diagnostic::wording::counted;
use crate::engine::{CheckedModule, Origin, Validation, Verdict};
use crate::ide::ir::Part;
use crate::ide::markup::{Format, Page};
use crate::ide::statements::Counterparts;
use crate::mir::{Site, Span};

/// What is longer than these belongs in a view.
const MAX_INSTRUCTIONS: usize = 40;
const MAX_BLOCKS: usize = 2;
const MAX_PHIS: usize = 4;

/// The name of a function has its verdict instead, since not every editor shows lenses.
pub fn in_source(
    origin: &Origin,
    module: &CheckedModule,
    verdicts: &[Validation],
    (file, offset): (FileId, u32),
    format: Format,
) -> Option<Hover> {
    let text = &origin.unit.program[file].text;
    let word = word_at(text, offset)?;
    if let Some(judged) =
        verdicts.iter().filter(|it| it.place == Some(file.at(word))).max_by_key(|it| it.reason.is_some())
    {
        return Some(Hover { span: Some(word), text: verdict(judged, Page::new(format)) });
    }
    let Counterparts { entry, statement, sites } = Counterparts::of_source(origin, module, file, offset)?;
    let (statement, analysis, mut page) = (statement?, &entry.unit.written.analysis, Page::new(format));
    let (function, name) = (&analysis.function, &text[word.range()]);
    let places = origin.places.of(function)?;

    let phis = function.insts().filter(|(_, inst)| {
        let variable = inst.dst.filter(|_| inst.op.is_phi()).and_then(|dst| places.variable(dst.id));
        variable.is_some_and(|variable| variable == name) && !text[..word.start as usize].ends_with('.')
    });
    let phis = Vec::from_iter(phis);
    for &(site, inst) in phis.iter().take(MAX_PHIS) {
        page.paragraph(format!("The PHI of {} in {}:", page.code(name), function[site.block].label));
        page.fence(MIR, &listing::clipped(&inst.to_string()));
        instruction::phi_table(&mut page, analysis, site);
    }
    if phis.len() > MAX_PHIS {
        page.paragraph(format!("… and {}", counted(phis.len() - MAX_PHIS, "more PHI")));
    }

    let blocks =
        || sites[..sites.len().min(MAX_INSTRUCTIONS)].chunk_by(|first, next| first.block == next.block);
    let lines = |sites: &[Site]| {
        let insts = sites.iter().map(|&site| listing::clipped(&format!("  {}", function[site])));
        Vec::from_iter([format!("{}:", function[sites[0].block].label)].into_iter().chain(insts))
    };
    let omitted = sites.len().saturating_sub(MAX_INSTRUCTIONS);
    let rest = (omitted > 0).then(|| format!("; … and {}", counted(omitted, "more instruction")));
    page.paragraph("The MIR of this statement:");
    page.fence(MIR, &Vec::from_iter(blocks().flat_map(lines).chain(rest)).join("\n"));
    for sites in blocks().take(MAX_BLOCKS) {
        listing::show(&mut page, entry, Part::Block(function[sites[0].block].label.id));
    }
    Some(Hover { span: Some(if phis.is_empty() { statement.span } else { word }), text: page.finish() })
}

fn verdict(judged: &Validation, mut page: Page) -> String {
    let words = match judged.verdict {
        Verdict::Proved => "proved",
        Verdict::Differs => "miscompiled",
        Verdict::Unknown => "not proved",
    };
    page.paragraph(format!("{} is {}.", page.code(&judged.function), page.strong(words)));
    judged.reason.iter().for_each(|reason| page.paragraph(page.text(reason)));
    page.finish()
}

/// Empty on punctuation, and nothing on a blank.
fn word_at(text: &str, offset: u32) -> Option<Span> {
    let (before, after) = text.split_at_checked(offset as usize)?;
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let first = after.chars().next().filter(|c| !c.is_whitespace())?;
    let start = if is_letter(first) { before.trim_end_matches(is_letter).len() } else { before.len() };
    Some(Span::new(start, text.len() - after.trim_start_matches(is_letter).len()))
}
