//! Edits are read back before anyone gets them. They must mean what the repair made in memory.

use super::text::{TextEdit, apply};
use crate::mir::{Function, Op, Span};
use crate::read::{read_function_text, read_module};

/// Whether `edits` turn the function at `span` of `file` into `repaired`.
pub fn function(file: &str, span: Span, edits: &[TextEdit], repaired: &Function) -> bool {
    let text = apply(&file[span.range()], span.start, edits.to_vec());
    read_function_text(&text, 0, &repaired.name.node).is_ok_and(|reread| {
        let reread = Function { recorded_entry: repaired.recorded_entry, ..(*reread.function).clone() };
        meaning(reread) == meaning(repaired.clone())
    })
}

/// Whether the module's `cfg`, after `edits`, gives each of the repaired functions its entry block.
pub fn cfg(file: &str, edits: &[TextEdit], pairs: &[(&Function, &Function)]) -> bool {
    if edits.is_empty() {
        return pairs.iter().all(|(written, repaired)| written.recorded_entry == repaired.recorded_entry);
    }
    let reread = read_module(&apply(file, 0, edits.to_vec()));
    let is_recorded = |repaired: &Function| {
        reread.recorded_entries.get(&repaired.name.node) == repaired.recorded_entry.as_ref()
    };
    !reread.is_unparsed() && pairs.iter().all(|(_, repaired)| is_recorded(repaired))
}

/// A hash of what a function means, without the things that reading it again may change harmlessly.
fn meaning(mut function: Function) -> u64 {
    // A parameter that has no id, and that nothing reads, may be given another.
    function.params.clear();
    // A `terminator` key that comes to follow its equal is read as a repeat.
    for block in &mut function.blocks {
        for inst in &mut block.insts {
            // Only the whole module tells this.
            if let Op::Compare { converts, .. } = &mut inst.op {
                converts.handles = false;
            }
        }
        block.insts.dedup_by(|next, last| last.ends_block() && last.to_string() == next.to_string());
    }
    function.fingerprint()
}
