//! Gates over a SAT solver. This is the only file that knows which solver that is.

use std::ops::Not;

use batsat::{Callbacks, ClauseKind, SolverInterface, lbool};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(batsat::Lit);

/// Stops a search after so many conflicts.
struct Patience(u64);

pub struct Circuit {
    solver: batsat::Solver<Patience>,
    pub always: Bit,
    choices: FxHashMap<[Bit; 3], Bit>,
    clause: Vec<batsat::Lit>,
    /// The steps that have been counted.
    counted: u64,
    clauses: u64,
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Callbacks for Patience {
    fn on_new_clause(&mut self, _: &[batsat::Lit], kind: ClauseKind) {
        self.0 = self.0.saturating_sub(matches!(kind, ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

impl Circuit {
    pub fn new() -> Self {
        let mut solver = batsat::Solver::new(batsat::SolverOpts::default(), Patience(0));
        let always = batsat::Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![always]);
        Self {
            solver,
            always: Bit(always),
            choices: FxHashMap::default(),
            clause: Vec::new(),
            counted: 0,
            clauses: 0,
        }
    }

    pub fn fresh(&mut self) -> Bit {
        Bit(batsat::Lit::new(self.solver.new_var_default(), true))
    }

    pub fn bits(&self) -> u64 {
        self.solver.num_vars().into()
    }

    pub fn constant(&self, truth: bool) -> Bit {
        if truth { self.always } else { !self.always }
    }

    /// Requires one of the bits to be set.
    pub fn require(&mut self, bits: impl IntoIterator<Item = Bit>) {
        self.clause.clear();
        self.clause.extend(bits.into_iter().map(|bit| bit.0));
        self.solver.add_clause_reuse(&mut self.clause);
        self.clauses += 1;
    }

    pub fn require_equal(&mut self, condition: Bit, one: Bit, other: Bit) {
        if one != other && condition != !self.always {
            self.require([!condition, !one, other]);
            self.require([!condition, one, !other]);
        }
    }

    pub fn choice(&mut self, condition: Bit, first: Bit, second: Bit) -> Bit {
        let (always, never) = (self.always, !self.always);
        let known = |bit: Bit, truth: Bit| match bit {
            _ if bit == condition => truth,
            _ if bit == !condition => !truth,
            _ => bit,
        };
        let (first, second) = (known(first, always), known(second, never));
        match (first, second) {
            _ if condition == always || first == second => return first,
            _ if condition == never => return second,
            _ if (first, second) == (always, never) => return condition,
            _ if (first, second) == (never, always) => return !condition,
            _ => {}
        }
        if let Some(&bit) = self.choices.get(&[condition, first, second]) {
            return bit;
        }
        let bit = self.fresh();
        self.require_equal(condition, bit, first);
        self.require_equal(!condition, bit, second);
        if first != !second {
            // These follow from the others, and let the solver see that without trying the condition.
            self.require([!first, !second, bit]);
            self.require([first, second, !bit]);
        }
        self.choices.insert([condition, first, second], bit);
        bit
    }

    pub fn and(&mut self, one: Bit, other: Bit) -> Bit {
        self.choice(one.min(other), one.max(other), !self.always)
    }

    pub fn or(&mut self, one: Bit, other: Bit) -> Bit {
        !self.and(!one, !other)
    }

    pub fn xor(&mut self, one: Bit, other: Bit) -> Bit {
        self.choice(one.min(other), !one.max(other), one.max(other))
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut bits: Vec<_> = bits.into_iter().filter(|&bit| bit != self.always).collect();
        bits.sort_unstable();
        bits.dedup();
        if bits.len() <= 2 || bits.contains(&!self.always) {
            return bits.into_iter().fold(self.always, |all, bit| self.and(all, bit));
        }
        let all = self.fresh();
        bits.iter().for_each(|&bit| self.require([!all, bit]));
        self.require(bits.iter().map(|&bit| !bit).chain([all]));
        all
    }

    /// Whether the bits can all be set. `None` if that is not known after so many conflicts.
    pub fn solve(&mut self, bits: &[Bit], conflicts: u64) -> Option<bool> {
        self.solver.cb_mut().0 = conflicts;
        let answer = self.solver.solve_limited(&bits.iter().map(|bit| bit.0).collect::<Vec<_>>());
        [(lbool::TRUE, true), (lbool::FALSE, false)].into_iter().find(|it| it.0 == answer).map(|it| it.1)
    }

    /// Its value in the last solution. One that has been made since is not set.
    pub fn is_set(&self, bit: Bit) -> bool {
        let value = self.solver.get_model().get(bit.0.var().idx() as usize);
        value.is_some_and(|&value| (value == lbool::TRUE) == bit.0.sign())
    }

    /// The work done since this was last asked.
    pub fn take_steps(&mut self) -> u64 {
        let total = self.clauses * 2 + self.solver.num_propagations();
        total - std::mem::replace(&mut self.counted, total)
    }
}
