//! Calls, and the forms that only look like calls.

use super::body::Body;
use super::expression::literal;
use super::node::{Node, refusal};
use crate::mir::{Callee, Constant, Name, Op, Operand, TypeTest};
use crate::read::fields::Read;
use crate::read::spelling::{self, TYPES};

impl<'a> Body<'a> {
    pub fn arguments(&mut self, node: Node<'a>) -> Read<Vec<Operand>> {
        node.children("args")?.into_iter().map(|argument| self.value(argument)).collect()
    }

    pub fn call(&mut self, function: &str, args: Vec<Operand>) -> Operand {
        self.b.emit(Op::Call { callee: Callee::Global(self.b.here(function.into())), args, declared: None })
    }

    pub fn call_method(&mut self, receiver: Operand, method: &str, args: Vec<Operand>) -> Operand {
        let callee = Callee::Method {
            name: self.b.here(method.into()),
            class: None,
            receiver: Some(receiver),
            certain: false,
        };
        self.b.emit(Op::Call { callee, args, declared: None })
    }

    pub fn method_call(&mut self, node: Node<'a>) -> Read<Operand> {
        let (object, method) = (node.child("object")?, node.text("method")?);
        if let Some(owner) = self.static_owner(object)? {
            let args = self.arguments(node)?;
            // The compiler's own logging, which is off unless a variable turns it on.
            if owner == "__mir__" {
                return Ok(self.b.constant(Constant::Null));
            }
            return Ok(self.call(&format!("{owner}.{method}/{}", args.len()), args));
        }
        let receiver = self.value(object)?;
        if let ("is" | "as", [type_name]) = (method, &node.children("args")?[..])
            && let Some(name) = string(*type_name)
        {
            return Ok(self.type_operation(method == "as", receiver, name));
        }
        let args = self.arguments(node)?;
        Ok(self.call_method(receiver, method, args))
    }

    /// The static box or the part of `env` that a receiver names, if it is not a value.
    fn static_owner(&mut self, object: Node<'a>) -> Read<Option<String>> {
        Ok(match object.kind {
            "Me" => self.around.static_box.map(str::to_owned),
            "Variable" if self.b.find(object.text("name")?).is_none() => {
                Some(object.text("name")?.to_owned())
            }
            "FieldAccess"
                if self.static_owner(object.child("object")?)?.is_some_and(|owner| owner == "env") =>
            {
                // `env.env.get` is the long form of `env.get`.
                let part = object.text("field")?;
                Some(if part == "env" { part.to_owned() } else { format!("env.{part}") })
            }
            _ => None,
        })
    }

    pub fn function_call(&mut self, node: Node<'a>) -> Read<Operand> {
        let (name, written) = (node.text("name")?, node.children("args")?);
        match (name, &written[..]) {
            ("isType" | "asType", &[value, type_name]) if let Some(type_name) = string(type_name) => {
                let value = self.value(value)?;
                return Ok(self.type_operation(name == "asType", value, type_name));
            }
            ("externcall", [symbol, args @ ..]) if let Some(symbol) = string(*symbol) => {
                let args = args.iter().map(|&argument| self.value(argument)).collect::<Read<_>>()?;
                return Ok(self.b.emit(Op::Call {
                    callee: Callee::Extern(self.b.here(symbol)),
                    args,
                    declared: None,
                }));
            }
            _ if self.b.find(name).is_some() => return Err(refusal(node.span, "a call of a variable")),
            _ => {}
        }
        let args = self.arguments(node)?;
        if let ("str", &[value]) = (name, &args[..]) {
            return Ok(self.call_method(value, "str", Vec::new()));
        }
        let bare = Name::from(format!("{name}/{}", args.len()));
        let is_known =
            self.around.functions.contains(&bare) || matches!(name, "print" | "error" | "panic" | "exit");
        let method = if is_known { None } else { self.around.static_methods.get(&bare).cloned().flatten() };
        Ok(self.call(&method.unwrap_or(bare), args))
    }

    fn type_operation(&mut self, is_cast: bool, src: Operand, name: Name) -> Operand {
        let test = TypeTest { kinds: spelling::lookup(&name, TYPES), name };
        self.b.emit(if is_cast { Op::TypeCast { src, test } } else { Op::TypeCheck { src, test } })
    }
}

fn string(node: Node<'_>) -> Option<Name> {
    if node.kind == "Literal"
        && let Ok(Constant::String(text)) = literal(node)
    {
        Some(text)
    } else {
        None
    }
}
