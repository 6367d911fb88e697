//! The `.hako` files that are open or asked about, each with the outcome of its last compile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::ThreadPool;
use tokio::sync::watch;
use tokio::task::AbortHandle;
use tower_lsp::ls_types::Uri;

use super::board::{Board, postings};
use super::build::{Build, Outcome};
use super::job::{Built, Job, Step};
use super::projects::Projects;
use crate::engine::{Dependencies, Setup};
use crate::imports::Loader;
use crate::server::document::Document;
use crate::server::editor::Editor;
use crate::server::report::Report;
use crate::server::scratch::Scratch;
use crate::server::settings::Options;

pub struct Sources {
    by_path: BTreeMap<PathBuf, Source>,
    scratch: Arc<Scratch>,
    loader: Arc<Loader>,
    hand_in: Arc<dyn Fn(News) + Send + Sync>,
}

pub struct Source {
    pub uri: Uri,
    pub outcome: watch::Sender<Outcome>,
    /// What the last job was started with.
    inputs: Option<Arc<Inputs>>,
    /// What it has read. Nothing while it is still reading.
    dependencies: Option<Arc<Dependencies>>,
    /// Whether to compile it again whatever the files hold.
    is_due: bool,
    job: Option<AbortHandle>,
    last_mir: Option<Arc<Document>>,
}

#[derive(PartialEq)]
struct Inputs {
    setup: Setup,
    options: Arc<Options>,
    has_mir_views: bool,
}

/// A step of the job that was started with `inputs`.
pub struct News {
    pub path: PathBuf,
    inputs: Arc<Inputs>,
    step: Step,
}

/// The rest of the session, as far as a source needs it.
pub struct Context<'a> {
    pub projects: &'a mut Projects,
    pub board: &'a mut Board,
    pub editor: &'a Editor,
    pub folders: &'a BTreeSet<PathBuf>,
    pub background: &'a Arc<ThreadPool>,
}

impl Sources {
    /// Whatever is given to `hand_in` must be brought to `take_in`.
    pub fn new(
        scratch: Arc<Scratch>,
        loader: Arc<Loader>,
        hand_in: impl Fn(News) + Send + Sync + 'static,
    ) -> Self {
        Self { by_path: BTreeMap::new(), scratch, loader, hand_in: Arc::new(hand_in) }
    }

    pub fn get(&self, path: &Path) -> Option<&Source> {
        self.by_path.get(path)
    }

    /// The MIR of a file's own compile, or else of some source that imports it.
    pub fn mir_with(&self, path: &Path, uri: &Uri) -> Option<Arc<Document>> {
        let has_file =
            |mir: &Arc<Document>| mir.origin.as_ref().is_some_and(|origin| origin.files.find(uri).is_some());
        self.get(path)
            .and_then(Source::mir)
            .or_else(|| self.by_path.values().filter_map(Source::mir).find(has_file))
    }

    /// The files to watch.
    pub fn dependencies(&self) -> impl Iterator<Item = &PathBuf> {
        self.by_path.values().flat_map(|source| &source.dependencies).flat_map(|all| all.paths())
    }

    pub fn track(&mut self, uri: Uri, path: PathBuf) -> &mut Source {
        let (outcome, (inputs, dependencies, is_due, job, last_mir)) =
            (watch::Sender::new(Outcome::Running), Default::default());
        self.by_path.entry(path).or_insert(Source {
            uri,
            outcome,
            inputs,
            dependencies,
            is_due,
            job,
            last_mir,
        })
    }

    /// A save without an edit compiles too, since a wrapper script may hide that the compiler is new.
    ///
    /// It goes by the file's stamp, so a save that the watcher has seen first is not compiled twice.
    pub fn saved(&mut self, path: &Path) {
        if let Some(source) = self.by_path.get_mut(path) {
            source.is_due |= source.dependencies.as_ref().is_some_and(|all| all.were_touched());
        }
    }

    /// Lets go of the sources that are neither wanted nor waited for, and gives their paths.
    pub fn drop_unused(&mut self, is_wanted: impl Fn(&Path) -> bool, cx: &mut Context<'_>) -> Vec<PathBuf> {
        let unused =
            self.by_path.extract_if(.., |path, source| !is_wanted(path) && source.outcome.is_closed());
        let dropped = unused.map(|(path, mut source)| {
            source.job.iter().for_each(AbortHandle::abort);
            let report = cx.projects.empty_report(source.uri.clone());
            source.settle(&path, Outcome::Off, report, &self.scratch, cx);
            cx.board.post(&path, Vec::new(), cx.editor);
            path
        });
        dropped.collect()
    }

    /// Builds each source whose files, compiler or settings are not what they were at its last build.
    pub fn refresh(&mut self, cx: &mut Context<'_>) {
        for (path, source) in &mut self.by_path {
            let (options, settings) = (cx.projects.options(Some(path)), &cx.projects.settings);
            let setup = settings.setup(path, cx.folders);
            let inputs = Arc::new(Inputs { setup, options, has_mir_views: settings.mir_views });
            let is_stale = std::mem::take(&mut source.is_due)
                || source.dependencies.as_ref().is_some_and(|all| all.have_changed());
            if !is_stale && source.inputs.as_ref() == Some(&inputs) {
                continue;
            }
            let is_same_setup =
                source.inputs.replace(Arc::clone(&inputs)).is_some_and(|old| old.setup == inputs.setup);
            let is_last_current = !is_stale && is_same_setup && source.mir().is_some();
            source.job.take().iter().for_each(AbortHandle::abort);
            if !is_last_current {
                source.dependencies = None;
            }
            let (uri, editor) = (source.uri.clone(), cx.editor);
            let report = |outcome: &Outcome| outcome.report(&uri, &inputs.options, editor.abilities);
            let folder = || (!inputs.has_mir_views).then(|| self.scratch.path(path, "")).transpose();
            let folder = match inputs.setup.compiler.is_some().then(folder) {
                Some(Ok(folder)) => folder,
                other => {
                    let reason = other.and_then(Result::err).map(|error| format!("{error:#}"));
                    let outcome = reason.map_or(Outcome::Off, |reason| Outcome::not_started(reason, None));
                    source.settle(path, outcome.clone(), report(&outcome), &self.scratch, cx);
                    continue;
                }
            };
            folder.iter().for_each(|folder| cx.projects.configure_like(folder.clone(), path.clone()));
            editor.send_status(&report(&Outcome::Running));
            source.outcome.send_replace(Outcome::Running);
            let (hand_in, about, ticket) = (Arc::clone(&self.hand_in), path.clone(), Arc::clone(&inputs));
            let job = Job {
                path: path.clone(),
                setup: inputs.setup.clone(),
                loader: Arc::clone(&self.loader),
                build: Build {
                    uri,
                    options: Arc::clone(&inputs.options),
                    folder,
                    last: source.last_mir.clone(),
                },
                is_last_current,
                editor: editor.clone(),
                background: Arc::clone(cx.background),
                tell: Box::new(move |step| {
                    hand_in(News { path: about.clone(), inputs: Arc::clone(&ticket), step })
                }),
            };
            source.job = Some(editor.runtime.spawn(job.run()).abort_handle());
        }
    }

    /// Takes in a step, unless a newer job has begun. It may leave the source due for a `refresh`.
    ///
    /// Gives new MIR, and whether that is the same program as the last.
    pub fn take_in(
        &mut self,
        News { path, inputs, step }: News,
        cx: &mut Context<'_>,
    ) -> Option<(Arc<Document>, bool)> {
        let source = self.by_path.get_mut(&path)?;
        source.inputs.as_ref().filter(|current| Arc::ptr_eq(current, &inputs))?;
        match step {
            Step::Loaded(dependencies) => source.dependencies = Some(dependencies),
            Step::Proved(outcome, report) => source.show(&path, outcome, *report, cx),
            Step::Built(built) => {
                let Built { outcome, report, is_same_program, has_compiled } = *built;
                let is_overtaken =
                    |all: &Arc<Dependencies>| has_compiled && all.were_touched() || all.have_changed();
                source.is_due |= source.dependencies.as_ref().is_some_and(is_overtaken);
                if !source.is_due {
                    source.settle(&path, outcome, report, &self.scratch, cx);
                    return Some((source.mir()?, is_same_program));
                }
            }
        }
        None
    }
}

impl Source {
    pub fn mir(&self) -> Option<Arc<Document>> {
        self.outcome.borrow().mir().cloned()
    }

    /// It may be outdated.
    pub fn last_mir(&self) -> Option<Arc<Document>> {
        self.last_mir.clone()
    }

    fn settle(
        &mut self,
        path: &Path,
        outcome: Outcome,
        report: Report,
        scratch: &Scratch,
        cx: &mut Context<'_>,
    ) {
        if scratch.exists()
            && let Err(error) = scratch.path(path, "").and_then(|folder| outcome.store(&folder))
        {
            tracing::error!("cannot keep the MIR of {}: {error:#}", path.display());
        }
        self.show(path, outcome, report, cx);
    }

    fn show(&mut self, path: &Path, outcome: Outcome, mut report: Report, cx: &mut Context<'_>) {
        let files = outcome.files().map(|files| &**files);
        cx.board.post(path, postings(&mut report, files, outcome.mir().is_some()), cx.editor);
        cx.editor.send_status(&report);
        cx.editor.refresh_decorations();
        self.outcome.send_replace(outcome);
        self.last_mir = self.mir().or(self.last_mir.take());
    }
}
