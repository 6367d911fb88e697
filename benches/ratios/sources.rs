//! What it costs to parse and translate a source: as that grows tenfold, and beside the compiler.

use std::path::Path;

use crate::process::compare;
use crate::{command, ours, row};

/// Writing all the functions as JSON would take longer than the work that is measured.
const TRANSLATE: &str = "{} --emit reference --function main";

fn turn(n: usize) -> String {
    format!("local v{n} = a; loop(v{n} < 9) {{ if v{n} == 5 && b {{ break }} v{n} += 1; a = a + v{n} }}\n")
}

pub fn measure(scratch: &Path, real: Option<&Path>) {
    type Make = fn(usize) -> String;
    let dimensions: [(&str, usize, Make); 3] = [
        ("functions", 2_000, |size| {
            (0..size).map(|n| format!("static box B{n} {{ f(a, b) {{ {} return a }} }}\n", turn(n))).collect()
        }),
        ("loops in a function", 1_000, |size| {
            format!("function f(a, b) {{ {} }}", String::from_iter((0..size).map(turn)))
        }),
        ("terms in a sum", 10_000, |size| format!("function f(a) {{ return a{} }}", " + a".repeat(size))),
    ];
    for (name, size, make) in dimensions {
        let costs = compare(&[size, 10 * size].map(|size| {
            let file = scratch.join(format!("{name}-{size}.hako"));
            std::fs::write(&file, make(size)).unwrap();
            ours(TRANSLATE, &[&file])
        }));
        row(
            &format!("Translating {} {name}", 10 * size),
            costs[1].time,
            &format!("{size} {name}"),
            costs[0].time,
        );
    }
    if let Some(source) = real {
        let compiler = std::env::var_os("HAKORUNE_BIN").unwrap_or("hakorune".into());
        let json = scratch.join("compiled.json");
        let compile =
            command("{} --backend mir --emit-mir-json {} {}", &[Path::new(&compiler), &json, source]);
        let costs = compare(&[ours(TRANSLATE, &[source]), compile]);
        row("Translating a real program", costs[0].time, "Hakorune's compiler", costs[1].time);
    }
}
