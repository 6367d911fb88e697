//! The compiler's text dump as an input, and MIR written back as JSON.

use serde_json::json;

use crate::support::{FAULTY_DUMP, Outcome, Project, faulty, valid_dump};

fn main_of(lines: &str) -> String {
    format!("define i64 @main() {{\nbb0:\n{lines}\n}}\n")
}

#[test]
fn a_fault_is_placed_at_its_token_from_a_file_or_a_pipe() {
    let project = Project::with("log.txt", format!("[plugin] none loaded\n{FAULTY_DUMP}done\n"));
    let piped = std::fs::File::open(project.path("log.txt")).unwrap();
    let from_pipe = Outcome::of(project.command("--check --format json -").stdin(piped));
    for outcome in [project.run("--check --format json log.txt"), from_pipe] {
        let found = &outcome.json()["diagnostics"][0];
        assert_eq!(
            (&found["code"], &found["block"], outcome.status),
            (&json!("not-dominated"), &json!(3), 1)
        );
        assert_eq!(found["start"], json!({"line": 24, "column": 12}));
    }
}

#[test]
fn a_dump_runs_and_is_emitted() {
    let project = Project::with("a.mir", valid_dump());
    for flags in ["--run", "--run --interpret", "--run --compare"] {
        assert_eq!(project.run(&format!("{flags} a.mir")).status, 6, "{flags}");
    }
    assert!(project.run("a.mir --emit ir").succeeded().contains("%v9 = phi i64"));
    assert!(project.run("a.mir --emit dot").succeeded().contains("bb2"));
    project.run("a.mir -o a.o").succeeded();
}

#[test]
fn a_handler_is_checked_and_exceptions_stop_a_run() {
    let handled = |handler: &str| {
        main_of(&format!(
            "%1 = const 7\ncatch * %2 -> bb2\nbr label bb1\nbb1:\n%4 = const 8\nthrow %4\n\
             bb2:\n%3 = phi [%1, bb0]\n{handler}"
        ))
    };
    let project = Project::with("good.mir", handled("ret %2")).and("bad.mir", handled("ret %4"));
    assert_eq!(project.findings("good.mir"), ["good.mir warning unsupported"; 2]);
    assert_eq!(project.findings("--allow unsupported bad.mir"), ["bad.mir error not-dominated"]);
    for flags in ["--run", "--run --interpret"] {
        project.run(&format!("{flags} good.mir")).failed(70, "a catch is not supported");
    }
    project.write("throw.mir", main_of("%1 = const 7\nthrow %1"));
    for flags in ["--run", "--run --interpret"] {
        project.run(&format!("{flags} throw.mir")).failed(70, "a throw is not supported");
    }
}

#[test]
fn a_table_that_the_dump_lacks_stops_the_run() {
    let project =
        Project::with("a.mir", main_of("%1 = const 0\n%2 = static_data.load T @.T[%1] : u16[4]\nret %2"));
    for flags in ["--run", "--run --interpret"] {
        project.run(&format!("{flags} a.mir")).failed(70, "a dump holds no tables");
    }
}

#[test]
fn a_dump_is_repaired_by_way_of_json() {
    let project = Project::with("a.mir", FAULTY_DUMP);
    project.run("--check --fix --lenient a.mir").failed(2, "--emit json");
    assert_eq!(project.read("a.mir"), FAULTY_DUMP.as_bytes());

    assert_eq!(project.run("a.mir --emit json -o a.json").status, 1);
    assert_eq!(project.findings("a.json"), ["a.json error not-dominated"]);
    project.run("--check --fix --lenient a.json").succeeded();
    project.run("a.mir --lenient --emit json -o lenient.json").succeeded();
    assert_eq!(
        project.run("a.json --emit mir").succeeded(),
        project.run("lenient.json --emit mir").succeeded()
    );
}

#[test]
fn json_is_written_with_its_faults() {
    for code in ["phi-not-predecessor", "duplicate-block", "duplicate-function", "unknown-op", "malformed"] {
        let project = Project::with("a.json", faulty(code));
        assert_eq!(project.run("a.json --emit json -o b.json").status, 1);
        assert_eq!(project.findings("b.json"), [format!("b.json error {code}")]);
    }
}

#[test]
fn a_search_takes_our_dumps_and_leaves_those_of_llvm_and_rustc() {
    let project = Project::with("ours.mir", FAULTY_DUMP)
        .and("llvm.mir", "--- |\n  define void @f() {\n  bb0:\n    ret void\n  }\n...\n")
        .and("rustc.mir", "fn main() -> () {\n    bb0: {\n        return;\n    }\n}\n");
    assert_eq!(project.findings("."), ["./ours.mir error not-dominated"]);
}

#[test]
fn a_division_by_a_number_with_no_type_is_not_run_in_silence() {
    let run = |divisor: &str| {
        let dump = format!(
            "define ? @main() {{\nbb0:\n%1 = const 9\n{divisor} = const 4\n%3 = %1 Div %2\nret %3\n}}"
        );
        Project::with("a.mir", dump).run("--run a.mir")
    };
    run("%2").failed(2, "no type for the divisor of `v1 / v2` in `main`");
    assert_eq!(run("%2: Integer").stderr, "");
}
