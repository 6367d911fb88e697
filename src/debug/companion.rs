//! The reference, kept at the moment that matches the debugged program's, and the step at which the two part.

use anyhow::{Context as _, Result};
use rustc_hash::FxHashSet;

use super::checkpoints::Run;
use super::debuggee::Debuggee;
use super::timeline::Timeline;
use crate::analysis::Analysis;
use crate::engine::runs::{self, Comparison, Party, Patience};
use crate::mir::{Op, Site};
use crate::places::Pairing;
use crate::run::explain::Cuts;
use crate::run::interpret::{FrameView, Inputs, Limits, Machine, Program};
use crate::run::lockstep::patience_after;

/// The two are compared before the user sees the first step, so that must not take long.
const MOST_STEPS_COMPARED: u64 = 200_000_000;

/// No reference takes so many times the steps of what was compiled from it.
const MOST_STEPS_FOR_ONE: u64 = 20;

pub struct Companion<'a> {
    /// What stands before its values.
    pub name: &'static str,
    program: &'a Program<'a>,
    timeline: Timeline<'a>,
    is_in_step: bool,
    /// Whether the debugged program has made the assignments that come before this instruction here, and none that follow.
    is_in_order: bool,
    does_part: bool,
    /// Whether its run has ended, and so cannot go on from where it is.
    is_spent: bool,
}

pub struct Parting {
    pub step: u64,
    pub message: String,
}

impl<'a> Companion<'a> {
    pub fn new(
        reference: Party<'_>,
        program: &'a Program<'a>,
        inputs: &'a Inputs,
        cuts: Cuts<'a>,
    ) -> Result<Self> {
        let timeline = Timeline::new(program, inputs, Some(cuts), drop);
        let timeline = timeline.with_context(|| format!("{} lacks the function to run", reference.name))?;
        let name = if reference.is_source() { "source" } else { "old" };
        Ok(Self {
            name,
            program,
            timeline,
            is_in_step: false,
            is_in_order: false,
            does_part: false,
            is_spent: false,
        })
    }

    /// Goes to the counterpart of the instruction that `ours` is at, in the same stretch of the run.
    pub fn follow(&mut self, ours: &Run<'_>) {
        let (stretch, limit) = (ours.trail.stretch, ours.machine.steps() * MOST_STEPS_FOR_ONE + 100_000);
        self.is_in_step = false;
        let Some((function, wanted, is_in_order)) = self.counterpart(ours.machine.frame()) else { return };
        self.is_in_order = is_in_order;
        if self.is_spent || self.timeline.now.trail.stretch >= stretch {
            self.timeline.rewind(|run| run.trail.stretch < stretch);
        }
        let is_there = |machine: &Machine<'_>, at| {
            at == stretch && (machine.frame().function(), machine.frame().site()) == (function, wanted)
        };
        let is_there_now = |Run { machine, trail }: &Run<'_>| is_there(machine, trail.stretch);
        self.is_spent = !is_there_now(&self.timeline.now)
            && self
                .timeline
                .advance(limit, |it, trail| trail.stretch > stretch || is_there(it, trail.stretch))
                .is_err();
        self.is_in_step = !self.is_spent && is_there_now(&self.timeline.now);
    }

    fn counterpart(&self, ours: FrameView<'_, '_>) -> Option<(usize, Site, bool)> {
        let (compiled, here) = (&ours.analysis().function, ours.site());
        let position = self.program.index.position(&compiled.name.node)?;
        let Analysis { function: reference, cfg, defs, .. } = self.program.functions[position];
        let pairing = Pairing::new(compiled, reference);
        let (partner, turn) =
            (pairing.partner(here)?.site, |site: Site| (cfg.rank(site.block), site.position));
        let assigned = FxHashSet::from_iter(reference.variables.keys().map(|&value| defs.origin(value)));
        let computed = compiled
            .insts_in(here.block)
            .filter(|(_, inst)| !matches!(inst.op, Op::Phi { .. } | Op::Copy { .. } | Op::Const(_)));
        let mut pairs = computed
            .filter_map(|(site, _)| Some((site, pairing.partner(site)?.site)))
            .filter(|&(_, theirs)| reference[theirs].dst.is_some_and(|dst| assigned.contains(&dst.id)));
        let is_in_order = pairs.all(|(site, theirs)| (site < here) == (turn(theirs) < turn(partner)));
        let mut rest = reference.insts_in(partner.block).skip(partner.position as usize);
        rest.find(|(_, inst)| !inst.op.is_phi()).map(|(site, _)| (position, site, is_in_order))
    }

    /// Whether a value that differs now is a sign of a fault. A compiler may also just reorder assignments.
    pub fn may_object(&self) -> bool {
        self.does_part && self.is_in_order
    }

    /// Its frame for the one of `ours` at `depth`. There is none if it has not come the same way.
    pub fn frame_for(&self, ours: &Machine<'_>, depth: usize) -> Option<FrameView<'_, 'a>> {
        let theirs = &self.timeline.now.machine;
        let frame = if depth == ours.depth() { theirs.frame() } else { theirs.frame_at(depth)? };
        let name = &ours.frame_at(depth)?.analysis().function.name.node;
        (self.is_in_step && frame.analysis().function.name.node == *name).then_some(frame)
    }

    /// Runs both ahead, with no effect performed. Gives what to tell the user too.
    pub fn find_parting(
        &mut self,
        debuggee: &Debuggee,
        reference: Party<'_>,
    ) -> Result<(Option<Parting>, String)> {
        let Debuggee { subject, inputs, .. } = debuggee;
        let (parties, name) = ([subject.party(), reference], reference.name);
        let patience = Patience { steps: Some(self.steps_to_allow(inputs)), depth: None };
        let comparison = runs::side_by_side(parties, patience, inputs, |_| Ok(()), || {})?;
        self.does_part = matches!(comparison, Comparison::Different { .. });
        Ok(match comparison {
            Comparison::Different { finding, step, .. } if finding.side == 0 => {
                let report = subject.report(&finding.diagnostic);
                (Some(Parting { step, message: finding.diagnostic.message }), report)
            }
            Comparison::Different { finding, .. } => (
                None,
                format!("the two differ, and the cause lies in {name}: {}\n", finding.diagnostic.message),
            ),
            Comparison::Same(agreement) => match agreement.source_stop {
                Some(error) => (None, format!("the MIR agrees with {name} until that stops: {error}\n")),
                None => (None, format!("on this run, the MIR agrees with {name}\n")),
            },
            Comparison::Unknown(finding) => (None, format!("{}\n", finding.diagnostic.message)),
            Comparison::NothingToRun(_) | Comparison::Unreadable(_) => {
                (None, format!("{}\n", runs::nothing_to_run().message))
            }
        })
    }

    /// MIR takes more steps than its source, so a limit that only the source gets past would make them differ.
    fn steps_to_allow(&self, inputs: &Inputs) -> u64 {
        let limits = Limits { steps: MOST_STEPS_COMPARED, ..Limits::DEFAULT };
        let Some(mut machine) = Machine::new(self.program, limits, inputs) else { return 0 };
        while machine.next_effect().is_ok() {}
        match machine.steps() {
            MOST_STEPS_COMPARED.. => MOST_STEPS_COMPARED,
            steps => patience_after(steps).min(Limits::DEFAULT.steps),
        }
    }
}
