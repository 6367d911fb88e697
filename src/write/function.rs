//! One function: its blocks, and the metadata that its meaning depends on.

use serde_json::{Map, Value, json};

use super::inst::{inst, table_length};
use super::types::type_of;
use crate::mir::{BinaryOp, BlockIdx, Declarations, Function, Inst, Op, Span};
use crate::read::Lines;
use crate::read::keys::{BOOLS_AS_INTEGERS, OBJECTS_AS_HANDLES};
use crate::read::spelling::{EXACT_BINARY_ROUTES, EXACT_COMPARE_ROUTES, EXACT_SHIFT_ROUTES};

/// A function, and the text that it was read from. Only that text holds what could not be read.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub function: &'a Function,
    pub text: &'a str,
    /// For what a source means: its file, and where the function starts in that.
    pub source: Option<(&'a NamedLines<'a>, u32)>,
}

pub type NamedLines<'a> = (&'a str, Lines<'a>);

/// `implies_handles` says that the module will be read as one that orders objects as handles.
pub fn function(
    Written { function, text, source }: Written<'_>,
    declarations: &Declarations,
    implies_handles: bool,
) -> Value {
    let as_read = |span: Span| serde_json::from_str::<Value>(text.get(span.range())?).ok();
    // What the reader had to leave out is kept as it is, faults and all.
    if !function.complete
        && let Some(json) = as_read(Span::new(0, text.len()))
    {
        return json;
    }
    let instruction = |written: &Inst| {
        if written.op == Op::Invalid {
            return as_read(written.span).filter(Value::is_object).unwrap_or_else(|| unread(written, text));
        }
        let mut json = inst(written, function);
        if let Some(length) = table_length(&written.op, declarations) {
            json["len"] = length.into();
        }
        if let Op::Compare { exact: None, converts, .. } = written.op {
            if converts.bools != function.value_types.is_empty() {
                json[BOOLS_AS_INTEGERS[0]] = converts.bools.into();
            }
            if converts.handles && !implies_handles {
                json[OBJECTS_AS_HANDLES[0]] = true.into();
            }
        }
        if let Some(((_, lines), start)) = source {
            let [from, to] = [written.span.start, written.span.end].map(|at| lines.position(start + at));
            json["source_span"] = format!("{}:{}-{}:{}", from.line, from.column, to.line, to.column).into();
        }
        json
    };
    let blocks = function.blocks.iter().map(|block| {
        json!({"id": block.label.id.0, "instructions": block.insts.iter().map(instruction).collect::<Value>()})
    });
    let mut json = json!({
        "name": function.name.node.as_str(),
        "params": function.params.iter().map(|param| param.id.0).collect::<Value>(),
        "blocks": blocks.collect::<Value>(),
        "metadata": metadata(function),
    });
    if let Some((&(file, _), _)) = source {
        let variables = function.variables.iter().map(|(id, name)| (id.0.to_string(), name.as_str()));
        json["metadata"]["variables"] = variables.collect();
        json["metadata"]["source_file"] = file.into();
    }
    if !function.complete {
        // A dump's function that lacks a part must not pass for a whole one.
        json["params"] = "unknown, since a part of this function could not be read".into();
    }
    let entry = function.entry_block();
    if let Some(label) = function.entry.or_else(|| (entry != BlockIdx(0)).then(|| function[entry].label)) {
        json["entry_block"] = label.id.0.into();
    }
    json
}

/// A line of a dump that could not be read, as an instruction that cannot be read either.
fn unread(inst: &Inst, text: &str) -> Value {
    json!({"op": text.get(inst.span.range()).unwrap_or_default(), "dst": inst.dst.map(|dst| dst.id.0)})
}

fn metadata(function: &Function) -> Value {
    let types = function.value_types.iter().map(|(id, hint)| (id.0.to_string(), type_of(hint)));
    let mut metadata = Map::from_iter([("value_types".to_owned(), types.collect())]);
    for (site, inst) in function.insts() {
        let (key, operation, lhs, rhs, exact) = if let Op::Binary { op, lhs, rhs, exact: Some(exact) } =
            inst.op
        {
            let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
            (if is_shift { EXACT_SHIFT_ROUTES } else { EXACT_BINARY_ROUTES }, op.to_string(), lhs, rhs, exact)
        } else if let Op::Compare { op, lhs, rhs, exact: Some(exact), .. } = inst.op {
            (EXACT_COMPARE_ROUTES, op.to_string(), lhs, rhs, exact)
        } else {
            continue;
        };
        let route = json!({
            "block": function[site.block].label.id.0, "instruction_index": site.position,
            "dst": inst.dst.map(|dst| dst.id.0), "operation": operation, "lhs": lhs.id.0, "rhs": rhs.id.0,
            "declared_type": exact.to_string(),
        });
        if let Value::Array(routes) = metadata.entry(key).or_insert(json!([])) {
            routes.push(route);
        }
    }
    metadata.into()
}
