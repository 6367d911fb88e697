//! `textDocument/hover`.

use tower_lsp::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position, Range};

use crate::ide::{self, Format};
use crate::mir::Span;
use crate::server::request::Request;

pub fn hover(request: &Request, position: Position) -> Option<Hover> {
    let positions = request.positions();
    let describe = |format| ide::hover(&request.snapshot, positions.offset(position), format);
    converted(request, describe, |span| positions.range(span))
}

/// A hover in the format that the client prefers.
pub fn converted(
    request: &Request,
    describe: impl FnOnce(Format) -> Option<ide::Hover>,
    range: impl FnOnce(Span) -> Range,
) -> Option<Hover> {
    let (format, kind) = if request.abilities().prefers_plain_hovers {
        (Format::Plain, MarkupKind::PlainText)
    } else {
        (Format::Markdown, MarkupKind::Markdown)
    };
    let hover = describe(format)?;
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value: hover.text }),
        range: hover.span.map(range),
    })
}
