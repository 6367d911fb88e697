//! The process's allocator, and what happens when it has no more.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;
use mimalloc::sys::{mi_option_arena_reserve, mi_option_purge_delay, mi_option_set};

/// It serves LLVM too. It takes memory in huge pages, which spares a check most of its page faults.
pub struct Allocator;

impl Allocator {
    /// To be called before the first allocation.
    pub extern "C" fn configure() {
        // It would reserve 1 GiB at a time, and under a `ulimit` leave none for a program that we run.
        const KIB_AT_A_TIME: libc::c_long = 128 << 10;
        // What one file's check has freed, the next will want, and the kernel would have to zero again.
        const MILLIS_TO_KEEP: libc::c_long = 10_000;
        // SAFETY: they take no pointers, and there is no other thread yet.
        unsafe {
            mi_option_set(mi_option_arena_reserve, KIB_AT_A_TIME);
            mi_option_set(mi_option_purge_delay, MILLIS_TO_KEEP);
        }
    }
}

/// For a process that runs all day: it takes small pages, and gives back at once what it frees.
/// To be called before there is a second thread.
pub fn hold_little() {
    let [on, unused]: [libc::c_ulong; 2] = [1, 0];
    // SAFETY: neither takes a pointer, and no other thread reads the option.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, on, unused, unused, unused);
        mi_option_set(mi_option_purge_delay, 0);
    }
}

static STOPS_CLEANLY: AtomicBool = AtomicBool::new(false);

/// From now on a lack of memory ends this process as it ends a compiled program. Rust would abort.
pub fn stop_cleanly_when_exhausted() {
    STOPS_CLEANLY.store(true, Ordering::Relaxed);
}

#[inline(always)]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && STOPS_CLEANLY.load(Ordering::Relaxed) {
        const MESSAGE: &str = "error: out of memory\n";
        // SAFETY: the pointer and the length are those of a constant. Neither call allocates.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(crate::abi::RUN_TIME_ERROR.into());
        }
    }
    memory
}

// SAFETY: every call goes to mimalloc as it is, and its result comes back as it is.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { MiMalloc.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(memory, layout) }
    }
}
