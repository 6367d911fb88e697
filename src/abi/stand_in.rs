//! What `--run` tells the stand-in for Hakorune's kernel, which is `runtime/core/stand_in.c`.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// What the program of this process is started with.
pub struct Setting {
    pub arguments: Vec<String>,
    /// If given, the program gets the files in this folder in place of the real ones.
    pub replicas: Option<PathBuf>,
}

pub static SETTING: OnceLock<Setting> = OnceLock::new();

/// What stands for the file that a program calls `path`.
pub fn replica_of(path: &str, folder: &Path) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    path.hash(&mut hasher);
    folder.join(format!("{:016x}", hasher.finish()))
}

/// Where the file that the program calls `path` is. The result lasts until the next call.
///
/// # Safety
/// `path` must be a C string.
#[unsafe(export_name = "nyllvm.locate_file")]
unsafe extern "C" fn locate_file(path: *const c_char) -> *const c_char {
    thread_local!(static LOCATED: RefCell<CString> = RefCell::default());
    let Some(folder) = SETTING.get().and_then(|setting| setting.replicas.as_ref()) else { return path };
    // SAFETY: the caller says so.
    let replica = replica_of(&unsafe { CStr::from_ptr(path) }.to_string_lossy(), folder);
    LOCATED.set(CString::new(replica.into_os_string().into_encoded_bytes()).unwrap_or_default());
    LOCATED.with_borrow(|replica| replica.as_ptr())
}

/// Only assembly refers to it, which the compiler does not see.
#[used]
static LOCATE_FILE: unsafe extern "C" fn(*const c_char) -> *const c_char = locate_file;
