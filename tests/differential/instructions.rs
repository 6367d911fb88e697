//! Random operations, on operands of the kinds that they accept.

use crate::body::Body;
use crate::kinds::*;
use crate::mir::{self, ValueId};

const NUMBER: Kinds = INTEGRAL | FLOAT;
pub const FIELDS: &[&str] = &["x", "y", "a"];

/// The operators, the kinds of their operands, and the kinds of the result.
const OPERATORS: &[(&[&str], [Kinds; 2], Kinds)] = &[
    (&["+", "-", "*", "&", "|", "^", "<<", ">>"], [INT, INT], INT),
    (&["+", "-", "*", "^", "<<", ">>"], [INTEGRAL, INTEGRAL], INT),
    (&["&", "|"], [INTEGRAL, INTEGRAL], INTEGRAL),
    (&["&", "|"], [BOOL, BOOL], BOOL),
    (&["+", "-", "*", "%"], [FLOAT, FLOAT], FLOAT),
    (&["+"], [NUMBER, NUMBER], INT | FLOAT),
    (&["+"], [STRING, ANY & !NULL], STRING),
    (&["+"], [ANY & !NULL, STRING], STRING),
    (&["==", "!="], [ANY, ANY], BOOL),
    (&["==", "!="], [NUMBER, NUMBER], BOOL),
    (&["==", "!=", "<", "<=", ">", ">="], [INT, INT], BOOL),
    (&["==", "!=", "<", "<=", ">", ">="], [FLOAT, FLOAT], BOOL),
    (&["==", "!=", "<", "<=", ">", ">="], [STRING, STRING], BOOL),
];

impl Body<'_> {
    pub fn add_operation(&mut self) {
        let (mut value, kinds) = match self.scope.random.below(26) {
            0..=4 => {
                let (operators, kinds, result) = self.pick(OPERATORS);
                let (operator, operands) = (self.pick(operators), self.operands(&kinds));
                (self.binary(operator, operands[0], operands[1]), result)
            }
            5..=10 => self.builtin(),
            11 => self.guarded_arithmetic(),
            12 => self.unary_or_select(),
            13..=15 => self.field_access(),
            16..=18 => self.own_call(),
            19..=23 => self.heap_operation(),
            _ => self.rare_operation(),
        };
        // In a loop a string would grow exponentially.
        if kinds == STRING {
            value = self.shortened(value);
        }
        if kinds != NULL {
            self.offer(value, kinds);
            self.maybe_print(value);
        }
    }

    pub fn maybe_print(&mut self, value: ValueId) {
        if self.one_in(2) {
            self.call("print", &[value]);
        }
    }

    pub fn shortened(&mut self, string: ValueId) -> ValueId {
        let length = self.pick(&[30, 200]);
        let operands = [string, self.integer(0), self.integer(length)];
        self.method("substring", &operands)
    }

    /// An integer in `0..=mask`, unless the program slips.
    fn masked(&mut self, mask: i64) -> ValueId {
        let (value, mask) = (self.operand(INT), self.integer(mask));
        if self.slips() || self.slips() { value } else { self.binary("&", value, mask) }
    }

    fn guarded_arithmetic(&mut self) -> (ValueId, Kinds) {
        match self.scope.random.below(3) {
            0 => {
                let (dividend, small) = (self.operand(INTEGRAL), self.masked(7));
                let offsets: &[i64] = if self.scope.is_reckless { &[0, -1, 1] } else { &[1, -9, 1 << 40] };
                let (operator, offset) = (self.pick(&["/", "%"]), self.pick(offsets));
                let offset = self.integer(offset);
                let divisor = self.binary("+", small, offset);
                (self.binary(operator, dividend, divisor), INT)
            }
            1 => {
                let (dividend, divisor) = (self.operand(FLOAT), self.pick(&["3.0", "-0.25", "1e-300"]));
                let divisor = match self.scope.is_reckless {
                    true => self.operand(FLOAT),
                    false => self.emit(mir::constant("f64", divisor), &[]),
                };
                (self.binary("/", dividend, divisor), FLOAT)
            }
            _ => {
                let (lhs, rhs) = (self.masked(7), self.masked(3));
                let (operator, name) =
                    (self.pick(&["+", "-", "*", "<<", ">>", "<"]), self.pick(&["i8", "i64", "u8", "u64"]));
                let name = if operator == "-" && !self.scope.is_reckless { "i16" } else { name };
                let result = self.binary(operator, lhs, rhs);
                self.function.exact.push((result, name));
                (result, if operator == "<" { BOOL } else { INT })
            }
        }
    }

    fn unary_or_select(&mut self) -> (ValueId, Kinds) {
        if self.one_in(2) {
            let kinds = self.pick(MIXES);
            let operands = self.operands(&[TESTABLE | NULL, kinds, kinds]);
            return (
                self.emit(r#""op": "select", "cond": $, "then_val": $, "else_val": $"#, &operands),
                kinds,
            );
        }
        let (operator, kinds, result) = self.pick(&[
            ("neg", NUMBER, INT | FLOAT),
            ("neg", FLOAT, FLOAT),
            ("not", TESTABLE, BOOL),
            ("bitnot", INTEGRAL, INT),
        ]);
        let operand = self.operand(kinds);
        (self.emit(format!(r#""op": "unop", "operation": "{operator}", "src": $"#), &[operand]), result)
    }

    fn field_access(&mut self) -> (ValueId, Kinds) {
        let (field, owners) = (self.pick(FIELDS), self.pick(&[BOX, BOX, BOX | MAP]));
        let (owner, stored) = (self.operand(owners), self.operand(ANY));
        self.set_field(owner, field, stored);
        let (field, owner) = (self.pick(FIELDS), if self.one_in(4) { self.operand(ANY) } else { owner });
        (self.emit(format!(r#""op": "field_get", "field": "{field}", "box": $"#), &[owner]), ANY)
    }

    fn own_call(&mut self) -> (ValueId, Kinds) {
        let fuel = self.pick(&[0, 1, 3]);
        let mut operands = vec![self.integer(fuel)];
        if let Some(method) = self.scope.method.clone().filter(|_| self.one_in(2)) {
            operands.insert(0, self.operand(BOX));
            operands.extend(self.operands(&method.params));
            return (self.method(&method.name, &operands), method.result);
        }
        let Some(callee) = self.scope.callees.last().cloned() else { return self.builtin() };
        operands.extend(self.operands(&callee.params));
        (self.call(&callee.name, &operands), callee.result)
    }

    fn rare_operation(&mut self) -> (ValueId, Kinds) {
        let any = self.operand(ANY);
        match self.scope.random.below(4) {
            0 => {
                let class = format!("A{}", self.scope.seed);
                let name =
                    self.pick(&["Integer", "Bool", "String", "Float", "Void", "Array", "Option", &class]);
                let operation = if self.scope.is_reckless && self.one_in(2) { "cast" } else { "check" };
                let members = format!(
                    r#""op": "typeop", "operation": "{operation}", "target_type": "{name}", "src": $"#
                );
                (self.emit(members, &[any]), if operation == "cast" { ANY } else { BOOL })
            }
            1 => {
                let variant = if self.slips() { any } else { self.variant(any) };
                let members =
                    r#""op": "variant_project", "enum": "Option", "variant": "Some", "tag": 1, "value": $"#;
                (self.emit(members, &[variant]), ANY)
            }
            2 => {
                let index = self.masked(3);
                (self.emit(r#""op": "static_data_load", "symbol": "table", "index": $"#, &[index]), INT)
            }
            _ => {
                let variant = self.operand(ENUM);
                (self.emit(r#""op": "variant_tag", "enum": "Option", "value": $"#, &[variant]), INT)
            }
        }
    }
}
