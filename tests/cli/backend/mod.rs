//! Objects, executables and `--run`.

mod against;
mod builtins;
mod drop_in;
mod dwarf;
mod executables;
mod interpreter;
mod linking;
mod memory;
mod objects;
mod outside;
mod plugins;
mod programs;
mod reference;
mod trees;

use crate::support::ROOT;

fn fixture(name: &str) -> String {
    format!("{ROOT}/fixtures/{name}.mir.json")
}

/// A dump whose `main` has these lines, and then returns.
fn dump(instructions: &str) -> String {
    let lines: String = instructions.lines().map(|line| format!("  {}\n", line.trim())).collect();
    format!("define i64 @main() {{\nbb0:\n{lines}  ret void\n}}\n")
}

/// A module of one function with one block.
fn module(name: &str, params: &str, instructions: &str) -> String {
    let block = format!(r#"{{"id": 0, "instructions": [{instructions}]}}"#);
    format!(r#"{{"functions": [{{"name": "{name}", "params": {params}, "blocks": [{block}]}}]}}"#)
}
