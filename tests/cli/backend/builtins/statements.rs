//! Turns the statements of a case into MIR, and notes which rows of the table they call.

use nyllvm_lsp::table::{self, Builtin, Constructor, Kind, Kinds};
use serde_json::{Value, json};

/// A value's id and its kind.
type Typed = (usize, Kind);

#[derive(Default)]
pub struct Program {
    instructions: Vec<Value>,
    pub called: Vec<Builtin>,
    /// The only variable.
    it: Typed,
    /// What is left to read of the current statement.
    rest: &'static str,
}

impl Program {
    pub fn new(cases: impl Iterator<Item = &'static str>) -> Self {
        let mut program = Self::default();
        for statement in cases.flat_map(|statements| statements.split("; ")) {
            program.rest = statement;
            if program.eat("it = ") {
                program.it = program.expression();
            } else {
                let (value, _) = program.expression();
                program.instructions.push(json!({"op": "print", "value": value}));
            }
            assert_eq!(program.rest, "", "cannot read {statement}");
        }
        program
    }

    pub fn json(mut self) -> String {
        self.instructions.push(json!({"op": "ret"}));
        let main = json!({"name": "main", "blocks": [{"id": 0, "instructions": self.instructions}]});
        json!({"user_box_decls": [{"name": "Point", "fields": ["x"]}], "functions": [main]}).to_string()
    }

    fn expression(&mut self) -> Typed {
        let mut value = self.primary();
        while self.eat(".") {
            let (name, args) = (self.name("("), self.list(")"));
            let rows = table::methods(name, args.len(), args.first() == Some(&value.0));
            let row = rows.iter().map(|call| call.builtin).find(|row| row.receiver().overlaps(&value.1));
            value = (self.method(value.0, name, &args), self.note(row));
        }
        value
    }

    fn primary(&mut self) -> Typed {
        if self.eat("it") {
            self.it.clone()
        } else if self.eat("new ") {
            let (class, args) = (self.name("("), self.list(")"));
            let (object, row) =
                (self.emit(json!({"op": "newbox", "type": class, "args": args})), Constructor::of(class));
            self.called.extend(row.map(Builtin::New));
            (object, row.map_or(Kinds::BOX.into(), Constructor::kind))
        } else if self.eat("externcall \"") {
            let (name, args) = (self.name("\"("), self.list(")"));
            let kind = self.note(table::function(name, args.len()));
            (self.emit(json!({"op": "externcall", "func": name, "args": args})), kind)
        } else if self.eat("[") {
            (self.container("ArrayBox", "]", "push", 1), Kinds::ARRAY.into())
        } else if self.eat("%{") {
            (self.container("MapBox", "}", "set", 2), Kinds::MAP.into())
        } else {
            self.literal()
        }
    }

    fn container(&mut self, class: &str, end: &str, add: &str, arity: usize) -> usize {
        let container = self.emit(json!({"op": "newbox", "type": class}));
        for args in self.list(end).chunks(arity) {
            self.method(container, add, args);
        }
        container
    }

    fn literal(&mut self) -> Typed {
        let mut literals = serde_json::Deserializer::from_str(self.rest).into_iter::<Value>();
        // A number ends wherever it can, but JSON wants a delimiter of its own after it.
        let length = match literals.next() {
            Some(Ok(Value::String(_))) => literals.byte_offset(),
            _ => self.rest.find([',', ')', ']', '}', ' ']).unwrap_or(self.rest.len()),
        };
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        let value: Value = text.parse().unwrap_or_else(|_| panic!("`{text}` is no literal"));
        let (name, kinds) = match &value {
            Value::String(_) => ("string", Kinds::STRING),
            Value::Bool(_) => ("bool", Kinds::BOOL),
            number if number.is_f64() => ("f64", Kinds::FLOAT),
            _ => ("i64", Kinds::INTEGER),
        };
        (self.emit(json!({"op": "const", "value": {"type": name, "value": value}})), kinds.into())
    }

    fn list(&mut self, end: &str) -> Vec<usize> {
        let mut values = Vec::new();
        while !self.eat(end) {
            values.push(self.expression().0);
            let _ = self.eat(", ") || self.eat(" => ");
        }
        values
    }

    fn name(&mut self, end: &str) -> &'static str {
        let (name, rest) = self.rest.split_once(end).unwrap();
        self.rest = rest;
        name
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    /// Returns the kind of the row's result.
    fn note(&mut self, row: Option<Builtin>) -> Kind {
        let row = row.unwrap_or_else(|| panic!("what is called before `{}` is no built-in", self.rest));
        self.called.push(row);
        row.result().into()
    }

    fn method(&mut self, receiver: usize, name: &str, args: &[usize]) -> usize {
        self.emit(json!({"op": "boxcall", "box": receiver, "method": name, "args": args}))
    }

    fn emit(&mut self, mut instruction: Value) -> usize {
        let dst = self.instructions.len();
        instruction["dst"] = dst.into();
        self.instructions.push(instruction);
        dst
    }
}
