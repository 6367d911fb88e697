//! Calls of functions, built-ins and plugins whose target is known.

use anyhow::Result;
use inkwell::values::PointerValue;

use super::builtins::implementation;
use super::codegen::Codegen;
use super::value::{Arg, Val};
use crate::abi::Passing;
use crate::analysis::builtins::Builtin;
use crate::analysis::{Dispatch, Signature, transfer};
use crate::mir::{Kinds, Name};
use crate::runtime::{self, Type};

/// Gives the name of the current place. It is made only if a call needs it.
pub type At<'a, 'ctx> = &'a dyn Fn() -> PointerValue<'ctx>;

/// How the library is told which kind a mixed result has: its tag, or -1 if nothing says.
pub fn expected_tag<'ctx>(expected: Kinds) -> Arg<'ctx> {
    Arg::Int(expected.tag().map_or(-1, |tag| tag as i64))
}

impl<'ctx> Codegen<'ctx, '_> {
    /// Stops the program. The code that follows never runs, so any value will do for it.
    pub fn fail(&self, message: &str, at: PointerValue<'ctx>) -> Result<Val<'ctx>> {
        self.compute(Kinds::NONE, "ny.fail", &[self.c_string(message).into(), at.into()])
    }

    /// Exactly `count` arguments: as in the VM, missing ones are null and extra ones are dropped.
    pub fn padded(&self, args: &[Val<'ctx>], count: usize) -> Vec<Arg<'ctx>> {
        args.iter().copied().chain(std::iter::repeat(self.null())).take(count).map(Arg::Val).collect()
    }

    pub fn call_function(
        &self,
        callee: &Signature,
        args: &[Val<'ctx>],
        may_inline: bool,
    ) -> Result<Val<'ctx>> {
        let count = callee.param_count();
        let llvm = self.call(self.function(&callee.name, count), &self.padded(args, count), may_inline)?;
        Ok(Val { llvm, kinds: self.shape(&callee.name, count).1 })
    }

    /// `args` begins with the receiver, if it is a method. `wants_view` allows a result that pins its source.
    pub fn call_builtin(
        &self,
        builtin: Builtin,
        args: &[Val<'ctx>],
        wants_view: bool,
        at: At<'_, 'ctx>,
    ) -> Result<Val<'ctx>> {
        let implementation = implementation(builtin);
        let symbol =
            if wants_view && let Some(view) = implementation.view { view } else { implementation.helper };
        let mut args = self.padded(args, builtin.arity() + usize::from(builtin.is_method()));
        if runtime::helper(symbol).is_some_and(|helper| helper.params.ends_with(&[Type::Place])) {
            args.push(at().into());
        }
        self.compute(builtin.result(), symbol, &args)
    }

    /// Lines up the arguments of the plugin call that comes next, and gives their number.
    fn pass_to_plugin(&self, args: &[Val<'ctx>]) -> Result<Arg<'ctx>> {
        for (&arg, position) in args.iter().zip(0..) {
            self.call_helper("ny.plugin_argument", &[Arg::Int(position), arg.into()])?;
        }
        Ok(Arg::Int(args.len() as i64))
    }

    pub fn new_plugin_box(
        &self,
        class: &Name,
        args: &[Val<'ctx>],
        at: PointerValue<'ctx>,
    ) -> Result<Val<'ctx>> {
        let passed = [self.c_string(class).into(), self.pass_to_plugin(args)?, at.into()];
        self.compute(Kinds::FOREIGN, "ny.plugin_new", &passed)
    }

    pub fn call_plugin(
        &self,
        dispatch: &Dispatch,
        expected: Kinds,
        receiver: Val<'ctx>,
        args: &[Val<'ctx>],
        at: PointerValue<'ctx>,
    ) -> Result<Val<'ctx>> {
        // Nothing says what a plugin's method takes, and the VM always drops the repeat for one.
        let args = &args[usize::from(dispatch.repeats_receiver)..];
        let (name, count) = (self.c_string(&dispatch.name).into(), self.pass_to_plugin(args)?);
        let passed = [receiver.into(), name, count, expected_tag(expected), at.into()];
        let result = self.compute(Kinds::ANY, "ny.plugin_call", &passed)?;
        self.settle_imported(result, expected, at)
    }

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
