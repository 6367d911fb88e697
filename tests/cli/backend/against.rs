//! `--run A --against B`, and `--run SOURCE --compare`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::trees::LAST_ODD;
use crate::support::{Outcome, Project, text};

/// What `fixtures/sources/last-odd.hako` should compile to. `%3` is `last`, and `%4` is `i`.
const RIGHT: &str = include_str!("../../../fixtures/sources/last-odd.mir");

fn changed(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(RIGHT.to_owned(), |mir, (old, new)| {
        assert!(mir.contains(old), "{old}");
        mir.replacen(old, new, 1)
    })
}

fn project(changes: &[(&str, &str)]) -> Project {
    Project::with("a.mir", changed(changes)).and("b.ast.json", LAST_ODD).and("b.mir", RIGHT)
}

/// The one diagnostic of a comparison that has found a difference.
#[track_caller]
fn difference(project: &Project, files: &str) -> Value {
    let outcome = project.run(&format!("--run {files} --format json --max-steps 5000"));
    assert_eq!(outcome.status, 71, "{outcome:?}");
    serde_json::from_str::<Value>(&outcome.stderr).unwrap()["diagnostics"][0].take()
}

#[track_caller]
fn explains(changes: &[(&str, &str)], message: &str, note: &str) {
    let found = difference(&project(changes), "a.mir --against b.ast.json");
    assert_eq!(found["message"], message);
    assert!(found["notes"].as_array().unwrap().iter().any(|given| text(given).contains(note)), "{found}");
}

#[test]
fn programs_that_agree_give_their_own_output_and_status() {
    let outcome = project(&[]).run("--run a.mir --against b.ast.json");
    outcome.failed(3, "a.mir and b.ast.json agree: 1 line of output, exit status 3");
    assert_eq!(outcome.stdout, "9\n");
}

#[test]
fn a_phi_is_blamed_at_its_input_with_its_edge() {
    let project = project(&[("[%8, bb3]", "[%3, bb3]")]);
    let message = "`last` should be 1 after turn 2 of the loop at bb1, but v3 is 0: \
        `v3 = phi [v0, bb0], [v3, bb3], [v3, bb4]` took the old value on the edge from bb3";
    for files in ["a.mir --against b.ast.json", "b.ast.json --against a.mir"] {
        let found = difference(&project, files);
        let place = ["code", "file", "message", "path"].map(|key| found[key].clone());
        assert_eq!(place, [json!("runs-differ"), json!("a.mir"), json!(message), json!([3, 1])]);
        assert_eq!([&found["start"]["line"], &found["start"]["column"]], [9, 24]);
        let notes = [
            "help: v8 holds 1 on that edge",
            "note: before any output, the MIR prints \"0\" where the source prints \"9\"",
        ];
        assert_eq!(found["notes"], json!(notes));
    }
    let against_mir = difference(&project, "a.mir --against b.mir");
    assert_eq!((&against_mir["start"]["column"], &against_mir["path"]), (&json!(24), &json!([3, 1])));
}

#[test]
fn each_kind_of_wrong_wiring_is_named() {
    explains(
        &[("%9 = %4 Add", "%9 = %0 Add")],
        "`i` should be 1 in turn 2 of the loop at bb1, but v0 is 0: `v9 = v0 + v1` reads the old value",
        "v4 holds 1 there",
    );
    explains(
        &[("print(%3)", "print(%0)")],
        "`last` should be 9 after the loop at bb1, but v0 is 0: `call print(v0)` reads the old value",
        "v3 holds 9 there",
    );
    explains(
        &[("  %8 = %3 Add %4\n", ""), ("[%8, bb3]", "[%3, bb3]")],
        "`last` should be 1 after turn 2 of the loop at bb1, but v3 is 0: \
            `v3 = phi [v0, bb0], [v3, bb3], [v3, bb4]` took the old value on the edge from bb3",
        "the source assigns `last + i` = 1 in turn 2 of the loop at bb1, and the MIR computes no such value there",
    );
    explains(
        &[("%10 = %4 Add %1", "%12 = %4 Add %1\n  %10 = %12 Add %1")],
        "`i` should be 1 in turn 1 of the loop at bb1, but v10 is 2: `v10 = v12 + v1` changes it where the source does not",
        "the MIR prints \"0\"",
    );
    explains(
        &[("  %5 = icmp Lt %4, %20\n", ""), ("  br label bb1", "  %5 = icmp Lt %0, %20\n  br label bb1")],
        "`i` should be 1 in turn 2 of the loop at bb1, but v0 is 0: `v5 = v0 < v20` ran before it changed, and has not run since",
        "the MIR is still running after 5000 steps where the source prints \"9\"",
    );
    explains(
        &[("  %6 = %4", "  %12 = %1 Div %4\n  %6 = %4")],
        "the MIR stops (division by zero) in turn 1 of the loop at bb1, but the source does not evaluate `v12 = v1 / v4` there",
        "v4 is 0, from bb0: `v0 = 0`",
    );
}

#[test]
fn an_update_that_has_left_its_loop_is_named() {
    let print = "call_global print(%3)";
    explains(
        &[
            ("  %8 = %3 Add %4\n", ""),
            ("[%8, bb3]", "[%3, bb3]"),
            (print, "%8 = %3 Add %4\n  call_global print(%8)"),
        ],
        "`last` should be 9 after the loop at bb1, but v8 is 6: \
            `v8 = v3 + v4` runs after the loop, where the source does this inside it",
        "the source assigns `last + i` = 9 in turn 6 of the loop at bb1",
    );
}

#[test]
fn a_program_that_is_only_slower_is_not_said_to_be_miswired() {
    let slow = format!("{}  %6 = %4", "  keepalive %4\n".repeat(1000));
    let found = difference(&project(&[("  %6 = %4", &slow)]), "a.mir --against b.ast.json");
    let message =
        "the MIR reached the limit of steps in turn 5 of the loop at bb1, with no wrong value so far";
    assert_eq!(found["message"], message);

    let usual = format!("{}  %6 = %4", "  keepalive %4\n".repeat(100));
    project(&[("  %6 = %4", &usual)])
        .run("--run a.mir --against b.ast.json --max-steps 300")
        .failed(70, "cannot compare");
}

#[test]
fn a_result_or_a_fault_is_a_difference_too() {
    explains(
        &[("ret %11", "ret %2")],
        "the value should be 3 after the loop at bb1, but v2 is 2: `ret v2` reads the old value",
        "after 1 line of output",
    );
    explains(
        &[(", [%8, bb3]", "")],
        "the edge bb3 → bb1 was taken, and this PHI has no input for bb3",
        "where the source prints",
    );
}

#[test]
fn an_endless_program_is_given_up_on_long_before_the_limit() {
    let outcome = project(&[("[%10, bb4]", "[%4, bb4]")]).run("--run a.mir --against b.ast.json");
    outcome.failed(71, "still running after 10000000 steps");
}

#[test]
fn our_own_ignorance_is_no_difference() {
    let unknown = project(&[("call_global print", "call_extern hako_mem_alloc")])
        .run("--run a.mir --against b.ast.json");
    unknown.failed(
        70,
        "error[cannot-compare]: cannot compare the rest: the interpreter has no function `hako_mem_alloc`",
    );
    project(&[]).run("--run a.mir --against b.ast.json --max-steps 9").failed(70, "cannot compare");
    let using =
        json!({"kind": "Program", "statements": [{"kind": "Unsupported", "debug": "UsingStatement {}"}]});
    project(&[])
        .and("b.ast.json", using.to_string())
        .run("--run a.mir --against b.ast.json")
        .failed(125, "cannot compare");
}

#[test]
fn both_programs_read_the_same_input_and_the_same_clock() {
    let reads = "%12 = call_extern env.console.readLine()\n  %13 = call_extern env.now_ms()\n  call_global print(%13)\n  call_global print(%12)";
    let project = project(&[("call_global print(%3)", reads)]).and("input", "first\nsecond\n");
    let mut command = project.command("--run a.mir --against a.mir");
    let outcome = Outcome::of(command.stdin(std::fs::File::open(project.path("input")).unwrap()));
    outcome.failed(3, "agree: 2 lines");
    assert!(outcome.stdout.ends_with("\nfirst\n"), "{outcome:?}");
}

#[test]
fn a_source_is_set_beside_its_mir_and_its_compiled_code() {
    let compiler = "#!/bin/sh\ncat a.mir; echo direct-verify >&2; exit 1\n";
    let run = |changes: &[(&str, &str)], flags: &str| {
        let project = project(changes)
            .and("app.hako", include_str!("../../../fixtures/sources/last-odd.hako"))
            .and("hakorune", compiler);
        std::fs::set_permissions(project.path("hakorune"), PermissionsExt::from_mode(0o755)).unwrap();
        project.run(&format!("--run --compiler ./hakorune {flags}"))
    };
    run(&[], "app.hako --compare -O0")
        .failed(3, "source → MIR:        they agree, in 1 of 1 function\nMIR → compiled code: they agree, in 1 of 1 function\n");
    let lost = [("[%8, bb3]", "[%3, bb3]")];
    let verdict = "source → MIR:        they differ, so Hakorune's compiler went wrong\nMIR → compiled code: they agree";
    run(&lost, "app.hako --compare -O0").failed(71, verdict);
    run(&lost, "app.hako --against app.hako").failed(71, "`last` should be 1 after turn 2");
}
