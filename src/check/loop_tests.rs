//! What counts as wrong wiring in a loop, and what only looks like it.

use super::tests::diagnostics;

/// `v0` is a parameter, and `v1`, `v2` and `v3` are 0, 1 and 2. The loop starts at `bb1`, and ends at `bb9`.
#[track_caller]
fn check(blocks: &str, expected: &[&str]) {
    let found = diagnostics(&format!("bb0: v1 = 0; v2 = 1; v3 = 2; jump bb1 | {blocks} | bb9: ret v4"));
    let found: Vec<_> = found.iter().map(|found| format!("{}: {}", found.code, found.message)).collect();
    let is_match =
        found.len() == expected.len() && found.iter().zip(expected).all(|(all, part)| all.contains(part));
    assert!(is_match, "{blocks}\n{found:#?}");
}

/// A counter `v4` that runs up to the parameter, with these further `inputs`.
fn counting(inputs: &str, body: &str) -> String {
    format!("bb1: v4 = phi v1@bb0 {inputs}; v5 = v4 < v0; branch v5 bb2 bb9 | bb2: {body}")
}

#[test]
fn a_counter_that_does_not_move_is_named() {
    check(&counting("v6@bb2", "v6 = v4 + v2; jump bb1"), &[]);
    check(
        &counting("v7@bb2", "v6 = v1; v7 = v6 + v2; jump bb1"),
        &["its step reads v6, the first value of v4"],
    );
    check(
        &counting("v7@bb2", "v6 = phi v4@bb1; v7 = v6; jump bb1"),
        &["v4 keeps its value on the edge from bb2"],
    );
    check(
        "bb1: v4 = v1; v5 = v4 < v0; branch v5 bb1 bb9",
        &["its exit test reads v4, which no turn changes"],
    );
}

#[test]
fn one_way_round_is_enough() {
    let skip = "v6 = v4 == v3; branch v6 bb3 bb4";
    let two_edges = format!("{skip} | bb3: jump bb1 | bb4: v7 = v4 + v2; jump bb1");
    check(&counting("v4@bb3 v7@bb4", &two_edges), &["v4 keeps its value on the edge from bb3"]);
    let one_latch = format!(
        "{skip} | bb3: jump bb5 | bb4: v7 = v4 + v2; jump bb5 | bb5: v8 = phi v4@bb3 v7@bb4; jump bb1"
    );
    check(&counting("v8@bb5", &one_latch), &["v4 keeps its value on the edge from bb3"]);
}

#[test]
fn branches_and_inner_loops_that_decide_nothing_are_stepped_over() {
    let fork = |n: usize| {
        format!(
            "v{0} = v9 > v3; branch v{0} bb{1} bb{2} | bb{1}: print v4; jump bb{2} | bb{2}: ",
            n + 20,
            n + 20,
            n + 21
        )
    };
    let forks: String = (0..60).step_by(2).map(fork).collect();
    let inner = "jump bb3 | bb3: v8 = phi v1@bb79 v10@bb3; v10 = v8 + v2; v11 = v10 < v0; branch v11 bb3 bb4";
    let header = "bb1: v4 = phi v1@bb0 v4@bb4; v7 = phi v1@bb0 v9@bb4; v5 = v4 < v0; branch v5 bb2 bb9";
    check(&format!("{header} | bb2: v9 = v7 + v2; {forks}{inner} | bb4: jump bb1"), &["v4 keeps its value"]);
}

#[test]
fn a_way_that_changes_what_chose_it_is_not_endless() {
    check(
        "bb1: v4 = phi v1@bb0 v4@bb3 v8@bb4; v7 = phi v1@bb0 v2@bb3 v1@bb4; v5 = v4 < v0; branch v5 bb2 bb9 \
         | bb2: branch v7 bb4 bb3 | bb3: jump bb1 | bb4: v8 = v4 + v2; jump bb1",
        &[],
    );
    // The counter is set to its bound, or past it, to leave.
    check(&counting("v0@bb2", "jump bb1"), &[]);
    check(&counting("v6@bb2", "v6 = v0 + v2; jump bb1"), &[]);
}

#[test]
fn a_way_whose_tests_cannot_all_hold_is_not_endless() {
    let either = |first: &str, second: &str| {
        let steps = "bb4: v8 = v4 + v2; jump bb1";
        counting(
            "v4@bb3 v8@bb4",
            &format!("{first}; branch v6 bb4 bb3 | bb3: {second}; branch v7 bb4 bb1 | {steps}"),
        )
    };
    check(&either("v6 = v4 < v3", "v7 = v4 > v3"), &["endless-loop"]);
    check(&either("v6 = v4 < v3", "v7 = v4 >= v3"), &[]);
    check(&either("v6 = v4 == v3", "v7 = v0 > v4"), &[]);
    check(&either("v10 = v4 % v3; v6 = v10 == v1", "v11 = v4 % v3; v7 = v11 == v2"), &[]);
    // A state that is only ever 0, 1 or 2.
    check(
        "bb1: v4 = phi v1@bb0 v2@bb2 v3@bb5 v4@bb4; v5 = v4 == v3; branch v5 bb9 bb3 | bb2: jump bb1 \
         | bb3: v6 = v4 == v1; branch v6 bb2 bb4 | bb4: v7 = v4 == v2; branch v7 bb5 bb1 | bb5: jump bb1",
        &[],
    );
}

#[test]
fn a_deliberate_endless_loop_is_left_alone() {
    check("bb1: v4 = v0; branch v2 bb2 bb9 | bb2: print v4; jump bb1", &[]);
    check("bb1: v4 = v0; branch v2 bb2 bb9 | bb2: branch v0 bb9 bb1", &[]);
    check("bb1: v4 = v2 == v2; branch v4 bb1 bb9", &[]);
    check(
        "bb1: v4 = phi v1@bb0 v4@bb2; branch v2 bb2 bb9 | bb2: v5 = v4 == v0; branch v5 bb9 bb1",
        &["endless-loop"],
    );
}

#[test]
fn a_break_before_the_update_misses_nothing() {
    check(&counting("v7@bb3", "v6 = v4 == v3; branch v6 bb9 bb3 | bb3: v7 = v4 + v2; jump bb1"), &[]);
    check(
        &counting("v7@bb3", "v7 = v4 + v2; v6 = v7 == v3; branch v6 bb9 bb3 | bb3: jump bb1"),
        &["break-misses"],
    );
}

#[test]
fn an_unread_chain_is_one_hint() {
    check(&counting("v6@bb2", "v7 = v3 + v3; v8 = v7 + v4; v6 = v4 + v2; jump bb1"), &["computes v8"]);
}
