//! The optimised IR and the assembly. They come from the whole module, as an object does.
//!
//! The optimiser keeps no trace of instructions, so the map has functions, and the blocks whose names survive.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::ir::write_remarks;
use super::{Origin, View, ViewKind, Writer};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};
use crate::emit;
use crate::engine::{FunctionEntry, Snapshot};
use crate::ide::Placed;
use crate::mir::{BlockId, Printable};

/// The optimised IR or the assembly of a module, with each function as it is displayed.
#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub text: String,
    /// The symbol of each function, in module order.
    pub symbols: Vec<String>,
}

pub fn view(
    snapshot: &Snapshot,
    Listing { text, symbols }: &Listing,
    kind: ViewKind,
    only: Option<usize>,
) -> View {
    let positions: FxHashMap<_, _> = symbols.iter().zip(0..snapshot.functions.len()).collect();
    let mut writer = Writer::default();
    let is_other_repaired = |&(position, entry): &(usize, &FunctionEntry)| {
        only.is_some_and(|only| only != position) && entry.unit.repaired().is_some()
    };
    let others = snapshot.functions.iter().enumerate().filter(is_other_repaired);
    let others: Vec<_> = others.map(|(_, entry)| Printable(&entry.function().name.node)).collect();
    if !others.is_empty() {
        writer.plain(&format!(
            "{} compiled together with the repaired {}",
            comment_mark(kind),
            listed(others.iter())
        ));
    }
    let (mut current, mut block) = (None, None);
    for line in text.lines() {
        if let Some(&position) = emit::symbol_defined_by(line).and_then(|symbol| positions.get(&symbol))
            && only.is_none_or(|only| only == position)
        {
            let entry = &snapshot.functions[position];
            (current, block) = (Some(Placed::of(entry)), None);
            write_remarks(&mut writer, comment_mark(kind), entry, true);
        }
        let Some(placed) = current else {
            if only.is_none() {
                writer.plain(line);
            }
            continue;
        };
        if emit::ends_function(line) {
            (current, block) = (None, None);
        } else if let Some(name) = block_name(line, kind) {
            block = mir_block(name);
        }
        writer.line(placed, Origin::block(placed, block), line);
    }
    writer.view
}

pub fn is_possible(snapshot: &Snapshot, diagnostics: &[Diagnostic]) -> bool {
    snapshot.functions.iter().all(|entry| entry.unit.displayed().is_some())
        && !diagnostics.iter().any(|fault| blocks_module(snapshot, fault))
}

/// Whether a fault is the module's own. While text is half typed, the last readable version stands in.
fn blocks_module(snapshot: &Snapshot, fault: &Diagnostic) -> bool {
    if fault.code == Code::JsonSyntax {
        return snapshot.functions.is_empty();
    }
    fault.code == Code::DuplicateFunction
        || fault.is_error() && snapshot.function_at(fault.span.start).is_none()
}

/// Says why the module cannot be compiled.
pub fn obstacles(snapshot: &Snapshot, diagnostics: &[Diagnostic], kind: ViewKind) -> View {
    let (mut writer, mark) = (Writer::default(), comment_mark(kind));
    writer.plain(&format!("{mark} This view needs the whole module, which cannot be compiled:"));
    for fault in diagnostics.iter().filter(|fault| blocks_module(snapshot, fault)) {
        writer.fault(mark, fault);
    }
    for entry in snapshot.functions.iter().filter(|entry| entry.unit.displayed().is_none()) {
        write_remarks(&mut writer, mark, entry, false);
    }
    writer.view
}

fn comment_mark(kind: ViewKind) -> &'static str {
    match kind {
        ViewKind::Asm if cfg!(target_arch = "aarch64") => "//",
        ViewKind::Asm => "#",
        ViewKind::Ir | ViewKind::Optimized | ViewKind::Mir => ";",
    }
}

/// If a line starts a basic block, the block's name in the IR, which may be empty.
fn block_name(line: &str, kind: ViewKind) -> Option<&str> {
    let (label, comment) = line.split_once(':').filter(|_| !line.starts_with(char::is_whitespace))?;
    match kind {
        // `.LBB0_2: # %bb5`, or `# %bb.0: # %bb5` where nothing jumps to it.
        ViewKind::Asm if label.starts_with(".LBB") || label.contains("%bb.") => {
            Some(comment.split_once('%').map_or("", |(_, name)| name.trim_end()))
        }
        ViewKind::Asm => None,
        ViewKind::Ir | ViewKind::Optimized | ViewKind::Mir => Some(label),
    }
}

/// The MIR block behind `bb5` or `bb5.preheader`. A block that was inlined, `bb5.i`, is another function's.
fn mir_block(name: &str) -> Option<BlockId> {
    let mut parts = name.split('.');
    let id = parts.next()?.strip_prefix("bb")?.parse().ok()?;
    let is_inlined = parts.any(|part| part.trim_end_matches(|c: char| c.is_ascii_digit()) == "i");
    (!is_inlined).then_some(BlockId(id))
}
