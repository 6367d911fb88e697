//! MIR that several tests use.

/// Three valid functions. `main` calls `pick/1`, and nothing calls `spare`.
pub const VALID: &str = r#"{"functions": [
  {"name": "main", "params": [], "blocks": [
    {"id": 0, "instructions": [
      {"op": "const", "dst": 1, "value": {"type": "i64", "value": 41}},
      {"op": "mir_call", "dst": 2, "mir_call": {"callee": {"type": "Global", "name": "pick/1"}, "args": [1]}},
      {"op": "ret", "value": 2}]}]},
  {"name": "pick/1", "params": [0], "blocks": [
    {"id": 10, "instructions": [{"op": "branch", "cond": 0, "then": 11, "else": 12}]},
    {"id": 11, "instructions": [
      {"op": "const", "dst": 3, "value": {"type": "i64", "value": 100}},
      {"op": "jump", "target": 13}]},
    {"id": 12, "instructions": [
      {"op": "const", "dst": 4, "value": {"type": "i64", "value": 200}},
      {"op": "jump", "target": 13}]},
    {"id": 13, "instructions": [
      {"op": "phi", "dst": 5, "incoming": [[3, 11], [4, 12]]},
      {"op": "ret", "value": 5}]}]},
  {"name": "spare", "params": [], "blocks": [
    {"id": 20, "instructions": [
      {"op": "const", "dst": 6, "value": {"type": "i64", "value": 777}},
      {"op": "ret", "value": 6}]}]}
]}
"#;

/// A counting loop. `step` adds through two copies, and `main` calls it.
pub const LOOP: &str = r#"{"functions": [
  {"name": "step/1", "params": [0], "blocks": [
    {"id": 1, "instructions": [
      {"op": "const", "dst": 1, "value": {"type": "i64", "value": 1}},
      {"op": "copy", "dst": 2, "src": 1},
      {"op": "copy", "dst": 3, "src": 2},
      {"op": "jump", "target": 2}]},
    {"id": 2, "instructions": [
      {"op": "phi", "dst": 4, "incoming": [[1, 1], [6, 3]]},
      {"op": "compare", "dst": 5, "operation": "<", "lhs": 4, "rhs": 0},
      {"op": "branch", "cond": 5, "then": 3, "else": 4}]},
    {"id": 3, "instructions": [
      {"op": "binop", "dst": 6, "operation": "+", "lhs": 4, "rhs": 3},
      {"op": "externcall", "func": "print", "args": [6]},
      {"op": "jump", "target": 2}]},
    {"id": 4, "instructions": [{"op": "ret", "value": 4}]}]},
  {"name": "main", "params": [], "blocks": [
    {"id": 5, "instructions": [
      {"op": "const", "dst": 7, "value": {"type": "i64", "value": 9}},
      {"op": "call", "dst": 8, "func": "step/1", "args": [7]},
      {"op": "ret", "value": 8}]}]}
]}
"#;

/// `VALID`, but `pick/1` returns a value that only one arm defines: `not-dominated`.
pub fn faulty() -> String {
    VALID.replace(r#""ret", "value": 5"#, r#""ret", "value": 3"#)
}

/// A source whose compiler loses a PHI, and the dump of it: `not-dominated`.
pub const SOURCE: &str = include_str!("../../fixtures/sources/lost-total.hako");
pub const DUMP: &str = include_str!("../../fixtures/sources/lost-total.mir");

/// The syntax tree of a loop, and a dump that does the same.
pub const TREE: &str = include_str!("../../fixtures/sources/last-odd.ast.json");
pub const WELL_WIRED: &str = include_str!("../../fixtures/sources/last-odd.mir");

/// Valid SSA that loses an update on the edge from bb3 to bb1.
pub fn badly_wired() -> String {
    WELL_WIRED.replace("[%8, bb3]", "[%3, bb3]")
}
