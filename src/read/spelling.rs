//! The vocabulary of MIR JSON: op names with their fields, operators, and type names.

use crate::diagnostic::wording;
use crate::mir::{BinaryOp, CompareOp, Kinds, Name, Op, Operand, TypeTest, UnaryOp};

/// Every op, with the canonical spelling of its fields.
pub const OPS: &[(&str, &[&str])] = &[
    ("const", &["dst", "value"]),
    ("copy", &["dst", "src"]),
    ("binop", &["dst", "operation", "lhs", "rhs"]),
    ("compare", &["dst", "operation", "lhs", "rhs"]),
    ("unop", &["dst", "operation", "src"]),
    ("select", &["dst", "cond", "then_val", "else_val"]),
    ("phi", &["dst", "incoming"]),
    ("jump", &["target"]),
    ("branch", &["cond", "then", "else"]),
    ("ret", &["value"]),
    ("mir_call", &["dst", "mir_call"]),
    ("call", &["dst", "func", "args"]),
    ("boxcall", &["dst", "box", "method", "args"]),
    ("externcall", &["dst", "func", "args"]),
    ("newbox", &["dst", "type", "args"]),
    ("typeop", &["dst", "operation", "src", "target_type"]),
    ("weak_new", &["dst", "box_val"]),
    ("weak_load", &["dst", "weak_ref"]),
    ("keepalive", &["values"]),
    ("nop", &[]),
    ("release_strong", &["values"]),
    ("safepoint", &["live"]),
    ("barrier", &["kind", "ptr"]),
    ("while", &["cond", "body"]),
    ("field_get", &["dst", "box", "field"]),
    ("field_set", &["box", "field", "value"]),
    ("variant_make", &["dst", "enum", "variant", "tag", "payload"]),
    ("variant_tag", &["dst", "enum", "value"]),
    ("variant_project", &["dst", "enum", "variant", "tag", "value"]),
    ("static_data_load", &["dst", "symbol", "index"]),
    ("debug", &["value", "message"]),
    ("debug_log", &["values", "message"]),
    ("load", &["dst", "ptr"]),
    ("store", &["ptr", "value"]),
    ("array_get", &["dst", "array", "index"]),
    ("array_set", &["array", "index", "value"]),
    ("ref_new", &["dst", "box_val"]),
    ("future_new", &["dst", "value"]),
    ("future_set", &["future", "value"]),
    ("await", &["dst", "future"]),
    ("new_closure", &["dst", "params", "captures", "body"]),
    ("print", &["value"]),
    ("ref_get", &["dst", "reference", "field"]),
    ("ref_set", &["reference", "field", "value"]),
    ("map_get", &["dst", "map", "key"]),
    ("map_set", &["map", "key", "value"]),
    ("loopform", &["loop_id", "blocks"]),
    ("throw", &["value"]),
    ("catch", &["dst", "type", "handler"]),
];

/// The op that an unknown one was most likely meant to be.
pub fn nearest_op(word: &str) -> Option<&'static str> {
    match word.to_ascii_lowercase().as_str() {
        "return" => Some("ret"),
        "br" | "cond_br" => Some("branch"),
        "goto" => Some("jump"),
        "cmp" => Some("compare"),
        "mov" | "move" => Some("copy"),
        _ => wording::nearest(word, OPS.iter().map(|&(op, _)| op)),
    }
}

/// The canonical spellings of an op's `operation`.
pub fn operators(op: &str) -> Vec<&'static str> {
    match op {
        "binop" => canonical(BINARY),
        "compare" => canonical(COMPARE),
        "unop" | "unaryop" => canonical(UNARY),
        "typeop" => canonical(IS_CAST),
        _ => Vec::new(),
    }
}

/// The canonical spellings of a constant's `type`.
pub fn constant_types() -> Vec<&'static str> {
    canonical(&TYPES[..5])
}

fn canonical<T>(table: &[(&[&'static str], T)]) -> Vec<&'static str> {
    table.iter().map(|(spellings, _)| spellings[0]).collect()
}

pub(super) const BINARY: &[(&[&str], BinaryOp)] = &[
    (&["+", "add", "plus"], BinaryOp::Add),
    (&["-", "sub", "minus"], BinaryOp::Sub),
    (&["*", "mul", "times"], BinaryOp::Mul),
    (&["/", "div"], BinaryOp::Div),
    (&["%", "mod", "rem"], BinaryOp::Rem),
    (&["&", "band", "bitand", "and", "&&"], BinaryOp::And),
    (&["|", "bor", "bitor", "or", "||"], BinaryOp::Or),
    (&["^", "bxor", "bitxor", "xor"], BinaryOp::Xor),
    (&["<<", "shl"], BinaryOp::Shl),
    (&[">>", "shr", "ashr"], BinaryOp::Shr),
];

pub(super) const COMPARE: &[(&[&str], CompareOp)] = &[
    (&["==", "eq"], CompareOp::Eq),
    (&["!=", "ne"], CompareOp::Ne),
    (&["<", "lt"], CompareOp::Lt),
    (&["<=", "le"], CompareOp::Le),
    (&[">", "gt"], CompareOp::Gt),
    (&[">=", "ge"], CompareOp::Ge),
];

pub(super) const UNARY: &[(&[&str], UnaryOp)] = &[
    (&["neg", "-"], UnaryOp::Neg),
    (&["not", "!", "logical_not"], UnaryOp::Not),
    (&["bitnot", "~"], UnaryOp::BitNot),
];

/// The built-in types. The first five are those that a constant can have.
pub(super) const TYPES: &[(&[&str], Kinds)] = Kinds::SPELLINGS;

pub(super) fn lookup<T: Copy>(word: &str, table: &[(&[&str], T)]) -> Option<T> {
    let matches = |spellings: &[&str]| spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(word));
    table.iter().find(|(spellings, _)| matches(spellings)).map(|&(_, meaning)| meaning)
}

pub(super) const IS_CAST: &[(&[&str], bool)] = &[(&["check", "is"], false), (&["cast", "as"], true)];

/// The built-in functions that the ops on futures are calls of.
pub(super) const FUTURE_NEW: &str = "env.future.new";
pub(super) const FUTURE_SET: &str = "env.future.set";
pub(super) const FUTURE_AWAIT: &str = "env.future.await";

pub(super) fn type_op(is_cast: bool, src: Operand, name: Name) -> Op {
    let test = TypeTest::named(name);
    if is_cast { Op::TypeCast { src, test } } else { Op::TypeCheck { src, test } }
}

/// The keys of a function's `metadata` that give operations an exact integer type.
pub const EXACT_BINARY_ROUTES: &str = "exact_numeric_binary_op_routes";
pub const EXACT_COMPARE_ROUTES: &str = "exact_numeric_compare_routes";
pub const EXACT_SHIFT_ROUTES: &str = "exact_numeric_shift_routes";
pub const EXACT_ROUTES: [&str; 3] = [EXACT_BINARY_ROUTES, EXACT_COMPARE_ROUTES, EXACT_SHIFT_ROUTES];

pub fn unary_name(op: UnaryOp) -> Option<&'static str> {
    canonical_of(UNARY, op)
}

pub fn type_name(kind: Kinds) -> Option<&'static str> {
    canonical_of(TYPES, kind)
}

fn canonical_of<T: PartialEq>(table: &[(&[&'static str], T)], wanted: T) -> Option<&'static str> {
    table.iter().find(|(_, meaning)| *meaning == wanted).map(|(spellings, _)| spellings[0])
}
