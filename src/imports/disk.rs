//! The files that one program is loaded from. Every path that is asked for becomes a dependency.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;

use super::File;
use crate::diagnostic::{Code, Diagnostic};
use crate::read::Source;
use crate::sync::lock;

/// Gives the text that an editor holds for a path, if it holds one.
pub type Unsaved<'a> = &'a dyn Fn(&Path) -> Option<String>;

pub type Parsed = Mutex<FxHashMap<PathBuf, Weak<File>>>;

pub struct Disk<'a> {
    /// The compiler's working folder, from which relative paths count.
    pub folder: PathBuf,
    unsaved: Unsaved<'a>,
    parsed: &'a Parsed,
    asked: RefCell<BTreeSet<PathBuf>>,
}

impl<'a> Disk<'a> {
    pub fn new(folder: PathBuf, unsaved: Unsaved<'a>, parsed: &'a Parsed) -> Self {
        Self { folder, unsaved, parsed, asked: RefCell::default() }
    }

    pub fn into_dependencies(self) -> Vec<PathBuf> {
        self.asked.into_inner().into_iter().collect()
    }

    /// The one name of a file that several paths lead to. A link can be moved, so both are dependencies.
    pub fn identify(&self, path: &Path) -> PathBuf {
        let written = PathBuf::from_iter(self.folder.join(path).components());
        let real = written.canonicalize().unwrap_or_else(|_| written.clone());
        self.asked.borrow_mut().extend([written, real.clone()]);
        real
    }

    pub fn exists(&self, path: &Path) -> bool {
        let path = self.identify(path);
        path.exists() || (self.unsaved)(&path).is_some()
    }

    pub fn read(&self, path: &Path) -> io::Result<Source> {
        let real = self.identify(path);
        if let Some(text) = (self.unsaved)(&real).or_else(|| (self.unsaved)(&self.folder.join(path))) {
            return Ok(Source::decode(text.into_bytes()));
        }
        // Opening a pipe would wait for ever.
        if !real.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        Source::open(&real)
    }

    pub fn source(&self, path: &Path) -> io::Result<Arc<File>> {
        let (Source { text, fault, .. }, path) = (self.read(path)?, self.identify(path));
        let damage = fault.map(|fault| {
            if fault.code == Code::JsonSyntax {
                Diagnostic { code: Code::SourceSyntax, ..fault }
            } else {
                fault
            }
        });
        let known = lock(self.parsed).get(&path).and_then(Weak::upgrade);
        if let Some(known) = known.filter(|known| known.text == text && known.damage == damage) {
            return Ok(known);
        }
        let file = Arc::new(File { damage, ..File::new(path.clone(), text) });
        lock(self.parsed).insert(path, Arc::downgrade(&file));
        Ok(file)
    }
}
