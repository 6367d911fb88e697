//! Calls of functions and methods, and the making of objects.

use anyhow::{Context as _, Result};
use inkwell::values::PointerValue;

use super::body::Body;
use super::builtins::helper;
use super::codegen::{Arg, Codegen};
use super::value::Val;
use crate::analysis::builtins::{Builtin, Constructor};
use crate::analysis::{Dispatch, NewObject, Signature, Target};
use crate::mir::{Callee, Constant, Kinds, Name, Op, Operand, Site};

/// The most arguments that the runtime passes to a plugin's constructor.
const MAX_PLUGIN_ARGS: usize = 4;

impl<'ctx> Codegen<'ctx, '_> {
    /// Exactly `count` arguments: as in the VM, missing ones are null and extra ones are dropped.
    pub fn padded(&self, args: &[Val<'ctx>], count: usize) -> Vec<Arg<'ctx>> {
        args.iter().copied().chain(std::iter::repeat(self.null())).take(count).map(Arg::Val).collect()
    }

    pub fn call_function(&self, callee: &Signature, args: &[Val<'ctx>]) -> Result<Val<'ctx>> {
        let count = callee.param_count();
        let llvm = self.call(self.function(&callee.name, count), &self.padded(args, count))?;
        Ok(Val { llvm, kinds: self.shape(&callee.name, count).1 })
    }

    /// `args` begins with the receiver, if it is a method.
    pub fn call_builtin(
        &self,
        builtin: Builtin,
        args: &[Val<'ctx>],
        at: PointerValue<'ctx>,
    ) -> Result<Val<'ctx>> {
        let mut args = self.padded(args, builtin.arity() + usize::from(builtin.is_method()));
        args.push(at.into());
        self.compute(builtin.result(), helper(builtin), &args)
    }
}

impl<'ctx> Body<'ctx, '_> {
    pub fn call(&self, site: Site, callee: &Callee, operands: &[Operand]) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let args = self.get_all(operands)?;
        match self.analysis.targets.get(site).context("a call has no target")? {
            Target::Function(signature) => cg.call_function(signature, &args),
            Target::Builtin(builtin) => cg.call_builtin(*builtin, &args, self.at()),
            Target::Method { dispatch, expected } => {
                let (receiver, operands) = Target::split_receiver(callee, operands).context("no receiver")?;
                if let Some(value) = self.field_method(dispatch, receiver, operands)? {
                    return Ok(value);
                }
                // Without a receiver of its own, the call has taken its first argument for one.
                let args = &args[args.len() - operands.len()..];
                cg.call_method(dispatch, *expected, self.kind(receiver), self.get(receiver)?, args, || {
                    self.at()
                })
            }
            Target::New(object) => self.new_object(object, &args),
            Target::Runtime { symbol, expected } => self.call_runtime(symbol, *expected, &args),
            Target::Library { name, expected } => self.call_library(name, *expected, &args),
            Target::Unknown(name) => cg.fail(&format!("there is no function `{name}`"), self.at()),
            Target::Indirect | Target::Table(_) | Target::Type(_) => {
                cg.fail("a call through a value is not supported", self.at())
            }
        }
    }

    /// The February compiler reaches fields through `getField` and `setField` with a constant name.
    fn field_method(
        &self,
        dispatch: &Dispatch,
        receiver: Operand,
        args: &[Operand],
    ) -> Result<Option<Val<'ctx>>> {
        let name =
            args.first().and_then(|name| self.analysis.defs.origin_op(&self.analysis.function, name.id));
        let Some(Op::Const(Constant::String(field))) = name else { return Ok(None) };
        if !dispatch.overrides.is_empty() || self.slot(receiver, field).is_none() {
            return Ok(None);
        }
        match (dispatch.name.as_str(), args) {
            ("getField", [_]) => self.field_get(receiver, field).map(Some),
            ("setField", [_, value]) => self.field_set(receiver, field, *value).map(Some),
            _ => Ok(None),
        }
    }

    fn new_object(&self, object: &NewObject, args: &[Val<'ctx>]) -> Result<Val<'ctx>> {
        let cg = self.cg;
        match object {
            // It only allocates: the compiler calls `birth` itself.
            NewObject::User(class) => cg.compute(Kinds::BOX, "ny.box.new", &[cg.class(class).into()]),
            NewObject::Plugin(class) => self.new_plugin_box(class, args),
            &NewObject::Builtin(constructor) => {
                let (builtin, kind) = (Builtin::New(constructor), constructor.kind().set);
                match (constructor, args.first()) {
                    (Constructor::Array | Constructor::Map, _) => cg.compute(kind, helper(builtin), &[]),
                    (Constructor::String, None) => Ok(cg.string(&Name::default())),
                    (Constructor::Console, _)
                    | (Constructor::Integer | Constructor::Bool | Constructor::Float, None) => {
                        Ok(cg.zero(kind))
                    }
                    (
                        Constructor::String | Constructor::Integer | Constructor::Bool | Constructor::Float,
                        Some(&value),
                    ) => {
                        if value.kinds == kind {
                            Ok(value)
                        } else {
                            cg.call_builtin(builtin, args, self.at())
                        }
                    }
                }
            }
        }
    }

    fn new_plugin_box(&self, class: &Name, args: &[Val<'ctx>]) -> Result<Val<'ctx>> {
        let cg = self.cg;
        if args.len() > MAX_PLUGIN_ARGS {
            let message =
                format!("the runtime cannot pass more than {MAX_PLUGIN_ARGS} arguments to `new {class}`");
            return cg.fail(&message, self.at());
        }
        let mut passed = vec![cg.c_string(class).into(), Arg::Int(args.len() as i64)];
        passed.extend(cg.padded(args, MAX_PLUGIN_ARGS));
        passed.push(self.at().into());
        cg.compute(Kinds::FOREIGN, "ny.plugin.new", &passed)
    }
}
