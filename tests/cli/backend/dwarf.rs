//! What compiled code knows of where it was written: `-g` as gdb sees it, and a source's lines and `args`.

use std::os::unix::fs::PermissionsExt;

use super::fixture;
use crate::common::skip_without_hakorune;
use crate::support::Project;

const SUM: &str = "define i64 @sum/1(? %0) {
bb0:
  %2 = const 0
  %3 = const 1
  br label bb1
bb1:
  %4 = phi [%2, bb0], [%7, bb2]
  %5 = phi [%2, bb0], [%8, bb2]
  %6 = icmp Lt %4, %0
  br %6, label bb2, label bb3
bb2:
  %8 = %5 Add %4
  %7 = %4 Add %3
  br label bb1
bb3:
  ret %5
}
define i64 @main() {
bb0:
  %1 = const 5
  %2 = call_global sum/1(%1)
  ret %2
}
";

impl Project {
    /// What gdb prints for these commands on `app`.
    fn debug(&self, commands: &[&str]) -> String {
        let commands = commands.iter().flat_map(|command| ["-ex", command]);
        self.tool("gdb", &["-batch", "-nx", "./app"].into_iter().chain(commands).collect::<Vec<_>>())
    }
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in\n{text}")).1);
}

#[test]
fn without_a_source_it_has_the_lines_and_values_of_the_mir() {
    let project = Project::with("a.mir", SUM);
    if project.has_tool("gdb") {
        project.run("a.mir -g -O0 --emit exe -o app").succeeded();
        let shown =
            project.debug(&["break a.mir:12", "run", "continue 3", "bt", "print v5", "next", "print v8"]);
        assert_in_order(
            &shown,
            &["#0  sum/1 (v0=5) at a.mir:12", "main () at a.mir:21", "$1 = 3", "13\t", "$2 = 6"],
        );
    }
}

const LIB: &str = "static box Lib {
  sum(count, divisor) {
    local total = 0
    local label = \"sum\"
    local i = 0
    loop(i < count) {
      total = total + i
      i = i + 1
    }
    print(label)
    return total / divisor
  }
}
";

const APP: &str = "using my.lib as Lib
static box Main {
  main(args) {
    local share = Lib.sum(5, args.length())
    return share
  }
}
";

/// What a compiler makes of those two.
const COMPILED: &str = r#"define ? @Lib.sum/2(? %0, ? %1) {
bb1:
  %2 = const 0
  %3 = const "sum"
  %4 = const 0
  br label bb2
bb2:
  %5 = phi [%2, bb1], [%8, bb3]
  %6 = phi [%4, bb1], [%10, bb3]
  %7 = icmp Lt %6, %0
  br %7, label bb3, label bb4
bb3:
  %8 = %5 Add %6
  %9 = const 1
  %10 = %6 Add %9
  br label bb2
bb4:
  call_global print(%3)
  %11 = %5 Div %1
  ret %11
}
define i64 @main() {
bb0:
  %1 = new ArrayBox()
  %2 = const 5
  %3 = call_method ArrayBox.length() [recv: %1]
  %4 = call_global Lib.sum/2(%2, %3)
  ret %4
}
"#;

/// Calls `test` with the flag for a stand-in of the compiler, and for the real one if that is named.
fn with_each_compiler(test: impl Fn(&Project, &str)) {
    let project = Project::with("app.hako", APP).and("lib.hako", LIB).and("dump.txt", COMPILED);
    project.write("hako.toml", "[modules]\n\"my.lib\" = \"lib.hako\"\n");
    project.write(
        "stand-in",
        "#!/bin/sh\ncat dump.txt; echo \"[emit-mir/direct-verify] errors=1\" >&2; exit 1\n",
    );
    std::fs::set_permissions(project.path("stand-in"), std::fs::Permissions::from_mode(0o755)).unwrap();
    test(&project, "--compiler ./stand-in");
    match std::env::var("HAKORUNE_BIN") {
        Ok(real) => test(&project, &format!("--compiler {real}")),
        Err(_) => skip_without_hakorune("HAKORUNE_BIN does not name Hakorune's compiler"),
    }
}

#[test]
fn a_source_is_debugged_by_its_own_lines_and_variables() {
    with_each_compiler(|project, compiler| {
        if !project.has_tool("gdb") {
            return;
        }
        project.run(&format!("app.hako {compiler} -g -O0 --emit exe -o app")).succeeded();
        let commands = [
            "break lib.hako:7",
            "run a b",
            "continue 3",
            "bt",
            "print total",
            "next",
            "print total",
            "print *label.bytes@3",
        ];
        let frames =
            ["#0  Lib.sum/2 (count=5, divisor=2) at ", "lib.hako:7\n#1", "main () at ", "app.hako:4"];
        assert_in_order(
            &project.debug(&commands),
            &[frames[0], frames[1], frames[2], frames[3], "$1 = 3", "8\t", "$2 = 6", "$3 = \"sum\""],
        );
    });
}

#[test]
fn an_executable_of_a_source_gets_its_arguments_and_names_the_line_that_fails() {
    with_each_compiler(|project, compiler| {
        project.run(&format!("app.hako {compiler} --emit exe -o app")).succeeded();
        assert_eq!(project.execute("app", &["a", "b"]).status, 5);
        for outcome in [project.execute("app", &[]), project.run(&format!("--run app.hako {compiler}"))] {
            outcome.failed(70, ")\n  note: at lib.hako:11\n");
        }
    });
}

#[test]
fn code_is_the_same_with_it() {
    let project = Project::empty();
    for name in ["loop", "programs/methods", "programs/string-methods"] {
        for level in ["-O0", "-O2"] {
            let [plain, described] = [&[][..], &["-g"]].map(|flags| {
                project.run_args(&[&[&fixture(name), level, "-o", "a.o"], flags].concat()).succeeded();
                let has_lines = project.tool("readelf", &["--sections", "a.o"]).contains(".debug_line");
                assert_eq!(has_lines, !flags.is_empty());
                project.tool("readelf", &["--hex-dump=.text", "a.o"])
            });
            assert!(plain == described, "{name} {level}");
        }
    }
}
