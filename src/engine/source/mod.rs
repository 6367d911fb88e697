//! A `.hako` file as a unit: its files and manifests, its compiler, and all that is made of them.

mod compiled;
mod dependencies;
mod routes;

pub use compiled::{Build, Compiled, Origin};
pub use dependencies::Dependencies;
pub use routes::KnownRoutes;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result};

use super::discover::real_path;
use super::module::CheckedModule;
use super::unit::Mode;
use super::validation::Standard;
use crate::compiler::{self, Compiler};
use crate::diagnostic::Diagnostic;
use crate::imports::{Loader, MANIFESTS, Program, Setting};
use crate::read::{Lines, ReadModule};
use crate::reference::Reference;

/// Where the user is, and which compiler is theirs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The current folder, or the workspace's. It is absolute.
    pub home: PathBuf,
    /// Without one a source can be read and translated, and no more.
    pub compiler: Option<Compiler>,
}

/// A source as it was at one moment.
pub struct SourceUnit {
    /// Absolute. It may itself be a link, but no folder above it is.
    pub path: PathBuf,
    pub program: Arc<Program>,
    pub setup: Setup,
    /// Where the compiler starts.
    pub folder: PathBuf,
    /// Its files, the manifests, the compiler's program, and the files whose appearing would matter.
    pub dependencies: Arc<Dependencies>,
    reference: OnceLock<Arc<Reference>>,
    checked_reference: OnceLock<CheckedModule>,
}

impl SourceUnit {
    /// Fails only if the file cannot be read. It starts no compiler.
    pub fn load(path: &Path, setup: &Setup, loader: &Loader) -> Result<Arc<Self>> {
        Self::with_texts(path, setup, loader, &[])
    }

    /// The same with `texts` in place of what some files hold. Those go by their real paths, and are no dependencies.
    pub fn with_texts(
        path: &Path,
        setup: &Setup,
        loader: &Loader,
        texts: &[(PathBuf, String)],
    ) -> Result<Arc<Self>> {
        let cannot_read = || format!("cannot read {}", path.display());
        let named = std::path::absolute(path).with_context(cannot_read)?;
        let path = named
            .parent()
            .zip(named.file_name())
            .map_or(named.clone(), |(up, name)| real_path(up).join(name));
        let home = real_path(&setup.home);
        let folder = compiler::working_folder(&path, &home).to_owned();

        let mut dependencies = Dependencies::from_now();
        let compiler = setup.compiler.as_ref().and_then(Compiler::file);
        for candidate in setup.compiler.iter().flat_map(Compiler::candidates) {
            dependencies.add_program(&candidate);
            if Some(&candidate) == compiler.as_ref() {
                break;
            }
        }
        for asked in compiler::possible_folders(&path, &home) {
            MANIFESTS.iter().for_each(|name| dependencies.add(&asked.join(name)));
            if MANIFESTS.iter().any(|name| asked.join(name).is_file()) {
                break;
            }
        }
        let text_of =
            |path: &Path| texts.iter().find(|(given, _)| given == path).map(|(_, text)| text.clone());
        let setting = Setting { folder: folder.clone(), variables: Vec::new(), compiler };
        let program = loader.load(&path, &setting, &text_of).with_context(cannot_read)?;
        let is_on_disk = |path: &Path| texts.iter().all(|(given, _)| given != path);
        for file in program.files.iter().filter(|file| is_on_disk(&file.path)) {
            dependencies.add_read(&file.path, &file.text);
        }
        program
            .dependencies
            .iter()
            .chain([&named])
            .filter(|path| is_on_disk(path))
            .for_each(|it| dependencies.add(it));
        let (program, dependencies) = (Arc::new(program), Arc::new(dependencies));
        let (setup, reference, checked_reference) = (setup.clone(), OnceLock::new(), OnceLock::new());
        Ok(Arc::new(Self { path, program, setup, folder, dependencies, reference, checked_reference }))
    }

    /// For MIR that was compiled from it earlier.
    pub fn origin(self: &Arc<Self>) -> Origin {
        Origin { unit: Arc::clone(self), places: self.places(None), refusal: Vec::new() }
    }

    /// What it means.
    pub fn reference(&self) -> &Arc<Reference> {
        let arguments = self.setup.compiler.as_ref().map_or(&[][..], |compiler| &compiler.arguments);
        once(&self.reference, || Arc::new(self.program.reference_given(arguments)))
    }

    /// The same as a module, whose faults are the errors in the program's text and imports.
    pub fn read_reference(&self) -> ReadModule {
        let faults = self.program.faults.iter().filter(|fault| fault.is_error()).cloned().collect();
        ReadModule { faults, ..ReadModule::of_reference(self.reference()) }
    }

    /// Its functions are in the order of the reference's.
    pub fn checked_reference(&self) -> &CheckedModule {
        once(&self.checked_reference, || CheckedModule::new(self.read_reference(), Mode::Strict))
    }

    /// What its MIR is proved against.
    pub fn standard(&self) -> Standard<'_> {
        Standard::of_source(&self.program, self.reference(), self.checked_reference())
    }

    /// Where a diagnostic of one of its files is, as `/a/b.hako:3`.
    pub fn address(&self, there: &Diagnostic) -> String {
        let file = &self.program[there.file.unwrap_or(self.program.main())];
        format!("{}:{}", file.path.display(), Lines::new(&file.text).position(there.span.start).line)
    }

    /// That of the file itself.
    pub fn text(&self) -> &str {
        &self.program[self.program.main()].text
    }
}

/// `make` works in parallel, so its thread may take up another task that asks for the same cell. It must not wait then.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}
