//! Where the findings of a source lie, in a program of several files.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::common::skip_without_hakorune;
use crate::support::{FAULTY_DUMP, Project, SOURCE, text};

const APP: &str = "using lib as Lib\n\nstatic box Main {\n  main() {\n    return Lib.sum()\n  }\n}\n";
const MERGES: &str =
    r#"{ grep -v '^using' lib.hako; echo; grep -v '^using' "$6"; } > "$NYASH_RESOLVE_DUMP_MERGED""#;
const REFUSES: &str = "cat dump.txt; echo '[emit-mir/direct-verify] errors=1' >&2; exit 1";

/// The function that loses its `total`, one line further down.
fn library() -> String {
    format!("using nyashstd\n{}", SOURCE.replace("Main", "Sums").replace("main", "sum"))
}

fn project(library: &str, script: &str) -> Project {
    let project = Project::with("app.hako", APP).and("lib.hako", library);
    project.write("dump.txt", FAULTY_DUMP.replace("@main", "@Sums.sum/0"));
    project.write("hakorune", format!("#!/bin/sh\n{MERGES}\n{script}\n"));
    fs::set_permissions(project.path("hakorune"), fs::Permissions::from_mode(0o755)).unwrap();
    project
}

fn address(place: &Value) -> String {
    format!("{}:{}:{}", text(&place["file"]), place["start"]["line"], place["start"]["column"])
}

fn finding(project: &Project, compiler: &str, code: &str) -> Value {
    let report =
        project.run_args(&["--check", "--format", "json", "--compiler", compiler, "app.hako"]).json();
    let found = report["diagnostics"].as_array().unwrap().iter().find(|found| found["code"] == code);
    found.unwrap_or_else(|| panic!("no {code} in {report}")).clone()
}

fn loses_the_total(compiler: &str) {
    let found = finding(&project(&library(), REFUSES), compiler, "not-dominated");
    assert_eq!([&found, &found["related"][0]].map(address), ["lib.hako:13:5", "lib.hako:9:9"]);
    assert!(text(&found["message"]).starts_with("`total` (v"), "{found}");
}

/// Each fault of the library, what the compiler says of it, and where it belongs.
fn places_its_errors(compiler: &str) {
    for (from, to, complaint, code, place) in [
        (
            "turn + 1",
            "turn + * 1",
            "Parse error in app.hako: Invalid expression at line 10",
            "compile-failed",
            "lib.hako:11:21",
        ),
        (
            "  }\n}\n",
            "  }\n",
            "Parse error in app.hako: Unexpected token STATIC at line 16",
            "compile-failed",
            "lib.hako:14:",
        ),
        (
            "local turn",
            "local guard",
            "Parse error in app.hako: Unexpected token GUARD at line 4",
            "compile-failed",
            "lib.hako:5:5",
        ),
        (
            "return total",
            "return totl",
            "MIR compilation error: Undefined variable: totl",
            "compile-failed",
            "lib.hako:13:12",
        ),
        ("nyashstd", "absent", "lib.hako:1: using: missing module: absent", "import-failed", "lib.hako:1:1"),
    ] {
        let project = project(&library().replace(from, to), &format!("echo '❌ {complaint}' >&2; exit 1"));
        let found = finding(&project, compiler, code);
        assert!(address(&found).starts_with(place), "{to}: {found}");
    }
}

#[test]
fn a_fault_lies_on_its_statement_in_the_imported_file() {
    loses_the_total("./hakorune");
    let outcome = project(&library(), REFUSES).run("--check --compiler ./hakorune app.hako");
    for words in
        ["lib.hako:13:5", "`total` is read here", "`total` is assigned here", "app.hako (MIR)", "ret %6"]
    {
        assert!(outcome.stdout.contains(words), "{words}: {}", outcome.stdout);
    }
}

#[test]
fn a_function_without_a_translation_gets_the_compilers_line() {
    let library = library().replace("local turn = 0", "local turn = fn(x) { x }");
    let found = finding(&project(&library, REFUSES), "./hakorune", "not-dominated");
    assert_eq!(address(&found), "lib.hako:9:9");
    assert!(found["notes"].to_string().contains("approximate"), "{found}");
}

#[test]
fn the_compilers_errors_lie_where_they_belong() {
    places_its_errors("./hakorune");
}

#[test]
fn an_exact_width_holds_in_a_dump() {
    let source = "static box Main {\n  main() {\n    return Main.add(200, 100)\n  }\n  add(a: u8, b: u8) {\n    return a + b\n  }\n}\n";
    let dump = "define i64 @main() {\nbb0:\n%1: Integer = const 200\n%2: Integer = const 100\n%3 = call_global Main.add/2(%1, %2)\nret %3\n}\n\
                define i64 @Main.add/2(i64 %0, i64 %1) {\nbb1:\n%2: Integer = %0 Add %1\nret %2\n}\n";
    let project = project("", REFUSES).and("app.hako", source).and("dump.txt", dump);
    project.run("--run --interpret --compiler ./hakorune app.hako").failed(70, "outside 0..=255");
    project.run("--run --compiler ./hakorune app.hako").failed(70, "outside 0..=255");
}

#[test]
fn all_that_holds_with_the_real_compiler() {
    let Ok(compiler) = std::env::var("HAKORUNE_BIN") else {
        return skip_without_hakorune("HAKORUNE_BIN does not name Hakorune's compiler");
    };
    loses_the_total(&compiler);
    places_its_errors(&compiler);
}
