//! Runs the real binary beside baselines, and prints each figure as a ratio.
//!
//! `cargo bench -- --help` lists the options, and `docs/performance.md` explains the method.

mod debugging;
mod editing;
mod generate;
mod peer;
mod process;
mod programs;
mod proofs;
mod scaling;
mod shapes;
mod sources;
mod verdicts;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Parser;
use process::{BINARY, Cost, compare};

#[derive(Parser)]
struct Args {
    /// A program of about twenty lines [default: generated]
    #[arg(long, value_name = "FILE")]
    small: Option<PathBuf>,
    /// A module of about 1.4 MB [default: generated]
    #[arg(long, value_name = "FILE")]
    medium: Option<PathBuf>,
    /// A module of about 17 MB [default: generated]
    #[arg(long, value_name = "FILE")]
    large: Option<PathBuf>,
    /// A `.hako` program, to be translated beside `$HAKORUNE_BIN` compiling it
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// The old backend's command, to which `FILE -o OUT` is added
    #[arg(long, value_name = "COMMAND")]
    old_backend: Option<String>,
    #[arg(long, value_name = "COMMAND", default_value = "llc-19")]
    llc: String,
    /// Measure only these: check, emit, edit, scale, shapes, diffs, sources, proofs, debug, programs
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    only: Vec<String>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    process::serve_as_launcher();
    let args = Args::parse();
    let folder = tempfile::tempdir().unwrap();
    let input = |given: &Option<PathBuf>, name: &str, make: fn() -> String| {
        given.clone().unwrap_or_else(|| {
            std::fs::write(folder.path().join(name), make()).unwrap();
            folder.path().join(name)
        })
    };
    let small = input(&args.small, "small.json", || generate::module(2, 2, 0));
    let medium = input(&args.medium, "medium.json", || generate::module(41, 12, 0));
    let large = input(&args.large, "large.json", || generate::module(200, 7, 560));
    let wants = |group: &str| args.only.is_empty() || args.only.iter().any(|only| only == group);

    println!("| Work | Ours | Baseline | Ratio |\n|---|---|---|---|");
    if wants("check") {
        check("medium", &medium);
        check("large", &large);
        shapes::measure_dump(folder.path());
    }
    if wants("emit") {
        emit(&args, "medium", &medium, folder.path());
        emit(&args, "small", &small, folder.path());
    }
    if wants("edit") {
        editing::measure(&large, compare(&[jq(&large)])[0].time);
    }
    if wants("scale") {
        scaling::measure(folder.path());
        editing::measure_code_action();
    }
    if wants("shapes") {
        shapes::measure(folder.path());
    }
    if wants("diffs") {
        shapes::measure_diffs(folder.path());
    }
    if wants("sources") {
        sources::measure(folder.path(), args.source.as_deref());
    }
    if wants("proofs") {
        proofs::measure(folder.path(), args.source.as_slice());
        args.source.iter().for_each(|source| verdicts::measure(folder.path(), source));
    }
    if wants("debug") {
        debugging::measure(folder.path());
    }
    if wants("programs") {
        programs::measure(folder.path());
    }
}

fn command(words: &str, paths: &[&Path]) -> Vec<String> {
    let mut paths = paths.iter().map(|path| path.display().to_string());
    words
        .split_whitespace()
        .map(|word| if word == "{}" { paths.next().unwrap() } else { word.to_owned() })
        .collect()
}

fn ours(words: &str, paths: &[&Path]) -> Vec<String> {
    command(&format!("{{}} {words}"), &[&[Path::new(BINARY)], paths].concat())
}

fn jq(file: &Path) -> Vec<String> {
    command("jq empty {}", &[file])
}

fn row(work: &str, ours: Duration, baseline: &str, theirs: Duration) {
    println!("| {work} | {ours:.1?} | {baseline}: {theirs:.1?} | {:.3} |", ours.div_duration_f64(theirs));
}

fn memory_row(work: &str, ours: u64, baseline: &str, theirs: u64) {
    println!(
        "| {work} | {} MB | {baseline}: {} MB | {:.3} |",
        ours >> 20,
        theirs >> 20,
        ours as f64 / theirs as f64
    );
}

fn check(size: &str, file: &Path) {
    let [check, jq]: [Cost; 2] = compare(&[ours("--check {}", &[file]), jq(file)]).try_into().unwrap();
    row(&format!("`--check`, {size}"), check.time, "`jq empty`", jq.time);
    memory_row(&format!("`--check`, {size}, peak memory"), check.peak_bytes, "`jq empty`", jq.peak_bytes);
}

fn emit(args: &Args, size: &str, file: &Path, folder: &Path) {
    let (ir, object) = (folder.join("ours.ll"), folder.join("out.o"));
    compare(&[ours("{} --emit ir -o {}", &[file, &ir])]);
    for level in ["-O0", "-O2"] {
        let mut baselines = vec![
            ("`jq empty`", jq(file)),
            (
                "`llc` on our IR",
                command(&format!("{} {level} -filetype=obj {{}} -o {{}}", args.llc), &[&ir, &object]),
            ),
        ];
        if let Some(old) = args.old_backend.as_ref().filter(|_| level == "-O2") {
            baselines.push(("old backend", command(&format!("{old} {{}} -o {{}}"), &[file, &object])));
        }
        let mut commands = vec![ours(&format!("{{}} {level} -o {{}}"), &[file, &object])];
        commands.extend(baselines.iter().map(|(_, command)| command.clone()));
        let costs = compare(&commands);
        for ((baseline, _), cost) in baselines.iter().zip(&costs[1..]) {
            row(&format!("Object, {size}, `{level}`"), costs[0].time, baseline, cost.time);
        }
    }
}
