//! What each repair means: the result that the program then has, and the warning that says so.

use serde_json::{Value, json};

use super::notation::{inst, main_of};
use super::{File, NAME};
use crate::support::{Outcome, faulty};

/// The program has the same result whether it is repaired in memory or in the file.
#[track_caller]
fn check_module(module: &Value, result: i32, warning: &str) {
    let file = File::new(module.to_string());
    assert_eq!(file.run("--check").status, 1);
    let run = file.run("--run -O0 --lenient --format short");
    assert!(run.stderr.contains(warning), "{}", run.stderr);
    assert_eq!(run.status, result, "{}", run.stderr);
    file.fix_all();
    assert_eq!(file.run("--run -O0").status, result);
}

#[track_caller]
fn check(blocks: &[&str], result: i32, warning: &str) {
    check_module(&main_of(blocks), result, warning);
}

/// Takes the arm `bb2`, and meets the other in `bb3`.
const FORK: &str = "1 = #0; 2 = #20; branch 1 1 2";

#[test]
fn a_value_that_a_path_misses_is_zero_there() {
    let warning = "warning[not-dominated]: v3 is not defined on every path to bb3; repaired: v3 is a synthesized zero in bb2, added a PHI in bb3";
    check(&[FORK, "3 = #5; jump 3", "jump 3", "4 = 2 + 3; ret 4"], 20, warning);
    check(&["1 = #4; 2 = 1 + 9; ret 2"], 4, "v9 is a synthesized zero in bb0");
}

#[test]
fn a_missing_input_is_the_value_that_reaches_its_edge() {
    check(&[FORK, "jump 3", "jump 3", "4 = phi 2:1; ret 4"], 20, "it takes v2 from bb2");
    check(&[FORK, "3 = #5; jump 3", "jump 3", "4 = phi 3:1; ret 4"], 0, "a synthesized zero from bb2");
    check(&[FORK, "jump 3", "jump 3", "4 = phi; ret 4"], 0, "[phi-empty]");
    let header = "3 = phi 1:0; 4 = phi 1:0 5:1; 5 = 4 - 2; branch 5 1 2";
    check(&["1 = #3; 2 = #1; jump 1", header, "ret 3"], 3, "it takes v3 from bb1");
}

#[test]
fn an_input_on_the_wrong_edge_moves_to_the_right_one() {
    let arms = |merge| [FORK, "3 = #5; jump 3", "4 = #6; jump 4", merge, "jump 3"];
    check(&arms("5 = phi 3:1 4:2; ret 5"), 6, "took v4 from bb4 instead");
    check(&arms("5 = phi 3:1 4:77; ret 5"), 6, "took v4 from bb4 instead");
    check(&arms("5 = phi 3:1 4:1; ret 5"), 6, "took v4 from bb4 instead");
    check(&arms("5 = phi 2:0 4:2; ret 5"), 6, "took v2 from bb1 instead");
    check(&arms("5 = phi 4:1 3:4; ret 5"), 6, "exchanged v4 and v3");
    check(&arms("5 = phi 3:1 2:0 4:4; ret 5"), 6, "dropped the input");
    check(&arms("5 = phi 3:1 4:4 2:4; ret 5"), 6, "kept v4, the first");
}

#[test]
fn a_phi_in_the_entry_block_starts_with_its_first_input() {
    check(&["1 = #8; 2 = phi 1:5; ret 2"], 8, "it copies its first input, v1");
    check(&["2 = phi; ret 2"], 0, "v2 is a synthesized zero");
    let counter = "1 = #8; 2 = phi 1:9 3:0; 3 = 2 + 1; 4 = #30; 5 = 3 < 4; branch 5 0 1";
    check(&[counter, "ret 3"], 32, "added an entry block");
}

#[test]
fn a_late_definition_moves_up_unless_it_cannot() {
    check(
        &["3 = 2 + 2; 1 = #4; 2 = 1 * 1; ret 3"],
        32,
        "moved the definition up, with 1 instruction that it needs",
    );
    check(&["1 = #1; 1 = #4; 3 = 2 + 2; 1 = #5; 2 = 1 * 1; ret 3"], 50, "moved the definition up");
    check(&["1 = #4; 2 = 2 + 1; ret 2"], 4, "v2 is a synthesized zero");
}

#[test]
fn a_block_gets_exactly_one_terminator() {
    check(&["1 = #4"], 0, "it returns a synthesized zero");
    check(&["1 = #4; jump 1; 2 = 1 + 1", "ret 2"], 8, "moved `jump bb1` last");
    check(
        &["1 = #0; branch 1 1 2", "ret 1; jump 3", "2 = #9; jump 3", "3 = phi 1:1 2:2; ret 3"],
        9,
        "kept `ret v1`",
    );
}

#[test]
fn a_while_that_assigns_its_condition_loops() {
    let sum = "1 = #4; 2 = #1; 3 = #0; while 1 do 3 = 3 + 1, 1 = 1 - 2; jump 1";
    check(&[sum, "4 = phi 3:0; ret 4"], 10, "added a PHI");
    check(&["1 = #4; 2 = #1; while 1 do 1 = 1 - 2, ret 1, 1 = #9; ret 2"], 3, "[duplicate-def]");

    let mut nested = main_of(&["1 = #3; 2 = #1; 3 = #0; while 1 do 4 = 1, 1 = 1 - 2; ret 3"]);
    let body = nested["functions"][0]["blocks"][0]["instructions"][3]["body"].as_array_mut().unwrap();
    body.push(inst("while 4 do 3 = 3 + 2, 4 = 4 - 2"));
    check_module(&nested, 6, "added PHIs");
}

#[test]
fn a_renamed_bool_stays_a_bool_and_a_first_type_is_never_added() {
    let blocks = ["1 = #1; 2 = 1 == 1; 1 = #1; 3 = 1 == 2; 4 = 3 + 9; 5 = 1; 1 = #0; print 1; ret 4"];
    let mut typed = main_of(&blocks);
    typed["functions"][0]["metadata"] = json!({"value_types": {"1": "i1"}});
    check_module(&typed, 1, "renamed 2 definitions");
    typed["functions"][0]["metadata"] = json!({"value_types": {}});
    check_module(&typed, 1, "renamed 2 definitions");
}

#[test]
fn new_ids_are_found_when_the_highest_is_taken() {
    check(
        &["0 = #2; 4294967295 = #3; 4294967295 = 4294967295 + 0; 1 = 4294967295 * 0; ret 1"],
        10,
        "renamed",
    );
}

#[test]
fn a_parameter_without_an_id_keeps_its_place() {
    let mut module = main_of(&["jump 1", "8 = phi 6:0 5:7; ret 8"]);
    module["functions"][0]["name"] = "second/2".into();
    let mut main = main_of(&["1 = #1; 2 = #2; ret 3"])["functions"][0].take();
    let call = json!({"op": "call", "dst": 3, "func": "second/2", "args": [1, 2]});
    main["blocks"][0]["instructions"].as_array_mut().unwrap().insert(2, call);
    module["functions"].as_array_mut().unwrap().push(main);
    check_module(&module, 2, "dropped the input");
}

#[test]
fn a_value_with_no_definition_does_not_become_a_parameter() {
    let mut module = main_of(&["jump 1", "8 = phi 6:0 5:7; ret 8"]);
    module["functions"][0]["name"] = "f/1".into();
    let file = File::new(module.to_string());
    assert!(file.run("--check --fix").stdout.contains("v6 is never defined"));
}

#[test]
fn a_new_value_does_not_inherit_the_type_of_a_removed_one() {
    let mut module = main_of(&["1 = #1; jump 1", "2 = phi 1:0 8:5; 3 = 2 + 7; ret 3"]);
    module["functions"][0]["metadata"] = json!({"value_types": {"1": "i64", "8": "i1"}});
    let fixed: Value = serde_json::from_str(&File::new(module.to_string()).fix_all()).unwrap();
    assert_eq!(fixed["functions"][0]["metadata"]["value_types"], json!({"1": "i64", "9": "i64"}));
}

#[test]
fn a_fault_that_hides_code_blocks_every_repair() {
    for code in ["unknown-block", "duplicate-block", "unknown-op", "malformed"] {
        let file = File::new(faulty(code));
        let checked = file.run("--check --lenient --fix --format short");
        assert!(checked.status == 1 && checked.stdout.contains(&format!("error[{code}]")), "{checked:?}");
        assert_eq!(file.text(), faulty(code));
    }
}

#[test]
fn the_prepass_merges_only_what_every_path_defines() {
    let run = |flags: &str, second_arm: &str| {
        let file = File::new(main_of(&[FORK, "3 = #5; 3 = #7; jump 3", second_arm, "ret 3"]).to_string());
        Outcome::of(file.command(flags).arg(NAME).env("NYASH_LLVM_PREPASS_IFMERGE", "1")).status
    };
    assert_eq!(run("--run -O0", "3 = #6; jump 3"), 6);
    assert_eq!(run("--run -O0", "jump 3"), 125);
    assert_eq!(run("--run -O0 --strict", "3 = #6; jump 3"), 125);
    assert_eq!(run("--check", "3 = #6; jump 3"), 1);
}

/// Counts `v5` to 6, and sums it into `v6` except when it is 3. `bb3` is the edge of that `continue`.
fn skipping_loop<'a>(header: &'a str, body: &'a str, rest: &'a str) -> [&'a str; 6] {
    ["1 = #0; 2 = #1; 3 = #6; 4 = #3; jump 1", header, body, "jump 1", rest, "ret 6"]
}

#[test]
fn a_missing_back_edge_input_is_the_update_on_that_edge() {
    let (body, rest) = ("8 = 5 + 2; 9 = 8 == 4; branch 9 3 4", "10 = 6 + 8; jump 1");
    let shown = "5 = phi 1:0 8:4; 6 = phi 1:0 10:4; 7 = 5 < 3; branch 7 2 5";
    check(&skipping_loop(shown, body, rest), 18, "it takes v8 from bb3");
    let report = File::new(main_of(&skipping_loop(shown, body, rest)).to_string()).run("--check").stdout;
    assert!(report.contains("help: add `[8, 3]`"), "{report}");

    let no_back_edge_shows_it = "5 = phi 1:0; 6 = phi 1:0; 7 = 5 < 3; branch 7 2 5";
    check(&skipping_loop(no_back_edge_shows_it, body, rest), 18, "it takes v6 from bb3 and v10 from bb4");
}

#[test]
fn no_repair_leaves_a_loop_that_cannot_end() {
    let late_step = skipping_loop(
        "5 = phi 1:0 8:4; 6 = phi 1:0 6:3 10:4; 7 = 5 < 3; branch 7 2 5",
        "9 = 5 == 4; branch 9 3 4",
        "8 = 5 + 2; 10 = 6 + 8; jump 1",
    );
    let zero_for_the_step = ["1 = #0; 2 = #5; jump 1", "3 = phi 1:0 9:1; 4 = 3 < 2; branch 4 1 2", "ret 3"];
    for blocks in [&late_step[..], &zero_for_the_step] {
        let text = main_of(blocks).to_string();
        let file = File::new(&text);
        let outcome = file.run("--check --fix --lenient");
        assert!(outcome.status == 1 && outcome.stdout.contains("no way to end"), "{outcome:#?}");
        assert_eq!(file.text(), text);
    }
}

#[test]
fn inputs_that_are_written_block_first_are_turned_round() {
    let blocks =
        ["10 = #8; branch 10 1 2", "13 = #5; jump 3", "14 = #6; jump 3", "15 = phi 1:13 2:14; ret 15"];
    check(&blocks, 5, "exchanged the value and the block: v13 from bb1");
    assert_eq!(File::new(main_of(&blocks).to_string()).run("--check --fix").status, 0);
}
