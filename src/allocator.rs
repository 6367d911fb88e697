//! The process's allocator, and what happens when it has no more.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;

/// It serves LLVM too. It takes memory in huge pages, which spares a check most of its page faults.
pub struct Allocator;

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
