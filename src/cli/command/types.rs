//! One type for each mode.

use std::path::{Path, PathBuf};

use clap_complete::Shell;

use super::grammar::TraceFormat;
use super::options::Options;
use crate::diagnostic::Code;
use crate::emit::{OptLevel, Target};
use crate::engine::Mode;
use crate::engine::runs::{Given, Patience};
use crate::mir::BlockId;

pub enum Command {
    /// No argument at all.
    Bare,
    Serve(Option<Mode>),
    Debug(Options),
    Explain(Option<Code>),
    Completions(Shell),
    Check(Check),
    Watch(Check),
    Build(Build),
    Show(Show),
    Diff(Diff),
    Reduce(Reduce),
    Run(Run),
}

pub struct Reduce {
    pub input: PathBuf,
    pub options: Options,
    pub excerpt: Excerpt,
}

pub struct Check {
    pub paths: Vec<PathBuf>,
    pub options: Options,
    pub repair: Option<Repair>,
    pub baseline: BaselineUse,
    /// Without one, only a source is proved: against itself.
    pub against: Option<Against>,
    pub function: Option<String>,
    /// What `--compiler` names, for the commands that reports suggest.
    pub named_compiler: Option<PathBuf>,
}

pub enum Against {
    File(PathBuf),
    Folder(PathBuf),
}

impl Against {
    pub fn path(&self) -> &Path {
        let (Against::File(path) | Against::Folder(path)) = self;
        path
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repair {
    Write,
    /// As a diff.
    Show,
}

pub enum BaselineUse {
    /// The one that `nyllvm.toml` names, if any.
    Configured,
    Read(PathBuf),
    Write(PathBuf),
}

/// Code, through LLVM.
pub struct Build {
    /// `None` is a module whose entry returns 0.
    pub input: Option<PathBuf>,
    /// What was named as input, which no output replaces even if it is not read.
    pub named: Vec<PathBuf>,
    pub options: Options,
    pub artifact: Artifact,
    pub level: Option<OptLevel>,
    pub has_debug_info: bool,
    pub target: Target,
    pub exports: Vec<String>,
}

pub enum Artifact {
    Binary(Binary),
    Ir(Excerpt),
    Asm(Excerpt),
}

pub struct Binary {
    pub path: PathBuf,
    /// For an executable.
    pub linking: Option<Linking>,
    /// Whether it was asked for with a flag of `ny-llvmc`, whose words are then used.
    pub is_as_ny_llvmc: bool,
}

pub struct Linking {
    /// The folder of Hakorune's runtime.
    pub runtime: Option<PathBuf>,
    pub libs: String,
    /// `ny-llvmc` leaves the object beside its `--out`, and its callers look for it there.
    pub leaves_object: bool,
}

/// Which functions to print, and where.
pub struct Excerpt {
    pub function: Option<String>,
    /// `None` is standard output.
    pub path: Option<PathBuf>,
}

/// The MIR itself, faulty or not.
pub struct Show {
    pub input: PathBuf,
    pub options: Options,
    pub view: View,
    pub excerpt: Excerpt,
}

#[derive(Clone, Copy)]
pub enum View {
    Mir { is_folded: bool },
    Dot { is_folded: bool },
    Json,
    Reference,
}

pub struct Diff {
    pub new: PathBuf,
    pub old: PathBuf,
    pub options: Options,
    pub function: Option<String>,
}

pub struct Run {
    pub input: PathBuf,
    pub options: Options,
    /// The program's own.
    pub arguments: Vec<String>,
    /// A function to run in place of the program, as the user names it.
    pub call: Option<(String, Given)>,
    pub way: Way,
}

pub enum Way {
    Compiled(Option<OptLevel>),
    Interpreted(Interpretation),
    /// Both of those, and a source's meaning too.
    Compared(Interpretation, Option<OptLevel>),
    Against(PathBuf, Patience),
}

pub struct Interpretation {
    pub patience: Patience,
    pub trace: Option<Trace>,
}

pub struct Trace {
    pub format: TraceFormat,
    pub function: Option<String>,
    pub has_instructions: bool,
    pub values: Vec<String>,
    pub blocks: Vec<BlockId>,
}

impl Command {
    pub fn options(&self) -> Option<&Options> {
        match self {
            Command::Check(Check { options, .. })
            | Command::Watch(Check { options, .. })
            | Command::Build(Build { options, .. })
            | Command::Show(Show { options, .. })
            | Command::Diff(Diff { options, .. })
            | Command::Reduce(Reduce { options, .. })
            | Command::Debug(options)
            | Command::Run(Run { options, .. }) => Some(options),
            Command::Bare | Command::Serve(_) | Command::Explain(_) | Command::Completions(_) => None,
        }
    }
}
