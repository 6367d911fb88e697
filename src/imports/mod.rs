//! A source and all that it is `using`, found as Hakorune's compiler finds them.
//!
//! The compiler merges the files as text, so a program has one name space and one table of aliases.

mod disk;
mod file;
mod graph;
mod manifest;
mod resolve;
mod setting;
#[cfg(test)]
mod tests;

pub use disk::Unsaved;
pub use file::File;
pub use manifest::MANIFESTS;
pub use setting::Setting;

use std::collections::BTreeMap;
use std::io;
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, FileId, FileSpan};
use crate::mir::Name;
use crate::reference::{self, Arguments, Part, Reference};
use disk::{Disk, Parsed};
use graph::Graph;
use resolve::Resolver;

pub struct Program {
    /// In the order in which the compiler merges them, the main file last.
    pub files: Vec<Arc<File>>,
    /// The same, but a main file that its imports lead back to is merged twice.
    pub merged: Vec<FileId>,
    /// The operator boxes that the compiler adds unasked.
    preludes: Vec<FileId>,
    /// Each `using` line that has led to a file, and that file.
    pub links: Vec<(FileSpan, FileId)>,
    /// The static box that each alias means.
    pub aliases: BTreeMap<Name, Name>,
    /// What is wrong with the text or the imports of any file.
    pub faults: Vec<Diagnostic>,
    /// The files and manifests that were read, and those that were looked for in vain.
    pub dependencies: Vec<PathBuf>,
}

/// Loads programs. Those that are in memory together share the files that they have in common.
#[derive(Default)]
pub struct Loader(Parsed);

impl Loader {
    /// Fails only if `main` cannot be read. Every other fault is in the program.
    pub fn load(&self, main: &Path, setting: &Setting, unsaved: Unsaved<'_>) -> io::Result<Program> {
        let main = std::path::absolute(main)?;
        let disk = Disk::new(std::path::absolute(setting.folder.join("."))?, unsaved, &self.0);
        let file = disk.source(&main)?;
        let resolver = Resolver::new(&disk, setting, &file);
        let program = Graph::new(&resolver, &main, file).into_program();
        Ok(Program { dependencies: disk.into_dependencies(), ..program })
    }
}

impl Program {
    /// A program of one file, whose `using` lines are not followed.
    pub fn alone(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        let (file, main) = (File::new(path.into(), text.into()), FileId(0));
        let (preludes, links, aliases, dependencies) = Default::default();
        let faults = file.faults(main).collect();
        Self {
            files: vec![Arc::new(file)],
            merged: vec![main],
            preludes,
            links,
            aliases,
            faults,
            dependencies,
        }
    }

    /// What the program means.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn reference(&self) -> Reference {
        self.reference_given(&[])
    }

    /// What the program means, if the compiler puts `arguments` into it.
    pub fn reference_given(&self, arguments: &[String]) -> Reference {
        let parts =
            self.iter().map(|(file, it)| Part { file, tree: &it.parse.file, errors: &it.parse.errors });
        reference::translate(&parts.collect::<Vec<_>>(), &self.aliases, Arguments::Fixed(arguments))
    }

    pub fn main(&self) -> FileId {
        FileId(self.files.len() as u32 - 1)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (FileId, &File)> {
        self.files.iter().enumerate().map(|(position, file)| (FileId(position as u32), &**file))
    }

    pub fn is_prelude(&self, file: FileId) -> bool {
        self.preludes.contains(&file)
    }
}

impl Index<FileId> for Program {
    type Output = File;

    fn index(&self, file: FileId) -> &File {
        &self.files[file.index()]
    }
}
