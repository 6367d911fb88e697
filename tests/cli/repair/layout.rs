//! Repairs keep a file's layout and spellings, and keep its `cfg` and metadata true.

use serde_json::{Value, json};

use super::{File, main_of};

/// Lines that begin with `-` are only in the file before its repair, and with `+` only after.
#[track_caller]
fn check(diff: &str) {
    let side = |other: char| {
        let lines = diff.lines().skip(1).filter(|line| !line.starts_with(other));
        String::from_iter(lines.map(|line| format!("{}\n", &line[1..])))
    };
    let (before, after) = (side('+'), side('-'));
    assert_eq!(File::new(&before).fix_all(), after);
    let windows = |text: &str| text.replace('\n', "\r\n").replace("  ", "\t");
    assert_eq!(File::new(windows(&before)).fix_all(), windows(&after));
}

#[test]
fn new_instructions_look_like_their_neighbours() {
    check(
        r#"
 {"functions": [{"name": "f", "params": [0], "blocks": [
   {"id": 0, "instructions": [
+    { "op":"const", "dst":4, "value":{ "type":"i64", "value":0 } },
     { "op":"branch", "cond":0, "then":1, "else":2 }
   ]},
   {"id": 1, "instructions": [
     { "op":"copy", "dst":1, "src":0, "note":"kept" },
     { "op":"jump", "target":2 }
   ]},
   {"id": 2, "instructions": [
     { "op":"phi", "dst":2, "inputs":[[0, 0], [1, 1]] },
-    { "op":"ret", "value":1 }
+    { "op":"phi", "dst":3, "inputs":[[0, 4], [1, 1]] },
+    { "op":"ret", "value":3 }
   ]}
 ]}]}"#,
    );
}

#[test]
fn an_input_is_added_in_the_spelling_of_its_phi() {
    check(
        r#"
 {"functions": [{"name": "f", "params": [0], "blocks": [
   {"id": 0, "instructions": [{"op": "branch", "cond": 0, "then": 1, "else": 2}]},
   {"id": 1, "instructions": [{"op": "jump", "target": 2}]},
   {"id": 2, "instructions": [
-    {"op": "phi", "dst": 1, "values": [{"pred": 1, "value": 0}]},
-    {"op": "phi", "dst": 2, "pred": 1, "value": 0, "dst_type": "i64"},
+    {"op": "phi", "dst": 1, "values": [{"pred": 1, "value": 0}, {"pred": 0, "value": 0}]},
+    {"op": "phi", "dst": 2, "dst_type": "i64", "values": [{"pred": 1, "value": 0}, {"pred": 0, "value": 0}]},
     {"op": "ret", "value": 1}
   ]}
 ]}]}"#,
    );
}

#[test]
fn a_terminator_key_goes_on_ending_its_block() {
    check(
        r#"
 {"functions": [{"name": "f", "params": [0], "blocks": [
   {"id": 0, "instructions": [
     {"op": "jump", "target": 1}
-  ], "terminator": {"op": "jump", "target": 2}},
+  ], "terminator": {"op": "jump", "target": 1}},
   {"id": 1, "instructions": [
-    {"op": "branch", "cond": 7, "then": 2, "else": 2}
-  ], "terminator": {"op": "branch", "cond": 7, "then": 2, "else": 2}},
-  {"id": 2, "terminator": {"op": "ret", "value": 8}}
+    {"op": "const", "dst": 9, "value": {"type": "i64", "value": 0}},
+    {"op": "branch", "cond": 9, "then": 2, "else": 2}
+  ], "terminator": {"op": "branch", "cond": 9, "then": 2, "else": 2}},
+  {"instructions": [
+    {"op": "const", "dst": 10, "value": {"type": "i64", "value": 0}}
+  ], "id": 2, "terminator": {"op": "ret", "value": 10}}
 ]}]}"#,
    );
}

#[test]
fn a_while_becomes_blocks_under_their_own_keys() {
    check(
        r#"
 {"functions": [{"name": "f", "params": [0], "blocks": {
   "0": {"instructions": [
-    {"op": "while", "cond": 0, "body": [
-      {"op": "unop", "dst": 0, "operation": "not", "src": 0}
-    ]},
-    {"op": "ret", "value": 0}
+    {"op": "jump", "target": 1}
+  ]},
+  "1": {"id": 1, "instructions": [
+    {"op": "phi", "dst": 2, "incoming": [[0, 0], [1, 2]]},
+    {"op": "branch", "cond": 2, "then": 2, "else": 3}
+  ]},
+  "2": {"id": 2, "instructions": [
+    {"op": "unop", "dst": 1, "operation": "not", "src": 2},
+    {"op": "jump", "target": 1}
+  ]},
+  "3": {"id": 3, "instructions": [
+    {"op": "ret", "value": 2}
   ]}
 }}]}"#,
    );
}

#[test]
fn the_compilers_layout_stays_as_the_compiler_would_write_it() {
    let record = |id: u32, successors: &[u32], terminator: &str| json!({"id": id, "reachable": true, "successors": successors, "terminator": terminator});
    let route = |dst: u32| json!({"declared_type": "u8", "dst": dst});
    let mut module =
        main_of(&["%2 = const 1; %10 = %10 Sub %2; br %10, label bb0, label bb1", "%11 = %10 Add %7"]);
    module["functions"][0]["params"] = json!([10]);
    module["functions"][0]["metadata"] = json!({"exact_numeric_binary_op_routes": [route(10)], "value_types": {"10": {"kind": "i64"}, "2": "i64", "7": "i1"}});
    let blocks = [record(0, &[0, 1], "Branch"), record(1, &[], "None")];
    module["cfg"] = json!({"functions": [{"name": "main", "entry_block": 0, "blocks": blocks}]});
    module.sort_all_objects();

    let text = File::new(format!("{module:#}")).fix_all();
    let mut fixed: Value = serde_json::from_str(&text).unwrap();
    fixed.sort_all_objects();
    assert_eq!(text, format!("{fixed:#}"));

    let blocks = [record(0, &[0, 1], "Branch"), record(1, &[], "Return"), record(2, &[0], "Jump")];
    assert_eq!(fixed["cfg"]["functions"][0], json!({"name": "main", "entry_block": 2, "blocks": blocks}));
    let metadata = &fixed["functions"][0]["metadata"];
    let renamed = json!({"kind": "i64"});
    assert_eq!(
        metadata["value_types"],
        json!({"2": "i64", "10": renamed, "12": "i64", "13": renamed, "14": renamed, "15": "i64"})
    );
    assert_eq!(metadata["exact_numeric_binary_op_routes"], json!([route(13), route(14)]));
}

#[test]
fn a_changed_function_keeps_no_hint_that_names_a_place() {
    let hints = |index: u32| {
        json!({
            "exact_numeric_binary_op_routes": [{"block": 0, "instruction_index": index, "dst": 2, "declared_type": "u8"}],
            "inline_plans": [{"request": "prefer"}],
            "lowering_plan": [{"block": 0, "instruction_index": 0}],
            "string_kernel_plans": {"2": {"family": "a"}},
            "userbox_loop_micro_seed_route": {"newbox_instruction_index": 1},
        })
    };
    let mut module = main_of(&["%2 = %1 Add %1; %1 = const 1; ret %2"]);
    let mut sound = main_of(&["%1 = const 1; %2 = %1 Add %1; ret %2"])["functions"][0].take();
    (module["functions"][0]["metadata"], sound["metadata"], sound["name"]) =
        (hints(0), hints(1), json!("sound"));
    module["functions"].as_array_mut().unwrap().push(sound);

    let fixed: Value = serde_json::from_str(&File::new(format!("{module:#}")).fix_all()).unwrap();
    let mut left = hints(1);
    assert_eq!(fixed["functions"][1]["metadata"], left);
    (left["lowering_plan"], left["string_kernel_plans"]) = (json!([]), json!({}));
    left["userbox_loop_micro_seed_route"] = Value::Null;
    assert_eq!(fixed["functions"][0]["metadata"], left);
}
