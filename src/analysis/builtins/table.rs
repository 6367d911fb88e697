//! The rows: `Variant = names (parameters) -> result`. `docs/semantics.md` says what each does.

use super::Row;
use crate::mir::Kinds;

macro_rules! table {
    ($name:ident { $($(#[$doc:meta])* $variant:ident = $names:tt ($($param:expr),*) -> $result:expr;)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$doc])* $variant),*
        }

        impl $name {
            pub(super) fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }

            pub(super) fn row(self) -> &'static Row {
                const ROWS: &[Row] = &[$(Row { names: &$names, params: &[$($param),*], result: $result }),*];
                &ROWS[self as usize]
            }
        }
    };
}

const ANY: Kinds = Kinds::ANY;
const ARRAY: Kinds = Kinds::ARRAY;
const BOOL: Kinds = Kinds::BOOL;
const FUTURE: Kinds = Kinds::FUTURE;
const INT: Kinds = Kinds::INTEGER;
const NULL: Kinds = Kinds::NULL;
const STRING: Kinds = Kinds::STRING;
/// Any value, which stands for its text.
const TEXT: Kinds = Kinds::ANY;

table!(Constructor {
    Array = ["ArrayBox"] () -> ARRAY;
    Map = ["MapBox"] () -> Kinds::MAP;
    Console = ["ConsoleBox"] () -> Kinds::NATIVE;
    File = ["FileBox"] () -> Kinds::NATIVE;
    Path = ["PathBox"] () -> Kinds::NATIVE;
    Null = ["NullBox"] () -> NULL;
    String = ["StringBox"] (ANY) -> STRING;
    Integer = ["IntegerBox"] (ANY) -> INT;
    Bool = ["BoolBox"] (ANY) -> BOOL;
    Float = ["FloatBox"] (Kinds::INTEGRAL.or(Kinds::FLOAT).or(NULL)) -> Kinds::FLOAT;
});

table!(AnyMethod {
    ToString = ["toString", "str"] () -> STRING;
    Stringify = ["stringify"] () -> STRING;
    GetField = ["getField"] (TEXT) -> ANY;
    SetField = ["setField"] (TEXT, ANY) -> NULL;
});

table!(StringMethod {
    Length = ["length", "len", "size"] () -> INT;
    IsEmpty = ["isEmpty"] () -> BOOL;
    IndexOf = ["indexOf", "find"] (TEXT) -> INT;
    IndexOfFrom = ["indexOf", "find"] (TEXT, INT) -> INT;
    /// `s.indexOf(s, x)`: searches for `s` itself from `x` if that is an integer, and otherwise for `x`.
    IndexOfAfterRepeat = ["indexOf"] (ANY) -> INT;
    LastIndexOf = ["lastIndexOf"] (TEXT) -> INT;
    LastIndexOfFrom = ["lastIndexOf"] (TEXT, INT) -> INT;
    /// The same for `s.lastIndexOf(s, x)`.
    LastIndexOfAfterRepeat = ["lastIndexOf"] (ANY) -> INT;
    Contains = ["contains"] (TEXT) -> BOOL;
    StartsWith = ["startsWith"] (TEXT) -> BOOL;
    EndsWith = ["endsWith"] (TEXT) -> BOOL;
    SubstringFrom = ["substring", "substr"] (INT) -> STRING;
    Substring = ["substring", "substr"] (INT, INT) -> STRING;
    CharCodeAt = ["charCodeAt"] (INT) -> INT;
    Concat = ["concat"] (TEXT) -> STRING;
    Replace = ["replace"] (TEXT, TEXT) -> STRING;
    Trim = ["trim"] () -> STRING;
    ToUpper = ["toUpper", "toUpperCase"] () -> STRING;
    ToLower = ["toLower", "toLowerCase"] () -> STRING;
    Split = ["split"] (TEXT) -> ARRAY;
});

table!(ArrayMethod {
    Length = ["length", "len", "size"] () -> INT;
    IsEmpty = ["isEmpty"] () -> BOOL;
    IndexOf = ["indexOf", "find"] (ANY) -> INT;
    Contains = ["contains"] (ANY) -> BOOL;
    Get = ["get"] (INT) -> ANY;
    Set = ["set"] (INT, ANY) -> NULL;
    Has = ["has"] (INT) -> BOOL;
    Remove = ["remove", "delete"] (INT) -> ANY;
    Clear = ["clear"] () -> NULL;
    Push = ["push"] (ANY) -> NULL;
    Pop = ["pop"] () -> ANY;
    Insert = ["insert"] (INT, ANY) -> NULL;
    Join = ["join"] (STRING) -> STRING;
    Sort = ["sort"] () -> NULL;
    Reverse = ["reverse"] () -> NULL;
    Slice = ["slice"] (INT, INT) -> ARRAY;
});

table!(MapMethod {
    Length = ["length", "len", "size"] () -> INT;
    IsEmpty = ["isEmpty"] () -> BOOL;
    Get = ["get"] (TEXT) -> ANY;
    Set = ["set"] (TEXT, ANY) -> NULL;
    Has = ["has"] (TEXT) -> BOOL;
    Remove = ["remove", "delete"] (TEXT) -> ANY;
    Clear = ["clear"] () -> NULL;
    Keys = ["keys"] () -> ARRAY;
    Values = ["values"] () -> ARRAY;
});

table!(ConsoleMethod {
    Log = ["log", "println", "print"] (TEXT) -> NULL;
    Warn = ["warn"] (TEXT) -> NULL;
    Error = ["error"] (TEXT) -> NULL;
    Clear = ["clear"] () -> NULL;
});

table!(BoxMethod {
    Has = ["has"] (TEXT) -> BOOL;
    Size = ["size"] () -> INT;
});

table!(FileMethod {
    Open = ["open"] (TEXT) -> INT;
    OpenAs = ["open"] (TEXT, TEXT) -> INT;
    Close = ["close"] () -> NULL;
    Exists = ["exists"] () -> BOOL;
    ExistsAt = ["exists"] (TEXT) -> BOOL;
    Read = ["read"] () -> STRING.or(NULL);
    ReadBytes = ["readBytes"] () -> ARRAY.or(NULL);
    Write = ["write"] (TEXT) -> INT;
    WriteBytes = ["writeBytes"] (ARRAY) -> STRING;
});

table!(PathMethod {
    Join = ["join"] (TEXT, TEXT) -> STRING;
    Dirname = ["dirname"] (TEXT) -> STRING;
    Basename = ["basename"] (TEXT) -> STRING;
    Extname = ["extname"] (TEXT) -> STRING;
    IsAbsolute = ["isAbs", "is_abs", "isabs"] (TEXT) -> BOOL;
    Normalize = ["normalize"] (TEXT) -> STRING;
});

const PRINT: [&str; 10] = [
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
const WARN: [&str; 5] =
    ["warn", "console.warn", "env.console.warn", "nyash.console.warn", "nyash.console.warn_handle"];
const ERROR: [&str; 4] =
    ["console.error", "env.console.error", "nyash.console.error", "nyash.console.error_handle"];

table!(Function {
    PrintLine = PRINT () -> NULL;
    Print = PRINT (TEXT) -> NULL;
    Warn = WARN (TEXT) -> NULL;
    Error = ERROR (TEXT) -> NULL;
    Complain = ["error", "nyash.builtin.error"] (TEXT) -> NULL;
    Trace = ["trace", "env.debug.trace", "nyash.debug.trace", "nyash.debug.trace_handle"] (TEXT) -> NULL;
    ReadLine = ["readLine", "env.console.readLine", "env.console.readline", "nyash.console.readline"] () -> STRING;
    Exit = ["exit"] () -> NULL;
    ExitWith = ["exit"] (Kinds::INTEGRAL) -> NULL;
    Panic = ["panic"] () -> NULL;
    PanicWith = ["panic"] (TEXT) -> NULL;
    EnvGet = ["env.get", "nyash.env.get"] (TEXT) -> STRING.or(NULL);
    EnvSet = ["env.set", "nyash.env.set"] (TEXT, TEXT) -> NULL;
    Argv = ["env.argv", "env.argv_get", "nyash.env.argv_get"] () -> ARRAY;
    NowMs = ["env.now_ms"] () -> INT;
    FutureNew = ["env.future.new"] (ANY) -> FUTURE;
    FutureSet = ["env.future.set"] (FUTURE, ANY) -> NULL;
    FutureAwait = ["env.future.await"] (FUTURE) -> ANY;
    FutureDelay = ["env.future.delay", "nyash.future.delay_i64"] (INT) -> FUTURE;
    // String operations that the May compiler fuses and names as externs.
    Concat = ["nyash.string.concat_hh", "nyash.string.concat_hs"] (TEXT, TEXT) -> STRING;
    Concat3 = ["nyash.string.concat3_hhh"] (TEXT, TEXT, TEXT) -> STRING;
    Insert = ["nyash.string.insert_hsi"] (TEXT, TEXT, INT) -> STRING;
    Substring = ["nyash.string.substring_hii"] (TEXT, INT, INT) -> STRING;
    SubstringLength = ["nyash.string.substring_len_hii"] (TEXT, INT, INT) -> INT;
    SubstringConcat = ["nyash.string.substring_concat_hhii"] (TEXT, TEXT, INT, INT) -> STRING;
    SubstringConcat3 = [
        "nyash.string.substring_concat3_hhhii",
        "nyash.string.substring_concat3_publish_explicit_api_owned_hhhii",
        "nyash.string.substring_concat3_publish_need_stable_owned_hhhii"
    ] (TEXT, TEXT, TEXT, INT, INT) -> STRING;
});

// The kernel's externs for containers. Its own would work on a copy of ours.
table!(RawFunction {
    NewArray = ["nyash.array.birth_h"] () -> ARRAY;
    NewMap = ["nyash.map.birth_h"] () -> Kinds::MAP;
    IsLive = ["nyash.any.handle_live_h"] (ANY) -> INT;
    Length = [
        "nyash.any.length_h", "nyash.array.len_h", "nyash.array.slot_len_h", "nyash.map.size_h",
        "nyash.map.entry_count_h", "nyash.map.entry_count_i64", "nyash.string.len_h", "nyash.string.len_fast_h"
    ] (ANY) -> INT;
    IsEmpty = ["nyash.any.is_empty_h"] (ANY) -> INT;
    Has = [
        "nyash.runtime_data.has_hh", "nyash.array.has_hh", "nyash.array.has_hi", "nyash.map.has_h",
        "nyash.map.has_hh", "nyash.map.probe_hh", "nyash.map.probe_hi"
    ] (ANY, ANY) -> INT;
    Get = [
        "nyash.runtime_data.get_hh", "nyash.array.get_h", "nyash.array.get_hh", "nyash.array.get_hi",
        "nyash.array.slot_load_hi"
    ] (ANY, ANY) -> ANY;
    GetOrNull = [
        "nyash.map.get_hh", "nyash.map.get_h", "nyash.map.slot_load_hh", "nyash.map.slot_load_hi"
    ] (ANY, ANY) -> ANY;
    Set = [
        "nyash.runtime_data.set_hhh", "nyash.array.set_hhh", "nyash.array.set_hih", "nyash.array.set_hii",
        "nyash.array.set_his", "nyash.array.slot_store_hih", "nyash.array.slot_store_hii",
        "nyash.map.slot_store_hhh", "nyash.map.slot_store_hih"
    ] (ANY, ANY, ANY) -> INT;
    /// Gives 0, whether or not it stores.
    SetQuietly = ["nyash.map.set_hh", "nyash.map.set_h", "nyash.array.set_h"] (ANY, ANY, ANY) -> INT;
    Push = [
        "nyash.runtime_data.push_hh", "nyash.array.push_h", "nyash.array.push_hh", "nyash.array.push_hi",
        "nyash.array.slot_append_hh"
    ] (ANY, ANY) -> INT;
    Delete = ["nyash.map.delete_hh"] (ANY, ANY) -> INT;
    Clear = ["nyash.map.clear_h"] (ANY) -> NULL;
    Keys = ["nyash.map.keys_h"] (ANY) -> ARRAY;
    Capacity = ["nyash.array.slot_cap_h", "nyash.map.cap_h"] (ANY) -> INT;
    Grow = ["nyash.array.slot_grow_hi"] (ANY, ANY) -> INT;
    Reserve = ["nyash.array.slot_reserve_hi"] (ANY, ANY) -> INT;
});
