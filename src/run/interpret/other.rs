//! The ops that have no form of their own in `Action`.

use rustc_hash::FxHashMap;

use super::stop::{Cause, Fallible, Stop};
use super::value::{Object, Value};
use super::{objects, operators};
use crate::analysis::{Analysis, ModuleIndex, NewObject, Target, scalar};
use crate::mir::{Op, Site, ValueId};
use crate::reference::untranslated;

/// `args` holds the values of the op's operands, and `cells` the memory of `load` and `store`.
pub fn evaluate(
    op: &Op,
    args: &[Value],
    (analysis, site): (&Analysis, Site),
    index: &ModuleIndex,
    cells: &mut FxHashMap<ValueId, Value>,
) -> Fallible<Value> {
    let first = args.first().unwrap_or(&Value::Null);
    let tested = || analysis.targets.tested(site);
    Ok(match op {
        Op::Binary { op, exact: Some(exact), .. } => {
            Value::Integer(scalar::exact_binary(*op, *exact, first.scalar(), args[1].scalar())?)
        }
        Op::Compare { op, exact: Some(exact), .. } => {
            Value::Bool(scalar::exact_compare(*op, *exact, first.scalar(), args[1].scalar())?)
        }
        Op::Unary { op, .. } => operators::result(scalar::unary(*op, first.scalar())?),
        Op::Select { .. } => args[if scalar::selects_first(first.scalar())? { 1 } else { 2 }].clone(),
        Op::TypeCheck { test, .. } => Value::Bool(objects::has_type(first, tested(), &test.name)),
        Op::TypeCast { test, .. } => objects::cast(first, tested(), &test.name)?,
        Op::FieldGet { field, .. } => objects::field(first, field),
        Op::FieldSet { field, .. } => {
            if let Some(Target::ExactField(name, exact)) = analysis.targets.get(site) {
                objects::check_field_range(name, *exact, &args[1])?;
            }
            objects::set_field(first, field, &args[1])?
        }
        Op::VariantMake { enum_name, variant, tag, .. } => {
            let (enum_name, variant) = (enum_name.clone(), variant.clone());
            Object::Variant { enum_name, variant, tag: *tag, payload: first.clone().into() }.into()
        }
        Op::VariantTag { .. } => Value::Integer(objects::variant(first)?.0),
        Op::VariantProject { tag, .. } => objects::project(first, *tag)?,
        Op::StaticLoad { symbol, .. } => match index.declarations.tables.get(&symbol.node) {
            Some(table) => objects::table_element(&table.values, first)?,
            None => return Err(unknown(format!("there is no table `{}`", symbol.node))),
        },
        Op::WeakNew { .. } => objects::weak_new(first)?,
        Op::WeakLoad { .. } => objects::weak_load(first),
        Op::RefNew { .. } => objects::require_object(first)?,
        Op::Load { cell } => cells.get(&cell.node).cloned().unwrap_or_default(),
        Op::Store { cell, .. } => {
            cells.insert(cell.node, first.clone());
            Value::Null
        }
        Op::Nop | Op::KeepAlive { .. } | Op::Safepoint { .. } | Op::Barrier { .. } | Op::Debug { .. } => {
            Value::Null
        }
        Op::Closure { .. } | Op::LoopForm | Op::Throw { .. } | Op::Catch { .. } => {
            return Err(unknown(format!("a {} is not supported", op.unsupported().unwrap_or_default())));
        }
        Op::Call { .. } => call(analysis.targets.get(site))?,
        Op::Const(_)
        | Op::Copy { .. }
        | Op::Binary { exact: None, .. }
        | Op::Compare { exact: None, .. }
        | Op::Phi { .. }
        | Op::Jump { .. }
        | Op::Branch { .. }
        | Op::Return { .. }
        | Op::ReleaseStrong { .. }
        | Op::Invalid => return Err(Stop::Fault.into()),
    })
}

fn unknown(message: String) -> Box<Stop> {
    Cause::Unknown(message).into()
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
        Some(Target::Unknown(name)) => {
            Err(unknown(untranslated(name).unwrap_or_else(|| format!("there is no function `{name}`"))))
        }
        _ => Err(unknown("a call through a value is not supported".to_owned())),
    }
}
