//! Operations on objects and memory: types, fields, enums, weak references and tables.

use anyhow::{Result, bail};
use inkwell::values::IntValue;

use super::body::Body;
use super::codegen::Arg;
use super::value::Val;
use crate::analysis::{NativeClass, Target, Type};
use crate::mir::{Kinds, Name, Op, Operand, Site, TypeTest};

impl<'ctx> Body<'ctx, '_> {
    pub fn object_op(&self, site: Site, op: &Op) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let on = |kinds, helper, operand: &Operand| {
            cg.compute(kinds, helper, &[self.get(*operand)?.into(), self.at().into()])
        };
        match op {
            Op::TypeCheck { src, test } => cg.bool(self.has_type(site, self.get(*src)?, test)?),
            Op::TypeCast { src, test } => self.cast(site, self.get(*src)?, test),
            Op::FieldGet { object, field } => self.field_get(*object, field),
            Op::FieldSet { object, field, value } => self.field_set(*object, field, *value),
            Op::VariantMake { enum_name, variant, tag, payload } => {
                let payload = payload.map_or(Ok(cg.null()), |payload| self.get(payload))?;
                let args =
                    [cg.string(enum_name).into(), cg.string(variant).into(), Arg::Int(*tag), payload.into()];
                cg.compute(Kinds::ENUM, "ny.enum.make", &args)
            }
            Op::VariantTag { value, .. } => on(Kinds::INTEGER, "ny.enum.tag", value),
            Op::VariantProject { value, tag, .. } => cg.compute(
                Kinds::ANY,
                "ny.enum.project",
                &[self.get(*value)?.into(), Arg::Int(*tag), self.at().into()],
            ),
            Op::WeakNew { target } => on(Kinds::WEAK, "ny.weak.new", target),
            Op::WeakLoad { weak } => on(Kinds::ANY, "ny.weak.load", weak),
            Op::RefNew { target } => {
                on(Kinds::NULL, "ny.require_object", target).and_then(|_| self.get(*target))
            }
            Op::StaticLoad { symbol, index } => self.static_load(site, &symbol.node, *index),
            Op::Load { cell } => {
                Ok(Val { llvm: cg.builder.build_load(cg.tagged, cg.cell(cell.node), "")?, kinds: Kinds::ANY })
            }
            Op::Store { cell, value } => {
                cg.builder.build_store(cg.cell(cell.node), cg.coerce(self.get(*value)?, Kinds::ANY)?.llvm)?;
                Ok(cg.null())
            }
            _ => bail!("`{op}` has no lowering"),
        }
    }

    fn has_type(&self, site: Site, value: Val<'ctx>, test: &TypeTest) -> Result<IntValue<'ctx>> {
        let cg = self.cg;
        Ok(match self.analysis.targets.tested(site) {
            Type::Named => cg
                .call_helper("ny.is_named", &[value.into(), cg.c_string(&test.name).into()])?
                .into_int_value(),
            Type::Native(NativeClass::Console) => cg.has_kind(value, Kinds::NATIVE)?,
            Type::Kinds(kind) if kind.tag().is_some() => cg.has_kind(value, kind)?,
            Type::Kinds(_) => cg.context.bool_type().const_all_ones(),
        })
    }

    fn cast(&self, site: Site, value: Val<'ctx>, test: &TypeTest) -> Result<Val<'ctx>> {
        if !matches!(self.analysis.targets.tested(site), Type::Kinds(kinds) if value.kinds.must_be(kinds)) {
            let passes = Arg::Raw(self.has_type(site, value, test)?.into());
            self.cg.call_helper(
                "ny.require_cast",
                &[passes, value.into(), self.cg.c_string(&test.name).into(), self.at().into()],
            )?;
        }
        Ok(value)
    }

    /// The slot of a field, if the whole program shows that the object is always of one class.
    pub fn slot(&self, object: Operand, field: &str) -> Option<Arg<'ctx>> {
        let kind = self.kind(object);
        let class = kind.class.as_ref().filter(|_| kind.set == Kinds::BOX)?;
        let slot = self.cg.scope?.index.fields(class).iter().position(|declared| declared == field)?;
        Some(Arg::Int(slot as i64))
    }

    pub fn field_get(&self, object: Operand, field: &Name) -> Result<Val<'ctx>> {
        let (cg, value) = (self.cg, self.get(object)?.into());
        match self.slot(object, field) {
            Some(slot) => cg.compute(Kinds::ANY, "ny.slot.get", &[value, slot]),
            None => {
                cg.compute(Kinds::ANY, "ny.field.get", &[value, cg.string(field).into(), self.at().into()])
            }
        }
    }

    pub fn field_set(&self, object: Operand, field: &Name, stored: Operand) -> Result<Val<'ctx>> {
        let (cg, value, stored) = (self.cg, self.get(object)?.into(), self.get(stored)?.into());
        match self.slot(object, field) {
            Some(slot) => cg.compute(Kinds::NULL, "ny.slot.set", &[value, slot, stored]),
            None => cg.compute(
                Kinds::NULL,
                "ny.field.set",
                &[value, cg.string(field).into(), stored, self.at().into()],
            ),
        }
    }

    fn static_load(&self, site: Site, symbol: &Name, index: Operand) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let Some(&Target::Table(length)) = self.analysis.targets.get(site) else {
            return cg.fail(&format!("there is no table `{symbol}`"), self.at());
        };
        let args = [self.get(index)?.into(), Arg::Int(length as i64), self.at().into()];
        let index = cg.call_helper("ny.static.index", &args)?.into_int_value();
        // SAFETY: the pointer is to an array of `i64`, and one integer index is what that takes.
        let element = unsafe { cg.builder.build_gep(cg.i64, cg.table(symbol), &[index], "")? };
        Ok(Val { llvm: cg.builder.build_load(cg.i64, element, "")?, kinds: Kinds::INTEGER })
    }
}
