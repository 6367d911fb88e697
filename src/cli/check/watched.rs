//! One file under `--watch`: its last report, and what that was made from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::counterparts::counterpart;
use super::examine::Examiner;
use super::reference::Reference;
use crate::cli::command::Check;
use crate::cli::input::Input;
use crate::cli::report::FileReport;
use crate::engine::{Config, Dependencies, DiskFile};

#[derive(Default)]
pub struct Watched {
    disk: DiskFile,
    /// A source's.
    own: Option<Arc<Dependencies>>,
    /// Those of its counterpart.
    reference: Option<Arc<Dependencies>>,
    pub counterpart: Option<PathBuf>,
    pub outcome: Option<Result<FileReport>>,
    pub remark: String,
    pub recompiled: usize,
}

impl Watched {
    /// Says whether there is anything to report: not for a file that is not MIR, or is left out.
    pub fn check(
        &mut self,
        examiner: &Examiner<'_>,
        path: &Path,
        is_named: bool,
        config: Result<Arc<Config>>,
    ) -> bool {
        let disk = std::mem::take(&mut self.disk);
        *self = Self { disk, counterpart: counterpart(examiner.check, path), ..Self::default() };
        self.outcome = config.and_then(|config| self.report(examiner, path, is_named, config)).transpose();
        self.outcome.is_some()
    }

    /// Whether its dependencies tell all about it. A save that changes nothing then needs no compile.
    pub fn is_compiled(&self) -> bool {
        self.own.is_some()
    }

    pub fn is_stale(&self) -> bool {
        self.own.iter().chain(&self.reference).any(|read| read.have_changed())
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Some(Err(_)))
    }

    /// The files to watch for its sake. After a failure, it may be the compiler that is yet to appear.
    pub fn followed(&self, check: &Check) -> Vec<PathBuf> {
        let read = self.own.iter().chain(&self.reference).flat_map(|read| read.paths().cloned());
        let compiler = self.has_failed().then(|| check.options.compiler.candidates()).into_iter().flatten();
        read.chain(compiler).chain(self.counterpart.iter().flat_map(std::path::absolute)).collect()
    }

    fn report(
        &mut self,
        examiner: &Examiner<'_>,
        path: &Path,
        is_named: bool,
        config: Arc<Config>,
    ) -> Result<Option<FileReport>> {
        if !is_named && !config.selects(path) {
            return Ok(None);
        }
        let options = &examiner.check.options;
        let input = Input::with_config(options, path, config)?;
        self.own = input.unit.as_ref().map(|unit| Arc::clone(&unit.dependencies));
        self.remark = input.remark(options);
        let read = if is_named || self.own.is_some() {
            Some(input.read())
        } else {
            self.disk.read_if_mir(path, &input.source)
        };
        let Some(read) = read else { return Ok(None) };
        let (module, recompiled) = self.disk.check(read, options.mode(&input.config));
        self.recompiled = recompiled.len();
        let mut file = Dependencies::from_now();
        self.counterpart.iter().flat_map(std::path::absolute).for_each(|path| file.add(&path));
        let reference = Reference::of(examiner.check, path, &input)?;
        self.reference = Some(match &reference {
            Some(Reference::Source(_, unit)) => Arc::clone(&unit.dependencies),
            Some(Reference::Own(_) | Reference::Module(..)) | None => Arc::new(file),
        });
        examiner.report(path, &input, &module, reference.as_ref()).map(Some)
    }
}
