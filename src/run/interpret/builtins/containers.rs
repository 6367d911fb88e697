//! The methods of arrays and maps.

use std::cmp::Ordering;

use super::args::{Args, count, found};
use crate::analysis::builtins::{ArrayMethod, MapMethod};
use crate::mir::{Kinds, Name};
use crate::run::interpret::stop::Fallible;
use crate::run::interpret::text;
use crate::run::interpret::value::{Elements, Entries, Value};

pub fn on_array(method: ArrayMethod, array: &Elements, args: Args<'_>) -> Fallible<Value> {
    let length = array.borrow().len();
    match method {
        ArrayMethod::Length => return Ok(count(length)),
        ArrayMethod::IsEmpty => return Ok(Value::Bool(length == 0)),
        ArrayMethod::IndexOf => return Ok(found(position(array, &args[0]))),
        ArrayMethod::Contains => return Ok(Value::Bool(position(array, &args[0]).is_some())),
        ArrayMethod::Has => return Ok(Value::Bool(args.index(0, length)?.is_some())),
        ArrayMethod::Get => {
            return Ok(args.index(0, length)?.map_or(Value::Null, |at| array.borrow()[at].clone()));
        }
        ArrayMethod::Remove => {
            return Ok(args
                .index(0, length)?
                .and_then(|at| array.borrow_mut().remove(at))
                .unwrap_or_default());
        }
        ArrayMethod::Pop => return Ok(array.borrow_mut().pop_back().unwrap_or_default()),
        ArrayMethod::Slice => {
            let range = args.clamped(0, length)?..args.index(1, length)?.unwrap_or(length);
            return Ok(Value::array(range.map(|at| array.borrow()[at].clone()).collect()));
        }
        ArrayMethod::Join => {
            let Value::String(separator) = &args[0] else { return Err(args.mismatch(0, Kinds::STRING)) };
            return text::join(array, separator);
        }
        ArrayMethod::Set => match args.index(0, length + 1)? {
            Some(at) if at < length => array.borrow_mut()[at] = args[1].clone(),
            Some(_) => array.borrow_mut().push_back(args[1].clone()),
            None => {}
        },
        ArrayMethod::Insert => {
            if let Some(at) = args.index(0, length + 1)? {
                array.borrow_mut().insert(at, args[1].clone());
            }
        }
        ArrayMethod::Push => array.borrow_mut().push_back(args[0].clone()),
        ArrayMethod::Clear => drop(array.take()),
        ArrayMethod::Reverse => array.borrow_mut().make_contiguous().reverse(),
        ArrayMethod::Sort => sort(array)?,
    }
    Ok(Value::Null)
}

fn position(array: &Elements, wanted: &Value) -> Option<usize> {
    array.borrow().iter().position(|element| element.kind() == wanted.kind() && element.equals(wanted))
}

#[derive(PartialEq, PartialOrd)]
enum SortKey {
    /// Never NaN.
    Number(f64, i64),
    Text(String),
}

fn sort(array: &Elements) -> Fallible<()> {
    let key = |value: &Value| {
        if let Value::Integer(number) = *value {
            Ok(SortKey::Number(number as f64, number))
        } else if let Value::Float(number) = *value
            && !number.is_nan()
        {
            Ok(SortKey::Number(number, number as i64))
        } else {
            value.text().map(|text| SortKey::Text(text.into_owned()))
        }
    };
    let keyed = |value: &Value| Ok((key(value)?, value.clone()));
    let mut sorted = array.borrow().iter().map(keyed).collect::<Fallible<Vec<_>>>()?;
    sorted.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    array.replace(sorted.into_iter().map(|(_, value)| value).collect());
    Ok(())
}

pub fn on_map(method: MapMethod, map: &Entries, args: Args<'_>) -> Fallible<Value> {
    // The key is taken before the map is borrowed, since its text may be of this very map.
    let key = args.values.first().map(Value::text).transpose()?.unwrap_or_default();
    Ok(match method {
        MapMethod::Length => count(map.borrow().len()),
        MapMethod::IsEmpty => Value::Bool(map.borrow().is_empty()),
        MapMethod::Has => Value::Bool(map.borrow().contains_key(&*key)),
        MapMethod::Get => map.borrow().get(&*key).cloned().unwrap_or_default(),
        MapMethod::Remove => remove_key(map, &key).unwrap_or_default(),
        MapMethod::Keys => in_key_order(map, |key, _| key.into()),
        MapMethod::Values => in_key_order(map, |_, value| value.clone()),
        MapMethod::Set => {
            map.borrow_mut().insert(Name::from(key), args[1].clone());
            Value::Null
        }
        MapMethod::Clear => {
            map.take();
            Value::Null
        }
    })
}

/// The table shrinks with the map, since listing it takes time in proportion to its room.
pub fn remove_key(map: &Entries, key: &str) -> Option<Value> {
    let mut map = map.borrow_mut();
    let (removed, length) = (map.remove(key)?, map.len());
    if length.is_power_of_two() {
        map.shrink_to(4 * length);
    }
    Some(removed)
}

fn in_key_order(map: &Entries, element: impl Fn(&str, &Value) -> Value) -> Value {
    let map = map.borrow();
    let mut entries: Vec<_> = map.iter().collect();
    entries.sort_unstable_by_key(|&(key, _)| key);
    Value::array(entries.into_iter().map(|(key, value)| element(key, value)).collect())
}
