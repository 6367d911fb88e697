//! The shapes of a call.

use super::fields::{self, Fields, Read};
use super::json::Json;
use super::keys;
use super::metadata::type_hint;
use crate::mir::{Callee, Op, Operand};

#[derive(Clone, Copy)]
enum CalleeType {
    Global,
    Method,
    Constructor,
    Extern,
    Closure,
    Value,
}

const CALLEE_TYPES: &[(&[&str], CalleeType)] = &[
    (&["Global", "ModuleFunction"], CalleeType::Global),
    (&["Method"], CalleeType::Method),
    (&["Constructor"], CalleeType::Constructor),
    (&["Extern"], CalleeType::Extern),
    (&["Closure"], CalleeType::Closure),
    (&["Value"], CalleeType::Value),
];

/// `mir_call`, nested or flat, and `call` with a `callee`.
pub fn unified(inst: Fields<'_>) -> Read<Op> {
    let call = inst.optional(&["mir_call"], |json| Fields::of(json, "call"))?.unwrap_or(inst);
    let callee = call.required(&["callee"], |json| Fields::of(json, "callee"))?;
    let args = if call.find(keys::ARGS).is_some() { call } else { inst }.values(keys::ARGS)?;
    let callee =
        match callee.required(&["type"], |json| fields::keyword(json, "a callee type", CALLEE_TYPES))? {
            CalleeType::Global => Callee::Global(callee.name(&["name"])?),
            CalleeType::Extern => Callee::Extern(callee.name(&["name"])?),
            CalleeType::Constructor => Callee::Constructor(callee.name(&["name", "box_type", "box_name"])?),
            CalleeType::Value => Callee::Value(callee.value(keys::CALLED_VALUE)?),
            CalleeType::Closure => return closure(callee, args),
            CalleeType::Method => Callee::Method {
                name: callee.name(&["name", "method"])?,
                class: callee.optional(&["box_name"], fields::name)?.map(|class| class.node),
                receiver: callee.optional(keys::RECEIVER, fields::operand)?,
                certain: callee.find(&["certainty"]).and_then(Json::as_str) == Some("Known"),
            },
        };
    Ok(with_args(inst, callee, args))
}

/// `call`, where a `callee` wins over `func`.
pub fn legacy(inst: Fields<'_>) -> Read<Op> {
    if inst.find(&["callee", "mir_call"]).is_some() {
        return unified(inst);
    }
    let callee = inst.required(&["func", "name"], |func| match func.as_str() {
        Some(_) => fields::name(func).map(Callee::Global),
        None => fields::operand(func).map(Callee::Value),
    })?;
    to(inst, callee)
}

pub fn boxcall(inst: Fields<'_>) -> Read<Op> {
    let receiver = Some(inst.value(keys::BOX)?);
    to(inst, Callee::Method { name: inst.name(&["method"])?, class: None, receiver, certain: false })
}

/// A call of `callee` with the instruction's own `args`.
pub fn to(inst: Fields<'_>, callee: Callee) -> Read<Op> {
    Ok(with_args(inst, callee, inst.values(keys::ARGS)?))
}

pub fn with_args(inst: Fields<'_>, callee: Callee, args: Vec<Operand>) -> Op {
    Op::Call { callee, args, declared: inst.find(&["dst_type"]).and_then(type_hint) }
}

/// A closure's body is not in the JSON, so all that can be kept is the values it uses.
pub fn closure(closure: Fields<'_>, mut values: Vec<Operand>) -> Read<Op> {
    for capture in closure.optional(&["captures"], fields::array)?.unwrap_or_default() {
        let id = capture.elements().and_then(<[_]>::last).or_else(|| capture.get("id")).unwrap_or(capture);
        values.push(fields::operand(id)?);
    }
    values.extend(closure.optional(&["me_capture"], fields::operand)?);
    values.extend(closure.optional(&["func"], fields::operand)?);
    Ok(Op::Closure { values })
}
