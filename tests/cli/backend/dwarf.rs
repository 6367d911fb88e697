//! `-g`, as gdb sees it.

use super::fixture;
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
