//! How the session keeps sources current, and what it does with their news.

use std::path::Path;
use std::sync::Arc;

use tower_lsp::ls_types::Uri;

use super::Session;
use crate::engine::discover::real_path;
use crate::server::state::board::Posting;
use crate::server::state::sources::{Context, News, Source};
use crate::server::state::typing::Typed;
use crate::server::uri::source_path;

impl Session {
    pub(super) fn refresh_sources(&mut self) {
        let Self { projects, board, editor, folders, background, typing, followed, .. } = self;
        typing.refresh(|path| projects.settings.setup(path, folders), editor);
        let followed = Vec::from_iter(followed.iter().filter_map(source_path));
        let is_wanted =
            |path: &Path| typing.get(path).is_some() || followed.iter().any(|other| other == path);
        let mut context = Context { projects, board, editor, folders, background };
        for dropped in self.sources.drop_unused(is_wanted, &mut context) {
            self.versions.release(&real_path(&dropped));
        }
        self.sources.refresh(&mut context);
        self.catch_up();
    }

    pub(super) fn built(&mut self, news: News) {
        let Self { projects, board, editor, folders, background, sources, versions, .. } = self;
        let path = real_path(&news.path);
        match sources.take_in(news, &mut Context { projects, board, editor, folders, background }) {
            Some((mir, true)) => versions.respell(&path, mir.text().clone()),
            Some((mir, false)) => versions.note(&path, mir.text().clone(), true),
            None => {}
        }
        self.buffers.keys().for_each(|uri| self.find_twin(uri));
        self.refresh_sources();
    }

    pub(super) fn parsed(&mut self, typed: &Arc<Typed>, faults: Posting) {
        if self.typing.take_in(typed) {
            self.board.set_typed(&typed.path, Some(faults), &self.editor);
            self.watch_files();
        }
    }

    /// A buffer that shows the MIR of a source is told all that is known of that.
    pub(super) fn find_twin(&self, uri: &Uri) {
        if let Some((buffer, path)) = self.buffers.get(uri).zip(self.source_of(uri)) {
            buffer.set_twin(self.sources.get(&path).and_then(Source::last_mir));
        }
    }
}
