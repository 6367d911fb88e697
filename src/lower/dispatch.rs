//! Method calls. Where the receiver's kind leaves a choice, a generated dispatcher makes it at run time.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use inkwell::IntPredicate;
use inkwell::module::Linkage;
use inkwell::types::BasicMetadataTypeEnum;
use inkwell::values::{FunctionValue, IntValue, PointerValue};

use super::codegen::{Arg, Codegen};
use super::externs::expected_tag;
use super::value::Val;
use crate::analysis::builtins::BuiltinCall;
use crate::analysis::{Dispatch, Kind};
use crate::mir::Kinds;

/// The most arguments that the runtime passes to a plugin's method.
const MAX_PLUGIN_ARGS: usize = 2;

impl<'ctx> Codegen<'ctx, '_> {
    pub fn call_method(
        &self,
        dispatch: &Arc<Dispatch>,
        expected: Kinds,
        kind: &Kind,
        receiver: Val<'ctx>,
        args: &[Val<'ctx>],
        at: impl Fn() -> PointerValue<'ctx>,
    ) -> Result<Val<'ctx>> {
        let known = kind.class.as_ref().and_then(|class| dispatch.overrides.get(class));
        let may_reach_plugin = kind.set.may_be(Kinds::FOREIGN) && dispatch.reaches_plugins();
        match known {
            Some(method) if kind.set == Kinds::BOX => {
                self.call_function(&method.callee, &method.arguments(receiver, args))
            }
            _ if kind.set == Kinds::FOREIGN && may_reach_plugin => {
                self.call_plugin(dispatch, expected, receiver, args, at())
            }
            _ if may_reach_plugin || dispatch.may_be_overridden(kind) => {
                let mut passed: Vec<Arg<'_>> =
                    std::iter::once(&receiver).chain(args).map(|&value| value.into()).collect();
                passed.push(at().into());
                Ok(Val { llvm: self.call(self.dispatcher(dispatch, expected), &passed)?, kinds: Kinds::ANY })
            }
            _ if dispatch.is_birth() => Ok(self.null()),
            _ => self.call_builtin_method(dispatch, receiver, args, at()),
        }
    }

    fn call_builtin_method(
        &self,
        dispatch: &Dispatch,
        receiver: Val<'ctx>,
        args: &[Val<'ctx>],
        at: PointerValue<'ctx>,
    ) -> Result<Val<'ctx>> {
        // The first method's helper serves the other receivers too.
        match dispatch.builtins.first() {
            Some(&BuiltinCall { builtin, drops_repeat }) => {
                self.call_builtin(builtin, &[&[receiver], &args[usize::from(drops_repeat)..]].concat(), at)
            }
            None if dispatch.is_birth() => Ok(self.null()),
            None => {
                let args = [receiver.into(), self.c_string(&dispatch.name).into(), at.into()];
                self.compute(Kinds::NONE, "ny.fail.method", &args)
            }
        }
    }

    fn call_plugin(
        &self,
        dispatch: &Dispatch,
        expected: Kinds,
        receiver: Val<'ctx>,
        args: &[Val<'ctx>],
        at: PointerValue<'ctx>,
    ) -> Result<Val<'ctx>> {
        // Nothing says what a plugin's method takes, and the VM always drops the repeat for one.
        let args = &args[usize::from(dispatch.repeats_receiver)..];
        let mut passed =
            vec![receiver.into(), self.c_string(&dispatch.name).into(), Arg::Int(args.len() as i64)];
        passed.extend(self.padded(args, MAX_PLUGIN_ARGS));
        passed.extend([expected_tag(expected), at.into()]);
        let result = self.compute(Kinds::ANY, "ny.plugin.call", &passed)?;
        self.settle_imported(result, expected, at)
    }

    /// Declares the dispatcher for a call. It takes the receiver, the arguments and the place.
    fn dispatcher(&self, dispatch: &Arc<Dispatch>, expected: Kinds) -> FunctionValue<'ctx> {
        // How to read a plugin's result is no reason for a second dispatcher where there are no plugins.
        let expected = if self.meets_plugins(dispatch) { expected } else { Kinds::ANY };
        let key = (dispatch.name.clone(), dispatch.arity, dispatch.repeats_receiver, expected);
        let symbols = &mut *self.symbols.borrow_mut();
        let position = *symbols.dispatcher_positions.entry(key).or_insert_with(|| {
            let mut params: Vec<BasicMetadataTypeEnum<'_>> = vec![self.tagged.into(); dispatch.arity + 1];
            params.push(self.ptr.into());
            let name = dispatch.name.replace(|c: char| !c.is_alphanumeric(), "_");
            let name = format!("ny.dispatch.{name}.{}", dispatch.arity);
            let function = self.module.add_function(&name, self.tagged.fn_type(&params, false), None);
            symbols.dispatchers.push((Arc::clone(dispatch), expected, function));
            symbols.dispatchers.len() - 1
        });
        symbols.dispatchers[position].2
    }

    fn meets_plugins(&self, dispatch: &Dispatch) -> bool {
        dispatch.reaches_plugins() && self.scope.is_none_or(|scope| scope.universe.may_be(Kinds::FOREIGN))
    }

    /// Gives a body to each dispatcher that has none. It knows the classes that the functions lowered
    /// so far can make, so every function that can run must have been lowered.
    pub fn define_dispatchers(&self) -> Result<()> {
        let mut dispatchers = self.symbols.borrow().dispatchers.clone();
        dispatchers.retain(|(.., function)| function.count_basic_blocks() == 0);
        dispatchers.into_iter().try_for_each(|(dispatch, expected, function)| {
            self.define_dispatcher(&dispatch, expected, function)
        })
    }

    fn define_dispatcher(
        &self,
        dispatch: &Dispatch,
        expected: Kinds,
        function: FunctionValue<'ctx>,
    ) -> Result<()> {
        function.set_linkage(Linkage::Internal);
        self.add_attributes(function, &["nounwind"]);
        let mut args: Vec<_> =
            function.get_param_iter().map(|llvm| Val { llvm, kinds: Kinds::ANY }).collect();
        let at = args.pop().context("a dispatcher takes a place")?.llvm.into_pointer_value();
        let receiver = args.remove(0);
        let give = |result: Val<'ctx>| -> Result<()> {
            self.builder.build_return(Some(&self.coerce(result, Kinds::ANY)?.llvm))?;
            Ok(())
        };
        let case = |matches: IntValue<'ctx>, call: &dyn Fn() -> Result<Val<'ctx>>| -> Result<()> {
            let [taken, next] = ["match", "next"].map(|name| self.context.append_basic_block(function, name));
            self.builder.build_conditional_branch(matches, taken, next)?;
            self.builder.position_at_end(taken);
            give(call()?)?;
            self.builder.position_at_end(next);
            Ok(())
        };

        self.builder.position_at_end(self.context.append_basic_block(function, "entry"));
        let is_made = |class| self.symbols.borrow().classes.contains_key(class);
        for (class, method) in dispatch.overrides.iter().filter(|(class, _)| is_made(*class)) {
            let actual = self.call_helper("ny.box.class", &[receiver.into()])?.into_pointer_value();
            let matches = self.builder.build_int_compare(IntPredicate::EQ, actual, self.class(class), "")?;
            case(matches, &|| self.call_function(&method.callee, &method.arguments(receiver, &args)))?;
        }
        if self.meets_plugins(dispatch) {
            let matches = self.has_kind(receiver, Kinds::FOREIGN)?;
            case(matches, &|| self.call_plugin(dispatch, expected, receiver, &args, at))?;
        }
        give(self.call_builtin_method(dispatch, receiver, &args, at)?)
    }
}
