use std::hash::{BuildHasher, RandomState};

#[global_allocator]
static ALLOCATOR: nyllvm_lsp::Allocator = nyllvm_lsp::Allocator;

/// The allocator would reserve 1 GiB at a time, and under a `ulimit` leave none for a program that we run.
/// LLVM's constructors allocate before `main`.
#[used]
#[unsafe(link_section = ".preinit_array")]
static RESERVE_LITTLE: extern "C" fn() = {
    extern "C" fn configure() {
        const KIB_AT_A_TIME: libc::c_long = 128 << 10;
        // SAFETY: it takes no pointers, and there is no other thread yet.
        unsafe { mimalloc::sys::mi_option_set(mimalloc::sys::mi_option_arena_reserve, KIB_AT_A_TIME) };
    }
    configure
};

fn main() -> std::process::ExitCode {
    nyllvm_lsp::main()
}

/// LLVM and the C++ library refer to this, and would be the only reason to need glibc 2.36.
#[unsafe(no_mangle)]
extern "C" fn arc4random() -> u32 {
    RandomState::new().hash_one(()) as u32
}
