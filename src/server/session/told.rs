//! What the client tells the session.

use std::path::PathBuf;
use std::sync::Arc;

use tower_lsp::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::{Session, is_open};
use crate::engine::discover::real_path;
use crate::server::abilities::Abilities;
use crate::server::positions::Positions;
use crate::server::settings::{Comparison, Settings};
use crate::server::state::buffer::Buffer;
use crate::server::uri::{file_path, source_path, subject_path};

impl Session {
    pub fn set_abilities(&mut self, abilities: Abilities) {
        self.editor.abilities = abilities;
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.editor.wants_status = settings.status;
        self.projects.settings = Arc::new(settings);
        self.watch_folders();
        self.refresh_options();
    }

    pub fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added);
        self.watch_folders();
        self.refresh_sources();
    }

    pub fn follow(&mut self, uris: Vec<Uri>) {
        for dropped in self.followed.iter().filter(|uri| !uris.contains(uri)).filter_map(file_path) {
            if !is_open(&self.buffers, &real_path(&dropped)) {
                self.versions.release(&real_path(&dropped));
            }
        }
        for (uri, path) in uris.iter().filter_map(|uri| Some((uri, source_path(uri)?))) {
            self.sources.track(uri.clone(), path);
        }
        self.followed = uris;
        self.refresh_sources();
    }

    /// The result of a comparison is to be shown, so a closed file is followed from now on.
    pub fn set_comparison(&mut self, uri: Uri, comparison: Option<Arc<Comparison>>) {
        let path = subject_path(&uri);
        let is_open =
            self.buffers.contains_key(&uri) || path.as_ref().is_some_and(|it| self.typing.get(it).is_some());
        if comparison.is_some() && !is_open && !self.followed.contains(&uri) {
            self.followed.push(uri);
        }
        self.projects.set_comparison(path.as_deref(), comparison);
        // The source may have been saved while the programs ran.
        self.projects.outdate_comparisons();
        self.refresh_options();
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        if let Some(path) = source_path(&item.uri) {
            self.sources.track(item.uri.clone(), path.clone()).uri = item.uri.clone();
            let setup = self.setup_for(&path);
            self.typing.set(item.uri, path, item.text.into(), setup, &self.editor);
            return self.refresh_sources();
        }
        let (uri, options) = (item.uri.clone(), self.projects.options(subject_path(&item.uri).as_deref()));
        let (buffer, versions) = Buffer::open(item, options);
        if let Some(other) = buffer.real_path.clone().and_then(|path| self.files.opened(path, &uri)) {
            self.editor.publish(self.projects.empty_report(other));
        }
        self.loaded.retain(|document| document.uri != uri);
        self.buffers.insert(uri.clone(), buffer);
        self.find_twin(&uri);
        let way_back = self.way_back.clone();
        let publish = move |report| way_back.enter(|session| session.checked(report));
        tokio::spawn(versions.check_each(self.editor.abilities, Arc::clone(&self.background), publish));
        self.catch_up();
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let (uri, encoding) = (params.text_document.uri, self.editor.abilities.encoding);
        if let Some(buffer) = self.buffers.get_mut(&uri) {
            buffer.change(params.text_document.version, params.content_changes, encoding);
            self.find_twin(&uri);
        } else if let Some(typed) = source_path(&uri).and_then(|path| self.typing.get(&path)) {
            let (path, mut text) = (typed.path.clone(), typed.text.clone());
            for change in params.content_changes {
                let bytes = Positions::new(&text, encoding).replaced_by(&change);
                let start = text.byte_to_char(bytes.start);
                text.remove(start..text.byte_to_char(bytes.end));
                text.insert(start, &change.text);
            }
            let setup = self.setup_for(&path);
            self.typing.set(uri, path, text, setup, &self.editor);
        }
    }

    pub fn save(&mut self, uri: &Uri) {
        if let Some(path) = source_path(uri) {
            self.sources.saved(&path);
            self.refresh_sources();
        }
    }

    pub fn close(&mut self, uri: Uri) {
        if let Some(path) = source_path(&uri) {
            self.typing.close(&path);
            self.refresh_sources();
            return self.board.set_typed(&path, None, &self.editor);
        }
        let Some(Buffer { real_path, is_shown, .. }) = self.buffers.remove(&uri) else { return };
        match real_path.filter(|path| !is_open(&self.buffers, path)) {
            Some(path) => {
                self.versions.release(&path);
                self.files.closed(path, is_shown.then_some(uri));
            }
            None if is_shown => self.editor.publish(self.projects.empty_report(uri)),
            None => {}
        }
        self.catch_up();
    }
}
