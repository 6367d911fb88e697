//! The functions by which a program is entered: `ny_main`, and the wrappers of `--export`.

use anyhow::Result;
use inkwell::types::BasicMetadataTypeEnum;
use inkwell::values::FunctionValue;

use super::codegen::Codegen;
use super::value::Val;
use crate::abi::ENTRY_SYMBOL;
use crate::analysis::builtins::{Builtin, Function};
use crate::analysis::{EntryArgument, Signature};
use crate::mir::Kinds;

impl<'ctx> Codegen<'ctx, '_> {
    fn begin_wrapper(&self, symbol: &str, param_count: usize) -> FunctionValue<'ctx> {
        let params: Vec<BasicMetadataTypeEnum<'_>> = vec![self.i64.into(); param_count];
        let function = self.module.add_function(symbol, self.i64.fn_type(&params, false), None);
        self.add_attributes(function, &["nounwind"]);
        self.builder.position_at_end(self.context.append_basic_block(function, "entry"));
        function
    }

    /// The `ny_main` of a module with no functions.
    pub fn define_dummy_entry(&self) -> Result<()> {
        self.begin_wrapper(ENTRY_SYMBOL, 0);
        self.builder.build_return(Some(&self.int(0)))?;
        Ok(())
    }

    pub fn define_entry(&self, entry: &Signature, passes_argv: bool) -> Result<()> {
        self.begin_wrapper(ENTRY_SYMBOL, 0);
        let argument = |argument: &EntryArgument| match argument {
            EntryArgument::Instance(class) => {
                self.compute(Kinds::BOX, "ny.box.new", &[self.class(class).into()])
            }
            EntryArgument::CommandLine if passes_argv => {
                self.call_builtin(Builtin::Function(Function::Argv), &[], self.c_string(ENTRY_SYMBOL))
            }
            EntryArgument::CommandLine => self.compute(Kinds::ARRAY, "ny.array.new", &[]),
        };
        let args = entry.entry_arguments().iter().map(argument).collect::<Result<Vec<_>>>()?;
        let result = self.call_function(entry, &args)?;
        // The runtime would take a raw result for a handle if it could, so the result is boxed.
        let helper = if result.kinds.must_be(Kinds::INTEGRAL) { "ny.result.int" } else { "ny.result" };
        self.builder.build_return(Some(&self.call_helper(helper, &[result.into()])?))?;
        Ok(())
    }

    pub fn define_export(&self, symbol: &str, callee: &Signature) -> Result<()> {
        let wrapper = self.begin_wrapper(symbol, callee.param_count());
        let args: Vec<_> = wrapper.get_param_iter().map(|llvm| Val { llvm, kinds: Kinds::INTEGER }).collect();
        let result = self.call_function(callee, &args)?;
        let integer = match result.kinds.must_be(Kinds::INTEGRAL) {
            true => self.bits(result)?.into(),
            false => {
                self.call_helper("ny.export.integer", &[result.into(), self.c_string(&callee.name).into()])?
            }
        };
        self.builder.build_return(Some(&integer))?;
        Ok(())
    }
}
