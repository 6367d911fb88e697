//! The functions by which a program is entered: `ny_main`, and the wrappers of `--export`.

use anyhow::Result;
use inkwell::types::BasicMetadataTypeEnum;
use inkwell::values::FunctionValue;

use super::codegen::Codegen;
use super::value::{Arg, Val};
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

    pub fn define_entry(&self, entry: &Signature, recurses: bool) -> Result<()> {
        self.begin_wrapper(ENTRY_SYMBOL, 0);
        if recurses {
            self.call_helper("ny.guard_stack", &[])?;
        }
        let argument = |argument: &EntryArgument| match argument {
            EntryArgument::Instance(class) => {
                self.compute(Kinds::BOX, "ny.box_new", &[self.class(class).into()])
            }
            EntryArgument::CommandLine => {
                self.call_builtin(Builtin::Function(Function::Argv), &[], false, &|| {
                    self.c_string(ENTRY_SYMBOL)
                })
            }
        };
        // An argument that the entry does not read is not made, which spares most programs a heap.
        let read = |(wanted, &is_read)| if is_read { argument(wanted) } else { Ok(self.null()) };
        let args = entry.entry_arguments().iter().zip(&entry.reads).map(read).collect::<Result<Vec<_>>>()?;
        let result = self.call_function(entry, &args, true)?;
        self.builder.build_return(Some(&self.call_helper("ny.result", &[result.into()])?))?;
        Ok(())
    }

    /// The caller's loop has no poll of its own, so the wrapper has one if the program makes any garbage.
    pub fn define_export(&self, symbol: &str, callee: &Signature, polls: bool) -> Result<()> {
        let wrapper = self.begin_wrapper(symbol, callee.param_count());
        if polls {
            let nothing = self.ptr.const_null().into();
            self.call_helper("ny.poll", &[nothing, nothing, Arg::Int(0)])?;
        }
        let args: Vec<_> = wrapper.get_param_iter().map(|llvm| Val { llvm, kinds: Kinds::INTEGER }).collect();
        let result = self.call_function(callee, &args, true)?;
        let integer = if result.kinds.must_be(Kinds::INTEGRAL) {
            self.bits(result)?.into()
        } else {
            self.call_helper("ny.export_integer", &[result.into(), self.c_string(&callee.name).into()])?
        };
        self.builder.build_return(Some(&integer))?;
        Ok(())
    }
}
