//! The keys of MIR JSON that have several spellings or name something. No other module spells them.

/// The spellings of one key, the canonical one first.
pub type Keys = &'static [&'static str];

/// What an instruction's key holds. `value` is a literal in a `const`, and `values` are a PHI's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    Values,
    Block,
    Operator,
}

macro_rules! keys {
    ($($role:ident { $($name:ident = $($spelling:literal)|+;)+ })+) => {
        $($(pub const $name: Keys = &[$($spelling),+];)+)+

        const ROLES: &[(Role, &[Keys])] = &[$((Role::$role, &[$($name),+])),+];
    };
}

keys! {
    Value {
        SRC = "src" | "operand";
        TESTED = "src" | "value";
        LHS = "lhs";
        RHS = "rhs";
        COND = "cond" | "condition";
        THEN_VALUE = "then_val";
        ELSE_VALUE = "else_val";
        VALUE = "value";
        OBJECT = "box" | "reference";
        BOX = "box" | "recv";
        RECEIVER = "receiver";
        CALLED_VALUE = "value" | "func" | "function_value";
        REFERENT = "box_val";
        WEAK_REF = "weak_ref";
        PAYLOAD = "payload";
        INDEX = "index";
        ARRAY = "array";
        MAP = "map";
        MAP_KEY = "key";
        FUTURE = "future";
        PTR = "ptr";
    }
    Values {
        ARGS = "args";
        VALUES = "values";
        LIVE = "live";
    }
    Block {
        TARGET = "target";
        THEN = "then" | "then_bb";
        ELSE = "else" | "else_bb";
        HANDLER = "handler";
    }
    Operator {
        OPERATION = "operation" | "cmp" | "op_kind" | "kind";
    }
}

pub const INSTRUCTIONS: Keys = &["instructions", "inst"];
pub const BOOLS_AS_INTEGERS: Keys = &["bools_as_integers"];
pub const OBJECTS_AS_HANDLES: Keys = &["objects_as_handles"];
pub const CONSTANT_TYPE: Keys = &["type", "ty"];
/// A PHI's lists of inputs, in the order in which they are tried.
pub const PHI_INPUTS: Keys = &["incoming", "values", "inputs"];
pub const PHI_BLOCK: Keys = &["block", "pred"];
/// The keys of an exact-numeric route that name a value.
pub const ROUTE_VALUES: Keys = &["dst", "lhs", "rhs"];

/// Whether the pairs in a PHI's list under `key` are `[block, value]`.
pub fn is_block_first(key: &str) -> bool {
    key == "inputs"
}

pub fn role(key: &str) -> Option<Role> {
    ROLES.iter().find(|(_, all)| all.iter().any(|keys| keys.contains(&key))).map(|&(role, _)| role)
}
