//! Differential tests on generated MIR. `README.md` beside this file says how to run them for longer.

#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "the other test crates use the rest")]
mod common;

mod body;
mod builtins;
mod debugger;
mod faults;
mod generate;
mod heap;
mod instructions;
mod kinds;
mod mir;
mod plain;
mod programs;
mod random;
mod regressions;
mod tool;
mod valgrind;

/// A number from the environment, for a longer run or other seeds.
fn setting(name: &str, default: u64) -> u64 {
    match std::env::var(name) {
        Ok(text) => text.parse().unwrap_or_else(|_| panic!("{name} must be a number, not `{text}`")),
        Err(_) => default,
    }
}

fn first_seed() -> u64 {
    setting("NYLLVM_SEED", 0)
}
