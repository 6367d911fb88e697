//! A function under construction, and the kinds that each of its values may have.

use crate::kinds::*;
use crate::mir::{self, BlockId, Function, Inst, ValueId};
use crate::random::Random;

const INTEGERS: &[i64] =
    &[0, 0, 1, 1, 2, 3, 4, 5, 7, -1, -2, 63, 64, 255, 1 << 31, (1 << 53) + 1, i64::MAX, i64::MIN];
const FLOATS: &[f64] =
    &[0.0, -0.0, 1.0, 2.0, -1.5, 0.1, 1e-7, 1e21, 9007199254740992.0, 9.3e18, 1e308, 5e-324];
const STRINGS: &[&str] = &[
    "",
    "a",
    "b",
    "x",
    "1",
    "ab",
    "abab",
    "a,b,,c",
    " Pad\u{a0}",
    "héß",
    "日本語",
    "q\"\\\t\u{7f}",
    "void",
    "true",
];

/// A function that may be called. Before `params` it takes its fuel.
#[derive(Clone)]
pub struct Callee {
    pub name: String,
    pub params: Vec<Kinds>,
    pub result: Kinds,
}

/// What the functions of one program share.
pub struct Scope {
    pub random: Random,
    /// It makes the program's names its own.
    pub seed: u64,
    /// Whether operands are now and then of the wrong kind, or out of range.
    pub is_reckless: bool,
    pub has_weak_references: bool,
    pub callees: Vec<Callee>,
    /// The method that both classes have, once they have it.
    pub method: Option<Callee>,
}

pub struct Body<'a> {
    pub scope: &'a mut Scope,
    pub function: Function,
    pub block: BlockId,
    /// The values that the end of each block can read, the latest last.
    pub available: Vec<Vec<(ValueId, Kinds)>>,
    pub value_count: usize,
}

impl Body<'_> {
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.scope.random.pick(items)
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.scope.random.one_in(times)
    }

    pub fn slips(&mut self) -> bool {
        self.scope.is_reckless && self.one_in(14)
    }

    pub fn new_value(&mut self) -> ValueId {
        self.value_count += 1;
        self.value_count - 1
    }

    pub fn push(&mut self, inst: Inst) {
        self.function.blocks[self.block].push(inst);
    }

    /// Adds an instruction whose result is not offered to later ones.
    pub fn emit(&mut self, members: impl Into<String>, uses: &[ValueId]) -> ValueId {
        let dst = self.new_value();
        self.push(Inst::Plain { dst: Some(dst), members: members.into(), uses: uses.to_vec() });
        dst
    }

    /// Adds an instruction that has no result.
    pub fn perform(&mut self, members: impl Into<String>, uses: &[ValueId]) {
        self.push(Inst::Plain { dst: None, members: members.into(), uses: uses.to_vec() });
    }

    pub fn offer(&mut self, value: ValueId, kinds: Kinds) -> ValueId {
        self.available[self.block].push((value, kinds));
        value
    }

    pub fn integer(&mut self, number: i64) -> ValueId {
        self.emit(mir::constant("i64", number), &[])
    }

    pub fn copy(&mut self, src: ValueId) -> ValueId {
        self.emit(r#""op": "copy", "src": $"#, &[src])
    }

    pub fn set_field(&mut self, owner: ValueId, field: &str, value: ValueId) {
        self.perform(
            format!(r#""op": "field_set", "field": "{field}", "box": $, "value": $"#),
            &[owner, value],
        );
    }

    pub fn binary(&mut self, operator: &str, lhs: ValueId, rhs: ValueId) -> ValueId {
        let op = if ["==", "!=", "<", "<=", ">", ">="].contains(&operator) { "compare" } else { "binop" };
        self.emit(format!(r#""op": "{op}", "operation": "{operator}", "lhs": $, "rhs": $"#), &[lhs, rhs])
    }

    /// `operands` begins with the receiver.
    pub fn method(&mut self, name: &str, operands: &[ValueId]) -> ValueId {
        let args = vec!["$"; operands.len() - 1].join(", ");
        self.emit(format!(r#""op": "boxcall", "method": "{name}", "box": $, "args": [{args}]"#), operands)
    }

    pub fn call(&mut self, name: &str, args: &[ValueId]) -> ValueId {
        self.emit(mir::call(name, args.len()), args)
    }

    pub fn new_box(&mut self, class: &str, args: &[ValueId]) -> ValueId {
        self.emit(format!(r#""op": "newbox", "type": "{class}", "args": [{}]"#, "$".repeat(args.len())), args)
    }

    /// A value of one of these kinds: mostly a recent one, else a new one.
    pub fn operand(&mut self, kinds: Kinds) -> ValueId {
        let kinds = if self.slips() { ANY } else { kinds };
        let fitting = self.available[self.block].iter().rev().filter(|(_, its)| its & !kinds == 0);
        let recent: Vec<_> = fitting.map(|&(value, _)| value).take(4).collect();
        if self.scope.random.below(2 * recent.len() + 1) > 0 {
            return self.pick(&recent);
        }
        let singles: Vec<Kinds> =
            (0..Kinds::BITS).map(|bit| 1 << bit).filter(|kind| kind & kinds != 0).collect();
        let kind = self.pick(&singles);
        let value = self.fresh(kind);
        self.offer(value, kind)
    }

    pub fn operands(&mut self, kinds: &[Kinds]) -> Vec<ValueId> {
        kinds.iter().map(|&kinds| self.operand(kinds)).collect()
    }

    pub fn fresh(&mut self, kind: Kinds) -> ValueId {
        let members = match kind {
            NULL => mir::constant("void", 0),
            INT => mir::constant("i64", self.pick(INTEGERS)),
            BOOL => mir::constant("bool", self.one_in(2)),
            FLOAT if self.one_in(4) => mir::constant("f64", format!("{:?}", self.any_float())),
            FLOAT => mir::constant("f64", format!("{:?}", self.pick(FLOATS))),
            STRING if self.one_in(6) => return self.long_string(),
            STRING => mir::constant("string", serde_json::Value::from(self.pick(STRINGS))),
            ARRAY | MAP => return self.container(kind),
            BOX => {
                let class = format!("{}{}", self.pick(&["A", "B"]), self.scope.seed);
                return self.new_box(&class, &[]);
            }
            ENUM => {
                let payload = self.operand(TESTABLE);
                return self.variant(payload);
            }
            WEAK if self.scope.has_weak_references => {
                let target = self.operand(HOLDER);
                return self.weak_new(target);
            }
            WEAK | FUTURE => {
                let result = self.operand(TESTABLE | ARRAY);
                return self.call("env.future.new", &[result]);
            }
            _ => return self.new_box("ConsoleBox", &[]),
        };
        self.emit(members, &[])
    }

    fn any_float(&mut self) -> f64 {
        Some(f64::from_bits(self.scope.random.next())).filter(|float| float.is_finite()).unwrap_or(0.5)
    }

    fn container(&mut self, kind: Kinds) -> ValueId {
        let container = self.new_box(if kind == ARRAY { "ArrayBox" } else { "MapBox" }, &[]);
        for _ in 0..self.scope.random.below(4) {
            let mut operands = vec![container];
            operands.extend(self.operands(if kind == ARRAY {
                &[TESTABLE]
            } else {
                &[INT | STRING, TESTABLE]
            }));
            self.method(if kind == ARRAY { "push" } else { "set" }, &operands);
        }
        container
    }

    pub fn variant(&mut self, payload: ValueId) -> ValueId {
        self.emit(
            r#""op": "variant_make", "enum": "Option", "variant": "Some", "tag": 1, "payload": $"#,
            &[payload],
        )
    }
}
