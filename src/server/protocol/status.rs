//! `nyllvm/status`.

use serde::Serialize;
use tower_lsp::ls_types::Uri;
use ts_rs::TS;

use crate::engine::{self, CheckedModule, Validation, Verdict};
use crate::read::Syntax;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    #[ts(type = "string")]
    pub uri: Uri,
    /// Null for a file that is not open.
    pub version: Option<i32>,
    /// Null for a file that has gone, or is no longer checked.
    pub format: Option<Format>,
    pub functions: usize,
    pub errors: usize,
    pub warnings: usize,
    /// The findings that the baseline lists, which are not among the errors and warnings.
    pub known: usize,
    pub recompiled: Vec<String>,
    pub millis: f64,
    pub mode: Mode,
    pub mode_from: ModeSource,
    pub project: Option<Project>,
    /// The file has been rewritten, and the buffer still holds what it was before.
    pub outdated: bool,
    /// Only a source has this.
    pub compile: Option<Compile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Json,
    Dump,
    Source,
}

impl Format {
    pub fn of(module: &CheckedModule) -> Self {
        if module.root.syntax == Syntax::Dump { Self::Dump } else { Self::Json }
    }
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    Strict,
    Lenient,
}

impl From<engine::Mode> for Mode {
    fn from(mode: engine::Mode) -> Self {
        match mode {
            engine::Mode::Strict | engine::Mode::Prepass => Self::Strict,
            engine::Mode::Lenient => Self::Lenient,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ModeSource {
    Flag,
    Setting,
    Project,
    #[default]
    Default,
}

/// The `nyllvm.toml` that applies to a file, and the mode that it alone would give.
#[derive(Serialize, TS)]
pub struct Project {
    #[ts(type = "string")]
    pub uri: Uri,
    pub mode: Mode,
}

#[derive(Clone, Serialize, TS)]
pub struct Compile {
    pub state: CompileState,
    /// Why it failed.
    pub message: Option<String>,
    /// The setting to change, if there is no compiler.
    pub setting: Option<&'static str>,
    /// The file or the view that holds the MIR, when it is done.
    #[ts(type = "string | null")]
    pub mir: Option<Uri>,
    /// Null until the proofs have ended.
    pub verdicts: Option<Verdicts>,
}

/// How many of a source's functions have each verdict, those of the files that it imports included.
#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Verdicts {
    pub proved: usize,
    pub miscompiled: usize,
    pub not_proved: usize,
}

impl Verdicts {
    pub fn of(all: &[Validation]) -> Self {
        let count = |verdict| all.iter().filter(|function| function.verdict == verdict).count();
        Self {
            proved: count(Verdict::Proved),
            miscompiled: count(Verdict::Differs),
            not_proved: count(Verdict::Unknown),
        }
    }
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CompileState {
    Off,
    Running,
    Failed,
    Done,
}
