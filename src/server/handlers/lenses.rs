//! `textDocument/codeLens`.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use tower_lsp::ls_types::{CodeLens, Command, Range, Uri};

use super::compiled::SourceFile;
use crate::diagnostic::Code;
use crate::diagnostic::wording::abridged;
use crate::engine::{Validation, Verdict};
use crate::ide::{self, Declared};
use crate::mir::Printable;
use crate::server::protocol::{EMIT_OBJECT, REDUCE, RUN_WITNESS, SHOW_GRAPH, SHOW_VIEW};
use crate::server::request::Request;

const VIEWS: [(&str, &str); 4] =
    [("MIR", "mir"), ("IR", "ir"), ("Optimized", "optimized"), ("Assembly", "asm")];

const MODULE_VIEWS: [(&str, &str); 2] = [("MIR", "mir"), ("IR", "ir")];

/// A longer reason is in the function's `not-proved`.
const MAX_REASON: usize = 80;

/// Each function has a lens for each view. The first has the one for the module's object too.
///
/// Lenses on one line cannot be told apart, so the module's views stand in for functions that share a line.
pub fn in_mir(request: &Request) -> Vec<CodeLens> {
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
            // The compiler writes `name` last, so the line above the lenses names the function before this.
            if entry
                .function()
                .blocks
                .first()
                .is_some_and(|block| block.span.start < entry.function().name.span.start)
            {
                lenses.add_text(range, abridged(Printable(name)));
            }
            lenses.add_function_views(range, name);
        }
        if count == 0 {
            lenses.add(range, "Emit object", EMIT_OBJECT, []);
        }
    }
    lenses.all
}

/// Each function has its verdict, once that is known, and then its views.
pub fn in_source(request: &Request, file: &SourceFile<'_>) -> Vec<CodeLens> {
    let declared = ide::declared(&file.origin.compile, &request.snapshot, file.id);
    let mut lenses = Lenses { uri: file.origin.uri(), all: Vec::new() };
    if file.id == file.origin.files.main() {
        if declared.first().is_none_or(|first| file.range(first.heading).start.line > 0) {
            lenses.add_module_views(Range::default());
        }
        lenses.add(Range::default(), "Emit object", EMIT_OBJECT, []);
    }
    let verdicts = request.document.verdicts.iter().flat_map(|all| all.iter());
    let verdicts = FxHashMap::from_iter(verdicts.map(|judged| (judged.place, judged)));
    for Declared { name: place, heading, entry, .. } in declared {
        let (range, name) = (file.range(heading), &entry.function().name.node);
        if let Some(judged) = verdicts.get(&Some(place)) {
            lenses.add_verdict(range, judged);
        }
        MODULE_VIEWS.into_iter().for_each(|(title, kind)| lenses.add(range, title, SHOW_VIEW, [kind, name]));
        lenses.add(range, "Graph", SHOW_GRAPH, [name]);
    }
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

    fn add_verdict(&mut self, range: Range, Validation { function, verdict, reason, .. }: &Validation) {
        let title = match verdict {
            Verdict::Differs => {
                self.add(range, "miscompiled", SHOW_GRAPH, [function]);
                self.add(range, "Run Witness", RUN_WITNESS, [function]);
                return self.add(range, "Reduce", REDUCE, [function, Code::Miscompiled.name()]);
            }
            Verdict::Proved => "proved".to_owned(),
            Verdict::Unknown => {
                let reason = reason.as_deref().unwrap_or_default();
                let shown = &reason[..reason.floor_char_boundary(MAX_REASON)];
                format!("not proved: {shown}{}", if shown.len() < reason.len() { "…" } else { "" })
            }
        };
        self.add_text(range, title);
    }

    /// A lens without a command is mere text.
    fn add_text(&mut self, range: Range, title: String) {
        self.all.push(CodeLens {
            range,
            command: Some(Command::new(title, String::new(), None)),
            data: None,
        });
    }

    fn add<const N: usize>(&mut self, range: Range, title: &str, command: &str, arguments: [&str; N]) {
        let arguments = [json!(self.uri)].into_iter().chain(arguments.map(Value::from)).collect();
        let command = Command::new(title.to_owned(), command.to_owned(), Some(arguments));
        self.all.push(CodeLens { range, command: Some(command), data: None });
    }
}
