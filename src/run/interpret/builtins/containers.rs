//! The methods of arrays and maps.

use std::cmp::Ordering;

use super::{Args, count, found};
use crate::mir::{Kinds, Name};
use crate::run::interpret::stop::Fallible;
use crate::run::interpret::value::{Elements, Entries, Value};
use crate::run::interpret::{operators, text};

pub type ArrayMethod = fn(&Elements, Args<'_>) -> Fallible<Value>;
pub type MapMethod = fn(&Entries, Args<'_>) -> Fallible<Value>;

pub fn array_method(key: (&str, usize)) -> Option<ArrayMethod> {
    Some(match key {
        ("length", 0) => |array, _| Ok(count(array.borrow().len())),
        ("isEmpty", 0) => |array, _| Ok(Value::Bool(array.borrow().is_empty())),
        ("indexOf" | "indexOfAfterRepeat", 1) => |array, args| Ok(found(position(array, &args[0]))),
        ("contains", 1) => |array, args| Ok(Value::Bool(position(array, &args[0]).is_some())),
        ("has", 1) => |array, args| Ok(Value::Bool(args.index(0, array.borrow().len())?.is_some())),
        ("get", 1) => |array, args| {
            let array = array.borrow();
            Ok(args.index(0, array.len())?.map_or(Value::Null, |at| array[at].clone()))
        },
        ("set", 2) => |array, args| {
            let mut array = array.borrow_mut();
            match args.index(0, array.len() + 1)? {
                Some(at) if at < array.len() => array[at] = args[1].clone(),
                Some(_) => array.push(args[1].clone()),
                None => {}
            }
            Ok(Value::Null)
        },
        ("insert", 2) => |array, args| {
            let mut array = array.borrow_mut();
            if let Some(at) = args.index(0, array.len() + 1)? {
                array.insert(at, args[1].clone());
            }
            Ok(Value::Null)
        },
        ("remove", 1) => |array, args| {
            let mut array = array.borrow_mut();
            Ok(args.index(0, array.len())?.map_or(Value::Null, |at| array.remove(at)))
        },
        ("push", 1) => |array, args| {
            array.borrow_mut().push(args[0].clone());
            Ok(Value::Null)
        },
        ("pop", 0) => |array, _| Ok(array.borrow_mut().pop().unwrap_or_default()),
        ("clear", 0) => |array, _| {
            array.take();
            Ok(Value::Null)
        },
        ("reverse", 0) => |array, _| {
            array.borrow_mut().reverse();
            Ok(Value::Null)
        },
        ("sort", 0) => |array, _| sort(array),
        ("slice", 2) => |array, args| {
            let array = array.borrow();
            let start = args.clamped(0, array.len())?;
            let end = args.index(1, array.len())?.unwrap_or(array.len());
            Ok(Value::array(array.get(start..end).unwrap_or_default().to_vec()))
        },
        ("join", 1) => |array, args| match &args[0] {
            Value::String(separator) => text::join(array, separator),
            _ => Err(args.mismatch(0, Kinds::STRING)),
        },
        _ => return None,
    })
}

fn position(array: &Elements, wanted: &Value) -> Option<usize> {
    array
        .borrow()
        .iter()
        .position(|element| element.kind() == wanted.kind() && operators::equal(element, wanted))
}

#[derive(PartialEq, PartialOrd)]
enum SortKey {
    /// Never NaN.
    Number(f64, i64),
    Text(String),
}

fn sort(array: &Elements) -> Fallible<Value> {
    let key = |value: &Value| match *value {
        Value::Integer(number) => Ok(SortKey::Number(number as f64, number)),
        Value::Float(number) if !number.is_nan() => Ok(SortKey::Number(number, number as i64)),
        _ => value.text().map(|text| SortKey::Text(text.into_owned())),
    };
    let keyed = |value: &Value| Ok((key(value)?, value.clone()));
    let mut sorted = array.borrow().iter().map(keyed).collect::<Fallible<Vec<_>>>()?;
    sorted.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    array.replace(sorted.into_iter().map(|(_, value)| value).collect());
    Ok(Value::Null)
}

pub fn map_method(key: (&str, usize)) -> Option<MapMethod> {
    Some(match key {
        ("length", 0) => |map, _| Ok(count(map.borrow().len())),
        ("isEmpty", 0) => |map, _| Ok(Value::Bool(map.borrow().is_empty())),
        ("has", 1) => |map, args| Ok(Value::Bool(map.borrow().contains_key(&*args[0].text()?))),
        ("get", 1) => |map, args| Ok(map.borrow().get(&*args[0].text()?).cloned().unwrap_or_default()),
        // The key comes first, since its text may be of this very map.
        ("set", 2) => |map, args| {
            let key = Name::from(args[0].text()?);
            map.borrow_mut().insert(key, args[1].clone());
            Ok(Value::Null)
        },
        ("remove", 1) => |map, args| {
            let key = args[0].text()?;
            Ok(map.borrow_mut().remove(&*key).unwrap_or_default())
        },
        ("clear", 0) => |map, _| {
            map.take();
            Ok(Value::Null)
        },
        ("keys", 0) => |map, _| Ok(in_key_order(map, |key, _| key.into())),
        ("values", 0) => |map, _| Ok(in_key_order(map, |_, value| value.clone())),
        _ => return None,
    })
}

fn in_key_order(map: &Entries, element: impl Fn(&str, &Value) -> Value) -> Value {
    let map = map.borrow();
    let mut entries: Vec<_> = map.iter().collect();
    entries.sort_unstable_by_key(|&(key, _)| key);
    Value::array(entries.into_iter().map(|(key, value)| element(key, value)).collect())
}
