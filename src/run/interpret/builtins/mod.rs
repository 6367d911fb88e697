//! The interpreter's implementation of each row of `analysis::builtins`.

mod args;
mod containers;
mod files;
mod functions;
mod raw;
mod strings;

use super::host::Host;
use super::stop::{Fallible, error};
use super::value::{Entries, Native, Object, Value};
use super::{objects, text};
use crate::analysis::builtins::{AnyMethod, BoxMethod, Builtin, ConsoleMethod, Constructor};
use crate::analysis::{Dispatch, ModuleIndex};
use crate::mir::Name;
use args::{Args, count, no_method};

/// A call that no method of the module takes. `values` holds the receiver and the arguments as written.
pub fn call_method(
    dispatch: &Dispatch,
    index: &ModuleIndex,
    host: &mut Host<'_>,
    values: &mut Vec<Value>,
) -> Fallible<Value> {
    match dispatch.builtins.iter().find(|method| answers(method.builtin, &values[0])) {
        Some(method) => {
            if method.drops_repeat {
                values.remove(1);
            }
            call(method.builtin, index, host, values)
        }
        None if dispatch.is_birth() => Ok(Value::Null),
        None => Err(no_method(&values[0], dispatch.canonical_name())),
    }
}

fn answers(method: Builtin, receiver: &Value) -> bool {
    let owner = method.receiver();
    owner.set.may_be(receiver.kind())
        && owner.native.is_none_or(|class| receiver.native_class() == Some(class))
}

/// `values` begins with the receiver of a method. Missing arguments are null, and extra ones are dropped.
pub fn call(
    callee: Builtin,
    index: &ModuleIndex,
    host: &mut Host<'_>,
    values: &mut Vec<Value>,
) -> Fallible<Value> {
    let skipped = usize::from(callee.is_method());
    values.resize(skipped + callee.arity(), Value::Null);
    let (receiver, args) =
        (values.first().unwrap_or(&Value::Null), Args { callee, values: &values[skipped..] });
    match (callee, receiver, receiver.object()) {
        (Builtin::Function(function), ..) => functions::call(function, host, args),
        (Builtin::Raw(function), ..) => raw::call(function, args),
        (Builtin::New(constructor), ..) => new(constructor, args),
        (Builtin::Any(method), ..) => on_any(method, receiver, args),
        (Builtin::String(method), Value::String(text), _) => strings::call(method, text, args),
        (Builtin::Array(method), _, Some(Object::Array(array))) => containers::on_array(method, array, args),
        (Builtin::Map(method), _, Some(Object::Map(map))) => containers::on_map(method, map, args),
        (Builtin::Console(method), Value::Native(Native::Console), _) => on_console(method, host, args),
        (Builtin::File(method), _, Some(Object::File(file))) => files::on_file(method, file, host, args),
        (Builtin::Path(method), Value::Native(Native::Path), _) => files::on_path(method, args),
        (Builtin::Box(method), _, Some(Object::Instance { class, fields })) => {
            on_box(method, index.fields(class), fields, args)
        }
        (
            Builtin::String(_)
            | Builtin::Array(_)
            | Builtin::Map(_)
            | Builtin::Box(_)
            | Builtin::Console(_)
            | Builtin::File(_)
            | Builtin::Path(_),
            ..,
        ) => Err(no_method(receiver, callee.name())),
    }
}

fn new(constructor: Constructor, args: Args<'_>) -> Fallible<Value> {
    let wrapped = |default: Value| if args[0].kind() == default.kind() { args[0].clone() } else { default };
    Ok(match constructor {
        Constructor::Array => Value::array(Vec::new()),
        Constructor::Map => Object::Map(Entries::default()).into(),
        Constructor::Console => Value::Native(Native::Console),
        Constructor::File => Object::File(None.into()).into(),
        Constructor::Path => Value::Native(Native::Path),
        Constructor::Null => Value::Null,
        Constructor::String => wrapped("".into()),
        Constructor::Integer => wrapped(Value::Integer(0)),
        Constructor::Bool => wrapped(Value::Bool(false)),
        Constructor::Float => match args[0].integral() {
            Some(number) => Value::Float(number as f64),
            None if matches!(args[0], Value::Null | Value::Float(_)) => wrapped(Value::Float(0.0)),
            None => return Err(error(format!("cannot make a FloatBox from {}", args[0].kind_name()))),
        },
    })
}

fn on_any(method: AnyMethod, receiver: &Value, args: Args<'_>) -> Fallible<Value> {
    match (method, receiver) {
        (AnyMethod::Stringify, Value::Null) => Ok("null".into()),
        (AnyMethod::Stringify, Value::String(text)) => Ok(strings::quoted(text).into()),
        (AnyMethod::Stringify | AnyMethod::ToString, _) => text::concat(&[receiver]),
        (AnyMethod::GetField, _) => Ok(objects::field(receiver, &args[0].text()?)),
        (AnyMethod::SetField, _) => objects::set_field(receiver, &args[0].text()?, &args[1]),
    }
}

fn on_box(method: BoxMethod, declared: &[Name], set: &Entries, args: Args<'_>) -> Fallible<Value> {
    let set = set.borrow();
    Ok(match method {
        BoxMethod::Has => {
            let name = args[0].text()?;
            Value::Bool(set.contains_key(&*name) || declared.iter().any(|field| *field == *name))
        }
        BoxMethod::Size => {
            count(declared.len() + set.keys().filter(|field| !declared.contains(field)).count())
        }
    })
}

fn on_console(method: ConsoleMethod, host: &mut Host<'_>, args: Args<'_>) -> Fallible<Value> {
    match method {
        ConsoleMethod::Log => host.print(&args[0]),
        ConsoleMethod::Warn => host.log("warn", &args[0]),
        ConsoleMethod::Error => host.log("error", &args[0]),
        ConsoleMethod::Clear => Ok(Value::Null),
    }
}
