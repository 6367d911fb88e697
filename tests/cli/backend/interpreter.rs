//! `--run` with `--interpret`, `--trace` and `--compare`.

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

/// `swap/1` exchanges two PHIs, and returns 20 after an even number of turns.
const SWAP: &str = r#"{"functions": [
{"name": "main", "blocks": [{"id": 0, "instructions": [
  {"op": "const", "dst": 1, "value": {"type": "i64", "value": 2}},
  {"op": "call", "dst": 2, "func": "swap/1", "args": [1]},
  {"op": "externcall", "func": "print", "args": [2]},
  {"op": "ret", "value": 2}]}]},
{"name": "swap/1", "params": [0], "blocks": [
  {"id": 1, "instructions": [
    {"op": "const", "dst": 1, "value": {"type": "i64", "value": 1}},
    {"op": "const", "dst": 2, "value": {"type": "i64", "value": 20}},
    {"op": "jump", "target": 2}]},
  {"id": 2, "instructions": [
    {"op": "phi", "dst": 3, "incoming": [[1, 1], [4, 2]]},
    {"op": "phi", "dst": 4, "incoming": [[2, 1], [3, 2]]},
    {"op": "phi", "dst": 5, "incoming": [[0, 1], [6, 2]]},
    {"op": "binop", "dst": 6, "operation": "-", "lhs": 5, "rhs": 1},
    {"op": "branch", "cond": 6, "then": 2, "else": 3}]},
  {"id": 3, "instructions": [{"op": "ret", "value": 3}]}]}]}"#;

fn changed(old: &str, new: &str) -> String {
    assert!(SWAP.contains(old), "{old}");
    SWAP.replacen(old, new, 1)
}

fn run(text: &str, flags: &[&str]) -> Outcome {
    let project = Project::empty();
    project.write("a.json", text);
    project.run_args(&[&["--run", "a.json", "--allow=phi-order-dependent"], flags].concat())
}

#[test]
fn phis_are_assigned_in_parallel() {
    let Outcome { status, stdout, stderr } = run(SWAP, &["--interpret"]);
    assert_eq!((status, &*stdout, &*stderr), (20, "20\n", ""));
}

#[test]
fn a_fault_that_is_not_reached_does_not_stop_the_program() {
    let once = changed("[[0, 1], [6, 2]]", "[[1, 1]]");
    run(&once, &["--interpret"]).failed(1, "a.json has 1 error; running until a fault is reached");
    run(&once, &[]).failed(125, "phi-missing-incoming");
}

#[test]
fn each_fault_is_reported_when_it_is_reached() {
    let ret = r#"{"op": "ret", "value": 3}"#;
    let first = r#"{"op": "const", "dst": 2, "value": {"type": "i64", "value": 20}}"#;
    let cases = [
        ("[[0, 1], [6, 2]]", "[[0, 1]]", "phi-missing-incoming]: the edge bb2 → bb2 was taken"),
        ("[[0, 1], [6, 2]]", "[]", "phi-empty]: the edge bb1 → bb2 was taken"),
        ("[[0, 1], [6, 2]]", "[[0, 1], [6, 2], [1, 2]]", "phi-duplicate-incoming]: the edge bb2 → bb2"),
        ("[[0, 1], [6, 2]]", "[[6, 1], [6, 2]]", "phi-incoming-not-dominated]: v6 was read on a path"),
        (r#""lhs": 5"#, r#""lhs": 6"#, "use-before-def]: v6 was read on a path"),
        (r#""lhs": 5"#, r#""lhs": 99"#, "undefined-value]: v99 was read"),
        (r#""else": 3"#, r#""else": 9"#, "unknown-block]: the edge to bb9 was taken"),
        (first, r#"{"op": "copy", "dst": 2, "src": 6}"#, "not-dominated]: v6 was read on a path"),
        (first, r#"{"op": "phi", "dst": 2, "incoming": []}"#, "phi-in-entry]"),
        (first, r#"{"op": "frob", "dst": 2}"#, "malformed]"),
        (ret, "", "missing-terminator]: the end of bb3 was reached"),
    ];
    for (old, new, complaint) in cases {
        let outcome = run(&changed(old, new), &["--interpret"]);
        assert!(outcome.stderr.contains("called from main, bb0"), "{outcome:?}");
        outcome.failed(70, &format!("error[{complaint}"));
    }
}

/// The first turn defines `v3`, and the second goes around it.
#[test]
fn a_value_from_an_earlier_turn_does_not_hide_a_fault() {
    let text = r#"{"functions": [{"name": "main", "blocks": [
      {"id": 0, "instructions": [{"op": "const", "dst": 1, "value": 1}, {"op": "jump", "target": 1}]},
      {"id": 1, "instructions": [
        {"op": "phi", "dst": 2, "incoming": [[1, 0], [4, 3]]},
        {"op": "branch", "cond": 2, "then": 2, "else": 3}]},
      {"id": 2, "instructions": [{"op": "const", "dst": 3, "value": 0}, {"op": "jump", "target": 3}]},
      {"id": 3, "instructions": [{"op": "copy", "dst": 4, "src": 3}, {"op": "jump", "target": 1}]}]}]}"#;
    let path = "bb0 → bb1 → bb2 → bb3 → bb1 → bb3";
    run(text, &["--interpret", "--max-steps=100"]).failed(70, &format!("the last blocks taken: {path}\n"));
}

#[test]
fn a_fault_can_be_reported_as_json() {
    let stderr = run(&changed(r#""lhs": 5"#, r#""lhs": 99"#), &["--interpret", "--format=json"]).stderr;
    let found = &serde_json::from_str::<Value>(&stderr).unwrap()["diagnostics"][0];
    let place = ["function", "block", "index", "value"].map(|key| found[key].clone());
    assert_eq!(place, [json!("swap/1"), json!(2), json!(3), json!(99)]);
}

#[test]
fn a_run_time_error_shows_the_blocks_taken_and_the_calls() {
    let divide =
        r#"{"op": "binop", "dst": 7, "operation": "/", "lhs": 3, "rhs": 6}, {"op": "ret", "value": 7}"#;
    let outcome = run(&changed(r#"{"op": "ret", "value": 3}"#, divide), &["--interpret"]);
    let expected = "\
error: division by zero (in swap/1, bb3)
  note: v3 is 20, from bb1: `v2 = 20`; `v3 = phi [v1, bb1], [v4, bb2]` took it on the edge from bb2 after turn 1 of the loop at bb2
  note: v6 is 0, from bb2: `v6 = v5 - v1` in turn 2 of the loop at bb2
  note: the last blocks taken: bb1 → bb2 → bb2 → bb3
  note: in swap/1, bb3: `v7 = v3 / v6` at a.json:18:30
  note: called from main, bb0: `v2 = call swap/1(v1)` at a.json:4:3
";
    assert_eq!((outcome.status, &*outcome.stderr), (70, expected));
}

#[test]
fn a_run_time_error_can_be_reported_as_json() {
    let dividing = changed(r#""-", "lhs": 5, "rhs": 1"#, r#""/", "lhs": 1, "rhs": 5"#);
    let outcome =
        run(&dividing.replace(r#""value": 2}}"#, r#""value": 0}}"#), &["--interpret", "--format=json"]);
    let found = &serde_json::from_str::<Value>(&outcome.stderr).unwrap()["diagnostics"][0];
    let place = ["code", "message", "function", "block"].map(|key| found[key].clone());
    assert_eq!(
        json!([outcome.status, place]),
        json!([70, ["program-stopped", "division by zero", "swap/1", 2]])
    );
    assert!(
        found["notes"][1].as_str().unwrap().starts_with("note: v5 is 0, from bb0: `v1 = 0` in main"),
        "{found}"
    );
}

#[test]
fn limits_stop_a_program_and_name_their_flags() {
    assert_eq!(run(SWAP, &["--interpret", "--max-steps=12", "--max-depth=2"]).status, 20);
    run(SWAP, &["--interpret", "--max-steps=11"]).failed(70, "raise --max-steps");
    run(SWAP, &["--interpret", "--max-depth=1"]).failed(70, "raise --max-depth");
    run(SWAP, &["--max-steps=5"]).failed(125, "add --interpret");

    let endless =
        run(&changed(r#""func": "swap/1", "args": [1]"#, r#""func": "main", "args": []"#), &["--interpret"]);
    assert!(endless.stderr.contains("(99990 calls not shown)"), "{endless:?}");
    endless.failed(70, "calls are nested more than 100000 deep");
}

#[test]
fn what_only_the_runtime_has_is_named() {
    let text = changed(r#""func": "print""#, r#""func": "hako_mem_alloc""#);
    run(&text, &["--interpret"]).failed(70, "the interpreter has no function `hako_mem_alloc`");
    run(&text, &["--compare"]).failed(70, "nothing was compared");
}

#[test]
fn a_file_that_cannot_be_read_or_entered_is_not_started() {
    run(&SWAP[..100], &["--interpret"]).failed(125, "json-syntax");
    run(&changed(r#""main""#, r#""other""#), &["--interpret"]).failed(125, "no entry function");
}

#[test]
fn a_trace_shows_each_edge_and_each_choice() {
    let expected = "\
main: call()
  swap/1: call(v0 = 2)
  swap/1: bb1 -> bb2
  swap/1:   v3 = phi v1 = 1
  swap/1:   v4 = phi v2 = 20
  swap/1:   v5 = phi v0 = 2
  swap/1: bb2 -> bb2
  swap/1:   v3 = phi v4 = 20
  swap/1:   v4 = phi v3 = 1
  swap/1:   v5 = phi v6 = 1
  swap/1: bb2 -> bb3
  swap/1: ret 20
main: ret 20
";
    let Outcome { status, stdout, stderr } = run(SWAP, &["--trace"]);
    assert_eq!((status, &*stdout, &*stderr), (20, "20\n", expected));
}

#[test]
fn a_trace_can_show_every_instruction_or_follow_a_value_or_a_block() {
    let all = run(SWAP, &["--trace", "--instructions"]).stderr;
    assert!(all.contains("main:   v2 = call swap/1(v1)  ; v1 = 2 => v2 = 20\n"), "{all}");
    let expected = "  swap/1:   v6 = v5 - v1  ; v5 = 2, v1 = 1 => v6 = 1
  swap/1:   branch v6, bb2, bb3  ; v6 = 1
  swap/1:   v5 = phi v6 = 1
  swap/1:   v6 = v5 - v1  ; v5 = 1, v1 = 1 => v6 = 0
  swap/1:   branch v6, bb2, bb3  ; v6 = 0
";
    assert_eq!(run(SWAP, &["--trace", "--value=v6"]).stderr, expected);
    assert_eq!(run(SWAP, &["--trace", "--block=bb3"]).stderr, "  swap/1: bb2 -> bb3\n  swap/1: ret 20\n");
    let json = run(SWAP, &["--trace=json", "--value=6"]).stderr;
    let first: Value = serde_json::from_str(json.lines().next().unwrap()).unwrap();
    assert_eq!(
        [&first["event"], &first["operands"][0]["id"], &first["value"]["text"]],
        [&json!("instruction"), &json!(5), &json!("1")]
    );
    run(SWAP, &["--trace", "--value=v6", "--function=main"])
        .failed(125, "no value or variable `v6` in that function");
    run(SWAP, &["--trace", "--block=9"]).failed(125, "no block bb9");
}

#[test]
fn a_trace_can_be_json_lines_of_one_function() {
    let trace = run(SWAP, &["--trace=json", "--function=swap"]).stderr;
    let events: Vec<Value> = trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(events.len() == 11 && events.iter().all(|event| event["function"] == "swap/1"), "{trace}");
    assert_eq!(events[1], json!({"event": "edge", "function": "swap/1", "depth": 1, "from": 1, "to": 2}));
    let value = json!({"kind": "integer", "text": "20"});
    let phi = json!({"event": "phi", "function": "swap/1", "depth": 1, "from": 2, "to": 2, "dst": 3, "input": 4, "value": value});
    assert_eq!(events[6], phi);
    run(SWAP, &["--trace", "--function=swop/1"]).failed(125, "did you mean `swap/1`?");
}

#[test]
fn a_comparison_gives_both_sides_the_same_input() {
    let print = r#"{"op": "externcall", "func": "print", "args": [2]}"#;
    let echo = r#"{"op": "externcall", "dst": 3, "func": "readLine", "args": []},
        {"op": "externcall", "func": "print", "args": [3]}"#;
    let project = Project::empty();
    project.write("a.json", changed(print, echo));
    project.write("input", "first\r\r\nsecond\n");
    let mut command = project.command("--run --compare -O1 a.json");
    let outcome = Outcome::of(command.stdin(std::fs::File::open(project.path("input")).unwrap()));
    assert_eq!(outcome.stdout, "first\n");
    outcome.failed(20, "compiled at -O1 agree: 1 line of output, exit status 20");
}

#[test]
fn a_comparison_covers_run_time_errors_and_repairs() {
    run(&changed(r#""func": "print""#, r#""func": "panic""#), &["--compare"]).failed(70, "agree");
    let faulty = changed("[[1, 1], [4, 2]]", "[[1, 1]]");
    run(&faulty, &["--compare"]).failed(125, "phi-missing-incoming");
    run(&faulty, &["--compare", "--lenient"]).failed(1, "agree");
}

/// The clock has moved on by the time that the compiled code reads it.
#[test]
fn a_comparison_says_where_output_differs() {
    let clock = r#"{"op": "externcall", "dst": 3, "func": "env.now_ms", "args": []},
        {"op": "externcall", "func": "print", "args": [3]},
        {"op": "externcall", "dst": 4, "func": "env.future.delay", "args": [1]},
        {"op": "externcall", "dst": 5, "func": "env.future.await", "args": [4]},
        {"op": "ret", "value": 2}"#;
    run(&changed(r#"{"op": "ret", "value": 2}"#, clock), &["--compare"])
        .failed(71, "differ in line 2 of standard output");
}
