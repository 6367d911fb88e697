//! Operations on objects and memory: types, fields and tables.

use anyhow::Result;
use inkwell::values::IntValue;

use super::state::Body;
use crate::analysis::{Target, Type};
use crate::lower::value::{Arg, Val};
use crate::mir::{Kinds, Name, Operand, Site, TypeTest};

impl<'ctx> Body<'ctx, '_> {
    pub fn has_type(&self, site: Site, value: Val<'ctx>, test: &TypeTest) -> Result<IntValue<'ctx>> {
        let cg = self.cg;
        Ok(match self.analysis.targets.tested(site) {
            Type::Named => cg
                .call_helper("ny.is_named", &[value.into(), cg.c_string(&test.name).into()])?
                .into_int_value(),
            Type::Native(class) => cg.is_of(value, &class.into())?,
            Type::Kinds(kind) if kind.tag().is_some() => cg.has_kind(value, kind)?,
            Type::Kinds(_) => cg.context.bool_type().const_all_ones(),
        })
    }

    pub fn cast(&self, site: Site, value: Val<'ctx>, test: &TypeTest) -> Result<Val<'ctx>> {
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
    fn slot(&self, object: Operand, field: &str) -> Option<Arg<'ctx>> {
        let kind = self.kind(object);
        let class = kind.class.as_ref().filter(|_| kind.set == Kinds::BOX)?;
        Some(Arg::Int(self.cg.scope?.slot(class, field)? as i64))
    }

    fn field(&self, object: Operand, field: &Name) -> Arg<'ctx> {
        self.cg.field(field, self.cg.scope.and(self.kind(object).class.as_ref())).into()
    }

    pub fn field_get(&self, object: Operand, field: &Name) -> Result<Val<'ctx>> {
        let (cg, value) = (self.cg, self.get(object)?.into());
        match self.slot(object, field) {
            Some(slot) => cg.compute(Kinds::ANY, "ny.slot_get", &[value, slot]),
            None => cg.compute(Kinds::ANY, "ny.field_get", &[value, self.field(object, field)]),
        }
    }

    pub fn field_set(&self, object: Operand, field: &Name, stored: Operand) -> Result<Val<'ctx>> {
        let (cg, value, stored) = (self.cg, self.get(object)?.into(), self.get(stored)?.into());
        match self.slot(object, field) {
            Some(slot) => cg.compute(Kinds::NULL, "ny.slot_set", &[value, slot, stored]),
            None => cg.compute(
                Kinds::NULL,
                "ny.field_set",
                &[value, self.field(object, field), stored, self.at().into()],
            ),
        }
    }

    /// Stops unless the field that the instruction at `site` sets can hold the value.
    pub fn check_field_range(&self, site: Site, stored: Operand) -> Result<()> {
        let Some(Target::ExactField(name, exact)) = self.analysis.targets.get(site) else { return Ok(()) };
        let ((min, max), name) = (exact.range(), self.cg.c_string(name));
        let args = [self.get(stored)?.into(), Arg::Int(min), Arg::Int(max), name.into(), self.at().into()];
        self.cg.call_helper("ny.exact_field", &args).map(drop)
    }

    pub fn static_load(&self, site: Site, symbol: &Name, index: Operand) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let Some(&Target::Table(length)) = self.analysis.targets.get(site) else {
            return cg.fail(&format!("there is no table `{symbol}`"), self.at());
        };
        let args =
            [cg.table(symbol).into(), Arg::Int(length as i64), self.get(index)?.into(), self.at().into()];
        cg.compute(Kinds::INTEGER, "ny.table_get", &args)
    }
}
