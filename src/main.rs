use std::hash::{BuildHasher, RandomState};

#[global_allocator]
static ALLOCATOR: nyllvm_lsp::Allocator = nyllvm_lsp::Allocator;

/// LLVM's constructors allocate before `main`.
#[used]
#[unsafe(link_section = ".preinit_array")]
static CONFIGURE_ALLOCATOR: extern "C" fn() = nyllvm_lsp::Allocator::configure;

fn main() -> std::process::ExitCode {
    nyllvm_lsp::main()
}

/// LLVM and the C++ library refer to this, and would be the only reason to need glibc 2.36.
#[unsafe(no_mangle)]
extern "C" fn arc4random() -> u32 {
    RandomState::new().hash_one(()) as u32
}
