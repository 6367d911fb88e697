//! From the words of the command line to a command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use clap::{CommandFactory, FromArgMatches};

use super::grammar::{Args, Emit};
use super::modes::{Mode, refuse_idle_flags};
use super::options::{Options, is_stdin};
use super::types::*;
use crate::cli::environment;
use crate::cli::report::Format;
use crate::compiler::Compiler;
use crate::engine::{self, runs::Patience};

const DEFAULT_OBJECT: &str = "tmp/nyash_llvm_py.o";

pub struct Misuse {
    pub error: anyhow::Error,
    /// Whether the command was to run a program, whose own statuses must not be taken.
    pub is_run: bool,
}

/// Ends the process if the words do not fit the grammar, or ask for the help or the version.
pub fn parse(words: Vec<OsString>) -> Result<Command, Misuse> {
    if words.len() == 1 {
        return Ok(Command::Bare);
    }
    // Under `--run`, what follows `--` is the program's, after the file if that has not been named yet.
    let dashes = words.iter().position(|word| word == "--").unwrap_or(words.len());
    let is_run = words[..dashes].iter().any(|word| word == "--run");
    let (ours, rest) = words.split_at(if is_run { dashes } else { words.len() });
    let mut grammar = Args::command();
    let given = grammar.try_get_matches_from_mut(ours).unwrap_or_else(|error| error.exit());
    let mut args = Args::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let mut rest = rest.iter().skip(1);
    if args.paths.is_empty() && args.input.is_none() {
        args.paths.extend(rest.next().map(PathBuf::from));
    }
    let text = |word: &OsString| {
        word.to_str().map(str::to_owned).with_context(|| format!("the argument {word:?} is not UTF-8"))
    };
    let arguments = rest.map(text).collect::<Result<_>>();
    let mode = Mode::of(&args);
    let command = refuse_idle_flags(mode, &grammar, &given).and_then(|()| args.command_for(mode, arguments?));
    command.map_err(|error| Misuse { error, is_run })
}

impl Args {
    fn command_for(self, mode: Mode, arguments: Vec<String>) -> Result<Command> {
        self.ensure_stdin_is_read_once()?;
        ensure!(
            self.function.len() < 2,
            "give --function once; a glob such as '*.{{first,second}}' names several"
        );
        let run = |way| self.run(way, arguments).map(Command::Run);
        match mode {
            Mode::Serve => Ok(Command::Serve(self.demanded_mode())),
            Mode::Debug => Ok(Command::Debug(self.options())),
            Mode::Explain => Ok(Command::Explain(self.explain.flatten())),
            Mode::Completions => self.completions.map(Command::Completions).context("no shell was named"),
            Mode::Check if self.watch => self.check().map(Command::Watch),
            Mode::Check => self.check().map(Command::Check),
            Mode::Diff => self.diff().map(Command::Diff),
            Mode::Reduce => {
                let excerpt = Excerpt { function: self.function(), path: self.output.clone() };
                Ok(Command::Reduce(Reduce { input: self.single_input()?, options: self.options(), excerpt }))
            }
            Mode::Write(kind) => self.emission(kind, Some(self.single_input()?)),
            Mode::Dummy => self.emission(self.emit.unwrap_or(Emit::Obj), None),
            Mode::Jit => run(Way::Compiled(self.level)),
            Mode::Interpret | Mode::Trace => run(Way::Interpreted(self.interpretation())),
            Mode::Compare => run(Way::Compared(self.interpretation(), self.level)),
            Mode::RunAgainst => run(Way::Against(self.reference()?, self.patience())),
        }
    }

    /// A second one has been refused.
    fn function(&self) -> Option<String> {
        self.function.first().cloned()
    }

    fn check(&self) -> Result<Check> {
        ensure!(
            self.function.is_empty() || !(self.fix || self.diff),
            "--fix and --diff repair whole files, not one --function"
        );
        let written = self.write_baseline.clone().map(BaselineUse::Write);
        Ok(Check {
            against: self.against.clone().map(|path| self.to_prove_against(path)).transpose()?,
            function: self.function(),
            named_compiler: self.compiler.clone(),
            paths: self.paths.clone(),
            options: self.options(),
            repair: if self.diff { Some(Repair::Show) } else { self.fix.then_some(Repair::Write) },
            baseline: written
                .or(self.baseline.clone().map(BaselineUse::Read))
                .unwrap_or(BaselineUse::Configured),
        })
    }

    fn to_prove_against(&self, path: PathBuf) -> Result<Against> {
        if is_stdin(&path) {
            ensure!(self.paths.len() == 1, "only one file can be proved against standard input");
        } else if path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_dir() {
            return Ok(Against::Folder(path));
        }
        ensure!(
            !self.paths.iter().any(|path| path.is_dir()),
            "a folder is proved against a folder, and {} is none",
            path.display()
        );
        Ok(Against::File(path))
    }

    fn diff(&self) -> Result<Diff> {
        ensure!(
            !matches!(self.format, Format::Sarif | Format::Github),
            "what changed can be shown as text, or with `--format json`"
        );
        let (new, old) = (self.single_input()?, self.reference()?);
        Ok(Diff { new, old, options: self.options(), function: self.function() })
    }

    fn emission(&self, kind: Emit, input: Option<PathBuf>) -> Result<Command> {
        let path = self.output.clone().or(self.out.clone());
        let excerpt = || Excerpt { function: self.function(), path: path.clone() };
        let show = |view| {
            let input = input.clone().context("--dummy has no MIR to show")?;
            Ok(Command::Show(Show { input, options: self.options(), view, excerpt: excerpt() }))
        };
        let is_as_ny_llvmc = self.out.is_some() || self.input.is_some();
        let binary = |path, linking| Artifact::Binary(Binary { path, linking, is_as_ny_llvmc });
        let artifact = match kind {
            Emit::Mir => return show(View::Mir { is_folded: self.fold }),
            Emit::Dot => return show(View::Dot { is_folded: self.fold }),
            Emit::Json => return show(View::Json),
            Emit::Reference => return show(View::Reference),
            Emit::Ir => Artifact::Ir(excerpt()),
            Emit::Asm => Artifact::Asm(excerpt()),
            Emit::Obj => binary(path.unwrap_or(DEFAULT_OBJECT.into()), None),
            Emit::Exe => binary(
                path.context("--emit exe needs --out or -o")?,
                Some(Linking {
                    runtime: self.nyrt.clone(),
                    libs: self.libs.clone().unwrap_or_default(),
                    leaves_object: self.out.is_some(),
                }),
            ),
        };
        let (target, exports) = (self.target.clone().unwrap_or_default(), self.export.clone());
        Ok(Command::Build(Build {
            input,
            named: self.input.iter().chain(&self.paths).cloned().collect(),
            options: self.options(),
            artifact,
            level: self.level,
            has_debug_info: self.debug_info,
            target,
            exports,
        }))
    }

    fn run(&self, way: Way, arguments: Vec<String>) -> Result<Run> {
        let mut options = self.options();
        options.compiler.arguments.clone_from(&arguments);
        let function = if self.narrows_trace() { None } else { self.function() };
        let call = function.map(|function| (function, self.arguments.clone().unwrap_or_default()));
        Ok(Run { input: self.single_input()?, options, arguments, call, way })
    }

    fn narrows_trace(&self) -> bool {
        self.trace.is_some() && self.arguments.is_none()
    }

    fn interpretation(&self) -> Interpretation {
        let trace = self.trace.map(|format| Trace {
            format,
            function: self.narrows_trace().then(|| self.function()).flatten(),
            has_instructions: self.instructions,
            values: self.value.clone(),
            blocks: self.block.clone(),
        });
        Interpretation { patience: self.patience(), trace }
    }

    fn patience(&self) -> Patience {
        Patience { steps: self.max_steps.map(Into::into), depth: self.max_depth.map(Into::into) }
    }

    fn options(&self) -> Options {
        let has_prepass = !self.check && environment::asks_for_prepass();
        Options {
            compiler: Compiler {
                patience: Duration::from_secs(self.compiler_timeout),
                ..Compiler::new(self.compiler.as_deref())
            },
            stdin_name: self.stdin_filename.clone(),
            demanded_mode: self.demanded_mode(),
            default_mode: if has_prepass { engine::Mode::Prepass } else { engine::Mode::Strict },
            allowed: self.allow.clone(),
            denied: self.deny.clone(),
            denies_warnings: self.deny_warnings,
            format: self.format,
        }
    }

    fn demanded_mode(&self) -> Option<engine::Mode> {
        let is_strict = self.strict || environment::demands_strict();
        is_strict.then_some(engine::Mode::Strict).or(self.lenient.then_some(engine::Mode::Lenient))
    }

    fn single_input(&self) -> Result<PathBuf> {
        match (&self.input, &self.paths[..]) {
            (Some(path), _) | (None, [path]) => Ok(path.clone()),
            (None, []) if self.out.is_some() => Ok("-".into()),
            (None, []) => bail!("no input file was named; see --help"),
            (None, _) if self.run => bail!("--run takes one file; the program's arguments follow `--`"),
            (None, _) => bail!("only --check takes more than one file"),
        }
    }

    fn reference(&self) -> Result<PathBuf> {
        self.against.clone().context("--against needs a path")
    }

    /// A name for standard input, when that is not read, is a mistake that would pass unseen.
    fn ensure_stdin_is_read_once(&self) -> Result<()> {
        let is_input = self.paths.iter().chain(&self.single_input().ok()).any(|path| is_stdin(path));
        let is_reference = self.against.as_deref().is_some_and(is_stdin);
        ensure!(!(is_input && is_reference), "only one of the two can be standard input");
        ensure!(
            is_input || is_reference || self.stdin_filename.is_none(),
            "--stdin-filename names standard input, so it needs `-`"
        );
        Ok(())
    }
}
