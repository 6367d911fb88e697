//! The files of a source program, as the client knows them.

use std::sync::{Arc, OnceLock};

use ropey::Rope;
use tower_lsp::ls_types::{Location, Uri};

use super::positions::{Encoding, Positions};
use super::uri::file_path;
use crate::diagnostic::{FileId, FileSpan};
use crate::engine::SourceUnit;
use crate::engine::discover::real_path;

pub struct SourceFiles {
    pub unit: Arc<SourceUnit>,
    uris: Vec<Uri>,
    texts: Vec<OnceLock<Rope>>,
}

impl SourceFiles {
    /// A workspace may be reached through a link, so a file in it is named from there.
    pub fn new(unit: Arc<SourceUnit>, main: &Uri) -> Arc<Self> {
        let (home, real_home) = (&unit.setup.home, real_path(&unit.setup.home));
        let uris = unit.program.iter().map(|(id, file)| {
            let path =
                file.path.strip_prefix(&real_home).map_or_else(|_| file.path.clone(), |rest| home.join(rest));
            let imported = if id == unit.program.main() { None } else { Uri::from_file_path(path) };
            imported.unwrap_or_else(|| main.clone())
        });
        let uris = Vec::from_iter(uris);
        Arc::new(Self { texts: vec![OnceLock::new(); uris.len()], uris, unit })
    }

    pub fn main(&self) -> FileId {
        self.unit.program.main()
    }

    pub fn uri(&self, file: FileId) -> &Uri {
        &self.uris[file.index()]
    }

    pub fn text(&self, file: FileId) -> &Rope {
        self.texts[file.index()].get_or_init(|| Rope::from_str(&self.unit.program[file].text))
    }

    pub fn find(&self, uri: &Uri) -> Option<FileId> {
        let path = real_path(&file_path(uri)?);
        self.unit.program.iter().find(|(_, file)| file.path == path).map(|(id, _)| id)
    }

    pub fn location(&self, at: FileSpan, encoding: Encoding) -> Location {
        Location::new(self.uri(at.file).clone(), Positions::new(self.text(at.file), encoding).range(at.span))
    }
}
