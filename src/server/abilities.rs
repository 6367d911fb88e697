//! What the client has said that it can do, read once.

use tower_lsp::ls_types::{ClientCapabilities, DiagnosticTag, MarkupKind};

use super::positions::Encoding;

#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub related_information: bool,
    pub faded_diagnostics: bool,
    pub prefers_plain_hovers: bool,
    pub snippets: bool,
    pub prepare_rename: bool,
    pub nested_symbols: bool,
    pub code_action_literals: bool,
    pub apply_edit: bool,
    pub versioned_edits: bool,
    pub configuration: bool,
    pub refresh_code_lenses: bool,
    pub refresh_inlay_hints: bool,
    pub progress: bool,
    pub show_document: bool,
}

impl Abilities {
    pub fn new(capabilities: ClientCapabilities) -> Self {
        let text = capabilities.text_document.unwrap_or_default();
        let diagnostics = text.publish_diagnostics.unwrap_or_default();
        let workspace = capabilities.workspace.unwrap_or_default();
        let window = capabilities.window.unwrap_or_default();
        let encodings = capabilities.general.and_then(|general| general.position_encodings);
        // Formats come in order of preference. A client that lists none predates the list, and reads Markdown.
        let hover_formats = text.hover.and_then(|hover| hover.content_format).unwrap_or_default();
        let is_set = |flag: Option<bool>| flag == Some(true);
        Self {
            encoding: Encoding::negotiate(&encodings.unwrap_or_default()),
            related_information: is_set(diagnostics.related_information),
            faded_diagnostics: (diagnostics.tag_support)
                .is_some_and(|tags| tags.value_set.contains(&DiagnosticTag::UNNECESSARY)),
            prefers_plain_hovers: hover_formats.first() == Some(&MarkupKind::PlainText),
            snippets: is_set(text.completion.and_then(|it| it.completion_item?.snippet_support)),
            prepare_rename: is_set(text.rename.and_then(|it| it.prepare_support)),
            nested_symbols: is_set(
                text.document_symbol.and_then(|it| it.hierarchical_document_symbol_support),
            ),
            code_action_literals: text.code_action.is_some_and(|it| it.code_action_literal_support.is_some()),
            apply_edit: is_set(workspace.apply_edit),
            versioned_edits: is_set(workspace.workspace_edit.and_then(|it| it.document_changes)),
            configuration: is_set(workspace.configuration),
            refresh_code_lenses: is_set(workspace.code_lens.and_then(|it| it.refresh_support)),
            refresh_inlay_hints: is_set(workspace.inlay_hint.and_then(|it| it.refresh_support)),
            progress: is_set(window.work_done_progress),
            show_document: window.show_document.is_some_and(|it| it.support),
        }
    }
}
