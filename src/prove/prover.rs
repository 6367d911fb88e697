//! Takes one pair of functions through ever dearer attempts to prove it, and to refute it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::Verdict;
use super::behaviour::Outline;
use super::budget::Budget;
use super::cache::Cache;
use super::callees::Callees;
use super::judge::Effort;
use super::module::Module;
use super::obstacle::{Obstacle, Side};
use super::proof::{Attempt, attempt};
use super::witness::{Input, Pair, Search, Trial, solved_integers};
use crate::analysis::Analysis;
use crate::mir::{Declarations, Function, Op};

/// The steps of each stage. Those of the first grow with the function, so that only the solver's work is cut short.
const TERM_STEPS_FOR_A_VALUE: u64 = 2000;
const STRUCTURE_STEPS: u64 = 3_000_000;
const ARITHMETIC_STEPS: u64 = 6_000_000;
const SEED_STEPS: u64 = 2_000_000;
const SHORT_SEARCH_STEPS: u64 = 150_000;
const LONG_SEARCH_STEPS: u64 = 3_000_000;

/// The most steps for which a function without inputs is run.
const WHOLE_RUN_STEPS: u64 = 2_000_000;

pub struct Prover<'a> {
    pub(super) callees: Callees<'a>,
    /// Those of the compiled module.
    declarations: &'a Declarations,
    cache: &'a Cache,
}

impl<'a> Prover<'a> {
    pub fn new(reference: &'a Module<'a>, compiled: &'a Declarations, cache: &'a Cache) -> Self {
        Self { callees: Callees::new(reference), declarations: compiled, cache }
    }

    /// The verdict on a valid function, against the reference's at `position`. `None` once it is not wanted.
    pub fn verdict(
        &self,
        position: usize,
        compiled: &Arc<Function>,
        is_wanted: &dyn Fn() -> bool,
    ) -> Option<Verdict> {
        let module = self.callees.reference;
        let Some(reference) = module.valid[position] else {
            return Some(Verdict::Unknown(Obstacle::Invalid(Side::Reference)));
        };
        if let Some(obstacle) = self.other_table(compiled) {
            return Some(Verdict::Unknown(obstacle));
        }
        let analyses = [reference, &self.analysed(compiled)];
        let own_key = self.own_key(position, analyses);
        if let Some(verdict) = self.cache.get(own_key) {
            return Some(verdict);
        }
        let outline = |side, analysis| Outline::new(side, analysis, &self.callees);
        let outlines = outline(Side::Reference, analyses[0])
            .and_then(|it| Ok([it, outline(Side::Compiled, analyses[1])?]));
        let mut case = Case { prover: self, position, analyses, outlines, first: None, is_wanted };
        let (key, verdict) = match case.prove_cheaply() {
            Ok(()) => (own_key, Verdict::Proved),
            Err(obstacle) => {
                // A run depends on all that it calls.
                let reached = module.reached_from(analyses);
                let callees: Vec<_> = reached.iter().map(|&callee| module.fingerprint(callee)).collect();
                let key = hash((own_key, callees, &module.index.declarations.classes));
                (key, self.cache.get(key).unwrap_or_else(|| case.decide(obstacle, &reached)))
            }
        };
        is_wanted().then(|| {
            self.cache.insert(key, verdict.clone());
            verdict
        })
    }

    /// A compiled function, as it would be among the reference's.
    pub fn analysed(&self, compiled: &Arc<Function>) -> Analysis {
        Analysis::new(Arc::clone(compiled), self.callees.reference.index)
    }

    fn other_table(&self, compiled: &Function) -> Option<Obstacle> {
        let tables = [&self.callees.reference.index.declarations.tables, &self.declarations.tables];
        compiled.insts().find_map(|(site, inst)| {
            let Op::StaticLoad { symbol, .. } = &inst.op else { return None };
            (tables[0].get(&symbol.node) != tables[1].get(&symbol.node))
                .then(|| Obstacle::Table(site, symbol.node.clone()))
        })
    }

    /// All that a proof looks at: the two functions, and what it takes for granted of their callees.
    fn own_key(&self, position: usize, analyses: [&Analysis; 2]) -> u64 {
        let module = self.callees.reference;
        let callees = analyses.into_iter().flat_map(|analysis| module.called_by(analysis)).map(|callee| {
            let name = &module.functions[callee].function.name.node;
            let body = self.callees.inlined(name).map(|it| (module.fingerprint(callee), &it.targets));
            (self.callees.of_function(name), body)
        });
        let fingerprints = (module.fingerprint(position), analyses[1].function.fingerprint());
        hash((fingerprints, analyses.map(|it| &it.targets), callees.collect::<Vec<_>>()))
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

struct Case<'a> {
    prover: &'a Prover<'a>,
    position: usize,
    analyses: [&'a Analysis; 2],
    outlines: Result<[Outline<'a>; 2], Obstacle>,
    /// What the first attempt has left for the others.
    first: Option<Attempt>,
    is_wanted: &'a dyn Fn() -> bool,
}

impl Case<'_> {
    fn prove_cheaply(&mut self) -> Result<(), Obstacle> {
        let values: usize = self.analyses.iter().map(|analysis| analysis.defs.count() + 16).sum();
        self.first = Some(self.attempt(Effort::Terms, values as u64 * TERM_STEPS_FOR_A_VALUE)?);
        self.first.as_ref().and_then(|first| first.obstacle.clone()).map_or(Ok(()), Err)
    }

    fn decide(&mut self, mut obstacle: Obstacle, reached: &[usize]) -> Verdict {
        let module = self.prover.callees.reference;
        let pair = Pair::new(module, self.position, self.analyses[1]);
        if self.is_proved(Effort::Structure, STRUCTURE_STEPS, &mut obstacle) {
            return Verdict::Proved;
        }
        let mut has_inputs = true;
        if self.analyses[0].function.params.is_empty() {
            match pair.run(&Input::default(), WHOLE_RUN_STEPS, false, &mut |_, _, _| {}) {
                (Trial::Agree { is_general: true, .. }, _) => return Verdict::Proved,
                (Trial::Differ { witness, .. }, _) => return Verdict::Differs(witness.into()),
                (Trial::Agree { .. }, _) => {}
                (Trial::Unclear, _) => has_inputs = false,
            }
        }
        let functions =
            self.analyses.into_iter().chain(reached.iter().map(|&callee| module.functions[callee]));
        let mut search = Search::new(&pair, module, &functions.collect::<Vec<_>>());
        let budget = |steps: u64| Budget::new(if has_inputs { steps } else { 0 }, self.is_wanted);
        if let Some(witness) = search.run(&budget(SHORT_SEARCH_STEPS)) {
            return Verdict::Differs(witness.into());
        }
        if self.is_proved(Effort::Arithmetic, ARITHMETIC_STEPS, &mut obstacle) {
            return Verdict::Proved;
        }
        if let Some(first) = &mut self.first {
            search.add_solutions(solved_integers(&mut first.terms, &budget(SEED_STEPS)).unwrap_or_default());
        }
        // Where all else is proved, there is little left to find.
        let steps =
            if matches!(obstacle, Obstacle::MayStop(_)) { SHORT_SEARCH_STEPS } else { LONG_SEARCH_STEPS };
        search
            .run(&budget(steps))
            .map_or(Verdict::Unknown(obstacle), |witness| Verdict::Differs(witness.into()))
    }

    /// An attempt that runs out of steps leaves the `obstacle` that an earlier one has found.
    fn is_proved(&self, effort: Effort, steps: u64, obstacle: &mut Obstacle) -> bool {
        match self.attempt(effort, steps).map(|attempt| attempt.obstacle) {
            Ok(None) => return true,
            Ok(Some(found)) => *obstacle = found,
            // The first attempt does not show that all else is proved.
            Err(Obstacle::Budget) if effort == Effort::Structure => *obstacle = Obstacle::Budget,
            Err(_) => {}
        }
        false
    }

    fn attempt(&self, effort: Effort, steps: u64) -> Result<Attempt, Obstacle> {
        let outlines = self.outlines.as_ref().map_err(Obstacle::clone)?;
        let varying = self.first.as_ref().map_or(&[][..], |first| &first.paired);
        let budget = Budget::new(steps, self.is_wanted);
        attempt(outlines, &self.prover.callees, effort, varying, &budget).map_err(|_| Obstacle::Budget)
    }
}
