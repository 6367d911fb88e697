//! What `--check` costs when one dimension of its input grows tenfold.

use std::path::Path;

use crate::process::compare;
use crate::{generate, memory_row, ours, row};

/// Writes an input of the given size into a folder.
type Fill = fn(&Path, usize);

fn write(folder: &Path, index: usize, text: &str) {
    std::fs::write(folder.join(format!("{index}.mir.json")), text).unwrap();
}

pub fn measure(scratch: &Path) {
    let dimensions: [(&str, usize, Fill); 6] = [
        ("functions", 1_000, |folder, size| write(folder, 0, &generate::module(size, 2, 0))),
        ("blocks", 9_000, |folder, size| write(folder, 0, &generate::module(1, size / 3, 0))),
        ("PHI inputs", 5_000, |folder, size| write(folder, 0, &generate::wide_phi(size))),
        ("errors", 2_000, |folder, size| write(folder, 0, &generate::dominance_errors(size))),
        ("files", 200, |folder, size| {
            let text = generate::module(4, 2, 0);
            (0..size).for_each(|index| write(folder, index, &text));
        }),
        ("functions of a coverage report", 200_000, |folder, size| {
            let functions =
                vec![r#"{"name": "function", "blocks": 12, "blocks_executed": 3}"#; size].join(",\n");
            std::fs::write(folder.join("coverage.json"), format!(r#"{{"functions": [{functions}]}}"#))
                .unwrap();
            write(folder, 0, &generate::module(2, 2, 0));
        }),
    ];
    for (name, size, fill) in dimensions {
        let commands = [size, 10 * size].map(|size| {
            let folder = scratch.join(format!("{name}-{size}"));
            std::fs::create_dir(&folder).unwrap();
            fill(&folder, size);
            ours("--check --format json {}", &[&folder])
        });
        let costs = compare(&commands);
        let (work, baseline) = (format!("`--check`, {} {name}", 10 * size), format!("{size} {name}"));
        row(&work, costs[1].time, &baseline, costs[0].time);
        memory_row(&format!("{work}, peak memory"), costs[1].peak_bytes, &baseline, costs[0].peak_bytes);
    }
}
