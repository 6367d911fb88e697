//! What counts as wrong wiring in a loop, and what only looks like it.

use crate::testing::diagnostics;

/// `v0` is a parameter, and `v1`, `v2` and `v3` are 0, 1 and 2. The loop starts at `bb1`, and ends at `bb9`.
#[track_caller]
fn check(blocks: &str, expected: &[&str]) {
    let found = diagnostics(&format!(
        "bb0: %1 = const 0; %2 = const 1; %3 = const 2; br label bb1; {blocks}; bb9: ret %4"
    ));
    let found: Vec<_> = found.iter().map(|found| format!("{}: {}", found.code, found.message)).collect();
    let is_match =
        found.len() == expected.len() && found.iter().zip(expected).all(|(all, part)| all.contains(part));
    assert!(is_match, "{blocks}\n{found:#?}");
}

/// A counter `v4` that runs up to the parameter, with these further `inputs`.
fn counting(inputs: &str, body: &str) -> String {
    format!(
        "bb1: %4 = phi [%1, bb0], {inputs}; %5 = icmp Lt %4, %0; br %5, label bb2, label bb9; bb2: {body}"
    )
}

#[test]
fn a_counter_that_does_not_move_is_named() {
    check(&counting("[%6, bb2]", "%6 = %4 Add %2; br label bb1"), &[]);
    check(
        &counting("[%7, bb2]", "%6 = copy %1; %7 = %6 Add %2; br label bb1"),
        &["its step reads v6, the first value of v4"],
    );
    check(
        &counting("[%7, bb2]", "%6 = phi [%4, bb1]; %7 = copy %6; br label bb1"),
        &["v4 keeps its value on the edge from bb2"],
    );
    check(
        "bb1: %4 = copy %1; %5 = icmp Lt %4, %0; br %5, label bb1, label bb9",
        &["its exit test reads v4, which no turn changes"],
    );
}

#[test]
fn one_way_round_is_enough() {
    let skip = "%6 = icmp Eq %4, %3; br %6, label bb3, label bb4";
    let two_edges = format!("{skip}; bb3: br label bb1; bb4: %7 = %4 Add %2; br label bb1");
    check(&counting("[%4, bb3], [%7, bb4]", &two_edges), &["v4 keeps its value on the edge from bb3"]);
    let one_latch = format!(
        "{skip}; bb3: br label bb5; bb4: %7 = %4 Add %2; br label bb5; bb5: %8 = phi [%4, bb3], [%7, bb4]; br label bb1"
    );
    check(&counting("[%8, bb5]", &one_latch), &["v4 keeps its value on the edge from bb3"]);
}

#[test]
fn branches_and_inner_loops_that_decide_nothing_are_stepped_over() {
    let fork = |n: usize| {
        format!(
            "%{0} = icmp Gt %9, %3; br %{0}, label bb{1}, label bb{2}; bb{1}: call_global print(%4); br label bb{2}; bb{2}: ",
            n + 20,
            n + 20,
            n + 21
        )
    };
    let forks: String = (0..60).step_by(2).map(fork).collect();
    let inner = "br label bb3; bb3: %8 = phi [%1, bb79], [%10, bb3]; %10 = %8 Add %2; %11 = icmp Lt %10, %0; br %11, label bb3, label bb4";
    let header = "bb1: %4 = phi [%1, bb0], [%4, bb4]; %7 = phi [%1, bb0], [%9, bb4]; %5 = icmp Lt %4, %0; br %5, label bb2, label bb9";
    check(
        &format!("{header}; bb2: %9 = %7 Add %2; {forks}{inner}; bb4: br label bb1"),
        &["v4 keeps its value"],
    );
}

#[test]
fn a_way_that_changes_what_chose_it_is_not_endless() {
    check(
        "bb1: %4 = phi [%1, bb0], [%4, bb3], [%8, bb4]; %7 = phi [%1, bb0], [%2, bb3], [%1, bb4]; %5 = icmp Lt %4, %0; br %5, label bb2, label bb9; \
         bb2: br %7, label bb4, label bb3; bb3: br label bb1; bb4: %8 = %4 Add %2; br label bb1",
        &[],
    );
    // The counter is set to its bound, or past it, to leave.
    check(&counting("[%0, bb2]", "br label bb1"), &[]);
    check(&counting("[%6, bb2]", "%6 = %0 Add %2; br label bb1"), &[]);
}

#[test]
fn a_way_whose_tests_cannot_all_hold_is_not_endless() {
    let either = |first: &str, second: &str| {
        let steps = "bb4: %8 = %4 Add %2; br label bb1";
        counting(
            "[%4, bb3], [%8, bb4]",
            &format!(
                "{first}; br %6, label bb4, label bb3; bb3: {second}; br %7, label bb4, label bb1; {steps}"
            ),
        )
    };
    check(&either("%6 = icmp Lt %4, %3", "%7 = icmp Gt %4, %3"), &["endless-loop"]);
    check(&either("%6 = icmp Lt %4, %3", "%7 = icmp Ge %4, %3"), &[]);
    check(&either("%6 = icmp Eq %4, %3", "%7 = icmp Gt %0, %4"), &[]);
    check(&either("%10 = %4 Mod %3; %6 = icmp Eq %10, %1", "%11 = %4 Mod %3; %7 = icmp Eq %11, %2"), &[]);
    // A state that is only ever 0, 1 or 2.
    check(
        "bb1: %4 = phi [%1, bb0], [%2, bb2], [%3, bb5], [%4, bb4]; %5 = icmp Eq %4, %3; br %5, label bb9, label bb3; bb2: br label bb1; \
         bb3: %6 = icmp Eq %4, %1; br %6, label bb2, label bb4; bb4: %7 = icmp Eq %4, %2; br %7, label bb5, label bb1; bb5: br label bb1",
        &[],
    );
}

#[test]
fn a_way_that_needs_values_which_rule_each_other_out_is_not_endless() {
    let steps_if = |test: &str| {
        let arms = "br %6, label bb4, label bb3; bb3: br label bb1; bb4: %8 = %4 Add %2; br label bb1";
        counting("[%4, bb3], [%8, bb4]", &format!("{test}; {arms}"))
    };
    check(&steps_if("%6 = icmp Gt %0, %1"), &[]);
    check(&steps_if("%6 = icmp Gt %0, %2"), &["endless-loop"]);
    check(&steps_if("%7 = %0 Sub %4; %6 = icmp Gt %7, %1"), &[]);
    check(&steps_if("%7 = %0 Sub %4; %6 = icmp Gt %7, %2"), &["endless-loop"]);

    // The loop is entered only if its own test will hold.
    let guarded = |guard: &str| {
        let body = steps_if("%6 = icmp Gt %0, %3").replace("[%1, bb0]", "[%1, bb5]");
        let start = format!("bb0: %1 = const 0; %2 = const 1; %3 = const 2; %9 = icmp Gt %0, {guard}");
        diagnostics(&format!("{start}; br %9, label bb5, label bb9; bb5: br label bb1; {body}; bb9: ret %0"))
            .len()
    };
    assert_eq!((guarded("%3"), guarded("%2")), (0, 1));
}

#[test]
fn a_deliberate_endless_loop_is_left_alone() {
    check("bb1: %4 = copy %0; br %2, label bb2, label bb9; bb2: call_global print(%4); br label bb1", &[]);
    check("bb1: %4 = copy %0; br %2, label bb2, label bb9; bb2: br %0, label bb9, label bb1", &[]);
    check("bb1: %4 = icmp Eq %2, %2; br %4, label bb1, label bb9", &[]);
    check(
        "bb1: %4 = phi [%1, bb0], [%4, bb2]; br %2, label bb2, label bb9; bb2: %5 = icmp Eq %4, %0; br %5, label bb9, label bb1",
        &["endless-loop"],
    );
}

#[test]
fn a_break_before_the_update_misses_nothing() {
    check(
        &counting(
            "[%7, bb3]",
            "%6 = icmp Eq %4, %3; br %6, label bb9, label bb3; bb3: %7 = %4 Add %2; br label bb1",
        ),
        &[],
    );
    check(
        &counting(
            "[%7, bb3]",
            "%7 = %4 Add %2; %6 = icmp Eq %7, %3; br %6, label bb9, label bb3; bb3: br label bb1",
        ),
        &["break-misses"],
    );
}

#[test]
fn an_unread_chain_is_one_hint() {
    check(
        &counting("[%6, bb2]", "%7 = %3 Add %3; %8 = %7 Add %4; %6 = %4 Add %2; br label bb1"),
        &["computes v8"],
    );
}
