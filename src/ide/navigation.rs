//! Definitions and references of values, blocks and functions.

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Token};
use super::{Placed, cfg_section};
use crate::analysis::{Analysis, Signature, Target};
use crate::engine::{FunctionEntry, Snapshot};
use crate::mir::{BlockId, Function, Label, Name, Op, Origin, Site, Span, ValueId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub span: Span,
    pub is_definition: bool,
}

/// Where the thing at `offset` is defined. A faulty value or a method can have several definitions.
pub fn definitions(snapshot: &Snapshot, offset: u32) -> Vec<Span> {
    let Some(cursor) = cursor_on_meaning(snapshot, offset) else { return Vec::new() };
    let found = find(snapshot, &cursor, &[]).into_iter();
    found.filter(|reference| reference.is_definition).map(|reference| reference.span).collect()
}

/// Every mention of the thing at `offset`, in file order.
pub fn references(snapshot: &Snapshot, offset: u32) -> Vec<Reference> {
    cursor_on_meaning(snapshot, offset)
        .map_or_else(Vec::new, |cursor| find(snapshot, &cursor, &snapshot.functions))
}

/// The mentions of the token at `offset` in its own function.
pub fn highlights(snapshot: &Snapshot, offset: u32) -> Vec<Reference> {
    let Some(cursor) = Cursor::new(snapshot, offset).filter(|cursor| cursor.token.is_some()) else {
        return Vec::new();
    };
    let mut found = find(snapshot, &cursor, std::slice::from_ref(cursor.entry));
    found.retain(|reference| cursor.entry.span.range().contains(&(reference.span.start as usize)));
    found
}

/// A mention in the module's `cfg` stands for the block or function that it names.
fn cursor_on_meaning(snapshot: &Snapshot, offset: u32) -> Option<Cursor<'_>> {
    Cursor::new(snapshot, cfg_section::resolve(snapshot, offset).map_or(offset, |(_, meant)| meant))
}

/// Calls are looked for only in `callers`.
fn find(snapshot: &Snapshot, cursor: &Cursor<'_>, callers: &[FunctionEntry]) -> Vec<Reference> {
    let function = &cursor.analysis.function;
    let in_file = |found: Vec<Reference>| {
        found
            .into_iter()
            .map(|reference| Reference { span: cursor.in_file(reference.span), ..reference })
            .collect()
    };
    let mut found: Vec<Reference> = match (cursor.token, cursor.site) {
        (Some(Token::Value(value)), _) => in_file(value_references(function, value.id)),
        (Some(Token::Block(label)), _) => in_file(block_references(function, label.id)),
        (Some(Token::FunctionName(_)), _) => function_references(snapshot, &[&function.name.node], callers),
        // Anywhere else in a call stands for its callee, which a call through a value does not spell out.
        (_, Some(site)) => {
            let names: Vec<_> =
                callees(cursor.analysis, site).into_iter().map(|callee| &callee.name).collect();
            function_references(snapshot, &names, callers)
        }
        (_, None) => Vec::new(),
    };
    found.sort_unstable();
    found.dedup();
    found
}

pub(super) fn value_references(function: &Function, id: ValueId) -> Vec<Reference> {
    let mut found: Vec<_> =
        function.definitions().filter(|value| value.id == id).map(|value| definition(value.span)).collect();
    for (_, inst) in function.insts() {
        inst.op.for_each_use(|used| found.extend((used.id == id).then(|| mention(used.span))));
    }
    found
}

pub(super) fn block_references(function: &Function, id: BlockId) -> Vec<Reference> {
    // The file has one id for all the parts of a block that `while` divides.
    let parts = function.blocks.iter().filter_map(|block| Some((block.label.id, block.part_of?)));
    let wholes: FxHashMap<_, _> = parts.collect();
    let written = |id| wholes.get(&id).copied().unwrap_or(id);
    let is_meant = |label: &Label| written(label.id) == written(id);
    let labels = function.blocks.iter().filter(|block| block.part_of.is_none()).map(|block| block.label);
    let mut found: Vec<_> = labels.filter(is_meant).map(|label| definition(label.span)).collect();
    found.extend(function.entry.filter(is_meant).map(|label| mention(label.span)));
    for (_, inst) in function.insts().filter(|(_, inst)| inst.origin == Origin::Written) {
        inst.op.for_each_label(|label| found.extend(is_meant(&label).then(|| mention(label.span))));
    }
    found
}

fn function_references(snapshot: &Snapshot, names: &[&Name], callers: &[FunctionEntry]) -> Vec<Reference> {
    let defined = names.iter().filter_map(|name| snapshot.function_named(name)).map(Placed::of);
    let mut found: Vec<_> =
        defined.map(|callee| definition(callee.in_file(callee.analysis.function.name.span))).collect();
    let calls = callers.iter().flat_map(calls).filter(|(callee, _)| names.contains(callee));
    found.extend(calls.map(|(_, span)| mention(span)));
    found
}

/// Each function of the module that `caller` can call, with the token that says so, in file order.
pub fn calls(caller: &FunctionEntry) -> Vec<(&Name, Span)> {
    let (caller, mut found) = (Placed::of(caller), Vec::new());
    if caller.is_stale {
        return found;
    }
    for (site, _) in caller.analysis.targets.iter() {
        let inst = &caller.analysis.function[site];
        if !matches!(inst.op, Op::Call { .. }) {
            continue;
        }
        let span = inst.target_span();
        found.extend(
            callees(caller.analysis, site).into_iter().map(|callee| (&callee.name, caller.in_file(span))),
        );
    }
    found.sort_by_key(|&(_, span)| span);
    found
}

/// The functions that the call at `offset` can call, or else the function around it.
pub fn functions_at(snapshot: &Snapshot, offset: u32) -> Vec<&FunctionEntry> {
    let Some(cursor) = Cursor::new(snapshot, offset) else { return Vec::new() };
    let callees = cursor.site.map(|site| callees(cursor.analysis, site)).unwrap_or_default();
    let called: Vec<_> = callees.iter().filter_map(|callee| snapshot.function_named(&callee.name)).collect();
    if called.is_empty() { vec![cursor.entry] } else { called }
}

/// The functions of the module that the instruction at `site` can call.
pub(super) fn callees(analysis: &Analysis, site: Site) -> Vec<&Signature> {
    match (analysis.targets.get(site), &analysis.function[site].op) {
        (Some(Target::Function(callee)), _) => vec![callee],
        (Some(Target::Method { dispatch, .. }), Op::Call { callee, args, .. }) => {
            let Some((receiver, _)) = Target::split_receiver(callee, args) else { return Vec::new() };
            let receiver = analysis.kind(receiver.id);
            let fits = |class: &Name| {
                dispatch.may_be_overridden(receiver)
                    && receiver.class.as_ref().is_none_or(|known| known == class)
            };
            dispatch
                .overrides
                .iter()
                .filter(|(class, _)| fits(class))
                .map(|(_, method)| &*method.callee)
                .collect()
        }
        _ => Vec::new(),
    }
}

fn definition(span: Span) -> Reference {
    Reference { span, is_definition: true }
}

fn mention(span: Span) -> Reference {
    Reference { span, is_definition: false }
}
