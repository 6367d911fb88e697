//! Built-in functions: the console, the environment, futures, and fused string operations.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::io::{BufRead, Write};
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashMap;

use super::strings::cut;
use super::{Args, count};
use crate::mir::Kinds;
use crate::run::interpret::stop::{Fallible, Stop, error};
use crate::run::interpret::text::concat;
use crate::run::interpret::value::{Object, Value};

pub type Function = fn(&mut Host<'_>, Args<'_>) -> Fallible<Value>;

/// The program's standard streams.
pub struct Streams<'a> {
    pub stdin: &'a mut dyn BufRead,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
}

/// The world outside the program.
pub struct Host<'a> {
    streams: Streams<'a>,
    /// The variables that the program has set. Those of this process stay as they were.
    variables: FxHashMap<String, Value>,
}

impl<'a> Host<'a> {
    pub fn new(streams: Streams<'a>) -> Self {
        Self { streams, variables: FxHashMap::default() }
    }

    fn print(&mut self, value: &Value) -> Fallible<Value> {
        let written = writeln!(self.streams.stdout, "{}", line(value)?);
        written.map_err(|cause| error(format!("cannot write to standard output: {cause}")))?;
        Ok(Value::Null)
    }

    fn log(&mut self, level: &str, value: &Value) -> Fallible<Value> {
        // There is nowhere left to report a failure to write here.
        let _ = self.streams.stderr.write_all(format!("[{level}] {}\n", line(value)?).as_bytes());
        Ok(Value::Null)
    }

    fn read_line(&mut self) -> Fallible<Value> {
        let mut bytes = Vec::new();
        let read = self.streams.stdin.read_until(b'\n', &mut bytes);
        let line = read.ok().and_then(|_| String::from_utf8(bytes).ok()).unwrap_or_default();
        match line.contains('\0') {
            true => Err(error("the input holds a NUL character")),
            false => Ok(line.trim_end_matches(['\r', '\n']).into()),
        }
    }
}

fn line(value: &Value) -> Fallible<Cow<'_, str>> {
    if let Value::Null = value { Ok("null".into()) } else { outgoing(value) }
}

/// Text that compiled code would pass as a C string.
fn outgoing(value: &Value) -> Fallible<Cow<'_, str>> {
    match value.text()? {
        text if text.contains('\0') => Err(error("cannot pass a string that contains NUL to the runtime")),
        text => Ok(text),
    }
}

pub fn console_method(key: (&str, usize)) -> Option<Function> {
    match key {
        ("log", 1) => function(("print", 1)),
        ("warn" | "error", 1) => function(key),
        ("clear", 0) => Some(|_, _| Ok(Value::Null)),
        _ => None,
    }
}

pub fn function(key: (&str, usize)) -> Option<Function> {
    Some(match key {
        ("print", 0) => |host, _| host.print(&"".into()),
        ("print", 1) => |host, args| host.print(&args[0]),
        ("warn" | "error" | "trace", 1) => |host, args| host.log(args.callee, &args[0]),
        ("readLine", 0) => |host, _| host.read_line(),
        ("exit", 0) => |_, _| Err(Stop::Exit(0).into()),
        ("exit", 1) => |_, args| match args[0].integral() {
            Some(status) => Err(Stop::Exit(status as u8).into()),
            None => Err(args.mismatch(0, Kinds::INTEGER)),
        },
        ("panic", 0) => |_, _| Err(error("panic")),
        ("panic", 1) => |_, args| Err(error(format!("panic: {}", outgoing(&args[0])?))),
        ("env.get", 1) => |host, args| {
            let name = outgoing(&args[0])?;
            let inherited = || std::env::var(&*name).map_or(Value::Null, Value::from);
            Ok(host.variables.get(&*name).cloned().unwrap_or_else(inherited))
        },
        ("env.set", 2) => |host, args| {
            let name = outgoing(&args[0])?;
            if name.is_empty() || name.contains('=') {
                return Err(error("an environment variable's name must not be empty or contain `=`"));
            }
            let value = if let Value::Null = args[1] { "".into() } else { outgoing(&args[1])? };
            host.variables.insert(name.into_owned(), (*value).into());
            Ok(Value::Null)
        },
        // `--run` passes a program no arguments.
        ("env.argv", 0) => |_, _| Ok(Value::array(Vec::new())),
        ("env.now_ms", 0) => {
            |_, _| Ok(Value::Integer(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64))
        }
        _ => return future_function(key).or_else(|| fused_function(key)),
    })
}

fn future_function(key: (&str, usize)) -> Option<Function> {
    /// About 35 years, so that a deadline cannot overflow.
    const LONGEST_DELAY_MS: usize = 1 << 40;

    fn new(result: Value, delay: Duration) -> Fallible<Value> {
        Ok(Object::Future { result: result.into(), ready_at: (Instant::now() + delay).into() }.into())
    }

    fn parts(args: Args<'_>) -> Fallible<(&RefCell<Value>, &Cell<Instant>)> {
        match args.values[0].object() {
            Some(Object::Future { result, ready_at }) => Ok((result, ready_at)),
            _ => Err(args.mismatch(0, Kinds::FUTURE)),
        }
    }

    Some(match key {
        ("env.future.new", 1) => |_, args| new(args[0].clone(), Duration::ZERO),
        ("env.future.delay", 1) => {
            |_, args| new(Value::Null, Duration::from_millis(args.clamped(0, LONGEST_DELAY_MS)? as u64))
        }
        ("env.future.set", 2) => |_, args| {
            let ((result, ready_at), now) = (parts(args)?, Instant::now());
            if now < ready_at.get() {
                ready_at.set(now);
                result.replace(args[1].clone());
            }
            Ok(Value::Null)
        },
        ("env.future.await", 1) => |_, args| {
            let (result, ready_at) = parts(args)?;
            std::thread::sleep(ready_at.get().saturating_duration_since(Instant::now()));
            Ok(result.borrow().clone())
        },
        _ => return None,
    })
}

fn fused_function((name, arity): (&str, usize)) -> Option<Function> {
    /// Joins all but the last two arguments, and cuts the result at those.
    fn substring(args: Args<'_>) -> Fallible<Value> {
        let (args, bounds) = (Args { callee: "substring", ..args }, args.values.len() - 2);
        let whole = if bounds == 1 { args[0].clone() } else { concat(&args.values[..bounds])? };
        Ok(cut(&whole.text()?, args.integer(bounds)?, args.integer(bounds + 1)?).into())
    }

    Some(match (name.strip_prefix("nyash.string.")?, arity) {
        ("concat_hh", 2) | ("concat3_hhh", 3) => |_, args| concat(args.values),
        ("substring_hii", 3) | ("substring_concat_hhii", 4) | ("substring_concat3_hhhii", 5) => {
            |_, args| substring(args)
        }
        ("substring_len_hii", 3) => |_, args| Ok(count(substring(args)?.text()?.len())),
        ("insert_hsi", 3) => |_, args| {
            let (source, split) = (args[0].text()?, Args { callee: "substring", ..args }.integer(2)?);
            concat([&cut(&source, 0, split).into(), &args[1], &cut(&source, split, i64::MAX).into()])
        },
        _ => return None,
    })
}
