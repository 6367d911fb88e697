//! Finds where the values that two runs have left behind differ.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::value::{Object, Value};

/// The way to a value from one of the roots, and what each run has there.
#[derive(Clone, Debug, PartialEq)]
pub struct Contrast {
    pub root: usize,
    /// Such as `.items[2]`. It is empty for the root itself.
    pub path: String,
    pub values: [String; 2],
}

/// The difference that is nearest to a root. Objects must also be shared alike.
pub fn contrast(roots: impl IntoIterator<Item = [Value; 2]>) -> Option<Contrast> {
    let mut pending: VecDeque<_> =
        roots.into_iter().enumerate().map(|(root, pair)| (root, None, pair)).collect();
    // Each step of a path, with the step before it.
    let mut steps: Vec<(Option<usize>, String)> = Vec::new();
    let mut partners = [FxHashMap::default(), FxHashMap::default()];
    while let Some((root, last_step, pair)) = pending.pop_front() {
        let mut values = None;
        if !pair[0].looks_like(&pair[1]) {
            values = Some(pair.each_ref().map(Value::summary));
        } else if let [Value::Object(one), Value::Object(other)] = &pair {
            let addresses = [one, other].map(Rc::as_ptr);
            match [0, 1].map(|side| partners[side].insert(addresses[side], addresses[1 - side])) {
                [None, None] => match children(one, other) {
                    Some(children) => children.into_iter().for_each(|(step, pair)| {
                        steps.push((last_step, step));
                        pending.push_back((root, Some(steps.len() - 1), pair));
                    }),
                    None => values = Some(pair.each_ref().map(Value::summary)),
                },
                [Some(known), _] if known == addresses[1] => {}
                _ => values = Some([pair[0].summary(), format!("another {}", pair[1].summary())]),
            }
        }
        if let Some(values) = values {
            let way: Vec<_> = std::iter::successors(last_step, |&step| steps[step].0).collect();
            let path = way.into_iter().rev().map(|step| steps[step].1.as_str()).collect();
            return Some(Contrast { root, path, values });
        }
    }
    None
}

/// What two objects of one kind hold in the same places. `None` if they do not have the same places.
fn children(one: &Object, other: &Object) -> Option<Vec<(String, [Value; 2])>> {
    Some(match (one, other) {
        (Object::Array(one), Object::Array(other)) => {
            let (one, other) = (one.borrow(), other.borrow());
            if one.len() != other.len() {
                return None;
            }
            let pairs = one.iter().zip(other.iter()).enumerate();
            pairs.map(|(index, (one, other))| (format!("[{index}]"), [one.clone(), other.clone()])).collect()
        }
        (Object::Map(ours), Object::Map(theirs))
        | (Object::Instance { fields: ours, .. }, Object::Instance { fields: theirs, .. }) => {
            let (entries, is_map) = ([ours.borrow(), theirs.borrow()], matches!(one, Object::Map(_)));
            let keys: BTreeSet<_> = entries.iter().flat_map(|entries| entries.keys()).collect();
            let children = keys.iter().map(|&key| {
                let step = if is_map { format!("[{key:?}]") } else { format!(".{key}") };
                (step, entries.each_ref().map(|entries| entries.get(key).cloned().unwrap_or_default()))
            });
            let sizes = entries.each_ref().map(|entries| Value::Integer(entries.len() as i64));
            children.chain(is_map.then(|| (".size()".to_owned(), sizes))).collect()
        }
        (
            Object::Variant { enum_name, tag, payload, .. },
            Object::Variant { enum_name: other_name, tag: other_tag, payload: other, .. },
        ) => {
            if (enum_name, tag) != (other_name, other_tag) {
                return None;
            }
            vec![(".payload".to_owned(), [payload.borrow().clone(), other.borrow().clone()])]
        }
        (Object::Future { result, .. }, Object::Future { result: other, .. }) => {
            vec![(".result".to_owned(), [result.borrow().clone(), other.borrow().clone()])]
        }
        _ => Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::interpret::Argument;

    fn value(json: &str) -> Value {
        Value::from(&serde_json::from_str::<Argument>(json).unwrap())
    }

    #[test]
    fn the_way_to_a_difference_is_told() {
        let [one, other] = [1, 2].map(|n| value(&format!(r#"{{"$box": "A", "items": [0, {{"k": {n}}}]}}"#)));
        let found = contrast([[Value::Null, Value::Null], [one, other]]).unwrap();
        assert_eq!((found.root, found.path.as_str()), (1, r#".items[1]["k"]"#));
        assert_eq!(found.values, ["1", "2"]);
    }

    #[test]
    fn a_copy_is_not_the_object_itself() {
        let [shared, first, second] = ["[]"; 3].map(value);
        assert_eq!(contrast([[shared.clone(), first.clone()], [shared.clone(), first.clone()]]), None);
        assert_eq!(
            contrast([[shared.clone(), first], [shared, second]]).unwrap().values,
            ["[]", "another []"]
        );
    }
}
