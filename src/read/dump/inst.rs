//! One instruction, read into an [`Op`].

use super::line::Line;
use super::operands::{
    arguments, call, called, captures, cell, constant, field, keyword, method_call, next_target, phi_inputs,
    target, typed, values, variant,
};
use super::string::Strings;
use super::types;
use crate::diagnostic::wording::{abridged, nearest};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Callee, Constant, Inst, Kinds, Op, Operand, Printable, Spanned, TypeHint};
use crate::read::fields::{Read, malformed};
use crate::read::spelling::{self, BINARY, COMPARE, UNARY};

/// The word that names each instruction but a binary operation.
pub const OPS: &[&str] = &[
    "const",
    "copy",
    "Not",
    "Neg",
    "BitNot",
    "icmp",
    "select",
    "phi",
    "br",
    "ret",
    "call_global",
    "call_extern",
    "call_method",
    "call_constructor",
    "call_value",
    "call_legacy",
    "call_closure",
    "new_closure",
    "new",
    "field.get",
    "field.set",
    "typeop",
    "variant.make",
    "variant.tag",
    "variant.project",
    "static_data.load",
    "keepalive",
    "release_strong",
    "weakref",
    "barrier",
    "safepoint",
    "ref_new",
    "future_new",
    "future_set",
    "await",
    "load",
    "store",
    "debug",
    "throw",
    "catch",
];

pub struct Reader<'r, 'a> {
    pub line: &'r mut Line<'a>,
    pub strings: &'r mut Strings,
    /// Whether the instruction has a line number.
    pub is_numbered: bool,
}

impl Reader<'_, '_> {
    /// Reads as much as it can into `inst`, and returns the type that is written for its result.
    pub fn fill(&mut self, inst: &mut Inst) -> Read<Option<TypeHint>> {
        let mut hint = None;
        if self.line.rest().starts_with('%') {
            inst.dst = Some(self.line.value()?);
            hint = self.line.eat(":").then(|| types::hint(self.line));
            self.line.expect("=")?;
        }
        let lhs = self.line.optional_value();
        let before = *self.line;
        let word = self.line.word();
        if !word.node.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Err(before.expected(if lhs.is_some() {
                "an operator, such as `Add`"
            } else {
                "an instruction"
            }));
        }
        inst.op_span = word.span;
        let op = match lhs {
            Some(lhs) => {
                let op = spelling::lookup(word.node, BINARY)
                    .ok_or_else(|| before.expected("an operator, such as `Add`"))?;
                Op::Binary { op, lhs, rhs: self.line.value()?, exact: None }
            }
            None => self.op(word, &mut inst.dst, hint.as_ref())?,
        };
        self.line.finish()?;
        let name = Printable(word.node);
        match inst.dst {
            None if op.has_result() && !matches!(op, Op::Call { .. } | Op::Closure { .. }) => {
                return Err(malformed(
                    word.span,
                    format!("`{name}` has a result, so `%N =` must come before it"),
                ));
            }
            Some(dst) if !op.has_result() => {
                return Err(malformed(dst.span, format!("`{name}` has no result")));
            }
            _ => inst.op = op,
        }
        Ok(hint.map(|hint| hint.node))
    }

    fn op(
        &mut self,
        word: Spanned<&str>,
        dst: &mut Option<Operand>,
        hint: Option<&Spanned<TypeHint>>,
    ) -> Read<Op> {
        let line = &mut *self.line;
        let builtin =
            |name: &str, args| call(Callee::Extern(Spanned { node: name.into(), span: word.span }), args);
        Ok(match word.node {
            "const" if line.rest().starts_with('"') => {
                Op::Const(Constant::String(self.strings.read(line, self.is_numbered)?))
            }
            "const" => Op::Const(constant(line, hint.is_some_and(|hint| hint.node.kind == Kinds::FLOAT))?),
            "copy" => Op::Copy { src: line.value()? },
            "icmp" => {
                let op = keyword(line, "a comparison, such as `Lt`", COMPARE)?;
                Op::compare(op, line.value()?, line.value_after(",")?)
            }
            name if let Some(op) = spelling::lookup(name, UNARY) => Op::Unary { op, src: line.value()? },
            "select" => Op::Select {
                cond: line.value()?,
                then_value: line.value_after("?")?,
                else_value: line.value_after(":")?,
            },
            "phi" => Op::Phi {
                inputs: phi_inputs(line)?,
                declared: hint.filter(|hint| hint.node.kind != Kinds::ANY).cloned(),
            },
            "br" => match line.optional_value() {
                Some(cond) => {
                    Op::Branch { cond, then_block: next_target(line)?, else_block: next_target(line)? }
                }
                None => Op::Jump { target: target(line)? },
            },
            "ret" if line.eat("void") || line.is_done() => Op::Return { value: None },
            "ret" => Op::Return { value: Some(line.value()?) },
            "throw" => Op::Throw { value: line.value()? },
            "catch" => {
                let class = line.name("a class or `*`", &[])?.node;
                *dst = Some(line.value()?);
                line.expect("->")?;
                Op::Catch { class: Some(class).filter(|class| class != "*"), handler: line.label()? }
            }

            "call_global" => call(Callee::Global(called(line)?), arguments(line)?),
            "call_extern" => call(Callee::Extern(called(line)?), arguments(line)?),
            "new" | "call_constructor" => call(Callee::Constructor(called(line)?), arguments(line)?),
            "call_value" | "call_legacy" => call(Callee::Value(line.value()?), arguments(line)?),
            "call_method" => method_call(line)?,
            "call_closure" | "new_closure" => Op::Closure { values: captures(line)? },
            "future_new" => builtin(spelling::FUTURE_NEW, vec![line.value()?]),
            "future_set" => builtin(spelling::FUTURE_SET, vec![line.value()?, line.value_after("=")?]),
            "await" => builtin(spelling::FUTURE_AWAIT, vec![line.value()?]),

            "typeop" => {
                let is_cast = keyword(line, "`check` or `cast`", spelling::IS_CAST)?;
                let src = line.value()?;
                if line.is_done() {
                    return Err(line.expected("a type"));
                }
                spelling::type_op(is_cast, src, types::name(line).node.into())
            }
            "field.get" => {
                let (object, field) = field(line)?;
                typed(line, Op::FieldGet { object, field })
            }
            "field.set" => {
                let (object, field) = field(line)?;
                let value = line.value_after("=")?;
                typed(line, Op::FieldSet { object, field, value })
            }
            "variant.make" => {
                let (enum_name, variant, tag) = variant(line)?;
                let payload = line.eat("payload=").then(|| line.value()).transpose()?;
                typed(line, Op::VariantMake { enum_name, variant, tag, payload })
            }
            "variant.tag" => {
                let value = line.value()?;
                line.expect("as")?;
                Op::VariantTag { value, enum_name: line.name("an enum", &[])?.node }
            }
            "variant.project" => {
                let value = line.value()?;
                line.expect("as")?;
                let (enum_name, variant, tag) = variant(line)?;
                typed(line, Op::VariantProject { value, enum_name, variant, tag })
            }
            "static_data.load" => {
                line.name("the table's name", &['@'])?;
                line.expect("@")?;
                let (symbol, index) = (line.name("the table's symbol", &['['])?, line.value_after("[")?);
                line.expect("]")?;
                typed(line, Op::StaticLoad { symbol, index })
            }
            "weakref" if line.eat("new") => Op::WeakNew { target: line.value()? },
            "weakref" => Op::WeakLoad { weak: line.value_after("load")? },
            "ref_new" => Op::RefNew { target: line.value()? },
            "load" => Op::Load { cell: cell(line.value()?) },
            "store" => Op::Store { value: line.value()?, cell: cell(line.value_after("->")?) },

            "keepalive" => Op::KeepAlive { values: values(line) },
            "release_strong" => Op::ReleaseStrong { values: values(line) },
            "safepoint" => Op::Safepoint { live: Vec::new() },
            "barrier" if line.eat("write") => Op::Barrier { is_write: true, ptr: Some(line.value()?) },
            "barrier" => Op::Barrier { is_write: false, ptr: Some(line.value_after("read")?) },
            "debug" => {
                Op::Debug { values: vec![line.value()?], message: self.strings.read(line, self.is_numbered)? }
            }
            _ => return Err(Box::new(unknown_op(word))),
        })
    }
}

fn unknown_op(word: Spanned<&str>) -> Diagnostic {
    let fault =
        Diagnostic::new(Code::UnknownOp, word.span, format!("there is no op `{}`", abridged(word.node)))
            .with_subject(word.node);
    match nearest(word.node, OPS.iter().copied()) {
        Some(op) => fault.help(format!("did you mean `{op}`?")),
        None => fault,
    }
}
