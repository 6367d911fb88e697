//! The methods and functions that the language has built in.
//!
//! Each row is implemented twice: by the support helper it names, and by the interpreter.

use crate::mir::Kinds;

/// One overload of a built-in method or function.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Builtin {
    /// The canonical name, then its aliases.
    pub names: &'static [&'static str],
    /// The number of arguments, without the receiver.
    pub arity: usize,
    /// The receivers that have this method. Empty for a function.
    pub receivers: Kinds,
    pub result: Kinds,
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// The support helper that implements it, such as `ny.method.substring.2`.
    pub fn helper(&self) -> String {
        let family = if self.receivers.is_empty() { "fn" } else { "method" };
        format!("ny.{family}.{}.{}", self.name(), self.arity)
    }
}

pub fn method(name: &str, arity: usize) -> Option<&'static Builtin> {
    METHODS.iter().find(|row| row.arity == arity && row.names.contains(&name))
}

pub fn function(name: &str, arity: usize) -> Option<&'static Builtin> {
    FUNCTIONS.iter().find(|row| row.arity == arity && row.names.contains(&name))
}

/// What a call means when its first argument is the receiver itself.
///
/// The compiler sometimes repeats the receiver there. Returns the overload, and whether the
/// repeat is dropped: it is only when the call as written cannot be meant.
pub fn method_after_repeat(name: &str, arity: usize) -> Option<(&'static Builtin, bool)> {
    let as_written = method(name, arity);
    let dropped = match as_written.map(|row| (row.name(), arity)) {
        None | Some(("substring", 2)) => method(name, arity - 1),
        // `s.indexOf(s, x)` fits as written only if `x` is an integer, which may not be known yet.
        Some(("indexOf", 2)) => Some(&REPEATED_SEARCHES[0]),
        Some(("lastIndexOf", 2)) => Some(&REPEATED_SEARCHES[1]),
        Some(_) => None,
    };
    dropped.map(|row| (row, true)).or(as_written.map(|row| (row, false)))
}

const fn row(names: &'static [&'static str], arity: usize, receivers: Kinds, result: Kinds) -> Builtin {
    Builtin { names, arity, receivers, result }
}

const ANY: Kinds = Kinds::ANY;
const ARRAY: Kinds = Kinds::ARRAY;
const BOOL: Kinds = Kinds::BOOL;
const CONSOLE: Kinds = Kinds::CONSOLE;
const FREE: Kinds = Kinds::NONE;
const INT: Kinds = Kinds::INTEGER;
const MAP: Kinds = Kinds::MAP;
const NULL: Kinds = Kinds::NULL;
const STRING: Kinds = Kinds::STRING;
const SEQUENCE: Kinds = STRING.or(ARRAY);
const CONTAINER: Kinds = ARRAY.or(MAP);
const SIZED: Kinds = STRING.or(CONTAINER);

/// With an integer argument these search a string for itself; otherwise for the argument.
pub static REPEATED_SEARCHES: [Builtin; 2] =
    [row(&["indexOfAfterRepeat"], 1, SEQUENCE, INT), row(&["lastIndexOfAfterRepeat"], 1, STRING, INT)];

pub static METHODS: &[Builtin] = &[
    row(&["toString", "str"], 0, ANY, STRING),
    row(&["stringify"], 0, ANY, STRING),
    row(&["length", "len", "size"], 0, SIZED, INT),
    row(&["isEmpty"], 0, SIZED, BOOL),
    row(&["indexOf", "find"], 1, SEQUENCE, INT),
    row(&["contains"], 1, SEQUENCE, BOOL),
    // Strings
    row(&["indexOf", "find"], 2, STRING, INT),
    row(&["lastIndexOf"], 1, STRING, INT),
    row(&["lastIndexOf"], 2, STRING, INT),
    row(&["substring", "substr"], 1, STRING, STRING),
    row(&["substring", "substr"], 2, STRING, STRING),
    row(&["charCodeAt"], 1, STRING, INT),
    row(&["startsWith"], 1, STRING, BOOL),
    row(&["endsWith"], 1, STRING, BOOL),
    row(&["concat"], 1, STRING, STRING),
    row(&["replace"], 2, STRING, STRING),
    row(&["trim"], 0, STRING, STRING),
    row(&["toUpper", "toUpperCase"], 0, STRING, STRING),
    row(&["toLower", "toLowerCase"], 0, STRING, STRING),
    row(&["split"], 1, STRING, ARRAY),
    // Arrays and maps
    row(&["get"], 1, CONTAINER, ANY),
    row(&["set"], 2, CONTAINER, NULL),
    row(&["has"], 1, CONTAINER, BOOL),
    row(&["remove", "delete"], 1, CONTAINER, ANY),
    row(&["clear"], 0, CONTAINER.or(CONSOLE), NULL),
    row(&["push"], 1, ARRAY, NULL),
    row(&["pop"], 0, ARRAY, ANY),
    row(&["insert"], 2, ARRAY, NULL),
    row(&["join"], 1, ARRAY, STRING),
    row(&["sort"], 0, ARRAY, NULL),
    row(&["reverse"], 0, ARRAY, NULL),
    row(&["slice"], 2, ARRAY, ARRAY),
    row(&["keys"], 0, MAP, ARRAY),
    row(&["values"], 0, MAP, ARRAY),
    // Fields by name
    row(&["getField"], 1, ANY, ANY),
    row(&["setField"], 2, Kinds::BOX.or(MAP), NULL),
    // The console
    row(&["log", "println", "print"], 1, CONSOLE, NULL),
    row(&["warn"], 1, CONSOLE, NULL),
    row(&["error"], 1, CONSOLE, NULL),
];

const PRINT: &[&str] = &[
    "print",
    "println",
    "nyash.builtin.print",
    "console.log",
    "console.info",
    "env.console.log",
    "env.console.println",
    "env.console.info",
    "nyash.console.log",
    "nyash.console.log_handle",
];
const WARN: &[&str] =
    &["warn", "console.warn", "env.console.warn", "nyash.console.warn", "nyash.console.warn_handle"];
const ERROR: &[&str] = &[
    "error",
    "nyash.builtin.error",
    "console.error",
    "env.console.error",
    "nyash.console.error",
    "nyash.console.error_handle",
];

pub static FUNCTIONS: &[Builtin] = &[
    row(PRINT, 0, FREE, NULL),
    row(PRINT, 1, FREE, NULL),
    row(WARN, 1, FREE, NULL),
    row(ERROR, 1, FREE, NULL),
    row(&["trace", "env.debug.trace", "nyash.debug.trace", "nyash.debug.trace_handle"], 1, FREE, NULL),
    row(
        &["readLine", "env.console.readLine", "env.console.readline", "nyash.console.readline"],
        0,
        FREE,
        STRING,
    ),
    row(&["exit"], 0, FREE, NULL),
    row(&["exit"], 1, FREE, NULL),
    row(&["panic"], 0, FREE, NULL),
    row(&["panic"], 1, FREE, NULL),
    row(&["env.get", "nyash.env.get"], 1, FREE, STRING.or(NULL)),
    row(&["env.set", "nyash.env.set"], 2, FREE, NULL),
    row(&["env.argv", "env.argv_get", "nyash.env.argv_get"], 0, FREE, ARRAY),
    row(&["env.now_ms"], 0, FREE, INT),
    row(&["env.future.new"], 1, FREE, Kinds::FUTURE),
    row(&["env.future.set"], 2, FREE, NULL),
    row(&["env.future.await"], 1, FREE, ANY),
    row(&["env.future.delay", "nyash.future.delay_i64"], 1, FREE, Kinds::FUTURE),
    // String operations that the May compiler fuses and names as externs.
    row(&["nyash.string.concat_hh", "nyash.string.concat_hs"], 2, FREE, STRING),
    row(&["nyash.string.concat3_hhh"], 3, FREE, STRING),
    row(&["nyash.string.insert_hsi"], 3, FREE, STRING),
    row(&["nyash.string.substring_hii"], 3, FREE, STRING),
    row(&["nyash.string.substring_len_hii"], 3, FREE, INT),
    row(&["nyash.string.substring_concat_hhii"], 4, FREE, STRING),
    row(&["nyash.string.substring_concat3_hhhii"], 5, FREE, STRING),
];
