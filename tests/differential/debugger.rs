//! However the debugger has come to a step of a generated program, it shows what a fresh run has there.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::random::Random;
use crate::{first_seed, generate, setting, tool};

/// How deep objects are opened. They may have cycles.
const DEEPEST: usize = 2;

struct Adapter {
    process: Child,
    output: BufReader<ChildStdout>,
    printed: String,
}

impl Adapter {
    fn launch(program: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nyllvm-lsp"));
        let mut process = command.arg("--dap").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut adapter = Self { process, output, printed: String::new() };
        adapter.ask("initialize", json!({"adapterID": "test"}));
        adapter.ask("launch", json!({"program": program, "stopOnEntry": true}));
        assert_eq!(adapter.go("configurationDone"), "entry");
        adapter
    }

    fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let header: String = self.output.by_ref().lines().take(2).map(Result::unwrap).collect();
            let mut body = vec![0; header.trim_start_matches("Content-Length: ").parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            let message: Value = serde_json::from_slice(&body).unwrap();
            if message["body"]["category"] == "stdout" {
                self.printed += message["body"]["output"].as_str().unwrap();
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let body =
            json!({"seq": 1, "type": "request", "command": command, "arguments": arguments}).to_string();
        write!(self.process.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut response = self.until(|message| message["type"] == "response");
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    /// Gives the reason for the stop, or nothing at the end.
    fn go(&mut self, command: &str) -> Value {
        self.ask(command, json!({"threadId": 1}));
        self.until(|message| message["event"] == "stopped" || message["event"] == "terminated")["body"]["reason"].take()
    }

    fn rows(&mut self, reference: &Value, depth: usize) -> Vec<String> {
        let mut shown = Vec::new();
        for row in
            self.ask("variables", json!({"variablesReference": reference}))["variables"].as_array().unwrap()
        {
            shown.push(format!("{}={}", row["name"], row["value"]));
            if row["variablesReference"] != 0 && depth < DEEPEST {
                shown.extend(self.rows(&row["variablesReference"], depth + 1));
            }
        }
        shown
    }

    /// The place of each call, and all that the innermost shows.
    fn state(&mut self) -> (Vec<Value>, Vec<String>) {
        let frames =
            self.ask("stackTrace", json!({"threadId": 1}))["stackFrames"].as_array().unwrap().clone();
        let scopes = self.ask("scopes", json!({"frameId": frames[0]["id"]}))["scopes"].take();
        let rows = scopes
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| self.rows(&it["variablesReference"], 0))
            .collect();
        (frames, rows)
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn stepping_forward_and_back_gives_the_states_of_a_fresh_run() {
    let mut steps_back = 0;
    for seed in (first_seed() + 1..).take(setting("NYLLVM_DEBUGGED_PROGRAMS", 4) as usize) {
        let (json, folder) = (generate::module(&[seed]).json(), tempfile::tempdir().unwrap());
        let path = folder.path().join("a.json");
        std::fs::write(&path, &json).unwrap();

        let (mut fresh, mut states) = (Adapter::launch(&path), Vec::new());
        while states.len() < 100 && (states.is_empty() || fresh.go("stepIn") == "step") {
            states.push(fresh.state());
        }
        let (mut wanderer, mut random, mut at) = (Adapter::launch(&path), Random(seed), 0);
        for _ in 0..150 {
            if at + 1 < states.len() && !random.one_in(5) {
                wanderer.go("stepIn");
                at += 1;
            } else {
                // It goes back over calls, and out of one at its start.
                let depth = states[at].0.len();
                wanderer.go("stepBack");
                at = states[..at].iter().rposition(|(frames, _)| frames.len() <= depth).unwrap_or(0);
                steps_back += 1;
            }
            assert_eq!(wanderer.state(), states[at], "seed {seed}, step {at}");
        }
        assert_eq!(wanderer.go("reverseContinue"), "entry");
        assert_eq!(wanderer.state(), states[0], "seed {seed}");
        while !wanderer.go("continue").is_null() {}
        assert_eq!(wanderer.printed, tool::run("--interpret", &json).stdout, "seed {seed}");
    }
    assert!(steps_back > 0);
}
