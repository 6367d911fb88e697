//! `textDocument/codeLens`.

use serde_json::json;
use tower_lsp::ls_types::{CodeLens, Command};

use crate::server::protocol::{EMIT_OBJECT, SHOW_GRAPH, SHOW_VIEW};
use crate::server::request::Request;

const VIEWS: [(&str, &str); 4] =
    [("MIR", "mir"), ("IR", "ir"), ("Optimized", "optimized"), ("Assembly", "asm")];

const MODULE_VIEWS: [(&str, &str); 2] = [("MIR", "mir"), ("IR", "ir")];

/// Each function has a lens for each view. The first has the one for the module's object too.
///
/// Lenses on one line cannot be told apart, so the module's views stand in for functions that share a line.
pub fn lenses(request: &Request) -> Vec<CodeLens> {
    if !request.settings.code_lens {
        return Vec::new();
    }
    // An edit can leave a function without any text until the file parses again.
    let functions: Vec<_> = (request.snapshot.functions.iter().enumerate())
        .filter(|(_, entry)| entry.span.start < entry.span.end)
        .map(|(position, entry)| (request.positions().range(entry.span.opening()), position, entry))
        .collect();
    let lines = functions.chunk_by(|(first, ..), (second, ..)| first.start.line == second.start.line);
    let (uri, mut lenses, mut has_module_views) = (&request.document.uri, Vec::new(), false);
    for (count, line) in lines.enumerate() {
        let (range, position, entry) = line[0];
        let name = entry.function().name.node.as_str();
        let mut add = |title: &str, command: &str, arguments| {
            let command = Command::new(title.to_owned(), command.to_owned(), Some(arguments));
            lenses.push(CodeLens { range, command: Some(command), data: None });
        };
        if line.len() > 1 && !has_module_views {
            has_module_views = true;
            for (title, kind) in MODULE_VIEWS {
                add(title, SHOW_VIEW, vec![json!(uri), json!(kind)]);
            }
        }
        // A name means the first function that has it.
        if line.len() == 1 && request.snapshot.index.position(name) == Some(position) {
            for (title, kind) in VIEWS {
                add(title, SHOW_VIEW, vec![json!(uri), json!(kind), json!(name)]);
            }
            add("Graph", SHOW_GRAPH, vec![json!(uri), json!(name)]);
        }
        if count == 0 {
            add("Emit object", EMIT_OBJECT, vec![json!(uri)]);
        }
    }
    lenses
}
