//! Files. Programs that run side by side, or one that is run again, all start from the files as they first were.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Roughly what it takes to remember that a file was named.
const BYTES_OF_A_NAME: usize = 512;

/// A file as it was when a program first named it.
pub struct Original {
    /// The one name that all of its names lead to.
    pub identity: PathBuf,
    pub exists: bool,
    pub is_readable: bool,
    pub is_writable: bool,
    /// That of a regular file. What lies beyond it, a program has appended.
    length: Option<u64>,
    contents: OnceCell<Option<Vec<u8>>>,
}

impl Original {
    fn new(identity: PathBuf) -> Self {
        let metadata = fs::metadata(&identity).ok();
        let is_writable = match &metadata {
            Some(metadata) => !metadata.is_dir() && permits(&identity, libc::W_OK),
            None => {
                !identity.as_os_str().as_bytes().ends_with(b"/")
                    && identity.parent().is_some_and(|folder| folder.is_dir() && permits(folder, libc::W_OK))
            }
        };
        let (exists, is_readable) = (metadata.is_some(), permits(&identity, libc::R_OK));
        let length = metadata.filter(|it| it.is_file()).map(|it| it.len());
        Self { identity, exists, is_readable, is_writable, length, contents: OnceCell::new() }
    }

    /// `has_grown` says that the program has appended to it.
    fn contents(&self, has_grown: bool) -> Option<&[u8]> {
        let read = || {
            // The files in `/proc` claim to be empty, so the length counts only where it has to.
            let length = if has_grown { self.length.unwrap_or(0) } else { u64::MAX };
            let mut bytes = Vec::new();
            File::open(&self.identity).ok()?.take(length).read_to_end(&mut bytes).ok()?;
            Some(bytes)
        };
        if self.exists { self.contents.get_or_init(read).as_deref() } else { Some(&[]) }
    }

    /// What has been read of it: nothing if no program has tried, and `None` if that failed.
    pub fn known_contents(&self) -> Option<&[u8]> {
        self.contents.get().map_or(Some(&[]), Option::as_deref)
    }
}

fn permits(path: &Path, mode: libc::c_int) -> bool {
    // SAFETY: the pointer is to a live C string.
    CString::new(path.as_os_str().as_bytes())
        .is_ok_and(|path| unsafe { libc::access(path.as_ptr(), mode) } == 0)
}

fn identity_of(name: &str) -> PathBuf {
    let path = Path::new(name);
    let in_real_folder = || {
        let folder = path.parent().filter(|_| !name.ends_with('/'))?;
        Some(Path::new(".").join(folder).canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

/// The files that programs have named.
#[derive(Default)]
pub struct Originals {
    by_name: RefCell<BTreeMap<String, Rc<Original>>>,
    by_identity: RefCell<BTreeMap<PathBuf, Rc<Original>>>,
    /// How many more bytes may be kept for the sake of another run. With `None` there is no limit.
    room: Cell<Option<usize>>,
    have_been_used: Cell<bool>,
}

impl Originals {
    /// For a run that is alone, and whose writes are all made. Past so many bytes it uses the real files.
    pub fn keep_at_most(&self, bytes: usize) {
        self.room.set(Some(bytes));
    }

    /// Whether the limit has been passed, so that no other run can repeat this one.
    pub fn are_forgotten(&self) -> bool {
        self.room.get() == Some(0)
    }

    fn may_forget(&self) -> bool {
        self.room.get().is_some_and(|room| room > 0)
    }

    pub(super) fn count(&self, bytes: usize) {
        self.room.set(self.room.get().map(|room| room.saturating_sub(bytes)));
    }

    fn get(&self, name: &str) -> Rc<Original> {
        if self.are_forgotten() {
            return Original::new(identity_of(name)).into();
        }
        let find = || {
            self.count(BYTES_OF_A_NAME);
            let mut known = self.by_identity.borrow_mut();
            Rc::clone(
                known.entry(identity_of(name)).or_insert_with_key(|path| Original::new(path.clone()).into()),
            )
        };
        Rc::clone(self.by_name.borrow_mut().entry(name.to_owned()).or_insert_with(find))
    }

    /// Each with a name that it has been given. One with several names comes several times.
    pub fn all(&self) -> Vec<(String, Rc<Original>)> {
        self.by_name.borrow().clone().into_iter().collect()
    }
}

/// What one run has written to a file.
#[derive(Clone, Default)]
pub struct Change {
    /// Whether the original contents are gone.
    pub replaces: bool,
    pub bytes: Vec<u8>,
}

/// By the file's identity.
pub type Changes = BTreeMap<PathBuf, Change>;

/// The files as one run sees them. It writes nothing itself.
#[derive(Clone)]
pub struct Disk<'a> {
    originals: &'a Originals,
    pub changes: Changes,
}

impl<'a> Disk<'a> {
    pub fn new(originals: &'a Originals) -> Self {
        // A second run repeats the first and makes no writes, so the real files say nothing to it.
        if originals.have_been_used.replace(true) && originals.may_forget() {
            originals.room.set(None);
        }
        Self { originals, changes: Changes::new() }
    }

    pub fn is_changed(&self, name: &str) -> bool {
        self.change_of(&self.originals.get(name)).is_some()
    }

    fn change_of(&self, original: &Original) -> Option<&Change> {
        if self.originals.are_forgotten() { None } else { self.changes.get(&original.identity) }
    }

    /// A run that is alone goes over to the real files when those turn out not to be as it believes.
    fn look_at(&self, name: &str) -> Rc<Original> {
        let known = self.originals.get(name);
        if !self.originals.may_forget()
            || known.identity.exists() == (known.exists || self.change_of(&known).is_some())
        {
            return known;
        }
        self.originals.count(usize::MAX);
        self.originals.get(name)
    }

    pub fn exists(&self, name: &str) -> bool {
        self.look_at(name).exists || self.is_changed(name)
    }

    pub fn is_readable(&self, name: &str) -> bool {
        let original = self.look_at(name);
        if original.exists { original.is_readable } else { self.is_changed(name) }
    }

    pub fn is_writable(&self, name: &str) -> bool {
        self.originals.get(name).is_writable
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let original = self.look_at(name);
        let is_fresh = original.contents.get().is_none() && self.change_of(&original).is_none();
        let believed = self.believed_contents(&original);
        self.originals.count(believed.as_ref().map_or(0, Vec::len));
        if is_fresh || self.originals.room.get().is_none() {
            return believed;
        }
        let real = fs::read(&original.identity).ok();
        if real != believed {
            self.originals.count(usize::MAX);
        }
        real
    }

    fn believed_contents(&self, original: &Original) -> Option<Vec<u8>> {
        Some(match self.change_of(original) {
            None => original.contents(false)?.to_vec(),
            Some(change) if change.replaces => change.bytes.clone(),
            Some(change) => [original.contents(true)?, &change.bytes].concat(),
        })
    }

    pub fn write(&mut self, name: &str, bytes: &[u8], replaces: bool) {
        self.originals.count(bytes.len());
        if self.originals.are_forgotten() {
            return self.changes.clear();
        }
        let change = self.changes.entry(self.originals.get(name).identity.clone()).or_default();
        if replaces {
            *change = Change { replaces, bytes: Vec::new() };
        }
        change.bytes.extend(bytes);
    }
}
