//! Makes values from a function's own literals, and changes inputs at random or as a clue suggests.

use std::collections::BTreeMap;

use fastrand::Rng;
use indexmap::IndexSet;

use super::clues::Clue;
use super::input::{Input, kind};
use crate::analysis::{Analysis, ModuleIndex};
use crate::mir::{Constant, Kinds, Name, Op};
use crate::run::interpret::Argument;

const MOST_LITERALS: usize = 256;
const LONGEST_LITERAL: usize = 48;

/// What a value is made of when nothing is known of its use.
const USUAL: Kinds = Kinds::INTEGER.or(Kinds::STRING);
const WRITABLE: Kinds = Kinds::TESTABLE.or(Kinds::NULL).or(Kinds::ARRAY).or(Kinds::MAP).or(Kinds::BOX);

pub struct Mutator<'a> {
    random: Rng,
    index: &'a ModuleIndex,
    /// The function's own come first.
    integers: IndexSet<i64>,
    strings: IndexSet<String>,
    expected: Vec<Kinds>,
    /// The class of `me`.
    class: Option<Name>,
}

impl<'a> Mutator<'a> {
    /// `functions` are the one that is tried, and then those that it may call.
    pub fn new(functions: &[&Analysis], index: &'a ModuleIndex, expected: Vec<Kinds>) -> Self {
        let (mut integers, mut strings) = (IndexSet::from([1]), IndexSet::from(["a".to_owned()]));
        for (_, inst) in functions.iter().flat_map(|analysis| analysis.function.insts()) {
            if integers.len() + strings.len() == MOST_LITERALS {
                break;
            } else if let Op::Const(Constant::Integer(number)) = inst.op {
                integers.insert(number);
            } else if let Op::Const(Constant::String(text)) = &inst.op
                && text.len() <= LONGEST_LITERAL
            {
                strings.insert(text.to_string());
            }
        }
        let signature = index.function(&functions[0].function.name.node).filter(|it| it.takes_receiver());
        let class = signature.and_then(|it| it.method_parts()).map(|(class, ..)| class.into());
        Self { random: Rng::with_seed(0), index, integers, strings, expected, class }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.random.u32(..end as u32) as usize
    }

    pub fn learn(&mut self, integers: &[i64]) {
        for &number in integers {
            self.integers.shift_insert(0, number);
        }
    }

    pub fn fresh(&mut self) -> Input {
        Input {
            arguments: (0..self.expected.len()).map(|position| self.argument(position)).collect(),
            ..Input::default()
        }
    }

    pub fn mutate(&mut self, input: &mut Input) {
        let count = input.values().len();
        match self.below(12) {
            _ if count == 0 => {}
            0 if !input.arguments.is_empty() => {
                let position = self.below(input.arguments.len());
                input.arguments[position] = self.argument(position);
            }
            1 => {
                let [from, to] = [(); 2].map(|()| self.below(count));
                let copy = input.values()[from].clone();
                match (input.value_mut(to), copy) {
                    (Argument::String(text), Argument::String(piece)) => self.insert(text, &piece),
                    (Argument::Integer(number), Argument::String(text)) => {
                        *number = self.below(text.len() + 1) as i64
                    }
                    (Argument::Box { .. }, _) => {}
                    (value, copy) => *value = copy,
                }
            }
            _ => {
                let position = self.below(count);
                self.change(input.value_mut(position));
            }
        }
    }

    /// Changes one of the values that the clue may be about.
    pub fn follow(&mut self, clue: &Clue, input: &mut Input) {
        match clue {
            Clue::Compared(one, other) => {
                let (seen, wanted) = if self.random.bool() { (one, other) } else { (other, one) };
                self.meet(seen, wanted, input);
            }
            Clue::Sought(piece) => {
                if let Some(Argument::String(text)) = self.pick(input, |value| kind(value) == Kinds::STRING) {
                    self.insert(text, piece);
                }
            }
            Clue::Missing(class, key) => {
                let lacks_it = |value: &Argument| match (value, class) {
                    (Argument::Map(entries), None) => !entries.contains_key(key),
                    (Argument::Box { class: own, fields }, Some(class)) => {
                        own == class && !fields.contains_key(key)
                    }
                    _ => false,
                };
                if let Some(Argument::Map(entries) | Argument::Box { fields: entries, .. }) =
                    self.pick(input, lacks_it)
                {
                    entries.insert(key.clone(), self.value(USUAL, None));
                }
            }
            Clue::Misused(seen, kinds, class) => {
                if let Some(value) = self.pick(input, |value| value == seen) {
                    *value = self.value(*kinds, class.clone());
                }
            }
            Clue::NoObject(seen, field) => {
                let mut classes = self.index.declarations.classes.iter();
                let class =
                    classes.find(|(_, fields)| fields.contains(field)).map(|(class, _)| class.clone());
                if let Some(value) = self.pick(input, |value| value == seen) {
                    *value = self.value(Kinds::BOX, class);
                }
            }
            Clue::Variable(name) => {
                _ = input.stand_ins.variables.insert(name.clone(), self.value(Kinds::STRING, None))
            }
            Clue::Extern(name) => {
                _ = input.stand_ins.results.insert(name.to_string(), self.value(Kinds::INTEGER, None))
            }
        }
    }

    /// Tries to make what was `seen` in a comparison into what is `wanted`.
    fn meet(&mut self, seen: &Argument, wanted: &Argument, input: &mut Input) {
        match (seen, wanted) {
            (Argument::String(seen), Argument::String(wanted)) => {
                let holds_it =
                    |value: &Argument| matches!(value, Argument::String(text) if text.contains(seen));
                let Some(Argument::String(text)) = self.pick(input, holds_it) else { return };
                let places: Vec<_> = text.match_indices(seen).map(|(at, _)| at).collect();
                let at = if seen.is_empty() && self.random.bool() {
                    text.len()
                } else {
                    places[self.below(places.len())]
                };
                let replaced = if self.below(4) == 0 { 0 } else { seen.len() };
                text.replace_range(at..at + replaced, wanted);
            }
            (&Argument::Integer(seen), &Argument::Integer(wanted)) => {
                let (gap, is_exact) =
                    (wanted.wrapping_sub(seen).wrapping_add(self.random.i64(-1..=1)), self.random.bool());
                let fits = |value: &Argument| match is_exact {
                    true => *value == Argument::Integer(seen),
                    false => kind(value).may_be(USUAL.or(Kinds::ARRAY)),
                };
                match self.pick(input, fits) {
                    Some(Argument::Integer(number)) => *number = number.wrapping_add(gap),
                    Some(Argument::String(text)) => text.extend((0..gap.min(32)).map(|_| 'a')),
                    Some(Argument::Array(elements)) => elements.push(self.value(USUAL, None)),
                    Some(_) | None => {}
                }
            }
            (Argument::Null, Argument::Null) => {
                self.follow(&Clue::Misused(Argument::Null, USUAL, None), input)
            }
            _ => {
                if let Some(value) = self.pick(input, |value| value == seen) {
                    *value = wanted.clone();
                }
            }
        }
    }

    fn pick<'i>(
        &mut self,
        input: &'i mut Input,
        fits: impl Fn(&Argument) -> bool,
    ) -> Option<&'i mut Argument> {
        let values = input.values();
        let fitting: Vec<_> = (0..values.len()).filter(|&position| fits(values[position])).collect();
        if fitting.is_empty() { None } else { Some(input.value_mut(fitting[self.below(fitting.len())])) }
    }

    fn change(&mut self, value: &mut Argument) {
        let choice = self.below(8);
        match value {
            Argument::Integer(number) if choice < 4 => *number = number.wrapping_add(self.random.i64(-2..=2)),
            Argument::Integer(number) if choice < 7 => *number = self.integer(),
            Argument::String(text) if choice < 5 => {
                let piece = self.piece();
                self.insert(text, &piece);
            }
            Argument::String(text) if choice < 7 => {
                let start = text.floor_char_boundary(self.below(text.len() + 1));
                text.replace_range(
                    start..text.ceil_char_boundary((start + 1 + self.below(3)).min(text.len())),
                    "",
                );
            }
            Argument::Array(elements) if choice < 6 => elements.push(self.value(USUAL.or(Kinds::MAP), None)),
            Argument::Array(elements) => _ = elements.pop(),
            Argument::Map(entries) => _ = entries.insert(self.piece(), self.value(USUAL, None)),
            Argument::Box { .. } => {}
            Argument::Bool(truth) if choice < 6 => *truth = !*truth,
            Argument::Null
            | Argument::Bool(_)
            | Argument::Integer(_)
            | Argument::Float(_)
            | Argument::String(_) => {
                let kinds =
                    if self.random.bool() { kind(value).or(USUAL) } else { WRITABLE.without(Kinds::BOX) };
                *value = self.value(kinds, None);
            }
        }
    }

    fn insert(&mut self, text: &mut String, piece: &str) {
        let at = match self.below(4) {
            0 => 0,
            1 => text.len(),
            _ => text.floor_char_boundary(self.below(text.len() + 1)),
        };
        text.insert_str(at, piece);
    }

    fn argument(&mut self, position: usize) -> Argument {
        self.value(self.expected[position], if position == 0 { self.class.clone() } else { None })
    }

    fn value(&mut self, kinds: Kinds, class: Option<Name>) -> Argument {
        let mut each: Vec<_> = kinds.and(WRITABLE).each().collect();
        each.extend(kinds.and(USUAL).each().flat_map(|kind| [kind; 3]));
        match if each.is_empty() { Kinds::NULL } else { each[self.below(each.len())] } {
            Kinds::INTEGER => Argument::Integer(self.integer()),
            Kinds::STRING => Argument::String((0..self.below(5)).map(|_| self.piece()).collect()),
            Kinds::BOOL => Argument::Bool(self.random.bool()),
            Kinds::FLOAT => Argument::Float(self.random.i32(-4..8) as f64 / 2.0),
            Kinds::ARRAY => Argument::Array((0..self.below(4)).map(|_| self.value(USUAL, None)).collect()),
            Kinds::BOX if let Some(class) = class => Argument::Box { class, fields: BTreeMap::new() },
            Kinds::MAP | Kinds::BOX => Argument::Map(BTreeMap::new()),
            _ => Argument::Null,
        }
    }

    fn integer(&mut self) -> i64 {
        match self.below(8) {
            0..2 => 0,
            2..5 => self.random.i64(-2..10),
            5 => self.random.i64(0..200),
            _ => {
                let position = self.early(self.integers.len());
                self.integers[position].wrapping_add(self.random.i64(-1..=1) * self.random.i64(0..=1))
            }
        }
    }

    fn piece(&mut self) -> String {
        if self.below(5) == 0 {
            return ["a", "b", "1", "7", " ", "\"", "x"][self.below(7)].to_owned();
        }
        let position = self.early(self.strings.len());
        self.strings[position].clone()
    }

    /// A position that is more often near the start.
    fn early(&mut self, count: usize) -> usize {
        let end = if self.random.bool() { count.min(12) } else { count };
        self.below(end)
    }
}
