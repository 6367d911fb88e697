//! Calls that leave the program, for the runtime or a library. Only here do values become handles.

use anyhow::Result;
use inkwell::module::Linkage;
use inkwell::types::{BasicMetadataTypeEnum, BasicType, BasicTypeEnum};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, PointerValue};

use super::body::Body;
use super::codegen::{Arg, Codegen};
use super::support::SUPPORT;
use super::value::Val;
use crate::abi::{Passing, Symbol};
use crate::analysis::transfer;
use crate::mir::Kinds;

/// How the bridge is told which kind a mixed result has: its tag, or -1 if nothing says.
pub fn expected_tag<'ctx>(expected: Kinds) -> Arg<'ctx> {
    Arg::Int(expected.tag().map_or(-1, |tag| tag as i64))
}

impl<'ctx> Codegen<'ctx, '_> {
    /// Holds a mixed result to the kind that inference has assumed for it.
    pub fn settle_imported(
        &self,
        result: Val<'ctx>,
        expected: Kinds,
        at: PointerValue<'ctx>,
    ) -> Result<Val<'ctx>> {
        let kinds = transfer::imported(Passing::Mixed, expected);
        if kinds == Kinds::NULL {
            return Ok(self.null());
        }
        if kinds.tag().is_some() {
            let passes = self.has_kind(result, kinds)?;
            let args =
                [Arg::Raw(passes.into()), result.into(), self.c_string(&kinds.to_string()).into(), at.into()];
            self.call_helper("ny.require_cast", &args)?;
        }
        self.coerce(result, kinds)
    }
}

impl<'ctx> Body<'ctx, '_> {
    pub fn call_runtime(&self, symbol: &Symbol, expected: Kinds, args: &[Val<'ctx>]) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let args = cg.padded(args, symbol.params.len());
        let export = |(passing, &arg): (&Passing, &Arg<'ctx>)| {
            let helper = match passing {
                Passing::Handle => "ny.export.handle",
                Passing::Float => "ny.export.float",
                Passing::CString => "ny.export.c_string",
                Passing::Integer | Passing::Mixed | Passing::Nothing => "ny.export.integer",
            };
            cg.call_helper(helper, &[arg, self.at().into()])
        };
        let exported = symbol.params.iter().zip(&args).map(export).collect::<Result<Vec<_>>>()?;
        let result = self.call_weak(symbol.name, &exported, symbol.result, expected)?;
        for ((passing, &arg), &exported) in symbol.params.iter().zip(&args).zip(&exported) {
            match passing {
                Passing::Handle => drop(cg.call_helper("ny.export.release", &[arg, Arg::Raw(exported)])?),
                Passing::CString => drop(cg.call_helper("ny.export.free", &[Arg::Raw(exported)])?),
                _ => {}
            }
        }
        Ok(result)
    }

    /// Nothing says what a library's function takes, so each argument goes in its most natural form.
    /// The handles made for it are not released, since the library may keep them.
    pub fn call_library(&self, name: &str, expected: Kinds, args: &[Val<'ctx>]) -> Result<Val<'ctx>> {
        let export = |&arg: &Val<'ctx>| match arg.kinds {
            Kinds::FLOAT | Kinds::INTEGER | Kinds::BOOL => Ok(arg.llvm),
            _ => self.cg.call_helper("ny.export.raw", &[arg.into(), self.at().into()]),
        };
        let exported = args.iter().map(export).collect::<Result<Vec<_>>>()?;
        let result = if expected == Kinds::FLOAT { Passing::Float } else { Passing::Mixed };
        self.call_weak(name, &exported, result, expected)
    }

    /// Calls a symbol that may be missing when the program is linked, and imports its result.
    fn call_weak(
        &self,
        name: &str,
        args: &[BasicValueEnum<'ctx>],
        result: Passing,
        expected: Kinds,
    ) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let result_type: BasicTypeEnum<'_> = match result {
            Passing::Float => cg.context.f64_type().into(),
            Passing::CString => cg.ptr.into(),
            _ => cg.i64.into(),
        };
        let params: Vec<BasicMetadataTypeEnum<'_>> = args.iter().map(|arg| arg.get_type().into()).collect();
        let signature = result_type.fn_type(&params, false);
        // Alone, a function may share its name with the extern; the call is valid IR all the same.
        let function = cg.module.get_function(name).unwrap_or_else(|| {
            let linkage = (!SUPPORT.contains(name)).then_some(Linkage::ExternalWeak);
            let function = cg.module.add_function(name, signature, linkage);
            cg.add_attributes(function, &["nobuiltin"]);
            function
        });
        let address = function.as_global_value().as_pointer_value();
        cg.call_helper("ny.require_symbol", &[address.into(), cg.c_string(name).into(), self.at().into()])?;
        let args: Vec<BasicMetadataValueEnum<'_>> = args.iter().map(|&arg| arg.into()).collect();
        let raw = cg.builder.build_indirect_call(signature, address, &args, "")?.try_as_basic_value().basic();
        let (Some(raw), kinds) = (raw, transfer::imported(result, expected)) else { return Ok(cg.null()) };
        match result {
            _ if kinds == Kinds::NULL => Ok(cg.null()),
            Passing::Integer | Passing::Float | Passing::Nothing => Ok(Val { llvm: raw, kinds }),
            Passing::CString => cg.compute(kinds, "ny.import.c_string", &[Arg::Raw(raw)]),
            Passing::Handle => cg.compute(kinds, "ny.import.handle", &[Arg::Raw(raw)]),
            Passing::Mixed => {
                let args = [Arg::Raw(raw), expected_tag(expected), self.at().into()];
                cg.settle_imported(cg.compute(Kinds::ANY, "ny.import.mixed", &args)?, expected, self.at())
            }
        }
    }
}
