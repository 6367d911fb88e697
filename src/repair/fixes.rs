//! Repairs as edits of a file: the choices for one fault, or everything that a policy allows.

use std::sync::Arc;

use rayon::prelude::*;

use super::draft::Draft;
use super::plan::{Planner, Proposal};
use super::session::{STAGES, blocker};
use super::termination::Stuck;
use super::text::{FunctionText, TextEdit, cfg_edits};
use super::{Policy, Repair, edit, phi_inputs, read_back, repair, ssa};
use crate::analysis::{Analysis, ModuleIndex};
use crate::check::Checked;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Function, Span};
use crate::read::spelling::nearest_op;

/// A checked function, and its place in the file.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub span: Span,
    pub written: &'a Checked,
}

/// One way to mend one fault.
#[derive(Debug)]
pub struct QuickFix {
    pub title: String,
    pub is_safe: bool,
    /// With spans of the file, in order.
    pub edits: Vec<TextEdit>,
}

/// The ways to mend `fault`, the preferred one first. Its spans count from the start of the function.
pub fn quick_fixes(file: &str, subject: Subject<'_>, fault: &Diagnostic) -> Vec<QuickFix> {
    if fault.code == Code::UnknownOp {
        return Vec::from_iter(respell_op(file, fault.span.shifted(subject.span.start)));
    }
    let function = &*subject.written.analysis.function;
    let Some(text) = FunctionText::new(file, subject.span, function) else { return Vec::new() };
    let fix = |title, is_safe: bool, mut draft: Draft| {
        draft.finish(function);
        if !is_safe && !subject.written.analysis.loops.headers().is_empty() {
            let repaired = Analysis::new(Arc::new(draft.function.clone()), &ModuleIndex::default());
            if Stuck::in_function(&repaired, &draft.former_names()).blames(function, fault) {
                return None;
            }
        }
        let mut edits = text.edits(&draft.function, &draft.renamed.into_iter().collect());
        if !read_back::function(file, subject.span, &edits, &draft.function) {
            return None;
        }
        edits.extend(faithful_cfg_edits(file, &[(function, &draft.function)])?);
        edits.sort_by_key(|edit| edit.span);
        Some(QuickFix { title, is_safe, edits })
    };

    let planner = Planner::new(&subject.written.analysis, true);
    let stages = STAGES.iter().filter(|&&(code, ..)| code == fault.code);
    let local = |proposal: Proposal| {
        let mut draft = Draft::new(function);
        edit::apply(&mut draft, proposal.edits);
        fix(proposal.title, proposal.is_safe, draft)
    };
    let mut fixes: Vec<_> =
        stages.flat_map(|(_, _, propose)| propose(&planner, &[fault])).flatten().filter_map(local).collect();
    // Inputs that are surely crossed are both wrong, and rebuilding a value would mend only one.
    let is_crossed = fault.code == Code::PhiIncomingNotDominated && fixes.iter().any(|fix| fix.is_safe);
    if let Some(variable) =
        ssa::variable_of(fault).filter(|_| !is_crossed && blocker(subject.written).is_none())
    {
        let mut draft = Draft::new(function);
        let title = ssa::rebuild(&mut draft, &[variable])[&variable].title();
        fixes.extend(fix(title, false, draft));
        fixes.extend(phi_inputs::replacements(&planner, fault).into_iter().filter_map(local));
    }
    fixes
}

fn respell_op(file: &str, span: Span) -> Option<QuickFix> {
    let op = nearest_op(&serde_json::from_str::<String>(file.get(span.range())?).ok()?)?;
    let edits = vec![TextEdit::new(span, format!("\"{op}\""))];
    Some(QuickFix { title: format!("Change the op to `{op}`"), is_safe: false, edits })
}

/// The repairs of many functions, as edits of their file.
#[derive(Debug, Default)]
pub struct FileFix {
    /// With spans of the file, in order.
    pub edits: Vec<TextEdit>,
    /// With spans of the file, in order.
    pub repairs: Vec<Repair>,
    /// False if a repair was left out, because its edits did not read back as it was meant.
    pub is_complete: bool,
}

/// Makes every repair that `policy` allows.
pub fn fix_all(file: &str, subjects: &[Subject<'_>], index: &ModuleIndex, policy: Policy) -> FileFix {
    let invalid = subjects.par_iter().filter(|subject| subject.written.verified().is_none());
    let fixed = invalid.filter_map(|subject| {
        let repaired =
            Some(repair(subject.written, index, policy)).filter(|repaired| !repaired.repairs.is_empty())?;
        let text = FunctionText::new(file, subject.span, &subject.written.analysis.function)?;
        let function = &repaired.checked.analysis.function;
        let edits = text.edits(function, &repaired.originals);
        Some(read_back::function(file, subject.span, &edits, function).then_some((subject, edits, repaired)))
    });
    let fixed: Vec<_> = fixed.collect();
    let pairs = fixed.iter().flatten().map(|(subject, _, repaired)| {
        (&*subject.written.analysis.function, &*repaired.checked.analysis.function)
    });
    let Some(edits) = faithful_cfg_edits(file, &pairs.collect::<Vec<_>>()) else { return FileFix::default() };
    let mut fix = FileFix { edits, repairs: Vec::new(), is_complete: fixed.iter().all(Option::is_some) };
    for (subject, edits, repaired) in fixed.into_iter().flatten() {
        let in_file = |repair: Repair| Repair { fault: repair.fault.shifted(subject.span.start), ..repair };
        fix.edits.extend(edits);
        fix.repairs.extend(repaired.repairs.into_iter().map(in_file));
    }
    fix.edits.sort_by_key(|edit| edit.span);
    fix
}

/// For pairs of a function as written and its repair.
fn faithful_cfg_edits(file: &str, pairs: &[(&Function, &Function)]) -> Option<Vec<TextEdit>> {
    let edits = cfg_edits(file, pairs);
    read_back::cfg(file, &edits, pairs).then_some(edits)
}
