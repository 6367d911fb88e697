//! Built-in functions: the console, the environment, futures, and fused string operations.

use std::cell::{Cell, RefCell};
use std::time::{Duration, SystemTime};

use super::args::{Args, count};
use super::strings::cut;
use crate::analysis::builtins::{Builtin, Function, StringMethod};
use crate::mir::Kinds;
use crate::run::interpret::host::{Host, outgoing};
use crate::run::interpret::stop::{Fallible, Stop, error};
use crate::run::interpret::text::concat;
use crate::run::interpret::value::{Object, Value};

/// About 35 years, so that a deadline cannot overflow.
const LONGEST_DELAY_MS: usize = 1 << 40;

pub fn call(function: Function, host: &mut Host<'_>, args: Args<'_>) -> Fallible<Value> {
    match function {
        Function::PrintLine => host.print(&"".into()),
        Function::Print => host.print(&args[0]),
        Function::Warn => host.log("warn", &args[0]),
        Function::Error => host.log("error", &args[0]),
        Function::Complain => host.complain(&args[0]),
        Function::Trace => host.log("trace", &args[0]),
        Function::ReadLine => host.read_line(),
        Function::Exit => Err(Stop::Exit(0).into()),
        Function::ExitWith => match args[0].integral() {
            Some(status) => Err(Stop::Exit(status as u8).into()),
            None => Err(args.mismatch(0, Kinds::INTEGER)),
        },
        Function::Panic => Err(error("panic")),
        Function::PanicWith => Err(error(format!("panic: {}", outgoing(&args[0])?))),
        Function::EnvGet => host.variable(&args[0]),
        Function::EnvSet => host.set_variable(&args[0], &args[1]),
        Function::Argv => Ok(host.arguments()),
        Function::NowMs => Ok(Value::Integer(host.now_ms())),
        Function::FutureNew => Ok(future(args[0].clone(), None)),
        Function::FutureDelay => {
            let delay = args.clamped(0, LONGEST_DELAY_MS)? as i64;
            Ok(future(Value::Null, Some(host.now_ms() + delay)))
        }
        Function::FutureSet => {
            let (result, ready_at) = future_parts(args)?;
            if ready_at.get().is_some_and(|time| host.now_ms() < time) {
                ready_at.set(None);
                result.replace(args[1].clone());
            }
            Ok(Value::Null)
        }
        Function::FutureAwait => {
            let (result, ready_at) = future_parts(args)?;
            let time = SystemTime::UNIX_EPOCH + Duration::from_millis(ready_at.take().unwrap_or(0) as u64);
            std::thread::sleep(time.duration_since(SystemTime::now()).unwrap_or_default());
            Ok(result.borrow().clone())
        }
        Function::Concat | Function::Concat3 => concat(args.values),
        Function::Substring | Function::SubstringConcat | Function::SubstringConcat3 => substring(args),
        Function::SubstringLength => Ok(count(substring(args)?.text()?.len())),
        Function::Insert => {
            let (source, split) = (args[0].text()?, as_bounds(args).integer(2)?);
            concat(&[&cut(&source, 0, split).into(), &args[1], &cut(&source, split, i64::MAX).into()])
        }
    }
}

fn future(result: Value, ready_at: Option<i64>) -> Value {
    Object::Future { result: result.into(), ready_at: ready_at.into() }.into()
}

fn future_parts(args: Args<'_>) -> Fallible<(&RefCell<Value>, &Cell<Option<i64>>)> {
    let Some(Object::Future { result, ready_at }) = args.values[0].object() else {
        return Err(args.mismatch(0, Kinds::FUTURE));
    };
    Ok((result, ready_at))
}

/// A fused operation complains of a bound as the `substring` in the source would have.
fn as_bounds(args: Args<'_>) -> Args<'_> {
    Args { callee: Builtin::String(StringMethod::Substring), ..args }
}

/// Joins all but the last two arguments, and cuts the result at those.
fn substring(args: Args<'_>) -> Fallible<Value> {
    let (args, bounds) = (as_bounds(args), args.values.len() - 2);
    let whole = concat(&args.values[..bounds])?;
    Ok(cut(&whole.text()?, args.integer(bounds)?, args.integer(bounds + 1)?).into())
}
