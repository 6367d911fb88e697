//! `--run --function NAME --arguments JSON`.

use crate::sample::{LOST, OTHER_ITEM, mir, project};
use crate::support::Project;

const IDENTITY: &str = "define ? @same/1(? %0) {\nbb0:\n  ret %0\n}\n\
                        define ? @Point.size/0(? %0) {\nbb1:\n  %1 = new Point()\n  ret %0\n}\n";

#[test]
fn the_result_is_printed_as_the_arguments_are_written_and_compiled_code_agrees() {
    let project = Project::with("a.mir", IDENTITY);
    for value in
        ["null", "true", "-3", "2.0", r#""3\n""#, r#"[1,["a"]]"#, r#"{"k":1}"#, r#"{"$box":"Point","x":1}"#]
    {
        let arguments = format!("[{value}]");
        for way in ["--interpret", "--compare"] {
            let outcome =
                project.run_args(&["--run", "a.mir", "--function", "same", "--arguments", &arguments, way]);
            assert_eq!(outcome.succeeded(), format!("{value}\n"));
        }
    }
}

#[test]
fn a_call_that_does_not_fit_is_refused() {
    let project = Project::with("a.mir", IDENTITY);
    for (args, status, words) in [
        ("--function same", 125, "`same/1` takes 1 argument, not 0"),
        ("--function size", 125, r#"the first is `me`, as in {"$box":"Point"}"#),
        ("--function * --arguments [1]", 125, "one function can be run"),
        ("--function same --arguments 3", 2, "write a JSON array"),
        ("--arguments [3]", 2, "--function"),
    ] {
        project.run(&format!("--run a.mir {args}")).failed(status, words);
    }
}

#[test]
fn a_call_is_traced_and_compared() {
    let project = project(&[LOST]).and("old.mir", mir(&[])).and("new.mir", mir(&[LOST, OTHER_ITEM]));
    let run = |args| project.run(&format!("--run {args}"));
    let traced = run("old.mir --function twice --arguments [10] --trace");
    assert!(traced.stdout == "20\n" && traced.stderr.contains("bb1"), "{traced:?}");
    assert_eq!(run("new.mir --against old.mir --function twice --arguments [3]").succeeded(), "3\n");
    run("new.mir --against old.mir --function twice --arguments [10]").failed(71, "runs-differ");
    run("new.mir --against app.hako --function wrap --arguments [[]]").failed(71, "in argument 1");
    run("app.hako --compiler ./compiler --compare --function twice --arguments [10]")
        .failed(71, "Hakorune's compiler went wrong");
}
