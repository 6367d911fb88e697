//! The world outside the program: its streams and its environment.

use std::borrow::Cow;
use std::io::{BufRead, Write};

use rustc_hash::FxHashMap;

use crate::run::interpret::stop::{Fallible, error};
use crate::run::interpret::value::Value;

/// The program's standard streams.
pub struct Streams<'a> {
    pub stdin: &'a mut dyn BufRead,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
}

pub struct Host<'a> {
    streams: Streams<'a>,
    /// The variables that the program has set. Those of this process stay as they were.
    variables: FxHashMap<String, Value>,
}

impl<'a> Host<'a> {
    pub fn new(streams: Streams<'a>) -> Self {
        Self { streams, variables: FxHashMap::default() }
    }

    pub(super) fn print(&mut self, value: &Value) -> Fallible<Value> {
        let written = writeln!(self.streams.stdout, "{}", line(value)?);
        written.map_err(|cause| error(format!("cannot write to standard output: {cause}")))?;
        Ok(Value::Null)
    }

    pub(super) fn log(&mut self, level: &str, value: &Value) -> Fallible<Value> {
        // There is nowhere left to report a failure to write here.
        let _ = self.streams.stderr.write_all(format!("[{level}] {}\n", line(value)?).as_bytes());
        Ok(Value::Null)
    }

    pub(super) fn read_line(&mut self) -> Fallible<Value> {
        let mut bytes = Vec::new();
        let read = self.streams.stdin.read_until(b'\n', &mut bytes);
        let line = read.ok().and_then(|_| String::from_utf8(bytes).ok()).unwrap_or_default();
        if line.contains('\0') {
            return Err(error("the input holds a NUL character"));
        }
        Ok(line.trim_end_matches(['\r', '\n']).into())
    }

    pub(super) fn variable(&self, name: &Value) -> Fallible<Value> {
        let name = outgoing(name)?;
        let inherited = || std::env::var(&*name).map_or(Value::Null, Value::from);
        Ok(self.variables.get(&*name).cloned().unwrap_or_else(inherited))
    }

    pub(super) fn set_variable(&mut self, name: &Value, value: &Value) -> Fallible<Value> {
        let name = outgoing(name)?;
        if name.is_empty() || name.contains('=') {
            return Err(error("an environment variable's name must not be empty or contain `=`"));
        }
        let value = if let Value::Null = value { "".into() } else { outgoing(value)? };
        self.variables.insert(name.into_owned(), (*value).into());
        Ok(Value::Null)
    }
}

fn line(value: &Value) -> Fallible<Cow<'_, str>> {
    if let Value::Null = value { Ok("null".into()) } else { outgoing(value) }
}

/// Text that compiled code would pass as a C string.
pub(super) fn outgoing(value: &Value) -> Fallible<Cow<'_, str>> {
    let text = value.text()?;
    if text.contains('\0') {
        Err(error("cannot pass a string that contains NUL to the runtime"))
    } else {
        Ok(text)
    }
}
