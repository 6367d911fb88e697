//! `textDocument/hover`.

use tower_lsp::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::ide::{self, Format};
use crate::server::request::Request;

pub fn hover(request: &Request, position: Position) -> Option<Hover> {
    // Formats come in order of preference. A client that lists none predates the list, and reads Markdown.
    let (format, kind) = match request.abilities.get("/textDocument/hover/contentFormat/0").as_str() {
        Some("plaintext") => (Format::Plain, MarkupKind::PlainText),
        _ => (Format::Markdown, MarkupKind::Markdown),
    };
    let positions = request.positions();
    let hover = ide::hover(&request.snapshot, positions.offset(position), format)?;
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value: hover.text }),
        range: hover.span.map(|span| positions.range(span)),
    })
}
