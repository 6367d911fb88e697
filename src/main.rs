use std::hash::{BuildHasher, RandomState};

/// It serves LLVM too. It takes memory in huge pages, which spares a check most of its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    nyllvm_lsp::main()
}

/// LLVM and the C++ library refer to this, and would be the only reason to need glibc 2.36.
#[unsafe(no_mangle)]
extern "C" fn arc4random() -> u32 {
    RandomState::new().hash_one(()) as u32
}
