//! `textDocument/hover`.

use tower_lsp::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::ide::{self, Format};
use crate::server::request::Request;

pub fn hover(request: &Request, position: Position) -> Option<Hover> {
    let (format, kind) = if request.abilities().prefers_plain_hovers {
        (Format::Plain, MarkupKind::PlainText)
    } else {
        (Format::Markdown, MarkupKind::Markdown)
    };
    let positions = request.positions();
    let hover = ide::hover(&request.snapshot, positions.offset(position), format)?;
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value: hover.text }),
        range: hover.span.map(|span| positions.range(span)),
    })
}
