//! The inputs that are one step simpler than a given one, the boldest first.

use super::input::Input;
use crate::run::interpret::Argument;

pub fn simpler(input: &Input) -> impl Iterator<Item = Input> {
    let without_variable = input.stand_ins.variables.keys().map(|name| {
        let mut simpler = input.clone();
        simpler.stand_ins.variables.remove(name);
        simpler
    });
    let without_result = input.stand_ins.results.keys().map(|name| {
        let mut simpler = input.clone();
        simpler.stand_ins.results.remove(name);
        simpler
    });
    let changed = input.values().into_iter().enumerate().flat_map(move |(position, value)| {
        simpler_values(value).into_iter().map(move |simpler| input.with(position, simpler))
    });
    without_variable.chain(without_result).chain(changed)
}

fn simpler_values(value: &Argument) -> Vec<Argument> {
    match value {
        Argument::Null | Argument::Bool(_) | Argument::Float(_) => {
            vec![Argument::Integer(0), Argument::Integer(1)]
        }
        &Argument::Integer(number) => {
            let rank = |number: i64| (number.unsigned_abs(), number < 0);
            let near = [0, 1, 2, 3, -1, number.wrapping_abs(), number / 2, number - number.signum()];
            near.into_iter().filter(|&other| rank(other) < rank(number)).map(Argument::Integer).collect()
        }
        Argument::String(text) => {
            let characters: Vec<_> = text.chars().collect();
            let shorter = cuts(&characters).map(String::from_iter);
            let plainer = (0..characters.len()).filter(|&at| characters[at] != 'a').map(|at| {
                characters
                    .iter()
                    .enumerate()
                    .map(|(other, &own)| if other == at { 'a' } else { own })
                    .collect()
            });
            shorter.chain(plainer).map(Argument::String).collect()
        }
        Argument::Array(elements) => cuts(elements).map(Argument::Array).collect(),
        Argument::Map(entries) => cuts(&Vec::from_iter(entries.clone()))
            .map(|rest| Argument::Map(rest.into_iter().collect()))
            .collect(),
        Argument::Box { class, fields } => cuts(&Vec::from_iter(fields.clone()))
            .map(|rest| Argument::Box { class: class.clone(), fields: rest.into_iter().collect() })
            .collect(),
    }
}

/// The items without all of them, then without a half, a quarter, and so on down to one.
fn cuts<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let lengths =
        std::iter::successors(Some(items.len()), |&length| (length > 1).then(|| length.div_ceil(2)));
    lengths.filter(|&length| length > 0).flat_map(move |length| {
        let without =
            move |start: usize| [&items[..start], &items[(start + length).min(items.len())..]].concat();
        (0..items.len()).step_by(length).map(without)
    })
}
