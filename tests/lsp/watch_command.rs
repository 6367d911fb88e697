//! `--check --watch`, which shares the server's watcher and cache.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};

use tempfile::TempDir;

use crate::client::PATIENCE;
use crate::samples::{VALID, faulty};

struct Watch {
    process: Child,
    /// Standard output and standard error together.
    lines: Receiver<String>,
}

impl Watch {
    fn start(folder: &TempDir, arguments: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_nyllvm-lsp"));
        command
            .args(["--check", "--watch", "--format", "short"])
            .args(arguments.split(' '))
            .current_dir(folder);
        let process = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines }
    }

    #[track_caller]
    fn next_report(&self) -> String {
        let mut report = String::new();
        while !report.contains("Watching for changes") {
            report += &(self.lines.recv_timeout(PATIENCE).unwrap() + "\n");
        }
        report
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn a_change_is_reported_and_recompiles_one_function() {
    for (argument, name) in [("out", "out/a.json"), ("out/a.txt", "out/a.txt")] {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("out")).unwrap();
        fs::write(folder.path().join(name), VALID).unwrap();
        let watch = Watch::start(&folder, argument);
        assert_eq!(watch.next_report(), "Compiled 3 functions. Watching for changes; Ctrl-C stops.\n");

        fs::write(folder.path().join("new"), faulty()).unwrap();
        fs::rename(folder.path().join("new"), folder.path().join(name)).unwrap();
        let report = watch.next_report();
        assert!(report.starts_with(&format!("{name}:17:")) && report.contains("not-dominated"), "{report}");
        assert!(report.contains("Compiled 1 function."), "{report}");

        fs::remove_file(folder.path().join(name)).unwrap();
        assert!(!watch.next_report().contains("not-dominated"));
    }
}

#[test]
fn a_source_is_proved_again_when_an_import_the_compiler_or_its_reference_changes() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["app.hako", "lib.hako", "app.mir", "lib.mir", "compiler"] {
        fs::copy(format!("{}/fixtures/tree/{name}", env!("CARGO_MANIFEST_DIR")), path(name)).unwrap();
    }
    let edit = |name: &str, old: &str, new: &str| {
        fs::copy(path(name), path("next")).unwrap();
        fs::write(path("next"), fs::read_to_string(path(name)).unwrap().replace(old, new)).unwrap();
        fs::rename(path("next"), path(name)).unwrap();
    };
    let watches =
        ["app.hako --compiler ./compiler", "lib.mir --against lib.hako"].map(|it| Watch::start(&folder, it));
    watches.iter().for_each(|watch| assert!(!watch.next_report().contains("error[")));

    edit("lib.hako", "n + n", "n + 1");
    watches.iter().for_each(|watch| assert!(watch.next_report().contains("lib.hako:5:")));
    edit("compiler", "cat lib.mir", "sed 's/%0 Add %0/%0 Add %8/; s/^bb1:/&\\n %8 = const 1/' lib.mir");
    assert!(!watches[0].next_report().contains("error["));
    assert_eq!(fs::read_to_string(path("compiles.log")).unwrap().lines().count(), 3);
}
