//! The user's settings, which `docs/protocol.md` lists.

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ropey::Rope;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::positions::is_same_text;
use super::protocol::ModeSource;
use super::source_files::SourceFiles;
use crate::compiler::{Compiler, PATIENCE_SECONDS, Remedies};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{Baseline, CheckedModule, Config, Dependencies, Levels, Mode, Setup};

/// The section of the client's configuration that is ours.
pub const SECTION: &str = "nyllvm";

const REMEDIES: Remedies = Remedies {
    program: "the setting `nyllvm.compiler.path`",
    patience: "the setting `nyllvm.compiler.timeout`",
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub mode: Option<Mode>,
    /// From the server's command line. It wins over `mode`.
    pub demanded_mode: Option<Mode>,
    pub allow: Vec<Code>,
    pub deny: Vec<Code>,
    pub watch: bool,
    pub inlay_hints: InlayHints,
    pub code_lens: bool,
    pub status: bool,
    /// Whether the client shows a source's MIR from `nyllvm/mir`, so that it needs no file.
    pub mir_views: bool,
    pub compiler: CompilerSettings,
}

/// Starting the compiler runs the workspace's code, so only the editor can allow it, and name the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompilerSettings {
    pub is_enabled: bool,
    pub path: Option<PathBuf>,
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlayHints {
    pub predecessors: bool,
    pub kinds: bool,
    pub run: bool,
}

/// Where some MIR differs from its source. It holds for as long as that text and those files are the same.
pub struct Comparison {
    pub text: Rope,
    pub dependencies: Arc<Dependencies>,
    /// Those of the source, unless that is a syntax tree.
    pub files: Option<Arc<SourceFiles>>,
    /// They lie in the MIR.
    pub diagnostics: Vec<Diagnostic>,
}

impl PartialEq for Comparison {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// How one file is checked.
#[derive(Clone, Default, PartialEq)]
pub struct Options {
    pub mode: Mode,
    pub mode_source: ModeSource,
    pub levels: Levels,
    /// The `nyllvm.toml` that applies, and the mode that it alone would give.
    pub project: Option<(PathBuf, Mode)>,
    /// The project's known findings, and the file that ours would be listed under.
    pub baseline: Option<(Arc<Baseline>, PathBuf)>,
    pub comparison: Option<Arc<Comparison>>,
}

impl Options {
    /// A module's diagnostics, as the user has chosen to see them.
    pub fn shown(&self, module: &CheckedModule, text: &Rope) -> Vec<Diagnostic> {
        let mut all = module.diagnostics();
        if let Some(comparison) = self.comparison.as_deref().filter(|it| is_same_text(&it.text, text)) {
            all.extend_from_slice(&comparison.diagnostics);
            all.sort_by_key(|found| found.span);
        }
        all.into_iter().filter_map(|found| self.levels.apply(found)).collect()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: None,
            demanded_mode: None,
            allow: Vec::new(),
            deny: Vec::new(),
            watch: true,
            inlay_hints: InlayHints { predecessors: true, kinds: true, run: true },
            code_lens: true,
            status: false,
            mir_views: false,
            compiler: CompilerSettings {
                is_enabled: false,
                path: None,
                timeout: Duration::from_secs(PATIENCE_SECONDS),
            },
        }
    }
}

impl Settings {
    /// Takes what `json` sets, in our section or at its top, and says what is wrong with the rest.
    ///
    /// Unknown keys pass, since an editor keeps settings of its own in the same section.
    pub fn overlay(&mut self, json: &Value) -> Vec<String> {
        let mut reader = Reader { json: json.get(SECTION).unwrap_or(json), complaints: Vec::new() };
        reader.read_with("mode", &mut self.mode, |name: String| match &*name {
            "strict" => Ok(Some(Mode::Strict)),
            "lenient" => Ok(Some(Mode::Lenient)),
            _ => Err(format!("expected \"strict\" or \"lenient\", found {name:?}")),
        });
        let codes = |names: Vec<String>| names.iter().map(|name| name.parse()).collect();
        reader.read_with("allow", &mut self.allow, codes);
        reader.read_with("deny", &mut self.deny, codes);
        reader.read_with("watch", &mut self.watch, Ok);
        reader.read_with("inlayHints.predecessors", &mut self.inlay_hints.predecessors, Ok);
        reader.read_with("inlayHints.kinds", &mut self.inlay_hints.kinds, Ok);
        reader.read_with("inlayHints.run", &mut self.inlay_hints.run, Ok);
        reader.read_with("codeLens", &mut self.code_lens, Ok);
        reader.read_with("status", &mut self.status, Ok);
        reader.read_with("mirViews", &mut self.mir_views, Ok);
        reader.read_with("compiler.enabled", &mut self.compiler.is_enabled, Ok);
        reader.read_with("compiler.path", &mut self.compiler.path, |path: String| {
            Ok((!path.is_empty()).then(|| path.into()))
        });
        let seconds = |seconds: NonZeroU32| Ok(Duration::from_secs(seconds.get().into()));
        reader.read_with("compiler.timeout", &mut self.compiler.timeout, seconds);
        reader.complaints
    }

    /// For a source, the user is in the workspace's folder that holds it, or else in its own.
    pub fn setup(&self, source: &Path, folders: &BTreeSet<PathBuf>) -> Setup {
        let workspace = folders.iter().rev().find(|folder| source.starts_with(folder));
        let named = self.compiler.path.as_ref().map(|path| match workspace.or(folders.first()) {
            Some(base) if path.components().count() > 1 => base.join(path),
            _ => path.clone(),
        });
        let compiler = Compiler {
            patience: self.compiler.timeout,
            remedies: REMEDIES,
            ..Compiler::new(named.as_deref())
        };
        let home = workspace.map(PathBuf::as_path).or(source.parent()).unwrap_or(source).to_owned();
        Setup { home, compiler: self.compiler.is_enabled.then_some(compiler) }
    }

    /// The editor's settings win over the project's `nyllvm.toml`.
    pub fn over(&self, config: &Config) -> Options {
        let mut levels = config.levels.clone();
        levels.choose(&self.allow, &self.deny);
        let (mode, mode_source) = match (self.demanded_mode, self.mode) {
            (Some(mode), _) => (mode, ModeSource::Flag),
            (None, Some(mode)) => (mode, ModeSource::Setting),
            (None, None) if config.sets_mode => (config.mode, ModeSource::Project),
            (None, None) => (config.mode, ModeSource::Default),
        };
        let project = config.file.clone().map(|file| (file, config.mode));
        Options { mode, mode_source, levels, project, baseline: None, comparison: None }
    }
}

struct Reader<'a> {
    json: &'a Value,
    complaints: Vec<String>,
}

impl Reader<'_> {
    fn read_with<Raw: DeserializeOwned, T>(
        &mut self,
        key: &str,
        setting: &mut T,
        convert: impl Fn(Raw) -> Result<T, String>,
    ) {
        let nested = || key.split('.').try_fold(self.json, |json, part| json.get(part));
        let Some(json) = self.json.get(key).or_else(nested).filter(|json| !json.is_null()) else { return };
        match Raw::deserialize(json).map_err(|error| error.to_string()).and_then(convert) {
            Ok(value) => *setting = value,
            Err(reason) => {
                self.complaints.push(format!("the setting `{SECTION}.{key}` is ignored: {reason}"))
            }
        }
    }
}
