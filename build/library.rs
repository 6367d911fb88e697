//! Compiles `src/runtime` for each target, into the tables that `src/runtime/mod.rs` includes.
//!
//! There are two units. Both become machine code, and the inline layer becomes bitcode as well.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context as _, Result, ensure};

use crate::pieces::{PREFIX, Pieces};
use crate::signatures::{Helper, VALUE_TYPE, helpers_in};
use crate::tables;

const SOURCE: &str = "src/runtime";
/// How the label of a piece begins that stands in for one of the kernel's symbols, whose name follows.
const STAND_IN: &str = "ny.stand_in.";
const ARCHITECTURES: [&str; 2] = ["x86_64", "aarch64"];

/// Nothing here may depend on the system's headers or defaults, or objects would differ between machines.
const FLAGS: &str = "-O2 -std=gnu2x -Wall -Wextra -Wno-override-module -Qunused-arguments -nostdlibinc -fPIC \
    -fvisibility=hidden -fwrapv -fsigned-char -fno-math-errno -ffp-contract=off -ffunction-sections -fdata-sections \
    -fno-stack-protector -fasynchronous-unwind-tables -fomit-frame-pointer";

/// All the C files of one folder, compiled as one.
struct Unit {
    name: &'static str,
    file: PathBuf,
    helpers: Vec<Helper>,
}

impl Unit {
    fn gather(name: &'static str, out: &Path) -> Result<Self> {
        let entries = fs::read_dir(Path::new(SOURCE).join(name))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
        paths.sort();
        let mut text = if name == "inline" { "#define INLINE_LAYER\n" } else { "" }.to_owned();
        let mut helpers = Vec::new();
        for path in paths {
            helpers
                .extend(helpers_in(&fs::read_to_string(&path)?).with_context(|| path.display().to_string())?);
            writeln!(text, "#include \"{}\"", path.display())?;
        }
        let file = out.join(format!("{name}.c"));
        fs::write(&file, text)?;
        Ok(Self { name, file, helpers })
    }
}

struct Compiler<'a> {
    clang: &'a Path,
    architecture: &'a str,
    out: &'a Path,
}

impl Compiler<'_> {
    fn run(&self, flags: &str, input: &Path) -> Result<Vec<u8>> {
        let output = Command::new(self.clang)
            .arg(format!("--target={}-unknown-linux-gnu", self.architecture))
            .args(FLAGS.split_whitespace().chain(flags.split_whitespace()))
            .args(["-I.", &format!("-I{SOURCE}/include"), "-I"])
            .args([self.out, input])
            .args(["-o", "-"])
            .output()?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "clang could not compile the runtime library:\n{messages}");
        messages.lines().for_each(|line| println!("cargo::warning={line}"));
        Ok(output.stdout)
    }

    fn run_on_ir(&self, flags: &str, name: &str, ir: &str) -> Result<Vec<u8>> {
        let file = self.out.join(format!("{name}-{}.ll", self.architecture));
        fs::write(&file, ir)?;
        self.run(flags, &file)
    }

    /// The unit's IR, not yet optimised, in which each helper is reached only through its wrapper.
    fn wrapped(&self, unit: &Unit) -> Result<String> {
        let ir = String::from_utf8(self.run("-S -emit-llvm -Xclang -disable-llvm-passes", &unit.file)?)?;
        let wrappers: String = unit.helpers.iter().map(Helper::wrapper).collect();
        Ok(ir.replace("define hidden swiftcc", "define internal swiftcc") + VALUE_TYPE + &wrappers)
    }

    /// Bitcode whose functions may be inlined, and are otherwise left to the machine code.
    fn bitcode(&self, ir: &str) -> Result<Vec<u8>> {
        let optimised = String::from_utf8(self.run_on_ir("-S -emit-llvm", "inline", ir)?)?;
        let mut text = String::new();
        for line in optimised.lines().filter(|line| !line.starts_with("!llvm.")) {
            // The program's own choice of processor applies.
            let line = match line.split_once(" \"") {
                Some((plain, _)) if line.starts_with("attributes") => format!("{plain} nounwind }}"),
                _ => line.replace("define hidden", "define available_externally hidden"),
            };
            writeln!(text, "{line}")?;
        }
        let is_from_core =
            |line: &&str| line.starts_with("declare hidden") || line.contains("= external hidden");
        for symbol in optimised.lines().filter(is_from_core).filter_map(|line| line.split('@').nth(1)) {
            let name = symbol.split(['(', ' ']).next().unwrap_or(symbol);
            for after in ['(', ',', ' ', ')', '\n'] {
                text = text.replace(&format!("@{name}{after}"), &format!("@{PREFIX}{name}{after}"));
            }
        }
        self.run_on_ir("-c -emit-llvm -Xclang -disable-llvm-passes", "inlinable", &text)
    }

    /// A `runtime::Library`, in Rust.
    fn library(&self, units: &[Unit]) -> Result<String> {
        let mut pieces = Pieces::default();
        let bitcode = format!("inline-{}.bc", self.architecture);
        for unit in units {
            let ir = self.wrapped(unit)?;
            pieces.add(unit.name, &self.run_on_ir("-c", unit.name, &ir)?)?;
            if unit.name == "inline" {
                fs::write(self.out.join(&bitcode), self.bitcode(&ir)?)?;
            }
        }
        if env::var("CARGO_CFG_TARGET_ARCH")? == self.architecture {
            fs::write(self.out.join("resident.s"), resident(&pieces))?;
        }
        let labels: Vec<_> = pieces.pieces.keys().collect();
        let mut rows = String::new();
        for (label, piece) in &pieces.pieces {
            let position =
                |need| labels.binary_search(&need).ok().with_context(|| format!("`{need}` is not defined"));
            let needs = piece.needs.iter().map(position).collect::<Result<Vec<_>>>()?;
            writeln!(
                rows,
                "Piece {{ label: {label:?}, needs: &{needs:?}, assembly: {:?} }},",
                piece.assembly
            )?;
        }
        Ok(format!(
            "static {}: Library = Library {{ bitcode: include_bytes!({bitcode:?}), imports: &{:?}, pieces: &[\n{rows}] }};\n",
            self.architecture.to_uppercase(),
            Vec::from_iter(&pieces.imports)
        ))
    }
}

/// The whole library, and the address of each piece, for linking into this program itself.
fn resident(pieces: &Pieces) -> String {
    // This program defines these symbols, and the assembler refuses a definition of one declared weak.
    let lines = pieces.pieces.values().flat_map(|piece| piece.assembly.split_inclusive('\n'));
    let code = lines.filter(|line| !line.starts_with(".weak nyllvm."));
    let addresses: String = pieces.pieces.keys().map(|label| format!(".quad {label}\n")).collect();
    let table = ".pushsection .data\n.balign 8\n.globl nyllvm_resident_pieces\nnyllvm_resident_pieces:\n";
    let stand_ins = pieces.pieces.keys().filter_map(|label| Some((label.strip_prefix(STAND_IN)?, label)));
    let aliases: String = stand_ins.map(|(symbol, label)| format!(".set {symbol},{label}\n")).collect();
    code.chain([&aliases, ".weak ny_main\n", table, &addresses, ".popsection\n"]).collect()
}

pub fn build(clang: &Path) -> Result<()> {
    for folder in ["core", "include", "inline"] {
        println!("cargo::rerun-if-changed={SOURCE}/{folder}");
    }
    let out = &PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    fs::write(out.join("kinds.h"), tables::kinds_header())?;
    fs::write(out.join("unicode_tables.h"), tables::unicode_header())?;
    let units = [Unit::gather("core", out)?, Unit::gather("inline", out)?];

    let helpers =
        units.iter().flat_map(|unit| unit.helpers.iter().map(move |helper| (helper, unit.name == "inline")));
    let mut helpers: Vec<_> = helpers.collect();
    helpers.sort_by_key(|(helper, _)| &helper.name);
    let rows: String = helpers.iter().map(|(helper, is_inline)| helper.row(*is_inline)).collect();
    let mut rust =
        format!("const STAND_IN: &str = {STAND_IN:?};\nstatic HELPERS: &[Helper] = &[\n{rows}];\n");
    for architecture in ARCHITECTURES {
        rust += &Compiler { clang, architecture, out }.library(&units)?;
    }
    Ok(fs::write(out.join("library.rs"), rust)?)
}
