//! Links LLVM statically, and only the parts that are used.
//!
//! `llvm-sys` would link every target, whose constructors all run at each start, and it cannot say
//! how to install an LLVM that is missing.

use std::path::PathBuf;
use std::process::Command;

const COMPONENTS: [&str; 7] = ["x86", "aarch64", "mcjit", "interpreter", "passes", "linker", "irreader"];
/// Linked in, because another Linux may lack them or have other versions, and loading them slows every start.
const CARRIED: [&str; 4] = ["z", "zstd", "ffi", "stdc++"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Err(message) = link_llvm() {
        message.lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn link_llvm() -> Result<(), String> {
    let major = match (cfg!(feature = "llvm19"), cfg!(feature = "llvm22")) {
        (true, false) => 19,
        (false, true) => 22,
        _ => return Err("choose one LLVM: the default, or `--no-default-features --features llvm22`".into()),
    };
    let prefix_variable = format!("LLVM_SYS_{major}1_PREFIX");
    println!("cargo::rerun-if-env-changed={prefix_variable}");
    let missing = format!(
        "LLVM {major} and its static libraries were not found. On Debian or Ubuntu, install them with\n    \
         sudo apt-get install llvm-{major}-dev libzstd-dev zlib1g-dev g++\n\
         Elsewhere, set {prefix_variable} to the folder that holds bin/llvm-config."
    );
    let candidates = match std::env::var_os(&prefix_variable) {
        Some(prefix) => vec![PathBuf::from(prefix).join("bin/llvm-config")],
        None => vec![format!("llvm-config-{major}").into(), "llvm-config".into()],
    };
    let ask = |config: &PathBuf, args: &[&str]| {
        let output =
            Command::new(config).args(args).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
    };
    let is_right = |config: &&PathBuf| {
        ask(config, &["--version"]).is_some_and(|version| version.starts_with(&format!("{major}.")))
    };
    let config = candidates.iter().find(is_right).ok_or(&missing)?;
    let ask_static =
        |what| ask(config, &[&["--link-static", what], &COMPONENTS[..]].concat()).ok_or(&missing);

    println!("cargo::rustc-link-search=native={}", ask(config, &["--libdir"]).ok_or(&missing)?);
    for library in ask_static("--libs")?.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
        println!("cargo::rustc-link-lib=static:-bundle={library}");
    }
    // What is given by its path, such as Z3, belongs to parts that are not linked.
    let system = ask_static("--system-libs")?;
    for library in system.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
        if !CARRIED.contains(&library) {
            println!("cargo::rustc-link-lib=dylib={library}");
        }
    }
    CARRIED.into_iter().for_each(carry);
    // Relocating LLVM's tables at each start takes longer than checking a small file.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    Ok(())
}

/// Where the system has no archive of it, the binary still builds, but `scripts/release` refuses it.
fn carry(library: &str) {
    let answer = Command::new("cc").arg(format!("-print-file-name=lib{library}.a")).output();
    let archive = answer.ok().map(|answer| PathBuf::from(String::from_utf8_lossy(&answer.stdout).trim()));
    match archive.as_ref().filter(|archive| archive.is_file()).and_then(|archive| archive.parent()) {
        Some(folder) => {
            println!("cargo::rustc-link-search=native={}", folder.display());
            println!("cargo::rustc-link-lib=static:-bundle={library}");
        }
        None => println!("cargo::rustc-link-lib=dylib={library}"),
    }
}
