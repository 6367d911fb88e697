//! An instruction: its compact form, a PHI's inputs or a call's target, and its own IR.

use super::{MIR, definition, function, listing};
use crate::analysis::{Analysis, NewObject, Sources, Target};
use crate::diagnostic::wording::{abridged, counted, listed};
use crate::engine::{FunctionEntry, Snapshot};
use crate::ide::ir::Part;
use crate::ide::markup::Page;
use crate::ide::navigation::callees;
use crate::ide::phi::{self, Row, Status};
use crate::mir::Site;

/// A longer table of PHI inputs keeps its faulty rows first.
const MAX_ROWS: usize = 40;

pub fn describe(page: &mut Page, snapshot: &Snapshot, entry: &FunctionEntry, site: Site) {
    let analysis = &entry.unit.written.analysis;
    let inst = &analysis.function[site];
    page.fence(MIR, &listing::clipped(&inst.to_string()));
    if inst.op.is_phi() {
        phi_table(page, analysis, site);
    }
    if let Some(target) = target(page, analysis, site) {
        page.paragraph(target);
    }
    if let Some(Target::Function(callee)) = analysis.targets.get(site)
        && let Some(callee) = snapshot.function_named(&callee.name)
    {
        function::describe(page, snapshot, callee);
    }
    listing::show(page, entry, Part::Instruction(inst.span));
}

pub fn phi_table(page: &mut Page, analysis: &Analysis, site: Site) {
    let mut rows = phi::rows(analysis, site);
    if rows.is_empty() {
        return page.paragraph(format!(
            "No path leads to {} from another block.",
            analysis.function[site.block].label
        ));
    }
    let omitted = rows.len().saturating_sub(MAX_ROWS);
    if omitted > 0 {
        rows.sort_by_key(|row| row.status == Status::Ok);
        rows.truncate(MAX_ROWS);
    }
    let sources = Sources::new(analysis);
    let really = |value| match analysis.function[site].dst {
        Some(dst) if analysis.defs.origin(value) == dst.id || sources.of(value) == dst.id => {
            format!("{dst} itself, unchanged")
        }
        _ if sources.of(value) == value => String::new(),
        _ => definition(page, analysis, sources.of(value)),
    };
    let cells = |row: &Row| {
        let fault = page.strong(row.status.name());
        let status = match row.status {
            Status::Ok => row.status.name().to_owned(),
            Status::Missing => fault,
            Status::Unavailable => format!("{fault}: not defined on every path to this edge"),
            Status::Stale => format!("{fault}: not a predecessor"),
            Status::Duplicate => format!("{fault}: this edge already has another value"),
        };
        let value = row.value.map(|value| (value.to_string(), definition(page, analysis, value)));
        let (value, defined) = value.unwrap_or_default();
        [row.from.to_string(), value, defined, row.value.map(really).unwrap_or_default(), status]
    };
    let cells: Vec<_> = rows.iter().map(cells).collect();
    if cells.iter().all(|[.., really, _]| really.is_empty()) {
        let cells = cells.into_iter().map(|[from, value, defined, _, status]| [from, value, defined, status]);
        page.table(["From", "Value", "Defined", "Status"], cells.collect());
    } else {
        page.table(["From", "Value", "Defined", "Really", "Status"], cells);
    }
    if omitted > 0 {
        page.paragraph(format!("… and {}", counted(omitted, "more row")));
    }
}

/// What the instruction calls or reads, in a sentence.
fn target(page: &Page, analysis: &Analysis, site: Site) -> Option<String> {
    let code = |name: &str| page.code(abridged(name));
    Some(match analysis.targets.get(site)? {
        Target::Function(_) => "Calls a function of this module:".to_owned(),
        Target::Builtin(builtin) => format!("Calls the built-in function {}.", code(builtin.name())),
        Target::Method { dispatch, .. } => {
            let mut methods: Vec<_> =
                callees(analysis, site).iter().map(|callee| code(&callee.name)).collect();
            methods.extend(
                dispatch.builtins.first().map(|call| format!("the built-in {}", code(call.builtin.name()))),
            );
            match methods.len() {
                0 if dispatch.is_birth() => "Does nothing: the receiver's class has no `birth`.".to_owned(),
                0 => "No method of this module fits, and none is built in: only a plugin box can answer."
                    .to_owned(),
                1 => format!("Calls {}.", methods[0]),
                _ => format!("The receiver chooses among {}.", listed(methods.iter())),
            }
        }
        Target::New(NewObject::Builtin(constructor)) => format!("Makes a built-in {}.", constructor.kind()),
        Target::New(NewObject::User(class)) => format!("Makes a box of this module's class {}.", code(class)),
        Target::New(NewObject::Plugin(class)) => {
            format!("Asks the runtime or a plugin for a new {}.", code(class))
        }
        Target::Runtime { symbol, .. } => format!("Calls {} in Hakorune's runtime.", code(symbol.name)),
        Target::Library { name, .. } => format!("Calls {}, which a library must supply.", code(name)),
        Target::Table(length) => format!("Reads a table of {}.", counted(*length, "element")),
        Target::Type(_) => return None,
        Target::Unknown(name) => format!("Neither this module nor the runtime has {}.", code(name)),
        Target::Conversion(_) => return None,
        Target::ExactField(_, exact) => {
            format!("Stops unless the value fits the field's type, `{}`.", exact.name())
        }
        Target::Indirect => "The callee is not a constant name.".to_owned(),
    })
}
