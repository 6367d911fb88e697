//! What an object at the default `-O2` costs, and a diff, when a module of an awkward shape grows tenfold.

use std::path::Path;

use crate::process::compare;
use crate::{memory_row, ours, row};

/// Makes a module of the given size, in the form of the compiler's dump.
type Shape = fn(usize) -> String;

const SHAPES: [(&str, usize, Shape); 7] = [
    ("classes with a `toString`", 50, classes),
    ("functions that each call the next", 200, call_chain),
    ("operations of unknown kind", 1_000, untyped_sum),
    ("comparisons with a keyword", 1_000, keywords),
    ("operations in a loop's test", 1_000, long_test),
    ("loops, each inside the last", 40, loop_nest),
    ("bytes in a string", 2_500_000, long_string),
];

pub fn measure(scratch: &Path) {
    let object = scratch.join("shape.o");
    for (name, size, shape) in SHAPES {
        let commands = [size, 10 * size].map(|size| {
            let file = scratch.join(format!("shape-{size}.mir"));
            std::fs::write(&file, shape(size)).unwrap();
            ours("{} -o {}", &[&file, &object])
        });
        let costs = compare(&commands);
        let (work, baseline) = (format!("Object, {} {name}", 10 * size), size.to_string());
        row(&work, costs[1].time, &baseline, costs[0].time);
        memory_row(&format!("{work}, peak memory"), costs[1].peak_bytes, &baseline, costs[0].peak_bytes);
    }
}

/// The newer version of each shape prints one more line as it starts.
pub fn measure_diffs(scratch: &Path) {
    for (name, size, shape) in SHAPES {
        let commands = [size, 10 * size].map(|size| {
            let [old, new] = ["old", "new"].map(|version| scratch.join(format!("{version}-{size}.mir")));
            let text = shape(size);
            std::fs::write(&new, text.replacen("bb0:\n", "bb0:\ncall_global print()\n", 1)).unwrap();
            std::fs::write(&old, text).unwrap();
            ours("--against {} {}", &[&old, &new])
        });
        let costs = compare(&commands);
        row(&format!("Diff, {} {name}", 10 * size), costs[1].time, &size.to_string(), costs[0].time);
    }
}

/// What `--check` of a dump costs, beside the same module's JSON and a tenth of the dump.
pub fn measure_dump(scratch: &Path) {
    let [tenth, dump, json] = ["tenth.mir", "whole.mir", "whole.json"].map(|name| scratch.join(name));
    std::fs::write(&tenth, classes(200)).unwrap();
    std::fs::write(&dump, classes(2_000)).unwrap();
    compare(&[ours("{} --emit json -o {}", &[&dump, &json])]);
    let costs = compare(&[dump, json, tenth].map(|file| ours("--check {}", &[&file])));
    row("`--check`, a dump", costs[0].time, "its JSON", costs[1].time);
    row("`--check`, a dump", costs[0].time, "a tenth of it", costs[2].time);
}

fn define(name: &str, params: &str, body: &str) -> String {
    format!("define i64 @{name}({params}) {{\nbb0:\n{body}\n}}\n")
}

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// Each class has an object in one array, and five functions for each ask an element for its text.
fn classes(count: usize) -> String {
    let objects =
        repeat(count, |n| format!("%{0} = new C{n}()\ncall_method A.push(%{0}) [recv: %1]\n", n + 2));
    let calls = repeat(5 * count, |n| format!("call_global show{n}/1(%1)\n"));
    let show = "%1 = call_method A.pop() [recv: %0]\n%2 = call_method A.toString() [recv: %1]\ncall_global print(%2)\nret void";
    define("main", "", &format!("%1 = new ArrayBox()\n{objects}{calls}ret void"))
        + &repeat(count, |n| {
            define(&format!("C{n}.toString/0"), "? %0", &format!("%1 = const \"C{n}\"\nret %1"))
        })
        + &repeat(5 * count, |n| define(&format!("show{n}/1"), "? %0", show))
}

fn call_chain(count: usize) -> String {
    let link = |n| {
        let body = format!(
            "%1 = const {n}\n%2 = %0 BitXor %1\n%3 = call_global f{}/1(%2)\n%4 = %3 Mul %0\nret %4",
            n + 1
        );
        define(&format!("f{n}/1"), "? %0", &body)
    };
    define("main", "", "%1 = call_extern env.now_ms()\n%2 = call_global f0/1(%1)\nret %2")
        + &repeat(count, link)
        + &define(&format!("f{count}/1"), "? %0", "ret %0")
}

/// From `%10` to `%(10 + count)`, each by one more operation with `%1`.
fn operations(count: usize, operators: [&str; 3]) -> String {
    repeat(count, |n| format!("%{} = %{} {} %1\n", n + 11, n + 10, operators[n % 3]))
}

fn untyped_sum(count: usize) -> String {
    let start = "%2 = call_extern env.now_ms()\n%3 = future_new %2\n%1 = await %3\n%10 = copy %1";
    define("main", "", &format!("{start}\n{}ret %{}", operations(count, ["Add", "Sub", "Mul"]), count + 10))
}

fn keywords(count: usize) -> String {
    let test = |n| {
        let (found, next, value) = (2 * n + 1, 2 * n + 2, 3 * n + 2);
        format!(
            "%{value} = const \"word{n}\"\n%{0} = icmp Eq %1, %{value}\nbr %{0}, label bb{found}, label bb{next}\n\
             bb{found}:\n%{1} = const {n}\nret %{1}\nbb{next}:\n",
            value + 1,
            value + 2
        )
    };
    define("main", "", &format!("%1 = call_global readLine()\n{}ret void", repeat(count, test)))
}

fn long_test(count: usize) -> String {
    let start = "%1 = call_extern env.now_ms()\n%2 = const 1\nbr label bb1";
    let turn = format!(
        "%10 = phi [%2, bb0], [%3, bb1]\n%3 = %10 Add %2\n{}",
        operations(count, ["Mul", "BitXor", "Add"])
    );
    let end = format!("%4 = icmp Lt %3, %{}\nbr %4, label bb1, label bb2\nbb2:\nret %3", count + 10);
    define("main", "", &format!("{start}\nbb1:\n{turn}{end}"))
}

fn long_string(length: usize) -> String {
    define("main", "", &format!("%1 = const \"{}\"\ncall_global print(%1)\nret void", "a".repeat(length)))
}

fn loop_nest(count: usize) -> String {
    let level = |n: usize| {
        let (header, latch, counter) = (2 * n + 1, 2 * n + 2, 3 * n + 10);
        let (test, next, before) = (counter + 1, counter + 2, header.saturating_sub(2));
        let inner = if n + 1 < count { header + 2 } else { latch };
        let outer = if n > 0 { latch - 2 } else { 2 * count + 1 };
        format!(
            "bb{header}:\n%{counter} = phi [%2, bb{before}], [%{next}, bb{latch}]\n%{test} = icmp Lt %{counter}, %1\n\
             br %{test}, label bb{inner}, label bb{outer}\n\
             bb{latch}:\n%{next} = %{counter} Add %2\ncall_global print(%{counter})\nbr label bb{header}\n"
        )
    };
    let start = "%1 = call_extern env.now_ms()\n%2 = const 1\nbr label bb1";
    define("main", "", &format!("{start}\n{}bb{}:\nret void", repeat(count, level), 2 * count + 1))
}
