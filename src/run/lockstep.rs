//! Runs two programs side by side, up to the first difference in what they do.

use std::fmt;

use super::interpret::{Cause, Contrast, Effect, Ending, Halt, Machine, Value, contrast};

/// How many steps one program takes before the other has its turn.
const SLICE: u64 = 1 << 20;

/// A compiler's output takes a few times the steps of its source. This many times, it is lost.
const PATIENCE: u64 = 1000;
const LEAST_PATIENCE: u64 = 10_000_000;

/// A program that is stopped before it has had this many times the steps of the other may only be slower.
const USUAL_LAG: u64 = 20;

/// How many steps MIR may take, where its source has taken `steps`.
pub fn patience_after(steps: u64) -> u64 {
    steps.saturating_mul(PATIENCE).max(LEAST_PATIENCE)
}

/// The next thing that can be seen of a program.
pub enum Happening {
    Effect(Effect),
    End(Ending),
}

pub enum Verdict {
    Same(Ending),
    /// The source has stopped with this run-time error, which leaves the MIR free. That has been run to its end.
    Free(Box<Halt>, Ending),
    Different([Happening; 2]),
    /// The program on this side stopped for a reason that says nothing about it.
    Unknown(usize, Box<Halt>),
}

pub struct Lockstep<'a> {
    pub machines: [Machine<'a>; 2],
    /// For each side, whether it runs a source.
    pub is_source: [bool; 2],
    /// Whether a program that lags far behind the other counts as having reached its limit of steps.
    pub is_impatient: bool,
    /// Whether they run a function whose caller would see its whole result, and its arguments as it leaves them.
    pub is_call: bool,
}

impl Lockstep<'_> {
    /// `agreed` gets each effect that both programs have had, and those of MIR that its source has left free.
    pub fn run<E>(&mut self, mut agreed: impl FnMut(&Effect) -> Result<(), E>) -> Result<Verdict, E> {
        let limit = self.machines[0].limits.steps;
        loop {
            match self.advance(limit) {
                [Happening::Effect(ours), Happening::Effect(theirs)] if ours == theirs => agreed(&ours)?,
                [Happening::End(Ending::Halted(stop)), other] if self.frees(0, &stop, &other) => {
                    return self.run_alone(1, stop, other, limit, agreed);
                }
                [other, Happening::End(Ending::Halted(stop))] if self.frees(1, &stop, &other) => {
                    return self.run_alone(0, stop, other, limit, agreed);
                }
                happenings => return Ok(self.judge(happenings, limit)),
            }
        }
    }

    /// Whether `stop` is a run-time error of a source on `side`, which its MIR does not share.
    fn frees(&self, side: usize, stop: &Halt, other: &Happening) -> bool {
        let is_shared = other.halt().is_some_and(|halt| halt.cause.message() == stop.cause.message());
        self.is_source[side]
            && !self.is_source[1 - side]
            && matches!(stop.cause, Cause::Error(_))
            && !is_shared
    }

    fn run_alone<E>(
        &mut self,
        side: usize,
        stop: Box<Halt>,
        mut next: Happening,
        limit: u64,
        mut perform: impl FnMut(&Effect) -> Result<(), E>,
    ) -> Result<Verdict, E> {
        let machine = &mut self.machines[side];
        machine.limits.steps = limit;
        loop {
            match next {
                Happening::Effect(effect) => perform(&effect)?,
                Happening::End(Ending::Halted(halt)) if !halt.cause.is_run_time_error() => {
                    return Ok(Verdict::Unknown(side, halt));
                }
                Happening::End(ending) => return Ok(Verdict::Free(stop, ending)),
            }
            next = machine.next_effect().map_or_else(Happening::End, Happening::Effect);
        }
    }

    fn advance(&mut self, limit: u64) -> [Happening; 2] {
        let mut found: [Option<Happening>; 2] = [None, None];
        loop {
            for side in [1, 0] {
                if found[side].is_some() {
                    continue;
                }
                let mut limit = limit;
                if self.is_impatient && found[1 - side].is_some() {
                    limit = limit.min(patience_after(self.machines[1 - side].steps()));
                }
                let machine = &mut self.machines[side];
                machine.limits.steps = limit.min(machine.steps() + SLICE);
                let happening = machine.next_effect().map_or_else(Happening::End, Happening::Effect);
                if !happening.is_still_running() || machine.steps() >= limit {
                    found[side] = Some(happening);
                }
            }
            if let [Some(_), Some(_)] = found {
                return found.map(|happening| happening.expect("both have been found"));
            }
        }
    }

    fn judge(&mut self, happenings: [Happening; 2], limit: u64) -> Verdict {
        let Some(side) = (0..2).find(|&side| self.is_inconclusive(&happenings, side, limit)) else {
            let has_returned =
                happenings.each_ref().map(|it| matches!(it, Happening::End(Ending::Returned(_))));
            if self.contrast(&happenings).is_some() || self.is_call && has_returned[0] != has_returned[1] {
                return Verdict::Different(happenings);
            }
            return match happenings {
                [Happening::End(ours), Happening::End(theirs)] if end_alike(&ours, &theirs) => {
                    Verdict::Same(ours)
                }
                happenings => Verdict::Different(happenings),
            };
        };
        match happenings.into_iter().nth(side) {
            Some(Happening::End(Ending::Halted(halt))) => Verdict::Unknown(side, halt),
            _ => unreachable!("only a halt is inconclusive"),
        }
    }

    /// Where two calls that have returned differ. The first root is the result, and the others are the arguments.
    pub fn contrast(&self, happenings: &[Happening; 2]) -> Option<Contrast> {
        let ([Happening::End(Ending::Returned(ours)), Happening::End(Ending::Returned(theirs))], true) =
            (happenings, self.is_call)
        else {
            return None;
        };
        let arguments = self.machines[0].given_arguments().iter().zip(self.machines[1].given_arguments());
        contrast(
            [(ours, theirs)]
                .into_iter()
                .chain(arguments)
                .map(|(ours, theirs)| [ours.clone(), theirs.clone()]),
        )
    }

    fn is_inconclusive(&mut self, happenings: &[Happening; 2], side: usize, limit: u64) -> bool {
        let (Some(halt), other) = (happenings[side].halt(), &happenings[1 - side]) else { return false };
        let is_cut_short = |halt: &Halt| !halt.cause.is_run_time_error();
        match halt.cause {
            Cause::Error(_) => false,
            Cause::Unknown(_) | Cause::NeedsRuntime(_) | Cause::Exhausted(_) => true,
            // The VM has methods that we lack, unless the other side has got past the same call.
            Cause::NoMethod(_) => self.is_source[side] || other.halt().is_some(),
            Cause::StepLimit(steps) if steps / USUAL_LAG < self.machines[1 - side].steps() => true,
            // Of two programs that never end, one is bound to be the slower.
            Cause::StepLimit(steps) if steps == limit && matches!(other, Happening::Effect(_)) => {
                let machine = &mut self.machines[1 - side];
                machine.limits.steps = limit;
                let ending = std::iter::repeat_with(|| machine.next_effect()).find_map(Result::err);
                ending.as_ref().and_then(Ending::halt).is_some_and(is_cut_short)
            }
            Cause::Fault(_) | Cause::StepLimit(_) | Cause::DepthLimit(_) | Cause::StackFull => {
                other.halt().is_some_and(is_cut_short)
            }
        }
    }
}

fn end_alike(ours: &Ending, theirs: &Ending) -> bool {
    match (ours, theirs) {
        (Ending::Halted(ours), Ending::Halted(theirs)) => ours.cause.message() == theirs.cause.message(),
        (Ending::Halted(_), _) | (_, Ending::Halted(_)) => false,
        (Ending::Returned(ours), Ending::Returned(theirs)) if ours.kind() == theirs.kind() => {
            ours.looks_like(theirs)
        }
        _ => ours.status() == theirs.status(),
    }
}

impl Happening {
    pub fn halt(&self) -> Option<&Halt> {
        if let Happening::End(ending) = self { ending.halt() } else { None }
    }

    pub fn is_still_running(&self) -> bool {
        self.halt().is_some_and(|halt| matches!(halt.cause, Cause::StepLimit(_)))
    }
}

/// The predicate of a sentence about the program.
impl fmt::Display for Happening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Happening::Effect(effect) => effect.fmt(f),
            Happening::End(Ending::Returned(Value::Null)) => f.write_str("ends"),
            Happening::End(Ending::Returned(result)) => {
                write!(f, "ends with the result {}", result.summary())
            }
            Happening::End(Ending::Exited(status)) => write!(f, "exits with status {status}"),
            Happening::End(Ending::Halted(halt)) if self.is_still_running() => {
                write!(f, "is still running after {} steps", halt.steps)
            }
            Happening::End(Ending::Halted(halt)) => write!(f, "stops ({})", halt.cause.message()),
        }
    }
}
