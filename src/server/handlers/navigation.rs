//! Definitions, references, highlights and renaming.

use anyhow::Result;
use tower_lsp::ls_types::{
    DocumentHighlight, DocumentHighlightKind, GotoDefinitionResponse, Location, Position,
    PrepareRenameResponse, WorkspaceEdit,
};

use crate::ide::{self, Reference};
use crate::repair::TextEdit;
use crate::server::request::Request;

pub fn definition(request: &Request, position: Position) -> Option<GotoDefinitionResponse> {
    let spans = ide::definitions(&request.snapshot, request.positions().offset(position));
    let locations: Vec<_> = spans.into_iter().map(|span| request.location(span)).collect();
    (!locations.is_empty()).then_some(GotoDefinitionResponse::Array(locations))
}

pub fn references(request: &Request, position: Position, with_definition: bool) -> Vec<Location> {
    let found = ide::references(&request.snapshot, request.positions().offset(position)).into_iter();
    found
        .filter(|found| with_definition || !found.is_definition)
        .map(|found| request.location(found.span))
        .collect()
}

pub fn highlights(request: &Request, position: Position) -> Vec<DocumentHighlight> {
    let positions = request.positions();
    let highlight = |found: Reference| DocumentHighlight {
        range: positions.range(found.span),
        kind: Some(if found.is_definition {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    };
    ide::highlights(&request.snapshot, positions.offset(position)).into_iter().map(highlight).collect()
}

pub fn prepare_rename(request: &Request, position: Position) -> Result<PrepareRenameResponse> {
    let positions = request.positions();
    let span = ide::prepare_rename(&request.snapshot, positions.offset(position))?;
    Ok(PrepareRenameResponse::Range(positions.range(span)))
}

pub fn rename(request: &Request, position: Position, new_name: &str) -> Result<WorkspaceEdit> {
    let (spans, text) = ide::rename(&request.snapshot, request.positions().offset(position), new_name)?;
    Ok(request.workspace_edit(spans.into_iter().map(|span| TextEdit::new(span, &text))))
}
