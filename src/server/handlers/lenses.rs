//! `textDocument/codeLens`.

use serde_json::json;
use tower_lsp::ls_types::{CodeLens, Command};

use super::commands::{EMIT_OBJECT, SHOW_GRAPH, SHOW_VIEW};
use crate::server::request::Request;

const VIEWS: [(&str, &str); 4] =
    [("MIR", "mir"), ("IR", "ir"), ("Optimized", "optimized"), ("Assembly", "asm")];

/// Each function has a lens for each view. The first has the one for the module's object too.
pub fn lenses(request: &Request) -> Vec<CodeLens> {
    if !request.settings.code_lens {
        return Vec::new();
    }
    let (uri, mut lenses) = (&request.uri, Vec::new());
    for (position, entry) in request.snapshot.functions.iter().enumerate() {
        let (name, range) =
            (entry.function().name.node.as_str(), request.positions().range(entry.span.opening()));
        let mut add = |title: &str, command: &str, arguments| {
            let command = Command::new(title.to_owned(), command.to_owned(), Some(arguments));
            lenses.push(CodeLens { range, command: Some(command), data: None });
        };
        // A name means the first function that has it.
        if request.snapshot.index.position(name) == Some(position) {
            VIEWS
                .iter()
                .for_each(|(title, kind)| add(title, SHOW_VIEW, vec![json!(uri), json!(kind), json!(name)]));
            add("Graph", SHOW_GRAPH, vec![json!(uri), json!(name)]);
        }
        if position == 0 {
            add("Emit object", EMIT_OBJECT, vec![json!(uri)]);
        }
    }
    lenses
}
