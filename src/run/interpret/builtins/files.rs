//! The methods of `FileBox` and `PathBox`.

use std::cell::RefCell;
use std::path::{Component, Path};

use super::args::{Args, count};
use crate::analysis::builtins::{FileMethod, PathMethod};
use crate::mir::Kinds;
use crate::run::interpret::host::{Host, outgoing};
use crate::run::interpret::stop::{Fallible, error};
use crate::run::interpret::string::require_room;
use crate::run::interpret::value::{Access, Object, OpenFile, Value};

type File = RefCell<Option<OpenFile>>;

pub fn on_file(method: FileMethod, file: &File, host: &mut Host<'_>, args: Args<'_>) -> Fallible<Value> {
    // The compiler sometimes repeats the receiver as the first argument.
    let is_repeat = || matches!(args[0].object(), Some(Object::File(first)) if std::ptr::eq(first, file));
    Ok(match method {
        FileMethod::OpenAs if is_repeat() => open(file, &outgoing(&args[1])?, "r", host),
        FileMethod::ExistsAt if is_repeat() => on_file(FileMethod::Exists, file, host, args)?,
        FileMethod::Open => open(file, &outgoing(&args[0])?, "r", host),
        FileMethod::OpenAs => {
            let mode = if let Value::String(mode) = &args[1] { &**mode } else { "" };
            open(file, &outgoing(&args[0])?, mode, host)
        }
        FileMethod::Close => {
            file.take();
            Value::Null
        }
        FileMethod::Exists => {
            Value::Bool(file.borrow().as_ref().is_some_and(|open| host.disk.exists(&open.path)))
        }
        FileMethod::ExistsAt => Value::Bool(host.disk.exists(&outgoing(&args[0])?)),
        FileMethod::Read => {
            let text = take_rest(file, host)?.and_then(|bytes| String::from_utf8(bytes).ok());
            text.map_or(Value::Null, |text| text.replace('\r', "").into())
        }
        FileMethod::ReadBytes => take_rest(file, host)?.map_or(Value::Null, |bytes| {
            Value::array(bytes.into_iter().map(|byte| Value::Integer(byte.into())).collect())
        }),
        FileMethod::Write => {
            let text = args[0].text()?;
            write(file, text.as_bytes().to_vec(), host)?;
            count(text.len())
        }
        FileMethod::WriteBytes => {
            let Some(Object::Array(elements)) = args[0].object() else {
                return Err(args.mismatch(0, Kinds::ARRAY));
            };
            let byte = |value: &Value| {
                if let &Value::Integer(number) = value { number.try_into().ok() } else { None }
            };
            let bytes = elements.borrow().iter().map(byte).collect::<Option<_>>();
            write(file, bytes.ok_or_else(|| error("`writeBytes` expects integers in 0..=255"))?, host)?;
            "OK".into()
        }
    })
}

/// A failure leaves the box as it was.
fn open(file: &File, path: &str, mode: &str, host: &mut Host<'_>) -> Value {
    let access = match mode {
        "r" if host.disk.is_readable(path) => Access::Unread,
        "w" | "a" if host.disk.is_writable(path) => {
            host.write_file(path, Vec::new(), mode == "w");
            Access::Writing
        }
        _ => return Value::Integer(0),
    };
    file.replace(Some(OpenFile { path: path.to_owned(), access }));
    Value::Integer(1)
}

fn take_rest(file: &File, host: &Host<'_>) -> Fallible<Option<Vec<u8>>> {
    let Some(open) = &mut *file.borrow_mut() else { return Ok(None) };
    Ok(match open.access {
        Access::Writing => None,
        Access::ReadToEnd => Some(Vec::new()),
        Access::Unread => {
            let Some(bytes) = host.disk.read(&open.path) else { return Ok(None) };
            require_room(bytes.len())?;
            open.access = Access::ReadToEnd;
            Some(bytes)
        }
    })
}

fn write(file: &File, bytes: Vec<u8>, host: &mut Host<'_>) -> Fallible<()> {
    let Some(OpenFile { path, access: Access::Writing }) = &*file.borrow() else {
        return Err(error("the file is not open for writing"));
    };
    host.write_file(path, bytes, false);
    Ok(())
}

pub fn on_path(method: PathMethod, args: Args<'_>) -> Fallible<Value> {
    let text = args[0].text()?;
    let path = Path::new(&*text);
    Ok(match method {
        PathMethod::Join => {
            let slash = if text.ends_with(['/', '\\']) { "" } else { "/" };
            format!("{text}{slash}{}", args[1].text()?).into()
        }
        PathMethod::Dirname => path.parent().and_then(Path::to_str).unwrap_or_default().into(),
        PathMethod::Basename => path.file_name().unwrap_or_default().display().to_string().into(),
        PathMethod::Extname => {
            path.extension().map(|end| format!(".{}", end.display())).unwrap_or_default().into()
        }
        PathMethod::IsAbsolute => Value::Bool(path.has_root() || text.contains(":\\")),
        PathMethod::Normalize => {
            let mut parts = Vec::new();
            for part in path.components() {
                match part {
                    Component::Normal(name) => parts.push(name.to_string_lossy()),
                    Component::ParentDir => drop(parts.pop()),
                    Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
                }
            }
            format!("{}{}", if path.has_root() { "/" } else { "" }, parts.join("/")).into()
        }
    })
}
