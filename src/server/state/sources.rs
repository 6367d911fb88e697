//! The `.hako` files that are open or asked about, each with the outcome of its last compile.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::sync::watch;
use tokio::task::AbortHandle;
use tower_lsp::ls_types::Uri;

use super::build::{Build, Outcome};
use super::closed::read_regular;
use super::projects::Projects;
use crate::compiler::{Compiler, Remedies, working_folder};
use crate::server::diagnostics::failure;
use crate::server::document::Document;
use crate::server::editor::Editor;
use crate::server::report::Report;
use crate::server::scratch::Scratch;
use crate::server::settings::{CompilerSettings, Options};
use crate::server::threads::COMPILERS;
use crate::server::uri::file_name;

const REMEDIES: Remedies = Remedies {
    program: "the setting `nyllvm.compiler.path`",
    patience: "the setting `nyllvm.compiler.timeout`",
};

pub struct Sources {
    by_uri: HashMap<Uri, Source>,
    scratch: Arc<Scratch>,
    hand_in: Arc<dyn Fn(Finished) + Send + Sync>,
}

pub struct Source {
    pub path: PathBuf,
    pub is_open: bool,
    pub outcome: watch::Sender<Outcome>,
    /// What the last compile was started with.
    inputs: Option<Arc<Inputs>>,
    job: Option<AbortHandle>,
    last_mir: Option<Arc<Document>>,
}

#[derive(PartialEq)]
struct Inputs {
    text: Option<String>,
    options: Arc<Options>,
    compiler: CompilerSettings,
}

pub struct Finished {
    inputs: Arc<Inputs>,
    outcome: Outcome,
    report: Report,
}

/// The rest of the session, as far as a compile needs it.
pub struct Context<'a> {
    pub projects: &'a mut Projects,
    pub editor: &'a Editor,
    pub folders: &'a BTreeSet<PathBuf>,
}

impl Sources {
    /// Whatever is given to `hand_in` must be brought to `finish`.
    pub fn new(scratch: Arc<Scratch>, hand_in: impl Fn(Finished) + Send + Sync + 'static) -> Self {
        Self { by_uri: HashMap::new(), scratch, hand_in: Arc::new(hand_in) }
    }

    pub fn get(&self, uri: &Uri) -> Option<&Source> {
        self.by_uri.get(uri)
    }

    pub fn mir_at(&self, path: &Path) -> Option<Arc<Document>> {
        self.by_uri.values().find(|source| source.path == path)?.mir()
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.by_uri.values().map(|source| source.path.clone())
    }

    pub fn track(&mut self, uri: Uri, path: PathBuf) -> &mut Source {
        let outcome = watch::Sender::new(Outcome::Running);
        self.by_uri.entry(uri).or_insert(Source {
            path,
            is_open: false,
            outcome,
            inputs: None,
            job: None,
            last_mir: None,
        })
    }

    /// Lets go of the sources that are not open, followed or waited for.
    fn drop_unused(&mut self, followed: &[Uri], cx: &mut Context<'_>) -> Vec<PathBuf> {
        let is_unused = |uri: &Uri, source: &mut Source| {
            !source.is_open && !followed.contains(uri) && source.outcome.is_closed()
        };
        let dropped = self.by_uri.extract_if(is_unused).map(|(uri, source)| {
            source.job.iter().for_each(AbortHandle::abort);
            store(&Outcome::Off, &self.scratch, &uri);
            cx.editor.publish(cx.projects.empty_report(uri));
            source.path
        });
        dropped.collect()
    }

    /// Has `refresh` compile a source though its text is the same, and so the followed ones that may use it.
    pub fn saved(&mut self, saved: &Uri, followed: &[Uri]) {
        for (uri, source) in &mut self.by_uri {
            let text = source.inputs.as_ref().and_then(|inputs| inputs.text.as_deref());
            let may_use_it = followed.contains(uri) && text.is_some_and(|text| text.contains("using "));
            // The watcher may have seen the same save first.
            let is_due = if uri == saved { source.job.is_none() } else { may_use_it };
            if is_due {
                source.inputs = None;
            }
        }
    }

    /// Compiles each source whose text or settings are not what they were at its last compile.
    ///
    /// Gives the paths of the sources that it has let go.
    pub fn refresh(&mut self, followed: &[Uri], mut cx: Context<'_>) -> Vec<PathBuf> {
        let dropped = self.drop_unused(followed, &mut cx);
        for (uri, source) in &mut self.by_uri {
            let (options, compiler) =
                (cx.projects.options(Some(&source.path)), cx.projects.settings.compiler.clone());
            let text =
                compiler.is_enabled.then(|| read_regular(&source.path).ok()).flatten().map(|read| read.text);
            let inputs = Arc::new(Inputs { text, options, compiler });
            if source.inputs.as_ref() == Some(&inputs) {
                continue;
            }
            let is_same_compile =
                |old: Arc<Inputs>| (&old.text, &old.compiler) == (&inputs.text, &inputs.compiler);
            let is_last_current = source.inputs.replace(Arc::clone(&inputs)).is_some_and(is_same_compile)
                && source.mir().is_some();
            source.job.take().iter().for_each(AbortHandle::abort);
            let finished = |outcome: Outcome| {
                let report = outcome.report(uri, &inputs.options, cx.editor.abilities);
                Finished { inputs: Arc::clone(&inputs), outcome, report }
            };
            match inputs.compiler.is_enabled.then(|| self.scratch.path(uri, "")) {
                None => source.settle(finished(Outcome::Off), &self.scratch, cx.editor),
                Some(Err(error)) => {
                    let outcome = Outcome::Failed(Arc::new(failure(format!("{error:#}"))));
                    source.settle(finished(outcome), &self.scratch, cx.editor);
                }
                Some(Ok(folder)) => {
                    cx.projects.configure_like(folder.clone(), source.path.clone());
                    cx.editor.send_status(&finished(Outcome::Running).report);
                    source.outcome.send_replace(Outcome::Running);
                    let build = Build {
                        uri: uri.clone(),
                        path: source.path.clone(),
                        compiler: compiler_for(&source.path, &inputs.compiler, cx.folders),
                        options: Arc::clone(&inputs.options),
                        abilities: cx.editor.abilities,
                        folder,
                        last: source.last_mir.clone(),
                        is_last_current,
                    };
                    source.job = Some(start(build, inputs, cx.editor, Arc::clone(&self.hand_in)));
                }
            }
        }
        dropped
    }

    /// Publishes the outcome of a compile, unless a newer one has begun. Gives the source if it was taken.
    pub fn finish(&mut self, finished: Finished, editor: &Editor) -> Option<&Source> {
        let source = self.by_uri.get_mut(&finished.report.uri)?;
        source.inputs.as_ref().is_some_and(|inputs| Arc::ptr_eq(inputs, &finished.inputs)).then(|| {
            source.settle(finished, &self.scratch, editor);
            &*source
        })
    }
}

impl Source {
    pub fn mir(&self) -> Option<Arc<Document>> {
        if let Outcome::Done(mir) = &*self.outcome.borrow() { Some(Arc::clone(mir)) } else { None }
    }

    fn settle(&mut self, Finished { outcome, report, .. }: Finished, scratch: &Scratch, editor: &Editor) {
        store(&outcome, scratch, &report.uri);
        editor.publish(report);
        editor.refresh_decorations();
        self.outcome.send_replace(outcome);
        (self.job, self.last_mir) = (None, self.mir().or(self.last_mir.take()));
    }
}

fn store(outcome: &Outcome, scratch: &Scratch, uri: &Uri) {
    if scratch.exists()
        && let Err(error) = scratch.path(uri, "").and_then(|folder| outcome.store(&folder))
    {
        tracing::error!("cannot keep the MIR of {}: {error:#}", uri.as_str());
    }
}

fn start(
    build: Build,
    inputs: Arc<Inputs>,
    editor: &Editor,
    hand_in: Arc<dyn Fn(Finished) + Send + Sync>,
) -> AbortHandle {
    let progress = editor.begin_progress(format!("Compiling {}", file_name(&build.uri)), 1);
    let task = editor.runtime.spawn(async move {
        let _progress = progress;
        let (uri, abilities) = (build.uri.clone(), build.abilities);
        let built = COMPILERS.run(move |cancellation| build.run(&cancellation)).await;
        let (outcome, report) = built.unwrap_or_else(|panic| {
            let outcome = Outcome::Failed(Arc::new(failure(panic.message.into())));
            (outcome.clone(), outcome.report(&uri, &inputs.options, abilities))
        });
        hand_in(Finished { inputs, outcome, report });
    });
    task.abort_handle()
}

/// With the folder in which it starts.
pub fn compiler_for(
    source: &Path,
    settings: &CompilerSettings,
    folders: &BTreeSet<PathBuf>,
) -> (Compiler, PathBuf) {
    let workspace = folders.iter().rev().find(|folder| source.starts_with(folder)).map(PathBuf::as_path);
    let base = workspace.or(folders.first().map(PathBuf::as_path)).unwrap_or(Path::new(""));
    let named = settings
        .path
        .as_ref()
        .map(|path| if path.components().count() > 1 { base.join(path) } else { path.clone() });
    let compiler =
        Compiler { patience: settings.timeout, remedies: REMEDIES, ..Compiler::new(named.as_deref()) };
    (compiler, working_folder(source, workspace.or(source.parent()).unwrap_or(source)).to_owned())
}
