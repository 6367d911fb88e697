//! `textDocument/codeLens`.

use serde_json::{Value, json};
use tower_lsp::ls_types::{CodeLens, Command, Range, Uri};

use crate::server::document::Origin;
use crate::server::protocol::{EMIT_OBJECT, SHOW_GRAPH, SHOW_VIEW};
use crate::server::request::Request;

const VIEWS: [(&str, &str); 4] =
    [("MIR", "mir"), ("IR", "ir"), ("Optimized", "optimized"), ("Assembly", "asm")];

const MODULE_VIEWS: [(&str, &str); 2] = [("MIR", "mir"), ("IR", "ir")];

/// Each function has a lens for each view. The first has the one for the module's object too.
pub fn lenses(request: &Request) -> Vec<CodeLens> {
    if !request.settings.code_lens {
        return Vec::new();
    }
    request.document.origin.as_ref().map_or_else(|| in_mir(request), |origin| in_source(request, origin))
}

/// Lenses on one line cannot be told apart, so the module's views stand in for functions that share a line.
fn in_mir(request: &Request) -> Vec<CodeLens> {
    // An edit can leave a function without any text until the file parses again.
    let functions: Vec<_> = (request.snapshot.functions.iter().enumerate())
        .filter(|(_, entry)| entry.span.start < entry.span.end)
        .map(|(position, entry)| (request.positions().range(entry.span.opening()), position, entry))
        .collect();
    let lines = functions.chunk_by(|(first, ..), (second, ..)| first.start.line == second.start.line);
    let (mut lenses, mut has_module_views) = (Lenses { uri: &request.document.uri, all: Vec::new() }, false);
    for (count, line) in lines.enumerate() {
        let (range, position, entry) = line[0];
        let name = entry.function().name.node.as_str();
        if line.len() > 1 && !has_module_views {
            has_module_views = true;
            lenses.add_module_views(range);
        }
        // A name means the first function that has it.
        if line.len() == 1 && request.snapshot.index.position(name) == Some(position) {
            lenses.add_function_views(range, name);
        }
        if count == 0 {
            lenses.add(range, "Emit object", EMIT_OBJECT, []);
        }
    }
    lenses.all
}

fn in_source(request: &Request, origin: &Origin) -> Vec<CodeLens> {
    let declared = request.declarations();
    let mut lenses = Lenses { uri: origin.uri(), all: Vec::new() };
    if declared.first().is_none_or(|(range, _)| range.start.line > 0) {
        lenses.add_module_views(Range::default());
    }
    lenses.add(Range::default(), "Emit object", EMIT_OBJECT, []);
    declared.into_iter().for_each(|(range, name)| lenses.add_function_views(range, name));
    lenses.all
}

struct Lenses<'a> {
    uri: &'a Uri,
    all: Vec<CodeLens>,
}

impl Lenses<'_> {
    fn add_module_views(&mut self, range: Range) {
        MODULE_VIEWS.into_iter().for_each(|(title, kind)| self.add(range, title, SHOW_VIEW, [kind]));
    }

    fn add_function_views(&mut self, range: Range, name: &str) {
        VIEWS.into_iter().for_each(|(title, kind)| self.add(range, title, SHOW_VIEW, [kind, name]));
        self.add(range, "Graph", SHOW_GRAPH, [name]);
    }

    fn add<const N: usize>(&mut self, range: Range, title: &str, command: &str, arguments: [&str; N]) {
        let arguments = [json!(self.uri)].into_iter().chain(arguments.map(Value::from)).collect();
        let command = Command::new(title.to_owned(), command.to_owned(), Some(arguments));
        self.all.push(CodeLens { range, command: Some(command), data: None });
    }
}
