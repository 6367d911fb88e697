//! The kernel's externs for containers. As there, what cannot be done gives 0.

use super::args::{Args, no_method};
use super::containers;
use crate::analysis::builtins::{MapMethod, RawFunction};
use crate::run::interpret::stop::Fallible;
use crate::run::interpret::value::{Elements, Entries, Object, Value};

/// More elements than this are refused, and not taken for a lack of memory.
const MOST_RESERVED: usize = 1 << 32;

pub fn call(function: RawFunction, args: Args<'_>) -> Fallible<Value> {
    let first = args.values.first().unwrap_or(&Value::Null);
    let on_map = |method, name| {
        let map = as_map(first).ok_or_else(|| no_method(first, name))?;
        containers::on_map(method, map, Args { values: &[], ..args })
    };
    Ok(Value::Integer(match function {
        RawFunction::NewArray => return Ok(Value::array(Vec::new())),
        RawFunction::NewMap => return Ok(Object::Map(Entries::default()).into()),
        RawFunction::Clear => return on_map(MapMethod::Clear, "clear"),
        RawFunction::Keys => return on_map(MapMethod::Keys, "keys"),
        RawFunction::GetOrNull => return Ok(find(first, &args[1])?.unwrap_or_default()),
        RawFunction::Get => match find(first, &args[1])? {
            None | Some(Value::Null) => 0,
            Some(found) => return Ok(found),
        },
        RawFunction::IsLive => (!matches!(first, Value::Null | Value::Integer(..=0))).into(),
        RawFunction::Length => length(first) as i64,
        RawFunction::IsEmpty => (length(first) == 0).into(),
        RawFunction::Has => find(first, &args[1])?.is_some().into(),
        RawFunction::Set => set(first, &args[1], &args[2])?.into(),
        RawFunction::SetQuietly => set(first, &args[1], &args[2]).map(|_| 0)?,
        RawFunction::Push => as_array(first).map_or(0, |array| {
            array.borrow_mut().push_back(args[1].clone());
            length(first) as i64
        }),
        RawFunction::Delete => {
            let key = args[1].text()?;
            as_map(first).is_some_and(|map| containers::remove_key(map, &key).is_some()).into()
        }
        RawFunction::Capacity => {
            as_array(first).map_or(length(first), |array| array.borrow().capacity()) as i64
        }
        RawFunction::Grow => grow(first, position(&args[1])).into(),
        RawFunction::Reserve => grow(first, position(&args[1]).map(|more| length(first) + more)).into(),
    }))
}

fn as_array(value: &Value) -> Option<&Elements> {
    if let Object::Array(array) = value.object()? { Some(array) } else { None }
}

fn as_map(value: &Value) -> Option<&Entries> {
    if let Object::Map(map) = value.object()? { Some(map) } else { None }
}

fn position(key: &Value) -> Option<usize> {
    if let &Value::Integer(number) = key { number.try_into().ok() } else { None }
}

fn length(value: &Value) -> usize {
    if let Value::String(text) = value {
        return text.len();
    }
    as_array(value)
        .map(|array| array.borrow().len())
        .or(as_map(value).map(|map| map.borrow().len()))
        .unwrap_or(0)
}

fn find(container: &Value, key: &Value) -> Fallible<Option<Value>> {
    if let Some(map) = as_map(container) {
        return Ok(map.borrow().get(&*key.text()?).cloned());
    }
    Ok(as_array(container).zip(position(key)).and_then(|(array, at)| array.borrow().get(at).cloned()))
}

fn set(container: &Value, key: &Value, value: &Value) -> Fallible<bool> {
    if let Some(map) = as_map(container) {
        let key = key.text()?;
        map.borrow_mut().insert(key.into(), value.clone());
        return Ok(true);
    }
    let Some((array, at)) = as_array(container).zip(position(key)) else { return Ok(false) };
    let mut array = array.borrow_mut();
    if at == array.len() {
        array.push_back(Value::Null);
    }
    Ok(array.get_mut(at).map(|element| element.clone_from(value)).is_some())
}

fn grow(container: &Value, capacity: Option<usize>) -> bool {
    let Some((array, capacity)) = as_array(container).zip(capacity) else { return false };
    let more = capacity.saturating_sub(length(container));
    capacity <= MOST_RESERVED && array.borrow_mut().try_reserve(more).is_ok()
}
