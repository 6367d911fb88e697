//! Random operations, on operands of the kinds that they accept.

use crate::body::*;
use crate::mir::{self, Inst, ValueId};

const SIZED: Kinds = STRING | ARRAY | MAP;
const NUMBER: Kinds = INTEGRAL | FLOAT;
const FIELDS: &[&str] = &["x", "y", "a"];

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

/// Built-in methods of one shape. The receiver is the first operand.
const METHODS: &[(&[&str], &[Kinds], Kinds)] = &[
    (&["toString", "stringify"], &[ANY], STRING),
    (&["length", "size"], &[SIZED], INT),
    (&["isEmpty"], &[SIZED], BOOL),
    (&["indexOf"], &[STRING | ARRAY, ANY], INT),
    (&["contains"], &[STRING | ARRAY, ANY], BOOL),
    (&["indexOf", "lastIndexOf"], &[STRING, STRING], INT),
    (&["indexOf", "lastIndexOf"], &[STRING, STRING, INT], INT),
    (&["substring"], &[STRING, INT], STRING),
    (&["substring"], &[STRING, INT, INT], STRING),
    (&["charCodeAt"], &[STRING, INT], INT),
    (&["startsWith", "endsWith"], &[STRING, INT | STRING], BOOL),
    (&["concat"], &[STRING, ANY], STRING),
    (&["replace"], &[STRING, STRING, TESTABLE], STRING),
    (&["trim", "toUpper", "toLower"], &[STRING], STRING),
    (&["split"], &[STRING, STRING], ARRAY),
    (&["get", "get", "remove"], &[ARRAY | MAP, INT], ANY),
    (&["get", "remove"], &[MAP, ANY], ANY),
    (&["has"], &[ARRAY | MAP, INT], BOOL),
    (&["set"], &[ARRAY | MAP, INT, ANY], NULL),
    (&["set"], &[MAP, ANY, ANY], NULL),
    (&["insert"], &[ARRAY, INT, ANY], NULL),
    (&["push"], &[ARRAY, ANY], NULL),
    (&["pop"], &[ARRAY], ANY),
    (&["sort", "sort", "reverse", "clear"], &[ARRAY], NULL),
    (&["join"], &[ARRAY, STRING], STRING),
    (&["slice"], &[ARRAY, INT, INT], ARRAY),
    (&["keys", "values"], &[MAP], ARRAY),
    (&["getField"], &[ANY, STRING], ANY),
    (&["setField"], &[BOX | MAP, STRING, ANY], NULL),
];

const FUNCTIONS: &[(&[&str], &[Kinds], Kinds)] = &[
    (&["nyash.string.concat_hh"], &[ANY, ANY], STRING),
    (&["nyash.string.concat3_hhh"], &[STRING, ANY, ANY], STRING),
    (&["nyash.string.insert_hsi"], &[TESTABLE, ANY, INT], STRING),
    (&["nyash.string.substring_hii"], &[ANY, INT, INT], STRING),
    (&["nyash.string.substring_len_hii"], &[STRING, INT, INT], INT),
    (&["nyash.string.substring_concat_hhii"], &[STRING, ANY, INT, INT], STRING),
    (&["nyash.string.substring_concat3_hhhii"], &[ANY, STRING, ANY, INT, INT], STRING),
    (&["warn", "error", "trace"], &[TESTABLE], NULL),
];

impl Body<'_> {
    pub fn add_operation(&mut self) {
        let (mut value, kinds) = match self.scope.random.below(20) {
            0..=4 => {
                let (operators, kinds, result) = self.pick(OPERATORS);
                let (operator, operands) = (self.pick(operators), self.operands(&kinds));
                (self.binary(operator, operands[0], operands[1]), result)
            }
            5..=9 => self.builtin_method(),
            10 => self.guarded_arithmetic(),
            11 => self.unary_or_select(),
            12..=14 => self.field_access(),
            15..=17 => self.own_call(),
            _ => self.rare_operation(),
        };
        // In a loop a string would grow exponentially.
        if kinds == STRING {
            let operands = [value, self.integer(0), self.integer(30)];
            value = self.method("substring", &operands);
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

    fn builtin_method(&mut self) -> (ValueId, Kinds) {
        let (names, kinds, result) = self.pick(METHODS);
        let (name, mut operands) = (self.pick(names), self.operands(kinds));
        // The compiler sometimes repeats the receiver. Where that may fit as written, it must be a string.
        if self.one_in(8) && (kinds[0] == STRING || name != "indexOf") {
            let repeat = self.emit(r#""op": "copy", "src": $"#, &operands[..1]);
            operands.insert(1, repeat);
        }
        (self.method(name, &operands), result)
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
        let members = format!(r#""op": "field_set", "field": "{field}", "box": $, "value": $"#);
        self.push(Inst::Plain { dst: None, members, uses: vec![owner, stored] });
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
        let Some(callee) = self.scope.callees.last().cloned() else { return self.builtin_method() };
        operands.extend(self.operands(&callee.params));
        (self.call(&callee.name, &operands), callee.result)
    }

    fn rare_operation(&mut self) -> (ValueId, Kinds) {
        let any = self.operand(ANY);
        match self.scope.random.below(10) {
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
                let target = self.operand(ARRAY | MAP | BOX | ENUM);
                let weak = self.emit(r#""op": "weak_new", "box_val": $"#, &[target]);
                self.offer(weak, OTHER);
                (self.emit(r#""op": "weak_load", "weak_ref": $"#, &[weak]), ANY)
            }
            3 => {
                let future = if self.slips() { any } else { self.call("env.future.new", &[any]) };
                self.offer(future, OTHER);
                (self.call("env.future.await", &[future]), ANY)
            }
            4 => {
                let (class, kinds, result) = self.pick(&[
                    ("StringBox", ANY, STRING),
                    ("IntegerBox", ANY, INT),
                    ("BoolBox", ANY, BOOL),
                    ("FloatBox", NUMBER | NULL, FLOAT),
                ]);
                let argument = self.operand(kinds);
                (self.new_box(class, &[argument]), result)
            }
            5 => {
                let index = self.masked(3);
                (self.emit(r#""op": "static_data_load", "symbol": "table", "index": $"#, &[index]), INT)
            }
            6 => {
                let variant = self.operand(ENUM);
                (self.emit(r#""op": "variant_tag", "enum": "Option", "value": $"#, &[variant]), INT)
            }
            7 if self.scope.is_reckless => {
                let (name, reason) = (self.pick(&["exit", "panic"]), self.operand(INTEGRAL | FLOAT));
                (self.call(name, &[reason]), NULL)
            }
            _ => {
                let (names, kinds, result) = self.pick(FUNCTIONS);
                let (name, operands) = (self.pick(names), self.operands(kinds));
                (self.call(name, &operands), result)
            }
        }
    }
}
