//! The binary as a language server or a debug adapter.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::process::BINARY;

pub struct Peer {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(flag: &str) -> Self {
        let mut command = Command::new(BINARY);
        let command = command.arg(flag).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// Gives the time at which the first byte was sent.
    pub fn send(&mut self, message: &Value) -> Instant {
        let body = message.to_string();
        let (frame, start) = (format!("Content-Length: {}\r\n\r\n{body}", body.len()), Instant::now());
        self.process.stdin.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
        start
    }

    pub fn notify(&mut self, method: &str, params: Value) -> Instant {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}))
    }

    pub fn receive(&mut self) -> Value {
        let headers = self.output.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let lengths: Vec<usize> =
            headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).collect();
        let mut body = vec![0; *lengths.first().expect("the process has stopped")];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.receive()).find(is_wanted).unwrap()
    }

    pub fn resident_bytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let kilobytes = status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap();
        kilobytes.parse::<u64>().unwrap() << 10
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}
