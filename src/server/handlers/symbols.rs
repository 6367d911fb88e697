//! `textDocument/documentSymbol`.

use tower_lsp::ls_types::{DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind};

use crate::ide::{self, Symbol};
use crate::server::request::Request;

const FUNCTION: SymbolKind = SymbolKind::FUNCTION;
/// The protocol has no kind for a label, and every client knows this one.
const BLOCK: SymbolKind = SymbolKind::NAMESPACE;

pub fn symbols(request: &Request) -> DocumentSymbolResponse {
    let functions = ide::outline(&request.snapshot);
    if request.abilities.has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") {
        return DocumentSymbolResponse::Nested(
            functions.into_iter().map(|symbol| nested(request, symbol, FUNCTION)).collect(),
        );
    }
    let mut symbols = Vec::new();
    for function in &functions {
        symbols.push(flat(request, function, None));
        symbols.extend(function.children.iter().map(|block| flat(request, block, Some(function))));
    }
    DocumentSymbolResponse::Flat(symbols)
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
fn flat(request: &Request, symbol: &Symbol, function: Option<&Symbol>) -> SymbolInformation {
    SymbolInformation {
        name: symbol.name.clone(),
        kind: if function.is_some() { BLOCK } else { FUNCTION },
        tags: None,
        deprecated: None,
        location: Location::new(request.uri.clone(), request.positions().range(symbol.span)),
        container_name: function.map(|function| function.name.clone()),
    }
}
