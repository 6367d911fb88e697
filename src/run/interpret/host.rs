//! The world outside a program: what it reads from there, and what it does there.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Write};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::argument::{Argument, Call};
use super::disk::{Disk, Originals};
use super::sealed::StandIns;
use super::stop::{Fallible, error};
use super::value::Value;
use crate::diagnostic::wording::abridged;
use crate::mir::Name;

/// Something that a program does which can be seen from outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A line for standard output, and one for standard error, each with its end.
    Print(String),
    Log(String),
    ReadLine,
    SetVariable(String, String),
    /// In a sealed run: the name of a library's extern, and its arguments.
    Extern(Name, String),
    /// Makes the file if it is missing, empties it if `replaces`, and appends the bytes.
    Write {
        path: String,
        bytes: Vec<u8>,
        replaces: bool,
    },
}

impl Effect {
    /// An error says what could not be written.
    pub fn perform(&self, stdout: &mut dyn Write, stderr: &mut dyn Write) -> io::Result<()> {
        match self {
            Effect::Print(line) => {
                stdout.write_all(line.as_bytes()).map_err(failure("to standard output"))?
            }
            Effect::Write { path, bytes, replaces } => {
                let file =
                    File::options().create(true).write(true).append(!replaces).truncate(*replaces).open(path);
                file.and_then(|mut file| file.write_all(bytes)).map_err(failure(path))?;
            }
            // There is nowhere left to report a failure to write here.
            Effect::Log(line) => drop(stderr.write_all(line.as_bytes())),
            Effect::ReadLine | Effect::SetVariable(..) | Effect::Extern(..) => {}
        }
        Ok(())
    }
}

fn failure(destination: &str) -> impl Fn(io::Error) -> io::Error {
    move |cause| io::Error::other(format!("cannot write {destination}: {cause}"))
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |line: &str| abridged(line.strip_suffix('\n').unwrap_or(line));
        match self {
            Effect::Print(line) => write!(f, "prints {:?}", shown(line)),
            Effect::Log(line) => write!(f, "logs {:?}", shown(line)),
            Effect::ReadLine => f.write_str("reads a line"),
            Effect::Extern(name, arguments) => write!(f, "calls `{}({})`", shown(name), shown(arguments)),
            Effect::SetVariable(name, value) => write!(f, "sets {} to {:?}", shown(name), shown(value)),
            Effect::Write { path, replaces: true, .. } => write!(f, "empties the file {:?}", shown(path)),
            Effect::Write { path, bytes, .. } => {
                write!(
                    f,
                    "writes {:?} to the file {:?}",
                    abridged(String::from_utf8_lossy(bytes)),
                    shown(path)
                )
            }
        }
    }
}

/// How much of its input and its files a single run keeps, so that a stop can be explained by running it again.
const MOST_REMEMBERED: usize = 16 << 20;

/// Standard input, files and the clock, remembered, so that every run which shares them reads the same.
///
/// Only the input that a program asks for is read, so one that reads nothing waits for nothing.
pub struct Inputs {
    pub arguments: Vec<String>,
    /// If given, the run is of this call and not of the entry function.
    pub call: Option<Call>,
    /// If given, the run is sealed.
    pub stand_ins: Option<StandIns>,
    pub files: Originals,
    /// If given, files are written only in memory, and this tells the user how to change that.
    pub advice_on_writing: Option<&'static str>,
    stdin: RefCell<Box<dyn BufRead>>,
    lines: RefCell<Vec<u8>>,
    /// Each time that the clock has shown, after the number of readings that came before it.
    times: RefCell<Vec<(u64, i64)>>,
    readings: std::cell::Cell<u64>,
}

impl Inputs {
    /// For a run that has no other beside it, and whose effects are all performed. Its memory stays level.
    pub fn for_one_run(self) -> Self {
        if self.advice_on_writing.is_none() {
            self.files.keep_at_most(MOST_REMEMBERED);
        }
        self
    }

    pub fn new(stdin: impl BufRead + 'static) -> Self {
        let (arguments, files, lines, times, readings) = Default::default();
        Self {
            arguments,
            call: None,
            stand_ins: None,
            files,
            advice_on_writing: None,
            stdin: RefCell::new(Box::new(stdin)),
            lines,
            times,
            readings,
        }
    }

    /// All that has been read of standard input.
    pub fn consumed(&self) -> Vec<u8> {
        self.lines.borrow().clone()
    }

    /// The line that starts at `offset`, with its end.
    fn line(&self, offset: usize) -> io::Result<Vec<u8>> {
        let mut lines = self.lines.borrow_mut();
        if offset < lines.len() {
            return Ok(lines[offset..]
                .split_inclusive(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default()
                .to_vec());
        }
        let mut line = Vec::new();
        self.stdin.borrow_mut().read_until(b'\n', &mut line)?;
        self.files.count(line.len());
        if !self.files.are_forgotten() {
            lines.extend(&line);
        }
        Ok(line)
    }

    fn time(&self, reading: u64) -> i64 {
        let mut times = self.times.borrow_mut();
        if reading == self.readings.get() {
            self.readings.set(reading + 1);
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64;
            if times.last().is_none_or(|&(_, time)| time != now) {
                times.push((reading, now));
            }
        }
        times[times.partition_point(|&(first, _)| first <= reading) - 1].1
    }
}

/// One run's view of the world.
#[derive(Clone)]
pub struct Host<'a> {
    inputs: &'a Inputs,
    bytes_read: usize,
    clock_readings: u64,
    /// The variables that the program has set. Those of this process stay as they were.
    variables: FxHashMap<String, Value>,
    pub disk: Disk<'a>,
    /// The effect of the last step, until it is taken.
    pub effect: Option<Effect>,
}

impl<'a> Host<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let (variables, disk) = (FxHashMap::default(), Disk::new(&inputs.files));
        Self { inputs, bytes_read: 0, clock_readings: 0, variables, disk, effect: None }
    }

    pub fn is_sealed(&self) -> bool {
        self.inputs.stand_ins.is_some()
    }

    /// Stands in for a library's extern, in a sealed run.
    pub fn call_extern(&mut self, name: &Name, arguments: &[Value]) -> Value {
        let shown: Vec<_> = arguments.iter().map(Value::summary).collect();
        self.effect = Some(Effect::Extern(name.clone(), shown.join(", ")));
        let given = self.inputs.stand_ins.as_ref().and_then(|it| it.results.get(name.as_str()));
        given.map_or(Value::Integer(0), Value::from)
    }

    pub fn arguments(&self) -> Value {
        Value::array(self.inputs.arguments.iter().map(|argument| argument.as_str().into()).collect())
    }

    pub fn write_file(&mut self, path: &str, bytes: Vec<u8>, replaces: bool) {
        let is_first = self.inputs.advice_on_writing.is_some() && !self.disk.is_changed(path);
        self.disk.write(path, &bytes, replaces);
        self.effect = match self.inputs.advice_on_writing {
            None => Some(Effect::Write { path: path.to_owned(), bytes, replaces }),
            Some(advice) => {
                is_first.then(|| Effect::Log(format!("note: {path:?} is written only in memory; {advice}\n")))
            }
        };
    }

    pub fn complain(&mut self, value: &Value) -> Fallible<Value> {
        self.act(Effect::Log(format!("Error: {}\n", outgoing(value)?)))
    }

    fn act(&mut self, effect: Effect) -> Fallible<Value> {
        self.effect = Some(effect);
        Ok(Value::Null)
    }

    pub fn print(&mut self, value: &Value) -> Fallible<Value> {
        self.act(Effect::Print(format!("{}\n", line(value)?)))
    }

    pub fn log(&mut self, level: &str, value: &Value) -> Fallible<Value> {
        self.act(Effect::Log(format!("[{level}] {}\n", line(value)?)))
    }

    pub fn read_line(&mut self) -> Fallible<Value> {
        let bytes = self.inputs.line(self.bytes_read).map_err(|_| error("cannot read standard input"))?;
        self.bytes_read += bytes.len();
        let line = String::from_utf8(bytes).map_err(|_| error("a line of standard input is not UTF-8"))?;
        self.effect = Some(Effect::ReadLine);
        Ok(line.trim_end_matches(['\r', '\n']).into())
    }

    pub fn now_ms(&mut self) -> i64 {
        self.clock_readings += 1;
        self.inputs.time(self.clock_readings - 1)
    }

    pub fn variable(&self, name: &Value) -> Fallible<Value> {
        let name = outgoing(name)?;
        let inherited = || match self.inputs.stand_ins.as_ref().map(|it| it.variables.get(&*name)) {
            None => std::env::var(&*name).map_or(Value::Null, Value::from),
            Some(Some(text @ Argument::String(_))) => text.into(),
            Some(_) => Value::Null,
        };
        Ok(self.variables.get(&*name).cloned().unwrap_or_else(inherited))
    }

    pub fn set_variable(&mut self, name: &Value, value: &Value) -> Fallible<Value> {
        let name = outgoing(name)?.into_owned();
        if name.is_empty() || name.contains('=') {
            return Err(error("an environment variable's name must not be empty or contain `=`"));
        }
        let value = if let Value::Null = value { "".into() } else { outgoing(value)? };
        self.variables.insert(name.clone(), (*value).into());
        self.act(Effect::SetVariable(name, value.into_owned()))
    }
}

fn line(value: &Value) -> Fallible<Cow<'_, str>> {
    if let Value::Null = value { Ok("null".into()) } else { outgoing(value) }
}

/// Text that compiled code would pass as a C string.
pub fn outgoing(value: &Value) -> Fallible<Cow<'_, str>> {
    let text = value.text()?;
    if text.contains('\0') {
        Err(error("cannot pass a string that contains NUL to the runtime"))
    } else {
        Ok(text)
    }
}
