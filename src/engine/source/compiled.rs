//! What the compiler makes of a source, and the way back from that.

use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::SourceUnit;
use crate::compiler::{self, Crash, Outcome};
use crate::diagnostic::Diagnostic;
use crate::engine::discover;
use crate::engine::module::CheckedModule;
use crate::places::{CompilersLines, Places};
use crate::process::Cancellation;
use crate::read::{ReadModule, Source};

pub enum Build {
    Compiled(Box<Compiled>),
    /// A `compile-failed`, in a file of the program.
    Rejected(Box<Diagnostic>),
    Crashed(Crash),
}

pub struct Compiled {
    /// The compiler's JSON if it wrote one, else its dump.
    pub mir: Source,
    pub origin: Origin,
}

/// Ties some MIR to the source that it was compiled from.
pub struct Origin {
    pub unit: Arc<SourceUnit>,
    pub places: Places,
    /// Why the compiler wrote no JSON, in its own words.
    pub refusal: Vec<String>,
}

impl SourceUnit {
    /// Fails only if the compiler cannot be started, or with `Cancelled`.
    ///
    /// The compiler reads the files anew. If they `were_touched` by the end, this may be the build of other text.
    pub fn compile(self: &Arc<Self>, cancellation: &Cancellation) -> Result<Build> {
        let compiler = self.setup.compiler.as_ref().context("no compiler may be started")?;
        tracing::info!("compiling {} with {}", self.path.display(), compiler.program.display());
        Ok(match compiler.compile(&self.path, &self.folder, cancellation)? {
            Outcome::Compiled(compiled) => {
                let compiler::Compiled { mir, dump, merged, refusal } = *compiled;
                let places = self.places(Some(CompilersLines::new(dump, merged.as_deref())));
                Build::Compiled(Box::new(Compiled {
                    mir,
                    origin: Origin { unit: Arc::clone(self), places, refusal },
                }))
            }
            Outcome::Rejected(rejection) => Build::Rejected(self.places(None).rejection(&rejection).into()),
            Outcome::Crashed(crash) => Build::Crashed(crash),
        })
    }

    /// The `using` lines that lead nowhere, of a source that the compiler has accepted all the same.
    pub fn idle_imports(&self) -> impl Iterator<Item = Diagnostic> {
        self.program.faults.iter().filter(|fault| !fault.is_error()).cloned()
    }

    pub fn places(&self, lines: Option<CompilersLines>) -> Places {
        Places::new(Arc::clone(&self.program), Arc::clone(self.reference()), lines)
    }

    fn in_main(&self, found: Diagnostic) -> Diagnostic {
        Diagnostic { file: Some(self.program.main()), ..found }
    }
}

impl Build {
    /// The MIR, or else the one finding of the source, which lies in a file of its program.
    pub fn into_result(self, unit: &SourceUnit) -> Result<Compiled, Box<Diagnostic>> {
        match self {
            Build::Compiled(compiled) => Ok(*compiled),
            Build::Rejected(fault) => Err(fault),
            Build::Crashed(crash) => Err(unit.in_main(crash.diagnostic()).into()),
        }
    }
}

impl Origin {
    /// Every reading of a source's MIR goes through here.
    pub fn read(&self, mir: &Source) -> ReadModule {
        let mut module = discover::read_source(mir);
        self.places.complete(&mut module);
        module
    }

    /// Moves a diagnostic of `module`, which is the MIR, to its place in the source.
    pub fn place(&self, module: &CheckedModule, found: Diagnostic) -> Diagnostic {
        let within = module.function_at(found.span.start).filter(|_| found.place.function.is_some());
        self.places.place(within.map(|entry| (entry.function(), entry.span.start)), found)
    }
}
