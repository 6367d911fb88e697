//! The kinds of value that the generator tells apart.

/// A set of kinds.
pub type Kinds = u16;

pub const NULL: Kinds = 1;
pub const INT: Kinds = 1 << 1;
pub const BOOL: Kinds = 1 << 2;
pub const FLOAT: Kinds = 1 << 3;
pub const STRING: Kinds = 1 << 4;
pub const ARRAY: Kinds = 1 << 5;
pub const MAP: Kinds = 1 << 6;
pub const BOX: Kinds = 1 << 7;
pub const ENUM: Kinds = 1 << 8;
pub const WEAK: Kinds = 1 << 9;
pub const FUTURE: Kinds = 1 << 10;
/// The only native box that is generated.
pub const CONSOLE: Kinds = 1 << 11;
pub const ANY: Kinds = (1 << 12) - 1;
pub const INTEGRAL: Kinds = INT | BOOL;
pub const TESTABLE: Kinds = INTEGRAL | FLOAT | STRING;
/// What can hold another value, and be changed.
pub const HOLDER: Kinds = ARRAY | MAP | BOX;

/// The kinds of PHIs, parameters and results.
pub const MIXES: &[Kinds] = &[
    INT,
    INT,
    INT,
    BOOL,
    FLOAT,
    STRING,
    STRING,
    ARRAY,
    MAP,
    BOX,
    BOX,
    INTEGRAL,
    INT | FLOAT,
    INT | STRING,
    BOX | NULL,
    STRING | ARRAY | MAP,
    TESTABLE,
    ANY,
];

/// A set of the product's, in which a kind's tag is its bit here.
pub fn from_table(kinds: nyllvm_lsp::table::Kinds) -> Kinds {
    kinds.each().filter_map(|kind| kind.tag()).fold(0, |set, tag| set | 1 << tag) & ANY
}
