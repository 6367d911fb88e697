//! Finds a way round a loop that, once taken, is taken for ever.
//!
//! Every branch on such a way must come out the same on each turn, so its condition may read only
//! what *rests*: values that this way leaves unchanged. A branch whose arms meet again inside the
//! loop is stepped over, unless a condition turns out to need a PHI at the meeting. Whatever is not
//! understood counts as moving, so that the search errs towards silence.

mod constants;
mod example;
mod facts;
mod scope;
mod terms;
mod way;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::{Builtin, Function as BuiltinFunction};
use super::{Analysis, Sources, Target};
use crate::mir::{BlockIdx, Op, ValueId};
use constants::truth;
use facts::Facts;
use scope::Scope;
use terms::Terms;
use way::Test;

pub use scope::Calls;
pub use way::{Way, step_from_start, values_read, variables_read};

/// The most blocks on a way, those that are stepped over apart. It bounds the recursion.
const MAX_LENGTH: usize = 200;
/// How many of the blocks that lead to a loop are searched for tests that it may count on.
const MAX_GUARDS: usize = 32;
/// The steps that one loop may take, and that a function may take for each of its values.
const LOOP_FUEL: usize = 20_000;
const FUEL_PER_VALUE: usize = 16;

/// At most one way for each loop. A loop that is meant to go on for ever has none.
pub fn ways(sources: &Sources<'_>, calls: Calls) -> Vec<Way> {
    let mut fuel = LOOP_FUEL + FUEL_PER_VALUE * sources.analysis.defs.count();
    let mut ways = Vec::new();
    for &header in sources.analysis.loops.headers() {
        let granted = fuel.min(LOOP_FUEL);
        let scope = Scope::new(sources, header, calls, granted);
        let mut search = Search {
            analysis: sources.analysis,
            scope: &scope,
            may_rest: FxHashMap::default(),
            needed_merges: FxHashSet::default(),
            way: Way::default(),
        };
        if search.leave(header) {
            ways.push(search.way);
        }
        fuel -= granted - scope.fuel_left();
    }
    ways
}

struct Search<'a> {
    analysis: &'a Analysis,
    scope: &'a Scope<'a>,
    may_rest: FxHashMap<ValueId, bool>,
    /// The blocks whose PHIs a condition has needed, when the edge into them was not known.
    needed_merges: FxHashSet<BlockIdx>,
    way: Way,
}

impl Search<'_> {
    /// Each of these three tells whether it could complete the way, and if not leaves it as it was.
    fn enter(&mut self, block: BlockIdx, from: Option<BlockIdx>) -> bool {
        if self.way.came_from.contains_key(&block) || !self.analysis.loops.contains(self.scope.header, block)
        {
            return false;
        }
        self.way.came_from.insert(block, from);
        let is_complete = if block == self.scope.header { self.is_endless() } else { self.leave(block) };
        if !is_complete {
            self.way.came_from.remove(&block);
        }
        is_complete
    }

    fn leave(&mut self, block: BlockIdx) -> bool {
        if self.scope.step().is_none() || self.way.blocks.len() >= MAX_LENGTH || self.may_stop(block) {
            return false;
        }
        self.way.blocks.push(block);
        let is_ours = self.analysis.loops.innermost(block) == Some(self.scope.header);
        let is_complete = if !is_ours {
            self.meeting(block).is_some_and(|meeting| self.enter(meeting, None))
        } else if let &[next] = self.successors(block) {
            self.enter(next, Some(block))
        } else {
            let meeting = self.meeting(block);
            meeting.is_some_and(|meeting| self.enter(meeting, None))
                || meeting.is_none_or(|meeting| self.needed_merges.contains(&meeting))
                    && self.take_an_arm(block)
        };
        if !is_complete {
            self.way.blocks.pop();
        }
        is_complete
    }

    fn take_an_arm(&mut self, block: BlockIdx) -> bool {
        let Some((site, cond, arms)) = self.analysis.branch(block) else { return false };
        if !self.scope.may_rest(cond, &mut self.may_rest, 0) {
            return false;
        }
        for (outcome, arm, other) in [(true, arms[0], arms[1]), (false, arms[1], arms[0])] {
            let is_exit = self.leads_out(other);
            self.way.tests.push(Test { site, cond, outcome, is_exit });
            if self.enter(arm, Some(block)) {
                return true;
            }
            self.way.tests.pop();
        }
        false
    }

    fn is_endless(&mut self) -> bool {
        let mut terms = Terms::new(self.scope, &self.way);
        let mut facts = Facts::default();
        let is_repeatable =
            self.way.tests.iter().all(|test| {
                terms.of(test.cond).is_some_and(|term| facts.assume(&terms, &term, test.outcome))
            });
        let is_endless = is_repeatable && facts.can_hold(&terms) && self.is_meant_to_end();
        let is_endless = is_endless && (self.scope.calls == Calls::Rest || self.has_example(&mut terms));
        self.needed_merges.extend(terms.unknown_merges);
        is_endless
    }

    fn has_example(&self, terms: &mut Terms<'_>) -> bool {
        let Analysis { cfg, dominators, .. } = self.analysis;
        let tests = self.way.tests.iter().filter_map(|test| Some((terms.of(test.cond)?, test.outcome)));
        let tests: Vec<_> = tests.collect();
        let guard = |block: BlockIdx| {
            let &[before] = cfg.predecessors(block) else { return None };
            let (_, cond, arms) = self.analysis.branch(before).filter(|(.., arms)| arms[0] != arms[1])?;
            Some((terms.of(cond)?, arms[0] == block))
        };
        let guards: Vec<_> = dominators.chain(self.scope.header).take(MAX_GUARDS).filter_map(guard).collect();
        example::exists(terms, &tests, &guards)
    }

    /// Under `loop(true)`, an exit counts only if it tests a variable of the loop.
    fn is_meant_to_end(&self) -> bool {
        let (analysis, header) = (self.analysis, self.scope.header);
        let first_branch = self.way.blocks.iter().find_map(|&block| analysis.branch(block));
        self.way.tests.iter().filter(|test| test.is_exit).any(|test| {
            variables_read(analysis, header, test.cond).next().is_some()
                || first_branch.is_some_and(|(site, ..)| site == test.site)
                    && !self.is_literally_true(test.cond)
        })
    }

    /// `1 == 1`, which people write for `true`.
    fn is_literally_true(&self, cond: ValueId) -> bool {
        let sources = self.scope.sources;
        let Some((_, Op::Compare { lhs, rhs, .. })) = sources.definition(cond) else { return false };
        sources.are_same(lhs.id, rhs.id) && sources.constant(lhs.id).and_then(truth) == Some(true)
    }

    /// The successors, without an arm that a constant rules out.
    fn successors(&self, block: BlockIdx) -> &[BlockIdx] {
        let all = self.analysis.cfg.successors(block);
        let taken = self.analysis.branch(block).and_then(|(_, cond, arms)| {
            let arm = arms[usize::from(!truth(self.scope.sources.constant(cond)?)?)];
            all.iter().find(|&&next| next == arm)
        });
        taken.map_or(all, std::slice::from_ref)
    }

    fn leads_out(&self, mut block: BlockIdx) -> bool {
        while self.analysis.loops.contains(self.scope.header, block) && !self.may_stop(block) {
            let (&[next], Some(())) = (self.successors(block), self.scope.step()) else { return false };
            if self.analysis.cfg.rank(next) <= self.analysis.cfg.rank(block)
                && self.analysis.loops.is_header(next)
            {
                return false;
            }
            block = next;
        }
        true
    }

    /// The block of this loop where all paths from `start` meet, unless one may leave the loop first.
    fn meeting(&self, start: BlockIdx) -> Option<BlockIdx> {
        let (loops, header) = (&self.analysis.loops, self.scope.header);
        let is_ours = |block| loops.innermost(block) == Some(header);
        let (mut seen, mut frontier) = (FxHashSet::default(), BinaryHeap::new());
        let mut block = start;
        loop {
            self.scope.step()?;
            for &next in self.successors(block) {
                if !loops.contains(header, next) || self.may_stop(next) {
                    return None;
                }
                if (next != start || next == header) && seen.insert(next) {
                    // Inner loops go first, and the header, which ends the turn, last.
                    frontier.push(Reverse((
                        next == header,
                        is_ours(next),
                        self.analysis.cfg.rank(next),
                        next,
                    )));
                }
            }
            Reverse((.., block)) = frontier.pop()?;
            if frontier.is_empty() && is_ours(block) {
                return Some(block);
            }
        }
    }

    /// Whether the block calls something that ends the program.
    fn may_stop(&self, block: BlockIdx) -> bool {
        use BuiltinFunction::{Exit, ExitWith, Panic, PanicWith};
        self.analysis.targets.in_block(block).any(|target| {
            self.scope.step().is_none()
                || matches!(target, Target::Builtin(Builtin::Function(Exit | ExitWith | Panic | PanicWith)))
        })
    }
}
