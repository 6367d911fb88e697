//! Walks the blocks of a function in order, making choices of PHIs and variables of loops.

use rustc_hash::FxHashMap;

use super::instructions::{Executor, Frame, State};
use super::merge::{Exit, Graph, Merge};
use super::{Behaviour, Loop, Outline, Variable};
use crate::mir::{BlockIdx, Kinds, Op, Site};
use crate::prove::callees::Callees;
use crate::prove::guess::{Carrier, Guess, Member};
use crate::prove::terms::{Action, Term, Terms};

/// The compiled function is walked second, and gets the reference's behaviour to find its loops in.
pub fn walk<'a>(
    outline: &'a Outline<'a>,
    reference: Option<&Behaviour>,
    parameters: &[Term],
    (terms, callees, guess): (&mut Terms, &Callees<'_>, &Guess),
) -> Behaviour {
    let analysis = outline.analysis;
    let mut walker = Walker {
        outline,
        guess,
        counterparts: reference.map(Counterparts::new),
        executor: Executor::new(terms, callees, outline),
        frame: Frame::new(analysis, parameters),
        graph: Graph::new(&analysis.cfg),
        left: vec![None; analysis.cfg.block_count()],
        loops: Vec::new(),
        latches: FxHashMap::default(),
        positions: FxHashMap::default(),
        results: Vec::new(),
    };
    analysis.cfg.reverse_postorder().iter().for_each(|&block| walker.block(block));
    walker.finish()
}

struct Walker<'a, 'r, 't> {
    outline: &'a Outline<'a>,
    guess: &'t Guess,
    counterparts: Option<Counterparts<'r>>,
    executor: Executor<'t>,
    frame: Frame<'a>,
    graph: Graph<'a>,
    /// How each block that can run is left.
    left: Vec<Option<State>>,
    loops: Vec<Loop>,
    /// By the loop's header.
    latches: FxHashMap<BlockIdx, Vec<BlockIdx>>,
    positions: FxHashMap<BlockIdx, usize>,
    results: Vec<(BlockIdx, Term)>,
}

impl Walker<'_, '_, '_> {
    fn block(&mut self, block: BlockIdx) {
        let analysis = self.outline.analysis;
        let phis = analysis.function.insts_in(block).filter(|(_, inst)| inst.op.is_phi());
        if block != analysis.cfg.entry {
            let Some(merge) = self.graph.enter(block) else { return };
            self.arrive(&merge);
            for (site, inst) in phis {
                let value = self.incoming(&merge, site);
                self.frame.define(inst, value);
            }
        }
        if analysis.loops.is_header(block) {
            self.enter_loop(block);
        }
        for (site, inst) in analysis.function.insts_in(block).filter(|(_, inst)| !inst.op.is_phi()) {
            self.executor.site = site;
            if inst.ends_block() {
                return self.leave(block, &inst.op);
            }
            self.executor.execute(&mut self.frame, site);
        }
    }

    fn arrive(&mut self, merge: &Merge) {
        let Self { executor: Executor { terms, state, .. }, left, .. } = self;
        let at = |block: BlockIdx| left[block.index()].as_ref().expect("a source has been walked");
        let condition = merge.condition(terms);
        *state = State {
            reach: terms.both(at(merge.root).reach, condition),
            history: merge.choose(terms, |source| at(source).history),
            heap: merge.choose(terms, |source| at(source).heap),
            fields: (0..state.fields.len())
                .map(|slot| merge.choose(terms, |it| at(it).fields[slot]))
                .collect(),
        };
    }

    fn incoming(&mut self, merge: &Merge, phi: Site) -> Term {
        let analysis = self.outline.analysis;
        let Op::Phi { inputs, .. } = &analysis.function[phi].op else {
            unreachable!("only PHIs have inputs")
        };
        let mut inputs: Vec<_> = inputs.iter().map(|input| (input.block.id, input.value.id)).collect();
        inputs.sort_unstable();
        merge.choose(self.executor.terms, |source| {
            let label = analysis.function[source].label.id;
            self.frame.value(inputs[inputs.partition_point(|&(from, _)| from < label)].1)
        })
    }

    fn leave(&mut self, block: BlockIdx, terminator: &Op) {
        let cfg = &self.outline.analysis.cfg;
        let exit = if let Op::Branch { cond, then_block, else_block } = terminator {
            let targets =
                [then_block, else_block].map(|it| cfg.position(it.id).expect("the function is valid"));
            let condition = self.frame.value(cond.id);
            self.executor.need_kind(condition, Kinds::TESTABLE);
            match self.executor.terms.truth(condition) {
                Term::FALSE => Exit::Jump(targets[1]),
                condition if condition == Term::TRUE || targets[0] == targets[1] => Exit::Jump(targets[0]),
                condition => Exit::Branch(condition, targets),
            }
        } else if let Op::Return { value } = terminator {
            self.results.push((block, value.map_or(Term::NULL, |value| self.frame.value(value.id))));
            Exit::Return
        } else {
            Exit::Jump(cfg.successors(block)[0])
        };
        if let (Exit::Branch(condition, _), Some(header)) =
            (exit, self.outline.analysis.loops.innermost(block))
        {
            self.loops[self.positions[&header]].tests.push((self.executor.site, condition));
        }
        for header in self.graph.leave(block, exit) {
            self.latches.entry(header).or_default().push(block);
        }
        self.left[block.index()] = Some(self.executor.state.clone());
    }

    fn enter_loop(&mut self, header: BlockIdx) {
        let Outline { analysis, side, .. } = *self.outline;
        let parent = analysis.loops.parent(header).map(|parent| self.loops[self.positions[&parent]].number);
        let number = match &mut self.counterparts {
            None => self.loops.len(),
            Some(counterparts) => counterparts.take(self.executor.terms, &self.executor.state, parent),
        };
        self.positions.insert(header, self.loops.len());
        let (entry, start) = (self.executor.steps.len(), Site { block: header, position: 0 });
        self.executor.site = start;
        let history = self.executor.event(Action::EnterLoop(number), self.executor.state.heap, &[]);
        if self.outline.changing_heap.contains(&header) {
            self.executor.state.heap = history;
        }

        let mut variables = Vec::new();
        let mut carry = |carrier, site, first| {
            let member = Member { side, header, carrier };
            let current = self.guess.current(self.executor.terms, member, number, first);
            variables.push(Variable { member, site, first, current, next: current });
            current
        };
        for (site, inst) in analysis.function.insts_in(header) {
            // A PHI that only passes one value on has that value already.
            if let (Op::Phi { .. }, Some(dst)) = (&inst.op, inst.dst)
                && self.outline.sources.of(dst.id) == dst.id
            {
                let current = carry(Carrier::Phi(dst.id), site, self.frame.value(dst.id));
                self.frame.define(inst, current);
            }
        }
        for (slot, field) in self.executor.state.fields.iter_mut().enumerate() {
            *field = carry(Carrier::Field(slot), start, *field);
        }
        self.loops.push(Loop {
            header,
            number,
            parent,
            entry,
            next_turn: None,
            variables,
            tests: Vec::new(),
        });
    }

    /// All back edges of a loop are one event, and so are all returns, however many a compiler has made.
    fn finish(mut self) -> Behaviour {
        let mut loops = std::mem::take(&mut self.loops);
        for turning in loops.iter_mut().rev() {
            let latches = self.latches.remove(&turning.header).unwrap_or_default();
            let Some(merge) = self.graph.merge(Some(turning.header), latches) else { continue };
            self.arrive(&merge);
            for variable in &mut turning.variables {
                variable.next = match variable.member.carrier {
                    Carrier::Phi(_) => self.incoming(&merge, variable.site),
                    Carrier::Field(slot) => self.executor.state.fields[slot],
                };
            }
            turning.next_turn = Some(self.executor.steps.len());
            self.executor.site = self.executor.steps[turning.entry].site;
            self.executor.event(Action::NextTurn(turning.number), self.executor.state.heap, &[]);
        }
        let returning = self.results.iter().map(|&(block, _)| block).collect();
        if let Some(merge) = self.graph.merge(None, returning) {
            self.arrive(&merge);
            let results: FxHashMap<_, _> = self.results.iter().copied().collect();
            let result = merge.choose(self.executor.terms, |source| results[&source]);
            let block = merge.sources[merge.sources.len() - 1];
            let position = self.outline.analysis.function[block].insts.len() as u32 - 1;
            self.executor.site = Site { block, position };
            self.executor.event(Action::Return, self.executor.state.heap, &[result]);
        }
        Behaviour { steps: self.executor.steps, loops }
    }
}

/// The reference's loops that no loop of the compiled function has taken yet. A wrong pair only fails to prove.
struct Counterparts<'r> {
    reference: &'r Behaviour,
    /// By the loop around them, the last first.
    free: FxHashMap<Option<usize>, Vec<&'r Loop>>,
    spare_number: usize,
}

impl<'r> Counterparts<'r> {
    /// Loops come in nearly the same order on both sides, so the search for a better fit is short.
    const MOST_TRIED: usize = 32;

    fn new(reference: &'r Behaviour) -> Self {
        let mut free = FxHashMap::<_, Vec<_>>::default();
        reference
            .loops
            .iter()
            .rev()
            .for_each(|turning| free.entry(turning.parent).or_default().push(turning));
        Self { reference, free, spare_number: reference.loops.len() }
    }

    fn take(&mut self, terms: &Terms, state: &State, parent: Option<usize>) -> usize {
        let free = self.free.entry(parent).or_default();
        let last_test = |reach: Term| terms.arguments(reach).last().copied();
        let likeness = |&position: &usize| {
            let entry = self.reference.steps[free[position].entry];
            let has_history = terms.arguments(entry.history)[0] == state.history;
            (entry.reach == state.reach, last_test(entry.reach) == last_test(state.reach), has_history)
        };
        match (free.len().saturating_sub(Self::MOST_TRIED)..free.len()).max_by_key(likeness) {
            Some(position) => free.remove(position).number,
            None => {
                self.spare_number += 1;
                self.spare_number - 1
            }
        }
    }
}
