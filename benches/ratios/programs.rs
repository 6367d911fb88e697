//! Compiled programs, beside twins in C that do the same work and free by hand.

use std::path::Path;
use std::process::Command;

use crate::process::{Cost, compare};
use crate::{command, memory_row, ours, row};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Each has a `.mir` and a `.c` in `benches/programs`.
const PROGRAMS: [&str; 3] = ["trees", "words", "scan"];

fn output_of(command: &[String]) -> Vec<u8> {
    let output = Command::new(&command[0]).args(&command[1..]).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub fn measure(scratch: &Path) {
    let (root, [object, program, twin]) =
        (Path::new(ROOT), ["a.o", "ours", "twin"].map(|name| scratch.join(name)));
    for name in PROGRAMS {
        let [mir, c] =
            ["mir", "c"].map(|extension| root.join(format!("benches/programs/{name}.{extension}")));
        output_of(&ours("{} -o {}", &[&mir, &object]));
        output_of(&command("cc {} {} -lm -o {}", &[&object, &root.join("fixtures/runtime.c"), &program]));
        output_of(&command("clang-19 -O2 {} -o {}", &[&c, &twin]));
        let commands = [&program, &twin].map(|executable| command("{}", &[executable]));
        assert_eq!(output_of(&commands[0]), output_of(&commands[1]), "{name} and its twin disagree");
        let [ours, twin]: [Cost; 2] = compare(&commands).try_into().unwrap();
        row(&format!("Running `{name}`"), ours.time, "C", twin.time);
        memory_row(&format!("Running `{name}`, peak memory"), ours.peak_bytes, "C", twin.peak_bytes);
    }
    compare_kinds(scratch);
}

/// One small loop, with numbers whose kinds are known, and then with the same ones taken out of a future.
fn compare_kinds(scratch: &Path) {
    let starts = ["%1 = copy %9", "%8 = future_new %9\n%1 = await %8"];
    let commands = [0, 1].map(|index| {
        let text = format!(
            "define i64 @main() {{\nbb0:\n%9 = call_extern env.now_ms()\n{}\n%2 = const 7\nbr label bb1\n\
             bb1:\n%3 = phi [%1, bb0], [%5, bb1]\n%4 = phi [%1, bb0], [%6, bb1]\n%5 = %3 Div %2\n%10 = %3 Mod %2\n\
             %6 = %4 Add %10\n%7 = icmp Gt %5, %2\nbr %7, label bb1, label bb2\n\
             bb2:\ncall_global print(%6)\nret %6\n}}\n",
            starts[index]
        );
        let file = scratch.join(format!("kinds-{index}.mir"));
        std::fs::write(&file, text).unwrap();
        ours("{} -o {}", &[&file, &scratch.join("a.o")])
    });
    let costs = compare(&commands);
    row("Object, a small loop of unknown kinds", costs[1].time, "known kinds", costs[0].time);
}
