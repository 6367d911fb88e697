//! `textDocument/completion`.

use tower_lsp::ls_types::{
    CompletionItem, CompletionItemKind, CompletionResponse, CompletionTextEdit, InsertTextFormat, Position,
    TextEdit,
};

use crate::ide::{self, Completion, CompletionKind};
use crate::server::request::Request;

pub fn completion(request: &Request, position: Position) -> Option<CompletionResponse> {
    let positions = request.positions();
    let (token, completions) = ide::completions(&request.snapshot, positions.offset(position));
    let range = positions.range(token);
    let has_snippets = request.abilities().snippets;
    let is_quoted = token.start < token.end && request.snapshot.text.byte(token.start as usize) == b'"';
    let digits = completions.len().to_string().len();
    let item = |(rank, found): (usize, Completion)| {
        let is_snippet = has_snippets && !found.blanks.is_empty();
        let text = if is_snippet { snippet(&found) } else { found.text.clone() };
        CompletionItem {
            kind: Some(kind(found.kind)),
            detail: Some(found.detail).filter(|detail| !detail.is_empty()),
            // Another server's guesses may be in the same list, and a space sorts before all of them.
            sort_text: Some(format!(" {rank:0digits$}")),
            preselect: (rank == 0).then_some(true),
            // The client matches this against the token, opening quote and all.
            filter_text: is_quoted.then_some(found.text),
            insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, text))),
            label: found.label,
            ..CompletionItem::default()
        }
    };
    (!completions.is_empty())
        .then(|| CompletionResponse::Array(completions.into_iter().enumerate().map(item).collect()))
}

fn snippet(completion: &Completion) -> String {
    let blanks = completion.blanks.iter().zip(1..).map(|(field, stop)| format!(", \"{field}\": ${stop}"));
    completion.text.clone() + &blanks.collect::<String>()
}

fn kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Field => CompletionItemKind::FIELD,
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        CompletionKind::Block => CompletionItemKind::REFERENCE,
        CompletionKind::Value => CompletionItemKind::VARIABLE,
    }
}
