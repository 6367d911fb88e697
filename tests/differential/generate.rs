//! Valid programs with arbitrary control flow.
//!
//! A function's first parameter is its fuel. Each backward edge and each recursive call burns one,
//! and is taken only while some is left, so every program ends.

use crate::body::{Body, Callee, Scope};
use crate::heap;
use crate::kinds::{ANY, BOX, INT, Kinds, MIXES, TESTABLE};
use crate::mir::{self, BlockId, Function, Inst, Module, ValueId};
use crate::random::Random;

/// The line that is printed after each program of a module.
pub const MARKER: &str = "-- end of program";

/// One program in this many may end in a run-time error.
const RECKLESS_EVERY: u64 = 50;

pub fn is_reckless(seed: u64) -> bool {
    seed.is_multiple_of(RECKLESS_EVERY)
}

/// One `weak_new` changes how a whole module keeps its roots, so these programs get modules of their own.
pub fn has_weak_references(seed: u64) -> bool {
    seed.is_multiple_of(3)
}

/// Independent programs, and a `main` that calls each in turn and returns the last one's result.
pub fn module(seeds: &[u64]) -> Module {
    let mut module = Module::default();
    let plain = |dst, members, uses: &[ValueId]| Inst::Plain { dst: Some(dst), members, uses: uses.to_vec() };
    let marker = mir::constant("string", format!("{MARKER:?}"));
    let mut main = vec![plain(0, mir::constant("i64", 6), &[]), plain(1, marker, &[])];
    let mut result = 0;
    for &seed in seeds {
        result = main.len();
        main.push(plain(result, mir::call(&add_program(&mut module, seed), 1), &[0]));
        main.push(plain(result + 1, mir::call("print", 1), &[result]));
        main.push(plain(result + 2, mir::call("print", 1), &[1]));
    }
    main.push(Inst::Return(result));
    module.functions.push(heap::churn());
    module.functions.extend(seeds.iter().any(|&seed| has_weak_references(seed)).then(heap::orphan));
    module.functions.push(Function { name: "main".to_owned(), blocks: vec![main], ..Function::default() });
    module
}

/// A function to check, and not to run.
pub fn lone_function(seed: u64) -> Function {
    let callee = Callee { name: format!("f{seed}"), params: vec![ANY], result: ANY };
    function(&mut scope(seed, false), &callee, None, 9)
}

fn scope(seed: u64, is_reckless: bool) -> Scope {
    let (random, has_weak_references) = (Random(Random(seed).next()), has_weak_references(seed));
    Scope { random, seed, is_reckless, has_weak_references, callees: Vec::new(), method: None }
}

/// Returns the name of the function at which the program starts.
fn add_program(module: &mut Module, seed: u64) -> String {
    let scope = &mut scope(seed, is_reckless(seed));
    let signature = |scope: &mut Scope, name: &str| Callee {
        name: format!("{name}{seed}"),
        params: (0..scope.random.below(3)).map(|_| scope.random.pick(MIXES)).collect(),
        result: scope.random.pick(MIXES),
    };
    // The fields are in different slots, and each class leaves one undeclared.
    let classes = [(format!("A{seed}"), &["x", "y"][..]), (format!("B{seed}"), &["a", "x"][..])];
    if scope.random.one_in(3) {
        let method = signature(scope, "method");
        module.functions.extend(classes.iter().map(|(class, _)| function(scope, &method, Some(class), 1)));
        scope.method = Some(method);
    }
    if scope.random.one_in(3) {
        let helper = signature(scope, "helper");
        module.functions.push(function(scope, &helper, None, 3));
        scope.callees.push(helper);
    }
    let start = Callee { params: Vec::new(), ..signature(scope, "start") };
    module.functions.push(function(scope, &start, None, 7));
    module.classes.extend(classes);
    start.name
}

/// The successors of each block. Every block but the first has a predecessor before it, and every
/// block but the last has a successor after it. Backward edges go anywhere, so loops nest and overlap.
fn control_flow(random: &mut Random, count: usize) -> Vec<Vec<BlockId>> {
    let mut graph = vec![Vec::new(); count];
    for block in 0..count - 1 {
        let is_next_reached = graph.iter().flatten().any(|&target| target == block + 1);
        let mut forward = || block + 1 + random.below(count - block - 1);
        let (first, second) = (if is_next_reached { forward() } else { block + 1 }, forward());
        graph[block] = match random.below(5) {
            0 => vec![first],
            1..=2 if block > 0 => vec![1 + random.below(block), first],
            _ => vec![first, second],
        };
    }
    graph
}

/// For each block, its dominators as a set of bits.
fn dominators(predecessors: &[Vec<BlockId>]) -> Vec<u32> {
    let mut sets = vec![u32::MAX; predecessors.len()];
    sets[0] = 1;
    for _ in 0..sets.len() {
        for block in 1..sets.len() {
            sets[block] =
                predecessors[block].iter().fold(u32::MAX, |common, &from| common & sets[from]) | 1 << block;
        }
    }
    sets
}

fn function(scope: &mut Scope, callee: &Callee, class: Option<&str>, most_blocks: usize) -> Function {
    let count = 1 + scope.random.below(most_blocks).max(scope.random.below(most_blocks));
    let graph = control_flow(&mut scope.random, count);
    let predecessors: Vec<Vec<_>> =
        (0..count).map(|block| (0..count).filter(|&from| graph[from].contains(&block)).collect()).collect();
    let dominators = dominators(&predecessors);
    let name = class
        .map_or(callee.name.clone(), |class| format!("{class}.{}/{}", callee.name, callee.params.len() + 1));
    let has_value_types = scope.random.one_in(2);
    let function = Function { name, blocks: vec![Vec::new(); count], has_value_types, ..Function::default() };
    let mut body = Body { scope, function, block: 0, available: vec![Vec::new(); count], value_count: 0 };
    for kinds in class.map(|_| BOX).into_iter().chain([INT]).chain(callee.params.iter().copied()) {
        let param = body.new_value();
        body.function.params.push(param);
        body.offer(param, kinds);
    }

    let mut fuel = vec![body.function.params[usize::from(class.is_some())]; count];
    let mut phi_kinds = vec![Vec::new(); count];
    let mut terminators = Vec::new();
    for block in 0..count {
        body.block = block;
        if block > 0 {
            // Dominators come first in this order, so the nearest is the highest.
            let nearest = (dominators[block] & !(1 << block)).ilog2() as usize;
            body.available[block] = body.available[nearest].clone();
            (fuel[block], phi_kinds[block]) = body.add_phis();
        }
        for _ in 0..body.pick(&[0, 1, 1, 2, 3]) {
            body.add_operation();
        }
        if graph[block].is_empty() {
            body.print_old_values();
        }
        terminators.push(match graph[block][..] {
            [] if class.is_none() && body.one_in(6) => body.recursion(callee, fuel[block]),
            [] => Inst::Return(body.operand(callee.result)),
            [target] => Inst::Jump(target),
            [back, on] if back <= block => Inst::Branch(body.burn(&mut fuel[block]), [back, on]),
            [yes, no, ..] => Inst::Branch(body.operand(TESTABLE), [yes, no]),
        });
    }
    for block in 1..count {
        for &from in &predecessors[block] {
            body.feed_phis(from, block, fuel[from], &phi_kinds[block]);
        }
    }
    for (insts, terminator) in body.function.blocks.iter_mut().zip(terminators) {
        insts.push(terminator);
    }
    body.function
}

impl Body<'_> {
    /// Returns the PHI for the fuel, and the kinds of the PHIs that follow it.
    fn add_phis(&mut self) -> (ValueId, Vec<Kinds>) {
        let (first, second) = (self.pick(MIXES), self.pick(MIXES));
        // Two of a kind can swap.
        let kinds = self.pick(&[vec![], vec![first], vec![first, first], vec![first, second]]);
        let phis: Vec<_> = (0..=kinds.len()).map(|_| self.new_value()).collect();
        phis.iter().for_each(|&dst| self.push(Inst::Phi { dst, inputs: Vec::new() }));
        for (&phi, &kinds) in phis[1..].iter().zip(&kinds) {
            self.offer(phi, kinds);
            self.maybe_print(phi);
        }
        (phis[0], kinds)
    }

    fn feed_phis(&mut self, from: BlockId, to: BlockId, fuel: ValueId, kinds: &[Kinds]) {
        self.block = from;
        let mut values = self.operands(kinds);
        let own: Vec<_> =
            self.function.blocks[to].iter().skip(1).take(kinds.len()).filter_map(Inst::dst).collect();
        let is_available = |phi: &ValueId| self.available[from].iter().any(|(value, _)| value == phi);
        if matches!(kinds, [a, b] if a == b) && own.iter().all(is_available) && self.one_in(2) {
            values = vec![own[1], own[0]];
        }
        for (inst, value) in self.function.blocks[to].iter_mut().zip(std::iter::once(fuel).chain(values)) {
            if let Inst::Phi { inputs, .. } = inst {
                inputs.insert(self.scope.random.below(inputs.len() + 1), (value, from));
            }
        }
    }

    /// Burns one unit of fuel, and returns whether any is left.
    fn burn(&mut self, fuel: &mut ValueId) -> ValueId {
        let (one, zero) = (self.integer(1), self.integer(0));
        *fuel = self.binary("-", *fuel, one);
        self.binary(">", *fuel, zero)
    }

    /// Adds a block that calls the function itself and one that returns, and gives the branch to them.
    fn recursion(&mut self, callee: &Callee, mut fuel: ValueId) -> Inst {
        let has_fuel = self.burn(&mut fuel);
        let (uses, result) =
            ([vec![fuel], self.operands(&callee.params)].concat(), self.operand(callee.result));
        let (dst, first) = (self.new_value(), self.function.blocks.len());
        let call = Inst::Plain { dst: Some(dst), members: mir::call(&callee.name, uses.len()), uses };
        self.function.blocks.extend([vec![call, Inst::Return(dst)], vec![Inst::Return(result)]]);
        Inst::Branch(has_fuel, [first, first + 1])
    }
}
