//! Calls that leave the program, for the runtime or a library. Only here do values become handles.

use anyhow::{Context as _, Result};
use inkwell::module::Linkage;
use inkwell::types::{BasicMetadataTypeEnum, BasicType, BasicTypeEnum};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum};

use super::state::Body;
use crate::abi::{self, Passing, Symbol};
use crate::analysis::transfer;
use crate::lower::calls::expected_tag;
use crate::lower::value::{Arg, Val};
use crate::mir::Kinds;
use crate::runtime;

impl<'ctx> Body<'ctx, '_> {
    pub fn call_runtime(&self, symbol: &Symbol, expected: Kinds, args: &[Val<'ctx>]) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let lent = if symbol.may_change_arguments() { args } else { &[] };
        let args = cg.padded(args, symbol.params.len());
        let export = |(position, (passing, &arg)): (usize, (&Passing, &Arg<'ctx>))| {
            let helper = match passing {
                Passing::Handle if symbol.may_change_arguments() => "ny.export_lent_handle",
                // The first is what the symbol works on. It may put the others into that.
                Passing::Handle if position == 0 => "ny.export_handle",
                Passing::Handle => "ny.export_stored_handle",
                Passing::Float => "ny.export_float",
                Passing::CString => "ny.export_c_string",
                Passing::Integer | Passing::Mixed | Passing::Nothing => "ny.export_integer",
            };
            cg.call_helper(helper, &[arg, self.at().into()])
        };
        let exported = symbol.params.iter().zip(&args).enumerate().map(export).collect::<Result<Vec<_>>>()?;
        let raw = self.call_weak(symbol.name, &exported, symbol.result, "ny.require_kernel_symbol")?;
        self.check_loans(symbol.name, lent)?;
        let result = self.import(raw, symbol.result, expected, symbol.keeps_result())?;
        for (_, &handle) in
            symbol.params.iter().zip(&exported).filter(|(passing, _)| **passing == Passing::Handle)
        {
            cg.call_helper("ny.export_release", &[Arg::Raw(handle)])?;
        }
        Ok(result)
    }

    /// Nothing says what a library's function takes, so each argument goes in its most natural form.
    /// The handles that it takes and gives are not released, since the library may keep them.
    pub fn call_library(&self, name: &str, expected: Kinds, args: &[Val<'ctx>]) -> Result<Val<'ctx>> {
        if abi::works_on_containers(name)
            && let Some(&container) = args.first()
        {
            let args = [container.into(), self.cg.c_string(name).into(), self.at().into()];
            self.cg.call_helper("ny.refuse_container", &args)?;
        }
        let export = |&arg: &Val<'ctx>| match arg.kinds {
            Kinds::FLOAT | Kinds::INTEGER | Kinds::BOOL => Ok(arg.llvm),
            _ => self.cg.call_helper("ny.export_raw", &[arg.into(), self.at().into()]),
        };
        let exported = args.iter().map(export).collect::<Result<Vec<_>>>()?;
        let result = if expected == Kinds::FLOAT { Passing::Float } else { Passing::Mixed };
        let raw = self.call_weak(name, &exported, result, "ny.require_symbol")?;
        self.check_loans(name, args)?;
        self.import(raw, result, expected, true)
    }

    /// Stops the program if the extern has changed its copy of a container among `lent`.
    fn check_loans(&self, name: &str, lent: &[Val<'ctx>]) -> Result<()> {
        if lent.iter().any(|arg| arg.kinds.may_be(Kinds::ARRAY.or(Kinds::MAP))) {
            self.cg.call_helper("ny.check_new_loans", &[self.cg.c_string(name).into(), self.at().into()])?;
        }
        Ok(())
    }

    /// Calls a symbol that may be missing when the program is linked. `guard` then stops.
    fn call_weak(
        &self,
        name: &str,
        args: &[BasicValueEnum<'ctx>],
        result: Passing,
        guard: &str,
    ) -> Result<BasicValueEnum<'ctx>> {
        let cg = self.cg;
        let result_type: BasicTypeEnum<'_> = match result {
            Passing::Float => cg.context.f64_type().into(),
            Passing::CString => cg.ptr.into(),
            Passing::Handle | Passing::Integer | Passing::Mixed | Passing::Nothing => cg.i64.into(),
        };
        let params: Vec<BasicMetadataTypeEnum<'_>> = args.iter().map(|arg| arg.get_type().into()).collect();
        let signature = result_type.fn_type(&params, false);
        // Alone, a function may share its name with the extern; the call is valid IR all the same.
        let function = cg.module.get_function(name).unwrap_or_else(|| {
            let linkage = (!runtime::requires(name)).then_some(Linkage::ExternalWeak);
            let function = cg.module.add_function(name, signature, linkage);
            cg.add_attributes(function, &["nobuiltin"]);
            function
        });
        let address = function.as_global_value().as_pointer_value();
        cg.call_helper(guard, &[address.into(), cg.c_string(name).into(), self.at().into()])?;
        let args: Vec<BasicMetadataValueEnum<'_>> = args.iter().map(|&arg| arg.into()).collect();
        let raw = cg.builder.build_indirect_call(signature, address, &args, "")?.try_as_basic_value().basic();
        raw.context("an extern is given a result")
    }

    /// `is_borrowed` says that a handle is not ours to release.
    fn import(
        &self,
        raw: BasicValueEnum<'ctx>,
        result: Passing,
        expected: Kinds,
        is_borrowed: bool,
    ) -> Result<Val<'ctx>> {
        let (cg, kinds) = (self.cg, transfer::imported(result, expected));
        let is_handle = result == Passing::Handle
            || (result == Passing::Mixed
                && expected.tag().is_some()
                && !expected.may_be(Kinds::INTEGRAL.or(Kinds::NULL)));
        if is_borrowed && is_handle {
            cg.call_helper("ny.import_borrowed", &[Arg::Raw(raw)])?;
        }
        match result {
            _ if kinds == Kinds::NULL => Ok(cg.null()),
            Passing::Integer | Passing::Float | Passing::Nothing => Ok(Val { llvm: raw, kinds }),
            Passing::CString => cg.compute(kinds, "ny.import_c_string", &[Arg::Raw(raw)]),
            Passing::Handle => cg.compute(kinds, "ny.import_handle", &[Arg::Raw(raw)]),
            Passing::Mixed => {
                let args = [Arg::Raw(raw), expected_tag(expected), self.at().into()];
                cg.settle_imported(cg.compute(Kinds::ANY, "ny.import_mixed", &args)?, expected, self.at())
            }
        }
    }
}
