//! Just enough of MIR to generate it, damage it, and write it as JSON.

pub type ValueId = usize;
pub type BlockId = usize;

#[derive(Clone)]
pub enum Inst {
    /// `members` is the rest of the JSON object, with a `$` for each of `uses`.
    Plain {
        dst: Option<ValueId>,
        members: String,
        uses: Vec<ValueId>,
    },
    Phi {
        dst: ValueId,
        inputs: Vec<(ValueId, BlockId)>,
    },
    Jump(BlockId),
    Branch(ValueId, [BlockId; 2]),
    Return(ValueId),
}

/// A block's id is its position.
#[derive(Default)]
pub struct Function {
    pub name: String,
    pub params: Vec<ValueId>,
    pub blocks: Vec<Vec<Inst>>,
    /// Without `value_types`, comparisons take a bool for an integer.
    pub has_value_types: bool,
    /// The results of the operations that have a declared integer type.
    pub exact: Vec<(ValueId, &'static str)>,
}

#[derive(Default)]
pub struct Module {
    pub functions: Vec<Function>,
    pub classes: Vec<(String, &'static [&'static str])>,
}

fn list<T>(items: impl IntoIterator<Item = T>, separator: &str, json: impl FnMut(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(json).collect::<Vec<_>>().join(separator))
}

/// The members of a call of a function, with `count` arguments.
pub fn call(name: &str, count: usize) -> String {
    let args = vec!["$"; count].join(", ");
    format!(r#""op": "mir_call", "callee": {{"type": "Global", "name": "{name}"}}, "args": [{args}]"#)
}

pub fn constant(kind: &str, value: impl std::fmt::Display) -> String {
    format!(r#""op": "const", "value": {{"type": "{kind}", "value": {value}}}"#)
}

impl Inst {
    pub fn dst(&self) -> Option<ValueId> {
        match *self {
            Inst::Plain { dst, .. } => dst,
            Inst::Phi { dst, .. } => Some(dst),
            _ => None,
        }
    }

    /// `None` unless it is a terminator.
    pub fn targets(&self) -> Option<&[BlockId]> {
        match self {
            Inst::Jump(target) => Some(std::slice::from_ref(target)),
            Inst::Branch(_, targets) => Some(targets),
            Inst::Return(_) => Some(&[]),
            Inst::Plain { .. } | Inst::Phi { .. } => None,
        }
    }

    fn json(&self) -> String {
        match self {
            Inst::Plain { dst, members, uses } => {
                let members =
                    uses.iter().fold(members.clone(), |text, used| text.replacen('$', &used.to_string(), 1));
                format!(r#"{{"dst": {}, {members}}}"#, serde_json::Value::from(*dst))
            }
            Inst::Phi { dst, inputs } => {
                let inputs = list(inputs, ", ", |(value, block)| format!("[{value}, {block}]"));
                format!(r#"{{"dst": {dst}, "op": "phi", "incoming": {inputs}}}"#)
            }
            Inst::Jump(target) => format!(r#"{{"op": "jump", "target": {target}}}"#),
            Inst::Branch(cond, [yes, no]) => {
                format!(r#"{{"op": "branch", "cond": {cond}, "then": {yes}, "else": {no}}}"#)
            }
            Inst::Return(value) => format!(r#"{{"op": "ret", "value": {value}}}"#),
        }
    }
}

impl Function {
    fn json(&self) -> String {
        let blocks = list(self.blocks.iter().enumerate(), ",", |(id, insts)| {
            let insts = list(insts, ",", |inst| format!("\n    {}", inst.json()));
            format!("\n  {{\"id\": {id}, \"instructions\": {insts}}}")
        });
        let types = if self.has_value_types { r#"{"0": null}"# } else { "{}" };
        let routes =
            list(&self.exact, ", ", |(dst, name)| format!(r#"{{"dst": {dst}, "declared_type": "{name}"}}"#));
        let metadata = format!(r#"{{"value_types": {types}, "exact_numeric_binary_op_routes": {routes}}}"#);
        let (name, params) = (&self.name, &self.params);
        format!(r#"{{"name": "{name}", "params": {params:?}, "metadata": {metadata}, "blocks": {blocks}}}"#)
    }
}

impl Module {
    pub fn json(&self) -> String {
        let classes = list(&self.classes, ", ", |(name, fields)| {
            format!(r#"{{"name": "{name}", "fields": {fields:?}}}"#)
        });
        let tables = r#"[{"symbol": "table", "element": "u16", "values": [3, 1, 65535, 0]}]"#;
        let functions = list(&self.functions, ",", |function| format!("\n{}", function.json()));
        format!(
            "{{\"user_box_decls\": {classes},\n\"static_data_plans\": {tables},\n\"functions\": {functions}}}\n"
        )
    }
}
