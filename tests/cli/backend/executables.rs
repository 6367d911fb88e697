//! Executables: with and without Hakorune's kernel, what they are given, and what tools see of them.

use std::process::Command;

use super::linking::real_runtime;
use super::{dump, fixture, module};
use crate::support::{Outcome, Project, ROOT};

/// The flags for each runtime that there is to link with.
fn runtimes() -> impl Iterator<Item = Vec<String>> {
    let real = real_runtime().map(|folder| vec!["--nyrt".to_owned(), folder.display().to_string()]);
    [Vec::new()].into_iter().chain(real)
}

impl Project {
    fn link(&self, args: &str, runtime: &[String]) {
        Outcome::of(self.command(&format!("{args} --emit exe -o app")).args(runtime)).succeeded();
    }
}

#[test]
fn with_no_kernel_an_executable_does_what_run_does() {
    let project = Project::empty();
    let programs =
        std::fs::read_dir(format!("{ROOT}/fixtures/programs")).unwrap().map(|entry| entry.unwrap().path());
    let programs: Vec<_> =
        programs.filter(|path| path.extension().is_some_and(|end| end == "json")).collect();
    assert!(!programs.is_empty());
    for file in programs.iter().map(|path| path.to_str().unwrap()) {
        project.run_args(&[file, "--emit", "exe", "-o", "app"]).failed(0, "linked with the built-in runtime");
        let (found, expected) = (project.execute("app", &[]), project.run_args(&["--run", file]));
        assert_eq!((found.status, found.stdout), (expected.status, expected.stdout), "{file}");
    }
}

#[test]
fn a_kernel_that_is_found_is_used() {
    let project = Project::empty().with_small_runtime();
    project.write("target/release/libnyash_kernel.a", project.read("libnyash_kernel.a"));
    let linked = project.run_args(&[&fixture("loop"), "--emit", "exe", "-o", "app"]);
    linked.failed(0, "Hakorune's kernel, target/release/libnyash_kernel.a");
    assert_eq!(project.execute("app", &[]).status, 45);
}

#[test]
fn a_program_that_needs_the_kernel_says_for_what() {
    let project = Project::with("a.mir", dump("%1 = call_extern hako_osvm_page_size_i64()"));
    project.run("a.mir --emit exe -o app").failed(0, "if it reaches `hako_osvm_page_size_i64`");
    project.execute("app", &[]).failed(70, "kernel has `hako_osvm_page_size_i64`: build its `nyash_kernel`");
}

#[test]
fn the_linker_is_the_one_that_cc_names() {
    let project = Project::empty();
    let args = [&fixture("loop"), "--emit", "exe", "-o", "app"];
    project.run_with(&[("CC", "cc -Wl,-Map=app.map")], &args).succeeded();
    assert!(project.path("app.map").exists());
}

#[test]
fn an_executable_gets_its_arguments() {
    let project = Project::with(
        "a.json",
        module("Main.main/1", "[0]", r#"{"op": "print", "value": 0}, {"op": "ret"}"#),
    );
    for runtime in runtimes() {
        project.link("a.json", &runtime);
        assert_eq!(project.execute("app", &["1", "", "é"]).succeeded(), "[1, , é]\n");
    }
}

const LIBRARY: &str = r#"
    long length(long) __asm__("nyash.any.length_h");
    long box(long) __asm__("nyash.box.from_i64");
    long push(long, long) __asm__("nyash.array.push_hh");
    long set(long, long, long) __asm__("nyash.map.set_hh");
    static long kept;
    long keep(long container) { return length(kept = container); }
    long append(long array) { return push(array, box(7)); }
    long append_to_kept(long unused) { return append(kept); }
    long replace(long map) { return set(map, box(1), box(7)); }
"#;

#[test]
fn an_extern_that_changes_its_copy_of_a_container_stops_the_program() {
    let project = Project::with("library.c", LIBRARY);
    project.tool("cc", &["-c", "library.c"]);
    let start =
        "%1 = const 1\n%2 = new ArrayBox()\n%3 = new MapBox()\ncall_method M.set(%1, %2) [recv: %3]\n";
    for runtime in runtimes() {
        for (calls, changer) in [
            ("call_extern keep(%2)\ncall_extern keep(%3)", None),
            ("call_extern append(%2)", Some("append")),
            ("call_extern replace(%3)", Some("replace")),
            ("call_extern keep(%2)\ncall_extern append_to_kept(%1)", Some("keep")),
        ] {
            project.write("a.mir", dump(&format!("{start}{calls}")));
            project.link("a.mir --libs library.o", &runtime);
            match changer {
                Some(name) => project.execute("app", &[]).failed(70, &format!("`{name}` was given a copy")),
                None => drop(project.execute("app", &[]).succeeded()),
            }
        }
    }
}

#[test]
fn a_change_through_a_second_handle_is_not_lost_in_silence() {
    let text = "%1 = new ArrayBox()\n%2 = call_extern nyrt_handle_retain_h(%1)\n%3 = const 7\ncall_method A.push(%3) [recv: %2]";
    Project::with("a.mir", dump(text)).run("--run a.mir").failed(70, "changes to that copy would be lost");
}

/// Recurses three deep, and then divides by zero.
const FALLING: &str = "define i64 @fall/1(? %0) {\nbb0:\n  br %0, label bb1, label bb2\n\
    bb1:\n  %1 = const 1\n  %2 = %0 Sub %1\n  %3 = call_global fall/1(%2)\n  call_global print(%3)\n  ret %3\n\
    bb2:\n  %4 = %0 Div %0\n  ret %4\n}\n";

#[test]
fn with_no_kernel_recursion_goes_as_deep_as_under_run() {
    let falling = FALLING.replace("  call_global print(%3)\n", "");
    let project = Project::with("a.mir", dump("%1 = const 7000000\ncall_global fall/1(%1)") + &falling);
    project.link("a.mir -O0", &[]);
    for outcome in [project.execute("app", &[]), project.run("--run -O0 a.mir")] {
        outcome.failed(70, "division by zero");
    }
}

#[test]
fn a_backtrace_leads_through_the_library_and_every_call() {
    let project = Project::with("a.mir", dump("%1 = const 3\ncall_global fall/1(%1)") + FALLING);
    if !project.has_tool("gdb") {
        return;
    }
    project.link("a.mir -O0", &[]);
    let shown =
        project.tool("gdb", &["-batch", "-nx", "-ex", "break exit", "-ex", "run", "-ex", "bt", "./app"]);
    let frames = shown.lines().filter(|line| line.starts_with('#'));
    let names: Vec<_> = frames.filter_map(|line| line.split(" in ").nth(1)?.split(" (").next()).collect();
    let ours = names.iter().skip_while(|name| !name.starts_with("ny")).take(9).copied().collect::<Vec<_>>();
    assert!(ours[0].contains("stop") && ours[2].contains("int_div"), "{shown}");
    assert_eq!(ours[3..], ["fall/1", "fall/1", "fall/1", "fall/1", "main", "ny_main"], "{shown}");
}

#[test]
fn perf_is_told_the_names_when_that_is_asked_for() {
    let project = Project::empty();
    let map_of = |command: &mut Command| {
        let mut child =
            command.arg(fixture("programs/methods")).stdout(std::process::Stdio::null()).spawn().unwrap();
        child.wait().unwrap();
        let path = format!("/tmp/perf-{}.map", child.id());
        std::fs::read_to_string(&path).inspect(|_| std::fs::remove_file(path).unwrap()).ok()
    };
    assert_eq!(map_of(&mut project.command("--run")), None);
    let map = map_of(project.command("--run -O0").env("NYLLVM_PERF_MAP", "1")).unwrap();
    let line = map.lines().find(|line| line.ends_with(" Dot.area/0")).unwrap();
    assert!(line.split(' ').take(2).all(|number| u64::from_str_radix(number, 16).unwrap() > 0), "{map}");
}
