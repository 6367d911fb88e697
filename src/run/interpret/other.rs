//! The ops that have no form of their own in `Action`.

use rustc_hash::FxHashMap;

use super::stop::{Cause, Fallible, Stop, error};
use super::value::{Object, Value};
use super::{objects, operators};
use crate::analysis::{ModuleIndex, NewObject, Target, Type};
use crate::mir::{Op, ValueId};

/// `args` holds the values of the op's operands, and `cells` the memory of `load` and `store`.
pub fn evaluate<'a>(
    op: &Op,
    args: &[Value],
    target: impl Fn() -> Option<&'a Target>,
    index: &ModuleIndex,
    cells: &mut FxHashMap<ValueId, Value>,
) -> Fallible<Value> {
    let first = args.first().unwrap_or(&Value::Null);
    let tested = || if let Some(&Target::Type(tested)) = target() { tested } else { Type::Named };
    Ok(match op {
        Op::Binary { op, exact: Some(exact), .. } => operators::exact_binary(*op, *exact, first, &args[1])?,
        Op::Compare { op, exact: Some(exact), .. } => {
            let operand = |value| operators::exact_operand(*exact, value);
            Value::Bool(operators::compare_integers(*op, operand(first)?, operand(&args[1])?))
        }
        Op::Unary { op, .. } => operators::unary(*op, first)?,
        Op::Select { .. } => {
            let holds = !matches!(first, Value::Null) && operators::truth(first)?;
            args[if holds { 1 } else { 2 }].clone()
        }
        Op::TypeCheck { test, .. } => Value::Bool(objects::has_type(first, tested(), &test.name)),
        Op::TypeCast { test, .. } => objects::cast(first, tested(), &test.name)?,
        Op::FieldGet { field, .. } => objects::field(first, field),
        Op::FieldSet { field, .. } => objects::set_field(first, field, &args[1])?,
        Op::VariantMake { enum_name, variant, tag, .. } => {
            let (enum_name, variant) = (enum_name.clone(), variant.clone());
            Object::Variant { enum_name, variant, tag: *tag, payload: first.clone() }.into()
        }
        Op::VariantTag { .. } => Value::Integer(objects::variant(first)?.0),
        Op::VariantProject { tag, .. } => objects::project(first, *tag)?,
        Op::StaticLoad { symbol, .. } => match index.declarations.tables.get(&symbol.node) {
            Some(table) => objects::table_element(&table.values, first)?,
            None => return Err(error(format!("there is no table `{}`", symbol.node))),
        },
        Op::WeakNew { .. } => objects::weak_new(first)?,
        Op::WeakLoad { .. } => objects::weak_load(first),
        Op::RefNew { .. } => objects::require_object(first)?,
        Op::Load { cell } => cells.get(&cell.node).cloned().unwrap_or_default(),
        Op::Store { cell, .. } => {
            cells.insert(cell.node, first.clone());
            Value::Null
        }
        Op::Nop
        | Op::KeepAlive { .. }
        | Op::ReleaseStrong { .. }
        | Op::Safepoint { .. }
        | Op::Barrier { .. }
        | Op::Debug { .. } => Value::Null,
        _ if let Some(what) = op.unsupported() => return Err(error(format!("a {what} is not supported"))),
        Op::Call { .. } => call(target())?,
        _ => return Err(Stop::Fault.into()),
    })
}

/// A call of anything but a function of the module, a built-in one, or a method.
fn call(target: Option<&Target>) -> Fallible<Value> {
    let outside = |name: &str| Err(Cause::NeedsRuntime(format!("function `{name}`")).into());
    match target {
        Some(Target::New(NewObject::User(class))) => Ok(Value::instance(class)),
        Some(Target::New(NewObject::Plugin(class))) => {
            Err(Cause::NeedsRuntime(format!("class `{class}`")).into())
        }
        Some(Target::Runtime { symbol, .. }) => outside(symbol.name),
        Some(Target::Library { name, .. }) => outside(name),
        Some(Target::Unknown(name)) => Err(error(format!("there is no function `{name}`"))),
        _ => Err(error("a call through a value is not supported")),
    }
}
