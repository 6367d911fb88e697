//! The code that a box has without its being written.

use super::{Body, Done};
use crate::mir::{BinaryOp, CompareOp, Constant, Name, Op, Operand, Span};
use crate::reference::builder::Carried;
use crate::reference::outline::Owner;
use crate::syntax::ast::{Expr, Ident};

impl<'a> Body<'a> {
    fn text(&mut self, text: String) -> Operand {
        self.b.constant(Constant::String(text.into()))
    }

    /// What a `birth` does before its own statements.
    pub(super) fn prologue(&mut self, fields: &[(&Ident, &'a Expr)], properties: &[&Ident]) -> Done {
        for &(name, value) in fields {
            self.b.span = Span { start: name.span.start, end: value.span.end };
            let (object, value) = (self.me()?, self.value(value)?);
            self.b.perform(Op::FieldSet { object, field: name.node.clone(), value });
        }
        for name in properties {
            self.b.span = name.span;
            self.compute("birth", &name.node)?;
        }
        Ok(())
    }

    /// Computes a property of the kind `once` or `birth`, and keeps its value.
    fn compute(&mut self, kind: &str, name: &str) -> Done<Operand> {
        let me = self.me()?;
        let value = self.call_method(me, &format!("__compute_{kind}_{name}"), Vec::new());
        let key = self.text(format!("__{kind}_{name}"));
        self.call_method(me, "setField", vec![key, value]);
        Ok(value)
    }

    fn kept(&mut self, kind: &str, name: &str) -> Done<Operand> {
        let key = self.text(format!("__{kind}_{name}"));
        Ok(self.call_method(self.me()?, "getField", vec![key]))
    }

    pub(super) fn once_getter(&mut self, name: &str) -> Done<Operand> {
        let kept = self.kept("once", name)?;
        self.if_null(kept, &Carried::default(), |body| body.compute("once", name), |_| Ok(kept))
    }

    pub(super) fn birth_once_getter(&mut self, name: &str) -> Done<Operand> {
        self.kept("birth", name)
    }

    pub(super) fn forward(&mut self, field: &Name, method: &str) -> Done<Operand> {
        let target = self.stored(self.me()?, field);
        Ok(self.call_method(target, method, self.b.function.params[1..].to_vec()))
    }

    pub(super) fn derived_equals(&mut self, fields: &[&Name]) -> Done<Operand> {
        self.truth(&Carried::default(), |body, failed| {
            for field in fields {
                let (me, other) = (body.me()?, body.b.read(body.variable("other")?));
                let (lhs, rhs) = (body.stored(me, field), body.stored(other, field));
                let is_equal = body.b.emit(Op::compare(CompareOp::Eq, lhs, rhs));
                body.b.jump_if(is_equal, false, failed);
            }
            Ok(())
        })
    }

    /// `Point(1,2)`
    pub(super) fn derived_to_string(&mut self, fields: &[&Name]) -> Done<Operand> {
        let (Owner::Instance(class) | Owner::Static(class)) = self.owner else { return Ok(self.null()) };
        let mut text = self.text(format!("{class}("));
        for (position, field) in fields.iter().enumerate() {
            if position > 0 {
                let comma = self.text(",".into());
                text = self.binary(BinaryOp::Add, text, comma);
            }
            let value = self.stored(self.me()?, field);
            text = self.binary(BinaryOp::Add, text, value);
        }
        let end = self.text(")".into());
        Ok(self.binary(BinaryOp::Add, text, end))
    }
}
