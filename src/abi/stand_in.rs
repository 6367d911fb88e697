//! The built-in runtime: a stand-in for Hakorune's, so that `--run` works without it.
//!
//! It has the symbols that the runtime library calls, and keeps the real runtime's traps so that a test on it
//! means something: handles count up from 1 and are reused, an "any" argument is a handle whenever
//! such a handle is live, and an array gives its integers back raw. It has no plugins.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::OnceLock;

use super::RUN_TIME_ERROR;
use crate::mir::Printable;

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

#[derive(Clone)]
enum Object {
    Integer(i64),
    String(Rc<str>),
    Array(Rc<RefCell<Vec<Object>>>),
    Map(Rc<RefCell<BTreeMap<String, Object>>>),
}

impl Object {
    fn type_name(&self) -> &'static str {
        match self {
            Object::Integer(_) => "IntegerBox",
            Object::String(_) => "StringBox",
            Object::Array(_) => "ArrayBox",
            Object::Map(_) => "MapBox",
        }
    }

    fn text(&self) -> String {
        match self {
            Object::Integer(number) => number.to_string(),
            Object::String(text) => text.to_string(),
            Object::Array(items) => {
                format!("[{}]", items.borrow().iter().map(Self::text).collect::<Vec<_>>().join(", "))
            }
            Object::Map(entries) => format!("MapBox(size={})", entries.borrow().len()),
        }
    }

    /// A container is copied when it is stored in another, as in the real runtime.
    fn stored(self) -> Self {
        match self {
            Object::Array(items) => Object::Array(Rc::new((*items).clone())),
            Object::Map(entries) => Object::Map(Rc::new((*entries).clone())),
            plain @ (Object::Integer(_) | Object::String(_)) => plain,
        }
    }
}

#[derive(Default)]
struct Handles {
    objects: Vec<Option<Object>>,
    released: Vec<usize>,
}

thread_local! {
    static HANDLES: RefCell<Handles> = RefCell::default();
    static LOCATED: RefCell<CString> = RefCell::default();
}

fn handle(object: Object) -> i64 {
    HANDLES.with_borrow_mut(|handles| {
        let slot = handles.released.pop().unwrap_or(handles.objects.len());
        handles.objects.resize(handles.objects.len().max(slot + 1), None);
        handles.objects[slot] = Some(object);
        slot as i64 + 1
    })
}

fn slot_of(handle: i64) -> Option<usize> {
    usize::try_from(handle).ok()?.checked_sub(1)
}

fn object(handle: i64) -> Option<Object> {
    HANDLES.with_borrow(|handles| handles.objects.get(slot_of(handle)?)?.clone())
}

fn any(value: i64) -> Object {
    object(value).unwrap_or(Object::Integer(value))
}

fn string(text: &str) -> i64 {
    handle(Object::String(text.into()))
}

/// A C string argument. Compiled code is the only caller, and always passes a valid one.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct CText(*const c_char);

impl CText {
    fn get(self) -> String {
        // SAFETY: compiled code passes NUL-terminated strings that outlive the call.
        unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into_owned()
    }
}

fn stop(message: &str) -> ! {
    let _ = writeln!(io::stderr(), "error: {}", Printable(message));
    std::process::exit(RUN_TIME_ERROR.into())
}

fn log_to_stderr(prefix: &str, text: CText) -> i64 {
    let _ = writeln!(io::stderr(), "{prefix}{}", text.get());
    0
}

/// The result of a program whose `ny_main` returned `value`.
pub fn result_of(value: i64) -> i64 {
    if let Object::Integer(number) = any(value) { number } else { value }
}

macro_rules! exports {
    ($($symbol:literal => fn($($param:ident: $type:ty),*) -> $result:ty $body:block)*) => {
        /// The address of one of the runtime's functions.
        pub fn address_of(symbol: &str) -> Option<usize> {
            match symbol {
                $($symbol => {
                    // The resident runtime library is linked to it by this name.
                    #[unsafe(export_name = $symbol)]
                    extern "C" fn export($($param: $type),*) -> $result $body
                    Some(export as *const () as usize)
                })*
                _ => None,
            }
        }
    };
}

exports! {
    "nyash.box.from_i64" => fn(number: i64) -> i64 { handle(Object::Integer(number)) }
    "nyash.box.from_i8_string" => fn(text: CText) -> i64 { string(&text.get()) }
    "nyash.integer.get_h" => fn(boxed: i64) -> i64 {
        if let Some(Object::Integer(number)) = object(boxed) { number } else { 0 }
    }
    // As in the February runtime, nothing can box a bool or a float, so no handle holds one.
    "nyash.bool.get_h" => fn(_boxed: i64) -> i64 { 0 }
    "nyash.float.get_bits_h" => fn(_boxed: i64) -> i64 { 0 }
    "nyrt_handle_retain_h" => fn(original: i64) -> i64 { object(original).map_or(0, handle) }
    "nyrt_handle_release_h" => fn(released: i64) -> () {
        HANDLES.with_borrow_mut(|handles| {
            let slot = slot_of(released).filter(|&slot| handles.objects.get_mut(slot).and_then(Option::take).is_some());
            handles.released.extend(slot);
        });
    }

    "nyash.any.is_type_h" => fn(tested: i64, name: CText) -> i64 {
        object(tested).is_some_and(|object| object.type_name() == name.get()).into()
    }
    "nyash.any.length_h" => fn(measured: i64) -> i64 {
        match object(measured) {
            Some(Object::String(text)) => text.len() as i64,
            Some(Object::Array(items)) => items.borrow().len() as i64,
            Some(Object::Map(entries)) => entries.borrow().len() as i64,
            _ => 0,
        }
    }
    "nyash.any.toString_h" => fn(shown: i64) -> i64 {
        if shown <= 0 { string("null") } else { object(shown).map_or(0, |object| string(&object.text())) }
    }
    "nyash.string.charCodeAt_h" => fn(text: i64, index: i64) -> i64 {
        let Some(Object::String(text)) = object(text) else { return -1 };
        text.as_bytes().get(index as usize).map_or(-1, |&byte| byte.into())
    }

    "nyash.array.birth_h" => fn() -> i64 { handle(Object::Array(Rc::default())) }
    "nyash.array.get_hi" => fn(array: i64, index: i64) -> i64 {
        let Some(Object::Array(items)) = object(array) else { return 0 };
        let item = items.borrow().get(index as usize).cloned();
        item.map_or(0, |item| if let Object::Integer(number) = item { number } else { handle(item) })
    }
    "nyash.array.push_hh" => fn(array: i64, value: i64) -> i64 {
        let (Some(Object::Array(items)), value) = (object(array), any(value).stored()) else { return 0 };
        items.borrow_mut().push(value);
        items.borrow().len() as i64
    }
    "nyash.array.set_hih" => fn(array: i64, index: i64, value: i64) -> i64 {
        let (Some(Object::Array(items)), value) = (object(array), any(value).stored()) else { return 0 };
        let (mut items, index) = (items.borrow_mut(), index as usize);
        match index.cmp(&items.len()) {
            std::cmp::Ordering::Less => items[index] = value,
            std::cmp::Ordering::Equal => items.push(value),
            std::cmp::Ordering::Greater => return 0,
        }
        1
    }
    "nyash.map.birth_h" => fn() -> i64 { handle(Object::Map(Rc::default())) }
    "nyash.map.get_hh" => fn(map: i64, key: i64) -> i64 {
        let (Some(Object::Map(entries)), key) = (object(map), any(key).text()) else { return 0 };
        let found = entries.borrow().get(&key).cloned();
        found.map_or_else(|| string(&format!("[map/missing] Key not found: {key}")), handle)
    }
    "nyash.map.has_hh" => fn(map: i64, key: i64) -> i64 {
        let (Some(Object::Map(entries)), key) = (object(map), any(key).text()) else { return 0 };
        entries.borrow().contains_key(&key).into()
    }
    "nyash.map.set_hh" => fn(map: i64, key: i64, value: i64) -> i64 {
        if let (Some(Object::Map(entries)), key, value) = (object(map), any(key).text(), any(value).stored()) {
            entries.borrow_mut().insert(key, value);
        }
        0
    }

    "nyash.console.log" => fn(text: CText) -> i64 {
        match writeln!(io::stdout(), "{}", text.get()) {
            Ok(()) => 0,
            Err(error) => stop(&format!("cannot write to standard output: {error}")),
        }
    }
    "nyash.console.warn" => fn(text: CText) -> i64 { log_to_stderr("[warn] ", text) }
    "nyash.console.error" => fn(text: CText) -> i64 { log_to_stderr("[error] ", text) }
    "nyash.debug.trace" => fn(text: CText) -> i64 { log_to_stderr("[trace] ", text) }
    "nyash.console.readline" => fn() -> *const c_char {
        let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        CString::new(line.trim_end_matches('\r')).unwrap_or_else(|_| stop("the input holds a NUL character")).into_raw()
    }

    "nyash.env.get" => fn(name: i64) -> i64 { std::env::var(any(name).text()).map_or(0, |value| string(&value)) }
    "nyash.env.set" => fn(name: i64, value: i64) -> i64 {
        let name = any(name).text();
        if name.is_empty() || name.contains('=') {
            stop(&format!("`{name}` cannot be the name of an environment variable"));
        }
        // SAFETY: the process's other threads are parked for as long as the program runs.
        unsafe { std::env::set_var(name, any(value).text()) };
        1
    }
    "nyash.env.argv_get" => fn() -> i64 {
        let arguments = SETTING.get().into_iter().flat_map(|setting| &setting.arguments);
        handle(Object::Array(Rc::new(arguments.map(|text| Object::String(text.as_str().into())).collect::<Vec<_>>().into())))
    }

    "nyllvm.locate_file" => fn(path: CText) -> *const c_char {
        let Some(folder) = SETTING.get().and_then(|setting| setting.replicas.as_ref()) else { return path.0 };
        let replica = CString::new(replica_of(&path.get(), folder).into_os_string().into_encoded_bytes());
        LOCATED.set(replica.unwrap_or_default());
        LOCATED.with_borrow(|replica| replica.as_ptr())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_integers_collide_with_handles_as_in_the_real_runtime() {
        assert_eq!(handle(Object::Integer(77)), 1);
        assert_eq!((result_of(1), result_of(2)), (77, 2));
    }
}
