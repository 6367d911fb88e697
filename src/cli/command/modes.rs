//! Which flags mean something in which mode. One that would be ignored is refused.

use anyhow::{Result, bail};
use clap::ArgMatches;
use clap::parser::ValueSource;

use super::grammar::{Args, Emit};
use Mode::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Serve,
    Debug,
    Explain,
    Completions,
    Check,
    Diff,
    Reduce,
    Write(Emit),
    Dummy,
    Jit,
    Interpret,
    Trace,
    Compare,
    RunAgainst,
}

impl Mode {
    pub fn of(args: &Args) -> Self {
        match args {
            Args { stdio: true, .. } => Serve,
            Args { dap: true, .. } => Debug,
            Args { explain: Some(_), .. } => Explain,
            Args { completions: Some(_), .. } => Completions,
            Args { check: true, .. } => Check,
            Args { reduce: true, .. } => Reduce,
            Args { dummy: true, .. } => Dummy,
            Args { run: true, against: Some(_), .. } => RunAgainst,
            Args { run: true, compare: true, .. } => Compare,
            Args { run: true, trace: Some(_), .. } => Trace,
            Args { run: true, interpret, function, .. } if *interpret || !function.is_empty() => Interpret,
            Args { run: true, .. } => Jit,
            Args { against: Some(_), .. } => Diff,
            _ => Write(args.emit.unwrap_or(Emit::Obj)),
        }
    }

    fn reads(self) -> bool {
        !matches!(self, Serve | Debug | Explain | Completions)
    }

    fn reports(self) -> bool {
        self.reads() && self != Reduce
    }

    fn writes(self) -> bool {
        matches!(self, Write(_) | Dummy)
    }

    fn generates_code(self) -> bool {
        matches!(self, Write(Emit::Obj | Emit::Exe | Emit::Ir | Emit::Asm) | Dummy)
    }

    fn interprets(self) -> bool {
        matches!(self, Interpret | Trace | Compare | RunAgainst)
    }
}

/// Some flags by their ids, the modes in which they mean something, and those modes in words.
type Rule = (&'static [&'static str], fn(Mode) -> bool, &'static str);

const RULES: &[Rule] = &[
    (
        &["strict", "lenient"],
        |mode| mode.reports() || matches!(mode, Serve | Debug),
        "an input to check, emit or run, --stdio or --dap",
    ),
    (&["paths"], Mode::reads, "checking, emitting, comparing, reducing or running"),
    (
        &["compiler", "compiler_timeout"],
        |mode| mode.reads() || mode == Debug,
        "checking, emitting, comparing, reducing, running or debugging",
    ),
    (
        &["stdin_filename", "format", "allow", "deny", "deny_warnings"],
        Mode::reports,
        "checking, emitting, comparing or running",
    ),
    (&["input"], |mode| mode.reads() && mode != Check, "emitting or running"),
    (&["watch", "fix", "diff", "baseline", "write_baseline"], |mode| mode == Check, "--check"),
    (&["against"], |mode| matches!(mode, Check | Diff | RunAgainst), "one input, --check or --run"),
    (&["output"], |mode| mode.writes() || mode == Reduce, "emitting, or --reduce"),
    (&["out", "emit"], Mode::writes, "emitting"),
    // The callers of `ny-llvmc` pass these whatever they ask for.
    (&["nyrt", "libs", "driver", "harness"], Mode::generates_code, "--emit obj or exe"),
    (&["target", "export", "debug_info"], Mode::generates_code, "--emit obj, exe, ir or asm"),
    (
        &["level"],
        |mode| mode.generates_code() || matches!(mode, Jit | Compare),
        "compiled code: --emit obj, exe, ir or asm, a plain --run, or --compare",
    ),
    (&["fold"], |mode| matches!(mode, Write(Emit::Mir | Emit::Dot)), "--emit mir or dot"),
    (
        &["function"],
        |mode| mode.reads() && !matches!(mode, Write(Emit::Obj | Emit::Exe) | Dummy),
        "--check, --run, --reduce, --against, or text that is emitted",
    ),
    (&["interpret", "compare", "arguments"], Mode::interprets, "--run"),
    (&["trace"], |mode| matches!(mode, Trace | Compare), "--run, and not with --against"),
    (&["max_steps", "max_depth"], Mode::interprets, "the interpreter; to --run, add --interpret"),
];

pub fn refuse_idle_flags(mode: Mode, grammar: &clap::Command, given: &ArgMatches) -> Result<()> {
    for (flags, _, modes) in RULES.iter().filter(|(_, goes_with, _)| !goes_with(mode)) {
        let is_given = |flag: &&clap::Arg| {
            let id = flag.get_id().as_str();
            flags.contains(&id) && given.value_source(id) == Some(ValueSource::CommandLine)
        };
        if let Some(flag) = grammar.get_arguments().find(is_given) {
            let long = flag.get_long().map(|name| format!("--{name}"));
            let name = long.or(flag.get_short().map(|letter| format!("-{letter}")));
            bail!("{} goes with {modes}", name.as_deref().unwrap_or("a file"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_flag_has_one_rule_or_needs_none() {
        let chooses_mode = ["stdio", "dap", "explain", "completions", "check", "dummy", "run", "reduce"];
        let needs_trace = ["instructions", "value", "block"];
        let grammar = Args::command();
        for id in
            grammar.get_arguments().filter(|flag| !flag.is_hide_set()).map(|flag| flag.get_id().as_str())
        {
            let rules = RULES.iter().filter(|(flags, ..)| flags.contains(&id)).count();
            assert_eq!(rules, usize::from(!chooses_mode.contains(&id) && !needs_trace.contains(&id)), "{id}");
        }
    }
}
