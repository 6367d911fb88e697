//! The command line's grammar. Which flag goes with which mode is in `modes.rs`.

use std::ffi::OsStr;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{ArgGroup, Parser, ValueEnum};
use clap_complete::Shell;

use crate::cli::report::Format;
use crate::compiler;
use crate::diagnostic::Code;
use crate::emit::{OptLevel, Target};
use crate::engine::runs::Given;
use crate::mir::BlockId;

const USAGE: &str = "nyllvm-lsp [--stdio]                  serve an editor
       nyllvm-lsp --check PATH...            check files, folders or `-`, and prove sources
       nyllvm-lsp --check NEW --against OLD  prove MIR against its source or an older compile
       nyllvm-lsp FILE [-o OUT] [--emit X]   write an object, or IR, assembly, ...
       nyllvm-lsp --run FILE [-- ARGS]       compile in memory and run
       nyllvm-lsp FILE --against OLD         show what changed between two compiles
       nyllvm-lsp --reduce SOURCE [-o OUT]   shrink a source that the compiler gets wrong
       nyllvm-lsp --dap                      serve an editor's debugger
       nyllvm-lsp --explain CODE             describe a diagnostic";

const EXIT_STATUS: &str =
    "Exit status: 0 no errors, 1 errors found, 2 wrong usage or a file that cannot be read or written.
Under --run it is the program's own; 125 if it could not be started, 70 if a run-time error stopped it,
71 if --compare or --against found a difference.";

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{} (LLVM {major}.{minor}.{patch})", env!("CARGO_PKG_VERSION"))
});

#[derive(Debug, Parser)]
#[command(version = VERSION.as_str(), about, override_usage = USAGE, after_help = EXIT_STATUS, args_override_self = true)]
#[command(group(ArgGroup::new("action").args(["stdio", "dap", "check", "run", "reduce", "explain", "completions", "dummy"])))]
pub struct Args {
    /// MIR as JSON or as a dump, or `.hako` sources. With --check also folders; `-` is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Serve the Language Server Protocol on standard input and output
    #[arg(long)]
    pub stdio: bool,
    /// Serve the Debug Adapter Protocol on standard input and output
    #[arg(long)]
    pub dap: bool,
    /// Print the manual page of a diagnostic, or list them all
    #[arg(long, value_name = "CODE", value_parser = CodeParser, hide_possible_values = true)]
    pub explain: Option<Option<Code>>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<Shell>,
    /// Report every fault as an error (the default); overrides --lenient
    #[arg(long)]
    pub strict: bool,
    /// Show what differs from this older version; with --check, prove against it; with --run, stop where the two differ
    #[arg(long, value_name = "PATH")]
    pub against: Option<PathBuf>,
    /// Repair faults in memory, and report each repair as a warning
    #[arg(long)]
    pub lenient: bool,

    /// Hakorune's compiler, for `.hako` files [default: $HAKORUNE_BIN, else `hakorune` on PATH]
    #[arg(long, help_heading = "Sources", value_name = "PATH")]
    pub compiler: Option<PathBuf>,
    /// Shrink a source to a small one on which the compiler has the same fault
    #[arg(long, help_heading = "Sources")]
    pub reduce: bool,
    /// Give up on the compiler after this long
    #[arg(long, help_heading = "Sources", value_name = "SECONDS", default_value_t = compiler::PATIENCE_SECONDS)]
    pub compiler_timeout: u64,

    /// Check, lower and verify, and prove each function of a source, without writing anything
    #[arg(long, help_heading = "Checking", requires = "paths")]
    pub check: bool,
    /// Keep running, and report again whenever a file changes
    #[arg(long, help_heading = "Checking", conflicts_with_all = ["fix", "diff"])]
    pub watch: bool,
    /// Write the safe repairs into the files; with --lenient, all repairs
    #[arg(long, help_heading = "Checking")]
    pub fix: bool,
    /// Print what --fix would change as a unified diff, and write nothing
    #[arg(long, help_heading = "Checking")]
    pub diff: bool,
    /// How to print diagnostics
    #[arg(long, help_heading = "Checking", value_enum, default_value_t)]
    pub format: Format,
    /// Hide a warning
    #[arg(long, help_heading = "Checking", value_name = "CODE", value_delimiter = ',')]
    #[arg(value_parser = CodeParser, hide_possible_values = true)]
    pub allow: Vec<Code>,
    /// Treat a warning or hint as an error
    #[arg(long, help_heading = "Checking", value_name = "CODE", value_delimiter = ',')]
    #[arg(value_parser = CodeParser, hide_possible_values = true)]
    pub deny: Vec<Code>,
    /// Treat every warning as an error
    #[arg(long, help_heading = "Checking")]
    pub deny_warnings: bool,
    /// Report only the findings that this file does not record
    #[arg(long, help_heading = "Checking", value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Record today's findings in this file
    #[arg(long, help_heading = "Checking", value_name = "FILE")]
    #[arg(conflicts_with_all = ["baseline", "watch", "diff", "function"])]
    pub write_baseline: Option<PathBuf>,
    /// The name of standard input, which also chooses its nyllvm.toml
    #[arg(long, help_heading = "Checking", value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,

    /// Where to write [default: tmp/nyash_llvm_py.o for an object, standard output for text]
    #[arg(short = 'o', help_heading = "Emitting", value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// What to write [default: obj]
    #[arg(long, help_heading = "Emitting", value_enum, value_name = "KIND")]
    pub emit: Option<Emit>,
    /// Optimisation level, 0 to 3 [default: 2; IR is unoptimised unless this is given]
    #[arg(short = 'O', help_heading = "Emitting", value_name = "LEVEL")]
    pub level: Option<OptLevel>,
    /// Add DWARF, with the lines and variables of the source, or else of the MIR
    #[arg(short = 'g', help_heading = "Emitting")]
    pub debug_info: bool,
    /// Generate code for this x86-64 or AArch64 Linux target
    #[arg(long, help_heading = "Emitting", value_name = "TRIPLE")]
    pub target: Option<Target>,
    /// Add a global `i64(i64...)` wrapper for a function
    #[arg(long, help_heading = "Emitting", value_name = "NAME")]
    pub export: Vec<String>,
    /// Check, print, run, trace or compare only this function: its name, a part of that, or a glob for several
    #[arg(long, help_heading = "Emitting", value_name = "NAME")]
    pub function: Vec<String>,
    /// With --emit mir or dot: leave out copies, and show constants where they are used
    #[arg(long, help_heading = "Emitting")]
    pub fold: bool,
    /// Write an object whose `ny_main` returns 0
    #[arg(long, help_heading = "Emitting")]
    pub dummy: bool,

    /// Compile in memory and run on the built-in runtime
    #[arg(long, help_heading = "Running")]
    pub run: bool,
    /// Run --function on these arguments, and print its result
    #[arg(long, help_heading = "Running", value_name = "JSON", requires = "function")]
    pub arguments: Option<Given>,
    /// Run the MIR directly instead; a faulty file runs until the fault is reached
    #[arg(long, help_heading = "Running")]
    pub interpret: bool,
    /// Interpret, and print each call, edge and PHI choice on standard error
    #[arg(long, help_heading = "Running", value_enum, value_name = "FORMAT")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub trace: Option<TraceFormat>,
    /// With --trace, also print every instruction with its operands and result
    #[arg(long, help_heading = "Running", requires = "trace")]
    pub instructions: bool,
    /// With --trace, print only what defines or reads this value (v3), or this variable of a syntax tree
    #[arg(long, help_heading = "Running", requires = "trace", value_name = "VALUE", value_delimiter = ',')]
    pub value: Vec<String>,
    /// With --trace, print only what happens in this block (bb5)
    #[arg(long, help_heading = "Running", requires = "trace", value_name = "BLOCK", value_delimiter = ',')]
    #[arg(value_parser = |word: &str| word.trim_start_matches("bb").parse().map(BlockId))]
    pub block: Vec<BlockId>,
    /// Run both the interpreter and compiled code, and for a .hako file its source too; say whether they agree
    #[arg(long, help_heading = "Running", conflicts_with = "against")]
    pub compare: bool,
    /// Stop the interpreter after this many instructions [default: 5000000000]
    #[arg(long, help_heading = "Running", value_name = "N")]
    pub max_steps: Option<NonZeroU64>,
    /// Stop the interpreter when calls are nested deeper than this [default: 100000]
    #[arg(long, help_heading = "Running", value_name = "N")]
    pub max_depth: Option<NonZeroUsize>,

    /// The input [default with --out: standard input]
    #[arg(long = "in", help_heading = "As ny-llvmc", value_name = "FILE", conflicts_with = "paths")]
    pub input: Option<PathBuf>,
    /// Where to write
    #[arg(long, help_heading = "As ny-llvmc", conflicts_with = "output")]
    pub out: Option<PathBuf>,
    /// The folder that holds libnyash_kernel.a, for --emit exe
    #[arg(long, help_heading = "As ny-llvmc", value_name = "DIR")]
    pub nyrt: Option<PathBuf>,
    /// Further linker arguments, for --emit exe
    #[arg(long, help_heading = "As ny-llvmc", value_name = "FLAGS", allow_hyphen_values = true)]
    pub libs: Option<String>,
    /// Accepted and ignored
    #[arg(long, help_heading = "As ny-llvmc", value_name = "NAME")]
    pub driver: Option<String>,
    /// Accepted and ignored
    #[arg(long, help_heading = "As ny-llvmc", value_name = "FILE")]
    pub harness: Option<PathBuf>,
}

/// Parses a diagnostic's code, and tells shell completions what the codes are.
#[derive(Clone)]
struct CodeParser;

impl TypedValueParser for CodeParser {
    type Value = Code;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<Code, clap::Error> {
        str::parse::<Code>.parse_ref(command, arg, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Code::ALL.iter().map(|code| PossibleValue::new(code.name()))))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// An object file
    Obj,
    /// An executable, linked with Hakorune's runtime
    Exe,
    /// LLVM IR
    Ir,
    /// Assembly
    Asm,
    /// MIR in compact text form
    Mir,
    /// The control-flow graph, for Graphviz
    Dot,
    /// MIR JSON in the compiler's spelling, faulty or not
    Json,
    /// What a source means, as MIR JSON. It needs no compiler
    Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum TraceFormat {
    /// For reading
    Text,
    /// One JSON object on each line
    Json,
}
