//! Questions about a place in a source, which its last compile answers: hovers, and `nyllvm/counterparts`.

use anyhow::{Context as _, Result};
use tower_lsp::ls_types::{Hover, Location, Position, Range, Uri};

use super::hover;
use crate::diagnostic::{FileId, FileSpan};
use crate::ide;
use crate::mir::{Site, Span};
use crate::server::alignment::Alignment;
use crate::server::document::Origin;
use crate::server::positions::Positions;
use crate::server::protocol::{Counterparts, CounterpartsParams};
use crate::server::request::Request;
use crate::server::session::Shared;

/// A file of the request's source, whose buffer may have been edited since it was compiled.
pub struct SourceFile<'a> {
    pub origin: &'a Origin,
    pub id: FileId,
    saved: Positions<'a>,
    alignment: Alignment,
}

impl<'a> SourceFile<'a> {
    pub fn named(request: &'a Request, session: &Shared, uri: &Uri) -> Option<Self> {
        let origin = request.document.origin.as_ref()?;
        let id = origin.files.find(uri)?;
        let (text, (typed, abilities)) = (origin.files.text(id), session.typed(uri));
        let alignment = typed.map(|typed| Alignment::new(text, &typed.text)).unwrap_or_default();
        Some(Self { origin, id, saved: Positions::new(text, abilities.encoding), alignment })
    }

    pub fn range(&self, span: Span) -> Range {
        self.alignment.in_buffer(self.saved.range(span))
    }

    /// Nothing on a line that has been edited.
    fn offset(&self, position: Position) -> Option<u32> {
        self.alignment.in_saved(position).map(|saved| self.saved.offset(saved))
    }
}

pub fn hover(request: &Request, file: &SourceFile<'_>, position: Position) -> Option<Hover> {
    let (origin, offset) = (&file.origin.compile, file.offset(position)?);
    let verdicts = request.document.verdicts.as_deref().unwrap_or_default();
    let describe =
        |format| ide::hover_in_source(origin, &request.snapshot, verdicts, (file.id, offset), format);
    hover::converted(request, describe, |span| file.range(span))
}

pub fn counterparts(
    request: &Request,
    session: &Shared,
    params: &CounterpartsParams,
) -> Result<Counterparts> {
    let Origin { files, compile } =
        request.document.origin.as_ref().context("only a source has counterparts")?;
    let (module, positions) = (&request.snapshot, request.positions());
    let found = match SourceFile::named(request, session, &params.uri) {
        Some(file) => file
            .offset(params.position)
            .and_then(|at| ide::Counterparts::of_source(compile, module, file.id, at)),
        None if is_same_document(&params.uri, &request.document.uri) => {
            ide::Counterparts::of_mir(compile, module, positions.offset(params.position))
        }
        None => None,
    };
    let Some(ide::Counterparts { entry, statement, sites }) = found else {
        return Ok(Counterparts::default());
    };
    let located = |FileSpan { file, span }| {
        let uri = files.uri(file);
        Some(Location::new(uri.clone(), SourceFile::named(request, session, uri)?.range(span)))
    };
    let instruction = |site: Site| positions.range(entry.function()[site].span.shifted(entry.span.start));
    Ok(Counterparts {
        function: Some(entry.function().name.node.to_string()),
        statement: statement.and_then(located),
        instructions: sites.into_iter().map(instruction).collect(),
    })
}

/// Clients escape different characters.
fn is_same_document(first: &Uri, second: &Uri) -> bool {
    let parts = |uri: &Uri| (uri.scheme().to_string(), uri.path().decode().to_string_lossy().into_owned());
    parts(first) == parts(second)
}
