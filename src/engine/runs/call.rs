//! A run of one function, in place of the program.

use anyhow::{Result, bail, ensure};
use serde_json::{Value as Json, json};

use crate::analysis::ENTRY_NAMES;
use crate::diagnostic::wording::{counted, listed};
use crate::engine::module::CheckedModule;
use crate::run::interpret::{Argument, Call};

impl CheckedModule {
    /// A call of the function that a user means. The interpreter would make up missing arguments in silence.
    pub fn call_named_by_user(&self, wanted: &str, arguments: Vec<Argument>) -> Result<Call> {
        let name_at = |position: usize| &self.functions[position].function().name.node;
        let name = match self.index.positions_named_by_user(wanted)?[..] {
            [only] => name_at(only),
            ref all => bail!(
                "one function can be run, and `{wanted}` means {}",
                listed(all.iter().map(|&it| name_at(it)))
            ),
        };
        let (_, signature) = self.index.named_by_user(name)?;
        let (class, arity) = signature.method_parts().map_or(("", None), |(class, _, arity)| (class, arity));
        // February's compiler gives a method one more parameter than is ever passed.
        let count = if signature.takes_receiver() { arity.unwrap_or(0) + 1 } else { signature.param_count() };
        let is_entry = self.index.entry() == Some(signature);
        if arguments.len() != count && arguments.len() != signature.param_count() && !is_entry {
            let me = signature
                .takes_receiver()
                .then(|| format!("; the first is `me`, as in {}", json!({"$box": class})));
            bail!(
                "`{name}` takes {}, not {}{}",
                counted(count, "argument"),
                arguments.len(),
                me.unwrap_or_default()
            );
        }
        Ok(Call { function: name.to_string(), arguments })
    }

    /// The module as JSON, with an entry that makes `call` and prints its result. `text` is what was read.
    pub fn to_json_calling(&self, call: &Call, text: &str) -> Result<String> {
        let entry = ENTRY_NAMES[0];
        ensure!(
            self.function_named(entry).is_none(),
            "compiled code can start only at the module's own `{entry}`"
        );
        call.arguments.iter().try_for_each(|argument| self.ensure_can_make(argument))?;
        let mut body = Body::default();
        let args = Vec::from_iter(call.arguments.iter().map(|argument| body.value(argument)));
        let result = body.define(json!({"op": "call", "func": call.function, "args": args}));
        body.0.extend([json!({"op": "print", "value": result}), json!({"op": "ret"})]);
        let mut module: Json = self.to_json(&self.functions, text).parse()?;
        if let Json::Array(functions) = &mut module["functions"] {
            functions.push(json!({"name": entry, "blocks": [{"id": 0, "instructions": body.0}]}));
        }
        Ok(module.to_string())
    }

    /// The interpreter is simply handed its boxes. A program can make only those that the module declares.
    fn ensure_can_make(&self, argument: &Argument) -> Result<()> {
        let inner = match argument {
            Argument::Null
            | Argument::Bool(_)
            | Argument::Integer(_)
            | Argument::Float(_)
            | Argument::String(_) => Vec::new(),
            Argument::Array(elements) => elements.iter().collect(),
            Argument::Map(entries) => entries.values().collect(),
            Argument::Box { class, fields } => {
                ensure!(self.index.is_class(class), "the module has no class `{class}`");
                let declared = self.index.fields(class);
                if let Some(field) = fields
                    .keys()
                    .find(|&field| !declared.is_empty() && !declared.iter().any(|it| it == field))
                {
                    bail!("`{class}` has no field `{field}`");
                }
                fields.values().collect()
            }
        };
        inner.into_iter().try_for_each(|argument| self.ensure_can_make(argument))
    }
}

/// Instructions, each of which has its position as its id.
#[derive(Default)]
struct Body(Vec<Json>);

impl Body {
    fn define(&mut self, mut instruction: Json) -> usize {
        instruction["dst"] = self.0.len().into();
        self.0.push(instruction);
        self.0.len() - 1
    }

    fn constant(&mut self, kind: &str, value: Json) -> usize {
        self.define(json!({"op": "const", "value": {"type": kind, "value": value}}))
    }

    fn object(&mut self, class: &str) -> usize {
        self.define(json!({"op": "newbox", "type": class, "args": []}))
    }

    /// The JSON parser has bounded the depth.
    fn value(&mut self, argument: &Argument) -> usize {
        match argument {
            Argument::Null => self.constant("void", json!(0)),
            Argument::Bool(truth) => self.constant("bool", json!(truth)),
            Argument::Integer(number) => self.constant("i64", json!(number)),
            Argument::Float(number) => self.constant("f64", json!(number)),
            Argument::String(text) => self.constant("string", json!(text)),
            Argument::Array(elements) => {
                let array = self.object("ArrayBox");
                for element in elements {
                    let args = [self.value(element)];
                    self.0.push(json!({"op": "boxcall", "box": array, "method": "push", "args": args}));
                }
                array
            }
            Argument::Map(entries) => {
                let map = self.object("MapBox");
                for (key, value) in entries {
                    let args = [self.constant("string", json!(key)), self.value(value)];
                    self.0.push(json!({"op": "boxcall", "box": map, "method": "set", "args": args}));
                }
                map
            }
            Argument::Box { class, fields } => {
                let object = self.object(class);
                for (field, value) in fields {
                    let value = self.value(value);
                    self.0.push(json!({"op": "field_set", "box": object, "field": field, "value": value}));
                }
                object
            }
        }
    }
}
