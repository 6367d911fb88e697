//! What each repair means: the result that the program then has, and the warning that says so.

use serde_json::{Value, json};

use super::{File, NAME, main_of};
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
const FORK: &str = "%1 = const 0; %2 = const 20; br %1, label bb1, label bb2";

#[test]
fn a_value_that_a_path_misses_is_zero_there() {
    let warning = "warning[not-dominated]: v3 is not defined on every path to bb3; repaired: v3 is a synthesized zero in bb2, added a PHI in bb3";
    check(&[FORK, "%3 = const 5; br label bb3", "br label bb3", "%4 = %2 Add %3; ret %4"], 20, warning);
    check(&["%1 = const 4; %2 = %1 Add %9; ret %2"], 4, "v9 is a synthesized zero in bb0");
}

#[test]
fn a_missing_input_is_the_value_that_reaches_its_edge() {
    check(&[FORK, "br label bb3", "br label bb3", "%4 = phi [%2, bb1]; ret %4"], 20, "it takes v2 from bb2");
    check(
        &[FORK, "%3 = const 5; br label bb3", "br label bb3", "%4 = phi [%3, bb1]; ret %4"],
        0,
        "a synthesized zero from bb2",
    );
    check(&[FORK, "br label bb3", "br label bb3", "%4 = phi; ret %4"], 0, "[phi-empty]");
    let header =
        "%3 = phi [%1, bb0]; %4 = phi [%1, bb0], [%5, bb1]; %5 = %4 Sub %2; br %5, label bb1, label bb2";
    check(&["%1 = const 3; %2 = const 1; br label bb1", header, "ret %3"], 3, "it takes v3 from bb1");
}

#[test]
fn an_input_on_the_wrong_edge_moves_to_the_right_one() {
    let arms =
        |merge| [FORK, "%3 = const 5; br label bb3", "%4 = const 6; br label bb4", merge, "br label bb3"];
    check(&arms("%5 = phi [%3, bb1], [%4, bb2]; ret %5"), 6, "took v4 from bb4 instead");
    check(&arms("%5 = phi [%3, bb1], [%4, bb77]; ret %5"), 6, "took v4 from bb4 instead");
    check(&arms("%5 = phi [%3, bb1], [%4, bb1]; ret %5"), 6, "took v4 from bb4 instead");
    check(&arms("%5 = phi [%2, bb0], [%4, bb2]; ret %5"), 6, "took v2 from bb1 instead");
    check(&arms("%5 = phi [%4, bb1], [%3, bb4]; ret %5"), 6, "exchanged v4 and v3");
    check(&arms("%5 = phi [%3, bb1], [%2, bb0], [%4, bb4]; ret %5"), 6, "dropped the input");
    check(&arms("%5 = phi [%3, bb1], [%4, bb4], [%2, bb4]; ret %5"), 6, "kept v4, the first");
}

#[test]
fn a_phi_in_the_entry_block_starts_with_its_first_input() {
    check(&["%1 = const 8; %2 = phi [%1, bb5]; ret %2"], 8, "it copies its first input, v1");
    check(&["%2 = phi; ret %2"], 0, "v2 is a synthesized zero");
    let counter = "%1 = const 8; %2 = phi [%1, bb9], [%3, bb0]; %3 = %2 Add %1; %4 = const 30; %5 = icmp Lt %3, %4; br %5, label bb0, label bb1";
    check(&[counter, "ret %3"], 32, "added an entry block");
}

#[test]
fn a_late_definition_moves_up_unless_it_cannot() {
    check(
        &["%3 = %2 Add %2; %1 = const 4; %2 = %1 Mul %1; ret %3"],
        32,
        "moved the definition up, with 1 instruction that it needs",
    );
    check(
        &["%1 = const 1; %1 = const 4; %3 = %2 Add %2; %1 = const 5; %2 = %1 Mul %1; ret %3"],
        50,
        "moved the definition up",
    );
    check(&["%1 = const 4; %2 = %2 Add %1; ret %2"], 4, "v2 is a synthesized zero");
}

#[test]
fn a_block_gets_exactly_one_terminator() {
    check(&["%1 = const 4"], 0, "it returns a synthesized zero");
    check(&["%1 = const 4; br label bb1; %2 = %1 Add %1", "ret %2"], 8, "moved `jump bb1` last");
    check(
        &[
            "%1 = const 0; br %1, label bb1, label bb2",
            "ret %1; br label bb3",
            "%2 = const 9; br label bb3",
            "%3 = phi [%1, bb1], [%2, bb2]; ret %3",
        ],
        9,
        "kept `ret v1`",
    );
}

#[test]
fn a_while_that_assigns_its_condition_loops() {
    let insts = |block: &str| main_of(&[block])["functions"][0]["blocks"][0]["instructions"].take();
    let repeat = |cond: u32, body: Value| json!({"op": "while", "cond": cond, "body": body});
    // The `while` goes before the first block's terminator.
    let with_loop = |blocks: &[&str], repeated: Value| {
        let mut module = main_of(blocks);
        let first = module["functions"][0]["blocks"][0]["instructions"].as_array_mut().unwrap();
        first.insert(first.len() - 1, repeated);
        module
    };
    let start = "%1 = const 4; %2 = const 1; %3 = const 0";
    let sum = repeat(1, insts("%3 = %3 Add %1; %1 = %1 Sub %2"));
    check_module(
        &with_loop(&[&format!("{start}; br label bb1"), "%4 = phi [%3, bb0]; ret %4"], sum),
        10,
        "added a PHI",
    );

    let returning = repeat(1, insts("%1 = %1 Sub %2; ret %1; %1 = const 9"));
    check_module(&with_loop(&[&format!("{start}; ret %2")], returning), 3, "[duplicate-def]");

    let mut body = insts("%4 = copy %1; %1 = %1 Sub %2");
    body.as_array_mut().unwrap().push(repeat(4, insts("%3 = %3 Add %2; %4 = %4 Sub %2")));
    check_module(&with_loop(&[&format!("{start}; ret %3")], repeat(1, body)), 10, "added PHIs");
}

#[test]
fn a_renamed_bool_stays_a_bool_and_a_first_type_is_never_added() {
    let blocks = [
        "%1 = const 1; %2 = icmp Eq %1, %1; %1 = const 1; %3 = icmp Eq %1, %2; %4 = %3 Add %9; %5 = copy %1; %1 = const 0; call_global print(%1); ret %4",
    ];
    let mut typed = main_of(&blocks);
    typed["functions"][0]["metadata"] = json!({"value_types": {"1": "i1"}});
    check_module(&typed, 1, "renamed 2 definitions");
    typed["functions"][0]["metadata"] = json!({"value_types": {}});
    check_module(&typed, 1, "renamed 2 definitions");
}

#[test]
fn new_ids_are_found_when_the_highest_is_taken() {
    check(
        &[
            "%0 = const 2; %4294967295 = const 3; %4294967295 = %4294967295 Add %0; %1 = %4294967295 Mul %0; ret %1",
        ],
        10,
        "renamed",
    );
}

#[test]
fn a_parameter_without_an_id_keeps_its_place() {
    let mut module = main_of(&["br label bb1", "%8 = phi [%6, bb0], [%5, bb7]; ret %8"]);
    module["functions"][0]["name"] = "second/2".into();
    let mut main = main_of(&["%1 = const 1; %2 = const 2; ret %3"])["functions"][0].take();
    let call = json!({"op": "call", "dst": 3, "func": "second/2", "args": [1, 2]});
    main["blocks"][0]["instructions"].as_array_mut().unwrap().insert(2, call);
    module["functions"].as_array_mut().unwrap().push(main);
    check_module(&module, 2, "dropped the input");
}

#[test]
fn a_value_with_no_definition_does_not_become_a_parameter() {
    let mut module = main_of(&["br label bb1", "%8 = phi [%6, bb0], [%5, bb7]; ret %8"]);
    module["functions"][0]["name"] = "f/1".into();
    let file = File::new(module.to_string());
    assert!(file.run("--check --fix").stdout.contains("v6 is never defined"));
}

#[test]
fn a_new_value_does_not_inherit_the_type_of_a_removed_one() {
    let mut module =
        main_of(&["%1 = const 1; br label bb1", "%2 = phi [%1, bb0], [%8, bb5]; %3 = %2 Add %7; ret %3"]);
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
        let file = File::new(
            main_of(&[FORK, "%3 = const 5; %3 = const 7; br label bb3", second_arm, "ret %3"]).to_string(),
        );
        Outcome::of(file.command(flags).arg(NAME).env("NYASH_LLVM_PREPASS_IFMERGE", "1")).status
    };
    assert_eq!(run("--run -O0", "%3 = const 6; br label bb3"), 6);
    assert_eq!(run("--run -O0", "br label bb3"), 125);
    assert_eq!(run("--run -O0 --strict", "%3 = const 6; br label bb3"), 125);
    assert_eq!(run("--check", "%3 = const 6; br label bb3"), 1);
}

/// Counts `v5` to 6, and sums it into `v6` except when it is 3. `bb3` is the edge of that `continue`.
fn skipping_loop<'a>(header: &'a str, body: &'a str, rest: &'a str) -> [&'a str; 6] {
    [
        "%1 = const 0; %2 = const 1; %3 = const 6; %4 = const 3; br label bb1",
        header,
        body,
        "br label bb1",
        rest,
        "ret %6",
    ]
}

#[test]
fn a_missing_back_edge_input_is_the_update_on_that_edge() {
    let (body, rest) =
        ("%8 = %5 Add %2; %9 = icmp Eq %8, %4; br %9, label bb3, label bb4", "%10 = %6 Add %8; br label bb1");
    let shown = "%5 = phi [%1, bb0], [%8, bb4]; %6 = phi [%1, bb0], [%10, bb4]; %7 = icmp Lt %5, %3; br %7, label bb2, label bb5";
    check(&skipping_loop(shown, body, rest), 18, "it takes v8 from bb3");
    let report = File::new(main_of(&skipping_loop(shown, body, rest)).to_string()).run("--check").stdout;
    assert!(report.contains("help: add `[8, 3]`"), "{report}");

    let no_back_edge_shows_it =
        "%5 = phi [%1, bb0]; %6 = phi [%1, bb0]; %7 = icmp Lt %5, %3; br %7, label bb2, label bb5";
    check(&skipping_loop(no_back_edge_shows_it, body, rest), 18, "it takes v6 from bb3 and v10 from bb4");
}

#[test]
fn no_repair_leaves_a_loop_that_cannot_end() {
    let late_step = skipping_loop(
        "%5 = phi [%1, bb0], [%8, bb4]; %6 = phi [%1, bb0], [%6, bb3], [%10, bb4]; %7 = icmp Lt %5, %3; br %7, label bb2, label bb5",
        "%9 = icmp Eq %5, %4; br %9, label bb3, label bb4",
        "%8 = %5 Add %2; %10 = %6 Add %8; br label bb1",
    );
    let zero_for_the_step = [
        "%1 = const 0; %2 = const 5; br label bb1",
        "%3 = phi [%1, bb0], [%9, bb1]; %4 = icmp Lt %3, %2; br %4, label bb1, label bb2",
        "ret %3",
    ];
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
    let blocks = [
        "%10 = const 8; br %10, label bb1, label bb2",
        "%13 = const 5; br label bb3",
        "%14 = const 6; br label bb3",
        "%15 = phi [%1, bb13], [%2, bb14]; ret %15",
    ];
    check(&blocks, 5, "exchanged the value and the block: v13 from bb1");
    assert_eq!(File::new(main_of(&blocks).to_string()).run("--check --fix").status, 0);
}
