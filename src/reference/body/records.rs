//! Records, which are values without identity.
//!
//! As in the compiler, a record is no more than the values of its fields, and a method that is given one is
//! translated in the place of its call. Wherever else a record goes, it gets an object of its own.

use std::rc::Rc;

use super::{Body, Done};
use crate::mir::{Name, Op, Operand};
use crate::reference::builder::Carried;
use crate::reference::outline::Code;
use crate::reference::variables::VariableIdx;
use crate::syntax::ast::{BoxKind, Expr, Ident};

#[derive(Clone)]
pub(super) struct Record {
    class: Name,
    fields: Vec<(Name, Operand)>,
}

impl<'a> Body<'a> {
    fn declared_fields(&self, class: &str) -> Done<&'a [Name]> {
        let is_record =
            self.outline.boxes.get(class).is_some_and(|declaration| declaration.kind == BoxKind::Record);
        match self.outline.declarations.classes.get(class) {
            Some(fields) if is_record => Ok(fields),
            _ => Err(self.refusal("a record of a type that is not declared")),
        }
    }

    /// `values` are in the order of the declaration.
    pub(super) fn record(&mut self, class: &Name, values: Vec<Operand>) -> Done<Operand> {
        let names = self.declared_fields(class)?;
        if names.len() != values.len() {
            return Err(self.refusal("a record whose fields are not those that are declared"));
        }
        Ok(self
            .stand_in(Record { class: class.clone(), fields: names.iter().cloned().zip(values).collect() }))
    }

    fn stand_in(&mut self, record: Record) -> Operand {
        let value = self.null();
        self.records.insert(value.id, Rc::new(record));
        value
    }

    /// Evaluates the fields in the order of `declared`.
    pub(super) fn in_order(&mut self, declared: &[Name], written: &'a [(Ident, Expr)]) -> Done<Vec<Operand>> {
        let written: rustc_hash::FxHashMap<_, _> =
            written.iter().map(|(name, value)| (&name.node, value)).collect();
        match declared.iter().map(|name| written.get(name).copied()).collect::<Option<Vec<_>>>() {
            Some(values) if values.len() == written.len() => {
                values.into_iter().map(|value| self.value(value)).collect()
            }
            _ => Err(self.refusal("a record whose fields are not those that are declared")),
        }
    }

    pub(super) fn record_literal(&mut self, class: &Name, fields: &'a [(Ident, Expr)]) -> Done<Operand> {
        let values = self.in_order(self.declared_fields(class)?, fields)?;
        self.record(class, values)
    }

    pub(super) fn record_update(&mut self, base: &'a Expr, changes: &'a [(Ident, Expr)]) -> Done<Operand> {
        let base = self.value_or_record(base)?;
        let Some(mut record) = self.records.get(&base.id).map(|record| Record::clone(record)) else {
            return Err(self.refusal("a `with` on a value that is not known to be a record"));
        };
        for (name, value) in changes {
            let position = self.position_in(&record, &name.node)?;
            record.fields[position].1 = self.value(value)?;
        }
        Ok(self.stand_in(record))
    }

    fn position_in(&self, record: &Record, name: &str) -> Done<usize> {
        let position = record.fields.iter().position(|(field, _)| field == name);
        position.ok_or_else(|| self.refusal("a field that its record does not declare"))
    }

    /// `None` unless `object` stands for a record.
    pub(super) fn record_field(&self, object: Operand, name: &str) -> Option<Done<Operand>> {
        let record = self.records.get(&object.id)?;
        Some(self.position_in(record, name).map(|position| self.b.operand(record.fields[position].1.id)))
    }

    pub(super) fn as_object(&mut self, value: Operand) -> Operand {
        match self.records.get(&value.id).cloned() {
            Some(record) => self.filled(&record.class, record.fields.iter().cloned()),
            None => value,
        }
    }

    pub(super) fn filled(&mut self, class: &str, fields: impl Iterator<Item = (Name, Operand)>) -> Operand {
        let object = self.construct(class, Vec::new());
        fields.for_each(|(field, value)| self.b.perform(Op::FieldSet { object, field, value }));
        object
    }

    /// For a variable that is about to get a PHI.
    pub(super) fn give_object(&mut self, variable: VariableIdx) {
        self.b.variables[variable].value = self.as_object(self.b.read(variable)).id;
    }

    /// Translates `function` here, if it is given a record, unless this is already such a translation.
    pub(super) fn expand(
        &mut self,
        function: &str,
        me: Option<Operand>,
        args: &[Operand],
    ) -> Done<Option<Operand>> {
        if self.exits.returned.is_some() || !args.iter().any(|arg| self.records.contains_key(&arg.id)) {
            return Ok(None);
        }
        let Some(declared) = self.outline.function(function) else { return Ok(None) };
        let Code::Function(callee) = declared.code else { return Ok(None) };
        let (pinned, exits) = (self.b.pinned, std::mem::take(&mut self.exits));
        let owner = std::mem::replace(&mut self.owner, declared.owner);
        self.exits.returned = Some(self.b.join(&Carried::default()));
        self.b.pinned = pinned.or(Some(self.b.span));
        self.b.variables.hide(None);
        self.scoped(|body| {
            let names = callee.parameters.iter().map(|parameter| parameter.name.node.clone());
            for (name, value) in
                me.map(|me| ("me".into(), me)).into_iter().chain(names.zip(args.iter().copied()))
            {
                body.b.variables.declare(name, value.id);
            }
            body.block(&callee.body)
        })?;
        self.leave_function(None)?;
        self.b.variables.reveal();
        let returned = std::mem::replace(&mut self.exits, exits).returned;
        (self.b.pinned, self.owner) = (pinned, owner);
        let result = returned.and_then(|returned| self.b.land(returned));
        Ok(Some(self.or_null(result)))
    }
}
