//! How long an editor waits for verdicts after a save, beside the compiler's share of that.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::peer::Peer;
use crate::process::{ROUNDS, median};
use crate::row;

/// Notes when the compiler starts and when it exits.
const TIMED_COMPILER: &str = "#!/bin/sh\ndate +%s%N > \"$0.times\"\n\"${HAKORUNE_BIN:-hakorune}\" \"$@\"\n\
                              status=$?\ndate +%s%N >> \"$0.times\"\nexit $status\n";

/// A copy of `source` gets a function that changes at each save. It lies below the current folder, whose manifest it needs.
pub fn measure(scratch: &Path, source: &Path) {
    let folder = tempfile::tempdir_in(std::env::current_dir().unwrap()).unwrap();
    let (compiler, copy) = (scratch.join("timed"), folder.path().join("edited.hako"));
    fs::write(&compiler, TIMED_COMPILER).unwrap();
    fs::set_permissions(&compiler, Permissions::from_mode(0o755)).unwrap();
    let original = fs::read_to_string(source).unwrap();
    let text = |round: usize| {
        format!(
            "{original}\nstatic box Edited {{\n  sum(n) {{\n    local total = 0\n    local i = 0\n    loop(i < n) {{\n      \
             total = total + i * {round}\n      i = i + 1\n    }}\n    return total\n  }}\n}}\n"
        )
    };

    let (mut server, uri) = (Peer::start("--stdio"), format!("file://{}", copy.display()));
    let options = json!({"status": true, "mirViews": true, "watch": false, "compiler": {"enabled": true, "path": compiler}});
    let root = format!("file://{}", std::env::current_dir().unwrap().display());
    let params = json!({"capabilities": {}, "rootUri": root, "initializationOptions": options});
    server.send(&json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}));
    server.wait_for(|message| message["id"] == 0);
    server.notify("initialized", json!({}));
    let save = |round: usize| {
        fs::write(&copy, text(round)).unwrap();
        let document = json!({"uri": uri, "languageId": "hakorune", "version": round, "text": text(round)});
        server.notify(
            if round == 0 { "textDocument/didOpen" } else { "textDocument/didSave" },
            json!({"textDocument": document}),
        );
        server.wait_for(|message| message["params"]["compile"]["state"] == "running");
        let status = server.wait_for(|message| {
            let compile = &message["params"]["compile"];
            compile["verdicts"].is_object() || compile["state"] == "failed"
        });
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap();
        assert_eq!(status["params"]["compile"]["state"], "done", "{status}");
        let times = fs::read_to_string(compiler.with_extension("times")).unwrap();
        let times = Vec::from_iter(times.lines().map(|line| Duration::from_nanos(line.parse().unwrap())));
        (now - times[1], times[1] - times[0])
    };
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..=ROUNDS).map(save).skip(1).unzip();
    row("From the compiler's exit to verdicts, after an edit", median(ours), "the compiler", median(theirs));
}
