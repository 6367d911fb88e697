//! Infers the kinds of parameters and results across a whole module, for emission.
//!
//! All calls of one method on a receiver of unknown class meet in a `Junction`, so the work grows with
//! the calls plus the classes, and not with their product.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::infer::{Solver, Surroundings};
use super::stores::{Store, Stores};
use super::{Analysis, Dispatch, Kind, ModuleIndex, NewObject, Signature, Target, ValueKinds};
use crate::mir::{Kinds, Op, Site};

#[derive(Debug)]
pub struct FunctionKinds {
    pub values: ValueKinds,
    pub result: Kind,
    /// Whether a root can come to call this function.
    pub is_live: bool,
}

/// A function that is called from outside the module: its position, and its arguments.
pub type Root = (usize, Vec<Kind>);

/// Returns the kinds of each function, and the kinds that can occur anywhere in the program.
///
/// `has_arguments` says whether the command line that a root is given can hold any strings.
pub fn infer_program(
    functions: &[&Analysis],
    index: &ModuleIndex,
    roots: &[Root],
    has_arguments: bool,
) -> (Vec<FunctionKinds>, Kinds) {
    let mut targets = functions.iter().flat_map(|analysis| analysis.targets.iter());
    let meets_runtime_objects = targets.any(|(_, target)| {
        matches!(target, Target::New(NewObject::Plugin(_)) | Target::Runtime { .. } | Target::Library { .. })
    });
    let mut insts = functions.iter().flat_map(|analysis| analysis.function.insts());
    let makes_weak = insts.any(|(_, inst)| matches!(inst.op, Op::WeakNew { .. }));
    let mut solvers: Vec<_> = functions.iter().map(|analysis| Solver::new(analysis)).collect();
    let mut program = Program {
        index,
        universe: Kinds::ANY
            .without(Kinds::FOREIGN.when(!meets_runtime_objects).or(Kinds::WEAK.when(!makes_weak))),
        stores: Some(FxHashMap::default()),
        current: 0,
        results: vec![Kind::default(); functions.len()],
        callers: vec![FxHashSet::default(); functions.len()],
        junctions: Vec::new(),
        junction_numbers: FxHashMap::default(),
        events: roots.iter().map(|(function, args)| Event::Called(*function, args.clone())).collect(),
    };
    program.write(Store::Elements, &Kinds::STRING.when(has_arguments).into());
    if meets_runtime_objects {
        // An extern may put anything into a container that it is given.
        [Store::Elements, Store::MapValues].into_iter().for_each(|store| program.write(store, &Kind::ANY));
    }
    let is_live = program.settle(functions, &mut solvers, &vec![false; functions.len()]);
    program.stores = None;

    // The rest never run. They are compiled for any arguments, and tell live functions nothing.
    for (position, analysis) in functions.iter().enumerate().filter(|&(position, _)| !is_live[position]) {
        let unknown = vec![program.universe.into(); analysis.function.params.len()];
        program.events.push_back(Event::Called(position, unknown));
    }
    program.settle(functions, &mut solvers, &is_live);

    let kinds = solvers.into_iter().zip(program.results).zip(is_live);
    let kinds =
        kinds.map(|((solver, result), is_live)| FunctionKinds { values: solver.kinds, result, is_live });
    (kinds.collect(), program.universe)
}

enum Event {
    Called(usize, Vec<Kind>),
    /// The callee of this call, or the store that it reads, can give more than was known.
    ResultGrew(Caller),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    /// An instruction of the function at this position.
    Inst(usize, Site),
    /// The junction with this number, which calls the function at this position.
    Junction(usize, usize),
}

/// Stands between the calls that can reach any class's method, and those methods.
#[derive(Default)]
struct Junction {
    args: Vec<Kind>,
    result: Kind,
    callers: FxHashSet<Caller>,
}

#[derive(Default)]
struct Contents {
    kind: Kind,
    readers: FxHashSet<Caller>,
}

struct Program<'a> {
    index: &'a ModuleIndex,
    universe: Kinds,
    /// `None` once only functions that never run are left.
    stores: Option<FxHashMap<Store, Contents>>,
    /// The function being solved.
    current: usize,
    results: Vec<Kind>,
    callers: Vec<FxHashSet<Caller>>,
    junctions: Vec<Junction>,
    junction_numbers: FxHashMap<*const Dispatch, usize>,
    events: VecDeque<Event>,
}

impl Program<'_> {
    /// Handles events until there are none, and returns which functions they reached.
    fn settle(
        &mut self,
        functions: &[&Analysis],
        solvers: &mut [Solver<'_>],
        is_settled: &[bool],
    ) -> Vec<bool> {
        let mut is_reached = vec![false; functions.len()];
        while let Some(event) = self.events.pop_front() {
            self.current = match event {
                Event::Called(function, _) if is_settled[function] => continue,
                Event::Called(function, args) => {
                    let null = Kinds::NULL.into();
                    for (position, param) in functions[function].function.params.iter().enumerate() {
                        solvers[function].widen(param.id, args.get(position).unwrap_or(&null));
                    }
                    function
                }
                Event::ResultGrew(Caller::Junction(number, callee)) => {
                    self.pass_back(number, callee);
                    continue;
                }
                Event::ResultGrew(Caller::Inst(function, site)) => {
                    solvers[function].revisit(site);
                    function
                }
            };
            is_reached[self.current] = true;
            solvers[self.current].run(self);
        }
        is_reached
    }

    fn send(&mut self, caller: Caller, callee: usize, args: Vec<Kind>) {
        self.callers[callee].insert(caller);
        self.events.push_back(Event::Called(callee, args));
    }

    /// Lets a junction give whatever one of its methods does.
    fn pass_back(&mut self, number: usize, callee: usize) {
        let junction = &mut self.junctions[number];
        if junction.result.absorb(&self.results[callee]) {
            self.events.extend(junction.callers.iter().copied().map(Event::ResultGrew));
        }
    }
}

impl Stores for Program<'_> {
    fn read(&mut self, site: Site, store: Store) -> Kind {
        let Some(stores) = &mut self.stores else { return Kind::ANY };
        let contents = stores.entry(store).or_default();
        contents.readers.insert(Caller::Inst(self.current, site));
        contents.kind.clone()
    }

    fn write(&mut self, store: Store, kind: &Kind) {
        let Some(stores) = &mut self.stores else { return };
        let contents = stores.entry(store).or_default();
        if contents.kind.absorb(kind) {
            self.events.extend(contents.readers.iter().copied().map(Event::ResultGrew));
        }
    }
}

impl Surroundings for Program<'_> {
    fn universe(&self) -> Kinds {
        self.universe
    }

    fn call(&mut self, site: Site, callee: &Signature, args: &[Kind]) -> Kind {
        let Some(callee) = self.index.position(&callee.name) else { return Kinds::ANY.into() };
        self.send(Caller::Inst(self.current, site), callee, args.to_vec());
        self.results[callee].clone()
    }

    fn call_any_override(&mut self, site: Site, dispatch: &Arc<Dispatch>, args: &[Kind]) -> Kind {
        let number = *self.junction_numbers.entry(Arc::as_ptr(dispatch)).or_insert_with(|| {
            self.junctions.push(Junction::default());
            self.junctions.len() - 1
        });
        let junction = &mut self.junctions[number];
        let mut has_grown = junction.callers.is_empty();
        junction.callers.insert(Caller::Inst(self.current, site));
        junction.args.resize(args.len(), Kind::default());
        for (known, arg) in junction.args.iter_mut().zip(args) {
            has_grown |= known.absorb(arg);
        }
        if has_grown {
            let args = junction.args.clone();
            for (class, method) in &dispatch.overrides {
                let Some(callee) = self.index.position(&method.callee.name) else { continue };
                let args = method.arguments(Kind::instance_of(class), &args);
                self.send(Caller::Junction(number, callee), callee, args);
                self.pass_back(number, callee);
            }
        }
        self.junctions[number].result.clone()
    }

    fn returns(&mut self, kind: &Kind) {
        if self.results[self.current].absorb(kind) {
            self.events.extend(self.callers[self.current].iter().copied().map(Event::ResultGrew));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mir::ValueId;
    use crate::testing::module;

    /// Asserts the kind of `%9` in `main`, whose body is given, and from which the program starts.
    #[track_caller]
    fn infers(main: &str, others: &str, expected: &str) {
        let module = module(&format!("define ? @main() {{\nbb0: {main}; ret %9\n}}\n{others}"));
        let functions: Vec<_> = module.functions.iter().map(|entry| &entry.unit.written.analysis).collect();
        let (kinds, _) = infer_program(&functions, &module.index, &[(0, Vec::new())], false);
        assert_eq!(kinds[0].values.get(functions[0], ValueId(9)).to_string(), expected, "{main}");
    }

    const SAME: &str = "define ? @same/1(? %0) {\nbb0: ret %0\n}\n";

    #[test]
    fn a_result_has_the_kinds_of_all_calls_that_can_run() {
        let call = "%1 = const 1; %9 = call_global same/1(%1)";
        let with_string = "%2 = const \"a\"; %3 = call_global same/1(%2)";
        infers(call, SAME, "integer");
        infers(&format!("{with_string}; {call}"), SAME, "integer or string");
        infers(call, &format!("{SAME}define ? @unused/0() {{\nbb0: {with_string}; ret %3\n}}"), "integer");
    }

    #[test]
    fn recursion_adds_no_kind_of_its_own() {
        let down = "define ? @down/1(? %0) {
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; %2 = %0 Sub %1; %3 = call_global down/1(%2); ret %3
            bb2: ret %0\n}";
        infers("%1 = const 5; %9 = call_global down/1(%1)", down, "integer");
    }

    #[test]
    fn a_receiver_of_unknown_class_reaches_every_class() {
        let classes = "define ? @A.name/0(? %0) {\nbb0: %1 = const 1; ret %1\n}
                       define ? @B.name/0(? %0) {\nbb0: %1 = const 1.5; ret %1\n}";
        let call = |receiver| {
            let objects = "%1 = new A(); %2 = new B(); %3 = const true; %4 = select %3 ? %1 : %2";
            format!("{objects}; %9 = call_method Any.name() [recv: {receiver}]")
        };
        infers(&call("%1"), classes, "integer");
        infers(&call("%4"), classes, "integer or float");
    }

    #[test]
    fn a_container_gives_what_was_put_into_one_of_its_kind_or_null() {
        let stores = "%1 = new ArrayBox(); %2 = new MapBox(); %3 = const 1; %4 = const \"a\"
                      call_method Any.push(%3) [recv: %1]; call_method Any.set(%3, %4) [recv: %2]";
        infers(&format!("{stores}; %9 = call_method Any.get(%3) [recv: %1]"), "", "null or integer");
        infers(&format!("{stores}; %9 = field.get %2.any"), "", "null or string");
        let extern_too = "call_extern fill(%1); %9 = call_method Any.get(%3) [recv: %1]";
        infers(&format!("{stores}; {extern_too}"), "", "unknown");
    }
}
