//! Runs both functions on one input, and says whether they differ.

use rustc_hash::FxHashSet;

use super::{Input, Witness};
use crate::analysis::Target;
use crate::mir::{Name, Op};
use crate::prove::sides::{Bools, Sides};
use crate::run::interpret::{
    Cause, Contrast, Effect, Ending, Event, Limits, Machine, Program, Value, contrast,
};
use crate::run::lockstep::Happening;

/// A run that makes a longer string is given up, so that a step has a bounded cost.
const LONGEST_STRING: usize = 64 << 10;
const DEEPEST_CALL: usize = 1000;

/// A compiler's output takes a few times the steps of its source. This many times, it does not end.
const PATIENCE: u64 = 1000;
const LEAST_PATIENCE: u64 = 100_000;
const MOST_PATIENCE: u64 = 50_000_000;

/// The reference module, and the same with one function replaced by its compiled form.
pub struct Pair<'a> {
    pub name: &'a Name,
    pub reference: Program<'a>,
    pub compiled: Program<'a>,
    /// The methods and externs that the reference's function calls.
    called: FxHashSet<&'a str>,
    is_entry: bool,
    bools: Bools,
}

/// The compiled function's side comes first.
#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    /// The first root is the result, and the others are the arguments.
    Values(Contrast),
    /// What each does next, as the predicate of a sentence.
    Deeds([String; 2]),
    /// The same, where the compiled function has a run-time error.
    Stop { deeds: [String; 2], is_at_operator: bool },
    /// The same, where it is still running.
    Endless([String; 2]),
}

pub enum Trial {
    /// They did the same until the reference ended, or had a run-time error.
    Agree {
        is_whole: bool,
        has_inputs: bool,
        /// Two objects that look the same may still be told apart.
        gives_object: bool,
    },
    Differ {
        witness: Witness,
        is_whole: bool,
    },
    Unclear,
}

/// Looks at both runs, step by step. The flag is set for the compiled side.
pub type Observer<'o> = &'o mut dyn FnMut(bool, &Machine<'_>, Event<'_>);

impl<'a> Pair<'a> {
    pub fn new(sides: &'a Sides<'a>) -> Self {
        let (Sides { module, position, .. }, [original, compiled]) = (sides, sides.analyses());
        let mut reached = module.reached_from([original, compiled]);
        reached.push(*position);
        let program = |analysis| {
            let mut functions = module.functions.clone();
            functions[*position] = analysis;
            Program::part(functions, module.index, &reached)
        };
        let name = &compiled.function.name.node;
        let called = original.targets.iter().filter_map(|(_, target)| {
            if let Target::Method { dispatch, .. } = target {
                Some(dispatch.name.as_str())
            } else if let Target::Function(callee) = target {
                callee.method_parts().map(|(_, method, _)| method)
            } else if let Target::Library { name, .. } = target {
                Some(name.as_str())
            } else {
                None
            }
        });
        Self {
            name,
            reference: program(original),
            compiled: program(compiled),
            called: called.collect(),
            is_entry: name == "main",
            bools: sides.bools,
        }
    }

    /// The limits under which the compiled function counts as endless, if the reference took these steps.
    pub fn patience(steps: u64) -> Limits {
        Limits { steps: (steps * PATIENCE).clamp(LEAST_PATIENCE, MOST_PATIENCE), depth: DEEPEST_CALL * 20 }
    }

    /// The trial, and what it has cost. A `hasty` one may take a slow function for an endless one.
    pub fn run(&self, input: &Input, steps: u64, is_hasty: bool, observer: Observer<'_>) -> (Trial, u64) {
        let inputs = input.for_machine(self.name);
        let start = |program| Machine::new(program, Limits { steps, depth: DEEPEST_CALL }, &inputs);
        let (Some(mut reference), Some(mut compiled)) = (start(&self.reference), start(&self.compiled))
        else {
            return (Trial::Unclear, 1);
        };
        let (mut effects, mut cost) = (Vec::new(), 0);
        observer(false, &reference, Event::Entered);
        let ending = loop {
            match advance(&mut reference, &mut cost, &mut |machine, event| observer(false, machine, event)) {
                Happening::Effect(effect) => effects.push(effect),
                Happening::End(ending) => break ending,
            }
        };
        let (steps, is_whole) = (reference.steps(), ending.halt().is_none());
        let has_inputs = reference.has_asked_outside() || !input.arguments.is_empty();
        let gives_object = matches!(&ending, Ending::Returned(Value::Object(_))) && !self.is_entry;
        let has_failed = ending.halt().is_some_and(|halt| matches!(halt.cause, Cause::Error(_)));
        compiled.limits = Self::patience(steps);
        if is_hasty {
            compiled.limits.steps = steps * 8 + 500;
        }

        let mut trial = if is_whole || has_failed {
            Trial::Agree { is_whole, has_inputs, gives_object }
        } else {
            Trial::Unclear
        };
        let ending = is_whole.then_some(Happening::End(ending));
        for wanted in effects.into_iter().map(Happening::Effect).chain(ending) {
            let got = advance(&mut compiled, &mut cost, &mut |machine, event| observer(true, machine, event));
            match self.compare([(&got, &compiled), (&wanted, &reference)]) {
                Ok(None) => continue,
                Ok(Some(difference)) if self.bools == Bools::AsIntegers && difference.is_only_of_bools() => {
                    trial = Trial::Unclear
                }
                Ok(Some(difference)) => {
                    trial = Trial::Differ {
                        witness: Witness {
                            input: input.clone(),
                            difference,
                            steps,
                            mend: Default::default(),
                        },
                        is_whole,
                    }
                }
                Err(Unclear) => trial = Trial::Unclear,
            }
            break;
        }
        if let Trial::Agree { has_inputs, .. } = &mut trial {
            *has_inputs |= compiled.has_asked_outside();
        }
        [reference, compiled].iter_mut().for_each(Machine::discard);
        (trial, cost)
    }

    fn compare(&self, sides: [(&Happening, &Machine<'_>); 2]) -> Result<Option<Difference>, Unclear> {
        let [(got, compiled), (wanted, reference)] = sides;
        let deeds = || [got, wanted].map(deed);
        match (got, wanted) {
            (Happening::Effect(got), Happening::Effect(wanted)) if got == wanted => Ok(None),
            // It may be how the compiler spells something else.
            (Happening::Effect(Effect::Extern(name, _)), _) if !self.called.contains(name.as_str()) => {
                Err(Unclear)
            }
            (Happening::End(Ending::Returned(got)), Happening::End(Ending::Returned(wanted))) => {
                // Of a program's result only the status is seen.
                let results = [got, wanted].map(|result| match self.is_entry {
                    true => Value::Integer(result.integral().unwrap_or(0)),
                    false => result.clone(),
                });
                let arguments = compiled.given_arguments().iter().zip(reference.given_arguments());
                let arguments = arguments.map(|(got, wanted)| [got.clone(), wanted.clone()]);
                Ok(contrast([results].into_iter().chain(arguments)).map(Difference::Values))
            }
            (Happening::End(Ending::Exited(got)), Happening::End(Ending::Exited(wanted)))
                if got == wanted =>
            {
                Ok(None)
            }
            (Happening::End(Ending::Halted(halt)), _) => {
                let op = compiled.frame().inst().map(|inst| &inst.op);
                let is_called_by_both = || {
                    let Some(Op::Call { callee, .. }) = op else { return false };
                    compiled.depth() > 0
                        || callee.name().is_some_and(|it| self.called.contains(it.node.as_str()))
                };
                match &halt.cause {
                    Cause::Error(message) => {
                        let is_operator = !matches!(op, Some(Op::Call { .. } | Op::FieldSet { .. }));
                        let is_at_operator = is_operator && !message.contains("division");
                        Ok(Some(Difference::Stop { deeds: deeds(), is_at_operator }))
                    }
                    Cause::NoMethod(_) if is_called_by_both() && self.has_method_anywhere(compiled) => {
                        Ok(Some(Difference::Stop { deeds: deeds(), is_at_operator: false }))
                    }
                    Cause::StepLimit(_) | Cause::DepthLimit(_) if halt.steps > reference.steps() * 8 => {
                        Ok(Some(Difference::Endless(deeds())))
                    }
                    Cause::NoMethod(_)
                    | Cause::StepLimit(_)
                    | Cause::DepthLimit(_)
                    | Cause::Unknown(_)
                    | Cause::Exhausted(_)
                    | Cause::Fault(_)
                    | Cause::NeedsRuntime(_)
                    | Cause::StackFull => Err(Unclear),
                }
            }
            _ => Ok(Some(Difference::Deeds(deeds()))),
        }
    }

    /// A method that we know of no receiver may be one that only the VM has.
    fn has_method_anywhere(&self, stopped: &Machine<'_>) -> bool {
        let target = stopped.frame().analysis().targets.get(stopped.frame().site());
        matches!(target, Some(Target::Method { dispatch, .. }) if dispatch.builtins.len() + dispatch.overrides.len() > 0)
    }
}

impl Difference {
    fn is_only_of_bools(&self) -> bool {
        let (Difference::Values(Contrast { values: both, .. })
        | Difference::Deeds(both)
        | Difference::Stop { deeds: both, .. }
        | Difference::Endless(both)) = self;
        let [one, other] = both.each_ref().map(|text| text.replace("true", "1").replace("false", "0"));
        one == other
    }
}

struct Unclear;

fn deed(happening: &Happening) -> String {
    if let Happening::End(Ending::Returned(result)) = happening {
        return format!("returns {}", result.summary());
    }
    happening.to_string()
}

fn advance(
    machine: &mut Machine<'_>,
    cost: &mut u64,
    observe: &mut dyn FnMut(&Machine<'_>, Event<'_>),
) -> Happening {
    loop {
        *cost += 1;
        let event = match machine.step() {
            Ok(event) => event,
            Err(ending) => return Happening::End(ending),
        };
        observe(machine, event);
        if matches!(event, Event::Ran)
            && let (_, Value::String(text)) = machine.frame().finished()
        {
            *cost += text.len() as u64 / 256;
            if text.len() > LONGEST_STRING {
                return Happening::End(machine.halt(Cause::Exhausted("a string is too long")));
            }
        }
        if let Some(effect) = machine.take_effect() {
            return Happening::Effect(effect);
        }
    }
}
