//! Questions about a source's buffer that need no compiler: its outline, and where a `using` leads.

use tower_lsp::ls_types::{
    DocumentSymbol, DocumentSymbolResponse, GotoDefinitionResponse, Location, Position, Range, SymbolKind,
};

use super::symbols::flattened;
use crate::ide::{self, Item, ItemKind};
use crate::server::abilities::Abilities;
use crate::server::positions::Positions;
use crate::server::state::typing::Typed;

pub fn symbols(typed: &Typed, abilities: Abilities) -> Option<DocumentSymbolResponse> {
    let (files, positions) = (typed.files()?, Positions::new(&typed.text, abilities.encoding));
    let items = ide::source_outline(&files.unit.program[files.main()].parse.file);
    let symbols = items.into_iter().map(|item| symbol(item, positions)).collect();
    Some(if abilities.nested_symbols {
        DocumentSymbolResponse::Nested(symbols)
    } else {
        flattened(symbols, &typed.uri)
    })
}

#[expect(deprecated, reason = "the struct cannot be built without its `deprecated` field")]
fn symbol(item: Item, positions: Positions<'_>) -> DocumentSymbol {
    let children = Vec::from_iter(item.children.into_iter().map(|child| symbol(child, positions)));
    DocumentSymbol {
        name: item.name,
        detail: Some(item.detail).filter(|detail| !detail.is_empty()),
        kind: match item.kind {
            ItemKind::Box => SymbolKind::CLASS,
            ItemKind::Interface => SymbolKind::INTERFACE,
            ItemKind::Record | ItemKind::Type => SymbolKind::STRUCT,
            ItemKind::Enum => SymbolKind::ENUM,
            ItemKind::Variant => SymbolKind::ENUM_MEMBER,
            ItemKind::Function => SymbolKind::FUNCTION,
            ItemKind::Method => SymbolKind::METHOD,
            ItemKind::Field => SymbolKind::FIELD,
            ItemKind::Property => SymbolKind::PROPERTY,
            ItemKind::Constant => SymbolKind::CONSTANT,
        },
        tags: None,
        deprecated: None,
        range: positions.range(item.span),
        selection_range: positions.range(item.name_span),
        children: (!children.is_empty()).then_some(children),
    }
}

pub fn definition(typed: &Typed, position: Position, abilities: Abilities) -> Option<GotoDefinitionResponse> {
    let (files, offset) = (typed.files()?, Positions::new(&typed.text, abilities.encoding).offset(position));
    let mut links = files.unit.program.links.iter().filter(|(using, _)| using.file == files.main());
    let &(_, imported) = links.find(|(using, _)| (using.span.start..=using.span.end).contains(&offset))?;
    Some(GotoDefinitionResponse::Array(vec![Location::new(files.uri(imported).clone(), Range::default())]))
}
