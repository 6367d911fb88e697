//! What a program gets from outside: files, arguments, and the variables that change its meaning.

use std::process::Command;

use super::linking::real_runtime;
use super::{dump, module};
use crate::support::{Outcome, Project};

const WAYS: [&[&str]; 3] = [&["--run"], &["--run", "--interpret"], &["--run", "--compare"]];

/// Appends to `log`, and prints what it then holds. The second `open` repeats its receiver, as May writes it.
fn appending(text: &str) -> String {
    dump(&format!(
        r#"%1 = new FileBox()
        %2 = const "log"
        %3 = const "a"
        %4 = const "{text}"
        call_method FileBox.open(%2, %3) [recv: %1]
        call_method FileBox.write(%4) [recv: %1]
        call_method FileBox.open(%1, %2) [recv: %1]
        %5 = call_method FileBox.read() [recv: %1]
        call_global print(%5)"#
    ))
}

#[test]
fn a_file_is_written_once_however_often_the_program_runs() {
    for way in WAYS.into_iter().chain([&["--run", "--against", "a.mir"][..]]) {
        let project = Project::with("a.mir", appending("new")).and("log", "old ");
        assert_eq!(project.run_args(&[way, &["a.mir"]].concat()).succeeded(), "old new\n", "{way:?}");
        assert_eq!(project.read("log"), b"old new", "{way:?}");
    }
}

#[test]
fn an_executable_has_files_on_any_kernel() {
    let project = Project::with("a.mir", appending("new")).with_small_runtime();
    for runtime in [project.path("")].into_iter().chain(real_runtime()) {
        project.write("log", "old ");
        assert_eq!(project.link_and_run("a.mir", &runtime).succeeded(), "old new\n");
    }
}

#[test]
fn a_write_on_which_two_programs_differ_is_reported_and_not_made() {
    let project = Project::with("a.mir", appending("one")).and("b.mir", appending("two")).and("log", "old");
    project.run("--run a.mir --against b.mir").failed(71, r#"writes "one" to the file "log""#);
    assert_eq!(project.read("log"), b"old");
}

#[test]
fn explaining_a_stop_does_not_write_again() {
    let text = appending("x").replace("  ret void", "  %6 = %5 Sub %5\n  ret void");
    let project = Project::with("a.mir", text);
    project.run("--run --interpret a.mir").failed(70, r#"v5 is "x""#);
    assert_eq!(project.read("log"), b"x");
}

/// The kernel makes up this file anew for each reader.
#[test]
fn a_single_run_sees_a_file_that_changes_meanwhile() {
    let read =
        |id: u32| format!("call_method F.open(%2) [recv: %1]\n%{id} = call_method F.read() [recv: %1]\n");
    let start = "%1 = new FileBox()\n%2 = const \"/proc/sys/kernel/random/uuid\"\n";
    let text = format!("{start}{}{}%5 = icmp Eq %3, %4\ncall_global print(%5)", read(3), read(4));
    let project = Project::with("a.mir", dump(&text));
    for way in ["--run", "--run --interpret"] {
        assert_eq!(project.run(&format!("{way} a.mir")).succeeded(), "false\n");
    }
}

#[test]
fn a_write_that_fails_stops_the_program() {
    let project = Project::with("a.mir", appending("x").replace("\"log\"", "\"/dev/full\""));
    for way in ["--run", "--run --interpret"] {
        project.run(&format!("{way} a.mir")).failed(70, "cannot write /dev/full: No space left");
    }
}

#[test]
fn a_method_that_a_built_in_box_lacks_is_warned_of() {
    for class in ["FileBox", "PathBox"] {
        let text = dump(&format!("%1 = new {class}()\ncall_method {class}.cloneSelf() [recv: %1]"));
        assert_eq!(Project::with("a.mir", text).findings("a.mir"), ["a.mir warning unknown-function"]);
    }
}

#[test]
fn a_line_of_input_arrives_whole_or_stops_the_program() {
    let read = |id: u32| {
        format!(
            "%{id} = call_global readLine()\n%1{id} = call_method S.length() [recv: %{id}]\ncall_global print(%1{id})\n"
        )
    };
    let project = Project::with("a.mir", dump(&[1, 2, 3].map(read).concat()));
    for way in WAYS {
        let run = |input: &[u8]| {
            project.write("input", input);
            Outcome::of(
                project.command("a.mir").args(way).stdin(std::fs::File::open(project.path("input")).unwrap()),
            )
        };
        assert_eq!(run(b"a\0b\r\nlast").succeeded(), "3\n4\n0\n");
        run(b"fine\n\xff\n").failed(70, "a line of standard input is not UTF-8");
    }
}

#[test]
fn arguments_follow_two_dashes() {
    let project = Project::with(
        "a.json",
        module("Main.main/1", "[0]", r#"{"op": "print", "value": 0}, {"op": "ret"}"#),
    );
    for way in WAYS {
        for start in [["a.json", "--"], ["--", "a.json"]] {
            let found = project.run_args(&[way, &start, &["--help", "", "--", "é"]].concat());
            assert_eq!(found.succeeded(), "[--help, , --, é]\n");
        }
    }
    project.run("--run a.json one").failed(125, "arguments follow `--`");
}

#[test]
fn arguments_that_cannot_arrive_are_warned_of() {
    let project = Project::with("a.mir", dump("%1 = new ArrayBox()\ncall_global print(%1)"));
    project.run("--run a.mir -- one").failed(0, "NYASH_BUILD_STATIC_MAIN_ENTRY=1");
    project.run_with(&[("NYASH_EXE_ARGV", "1")], &["a.mir"]).failed(0, "NYASH_BUILD_STATIC_MAIN_ENTRY=1");
    assert_eq!(project.run("--run a.mir").stderr, "");

    assert!(!project.run("a.mir --emit exe -o a").stderr.contains("warning"));
    project.write("a.mir", dump("%1 = new ArrayBox()\n%2 = call_method ArrayBox.length() [recv: %1]"));
    project.run("a.mir --emit exe -o a").failed(0, "NYASH_BUILD_STATIC_MAIN_ENTRY=1");
}

/// Prints each `A OP B`, where `%1` is an unset variable, and `%2` to `%5` are 2, 1.5, "a" and 0.
fn operations(all: &[&str]) -> String {
    let start = "%0 = const \"UNSET\"\n%1 = call_extern env.get(%0)\n%2 = const 2\n%3 = const 1.5\n%4 = const \"a\"\n%5 = const 0\n";
    let print = |(text, id)| format!("%{id} = {text}\ncall_global print(%{id})\n");
    dump(&(start.to_owned() + &all.iter().zip(10..).map(print).collect::<String>()))
}

const TOLERANT: [(&str, &str); 1] = [("NYASH_VM_TOLERATE_VOID", "1")];

/// The values are those of May's VM, but for the last, where that finds null unequal to itself.
#[test]
fn null_is_zero_when_it_is_tolerated() {
    let all = [
        "%1 Add %2",
        "%1 Sub %2",
        "%3 Add %1",
        "%4 Add %1",
        "icmp Lt %1, %4",
        "icmp Eq %5, %1",
        "icmp Eq %1, %1",
    ];
    let project = Project::with("a.mir", operations(&all)).and("b.mir", operations(&["%1 Mul %2"]));
    for way in WAYS {
        let found = project.run_with(&TOLERANT, &[way, &["a.mir"]].concat());
        assert!(!found.stderr.contains("type-mismatch"), "{found:?}");
        assert_eq!(found.succeeded(), "2\n-2\n1.5\na\ntrue\ntrue\ntrue\n");
        project.run_with(&TOLERANT, &[way, &["b.mir"]].concat()).failed(70, "cannot apply `*` to null");
        project.run_args(&[way, &["a.mir"]].concat()).failed(70, "cannot apply `+` to null");
    }
}

#[test]
fn an_executable_says_that_tolerance_comes_too_late() {
    let project = Project::with("a.mir", operations(&["%4 Add %1"])).with_small_runtime();
    project.link_and_run("a.mir", &project.path("")).failed(70, "cannot apply `+`");
    Outcome::of(Command::new(project.path("program")).envs(TOLERANT))
        .failed(70, "set when the program is compiled");
}

#[test]
fn the_kernels_strings_survive_its_strict_mode() {
    let Some(runtime) = real_runtime() else { return };
    let project = Project::with("a.mir", operations(&["%4 Add %1"]));
    project.link_and_run("a.mir", &runtime);
    let variables = [("NYASH_VM_USE_FALLBACK", "0"), ("NYASH_NYRT_SILENT_RESULT", "1"), ("UNSET", "é")];
    assert_eq!(Outcome::of(Command::new(project.path("program")).envs(variables)).succeeded(), "aé\n");
}

#[test]
fn a_container_is_a_positive_number_only_where_externs_take_it_for_one() {
    let test = "%1 = new ArrayBox()\n%2 = const 0\n%3 = icmp Le %1, %2\ncall_global print(%3)\n";
    let project = Project::with("plain.mir", dump(test))
        .and("raw.mir", dump(&format!("{test}call_extern nyash.any.handle_live_h(%1)")))
        .and("unknown.mir", dump("%1 = new ArrayBox()\ncall_extern nyash.array.rmw_add1_hi(%1)"));
    for way in WAYS {
        assert_eq!(project.run_args(&[way, &["raw.mir"]].concat()).succeeded(), "false\n");
        project.run_args(&[way, &["plain.mir"]].concat()).failed(70, "cannot order array and integer");
    }
    project.run("--run unknown.mir").failed(70, "would work on a copy");
}

#[test]
fn a_field_of_an_exact_type_holds_nothing_else() {
    for (declared, value, complaint) in [
        ("u8", "255", None),
        ("u8", "300", Some("`P.n` expects 0..=255, got 300")),
        ("usize", "\"a\"", Some("`P.n` expects integer, got string")),
        ("i64", "\"a\"", None),
    ] {
        let body = format!(
            r#"{{"op": "newbox", "dst": 1, "type": "P"}}, {{"op": "const", "dst": 2, "value": {value}}},
               {{"op": "field_set", "box": 1, "field": "n", "value": 2}}, {{"op": "ret"}}"#
        );
        let class = format!(
            r#"{{"user_box_decls": [{{"name": "P", "fields": ["n"], "field_decls": [{{"name": "n", "declared_type": "{declared}"}}]}}], "#
        );
        let project = Project::with("a.json", module("main", "[]", &body).replacen('{', &class, 1));
        project.run("a.json --emit json -o rewritten.json").succeeded();
        let found = project.run("--run --compare rewritten.json");
        found.failed(if complaint.is_some() { 70 } else { 0 }, complaint.unwrap_or("agree"));
    }
}
