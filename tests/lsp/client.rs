//! A client that runs the server in a workspace of its own.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::document::Document;

/// Only a test that is about to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    pub stdin: Option<ChildStdin>,
    /// The server's answer to `initialize`.
    pub initialized: Value,
    /// What to answer to `workspace/configuration`.
    pub configuration: Value,
    /// Messages that have come, and that no test has asked for yet.
    pub unread: VecDeque<Value>,
    incoming: Receiver<Value>,
    last_id: i64,
    workspace: TempDir,
    /// A server that is killed cannot remove its temporary files.
    _temporary: TempDir,
}

/// The capabilities of a modern editor.
pub fn capabilities() -> Value {
    json!({
        "textDocument": {
            "publishDiagnostics": {"relatedInformation": true, "tagSupport": {"valueSet": [1, 2]}},
            "hover": {"contentFormat": ["markdown", "plaintext"]},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "source"]}}},
            "rename": {"prepareSupport": true},
        },
        "window": {"workDoneProgress": true, "showDocument": {"support": true}},
    })
}

impl Client {
    pub fn start() -> Self {
        Self::start_with(json!({}))
    }

    /// The members of `params` replace those of the usual `initialize`.
    pub fn start_with(params: Value) -> Self {
        let mut client = Self::spawn();
        client.initialize(params);
        client
    }

    /// Starts the server without a word to it, so that a test can fill the workspace first.
    pub fn spawn() -> Self {
        Self::spawn_as(|_| {})
    }

    pub fn spawn_as(adjust: impl FnOnce(&mut Command)) -> Self {
        let [workspace, _temporary] = [(); 2].map(|()| TempDir::new().unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_nyllvm-lsp"));
        command
            .arg("--stdio")
            .env("NYLLVM_LOG", "off")
            .env("TMPDIR", _temporary.path())
            .current_dir(&workspace)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        adjust(&mut command);
        let mut server = command.spawn().unwrap();
        let (stdin, mut stdout) = (server.stdin.take(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut stdout)).try_for_each(|message| sender.send(message))
        });
        let (initialized, configuration, unread) = Default::default();
        Self {
            server,
            stdin,
            initialized,
            configuration,
            unread,
            incoming,
            last_id: 0,
            workspace,
            _temporary,
        }
    }

    pub fn initialize(&mut self, overrides: Value) {
        let mut params = json!({
            "processId": std::process::id(),
            "rootUri": uri_of(self.workspace.path()),
            "capabilities": capabilities(),
            "initializationOptions": {"status": true},
        });
        params.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
        self.initialized = self.request("initialize", params);
        self.notify("initialized", json!({}));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.workspace.path().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        uri_of(&self.path(name))
    }

    /// Opens a buffer, and writes nothing to disk.
    pub fn open(&mut self, name: &str, text: &str) -> Document {
        let uri = self.uri(name);
        let item = json!({"uri": uri, "languageId": "json", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
        Document { uri, text: text.to_owned(), version: 1 }
    }

    /// Replaces the first `old` with `new`.
    #[track_caller]
    pub fn replace(&mut self, document: &mut Document, old: &str, new: &str) {
        let start = document.find(old);
        self.edit(document, start..start + old.len(), new);
    }

    pub fn edit(&mut self, document: &mut Document, bytes: Range<usize>, new: &str) {
        let range = json!({"start": document.position(bytes.start), "end": document.position(bytes.end)});
        document.text.replace_range(bytes, new);
        self.change(document, json!([{"range": range, "text": new}]));
    }

    /// Sends `contentChanges` as they are, and leaves `document.text` alone.
    pub fn change(&mut self, document: &mut Document, changes: Value) {
        document.version += 1;
        let id = json!({"uri": document.uri, "version": document.version});
        self.notify("textDocument/didChange", json!({"textDocument": id, "contentChanges": changes}));
    }

    pub fn close(&mut self, document: Document) {
        self.notify("textDocument/didClose", json!({"textDocument": document.id()}));
    }

    /// Writes a file in the workspace, and any folders that it needs.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    /// Waits until a file that is not open has diagnostics with these codes, and gives the status after them.
    #[track_caller]
    pub fn expect_on_disk(&mut self, name: &str, expected: &[&str]) -> Value {
        let uri = self.uri(name);
        let is_about = |params: &Value| params["uri"] == uri && params["version"].is_null();
        loop {
            let published = self.notification("textDocument/publishDiagnostics", is_about);
            let status = self.notification("nyllvm/status", is_about);
            if codes(published["diagnostics"].as_array().unwrap()) == expected {
                return status;
            }
        }
    }

    /// Waits for the diagnostics of the document's current version.
    #[track_caller]
    pub fn diagnostics(&mut self, document: &Document) -> Vec<Value> {
        let params =
            self.notification("textDocument/publishDiagnostics", |params| is_about(params, document));
        params["diagnostics"].as_array().unwrap().clone()
    }

    /// Waits for the `nyllvm/status` of the document's current version.
    #[track_caller]
    pub fn status(&mut self, document: &Document) -> Value {
        self.notification("nyllvm/status", |params| is_about(params, document))
    }

    /// Waits for a notification or a request from the server, and gives its parameters.
    #[track_caller]
    pub fn notification(&mut self, method: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.wait_for(|message| message["method"] == method && is_wanted(&message["params"]))["params"].take()
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        match self.try_request(method, params) {
            Ok(result) => result,
            Err(error) => panic!("{method} failed: {error}"),
        }
    }

    #[track_caller]
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.send_request(method, params);
        self.response(id)
    }

    pub fn send_request(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send(with_params(json!({"id": self.last_id, "method": method}), params));
        self.last_id
    }

    #[track_caller]
    pub fn response(&mut self, id: i64) -> Result<Value, Value> {
        let mut response = self.wait_for(|message| message["id"] == id && message["method"].is_null());
        if response["error"].is_null() {
            Ok(response["result"].take())
        } else {
            Err(response["error"].take())
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(with_params(json!({"method": method}), params));
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Takes the first message that is wanted. Meanwhile it answers the server's own requests.
    #[track_caller]
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(position) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(position).unwrap();
        }
        loop {
            let message = match self.incoming.recv_timeout(PATIENCE) {
                Ok(message) => message,
                Err(error) => panic!("{error}; the last message was {:?}", self.unread.back()),
            };
            if let (Some(method), Some(id)) = (message["method"].as_str(), message.get("id")) {
                let result = match method {
                    "workspace/configuration" => json!([self.configuration]),
                    "window/showDocument" => json!({"success": true}),
                    _ => Value::Null,
                };
                self.send(json!({"id": id, "result": result}));
            }
            if is_wanted(&message) {
                return message;
            }
            self.unread.push_back(message);
        }
    }

    /// Waits until the server has `count` child processes, and gives their ids.
    pub fn wait_for_children(&self, count: usize) -> Vec<String> {
        let (server, started) = (self.server.id().to_string(), Instant::now());
        let child = |stat: String| {
            let parent = stat.rsplit(')').next()?.split_whitespace().nth(1)?;
            stat.split(' ').next().filter(|_| parent == server).map(str::to_owned)
        };
        loop {
            let processes = std::fs::read_dir("/proc").unwrap().flatten();
            let stats = processes.filter_map(|entry| std::fs::read_to_string(entry.path().join("stat")).ok());
            let children: Vec<_> = stats.filter_map(child).collect();
            if children.len() == count {
                return children;
            }
            assert!(started.elapsed() < PATIENCE, "the server never had {count} child processes");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[track_caller]
    pub fn shut_down(&mut self) {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert_eq!(self.exit_status(), Some(0));
    }

    /// Waits for the server to end, and gives its exit status.
    pub fn exit_status(&mut self) -> Option<i32> {
        loop {
            match self.incoming.recv_timeout(PATIENCE) {
                Ok(_) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return self.server.wait().unwrap().code(),
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("the server is still running"),
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// The code of each diagnostic.
pub fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap_or("none")).collect()
}

pub fn uri_of(path: &Path) -> String {
    tower_lsp::ls_types::Uri::from_file_path(path).unwrap().as_str().to_owned()
}

fn is_about(params: &Value, document: &Document) -> bool {
    params["uri"] == document.uri && params["version"] == document.version
}

fn with_params(mut message: Value, params: Value) -> Value {
    if !params.is_null() {
        message["params"] = params;
    }
    message
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        input.read_line(&mut header).ok().filter(|&length| length > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
