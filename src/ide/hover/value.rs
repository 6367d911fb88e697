//! A value: its definition, its kind and the reason for it, and what it is a copy of.

use super::{MIR, definition, instruction, listing};
use crate::analysis::{Analysis, Def, Target};
use crate::diagnostic::NoteKind;
use crate::diagnostic::wording::{MAX_LISTED, abridged, counted, listed};
use crate::ide::cursor::Cursor;
use crate::ide::markup::Page;
use crate::mir::{Constant, Op, Operand, Site, ValueId, without_result};

pub fn describe(page: &mut Page, cursor: &Cursor<'_>, value: Operand) {
    let analysis = cursor.analysis;
    let Analysis { function, defs, .. } = analysis;
    // On the `dst` of a second definition, that is the one to describe.
    let here = cursor.site.filter(|&site| function[site].dst == Some(value));
    let Some(def) = defs.get(value.id) else {
        return page.paragraph(format!("{} is never defined in this function.", page.strong(value)));
    };
    let site = here.or(def.site());
    let place = match (site, def) {
        (Some(site), _) => {
            page.fence(MIR, &listing::clipped(&function[site].to_string()));
            format!("is defined in {}", function[site.block].label)
        }
        (None, _) => {
            page.fence(MIR, &format!("function {}", abridged(function.heading())));
            format!("is {}", definition(page, analysis, value.id))
        }
    };
    let readers = counted(defs.uses(value.id).len(), "instruction");
    page.paragraph(format!("{} {place}, and is read by {readers}.", page.strong(value)));

    let kind = page.code(abridged(analysis.kind(value.id)));
    let facts = [
        Some(format!("Kind: {kind}, because {}", reason(page, analysis, value.id, def))),
        origin(page, analysis, value.id),
        defs.is_redefined(value.id).then(|| page.strong("It is defined more than once")),
    ];
    page.list(facts.into_iter().flatten());
    if let Some(absence) = absence(page, cursor, value) {
        page.paragraph(absence);
    }
    if let Some(site) = site.filter(|&site| function[site].op.is_phi()) {
        instruction::phi_table(page, analysis, site);
    }
}

/// The chain of copies that leads to a value, and the instruction at its far end.
fn origin(page: &Page, analysis: &Analysis, value: ValueId) -> Option<String> {
    let origin = Some(analysis.defs.origin(value)).filter(|&origin| origin != value)?;
    let source = |&copy: &ValueId| {
        let Op::Copy { src } = analysis.function[analysis.defs.get(copy)?.site()?].op else { return None };
        (src.id != origin).then_some(src.id)
    };
    let copies = std::iter::successors(Some(value), source).take(MAX_LISTED + 1);
    let mut chain: Vec<_> = copies.map(|copy| copy.to_string()).collect();
    if let Some(last) = chain.get_mut(MAX_LISTED) {
        "…".clone_into(last);
    }
    Some(format!("Origin: {} ← {origin}, from {}", chain.join(" ← "), definition(page, analysis, origin)))
}

/// Why the value cannot be read under the cursor, as the checks found.
fn absence(page: &Page, cursor: &Cursor<'_>, value: Operand) -> Option<String> {
    let faults = &cursor.entry.unit.written.diagnostics;
    let first = faults.partition_point(|fault| fault.span < value.span);
    let mut here = faults[first..].iter().take_while(|fault| fault.span == value.span);
    let fault = here.find(|fault| fault.is_error() && fault.place.value == Some(value.id))?;
    let evidence = fault.notes.iter().find(|note| note.kind == NoteKind::Evidence).map(|note| &note.text);
    let evidence = evidence.map_or(String::new(), |note| format!("; {}", page.text(note)));
    Some(format!("{} {}{evidence}.", page.strong("Here:"), page.text(&fault.message)))
}

fn reason(page: &Page, analysis: &Analysis, value: ValueId, def: Def) -> String {
    let Some(site) = def.site() else { return "a parameter can be anything that a caller passes".to_owned() };
    if !analysis.cfg.is_reachable(site.block) {
        return "its block never runs".to_owned();
    }
    if analysis.defs.is_redefined(value) {
        return "that covers all of its definitions".to_owned();
    }
    let with_kind = |value: &Operand| format!("{value} ({})", page.text(&abridged(analysis.kind(value.id))));
    match &analysis.function[site].op {
        Op::Const(Constant::Bool(_)) => {
            "it is a constant that is written as, or hinted to be, a bool".to_owned()
        }
        Op::Const(_) => "it is a constant".to_owned(),
        Op::Copy { src } | Op::RefNew { target: src } => format!("it copies {}", with_kind(src)),
        Op::Binary { op, lhs, rhs, .. } => {
            format!("{} gives that for {} and {}", page.code(op), with_kind(lhs), with_kind(rhs))
        }
        Op::Unary { op, src } => format!("{} gives that for {}", page.code(op), with_kind(src)),
        Op::Compare { .. } | Op::TypeCheck { .. } => "it is the result of a test".to_owned(),
        Op::Select { then_value, else_value, .. } => {
            format!("it is {} or {}", with_kind(then_value), with_kind(else_value))
        }
        Op::Phi { inputs, .. } => {
            format!("it merges {}", listed(inputs.iter().map(|input| with_kind(&input.value))))
        }
        Op::TypeCast { src, .. } => format!("the cast lets only that much of {} through", with_kind(src)),
        Op::Call { .. } => call_reason(analysis, site).to_owned(),
        Op::VariantMake { .. } | Op::VariantTag { .. } | Op::StaticLoad { .. } | Op::WeakNew { .. } => {
            "this op always gives that".to_owned()
        }
        Op::Invalid | Op::Closure { .. } | Op::LoopForm | Op::Catch { .. } => {
            "its instruction cannot be compiled".to_owned()
        }
        Op::FieldGet { .. } | Op::VariantProject { .. } | Op::WeakLoad { .. } | Op::Load { .. } => {
            "what is stored can be anything".to_owned()
        }
        without_result!() => "its instruction has no result".to_owned(),
    }
}

fn call_reason(analysis: &Analysis, site: Site) -> &'static str {
    match analysis.targets.get(site) {
        Some(Target::Function(_)) => "a function knows its callees only by their signatures",
        Some(Target::Builtin(_)) => "that is what the built-in function gives",
        Some(Target::Method { .. }) => "that is what the method can give for this receiver",
        Some(Target::New(_)) => "it is a new object",
        Some(Target::Runtime { .. }) => "that is what the runtime's function gives, read with any type hint",
        Some(Target::Library { .. }) => "only a type hint can say what a library returns",
        _ => "the callee is not known",
    }
}
