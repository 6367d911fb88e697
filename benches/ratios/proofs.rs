//! What proving costs: beside the compiler, and as one function grows tenfold.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::{BINARY, compare};
use crate::{command, ours, row};

/// The statements for one of whatever is counted.
type Piece = fn(usize) -> [String; 3];

/// Before a loop, in it, and after it.
const DIMENSIONS: [(&str, Piece); 3] = [
    ("`if`s", |n| {
        let test = format!("if total % 7 == {} || m < {n} {{\ntotal = total + m\nprint(total)\n}}\n", n % 7);
        [test, String::new(), String::new()]
    }),
    ("loops", |n| {
        let turns = format!("local k{n} = 0\nloop(k{n} < m) {{\ntotal = total + k{n}\nk{n} = k{n} + 1\n}}\n");
        [turns, String::new(), String::new()]
    }),
    ("variables", |n| {
        [format!("local v{n} = 0\n"), format!("v{n} = v{n} + i * {n}\n"), format!("print(v{n})\n")]
    }),
];

fn write_source(path: &Path, piece: Piece, count: usize) {
    let [before, inside, after] =
        [0, 1, 2].map(|part| (0..count).map(|n| piece(n)[part].clone()).collect::<String>());
    let turns = format!("local i = 0\nloop(i < n) {{\n{inside}i = i + 1\n}}\n");
    let body = format!("local total = n\n{before}{turns}{after}return total\n");
    // Hakorune's compiler drops a `local` that stands in the first column.
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    std::fs::write(path, format!("static box Lib {{\nwork(n, m) {{\n{body}}}\n}}\n")).unwrap();
}

fn run(words: &[String]) {
    let output = Command::new(&words[0]).args(&words[1..]).output().unwrap();
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
}

fn proof(mir: &Path, source: &Path) -> Vec<String> {
    let proof = ours("--check {} --against {} --deny not-proved", &[mir, source]);
    run(&proof);
    proof
}

/// Without a compiler, a source is proved against its own reference, and nothing is timed beside it.
pub fn measure(scratch: &Path, programs: &[PathBuf]) {
    let compiler = std::env::var_os("HAKORUNE_BIN").map(PathBuf::from);
    let compile = |source: &Path, mir: &Path| match &compiler {
        Some(compiler) => command("{} --backend mir --emit-mir-json {} {}", &[compiler, mir, source]),
        None => command("{} {} --emit reference -o {}", &[Path::new(BINARY), source, mir]),
    };
    let size = if compiler.is_some() { 15 } else { 300 };
    for (name, piece) in DIMENSIONS {
        let commands = [size, 10 * size].map(|count| {
            let [source, mir] =
                ["hako", "json"].map(|ending| scratch.join(format!("proof-{count}.{ending}")));
            write_source(&source, piece, count);
            run(&compile(&source, &mir));
            proof(&mir, &source)
        });
        let costs = compare(&commands);
        row(
            &format!("Proving {} {name}", 10 * size),
            costs[1].time,
            &format!("{size} {name}"),
            costs[0].time,
        );
    }
    for source in programs.iter().take_while(|_| compiler.is_some()) {
        let mir = scratch.join("program.json");
        let costs = compare(&[compile(source, &mir), ours("--check {} --against {}", &[&mir, source])]);
        let name = source.file_name().unwrap().display();
        row(&format!("Checking and proving `{name}`"), costs[1].time, "the compiler", costs[0].time);
    }
}
