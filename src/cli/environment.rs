//! The variables of the old backend that Hakorune's scripts rely on.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::emit::OptLevel;

fn is_set(names: &[&str]) -> bool {
    names
        .iter()
        .any(|name| std::env::var(name).is_ok_and(|value| matches!(&*value, "1" | "true" | "on" | "yes")))
}

fn path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty() && value != "0").map(PathBuf::from)
}

pub fn demands_strict() -> bool {
    is_set(&["NYASH_LLVM_STRICT", "NYASH_LLVM_PHI_STRICT"])
}

pub fn asks_for_prepass() -> bool {
    is_set(&["NYASH_LLVM_PREPASS_IFMERGE", "NYASH_LLVM_PREPASS_LOOP"])
}

pub fn is_verbose() -> bool {
    is_set(&["NYASH_CLI_VERBOSE"])
}

pub fn passes_argv() -> bool {
    is_set(&["NYASH_EXE_ARGV", "HAKO_EXE_ARGV"])
}

pub fn links_at_fixed_address() -> bool {
    is_set(&["NYASH_LLVM_FAST"])
}

pub fn traces_phis() -> bool {
    is_set(&["NYASH_LLVM_TRACE_PHI"])
}

/// The file to which traces are appended, in place of standard output.
pub fn trace_file() -> Option<PathBuf> {
    path("NYASH_LLVM_TRACE_OUT")
}

/// Where to write the IR. `1` means beside the object.
pub fn ir_dump() -> Option<PathBuf> {
    path("NYASH_LLVM_DUMP_IR")
}

pub fn input_dump() -> Option<PathBuf> {
    path("NYASH_LLVM_DUMP_MIR_IN")
}

/// A level that a flag has `chosen` wins.
pub fn opt_level(chosen: Option<OptLevel>) -> Result<OptLevel> {
    if let Some(level) = chosen {
        return Ok(level);
    }
    for name in ["NYASH_LLVM_OPT_LEVEL", "HAKO_LLVM_OPT_LEVEL"] {
        if let Some(value) = std::env::var(name).ok().filter(|value| !value.is_empty()) {
            return value.parse().map_err(|reason| anyhow!("{name} is `{value}`, but {reason}"));
        }
    }
    Ok(OptLevel::default())
}
