//! A function: its signature and its size.

use super::MIR;
use crate::analysis::{Analysis, Kind};
use crate::diagnostic::wording::{abridged, counted, listed};
use crate::engine::{FunctionEntry, Snapshot};
use crate::ide::markup::Page;
use crate::mir::{Kinds, Op};

pub fn describe(page: &mut Page, snapshot: &Snapshot, entry: &FunctionEntry) {
    let written = &entry.unit.written;
    let Analysis { function, cfg, defs, .. } = &written.analysis;
    page.fence(MIR, &format!("function {} -> {}", abridged(function.heading()), result(&written.analysis)));

    let insts = function.blocks.iter().map(|block| block.insts.len()).sum();
    let phis = function.insts().filter(|(_, inst)| inst.op.is_phi()).count();
    let sizes =
        [counted(function.blocks.len(), "block"), counted(insts, "instruction"), counted(phis, "PHI")];
    page.paragraph(sizes.join(", "));

    let unread: Vec<_> = function.params.iter().filter(|param| defs.uses(param.id).is_empty()).collect();
    let unreachable = function.blocks.len() - cfg.reverse_postorder().len();
    let errors = written.diagnostics.iter().filter(|fault| fault.is_error()).count();
    let starts_program = snapshot.index.entry().is_some_and(|first| first.name == function.name.node);
    let facts = [
        starts_program.then(|| "The program starts here".to_owned()),
        function.blocks.get(cfg.entry.index()).map(|block| format!("Entry block: {}", block.label)),
        (!unread.is_empty()).then(|| format!("Never reads {}", listed(unread.iter()))),
        (unreachable > 0).then(|| counted(unreachable, "unreachable block")),
        (errors > 0).then(|| page.strong(counted(errors, "error"))),
    ];
    page.list(facts.into_iter().flatten());
}

fn result(analysis: &Analysis) -> Kind {
    let mut result = Kind::default();
    for (_, inst) in
        analysis.cfg.reverse_postorder().iter().flat_map(|&block| analysis.function.insts_in(block))
    {
        if let Op::Return { value } = inst.op {
            result.absorb(&value.map_or(Kinds::NULL.into(), |value| analysis.kind(value.id).clone()));
        }
    }
    result
}
