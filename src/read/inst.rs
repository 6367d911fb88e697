//! One instruction object, read into an [`Op`].

use super::fields::{self, Fields, Read};
use super::json::Json;
use super::keys::{self, Keys, OPERATION};
use super::spelling::{self, BINARY, COMPARE, IS_CAST, UNARY};
use super::{call, constant, phi};
use crate::diagnostic::{Code, Diagnostic, wording};
use crate::mir::{Callee, Op, Operand, Printable, Spanned};

/// Reads the op called `name`, and the value that it defines.
pub fn read(inst: Fields<'_>, name: Spanned<&str>) -> Read<(Op, Option<Operand>)> {
    let op = op(inst, name)?;
    if matches!(op, Op::Return { value: None }) {
        inst.refuse_misspelt(keys::VALUE[0])?;
    } else if matches!(op, Op::VariantMake { payload: None, .. }) {
        inst.refuse_misspelt(keys::PAYLOAD[0])?;
    } else if matches!(&op, Op::Call { args, .. } if args.is_empty()) {
        inst.optional(&["mir_call"], |json| Fields::of(json, "call"))?
            .unwrap_or(inst)
            .refuse_misspelt(keys::ARGS[0])?;
    }
    let dst = if matches!(op, Op::Call { .. } | Op::Closure { .. } | Op::LoopForm) {
        inst.optional(&["dst"], fields::operand)?
    } else {
        op.has_result().then(|| inst.value(&["dst"])).transpose()?
    };
    Ok((op, dst))
}

fn op(inst: Fields<'_>, name: Spanned<&str>) -> Read<Op> {
    let named = |node: &str| Spanned { node: node.into(), span: name.span };
    let operands = |keys: &[Keys]| keys.iter().map(|keys| inst.value(keys)).collect::<Read<Vec<_>>>();
    // Several ops are only other spellings of a call.
    let method = |method: &str, receiver: Keys, args: &[Keys]| {
        let receiver = Some(inst.value(receiver)?);
        let callee = Callee::Method { name: named(method), class: None, receiver, certain: false };
        Ok(call::with_args(inst, callee, operands(args)?))
    };
    let builtin = |function: &str, args: &[Keys]| {
        Ok(call::with_args(inst, Callee::Extern(named(function)), operands(args)?))
    };
    let text = |keys| inst.find(keys).and_then(Json::as_str).unwrap_or_default();
    let cell = || inst.value(keys::PTR).map(|ptr| Spanned { node: ptr.id, span: ptr.span });

    Ok(match name.node {
        "const" => Op::Const(constant::read(inst)?),
        "copy" => Op::Copy { src: inst.value(keys::SRC)? },
        "phi" => phi::read(inst)?,
        "binop" => binop(inst)?,
        "compare" => compare(inst)?,
        "unop" | "unaryop" => Op::Unary {
            op: inst.required(OPERATION, |json| fields::keyword(json, "a unary operator", UNARY))?,
            src: inst.value(keys::SRC)?,
        },
        "select" => Op::Select {
            cond: inst.value(keys::COND)?,
            then_value: inst.value(keys::THEN_VALUE)?,
            else_value: inst.value(keys::ELSE_VALUE)?,
        },
        "jump" => Op::Jump { target: inst.required(keys::TARGET, fields::label)? },
        "branch" => Op::Branch {
            cond: inst.value(keys::COND)?,
            then_block: inst.required(keys::THEN, fields::label)?,
            else_block: inst.required(keys::ELSE, fields::label)?,
        },
        "ret" => Op::Return { value: inst.optional(keys::VALUE, fields::operand)? },

        "mir_call" => call::unified(inst)?,
        "call" => call::legacy(inst)?,
        "boxcall" => call::boxcall(inst)?,
        "externcall" => call::to(inst, Callee::Extern(inst.name(&["func", "name"])?))?,
        "newbox" => call::to(inst, Callee::Constructor(inst.name(&["type", "box_type"])?))?,
        "array_get" => return method("get", keys::ARRAY, &[keys::INDEX]),
        "array_set" => return method("set", keys::ARRAY, &[keys::INDEX, keys::VALUE]),
        "map_get" => return method("get", keys::MAP, &[keys::MAP_KEY]),
        "map_set" => return method("set", keys::MAP, &[keys::MAP_KEY, keys::VALUE]),
        "print" => return builtin("print", &[keys::VALUE]),
        "future_new" => return builtin(spelling::FUTURE_NEW, &[keys::VALUE]),
        "future_set" => return builtin(spelling::FUTURE_SET, &[keys::FUTURE, keys::VALUE]),
        "await" => return builtin(spelling::FUTURE_AWAIT, &[keys::FUTURE]),

        "typeop" => typeop(inst)?,
        "field_get" | "ref_get" => {
            Op::FieldGet { object: inst.value(keys::OBJECT)?, field: inst.name(&["field"])?.node }
        }
        "field_set" | "ref_set" => Op::FieldSet {
            object: inst.value(keys::OBJECT)?,
            field: inst.name(&["field"])?.node,
            value: inst.value(keys::VALUE)?,
        },
        "variant_make" => Op::VariantMake {
            enum_name: inst.name(&["enum"])?.node,
            variant: inst.name(&["variant"])?.node,
            tag: inst.required(&["tag"], fields::integer)?,
            payload: inst.optional(keys::PAYLOAD, fields::operand)?,
        },
        "variant_tag" => {
            Op::VariantTag { value: inst.value(keys::VALUE)?, enum_name: text(&["enum"]).into() }
        }
        "variant_project" => Op::VariantProject {
            value: inst.value(keys::VALUE)?,
            enum_name: text(&["enum"]).into(),
            variant: inst.name(&["variant"])?.node,
            tag: inst.required(&["tag"], fields::integer)?,
        },
        "static_data_load" => {
            Op::StaticLoad { symbol: inst.name(&["symbol", "source_name"])?, index: inst.value(keys::INDEX)? }
        }
        "weak_new" => Op::WeakNew { target: inst.value(keys::REFERENT)? },
        "weak_load" => Op::WeakLoad { weak: inst.value(keys::WEAK_REF)? },
        "ref_new" => Op::RefNew { target: inst.value(keys::REFERENT)? },
        "load" => Op::Load { cell: cell()? },
        "store" => Op::Store { cell: cell()?, value: inst.value(keys::VALUE)? },

        "nop" => Op::Nop,
        "keepalive" => Op::KeepAlive { values: inst.values(keys::VALUES)? },
        "release_strong" => Op::ReleaseStrong { values: inst.values(keys::VALUES)? },
        "safepoint" => Op::Safepoint { live: inst.values(keys::LIVE)? },
        "debug_log" => Op::Debug { values: inst.values(keys::VALUES)?, message: text(&["message"]).into() },
        "debug" => Op::Debug {
            values: Vec::from_iter(inst.optional(keys::VALUE, fields::operand)?),
            message: text(&["message"]).into(),
        },
        "barrier" => Op::Barrier {
            is_write: text(&["kind", "op_kind"]).eq_ignore_ascii_case("write"),
            ptr: inst.optional(keys::PTR, fields::operand)?,
        },
        "new_closure" => call::closure(inst, Vec::new())?,
        "loopform" => Op::LoopForm,
        "throw" => Op::Throw { value: inst.value(keys::VALUE)? },
        "catch" => Op::Catch {
            class: inst.optional(&["type"], fields::name)?.map(|class| class.node),
            handler: inst.required(keys::HANDLER, fields::label)?,
        },
        _ => return Err(Box::new(unknown_op(name))),
    })
}

fn binop(inst: Fields<'_>) -> Read<Op> {
    let operator = inst.required(OPERATION, Ok)?;
    if operator.as_str().is_some_and(|word| spelling::lookup(word, COMPARE).is_some()) {
        return compare(inst);
    }
    let op = fields::keyword(operator, "a binary operator", BINARY)?;
    Ok(Op::Binary { op, lhs: inst.value(keys::LHS)?, rhs: inst.value(keys::RHS)?, exact: None })
}

fn compare(inst: Fields<'_>) -> Read<Op> {
    let op = inst.required(OPERATION, |json| fields::keyword(json, "a comparison operator", COMPARE))?;
    Ok(Op::compare(op, inst.value(keys::LHS)?, inst.value(keys::RHS)?))
}

fn typeop(inst: Fields<'_>) -> Read<Op> {
    let is_cast = inst.required(OPERATION, |json| fields::keyword(json, "a type operation", IS_CAST))?;
    let src = inst.value(keys::TESTED)?;
    let name = inst.required(&["target_type", "ty"], |json| {
        fields::name(json.get("box_type").or_else(|| json.get("kind")).unwrap_or(json))
    })?;
    Ok(spelling::type_op(is_cast, src, name.node))
}

fn unknown_op(name: Spanned<&str>) -> Diagnostic {
    let message = format!("there is no op `{}`", wording::abridged(Printable(name.node)));
    let fault = Diagnostic::new(Code::UnknownOp, name.span, message).with_subject(name.node);
    match spelling::nearest_op(name.node) {
        Some(op) => fault.help(format!("did you mean `{op}`?")),
        None => fault,
    }
}
