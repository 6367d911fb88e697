//! Call instructions, and the making of objects.

use anyhow::{Context as _, Result};

use super::state::Body;
use crate::analysis::builtins::{AnyMethod, Builtin, Function};
use crate::analysis::{Dispatch, NewObject, Target};
use crate::lower::dispatch::MethodCall;
use crate::lower::value::Val;
use crate::mir::{Callee, Kinds, Operand, Site};

impl<'ctx> Body<'ctx, '_> {
    pub fn call(&self, site: Site, callee: &Callee, operands: &[Operand]) -> Result<Val<'ctx>> {
        let (cg, at) = (self.cg, &|| self.at());
        let args = self.get_all(operands)?;
        let wants_view = self.plan.is_some_and(|plan| plan.strings.is_view(site));
        let may_inline = self.plan.is_none_or(|plan| plan.budget.may_inline(site));
        match self.analysis.targets.get(site).context("a call has no target")? {
            Target::Function(signature) => cg.call_function(signature, &args, may_inline),
            Target::Builtin(builtin) => cg.call_builtin(*builtin, &args, wants_view, at),
            &Target::Method { ref dispatch, expected } => {
                let (object, operands) = Target::split_receiver(callee, operands).context("no receiver")?;
                if let Some(value) = self.field_method(dispatch, object, operands)? {
                    return Ok(value);
                }
                // Without a receiver of its own, the call has taken its first argument for one.
                let (receiver, args) = (self.get(object)?, &args[args.len() - operands.len()..]);
                let call = MethodCall { dispatch, expected, receiver, args, at, wants_view, may_inline };
                cg.call_method(&call, self.kind(object))
            }
            // It only allocates: the compiler calls `birth` itself.
            Target::New(NewObject::User(class)) => {
                cg.compute(Kinds::BOX, "ny.box_new", &[cg.class(class).into()])
            }
            Target::New(NewObject::Plugin(class)) => cg.new_plugin_box(class, &args, at()),
            Target::New(_)
                if cg
                    .scope
                    .is_some_and(|scope| scope.gives_arguments(&self.analysis.function.name.node, site)) =>
            {
                cg.call_builtin(Builtin::Function(Function::Argv), &[], false, at)
            }
            &Target::New(NewObject::Builtin(constructor)) => {
                let builtin = Builtin::New(constructor);
                match args.first() {
                    Some(&plain) if builtin.arity() == 1 && plain.kinds == builtin.result() => Ok(plain),
                    _ => cg.call_builtin(builtin, &args, false, at),
                }
            }
            Target::Runtime { symbol, expected } => self.call_runtime(symbol, *expected, &args),
            Target::Library { name, expected } => self.call_library(name, *expected, &args),
            Target::Unknown(name) => cg.fail(&format!("there is no function `{name}`"), at()),
            Target::Indirect
            | Target::Table(_)
            | Target::Type(_)
            | Target::Conversion(_)
            | Target::ExactField(..) => cg.fail("a call through a value is not supported", at()),
        }
    }

    /// The February compiler reaches fields through `getField` and `setField` with a constant name.
    fn field_method(
        &self,
        dispatch: &Dispatch,
        object: Operand,
        args: &[Operand],
    ) -> Result<Option<Val<'ctx>>> {
        let (kind, field) = (self.kind(object), args.first().and_then(|&name| self.analysis.literal(name)));
        let may_reach_plugin = kind.set.may_be(Kinds::FOREIGN) && dispatch.reaches_plugins();
        let is_builtin = !dispatch.may_be_overridden(kind) && !may_reach_plugin;
        let Some((field, call)) = field
            .zip(dispatch.builtins_for(kind).next())
            .filter(|(_, call)| is_builtin && !call.drops_repeat)
        else {
            return Ok(None);
        };
        match (call.builtin, args) {
            (Builtin::Any(AnyMethod::GetField), [_]) => self.field_get(object, field).map(Some),
            (Builtin::Any(AnyMethod::SetField), [_, value]) => {
                self.field_set(object, field, *value).map(Some)
            }
            _ => Ok(None),
        }
    }
}
