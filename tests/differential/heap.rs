//! Work for the collector: garbage, cycles, strings that share their bytes, and weak references.

use crate::body::Body;
use crate::instructions::FIELDS;
use crate::kinds::*;
use crate::mir::{self, Function, Inst, ValueId};

/// Longer than the strings that are always copied, so what is joined to it may grow in place.
const LONG: &str = " Long enough to have room at either end, é, and to share its bytes with its pieces ";

const NEW_ARRAY: &str = r#""op": "newbox", "type": "ArrayBox""#;
const WEAK_NEW: &str = r#""op": "weak_new", "box_val": $"#;

fn plain(dst: ValueId, members: impl Into<String>, uses: &[ValueId]) -> Inst {
    Inst::Plain { dst: Some(dst), members: members.into(), uses: uses.to_vec() }
}

/// `churn(n)` makes garbage in a loop, so its caller's values must survive a collection.
pub fn churn() -> Function {
    let turn = vec![
        Inst::Phi { dst: 2, inputs: vec![(0, 0), (5, 1)] },
        plain(3, NEW_ARRAY, &[]),
        plain(4, r#""op": "boxcall", "method": "toString", "box": $"#, &[3]),
        plain(5, r#""op": "binop", "operation": "-", "lhs": $, "rhs": $"#, &[2, 1]),
        Inst::Branch(5, [1, 2]),
    ];
    let blocks =
        vec![vec![plain(1, mir::constant("i64", 1), &[]), Inst::Jump(1)], turn, vec![Inst::Return(4)]];
    Function { name: "churn".to_owned(), params: vec![0], blocks, ..Function::default() }
}

/// `orphan(x)` gives a weak reference to an array that holds `x`, and that only holds itself.
pub fn orphan() -> Function {
    let push = r#""op": "boxcall", "method": "push", "box": $, "args": [$]"#;
    let insts = vec![
        plain(1, NEW_ARRAY, &[]),
        plain(2, push, &[1, 0]),
        plain(3, push, &[1, 1]),
        plain(4, WEAK_NEW, &[1]),
        Inst::Return(4),
    ];
    Function { name: "orphan".to_owned(), params: vec![0], blocks: vec![insts], ..Function::default() }
}

impl Body<'_> {
    pub fn heap_operation(&mut self) -> (ValueId, Kinds) {
        if self.scope.has_weak_references && !self.one_in(3) {
            return self.weak_operation();
        }
        match self.scope.random.below(8) {
            0..=1 => (self.collect(), STRING),
            2..=3 => self.cycle(),
            4..=5 => (self.forked_strings(), STRING),
            6 => (self.piece_of_large_string(), STRING),
            _ => (self.through_cell(), ANY),
        }
    }

    /// Keeps a few values alive to the end of the function, and shows whether they are whole.
    pub fn print_old_values(&mut self) {
        for _ in 0..self.available[self.block].len().min(3) {
            let (value, _) = self.scope.random.pick(&self.available[self.block]);
            self.call("print", &[value]);
        }
    }

    pub fn long_string(&mut self) -> ValueId {
        let (long, number) =
            (self.emit(mir::constant("string", format!("{LONG:?}")), &[]), self.operand(INT));
        self.binary("+", long, number)
    }

    pub fn weak_new(&mut self, target: ValueId) -> ValueId {
        self.emit(WEAK_NEW, &[target])
    }

    fn collect(&mut self) -> ValueId {
        let turns = self.integer(2);
        self.call("churn", &[turns])
    }

    /// Stores `value` in an object of one kind, and returns a way to read it from there.
    fn store(&mut self, holder: ValueId, kind: Kinds, value: ValueId) -> (&'static str, Vec<ValueId>) {
        if kind == ARRAY {
            self.method("push", &[holder, value]);
            return ("pop", vec![holder]);
        }
        let field = self.pick(FIELDS);
        self.set_field(holder, field, value);
        ("getField", vec![holder, self.emit(mir::constant("string", format!("{field:?}")), &[])])
    }

    /// A ring of objects, of which only the first is read after a collection.
    fn cycle(&mut self) -> (ValueId, Kinds) {
        let [first_kind, second_kind] = [(); 2].map(|()| self.pick(&[ARRAY, MAP, BOX]));
        let (first, second, cargo) = (self.operand(first_kind), self.fresh(second_kind), self.operand(ANY));
        self.store(second, second_kind, first);
        let (unload, mut from_second) = self.store(second, second_kind, cargo);
        let (follow, from_first) = self.store(first, first_kind, second);
        if self.one_in(2) {
            return (first, first_kind);
        }
        self.collect();
        from_second[0] = self.method(follow, &from_first);
        (self.method(unload, &from_second), ANY)
    }

    /// Several strings that each extend one, at either end. Only the first may do so in place.
    fn forked_strings(&mut self) -> ValueId {
        let (start, long) = (self.operand(STRING), self.long_string());
        let start = self.shortened(start);
        let mut forks = vec![self.binary("+", start, long)];
        for _ in 0..3 {
            let (base, addend) = (self.pick(&forks), self.operand(INTEGRAL | MAP | ENUM));
            let [lhs, rhs] = self.pick(&[[base, addend], [addend, base]]);
            forks.push(self.binary("+", lhs, rhs));
        }
        let (kept, returned) = (self.pick(&forks), self.pick(&forks));
        self.offer(kept, STRING);
        returned
    }

    fn piece_of_large_string(&mut self) -> ValueId {
        let (long, empty) = (self.long_string(), self.emit(mir::constant("string", r#""""#), &[]));
        let large = self.method("replace", &[long, empty, long]);
        self.collect();
        let start = self.pick(&[10, 3000, 7000]);
        let start = self.integer(start);
        self.method("substring", &[large, start])
    }

    fn through_cell(&mut self) -> ValueId {
        let (cell, stored) = (1_000_000 + self.scope.seed % 1000, self.operand(ANY));
        if !self.one_in(3) {
            self.perform(format!(r#""op": "store", "ptr": {cell}, "value": $"#), &[stored]);
        }
        self.collect();
        self.emit(format!(r#""op": "load", "ptr": {cell}"#), &[])
    }

    fn weak_operation(&mut self) -> (ValueId, Kinds) {
        match self.scope.random.below(6) {
            0 => {
                let held = self.operand(ANY);
                (self.call("orphan", &[held]), WEAK)
            }
            1 => {
                let weak = self.operand(WEAK);
                (self.emit(r#""op": "weak_load", "weak_ref": $"#, &[weak]), ANY)
            }
            2 => {
                let target = self.operand(HOLDER | ENUM | CONSOLE);
                let weak = self.weak_new(target);
                self.release(target);
                (weak, WEAK)
            }
            3 => {
                let any = self.operand(ANY);
                self.release(any);
                (self.operand(WEAK), WEAK)
            }
            _ => (self.weak_to_held_object(), WEAK),
        }
    }

    /// Its target lives on only in another object, if at all.
    fn weak_to_held_object(&mut self) -> ValueId {
        let [kind, holder_kind] = [(); 2].map(|()| self.pick(&[ARRAY, MAP, BOX]));
        let (target, holder) = (self.fresh(kind), self.operand(holder_kind));
        let (copy, weak) = (self.copy(target), self.weak_new(target));
        self.store(holder, holder_kind, copy);
        let released = self.pick(&[target, copy]);
        self.release(released);
        self.maybe_print(weak);
        if self.one_in(2) {
            self.release(holder);
        }
        weak
    }

    fn release(&mut self, value: ValueId) {
        self.perform(r#""op": "release_strong", "values": [$]"#, &[value]);
    }
}
