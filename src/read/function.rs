//! One function object: its name, parameters and blocks.

use std::mem::take;
use std::sync::Arc;

use super::fields::{self, Fields, Read, expected, malformed};
use super::json::{Json, Keep, Value};
use super::keys;
use super::metadata::{self, Metadata};
use super::model::ReadFunction;
use super::spelling::OPS;
use super::while_loops::{self, Edge, Mark};
use super::{conversions, inst, params};
use crate::diagnostic::Diagnostic;
use crate::mir::{Block, BlockId, Constant, Function, Inst, Label, Op, Operand, Span, Spanned};

pub const KEEP: Keep = Keep::Members(|key| match key {
    "name" | "params" | "blocks" | "entry_block" | "entry" => Some(Keep::All),
    "metadata" => Some(metadata::KEEP),
    _ => None,
});

/// `unnamed` is the function's name if it has none of its own.
pub fn read<'a>(span: Span, json: &'a Json<'a>, unnamed: &str) -> ReadFunction {
    let mut reader = Reader {
        function: Function::new(Spanned { node: unnamed.into(), span: json.span.opening() }),
        metadata: json.get("metadata").map(Metadata::read).unwrap_or_default(),
        marks: Vec::new(),
        faults: Vec::new(),
    };
    let outcome = reader.function(json);
    reader.attempt(outcome);
    let Reader { mut function, metadata, faults, .. } = reader;
    let writes_a_bool = function.insts().any(|(_, inst)| matches!(inst.op, Op::Const(Constant::Bool(_))));
    function.hides_bools = metadata.value_types.is_empty() && !writes_a_bool;
    function.value_types = metadata.value_types;
    let faults = faults.into_iter().map(|fault| fault.in_function(&function)).collect();
    ReadFunction { span, function: Arc::new(function), faults }
}

struct Reader {
    function: Function,
    metadata: Metadata,
    marks: Vec<Mark>,
    faults: Vec<Diagnostic>,
}

impl Reader {
    /// Records a fault that leaves a hole in the function, and lets the reading go on.
    fn attempt<T>(&mut self, outcome: Read<T>) -> Option<T> {
        self.function.complete &= outcome.is_ok();
        outcome.map_err(|fault| self.faults.push(*fault)).ok()
    }

    fn function<'a>(&mut self, json: &'a Json<'a>) -> Read<()> {
        let mut fields = Fields::of(json, "function")?;
        if let Some(name) = self.attempt(fields.optional(&["name"], fields::name)).flatten() {
            fields = fields.called("function", name.span);
            self.function.name = name;
        }
        self.function.entry =
            self.attempt(fields.optional(&["entry_block", "entry"], fields::label)).flatten();
        let blocks = fields.required(&["blocks"], |blocks| self.blocks(blocks));
        self.attempt(blocks);
        self.function.blocks = while_loops::expand(take(&mut self.function.blocks), take(&mut self.marks));
        let params = fields.optional(&["params"], fields::array)?.unwrap_or_default();
        self.function.params = self.params(params)?;
        Ok(())
    }

    fn params(&self, params: &[Json<'_>]) -> Read<Vec<Operand>> {
        params::check_count(&self.function.name, params.len())?;
        let is_unnumbered = |param: &Json<'_>| {
            param.as_str().is_some() || matches!(param.value, Value::Object(_)) && param.get("id").is_none()
        };
        if !params.iter().all(is_unnumbered) {
            return params.iter().map(|param| fields::operand(param.get("id").unwrap_or(param))).collect();
        }
        params::bind(&self.function, &params.iter().map(|param| param.span).collect::<Vec<_>>())
    }

    fn blocks<'a>(&mut self, json: &'a Json<'a>) -> Read<()> {
        let blocks: Vec<(Option<Label>, &Json<'_>)> = match &json.value {
            Value::Array(blocks) => blocks.iter().map(|block| (None, block)).collect(),
            Value::Object(members) => members
                .iter()
                .map(|member| {
                    let id = member.key.name.trim_start_matches("bb").parse().ok();
                    (id.map(|id| Label { id: BlockId(id), span: member.key.span }), &member.json)
                })
                .collect(),
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {
                return Err(expected("an array of blocks", json));
            }
        };
        if blocks.is_empty() {
            return Err(malformed(json.span, "a function needs at least one block"));
        }
        // Nothing can name a function's only block but the block itself.
        let only = (blocks.len() == 1).then(|| Label { id: BlockId(0), span: blocks[0].1.span.opening() });
        for (key, block) in blocks {
            let key = key.or(only);
            let outcome = self.block(key, block);
            self.attempt(outcome);
        }
        Ok(())
    }

    fn block<'a>(&mut self, key: Option<Label>, json: &'a Json<'a>) -> Read<()> {
        let fields = Fields::of(json, "block")?;
        let label = match key {
            Some(key) => fields.optional(&["id"], fields::label)?.unwrap_or(key),
            None => fields.required(&["id"], fields::label)?,
        };
        let mut block = Block::new(label, json.span);
        let terminator = fields.find(&["terminator"]).filter(|json| json.members().is_some());
        let insts = match terminator {
            Some(_) => fields.optional(keys::INSTRUCTIONS, fields::array).map(Option::unwrap_or_default),
            None => fields.called("block", label.span).required(keys::INSTRUCTIONS, fields::array),
        };
        let insts = insts.inspect_err(|_| block.insts.push(Inst::unread(json.span.opening(), 0)));
        let insts = self.attempt(insts).unwrap_or_default();
        block.insts.reserve(insts.len());
        for (index, inst) in insts.iter().enumerate() {
            self.inst(&mut block, inst, index as u32, false);
        }
        if let Some(terminator) = terminator {
            self.inst(&mut block, terminator, insts.len() as u32, false);
            // What comes before it may be the `ret` at the end of a `while`.
            let end = (self.function.blocks.len(), block.insts.len() - 1);
            if self.marks.last().is_none_or(|mark| (mark.block, mark.position) < end) {
                drop_repeated_terminator(&mut block);
            }
        }
        self.function.blocks.push(block);
        Ok(())
    }

    /// Appends an instruction to the block, or `Op::Invalid` in its place. Of a `while` it appends the body.
    fn inst<'a>(&mut self, block: &mut Block, json: &'a Json<'a>, index: u32, is_in_while: bool) {
        let mut inst = Inst::unread(json.span, index);
        match self.fill(&mut inst, json, is_in_while) {
            Ok(None) => block.insts.push(inst),
            Ok(Some((cond, body))) => {
                self.mark(block, Edge::Enter { cond, at: Box::new(inst) });
                body.iter().for_each(|inner| self.inst(block, inner, index, true));
                self.mark(block, Edge::Leave);
            }
            Err(mut fault) => {
                inst.dst = json.get("dst").and_then(|dst| fields::operand(dst).ok());
                self.function.complete &= inst.dst.is_some() || defines_nothing(json);
                (fault.place.block, fault.place.index) = (Some(block.label.id), Some(index));
                self.faults.push(*fault);
                block.insts.push(inst);
            }
        }
    }

    fn mark(&mut self, block: &Block, edge: Edge) {
        self.marks.push(Mark { block: self.function.blocks.len(), position: block.insts.len(), edge });
    }

    /// Reads `json` into `inst`. If it is a `while`, returns its condition and body instead.
    fn fill<'a>(
        &self,
        inst: &mut Inst,
        json: &'a Json<'a>,
        is_in_while: bool,
    ) -> Read<Option<(Operand, &'a [Json<'a>])>> {
        let fields = Fields::of(json, "instruction")?;
        let name = fields.required(&["op"], |op| match op.as_str() {
            Some(node) => Ok(Spanned { node, span: op.span }),
            None => Err(expected("the name of an op", op)),
        })?;
        inst.op_span = name.span;
        let fields = fields.of_op(name);
        if name.node == "while" {
            return Ok(Some((fields.value(keys::COND)?, fields.required(&["body"], fields::array)?)));
        }
        let (op, dst) = inst::read(fields, name)?;
        if is_in_while && (op.is_phi() || op.targets().next().is_some()) {
            return Err(malformed(name.span, format!("the body of a `while` cannot hold a `{}`", name.node)));
        }
        (inst.op, inst.dst) = (op, dst);
        self.metadata.refine(inst);
        conversions::read(fields, &mut inst.op, self.metadata.value_types.is_empty())
            .inspect_err(|_| inst.op = Op::Invalid)?;
        Ok(None)
    }
}

/// Whether an instruction that could not be read shows no sign of defining a value.
fn defines_nothing(json: &Json<'_>) -> bool {
    let Some(op) = json.get("op").and_then(Json::as_str) else { return false };
    let needs_dst = OPS.iter().any(|(name, fields)| *name == op && fields.contains(&"dst"));
    !needs_dst && json.get("dst").is_none_or(Json::is_null) && json.get("body").is_none()
}

/// A block's `terminator` key may say again what its last instruction says.
fn drop_repeated_terminator(block: &mut Block) {
    if let [.., last, repeat] = &block.insts[..]
        && last.ends_block()
        && last.to_string() == repeat.to_string()
    {
        block.insts.pop();
    }
}
