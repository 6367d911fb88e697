//! `textDocument/inlayHint`.

use tower_lsp::ls_types::{InlayHint, InlayHintKind, InlayHintLabel, Range};

use crate::ide::{self, HintKind};
use crate::server::request::Request;

pub fn inlay_hints(request: &Request, range: Range) -> Vec<InlayHint> {
    let (positions, wanted) = (request.positions(), request.settings.inlay_hints);
    let range = positions.span(range);
    let mut hints = Vec::new();
    if wanted.predecessors {
        hints.extend(ide::predecessor_hints(&request.snapshot, range));
    }
    if wanted.kinds {
        hints.extend(ide::kind_hints(&request.snapshot, range));
    }
    if wanted.run
        && let Some(profile) = request.profile()
    {
        hints.extend(ide::run_hints(&request.snapshot, range, &profile));
    }
    hints.sort_by_key(|hint| hint.offset);
    let hints = hints.into_iter().map(|hint| InlayHint {
        position: positions.position(hint.offset),
        label: InlayHintLabel::String(hint.label),
        kind: (hint.kind == HintKind::Value).then_some(InlayHintKind::TYPE),
        text_edits: None,
        tooltip: None,
        padding_left: Some(hint.kind != HintKind::Value),
        padding_right: None,
        data: None,
    });
    hints.collect()
}
