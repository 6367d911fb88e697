//! The few parts of a function's `metadata` that affect what it means.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::json::{Json, Keep};
use super::spelling::{self, EXACT_ROUTES, TYPES};
use crate::mir::{Constant, ExactType, Inst, Kinds, Op, TypeHint, ValueId};

pub const KEEP: Keep =
    Keep::Members(|key| (key == "value_types" || EXACT_ROUTES.contains(&key)).then_some(Keep::All));

#[derive(Default)]
pub struct Metadata {
    pub value_types: BTreeMap<ValueId, TypeHint>,
    exact_types: FxHashMap<ValueId, ExactType>,
}

impl Metadata {
    /// Hints are advice, so one that cannot be read is no fault.
    pub fn read(json: &Json<'_>) -> Self {
        let types = json.get("value_types").and_then(Json::members).unwrap_or_default();
        let routes = EXACT_ROUTES.iter().filter_map(|key| json.get(key)?.elements()).flatten();
        let unknown = || TypeHint::of(Kinds::ANY);
        Self {
            value_types: types
                .iter()
                .filter_map(|entry| {
                    Some((
                        ValueId(entry.key.name.parse().ok()?),
                        type_hint(&entry.json).unwrap_or_else(unknown),
                    ))
                })
                .collect(),
            exact_types: routes.filter_map(exact_route).collect(),
        }
    }

    /// Gives an instruction the meaning that only the metadata records.
    pub fn refine(&self, inst: &mut Inst) {
        let Some(dst) = inst.dst else { return };
        if let Op::Binary { exact, .. } | Op::Compare { exact, .. } = &mut inst.op {
            *exact = self.exact_types.get(&dst.id).copied();
        }
        // The emitter writes a bool constant as an integer.
        if let Op::Const(Constant::Integer(bit @ (0 | 1))) = inst.op
            && self.value_types.get(&dst.id).is_some_and(|hint| hint.kind == Kinds::BOOL)
        {
            inst.op = Op::Const(Constant::Bool(bit == 1));
        }
    }
}

pub fn type_hint(json: &Json<'_>) -> Option<TypeHint> {
    match json.get("box_type") {
        Some(class) => class.as_str().map(box_hint),
        None => spelling::lookup(json.get("kind").unwrap_or(json).as_str()?, TYPES).map(TypeHint::of),
    }
}

pub fn box_hint(class: &str) -> TypeHint {
    TypeHint { kind: spelling::lookup(class, TYPES).unwrap_or(Kinds::FOREIGN), class: Some(class.into()) }
}

fn exact_route(route: &Json<'_>) -> Option<(ValueId, ExactType)> {
    let exact = ExactType::named(route.get("declared_type")?.as_str()?)?;
    Some((ValueId(route.get("dst")?.as_number()?), exact))
}
