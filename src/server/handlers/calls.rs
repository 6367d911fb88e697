//! The call hierarchy.

use rustc_hash::FxHashMap;
use tower_lsp::ls_types::{
    CallHierarchyIncomingCall, CallHierarchyItem, CallHierarchyOutgoingCall, Position, Range, SymbolKind,
};

use crate::engine::FunctionEntry;
use crate::ide;
use crate::mir::Printable;
use crate::server::request::Request;

pub fn prepare(request: &Request, position: Position) -> Option<Vec<CallHierarchyItem>> {
    let functions = ide::functions_at(&request.snapshot, request.positions().offset(position));
    (!functions.is_empty()).then(|| functions.into_iter().map(|entry| item(request, entry)).collect())
}

pub fn incoming(request: &Request, callee: &CallHierarchyItem) -> Vec<CallHierarchyIncomingCall> {
    let calls_from = |caller| {
        let calls = ide::calls(caller).into_iter().filter(|(name, _)| *name == name_of(callee));
        let from_ranges: Vec<_> = calls.map(|(_, span)| request.positions().range(span)).collect();
        (!from_ranges.is_empty())
            .then(|| CallHierarchyIncomingCall { from: item(request, caller), from_ranges })
    };
    request.snapshot.functions.iter().filter_map(calls_from).collect()
}

/// In the order of each callee's first call.
pub fn outgoing(request: &Request, caller: &CallHierarchyItem) -> Vec<CallHierarchyOutgoingCall> {
    let mut by_callee: FxHashMap<_, Vec<Range>> = FxHashMap::default();
    for (callee, span) in request.snapshot.function_named(name_of(caller)).into_iter().flat_map(ide::calls) {
        by_callee.entry(callee).or_default().push(request.positions().range(span));
    }
    let calls = by_callee.into_iter().filter_map(|(callee, from_ranges)| {
        Some(CallHierarchyOutgoingCall {
            to: item(request, request.snapshot.function_named(callee)?),
            from_ranges,
        })
    });
    let mut calls: Vec<_> = calls.collect();
    calls.sort_by_key(|call| (call.from_ranges[0].start, call.to.range.start));
    calls
}

/// An item goes by its name, so that it outlives edits and recompiles.
fn item(request: &Request, entry: &FunctionEntry) -> CallHierarchyItem {
    let name = &entry.function().name.node;
    CallHierarchyItem {
        name: Printable(name).to_string(),
        kind: SymbolKind::FUNCTION,
        tags: None,
        detail: None,
        uri: request.uri(),
        range: request.positions().range(entry.span),
        selection_range: request.positions().range(entry.name_span()),
        data: Some(name.as_str().into()),
    }
}

fn name_of(item: &CallHierarchyItem) -> &str {
    item.data.as_ref().and_then(|name| name.as_str()).unwrap_or(&item.name)
}
