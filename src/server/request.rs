//! What a handler has to work with: a document as it was when the request came.

use std::sync::Arc;

use tower_lsp::ls_types as lsp;

use super::abilities::Abilities;
use super::diagnostics::Converter;
use super::document::Document;
use super::editor::Editor;
use super::positions::Positions;
use super::settings::Settings;
use crate::diagnostic::Diagnostic;
use crate::engine::Snapshot;
use crate::mir::Span;
use crate::process::Cancellation;
use crate::repair::TextEdit;
use crate::run::profile::Profile;
use crate::sync::lock;

pub struct Request {
    pub document: Arc<Document>,
    pub snapshot: Arc<Snapshot>,
    pub settings: Arc<Settings>,
    pub editor: Editor,
    pub cancellation: Cancellation,
}

impl Request {
    pub fn uri(&self) -> lsp::Uri {
        self.document.uri.clone()
    }

    pub fn abilities(&self) -> Abilities {
        self.editor.abilities
    }

    /// The document's diagnostics, as the user has chosen to see them.
    pub fn diagnostics(&self) -> Arc<[Diagnostic]> {
        self.document.diagnostics(&self.snapshot)
    }

    /// What the last `nyllvm/run` counted, unless the text has changed since.
    pub fn profile(&self) -> Option<Arc<Profile>> {
        let mut documents = [&self.document].into_iter().chain(&self.document.twin);
        documents.find_map(|document| lock(&document.profile).clone())
    }

    pub fn positions(&self) -> Positions<'_> {
        self.converter().positions
    }

    pub fn location(&self, span: Span) -> lsp::Location {
        lsp::Location::new(self.uri(), self.positions().range(span))
    }

    pub fn converter(&self) -> Converter<'_> {
        Converter::new(&self.document.uri, &self.snapshot.text, self.abilities())
            .with(self.document.source_files())
    }

    pub fn workspace_edit(&self, edits: impl IntoIterator<Item = TextEdit>) -> lsp::WorkspaceEdit {
        let (uri, positions) = (self.uri(), self.positions());
        let edits = edits.into_iter().map(|edit| lsp::TextEdit::new(positions.range(edit.span), edit.text));
        if !self.abilities().versioned_edits {
            return lsp::WorkspaceEdit::new([(uri, edits.collect())].into());
        }
        // With the version, the client can refuse edits of text that has changed since.
        let text_document =
            lsp::OptionalVersionedTextDocumentIdentifier { uri, version: self.document.version };
        let change = lsp::TextDocumentEdit { text_document, edits: edits.map(lsp::OneOf::Left).collect() };
        lsp::WorkspaceEdit {
            document_changes: Some(lsp::DocumentChanges::Edits(vec![change])),
            ..Default::default()
        }
    }

    /// Whether the client has lost interest. Long work should ask now and then.
    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }
}
