//! What is shown on each `.hako` file: the findings of every source that uses it, and the faults of its buffer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ropey::Rope;
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp::ls_types::{Diagnostic, Uri};

use crate::server::alignment::Alignment;
use crate::server::editor::Editor;
use crate::server::positions::is_same_text;
use crate::server::report::Report;
use crate::server::source_files::SourceFiles;
use crate::server::uri::file_path;

/// One path has many spellings as a URI, so files go by their paths.
#[derive(Default)]
pub struct Board(FxHashMap<PathBuf, Sheet>);

/// Diagnostics, and the text of the file that their ranges count in.
pub struct Posting {
    pub uri: Uri,
    pub text: Rope,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the compiler has made MIR of this text, after which our parser has no say.
    pub is_accepted: bool,
}

#[derive(Default)]
struct Sheet {
    by_source: BTreeMap<PathBuf, Posting>,
    typed: Option<Posting>,
    shown: Option<(Uri, Vec<Diagnostic>)>,
}

/// Takes the diagnostics out of a source's report. Without `files`, the source has not even been read.
pub fn postings(report: &mut Report, files: Option<&SourceFiles>, is_accepted: bool) -> Vec<Posting> {
    let (mut own, mut others) =
        (std::mem::take(&mut report.diagnostics), std::mem::take(&mut report.in_source));
    let Some(files) = files else {
        return vec![Posting { uri: report.uri.clone(), text: Rope::new(), diagnostics: own, is_accepted }];
    };
    others.entry(files.main()).or_default().append(&mut own);
    let posting = |(file, diagnostics)| Posting {
        uri: files.uri(file).clone(),
        text: files.text(file).clone(),
        diagnostics,
        is_accepted,
    };
    others.into_iter().map(posting).collect()
}

impl Board {
    /// Replaces all that `source` has posted. Its own file is published even if nothing has changed.
    pub fn post(&mut self, source: &Path, postings: Vec<Posting>, editor: &Editor) {
        let withdrawn =
            self.0.iter_mut().filter_map(|(path, sheet)| sheet.by_source.remove(source).map(|_| path));
        let mut touched: FxHashSet<_> = withdrawn.cloned().collect();
        for (path, posting) in postings.into_iter().filter_map(|it| Some((file_path(&it.uri)?, it))) {
            self.0.entry(path.clone()).or_default().by_source.insert(source.to_owned(), posting);
            touched.insert(path);
        }
        touched.iter().for_each(|path| self.publish(path, path == source, editor));
    }

    /// Without a posting, the buffer has been closed.
    pub fn set_typed(&mut self, path: &Path, typed: Option<Posting>, editor: &Editor) {
        self.0.entry(path.to_owned()).or_default().typed = typed;
        self.publish(path, false, editor);
    }

    fn publish(&mut self, path: &Path, is_due: bool, editor: &Editor) {
        let Some(sheet) = self.0.get_mut(path) else { return };
        let (diagnostics, before) = (sheet.gather(path), sheet.shown.take());
        let named = sheet.typed.iter().chain(sheet.by_source.get(path)).map(|posting| &posting.uri);
        let others = before.iter().map(|(uri, _)| uri).chain(sheet.by_source.values().map(|it| &it.uri));
        if let Some(uri) = named.chain(others).next().cloned() {
            let mut shown = Vec::new();
            match before {
                Some((old, diagnostics)) if old == uri => shown = diagnostics,
                Some((old, diagnostics)) if !diagnostics.is_empty() => {
                    editor.publish_diagnostics(old, Vec::new(), None)
                }
                _ => {}
            }
            if is_due && sheet.by_source.contains_key(path) || shown != diagnostics {
                editor.publish_diagnostics(uri.clone(), diagnostics.clone(), None);
            }
            sheet.shown = Some((uri, diagnostics));
        }
        if sheet.typed.is_none() && sheet.by_source.is_empty() {
            self.0.remove(path);
        }
    }
}

impl Sheet {
    /// A finding that several sources share is shown once, as the file's own compile has it.
    fn gather(&self, path: &Path) -> Vec<Diagnostic> {
        let others = self.by_source.iter().filter(|(source, _)| *source != path).map(|(_, posting)| posting);
        let mut all: Vec<Diagnostic> = Vec::new();
        for posting in self.by_source.get(path).into_iter().chain(others) {
            let mut found = self.in_buffer(posting);
            found.retain(|new| !all.iter().any(|old| (old.range, &old.code) == (new.range, &new.code)));
            all.extend(found);
        }
        if let Some(typed) = &self.typed {
            let compiled =
                || self.by_source.values().filter(|posting| is_same_text(&posting.text, &typed.text));
            let is_told = |fault: &Diagnostic| {
                let is_on_its_line = |told: &Diagnostic| told.range.start.line == fault.range.start.line;
                compiled()
                    .any(|posting| posting.is_accepted || posting.diagnostics.iter().any(is_on_its_line))
            };
            all.extend(typed.diagnostics.iter().filter(|fault| !is_told(fault)).cloned());
        }
        all
    }

    fn in_buffer(&self, posting: &Posting) -> Vec<Diagnostic> {
        let mut moved = posting.diagnostics.clone();
        let (Some(typed), false) = (&self.typed, moved.is_empty() || posting.text.len_bytes() == 0) else {
            return moved;
        };
        let alignment = Alignment::new(&posting.text, &typed.text);
        for found in &mut moved {
            found.range = alignment.in_buffer(found.range);
            let places = found.related_information.iter_mut().flatten().map(|related| &mut related.location);
            places
                .filter(|place| place.uri == posting.uri)
                .for_each(|it| it.range = alignment.in_buffer(it.range));
        }
        moved
    }
}
