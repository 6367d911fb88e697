//! The LLVM module under construction, and the symbols that have been put in it.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail};
use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::types::{
    BasicMetadataTypeEnum, BasicType, BasicTypeEnum, FunctionType, IntType, PointerType, StructType,
};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, FunctionValue, GlobalValue, PointerValue};
use rustc_hash::FxHashMap;

use super::Style;
use super::program::Scope;
use super::support::SUPPORT;
use super::value::Val;
use crate::abi::ENTRY_SYMBOL;
use crate::analysis::Dispatch;
use crate::mir::{Kinds, Name};

/// Symbols that LLVM may refer to of its own accord. A local function of the same name would be taken for one.
const IMPLICIT_SYMBOLS: [&str; 10] = [
    "_GLOBAL_OFFSET_TABLE_",
    "bcmp",
    "fmod",
    "malloc",
    "calloc",
    "memcmp",
    "memcpy",
    "memmove",
    "memset",
    ENTRY_SYMBOL,
];

pub struct Codegen<'ctx, 'a> {
    pub context: &'ctx Context,
    pub module: Module<'ctx>,
    pub builder: Builder<'ctx>,
    pub style: Style,
    /// The whole program, or `None` when one function is lowered alone.
    pub scope: Option<&'a Scope<'a>>,
    pub i64: IntType<'ctx>,
    pub ptr: PointerType<'ctx>,
    /// `%ny.value`: a tag and 64 bits.
    pub tagged: StructType<'ctx>,
    pub symbols: RefCell<Symbols<'ctx>>,
}

#[derive(Default)]
pub struct Symbols<'ctx> {
    pub functions: FxHashMap<Name, FunctionValue<'ctx>>,
    pub helpers: FxHashMap<Name, FunctionValue<'ctx>>,
    pub strings: FxHashMap<Name, GlobalValue<'ctx>>,
    pub c_strings: FxHashMap<Name, GlobalValue<'ctx>>,
    pub classes: FxHashMap<Name, GlobalValue<'ctx>>,
    pub tables: FxHashMap<Name, GlobalValue<'ctx>>,
    pub cells: FxHashMap<u32, GlobalValue<'ctx>>,
    /// The dispatchers that calls have declared, in order, and their positions by what they dispatch.
    pub dispatchers: Vec<(Arc<Dispatch>, Kinds, FunctionValue<'ctx>)>,
    pub dispatcher_positions: FxHashMap<(Name, usize, bool, Kinds), usize>,
}

/// An argument for a helper.
#[derive(Clone, Copy)]
pub enum Arg<'ctx> {
    /// A MIR value, which is tagged or untagged as the helper's parameter requires.
    Val(Val<'ctx>),
    Int(i64),
    Raw(BasicValueEnum<'ctx>),
}

impl<'ctx> From<Val<'ctx>> for Arg<'ctx> {
    fn from(value: Val<'ctx>) -> Self {
        Arg::Val(value)
    }
}

impl<'ctx> From<PointerValue<'ctx>> for Arg<'ctx> {
    fn from(pointer: PointerValue<'ctx>) -> Self {
        Arg::Raw(pointer.into())
    }
}

impl<'ctx, 'a> Codegen<'ctx, 'a> {
    pub fn new(context: &'ctx Context, scope: Option<&'a Scope<'a>>, style: Style) -> Self {
        let i64 = context.i64_type();
        let tagged = context.opaque_struct_type("ny.value");
        tagged.set_body(&[i64.into(), i64.into()], false);
        let ptr = context.ptr_type(AddressSpace::default());
        let (module, builder) = (context.create_module("mir"), context.create_builder());
        Self { context, module, builder, style, scope, i64, ptr, tagged, symbols: RefCell::default() }
    }

    pub fn verify(&self) -> Result<()> {
        self.module.verify().map_err(|message| anyhow!("{}", message.to_string().trim_end()))
    }

    /// What to call a block or a value.
    pub fn name(&self, mir: impl ToString) -> String {
        if self.style == Style::Nameless { String::new() } else { mir.to_string() }
    }

    pub fn add_attributes(&self, function: FunctionValue<'ctx>, names: &[&str]) {
        for name in names {
            let attribute = self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0);
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }

    /// The kinds of a MIR function's parameters and result. Alone, a function knows neither.
    pub fn shape(&self, name: &str, param_count: usize) -> (Vec<Kinds>, Kinds) {
        self.scope.and_then(|scope| scope.shape(name)).unwrap_or((vec![Kinds::ANY; param_count], Kinds::ANY))
    }

    /// The LLVM function for a MIR function, declared on first use.
    pub fn function(&self, name: &Name, param_count: usize) -> FunctionValue<'ctx> {
        *self.symbols.borrow_mut().functions.entry(name.clone()).or_insert_with(|| {
            let (params, result) = self.shape(name, param_count);
            let params: Vec<BasicMetadataTypeEnum<'_>> =
                params.into_iter().map(|kinds| self.type_of(kinds).into()).collect();
            self.module.add_function(
                &self.local_symbol(name),
                self.type_of(result).fn_type(&params, false),
                None,
            )
        })
    }

    /// A MIR function goes by its own name, unless that would be taken for another symbol.
    fn local_symbol(&self, name: &str) -> String {
        let is_taken = name.is_empty()
            || ["llvm.", "ny.", "."].iter().any(|prefix| name.starts_with(prefix))
            || IMPLICIT_SYMBOLS.contains(&name)
            || SUPPORT.contains(name)
            || self.scope.is_some_and(|scope| scope.global_symbols.contains(name));
        let printable = name.replace(|c: char| c.is_control() || c == '"' || c == '\\', "_");
        if is_taken { format!("mir.{printable}") } else { printable }
    }

    pub fn helper(&self, name: &str) -> Result<FunctionValue<'ctx>> {
        if let Some(&helper) = self.symbols.borrow().helpers.get(name) {
            return Ok(helper);
        }
        let helper = self.module.add_function(name, self.helper_type(name)?, None);
        self.symbols.borrow_mut().helpers.insert(name.into(), helper);
        Ok(helper)
    }

    fn helper_type(&self, name: &str) -> Result<FunctionType<'ctx>> {
        let header = SUPPORT.header(name).with_context(|| format!("there is no helper `{name}`"))?;
        let parse = |spelling: &str| -> Result<BasicTypeEnum<'ctx>> {
            Ok(match spelling {
                "i1" => self.context.bool_type().into(),
                "i64" => self.i64.into(),
                "double" => self.context.f64_type().into(),
                "ptr" => self.ptr.into(),
                "%ny.value" => self.tagged.into(),
                _ => bail!("the helper `{name}` cannot be called with a `{spelling}`"),
            })
        };
        let params =
            header.params.iter().map(|param| Ok(parse(param)?.into())).collect::<Result<Vec<_>>>()?;
        Ok(match header.result {
            "void" => self.context.void_type().fn_type(&params, false),
            result => parse(result)?.fn_type(&params, false),
        })
    }

    /// Calls a function, giving each argument the form of its parameter. A void result is 0.
    pub fn call(&self, function: FunctionValue<'ctx>, args: &[Arg<'ctx>]) -> Result<BasicValueEnum<'ctx>> {
        let mut passed: Vec<BasicMetadataValueEnum<'ctx>> = Vec::with_capacity(args.len());
        for (arg, param) in args.iter().zip(function.get_param_iter()) {
            passed.push(match *arg {
                Arg::Val(value) => self.convert(value, param.get_type())?.into(),
                Arg::Int(number) => self.int(number).into(),
                Arg::Raw(value) => value.into(),
            });
        }
        let result = self.builder.build_call(function, &passed, "")?.try_as_basic_value().basic();
        Ok(result.unwrap_or_else(|| self.int(0).into()))
    }

    pub fn call_helper(&self, name: &str, args: &[Arg<'ctx>]) -> Result<BasicValueEnum<'ctx>> {
        self.call(self.helper(name)?, args)
    }

    /// Calls a helper whose result is a MIR value of these kinds.
    pub fn compute(&self, kinds: Kinds, helper: &str, args: &[Arg<'ctx>]) -> Result<Val<'ctx>> {
        Ok(Val { llvm: self.call_helper(helper, args)?, kinds })
    }

    /// Stops the program. The code that follows never runs, so any value will do for it.
    pub fn fail(&self, message: &str, at: PointerValue<'ctx>) -> Result<Val<'ctx>> {
        self.compute(Kinds::NONE, "ny.fail", &[self.c_string(message).into(), at.into()])
    }
}
