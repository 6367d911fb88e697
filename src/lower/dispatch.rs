//! Method calls. Where the receiver's kind leaves a choice, a generated dispatcher makes it at run time.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use inkwell::module::Linkage;
use inkwell::types::BasicMetadataTypeEnum;
use inkwell::values::{FunctionValue, IntValue};

use super::calls::At;
use super::codegen::{Codegen, Dispatcher};
use super::value::{Arg, Val};
use crate::analysis::builtins::BuiltinCall;
use crate::analysis::{Dispatch, Kind, NativeClass};
use crate::mir::Kinds;

/// A dispatcher for more classes than this takes in none of their methods, and is not inlined itself.
const MAX_INLINED_CLASSES: usize = 4;

/// A call of a method.
pub struct MethodCall<'a, 'ctx> {
    pub dispatch: &'a Arc<Dispatch>,
    /// How to read a plugin's result.
    pub expected: Kinds,
    pub receiver: Val<'ctx>,
    pub args: &'a [Val<'ctx>],
    pub at: At<'a, 'ctx>,
    pub wants_view: bool,
    /// Whether a method of the module may be inlined here.
    pub may_inline: bool,
}

impl<'ctx> Codegen<'ctx, '_> {
    /// `kind` is all that is known of the receiver.
    pub fn call_method(&self, call: &MethodCall<'_, 'ctx>, kind: &Kind) -> Result<Val<'ctx>> {
        let &MethodCall { dispatch, receiver, args, at, .. } = call;
        let builtins: Vec<_> = dispatch.builtins_for(&dispatch.without_override(kind)).collect();
        let may_reach_plugin = kind.set.may_be(Kinds::FOREIGN) && dispatch.reaches_plugins();
        let known = kind.class.as_ref().and_then(|class| dispatch.overrides.get(class));
        let others_stop = builtins.is_empty() && !may_reach_plugin && !dispatch.is_birth();
        if let Some(method) = known
            && (kind.set == Kinds::BOX || others_stop)
        {
            let mut receiver = receiver;
            if kind.set != Kinds::BOX {
                let args = [receiver.into(), self.c_string(dispatch.canonical_name()).into(), at().into()];
                receiver = self.compute(Kinds::BOX, "ny.box_receiver", &args)?;
            }
            self.call_function(&method.callee, &method.arguments(receiver, args), call.may_inline)
        } else if kind.set == Kinds::FOREIGN && may_reach_plugin {
            self.call_plugin(dispatch, call.expected, receiver, args, at())
        } else if may_reach_plugin || dispatch.may_be_overridden(kind) || builtins.len() > 1 {
            let mut passed: Vec<Arg<'_>> = [receiver].iter().chain(args).map(|&value| value.into()).collect();
            passed.push(at().into());
            let may_inline = self.is_hot.get() && call.may_inline;
            Ok(Val {
                llvm: self.call(self.dispatcher(call, kind.set), &passed, may_inline)?,
                kinds: Kinds::ANY,
            })
        } else {
            self.call_last_resort(call, builtins.first().copied())
        }
    }

    /// A built-in checks its receiver itself.
    fn call_last_resort(
        &self,
        call: &MethodCall<'_, 'ctx>,
        builtin: Option<BuiltinCall>,
    ) -> Result<Val<'ctx>> {
        if let Some(BuiltinCall { builtin, drops_repeat }) = builtin {
            let args = [&[call.receiver], &call.args[usize::from(drops_repeat)..]].concat();
            self.call_builtin(builtin, &args, call.wants_view, call.at)
        } else if call.dispatch.is_birth() {
            Ok(self.null())
        } else {
            let name = self.c_string(call.dispatch.canonical_name());
            self.compute(
                Kinds::NONE,
                "ny.fail_method",
                &[call.receiver.into(), name.into(), (call.at)().into()],
            )
        }
    }

    /// Whether a value is of a kind that is a single one, and of its class if it is a native box.
    pub fn is_of(&self, value: Val<'ctx>, kind: &Kind) -> Result<IntValue<'ctx>> {
        let helper = match kind.native {
            None => return self.has_kind(value, kind.set),
            Some(NativeClass::Console) => "ny.is_console",
            Some(NativeClass::File) => "ny.is_file",
            Some(NativeClass::Path) => "ny.is_path_box",
        };
        Ok(self.call_helper(helper, &[value.into()])?.into_int_value())
    }

    /// Declares the dispatcher for a call. It takes the receiver, the arguments and the place.
    fn dispatcher(&self, call: &MethodCall<'_, 'ctx>, receivers: Kinds) -> FunctionValue<'ctx> {
        let dispatch = call.dispatch;
        // How to read a plugin's result is no reason for a second dispatcher where there are no plugins.
        let meets_plugins = dispatch.reaches_plugins()
            && self.scope.is_none_or(|scope| scope.universe.may_be(Kinds::FOREIGN));
        let expected = if meets_plugins { call.expected } else { Kinds::ANY };
        let key = (dispatch.name.clone(), dispatch.arity, dispatch.repeats_receiver, expected);
        let symbols = &mut *self.symbols.borrow_mut();
        let position = *symbols.dispatcher_positions.entry(key).or_insert_with(|| {
            let mut params: Vec<BasicMetadataTypeEnum<'_>> = vec![self.tagged.into(); dispatch.arity + 1];
            params.push(self.ptr.into());
            let name = dispatch.name.replace(|c: char| !c.is_alphanumeric(), "_");
            let name = format!("ny.dispatch.{name}.{}", dispatch.arity);
            let function = self.module.add_function(&name, self.tagged.fn_type(&params, false), None);
            let dispatch = Arc::clone(dispatch);
            symbols.dispatchers.push(Dispatcher { dispatch, expected, function, receivers, is_hot: false });
            symbols.dispatchers.len() - 1
        });
        let dispatcher = &mut symbols.dispatchers[position];
        dispatcher.receivers = dispatcher.receivers.or(receivers);
        dispatcher.is_hot |= self.is_hot.get();
        dispatcher.function
    }

    /// Gives a body to each dispatcher that has none. It serves the receivers that the functions lowered
    /// so far can give it, so every function that can run must have been lowered.
    pub fn define_dispatchers(&self) -> Result<()> {
        let mut dispatchers = self.symbols.borrow().dispatchers.clone();
        dispatchers.retain(|dispatcher| dispatcher.function.count_basic_blocks() == 0);
        dispatchers.iter().try_for_each(|dispatcher| self.define_dispatcher(dispatcher))
    }

    fn define_dispatcher(&self, dispatcher: &Dispatcher<'ctx>) -> Result<()> {
        let &Dispatcher { ref dispatch, expected, function, receivers, is_hot } = dispatcher;
        let mut args: Vec<_> =
            function.get_param_iter().map(|llvm| Val { llvm, kinds: Kinds::ANY }).collect();
        let at = args.pop().context("a dispatcher takes a place")?.llvm.into_pointer_value();
        let (receiver, args) = (args[0], &args[1..]);
        let call = MethodCall {
            dispatch,
            expected,
            receiver,
            args,
            at: &|| at,
            wants_view: false,
            may_inline: true,
        };
        let block = |name| self.context.append_basic_block(function, name);
        let give = |result: Val<'ctx>| -> Result<()> {
            self.builder.build_return(Some(&self.coerce(result, Kinds::ANY)?.llvm))?;
            Ok(())
        };
        let case = |matches: IntValue<'ctx>, call: &dyn Fn() -> Result<Val<'ctx>>| -> Result<()> {
            let (taken, next) = (block("match"), block("next"));
            self.builder.build_conditional_branch(matches, taken, next)?;
            self.builder.position_at_end(taken);
            give(call()?)?;
            self.builder.position_at_end(next);
            Ok(())
        };

        let number = |class| self.scope?.class_numbers.get(class).copied();
        let mut methods: Vec<_> =
            dispatch.overrides.iter().filter_map(|(class, method)| Some((number(class)?, method))).collect();
        methods.retain(|_| receivers.may_be(Kinds::BOX));
        let is_small = methods.len() <= MAX_INLINED_CLASSES;
        function.set_linkage(Linkage::Internal);
        self.add_attributes(function, &["nounwind", if is_small { "inlinehint" } else { "noinline" }]);
        self.is_hot.set(is_hot);
        self.builder.position_at_end(block("entry"));
        if !methods.is_empty() {
            let class = self.call_helper("ny.class_number", &[receiver.into()])?.into_int_value();
            let cases: Vec<_> =
                methods.iter().map(|&(number, _)| (self.int(number as i64), block("class"))).collect();
            let other = block("other");
            self.builder.build_switch(class, other, &cases)?;
            for (&(_, taken), (_, method)) in cases.iter().zip(&methods) {
                self.builder.position_at_end(taken);
                give(self.call_function(
                    &method.callee,
                    &method.arguments(receiver, args),
                    is_small && is_hot,
                )?)?;
            }
            self.builder.position_at_end(other);
        }
        if receivers.may_be(Kinds::FOREIGN) && dispatch.reaches_plugins() {
            let matches = self.has_kind(receiver, Kinds::FOREIGN)?;
            case(matches, &|| self.call_plugin(dispatch, expected, receiver, args, at))?;
        }
        let mut builtins: Vec<_> = dispatch.builtins_for(&receivers.into()).collect();
        let last = builtins.pop();
        for builtin in builtins {
            let matches = self.is_of(receiver, &builtin.builtin.receiver())?;
            case(matches, &|| self.call_last_resort(&call, Some(builtin)))?;
        }
        give(self.call_last_resort(&call, last)?)
    }
}
