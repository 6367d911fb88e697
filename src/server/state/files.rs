//! The files on disk that are watched, and what the client has been told of each.
//!
//! A file goes by its real path, so that it is reported once however many links lead to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use tower_lsp::ls_types::Uri;

use super::closed::{Found, FunctionPlaces, Plan, Visit};
use super::projects::Projects;
use crate::engine::DiskFile;
use crate::server::editor::Editor;
use crate::server::report::Report;
use crate::server::uri::file_path;

/// Between batches of this many files, results are published and news is taken in.
const BATCH: usize = 8;

#[derive(Default)]
pub struct Files {
    by_real_path: BTreeMap<PathBuf, File>,
    /// The real path of each file that a search of the workspace finds.
    listed: FxHashMap<PathBuf, PathBuf>,
    /// The files that the client has asked about, wherever they are.
    followed: FxHashMap<PathBuf, Uri>,
    queue: BTreeSet<PathBuf>,
}

#[derive(Default)]
struct File {
    listed_as: BTreeSet<PathBuf>,
    /// The last check, unless the file has changed since.
    checked: Option<Plan>,
    /// The URI under which the client has diagnostics for the file, if it has.
    shown_as: Option<Uri>,
    disk: DiskFile,
    functions: FunctionPlaces,
}

impl Files {
    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    /// Takes in that what is at `path` has appeared, changed or gone.
    pub fn changed(&mut self, path: PathBuf, real_path: PathBuf, is_listed: bool) {
        if let Some(old) = self.listed.remove(&path) {
            self.touch(old).listed_as.remove(&path);
        }
        if is_listed {
            self.listed.insert(path.clone(), real_path.clone());
        }
        self.touch(real_path).listed_as.extend(is_listed.then_some(path));
    }

    fn touch(&mut self, real_path: PathBuf) -> &mut File {
        self.queue.insert(real_path.clone());
        let file = self.by_real_path.entry(real_path).or_default();
        file.checked = None;
        file
    }

    /// `followed` goes by real paths.
    pub fn set_followed(&mut self, followed: FxHashMap<PathBuf, Uri>) {
        let old = std::mem::take(&mut self.followed);
        for path in followed.keys().filter(|path| !old.contains_key(*path)) {
            self.touch(path.clone());
        }
        self.queue.extend(old.into_keys());
        self.followed = followed;
    }

    pub fn is_followed(&self, real_path: &Path) -> bool {
        self.followed.contains_key(real_path)
    }

    /// Checks again each file that the settings, or `nyllvm.toml`, now want checked otherwise.
    pub fn reconsider(&mut self) {
        self.queue.extend(self.by_real_path.keys().cloned());
    }

    /// A buffer takes over. Gives the URI whose diagnostics must be taken away, since it will not replace them.
    pub fn opened(&mut self, real_path: PathBuf, uri: &Uri) -> Option<Uri> {
        self.touch(real_path).shown_as.take_if(|shown| shown != uri)
    }

    /// The disk takes over, and must replace what was shown for the buffer.
    pub fn closed(&mut self, real_path: PathBuf, shown_as: Option<Uri>) {
        let file = self.touch(real_path);
        file.shown_as = shown_as.or(file.shown_as.take());
    }

    /// The next files to look at. Those that are no longer to be checked lose their diagnostics on the way.
    pub fn next_visits(
        &mut self,
        projects: &mut Projects,
        editor: &Editor,
        is_open: impl Fn(&Path) -> bool,
    ) -> Vec<Visit> {
        let mut visits = Vec::new();
        while visits.len() < BATCH
            && let Some(real_path) = self.queue.pop_first()
        {
            let Some(file) = self.by_real_path.get_mut(&real_path) else { continue };
            let (disk, found) = Default::default();
            if is_open(&real_path) {
                visits.push(Visit { real_path, plan: None, disk, found });
                continue;
            }
            let plan = file.plan(&real_path, self.followed.get(&real_path), projects);
            if plan.is_none() {
                file.show(None, projects, editor);
                file.checked = None;
                if file.listed_as.is_empty() {
                    self.by_real_path.remove(&real_path);
                }
            } else if plan != file.checked {
                file.checked.clone_from(&plan);
                visits.push(Visit { real_path, plan, disk: std::mem::take(&mut file.disk), found });
            }
        }
        visits
    }

    /// Publishes what a visit found, unless the file has been opened meanwhile.
    pub fn finish(&mut self, visit: Visit, is_open: bool, projects: &mut Projects, editor: &Editor) {
        let (Some(file), Some(_)) = (self.by_real_path.get_mut(&visit.real_path), visit.plan) else { return };
        let Found { report, functions, .. } = visit.found;
        file.disk = visit.disk;
        if !is_open {
            file.show(report, projects, editor);
            file.functions = functions;
        }
    }

    /// The functions of each file that has been checked.
    pub fn functions(&self) -> impl Iterator<Item = (&Path, &Uri, &FunctionPlaces)> {
        let files = self.by_real_path.iter();
        files.filter_map(|(path, file)| Some((path.as_path(), file.shown_as.as_ref()?, &file.functions)))
    }
}

impl File {
    fn plan(&self, real_path: &Path, followed: Option<&Uri>, projects: &mut Projects) -> Option<Plan> {
        let (path, uri) = match followed {
            Some(uri) => (file_path(uri)?, uri.clone()),
            None => {
                let names = self.listed_as.get(real_path).into_iter().chain(&self.listed_as);
                let path = names.into_iter().find(|path| projects.selects(path))?;
                // One path has many spellings, and the client may know only its own.
                let known = self.shown_as.clone().filter(|uri| file_path(uri).as_ref() == Some(path));
                (path.clone(), known.or_else(|| Uri::from_file_path(path))?)
            }
        };
        Some(Plan { options: projects.options(Some(&path)), path, uri })
    }

    fn show(&mut self, report: Option<Report>, projects: &mut Projects, editor: &Editor) {
        let old = std::mem::replace(&mut self.shown_as, report.as_ref().map(|report| report.uri.clone()));
        if let Some(old) = old.filter(|old| Some(old) != self.shown_as.as_ref()) {
            editor.publish(projects.empty_report(old));
        }
        report.into_iter().for_each(|report| editor.publish(report));
    }
}
