//! The shapes that follow an op's name.

use super::line::Line;
use super::types;
use crate::mir::{Callee, Constant, Label, Name, Op, Operand, PhiInput, Span, Spanned, ValueId};
use crate::read::fields::{Read, malformed};
use crate::read::spelling;

/// The float 1.0 is printed as `1`, so only its type tells it from an integer.
pub fn constant(line: &mut Line<'_>, is_float: bool) -> Read<Constant> {
    let before = *line;
    let literal = line.take_while(|c| !c.is_whitespace() && c != ';').node;
    let integer =
        if is_float || literal == "-0" { None } else { literal.parse().ok().map(Constant::Integer) };
    let float = || literal.parse::<f64>().ok().map(|value| Constant::Float(value.to_bits()));
    match literal {
        "null" | "void" => Ok(Constant::Null),
        "true" | "false" => Ok(Constant::Bool(literal == "true")),
        _ => integer
            .or_else(float)
            .ok_or_else(|| before.expected("a number, a string, `true`, `false` or `null`")),
    }
}

pub fn keyword<T: Copy>(line: &mut Line<'_>, what: &str, table: &[(&[&str], T)]) -> Read<T> {
    let before = *line;
    spelling::lookup(line.word().node, table).ok_or_else(|| before.expected(what))
}

pub fn phi_inputs(line: &mut Line<'_>) -> Read<Vec<PhiInput>> {
    let mut inputs = Vec::new();
    while !line.is_done() {
        if !inputs.is_empty() {
            line.expect(",")?;
        }
        let value = line.value_after("[")?;
        line.expect(",")?;
        inputs.push(PhiInput { value, block: line.label()? });
        line.expect("]")?;
    }
    Ok(inputs)
}

pub fn target(line: &mut Line<'_>) -> Read<Label> {
    line.eat("label");
    line.label()
}

pub fn next_target(line: &mut Line<'_>) -> Read<Label> {
    line.expect(",")?;
    target(line)
}

pub fn call(callee: Callee, args: Vec<Operand>) -> Op {
    Op::Call { callee, args, declared: None }
}

pub fn called(line: &mut Line<'_>) -> Read<Spanned<Name>> {
    line.name("a name", &['('])
}

pub fn arguments(line: &mut Line<'_>) -> Read<Vec<Operand>> {
    line.expect("(")?;
    let mut args = Vec::new();
    while !line.eat(")") {
        args.push(if args.is_empty() { line.value()? } else { line.value_after(",")? });
    }
    Ok(args)
}

/// `Box.name(%1) [recv: %2] [Known]`.
pub fn method_call(line: &mut Line<'_>) -> Read<Op> {
    let path = called(line)?;
    let Some((class, name)) = path.node.rsplit_once('.') else {
        return Err(malformed(path.span, "expected a class and a method, such as `ArrayBox.push`"));
    };
    let name =
        Spanned { node: name.into(), span: Span { start: path.span.end - name.len() as u32, ..path.span } };
    let args = arguments(line)?;
    let receiver = line.eat("[recv:").then(|| line.value()).transpose()?;
    if receiver.is_some() {
        line.expect("]")?;
    }
    let certain = !line.eat("[Union]") && line.eat("[Known]");
    Ok(call(Callee::Method { name, class: Some(class.into()), receiver, certain }, args))
}

/// Every value in the rest of the line.
pub fn captures(line: &mut Line<'_>) -> Read<Vec<Operand>> {
    let mut values = Vec::new();
    while !line.is_done() {
        if line.rest().starts_with('%') {
            values.push(line.value()?);
        } else if line.take_while(|c| !matches!(c, '%' | ';') && !c.is_whitespace()).node.is_empty() {
            return Err(line.expected("a captured value"));
        }
    }
    Ok(values)
}

pub fn values(line: &mut Line<'_>) -> Vec<Operand> {
    std::iter::from_fn(|| line.optional_value()).collect()
}

pub fn field(line: &mut Line<'_>) -> Read<(Operand, Name)> {
    let object = line.value()?;
    line.expect(".")?;
    Ok((object, line.name("a field", &['='])?.node))
}

/// `Option::Some tag=1`.
pub fn variant(line: &mut Line<'_>) -> Read<(Name, Name, i64)> {
    let path = line.name("a variant", &[])?;
    let Some((enum_name, variant)) = path.node.rsplit_once("::") else {
        return Err(malformed(path.span, "expected an enum and a variant, such as `Option::Some`"));
    };
    Ok((enum_name.into(), variant.into(), line.tag()?))
}

/// Passes over the ` : TYPE` that may follow `op`.
pub fn typed(line: &mut Line<'_>, op: Op) -> Op {
    if line.eat(":") {
        types::name(line);
    }
    op
}

pub fn cell(pointer: Operand) -> Spanned<ValueId> {
    Spanned { node: pointer.id, span: pointer.span }
}
