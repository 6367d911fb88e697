//! Hakorune's own compiler, run on a `.hako` file. Starting it runs the code of the folder that it starts in.

mod declarations;
mod process;
mod source_map;

pub use source_map::SourceMap;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};

use crate::diagnostic::{Code, Diagnostic};
use crate::read::{Source, looks_like_dump};
use process::Finished;
pub use process::Remedies;

/// The slowest real programs take about a quarter of this.
pub const PATIENCE_SECONDS: u64 = 60;

/// No more of the compiler's complaint is passed on than its last lines.
const MAX_COMPLAINT_LINES: usize = 40;

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "hako")
}

pub struct Compiler {
    pub program: PathBuf,
    /// Where to start it, if not in our own folder. It reads `nyash.toml` or `hako.toml` from there.
    pub folder: Option<PathBuf>,
    pub patience: Duration,
    pub remedies: Remedies,
    /// The program's, which the compiler writes into `main`.
    pub arguments: Vec<String>,
}

/// What the compiler made of a source.
pub struct Compiled {
    /// Its JSON if it wrote one, else its dump.
    pub mir: Source,
    pub map: SourceMap,
    /// Why it wrote no JSON, in its own words.
    pub refusal: Vec<String>,
}

/// A source that the compiler rejects. Its `fault` is a `compile-failed` with the compiler's words.
pub type Rejected = Box<Source>;

impl Compiler {
    /// The program that the user has named, else the one in `HAKORUNE_BIN`, else `hakorune` on `PATH`.
    pub fn new(named: Option<&Path>) -> Self {
        let variable = || std::env::var_os("HAKORUNE_BIN").filter(|path| !path.is_empty()).map(PathBuf::from);
        let program = named.map(Path::to_owned).or_else(variable).unwrap_or_else(|| "hakorune".into());
        let remedies = Remedies { program: "--compiler", patience: "--compiler-timeout" };
        Self {
            program,
            remedies,
            folder: None,
            arguments: Vec::new(),
            patience: Duration::from_secs(PATIENCE_SECONDS),
        }
    }

    /// Fails if the compiler cannot be started, hangs, or `is_cancelled`.
    pub fn compile(
        &self,
        path: &Path,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Result<Compiled, Rejected>> {
        let run = self.run(path, &["--backend", "mir", "--dump-mir", "--emit-mir-json"], is_cancelled)?;
        let Run { source, finished: Finished { status, stdout, stderr }, written, merged } = run;
        let (mir, refusal, dump) = match written {
            Some(json) => (json, Vec::new(), Some(stdout.text)),
            None if looks_like_dump(&stdout.text) => (stdout, complaint(&stderr), None),
            None => return Ok(Err(rejected(source, merged, Finished { status, stdout, stderr }))),
        };
        let dump = dump.unwrap_or_else(|| mir.text.clone());
        let map = SourceMap::new(source.text, merged.as_deref(), dump);
        Ok(Ok(Compiled { mir, map, refusal }))
    }

    /// The syntax tree of the one file, as JSON.
    pub fn syntax_tree(
        &self,
        path: &Path,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Result<Source, Rejected>> {
        let Run { source, finished, written, merged } = self.run(path, &["--emit-ast-json"], is_cancelled)?;
        Ok(written.ok_or_else(|| rejected(source, merged, finished)))
    }

    /// The last of `flags` takes the name of the file to write, which is outside the user's tree.
    fn run(&self, path: &Path, flags: &[&str], is_cancelled: &dyn Fn() -> bool) -> Result<Run> {
        let source = Source::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let (output, merged) = (scratch.path().join("output.json"), scratch.path().join("merged.hako"));
        let mut command = Command::new(&self.program);
        command.args(flags).arg(&output).arg(operand(path)).env("NYASH_RESOLVE_DUMP_MERGED", &merged);
        // MIR is the same without plugins, and loading them runs their code.
        if std::env::var_os("NYASH_DISABLE_PLUGINS").is_none() {
            command.env("NYASH_DISABLE_PLUGINS", "1");
        }
        if !self.arguments.is_empty() {
            command.env("NYASH_SCRIPT_ARGS_JSON", serde_json::to_string(&self.arguments)?);
        }
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let finished = process::run(command, self.patience, self.remedies, is_cancelled)
            .with_context(|| format!("cannot compile {}", path.display()))?;
        // A program that cannot be loaded, or is killed, has said nothing about the source.
        if finished.status.code().is_none_or(|code| matches!(code, 126 | 127)) {
            let words: String =
                complaint(&finished.stderr).iter().map(|line| format!("\n  {line}")).collect();
            let (path, program) = (path.display(), self.program.display());
            bail!("cannot compile {path}: `{program}` ended with {}{words}", finished.status);
        }
        let written = if finished.status.success() { Source::open(&output).ok() } else { None };
        Ok(Run { source, finished, written, merged: fs::read_to_string(merged).ok() })
    }
}

struct Run {
    source: Source,
    finished: Finished,
    written: Option<Source>,
    /// The text that was parsed, with preludes and `using` files in front. Only May's compiler tells.
    merged: Option<String>,
}

/// A path that cannot be taken for a flag.
fn operand(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(path).into()
    } else {
        path.into()
    }
}

fn complaint(output: &str) -> Vec<String> {
    let lines: Vec<_> = output.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(MAX_COMPLAINT_LINES)..];
    last.iter().map(|line| line[..line.floor_char_boundary(1000)].to_owned()).collect()
}

fn rejected(mut source: Source, merged: Option<String>, finished: Finished) -> Rejected {
    let is_silent = finished.stderr.trim().is_empty() && !looks_like_dump(&finished.stdout.text);
    let mut lines = complaint(if is_silent { &finished.stdout.text } else { &finished.stderr });
    // The compiler marks its errors, and may log before them.
    let marked = lines.iter().position(|line| line.starts_with('❌'));
    let panic = lines.windows(2).position(|pair| pair[0].contains(" panicked at ")).map(|at| at + 1);
    let message = match marked.or(panic).or(lines.len().checked_sub(1)).map(|position| lines.remove(position))
    {
        Some(line) => line.trim_start_matches(['❌', ' ']).to_owned(),
        None => format!("the compiler wrote no MIR, and did not say why ({})", finished.status),
    };
    let map = SourceMap::new(source.text.clone(), merged.as_deref(), String::new());
    // The file's name comes first, and may have "line " in it.
    let after_name = message.split_once(".hako").map_or(&*message, |(_, rest)| rest);
    let named =
        after_name.split_once("line ").or_else(|| message.split_once(" line ")).and_then(|(_, rest)| {
            let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
            digits.parse().ok()
        });
    let mut fault = Diagnostic::new(Code::CompileFailed, map.span_of_compilers_line(named), message);
    if let Some((named, own)) =
        named.and_then(|named| Some((named, map.own_line(named).filter(|&own| own != named)?)))
    {
        fault = fault.label(format!(
            "line {own} is the compiler's line {named}: it counts the text that it puts in front"
        ));
    }
    if !lines.is_empty() {
        fault = fault.note("the compiler also says:").listing(lines);
    }
    source.fault = Some(fault);
    Box::new(source)
}
