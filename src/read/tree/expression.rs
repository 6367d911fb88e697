//! Literals, operators and `match`.

use super::body::Body;
use super::node::{Node, refusal};
use crate::mir::{Callee, CompareOp, Constant, Op, Operand};
use crate::read::fields::{Read, expected};
use crate::read::json::Value;
use crate::read::spelling::{self, BINARY, COMPARE, UNARY};

impl<'a> Body<'a> {
    pub fn expression(&mut self, node: Node<'a>) -> Read<Operand> {
        Ok(match node.kind {
            "Literal" => self.b.constant(literal(node)?),
            "Variable" | "Me" => {
                let variable = self.variable(node)?;
                self.b.read(variable)
            }
            "UnaryOp" => {
                // When an object dies is the compiler's choice, so the source cannot say what a weak reference holds.
                let op = operator(node, UNARY).ok_or_else(|| unknown_operator(node))?;
                let src = self.value(node.child("operand")?)?;
                self.b.emit(Op::Unary { op, src })
            }
            "BinaryOp" => self.binary(node)?,
            "FieldAccess" => {
                let object = self.value(node.child("object")?)?;
                self.b.emit(Op::FieldGet { object, field: node.text("field")?.into() })
            }
            "BlockExpr" => self.scoped(|body| {
                body.statements(&node.children("prelude_stmts")?)?;
                body.value(node.child("tail_expr")?)
            })?,
            "MatchExpr" => self.matching(node)?,
            "Array" => {
                let array = self.construct("ArrayBox", Vec::new());
                for element in node.children("elements")? {
                    let element = self.value(element)?;
                    self.call_method(array, "push", vec![element]);
                }
                array
            }
            "Map" => {
                let map = self.construct("MapBox", Vec::new());
                for entry in node.list("entries")?.iter().map(|entry| node.part(entry)) {
                    let key = self.b.constant(Constant::String(entry.text("k")?.into()));
                    let value = self.value(entry.child("v")?)?;
                    self.call_method(map, "set", vec![key, value]);
                }
                map
            }
            "New" => {
                let args = self.arguments(node)?;
                let object = self.construct(node.text("box_name")?, args.clone());
                self.call_method(object, "birth", args);
                object
            }
            "MethodCall" => self.method_call(node)?,
            "FunctionCall" => self.function_call(node)?,
            _ => return Err(node.unknown()),
        })
    }

    fn construct(&mut self, class: &str, args: Vec<Operand>) -> Operand {
        self.b.emit(Op::Call { callee: Callee::Constructor(self.b.here(class.into())), args, declared: None })
    }

    fn binary(&mut self, node: Node<'a>) -> Read<Operand> {
        let lhs = self.value(node.child("lhs")?)?;
        if let symbol @ ("&&" | "||") = node.text("op")? {
            return self.short_circuit(lhs, symbol == "&&", node.child("rhs")?);
        }
        let rhs = self.value(node.child("rhs")?)?;
        let compare = operator(node, COMPARE).map(|op| Op::compare(op, lhs, rhs));
        let op =
            compare.or_else(|| operator(node, BINARY).map(|op| Op::Binary { op, lhs, rhs, exact: None }));
        Ok(self.b.emit(op.ok_or_else(|| unknown_operator(node))?))
    }

    /// The result is a bool, whatever the operands are.
    fn short_circuit(&mut self, lhs: Operand, is_and: bool, rhs: Node<'a>) -> Read<Operand> {
        self.scoped(|body| {
            let result = body.b.declare(None, lhs);
            let mut end = body.b.join();
            let mut give = |body: &mut Self, truth| {
                let value = body.b.constant(Constant::Bool(truth));
                body.b.assign(result, value);
                body.b.jump(&mut end);
            };
            let mut decided = Some(body.b.branch(lhs));
            if !is_and && let Some(undecided) = decided.take() {
                give(body, true);
                body.b.land(undecided);
            }
            let rhs = body.value(rhs)?;
            let failed = body.b.branch(rhs);
            give(body, true);
            for failed in decided.into_iter().chain([failed]) {
                body.b.land(failed);
                give(body, false);
            }
            body.b.land(end);
            Ok(body.b.read(result))
        })
    }

    fn matching(&mut self, node: Node<'a>) -> Read<Operand> {
        let lhs = self.value(node.child("scrutinee")?)?;
        self.scoped(|body| {
            let result = body.b.declare(None, lhs);
            let mut end = body.b.join();
            let mut give = |body: &mut Self, arm: Node<'a>| {
                let value = body.scoped(|body| body.value(arm))?;
                body.b.assign(result, value);
                body.b.jump(&mut end);
                Read::Ok(())
            };
            for arm in node.list("arms")?.iter().map(|arm| node.part(arm)) {
                let pattern = arm.child("literal")?;
                let rhs = body.b.constant(literal(pattern.part(pattern.required("value")?))?);
                let fits = body.b.emit(Op::compare(CompareOp::Eq, lhs, rhs));
                let next = body.b.branch(fits);
                give(body, arm.child("body")?)?;
                body.b.land(next);
            }
            give(body, node.child("else")?)?;
            body.b.land(end);
            Ok(body.b.read(result))
        })
    }
}

fn operator<T: Copy>(node: Node<'_>, table: &[(&[&str], T)]) -> Option<T> {
    spelling::lookup(node.text("op").ok()?, table)
}

fn unknown_operator(node: Node<'_>) -> Box<crate::diagnostic::Diagnostic> {
    let symbol = crate::diagnostic::wording::abridged(node.text("op").unwrap_or_default());
    refusal(node.span, &format!("the operator `{symbol}`, which has no translation"))
}

pub fn literal(node: Node<'_>) -> Read<Constant> {
    let type_name = node.text("type")?.to_ascii_lowercase();
    if matches!(&*type_name, "null" | "void") {
        return Ok(Constant::Null);
    }
    let json = node.required("value")?;
    let constant = match (&*type_name, &json.value) {
        ("int" | "typed_int", _) => json.as_number().map(Constant::Integer),
        ("float", _) => json.as_number::<f64>().map(|number| Constant::Float(number.to_bits())),
        ("bool", &Value::Bool(truth)) => Some(Constant::Bool(truth)),
        ("string", Value::String(text)) => Some(Constant::String(text.as_ref().into())),
        _ => None,
    };
    constant.ok_or_else(|| expected("a value of the literal's `type`", json))
}
