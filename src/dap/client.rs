//! The editor at the other end: its requests, and all that is sent to it, the program's output included.

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use dapts::{IEvent, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::run::interpret::Effect;
use crate::sync::lock;
use crate::{framing, interrupt};

/// How long the requests before a `disconnect` may still take. A compile, or a program that sleeps, may take longer.
const GRACE: Duration = Duration::from_secs(1);

/// Output is sent when it has come to so many bytes, or before any other message.
const MOST_HELD_BACK: usize = 64 << 10;

pub type Requests = Receiver<Request>;

#[derive(Clone, Default)]
pub struct Client(Arc<Mutex<Wire>>);

#[derive(Default)]
struct Wire {
    sent: u64,
    /// With its category.
    output: Option<(&'static str, String)>,
}

impl Client {
    pub fn connect() -> (Self, Requests) {
        let (client, (sender, requests)) = (Self::default(), mpsc::channel());
        let listener = client.clone();
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            let messages = std::iter::from_fn(|| framing::read(&mut stdin));
            let farewell = messages.filter_map(|message| listener.admit(message)).find(|request| {
                _ = sender.send(request.clone());
                request.command == "disconnect"
            });
            drop(sender);
            std::thread::sleep(GRACE);
            interrupt::tidy_up();
            farewell.inspect(|request| listener.answer(request, Ok(Value::Null)));
            std::process::exit(0)
        });
        (client, requests)
    }

    /// Answers what is no request, as well as it can be told which one it was meant to be.
    fn admit(&self, message: Result<Value, String>) -> Option<Request> {
        let (json, reason) = match message {
            Ok(json) if json["type"] == "response" => return None,
            Ok(json) => match serde_json::from_value(json.clone()) {
                Ok(request) => return Some(request),
                Err(error) => (json, format!("this is no request: {error}")),
            },
            Err(reason) => (Value::Null, reason),
        };
        let (seq, command) =
            (json["seq"].as_i64().unwrap_or(0), json["command"].as_str().unwrap_or_default());
        self.answer(&Request::new(seq, command.to_owned(), ()), Err(anyhow!(reason)));
        None
    }

    pub fn answer(&self, Request { seq, command, .. }: &Request, outcome: Result<Value>) {
        let mut response =
            json!({"type": "response", "request_seq": seq, "command": command, "success": outcome.is_ok()});
        match outcome {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(error) => response["message"] = format!("{error:#}").into(),
        }
        lock(&self.0).send(response);
    }

    pub fn notify<E: IEvent>(&self, body: E::Body) {
        self.notify_of(E::EVENT, json!(body));
    }

    pub fn notify_of(&self, event: &str, body: Value) {
        lock(&self.0).send(self::event(event, body));
    }

    /// For the debug console, in the adapter's own voice.
    pub fn say(&self, text: &str) {
        lock(&self.0).print("console", text);
    }

    pub fn complain(&self, text: &str) {
        lock(&self.0).print("stderr", text);
    }

    pub fn perform(&self, effect: &Effect) {
        match effect {
            Effect::Print(line) => lock(&self.0).print("stdout", line),
            Effect::Log(line) => self.complain(line),
            Effect::Write { .. } => {
                if let Err(error) = interrupt::after(|_| effect.perform(&mut io::sink(), &mut io::sink())) {
                    self.complain(&format!("error: {error}\n"));
                }
            }
            Effect::ReadLine | Effect::SetVariable(..) | Effect::Extern(..) => {}
        }
    }

    pub fn flush(&self) {
        lock(&self.0).flush();
    }
}

impl Wire {
    fn print(&mut self, category: &'static str, text: &str) {
        if self.output.as_ref().is_some_and(|(held, text)| *held != category || text.len() >= MOST_HELD_BACK)
        {
            self.flush();
        }
        self.output.get_or_insert((category, String::new())).1.push_str(text);
    }

    fn flush(&mut self) {
        if let Some((category, output)) = self.output.take().filter(|(_, output)| !output.is_empty()) {
            self.send(event("output", json!({"category": category, "output": output})));
        }
    }

    fn send(&mut self, mut message: Value) {
        self.flush();
        self.sent += 1;
        message["seq"] = self.sent.into();
        // A client that has closed its end has no use for it.
        _ = framing::write(&mut io::stdout().lock(), &message);
    }
}

fn event(name: &str, body: Value) -> Value {
    json!({"type": "event", "event": name, "body": if body.is_null() { json!({}) } else { body }})
}

pub fn arguments<T: DeserializeOwned>(Request { command, arguments, .. }: &Request) -> Result<T> {
    let given = if arguments.is_null() { &json!({}) } else { arguments };
    T::deserialize(given).with_context(|| format!("the arguments of `{command}` cannot be read"))
}
