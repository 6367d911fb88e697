//! The functions of a document, and of the whole workspace.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tower_lsp::ls_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind, Uri,
};

use crate::ide::{self, Symbol};
use crate::mir::Printable;
use crate::server::document::{Document, Origin};
use crate::server::positions::{Encoding, Positions};
use crate::server::protocol::{FunctionInfo, Functions};
use crate::server::request::Request;
use crate::server::state::closed::FunctionPlaces;
use crate::server::uri::file_name;

/// Clients ask again as the query grows.
const MAX_WORKSPACE_SYMBOLS: usize = 256;

const FUNCTION: SymbolKind = SymbolKind::FUNCTION;
/// The protocol has no kind for a label, and every client knows this one.
const BLOCK: SymbolKind = SymbolKind::NAMESPACE;

pub fn symbols(request: &Request) -> DocumentSymbolResponse {
    let symbols =
        ide::outline(&request.snapshot).into_iter().map(|symbol| nested(request, symbol, FUNCTION)).collect();
    if request.abilities().nested_symbols {
        DocumentSymbolResponse::Nested(symbols)
    } else {
        flattened(symbols, &request.document.uri)
    }
}

/// For a client that knows no nesting.
pub fn flattened(symbols: Vec<DocumentSymbol>, uri: &Uri) -> DocumentSymbolResponse {
    let flat = |symbol: &DocumentSymbol, container| {
        information(symbol.name.clone(), symbol.kind, Location::new(uri.clone(), symbol.range), container)
    };
    let mut all = Vec::new();
    for parent in &symbols {
        all.push(flat(parent, None));
        all.extend(parent.children.iter().flatten().map(|child| flat(child, Some(parent.name.clone()))));
    }
    DocumentSymbolResponse::Flat(all)
}

#[expect(deprecated, reason = "the struct cannot be built without its `deprecated` field")]
fn nested(request: &Request, symbol: Symbol, kind: SymbolKind) -> DocumentSymbol {
    let children: Vec<_> = symbol.children.into_iter().map(|block| nested(request, block, BLOCK)).collect();
    DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail),
        kind,
        tags: None,
        deprecated: None,
        range: request.positions().range(symbol.span),
        selection_range: request.positions().range(symbol.name_span),
        children: (!children.is_empty()).then_some(children),
    }
}

#[expect(deprecated, reason = "the struct cannot be built without its `deprecated` field")]
fn information(
    name: String,
    kind: SymbolKind,
    location: Location,
    container: Option<String>,
) -> SymbolInformation {
    SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name: container }
}

pub fn functions(request: &Request) -> Functions {
    let errors: Vec<_> =
        request.diagnostics().iter().filter(|found| found.is_error()).map(|error| error.span.start).collect();
    let before = |offset| errors.partition_point(|&start| start < offset);
    let declared = request.document.origin.iter().flat_map(|Origin { files, compile }| {
        let positions = Positions::new(files.text(files.main()), request.abilities().encoding);
        let declared = ide::declared(compile, &request.snapshot, files.main()).into_iter();
        declared.map(move |it| (it.entry.function().name.node.as_str(), positions.range(it.heading)))
    });
    let declared = FxHashMap::from_iter(declared);
    let functions = request.snapshot.functions.iter().map(|entry| FunctionInfo {
        name: entry.function().name.node.to_string(),
        range: request.positions().range(entry.span),
        errors: before(entry.span.end) - before(entry.span.start),
        declaration: declared.get(entry.function().name.node.as_str()).copied(),
    });
    Functions { uri: request.uri(), functions: functions.collect() }
}

/// The functions whose names fit `query`, the best first.
pub fn in_workspace(
    query: &str,
    open: &[Arc<Document>],
    mut files: Vec<(Uri, FunctionPlaces)>,
    encoding: Encoding,
) -> Vec<SymbolInformation> {
    let in_buffers = open.iter().filter_map(|document| {
        let (snapshot, positions) =
            (document.revision.snapshot()?, Positions::new(document.text(), encoding));
        let names = snapshot
            .functions
            .iter()
            .map(|entry| (entry.function().name.node.clone(), positions.range(entry.name_span())));
        Some((document.uri.clone(), names.collect()))
    });
    files.splice(..0, in_buffers);
    let query = query.to_lowercase();
    let all = files.iter().flat_map(|(uri, functions)| functions.iter().map(move |function| (uri, function)));
    let mut found: Vec<_> =
        all.filter_map(|(uri, (name, range))| Some((misfit(&query, name)?, uri, name, range))).collect();
    found.sort_by_key(|&(misfit, ..)| misfit);
    let symbols = found.into_iter().take(MAX_WORKSPACE_SYMBOLS).map(|(_, uri, name, &range)| {
        information(
            Printable(name).to_string(),
            FUNCTION,
            Location::new(uri.clone(), range),
            Some(file_name(uri)),
        )
    });
    symbols.collect()
}

/// A name fits if it has the query's characters in order. It is better in one piece, and if it is short.
fn misfit(query: &str, name: &str) -> Option<(bool, usize)> {
    let name = name.to_lowercase();
    let mut rest = name.chars();
    let fits = !name.trim().is_empty() && query.chars().all(|wanted| rest.any(|char| char == wanted));
    fits.then(|| (!name.contains(query), name.len()))
}
