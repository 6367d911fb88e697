//! Calls, and the forms that only look like calls.

use super::{Body, Done};
use crate::mir::{Callee, Constant, ExactType, Name, Op, Operand, TypeTest};
use crate::reference::outline::Owner;
use crate::syntax::Node;
use crate::syntax::ast::{Expr, ExprKind as E};

/// These are methods of a new `MathBox`.
const MATH: [&str; 9] = ["abs", "ceil", "cos", "floor", "max", "min", "pow", "sin", "sqrt"];
const GLOBALS: [&str; 7] = ["error", "exit", "gc_collect", "gc_stats", "now", "panic", "print"];

/// The value that `|>` feeds to a call, and the arguments that are written.
#[derive(Clone, Copy)]
struct Arguments<'a>(Option<Operand>, &'a [Expr]);

impl<'a> Body<'a> {
    pub(super) fn values(&mut self, exprs: &'a [Expr]) -> Done<Vec<Operand>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Records among them have no objects yet.
    fn arguments(&mut self, Arguments(fed, written): Arguments<'a>) -> Done<Vec<Operand>> {
        fed.map(Ok).into_iter().chain(written.iter().map(|expr| self.value_or_record(expr))).collect()
    }

    pub(super) fn emit_call(&mut self, callee: Callee, args: Vec<Operand>) -> Operand {
        let args = args.into_iter().map(|arg| self.as_object(arg)).collect();
        self.b.emit(Op::Call { callee, args, declared: None })
    }

    pub(super) fn call(&mut self, function: &str, args: Vec<Operand>) -> Operand {
        self.emit_call(Callee::Global(self.b.here(function.into())), args)
    }

    pub(super) fn call_extern(&mut self, symbol: Name, args: Vec<Operand>) -> Operand {
        self.emit_call(Callee::Extern(self.b.here(symbol)), args)
    }

    pub(super) fn call_method(&mut self, receiver: Operand, method: &str, args: Vec<Operand>) -> Operand {
        let (name, class) = (self.b.here(method.into()), self.b.class_of(receiver).cloned());
        self.emit_call(
            Callee::Method { name, certain: class.is_some(), class, receiver: Some(receiver) },
            args,
        )
    }

    pub(super) fn call_expression(
        &mut self,
        callee: &'a Expr,
        fed: Option<Operand>,
        written: &'a [Expr],
    ) -> Done<Operand> {
        let arguments = Arguments(fed, written);
        if let E::Field { object, name, is_safe } = &callee.node {
            match self.static_owner(object) {
                Some(owner) => self.static_call(&owner, &name.node, arguments),
                None => self.method_call(object, &name.node, *is_safe, arguments),
            }
        } else if let E::Variable(name) = &callee.node
            && (self.b.variables.find(name).is_none()
                || GLOBALS.contains(&&**name)
                || MATH.contains(&&**name))
        {
            self.function_call(name, arguments)
        } else {
            self.value(callee)?;
            Err(self.refusal("a call of a value"))
        }
    }

    /// The static box or the part of `env` that a receiver names, if it is not a value.
    fn static_owner(&self, object: &Expr) -> Option<Name> {
        let is_free = |name: &str| self.b.variables.find(name).is_none();
        match (&object.node, self.owner) {
            (E::Me, Owner::Static(owner)) => Some(owner.clone()),
            (E::Variable(name), _) if is_free(name) => {
                Some(self.outline.aliases.get(name).unwrap_or(name).clone())
            }
            (E::Field { object, name, .. }, _) if matches!(&object.node, E::Variable(env) if env == "env" && is_free(env)) =>
            {
                // `env.env.get` is the long form of `env.get`.
                Some(if name.node == "env" { name.node.clone() } else { format!("env.{}", name.node).into() })
            }
            _ => None,
        }
    }

    fn static_call(&mut self, owner: &str, method: &str, arguments: Arguments<'a>) -> Done<Operand> {
        let args = self.arguments(arguments)?;
        let name = format!("{owner}.{method}/{}", args.len());
        Ok(match (owner, method, &args[..]) {
            // The compiler's own logging, which is off unless a variable turns it on.
            ("__mir__", "log" | "mark", _) => self.null(),
            (_, "unwrap", &[value]) if self.outline.brands.contains(owner) => value,
            _ if owner.starts_with("env.") => self.call_extern(format!("{owner}.{method}").into(), args),
            ("env", ..) => self.call_extern(name.into(), args),
            _ if let Some(result) = self.expand(&name, None, &args)? => result,
            _ => self.call(&name, args),
        })
    }

    fn method_call(
        &mut self,
        object: &'a Expr,
        method: &str,
        is_safe: bool,
        arguments: Arguments<'a>,
    ) -> Done<Operand> {
        let receiver = self.value(object)?;
        if !is_safe {
            return self.send(receiver, method, arguments);
        }
        let carried = self.carried(arguments.1.iter().map(Node::Expr));
        self.if_null(
            receiver,
            &carried,
            |body| Ok(body.null()),
            |body| body.send(receiver, method, arguments),
        )
    }

    fn send(&mut self, receiver: Operand, method: &str, arguments: Arguments<'a>) -> Done<Operand> {
        match (method, arguments) {
            ("is" | "as", Arguments(None, [name])) if let Some(name) = string(name) => {
                return Ok(self.type_operation(method == "as", receiver, name));
            }
            ("weak_to_strong", Arguments(None, [])) => {
                return Ok(self.b.emit(Op::WeakLoad { weak: receiver }));
            }
            _ => {}
        }
        let args = self.arguments(arguments)?;
        if let Owner::Instance(class) = self.owner
            && self.me()?.id == receiver.id
            && let Some(result) =
                self.expand(&format!("{class}.{method}/{}", args.len()), Some(receiver), &args)?
        {
            return Ok(result);
        }
        Ok(self.call_method(receiver, method, args))
    }

    fn function_call(&mut self, name: &str, arguments: Arguments<'a>) -> Done<Operand> {
        match (name, arguments) {
            ("isType" | "asType", Arguments(None, [value, tested])) if let Some(tested) = string(tested) => {
                let value = self.value(value)?;
                return Ok(self.type_operation(name == "asType", value, tested));
            }
            ("externcall", Arguments(None, [symbol, args @ ..])) if let Some(symbol) = string(symbol) => {
                let args = self.values(args)?;
                return Ok(self.call_extern(symbol.clone(), args));
            }
            _ => {}
        }
        let args = self.arguments(arguments)?;
        let bare = Name::from(format!("{name}/{}", args.len()));
        Ok(match args[..] {
            _ if self.outline.function(&bare).is_some() => self.call(&bare, args),
            [value] if self.outline.brands.contains(name) => value,
            [value] if name == "str" => {
                let value = self.as_object(value);
                self.call_method(value, "str", Vec::new())
            }
            _ if MATH.contains(&name) => {
                let math = self.container("MathBox");
                self.call_method(math, name, args)
            }
            _ if GLOBALS.contains(&name) => self.call(name, args),
            _ if let Some(owner) = self.box_with(&bare) => self.call(&format!("{owner}.{bare}"), args),
            _ => self.call(&bare, args),
        })
    }

    /// The static box that a call without a receiver means: the one around it, else the only one with such a method.
    fn box_with(&self, method: &str) -> Option<&'a Name> {
        let owners = self.outline.static_methods.get(method)?;
        match self.owner {
            Owner::Static(own) if owners.contains(own) => Some(own),
            Owner::Static(_) | Owner::Instance(_) | Owner::None => {
                if owners.len() == 1 {
                    owners.first().copied()
                } else {
                    None
                }
            }
        }
    }

    /// A variant of an enum; or a method of another box, called on `me`.
    pub(super) fn qualified(&mut self, owner: &Name, name: &Name, arguments: &'a [Expr]) -> Done<Operand> {
        let mut args = self.values(arguments)?;
        if self.outline.enums.contains_key(owner) {
            return self.variant(owner, name, args);
        }
        let function = format!("{owner}.{name}/{}", args.len());
        match self.outline.function(&function).map(|declared| declared.owner) {
            // A plain call would go to the method of `me`'s own class.
            Some(Owner::Instance(_)) => {
                args.insert(0, self.me()?);
                let name = self.b.here(function[owner.len() + 1..].into());
                let callee =
                    Callee::Method { name, class: Some(owner.clone()), receiver: None, certain: true };
                return Ok(self.emit_call(callee, args));
            }
            Some(Owner::Static(_) | Owner::None) => {}
            None if name == "birth" && args.is_empty() && self.outline.boxes.contains_key(&**owner) => {
                return Ok(self.null());
            }
            None => {
                return Err(self.refusal("a `from` or `::` that names no method or variant of this program"));
            }
        }
        Ok(self.call(&function, args))
    }

    pub(super) fn type_operation(&mut self, is_cast: bool, src: Operand, name: &str) -> Operand {
        let test = TypeTest::named(Name::from(match name {
            _ if ExactType::named(name).is_some() => "Integer",
            "Int" | "I64" => "Integer",
            "F64" => "Float",
            "Boolean" => "Bool",
            "Unit" => "Void",
            _ => name,
        }));
        self.b.emit(if is_cast { Op::TypeCast { src, test } } else { Op::TypeCheck { src, test } })
    }
}

fn string(expr: &Expr) -> Option<&Name> {
    if let E::New { class, arguments } = &expr.node
        && let ("StringBox", [only]) = (&*class.node, &arguments[..])
    {
        return string(only);
    }
    if let E::Literal(Constant::String(text)) = &expr.node { Some(text) } else { None }
}
