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

/// The same, but `pick/1` returns a value that only one arm defines: `not-dominated`.
pub fn faulty() -> String {
    VALID.replace(r#""ret", "value": 5"#, r#""ret", "value": 3"#)
}
