//! One instruction. Its `op` comes first, then its `dst`.

use serde_json::{Map, Value, json};

use super::types::type_of;
use crate::mir::{Callee, Constant, Declarations, Function, Inst, Kinds, Op, Operand, TypeHint, TypeTest};
use crate::read::spelling::unary_name;

/// The only tables that the compiler makes.
pub const TABLE_ELEMENT: &str = "u16";
pub const TABLE_ALIGN: u32 = 2;

/// `function` is the one that holds the instruction.
pub fn inst(inst: &Inst, function: &Function) -> Value {
    let is_typed_bool = || {
        let hint = inst.dst.and_then(|dst| function.value_types.get(&dst.id));
        hint.is_some_and(|hint| hint.kind == Kinds::BOOL)
    };
    let (name, members) = match &inst.op {
        Op::Const(value) => ("const", json!({"value": constant(value, is_typed_bool())})),
        Op::Copy { src } => ("copy", json!({"src": id(src)})),
        Op::Binary { op, lhs, rhs, .. } => {
            ("binop", json!({"operation": op.to_string(), "lhs": id(lhs), "rhs": id(rhs)}))
        }
        Op::Compare { op, lhs, rhs, .. } => {
            ("compare", json!({"operation": op.to_string(), "lhs": id(lhs), "rhs": id(rhs)}))
        }
        Op::Unary { op, src } => ("unop", json!({"operation": unary_name(*op), "src": id(src)})),
        Op::Select { cond, then_value, else_value } => {
            ("select", json!({"cond": id(cond), "then_val": id(then_value), "else_val": id(else_value)}))
        }
        Op::Phi { inputs, declared } => {
            let incoming: Value =
                inputs.iter().map(|input| json!([id(&input.value), input.block.id.0])).collect();
            ("phi", typed(json!({"incoming": incoming}), declared.as_ref().map(|declared| &declared.node)))
        }
        Op::Jump { target } => ("jump", json!({"target": target.id.0})),
        Op::Branch { cond, then_block, else_block } => {
            ("branch", json!({"cond": id(cond), "then": then_block.id.0, "else": else_block.id.0}))
        }
        Op::Return { value } => ("ret", json!({"value": value.as_ref().map(id)})),
        Op::Call { callee, args, declared } => {
            let (name, members) = call(callee, args);
            (name, typed(members, declared.as_ref()))
        }
        Op::TypeCheck { src, test } => type_op("check", src, test),
        Op::TypeCast { src, test } => type_op("cast", src, test),
        Op::FieldGet { object, field } => ("field_get", json!({"box": id(object), "field": field.as_str()})),
        Op::FieldSet { object, field, value } => {
            ("field_set", json!({"box": id(object), "field": field.as_str(), "value": id(value)}))
        }
        Op::VariantMake { enum_name, variant, tag, payload } => {
            let mut members = json!({"enum": enum_name.as_str(), "variant": variant.as_str(), "tag": tag});
            if let Some(payload) = payload {
                members["payload"] = id(payload).into();
            }
            ("variant_make", members)
        }
        Op::VariantTag { value, enum_name } => {
            ("variant_tag", json!({"value": id(value), "enum": enum_name.as_str()}))
        }
        Op::VariantProject { value, enum_name, variant, tag } => (
            "variant_project",
            json!({"value": id(value), "enum": enum_name.as_str(), "variant": variant.as_str(), "tag": tag}),
        ),
        Op::StaticLoad { symbol, index } => (
            "static_data_load",
            json!({
                "source_name": source_name(&symbol.node), "symbol": symbol.node.as_str(), "index": id(index),
                "element": TABLE_ELEMENT, "align": TABLE_ALIGN,
            }),
        ),
        Op::WeakNew { target } => ("weak_new", json!({"box_val": id(target)})),
        Op::WeakLoad { weak } => ("weak_load", json!({"weak_ref": id(weak)})),
        Op::RefNew { target } => ("ref_new", json!({"box_val": id(target)})),
        Op::Load { cell } => ("load", json!({"ptr": cell.node.0})),
        Op::Store { cell, value } => ("store", json!({"ptr": cell.node.0, "value": id(value)})),
        Op::Nop => ("nop", json!({})),
        Op::KeepAlive { values } => ("keepalive", json!({"values": ids(values)})),
        Op::ReleaseStrong { values } => ("release_strong", json!({"values": ids(values)})),
        Op::Safepoint { live } => ("safepoint", json!({"live": ids(live)})),
        Op::Barrier { is_write, ptr } => (
            "barrier",
            json!({"kind": if *is_write { "write" } else { "read" }, "ptr": ptr.as_ref().map(id)}),
        ),
        Op::Debug { values, message } => match &values[..] {
            [value] => ("debug", json!({"value": id(value), "message": message.as_str()})),
            _ => ("debug_log", json!({"values": ids(values), "message": message.as_str()})),
        },
        Op::Closure { values } => {
            let captures: Value = values.iter().map(|value| json!([value.to_string(), id(value)])).collect();
            unified(json!({"type": "Closure", "params": [], "captures": captures, "me_capture": null}), &[])
        }
        Op::LoopForm => ("loopform", json!({})),
        Op::Throw { value } => ("throw", json!({"value": id(value)})),
        Op::Catch { class, handler } => ("catch", json!({"type": class.as_deref(), "handler": handler.id.0})),
        Op::Invalid => ("<unreadable>", json!({})),
    };
    let mut json = Map::from_iter([("op".to_owned(), name.into())]);
    if inst.op.has_result() {
        json.insert("dst".to_owned(), inst.dst.as_ref().map(id).into());
    }
    if let Value::Object(members) = members {
        json.extend(members);
    }
    json.into()
}

/// The compiler writes a bool as an integer, which is right only where `value_types` tells it from one.
fn constant(constant: &Constant, is_typed_bool: bool) -> Value {
    let (kind, value) = match constant {
        Constant::Null => (json!("void"), json!(0)),
        Constant::Integer(value) => (json!("i64"), json!(value)),
        Constant::Bool(value) if is_typed_bool => (json!("i64"), json!(u8::from(*value))),
        Constant::Bool(value) => (json!("bool"), json!(value)),
        Constant::Float(bits) => {
            let number = f64::from_bits(*bits);
            // JSON has no number for an infinity or NaN.
            (json!("f64"), if number.is_finite() { json!(number) } else { json!(number.to_string()) })
        }
        Constant::String(text) => (json!({"kind": "handle", "box_type": "StringBox"}), json!(text.as_str())),
    };
    json!({"type": kind, "value": value})
}

fn call(callee: &Callee, args: &[Operand]) -> (&'static str, Value) {
    match callee {
        Callee::Global(name) => unified(json!({"type": "Global", "name": name.node.as_str()}), args),
        Callee::Extern(name) => unified(json!({"type": "Extern", "name": name.node.as_str()}), args),
        Callee::Method { name, class: None, receiver: Some(receiver), certain: false } => {
            ("boxcall", json!({"box": id(receiver), "method": name.node.as_str(), "args": ids(args)}))
        }
        Callee::Method { name, class, receiver, certain } => {
            let callee = json!({
                "type": "Method", "box_name": class.as_deref(), "name": name.node.as_str(),
                "receiver": receiver.as_ref().map(id), "certainty": if *certain { "Known" } else { "Union" },
            });
            unified(callee, args)
        }
        Callee::Constructor(class) => ("newbox", json!({"type": class.node.as_str(), "args": ids(args)})),
        Callee::Value(value) => ("call", json!({"func": id(value), "args": ids(args)})),
    }
}

fn unified(callee: Value, args: &[Operand]) -> (&'static str, Value) {
    ("mir_call", json!({"mir_call": {"callee": callee, "args": ids(args), "effects": [], "flags": {}}}))
}

fn type_op(operation: &str, src: &Operand, test: &TypeTest) -> (&'static str, Value) {
    ("typeop", json!({"operation": operation, "src": id(src), "target_type": test.name.as_str()}))
}

fn typed(mut members: Value, declared: Option<&TypeHint>) -> Value {
    if let Some(hint) = declared {
        members["dst_type"] = if hint.kind == Kinds::ANY { json!("Unknown") } else { type_of(hint) };
    }
    members
}

/// A table's symbol is its name in the source, behind a prefix.
pub fn source_name(symbol: &str) -> &str {
    symbol.rsplit('.').next().unwrap_or(symbol)
}

pub fn table_length(op: &Op, declarations: &Declarations) -> Option<usize> {
    let Op::StaticLoad { symbol, .. } = op else { return None };
    declarations.tables.get(&symbol.node).map(|table| table.values.len())
}

fn id(operand: &Operand) -> u32 {
    operand.id.0
}

fn ids(operands: &[Operand]) -> Value {
    operands.iter().map(id).collect()
}
