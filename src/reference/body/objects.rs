//! Making objects, and reading their fields and elements.

use super::{Body, Done};
use crate::mir::{Callee, Constant, Name, Op, Operand};
use crate::reference::builder::Carried;
use crate::reference::tables;
use crate::syntax::ast::{BoxKind, Expr, ExprKind, Ident};

impl<'a> Body<'a> {
    pub(super) fn construct(&mut self, class: &str, args: Vec<Operand>) -> Operand {
        let object = self.emit_call(Callee::Constructor(self.b.here(class.into())), args);
        if self.outline.declarations.classes.contains_key(class) {
            self.b.set_class(object, class.into());
        }
        object
    }

    /// A built-in object that no `new` asks for. Its `birth` does nothing, and is called as the compiler calls it.
    pub(super) fn container(&mut self, class: &str) -> Operand {
        let object = self.construct(class, Vec::new());
        self.call_method(object, "birth", Vec::new());
        object
    }

    pub(super) fn new_object(&mut self, class: &Name, arguments: &'a [Expr]) -> Done<Operand> {
        let args = self.values(arguments)?;
        if let ("IntegerBox", [Expr { node: ExprKind::Literal(Constant::Integer(_)), .. }]) =
            (&**class, arguments)
        {
            return Ok(args[0]);
        }
        if self.outline.boxes.get(&**class).is_some_and(|declaration| declaration.kind == BoxKind::Record) {
            return self.record(class, args);
        }
        let object = self.construct(class, args.clone());
        let is_defined =
            |name: &&str| self.outline.function(&format!("{class}.{name}/{}", args.len())).is_some();
        if let Some(constructor) = ["birth", "pack", "init"].into_iter().find(is_defined) {
            self.call_method(object, constructor, args);
        }
        Ok(object)
    }

    pub(super) fn array(&mut self, elements: &'a [Expr]) -> Done<Operand> {
        let array = self.container("ArrayBox");
        for element in elements {
            let value = self.value(element)?;
            self.at(element.span, |body| body.call_method(array, "push", vec![value]));
        }
        Ok(array)
    }

    pub(super) fn array_of_texts(&mut self, texts: &[String]) -> Operand {
        let array = self.container("ArrayBox");
        for text in texts {
            let value = self.b.constant(Constant::String(text.into()));
            self.call_method(array, "push", vec![value]);
        }
        array
    }

    pub(super) fn map(&mut self, entries: &'a [(Ident, Expr)]) -> Done<Operand> {
        let map = self.container("MapBox");
        for (key, value) in entries {
            let text = self.at(key.span, |body| body.b.constant(Constant::String(key.node.clone())));
            let value = self.value(value)?;
            self.at(key.span, |body| body.call_method(map, "set", vec![text, value]));
        }
        Ok(map)
    }

    pub(super) fn element(&mut self, object: &'a Expr, index: &'a Expr) -> Done<Operand> {
        if let ExprKind::Variable(name) = &object.node
            && self.b.variables.find(name).is_none()
            && self.outline.declarations.tables.contains_key(&tables::symbol(name))
        {
            let index = self.value(index)?;
            return Ok(self.b.emit(Op::StaticLoad { symbol: self.b.here(tables::symbol(name)), index }));
        }
        let (object, index) = (self.value(object)?, self.value(index)?);
        Ok(self.call_method(object, "get", vec![index]))
    }

    pub(super) fn field(&mut self, object: &'a Expr, name: &Name, is_safe: bool) -> Done<Operand> {
        let object = self.value_or_record(object)?;
        if let Some(value) = self.record_field(object, name) {
            return value;
        }
        if is_safe {
            return self.if_null(
                object,
                &Carried::default(),
                |body| Ok(body.null()),
                |body| Ok(body.member(object, name)),
            );
        }
        Ok(self.member(object, name))
    }

    /// A property, if the object's class has one of this name, and else a field.
    pub(super) fn member(&mut self, object: Operand, name: &Name) -> Operand {
        let Some(getters) = self.outline.getters.get(name) else { return self.stored(object, name) };
        if let Some(class) = self.b.class_of(object) {
            return match getters.get(class) {
                Some(getter) => self.call_method(object, getter, Vec::new()),
                None => self.stored(object, name),
            };
        }
        let mut end = self.b.join(&Carried::default());
        for (class, getter) in getters {
            let (fits, mut next) =
                (self.type_operation(false, object, class), self.b.join(&Carried::default()));
            self.b.jump_if(fits, false, &mut next);
            let value = self.call_method(object, getter, Vec::new());
            self.b.jump(&mut end, Some(value));
            self.b.land(next);
        }
        let value = self.stored(object, name);
        self.b.jump(&mut end, Some(value));
        self.b.land(end).unwrap_or(value)
    }

    pub(super) fn stored(&mut self, object: Operand, field: &Name) -> Operand {
        let value = self.b.emit(Op::FieldGet { object, field: field.clone() });
        let width = self
            .b
            .class_of(object)
            .and_then(|class| self.outline.field_widths.get(&(class.clone(), field.clone())));
        self.widths.extend(width.map(|&width| (value.id, width)));
        value
    }
}
