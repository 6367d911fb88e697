//! The task that takes one source through its build and its proofs, and tells of each step.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use rayon::ThreadPool;

use super::build::{Build, Outcome};
use crate::compiler::Compiler;
use crate::engine::{Dependencies, Setup, SourceUnit};
use crate::imports::Loader;
use crate::process::Cancellation;
use crate::server::document::Document;
use crate::server::editor::Editor;
use crate::server::proofs;
use crate::server::report::Report;
use crate::server::threads::{ANSWERS, COMPILERS, PROOFS};
use crate::server::uri::file_name;

pub enum Step {
    /// The files have been read. From now on a change to one of them outdates the job.
    Loaded(Arc<Dependencies>),
    Built(Box<Built>),
    /// The same MIR, with its verdicts.
    Proved(Outcome, Box<Report>),
}

pub struct Built {
    pub outcome: Outcome,
    pub report: Report,
    /// Whether the MIR is the last one again, but for ids and the like.
    pub is_same_program: bool,
    pub has_compiled: bool,
}

pub struct Job {
    pub path: PathBuf,
    pub setup: Setup,
    pub loader: Arc<Loader>,
    pub build: Build,
    /// Whether the build's last MIR is still that of the files.
    pub is_last_current: bool,
    pub editor: Editor,
    pub background: Arc<ThreadPool>,
    pub tell: Box<dyn Fn(Step) + Send + Sync>,
}

impl Job {
    pub async fn run(self) {
        let job = Arc::new(self);
        let title = format!("Compiling {}", file_name(&job.build.uri));
        let progress = (!job.is_last_current).then(|| job.editor.begin_progress(title, 1));
        let (lane, working) = (if job.is_last_current { &ANSWERS } else { &COMPILERS }, Arc::clone(&job));
        let built = lane.run(move |cancellation| working.build(&cancellation)).await;
        let built =
            built.unwrap_or_else(|panic| job.built(Outcome::not_started(panic.message.into(), None), false));
        drop(progress);
        let unproved = built.outcome.mir().filter(|mir| mir.verdicts.is_none()).cloned();
        (job.tell)(Step::Built(Box::new(built)));

        let (Some(mir), working) = (unproved, Arc::clone(&job)) else { return };
        let proved =
            PROOFS.run(move |cancellation| working.background.install(|| working.prove(&mir, &cancellation)));
        match proved.await {
            Ok(step) => step.into_iter().for_each(&job.tell),
            Err(panic) => job.editor.warn(format!(
                "{} could not be proved: {}",
                file_name(&job.build.uri),
                panic.message
            )),
        }
    }

    fn prove(&self, mir: &Document, cancellation: &Cancellation) -> Option<Step> {
        let (unit, module) = (&mir.origin.as_ref()?.files.unit, mir.revision.snapshot()?);
        let outcome = Outcome::Done(mir.with_verdicts(proofs::prove(unit, module, None, cancellation)?));
        let report = outcome.report(&self.build.uri, &self.build.options, self.editor.abilities);
        Some(Step::Proved(outcome, Box::new(report)))
    }

    fn build(&self, cancellation: &Cancellation) -> Built {
        let started = Instant::now();
        let result = match &self.build.last {
            Some(last) if self.is_last_current => self.build.check_again(last).map(|outcome| (outcome, true)),
            _ => self.load().and_then(|unit| self.build.compile(&unit, cancellation)),
        };
        let (outcome, is_same_program) = match result {
            Ok(built) => built,
            // Nobody will hear of it.
            Err(_) if cancellation.is_cancelled() => (Outcome::Running, false),
            Err(error) => {
                let is_absent = self.setup.compiler.as_ref().and_then(Compiler::file).is_none();
                (Outcome::not_started(format!("{error:#}"), is_absent.then_some("compiler.path")), false)
            }
        };
        let mut built = self.built(outcome, is_same_program);
        built.report.started = started;
        built
    }

    fn load(&self) -> anyhow::Result<Arc<SourceUnit>> {
        let mut alone = Dependencies::from_now();
        alone.add(&self.path);
        let unit = SourceUnit::load(&self.path, &self.setup, &self.loader);
        (self.tell)(Step::Loaded(
            unit.as_ref().map_or_else(|_| alone.into(), |unit| Arc::clone(&unit.dependencies)),
        ));
        // The source is translated while the compiler runs.
        unit.iter().cloned().for_each(|unit| self.background.spawn(move || _ = unit.checked_reference()));
        unit
    }

    fn built(&self, outcome: Outcome, is_same_program: bool) -> Built {
        let report = outcome.report(&self.build.uri, &self.build.options, self.editor.abilities);
        Built { outcome, report, is_same_program, has_compiled: !self.is_last_current }
    }
}
