//! Links LLVM, and compiles the runtime library for each target.

mod bytes;
#[allow(dead_code)]
#[path = "../src/mir/kinds.rs"]
mod kinds;
mod library;
mod llvm;
mod pieces;
mod signatures;
mod tables;
mod unwind;

fn main() {
    let built = llvm::Llvm::find().and_then(|llvm| {
        llvm.link()?;
        library::build(&llvm.clang()?)
    });
    if let Err(message) = built {
        format!("{message:#}").lines().for_each(|line| println!("cargo::error={line}"));
    }
}
