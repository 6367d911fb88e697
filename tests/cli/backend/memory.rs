//! Compiled programs free their garbage, and nothing else.

use std::process::Command;

use crate::support::{Outcome, Project};

const STRESS: (&str, &str) = ("NYLLVM_GC_STRESS", "1");

/// A loop that makes garbage. It carries `%11`, which starts as `%10` and becomes `%12`; `%4` counts.
struct Churn {
    name: &'static str,
    /// Enough to pass the limit on memory, if nothing were freed.
    turns: u32,
    setup: &'static str,
    turn: &'static str,
    /// Defines `%30`, which is printed.
    end: &'static str,
    functions: &'static str,
}

const LENGTH: &str = "%30 = call_method Any.length() [recv: %12]";
const NODE: &str = "define i64 @Node.birth/0(? %0) {\nbb0:\nret void\n}";

const CHURNS: [Churn; 10] = [
    // It has no poll, and keeps 24 MB.
    Churn {
        name: "an array that outgrows its storage",
        turns: 1_500_000,
        setup: "%10 = new ArrayBox()",
        turn: "call_method Any.push(%4) [recv: %11]\n%12 = copy %11",
        end: "%30 = call_method Any.get(%4) [recv: %12]",
        functions: "",
    },
    Churn {
        name: "cycles",
        turns: 1_000_000,
        setup: "%10 = new ArrayBox()",
        turn: r#"%12 = new ArrayBox()
                 %13 = new MapBox()
                 call_method Any.set(%4, %12) [recv: %13]
                 call_method Any.push(%13) [recv: %12]"#,
        end: LENGTH,
        functions: "",
    },
    Churn {
        name: "a list that only its end is kept of",
        turns: 1_000_000,
        setup: "%10 = new Node()",
        turn: "%12 = new Node()\nfield.set %11.next = %12\nfield.set %12.number = %4",
        end: "%30 = field.get %12.number",
        functions: NODE,
    },
    Churn {
        name: "a string that grows at both ends, and is trimmed",
        turns: 300_000,
        setup: "%10 = const \"\"\n%13 = const \"ab\"",
        turn: "%14 = %13 Add %11\n%15 = %14 Add %4\n%12 = call_method Any.trim() [recv: %15]",
        end: LENGTH,
        functions: "",
    },
    Churn {
        name: "small pieces of large strings",
        turns: 2_000,
        setup: "%10 = new ArrayBox()\n%13 = const 16\n%14 = call_global doubled/1(%13)\n%15 = const 9",
        turn: "%16 = %4 Add %14
               %17 = call_method Any.substring(%1, %15) [recv: %16]
               call_method Any.push(%17) [recv: %11]
               %12 = copy %11",
        end: "%30 = call_method Any.pop() [recv: %12]",
        functions: DOUBLED,
    },
    Churn {
        name: "keys that come and go",
        turns: 3_000_000,
        setup: "%10 = new MapBox()\n%13 = const \"a key that is too long to pack, \"\n%14 = const 50",
        turn: "%15 = %13 Add %4
               call_method Any.set(%15, %4) [recv: %11]
               %16 = %4 Sub %14
               %17 = %13 Add %16
               call_method Any.remove(%17) [recv: %11]
               %12 = copy %11",
        end: LENGTH,
        functions: "",
    },
    Churn {
        name: "an array as a queue",
        turns: 8_000_000,
        setup: "%10 = new ArrayBox()\ncall_method Any.push(%1) [recv: %10]\ncall_method Any.push(%2) [recv: %10]",
        turn: "call_method Any.push(%4) [recv: %11]\ncall_method Any.remove(%1) [recv: %11]\n%12 = copy %11",
        end: "%30 = copy %12",
        functions: "",
    },
    Churn {
        name: "a cell and futures",
        turns: 2_000_000,
        setup: "%10 = const \"kept \"\n%13 = %10 Add %2\n%14 = future_new %13\nstore %14 -> %1",
        turn: "%15 = %10 Add %4\n%16 = future_new %15\n%12 = await %16",
        end: "%17 = load %1\n%18 = await %17\n%30 = %18 Add %12",
        functions: "",
    },
    Churn {
        name: "weak references",
        turns: 1_000_000,
        setup: "%13 = new ArrayBox()\n%10 = weakref new %13\nrelease_strong %13",
        turn: "%14 = new ArrayBox()\n%12 = weakref new %14\ncall_method Any.push(%11) [recv: %14]",
        end: "%16 = weakref load %12\n%30 = call_method Any.length() [recv: %16]",
        functions: "",
    },
    Churn {
        name: "recursion that makes its garbage on the way back",
        turns: 20_000,
        setup: "%10 = call_global nested/1(%3)",
        turn: "%12 = copy %11",
        end: LENGTH,
        functions: r#"define i64 @nested/1(? %0) {
            bb0:
              %1 = const "ab"
              br %0, label bb1, label bb2
            bb1:
              %2 = const 1
              %3 = %0 Sub %2
              %4 = %1 Add %0
              %5 = call_global nested/1(%3)
              %6 = %5 Add %4
              %7 = call_method Any.toUpper() [recv: %6]
              %8 = const 20000
              %9 = call_method Any.substring(%2, %8) [recv: %7]
              ret %9
            bb2:
              ret %1
            }"#,
    },
];

/// A string of 2^n bytes.
const DOUBLED: &str = r#"define i64 @doubled/1(? %0) {
    bb0:
      %1 = const "x"
      br %0, label bb1, label bb2
    bb1:
      %2 = const 1
      %3 = %0 Sub %2
      %4 = call_global doubled/1(%3)
      %5 = %4 Add %4
      ret %5
    bb2:
      ret %1
    }"#;

impl Churn {
    fn write(&self, project: &Project, turns: u32) {
        let Self { setup, turn, end, functions, .. } = self;
        let text = format!(
            "define i64 @main() {{
             bb0:
               %1 = const 0
               %2 = const 1
               %3 = const {turns}
               {setup}
               br label bb1
             bb1:
               %4 = phi [%1, bb0], [%5, bb1]
               %11 = phi [%10, bb0], [%12, bb1]
               {turn}
               %5 = %4 Add %2
               %6 = icmp Lt %5, %3
               br %6, label bb1, label bb2
             bb2:
               {end}
               call_global print(%30)
               ret %1
             }}
             {functions}"
        );
        project.write("a.mir", text.lines().map(|line| format!("{}\n", line.trim())).collect::<String>());
    }
}

/// Writes each churn with a few turns, and compares what `run` prints with what the interpreter does.
fn compare_briefly(project: &Project, run: impl Fn() -> Outcome) {
    for churn in &CHURNS {
        churn.write(project, 60);
        assert_eq!(run().succeeded(), project.run("--run --interpret a.mir").succeeded(), "{}", churn.name);
    }
}

#[test]
fn memory_stays_level() {
    let project = Project::empty().with_small_runtime();
    for churn in &CHURNS {
        churn.write(&project, churn.turns);
        project.run("a.mir --emit exe --nyrt . -o a").succeeded();
        let limited = ["-c", "ulimit -d 40000 && exec ./a"];
        let found = Outcome::of(Command::new("sh").args(limited).current_dir(project.path("")));
        assert_eq!(found.status, 0, "{}: {found:?}", churn.name);
    }
}

#[test]
fn collecting_at_every_chance_changes_nothing() {
    let project = Project::empty();
    for level in ["-O0", "-O2"] {
        compare_briefly(&project, || project.run_with(&[STRESS], &["--run", level, "a.mir"]));
    }
}

#[test]
fn valgrind_finds_nothing() {
    let project = Project::empty().with_small_runtime();
    if project.has_tool("valgrind") {
        compare_briefly(&project, || {
            project.run("a.mir --emit exe --nyrt . -o a").succeeded();
            let mut valgrind = Command::new("valgrind");
            Outcome::of(valgrind.args(["-q", "--error-exitcode=9"]).arg(project.path("a")).envs([STRESS]))
        });
    }
}

#[test]
fn aarch64_collects_alike() {
    if let Some(project) = Project::for_aarch64() {
        compare_briefly(&project, || project.emulate("a.mir", &[STRESS]));
    }
}

#[test]
fn a_heap_that_cannot_grow_stops_the_program() {
    let project = Project::empty().with_small_runtime();
    let hoard = Churn { turn: "%12 = %11 Add %11", setup: r#"%10 = const "x""#, ..CHURNS[1] };
    Churn { end: "%30 = copy %12", ..hoard }.write(&project, 50);
    project.run("a.mir --emit exe --nyrt . -o a").succeeded();
    for limit in ["-d", "-v"] {
        let limited = ["-c", &format!("ulimit {limit} 100000 && exec ./a")];
        Outcome::of(Command::new("sh").args(limited).current_dir(project.path("")))
            .failed(70, "out of memory");
    }
}

/// Runs `a.mir` in the interpreter, with so many megabytes of data at most.
fn interpret_within(project: &Project, megabytes: u32) -> Outcome {
    let script = format!(
        "ulimit -d {megabytes}000 && exec {} --run --interpret a.mir",
        env!("CARGO_BIN_EXE_nyllvm-lsp")
    );
    Outcome::of(
        Command::new("sh").args(["-c", &script]).env("RAYON_NUM_THREADS", "1").current_dir(project.path("")),
    )
}

/// Each turn has a megabyte of its own.
#[test]
fn the_interpreters_memory_stays_level_too() {
    let project = Project::empty();
    let large = "%13 = const 20\n%14 = call_global doubled/1(%13)";
    let list = format!("{large}\n%15 = new ArrayBox()\n%10 = copy %15");
    let file = format!(
        "{large}\n%10 = new FileBox()\n%15 = const \"/dev/null\"\n%16 = const \"a\"\ncall_method F.open(%15, %16) [recv: %10]"
    );
    let links = "%12 = new ArrayBox()\n%16 = call_method S.toUpper() [recv: %14]\ncall_method A.push(%16) [recv: %12]\n\
                 call_method A.push(%12) [recv: %11]";
    for (setup, turn) in [(list, links), (file, "call_method F.write(%14) [recv: %11]\n%12 = copy %11")] {
        Churn { setup: setup.leak(), turn, end: "%30 = copy %5", functions: DOUBLED, ..CHURNS[1] }
            .write(&project, 600);
        assert_eq!(interpret_within(&project, 400).succeeded(), "600\n");
    }
}

#[test]
fn an_interpreter_with_no_memory_left_stops_the_program() {
    let project = Project::empty();
    let hoard = Churn { turn: "%12 = %11 Add %11", setup: r#"%10 = const "x""#, ..CHURNS[1] };
    hoard.write(&project, 29);
    interpret_within(&project, 400).failed(70, "error: out of memory");
}

/// The small runtime has room for only 4,096 handles, and the plugin for 32,767 instances.
#[test]
fn handles_are_released_and_plugin_boxes_finished() {
    let project = Project::empty().with_small_runtime().with_plugin();
    let churn = Churn {
        setup: "%10 = new ProbeBox(%3)",
        turn: "%13 = new ProbeBox(%4)\n%14 = call_extern nyash.box.from_i64(%4)\n%12 = copy %11",
        end: "%30: Integer = call_method ProbeBox.add(%14) [recv: %12]",
        ..CHURNS[1]
    };
    churn.write(&project, 50_000);
    assert_eq!(project.link_and_run_with_plugins("a.mir", &project.path("")).succeeded(), "99999\n");
}

#[test]
fn the_compiler_leaves_a_limited_programs_memory_to_it() {
    let project = Project::with("a.json", crate::support::VALID);
    let script = format!("ulimit -d 1200000 && exec {} --run a.json", env!("CARGO_BIN_EXE_nyllvm-lsp"));
    let mut shell = Command::new("sh");
    // Each thread's stack counts too.
    shell.args(["-c", &script]).env("RAYON_NUM_THREADS", "2").current_dir(project.path(""));
    assert_eq!(shell.status().unwrap().code(), Some(45));
}
