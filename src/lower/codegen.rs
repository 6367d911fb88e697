//! The LLVM module under construction, and the symbols that have been put in it.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::types::{BasicMetadataTypeEnum, BasicType, BasicTypeEnum};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, FunctionValue, GlobalValue};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dwarf::Dwarf;
use super::scope::{Scope, Style};
use super::value::{Arg, Val, Values};
use crate::abi::ENTRY_SYMBOL;
use crate::analysis::Dispatch;
use crate::mir::{Kinds, Name};
use crate::runtime::{self, Helper, Type};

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
    values: Values<'ctx>,
    /// It comes before the module, which must outlive it.
    pub dwarf: Option<Dwarf<'ctx>>,
    pub module: Module<'ctx>,
    pub style: Style,
    /// The whole program, or `None` when one function is lowered alone.
    pub scope: Option<&'a Scope<'a>>,
    /// Whether the code being lowered is worth inlining helpers into.
    pub is_hot: Cell<bool>,
    pub symbols: RefCell<Symbols<'ctx>>,
}

#[derive(Default)]
pub struct Symbols<'ctx> {
    pub functions: FxHashMap<Name, FunctionValue<'ctx>>,
    pub helpers: FxHashMap<&'static str, FunctionValue<'ctx>>,
    /// The helpers that some hot code calls, and that can be inlined.
    pub hot_helpers: FxHashSet<&'static str>,
    /// By their family and name.
    pub globals: FxHashMap<(&'static str, Name), GlobalValue<'ctx>>,
    /// The dispatchers that calls have declared, in order, and their positions by what they dispatch.
    pub dispatchers: Vec<Dispatcher<'ctx>>,
    pub dispatcher_positions: FxHashMap<(Name, usize, bool, Kinds), usize>,
}

#[derive(Clone)]
pub struct Dispatcher<'ctx> {
    pub dispatch: Arc<Dispatch>,
    /// How to read a plugin's result.
    pub expected: Kinds,
    pub function: FunctionValue<'ctx>,
    /// All that its callers can give it as the receiver.
    pub receivers: Kinds,
    pub is_hot: bool,
}

impl<'ctx> Deref for Codegen<'ctx, '_> {
    type Target = Values<'ctx>;

    fn deref(&self) -> &Values<'ctx> {
        &self.values
    }
}

impl<'ctx, 'a> Codegen<'ctx, 'a> {
    pub fn new(context: &'ctx Context, scope: Option<&'a Scope<'a>>, style: Style) -> Self {
        let (values, module) = (Values::new(context), context.create_module("mir"));
        Self {
            values,
            module,
            style,
            dwarf: None,
            scope,
            is_hot: Cell::new(false),
            symbols: RefCell::default(),
        }
    }

    pub fn verify(&self) -> Result<()> {
        self.module.verify().map_err(|message| anyhow!("{}", message.to_string().trim_end()))
    }

    /// What to call a block or a value.
    pub fn name(&self, mir: impl ToString) -> String {
        if self.style == Style::Nameless { String::new() } else { mir.to_string() }
    }

    fn attribute(&self, name: &str) -> Attribute {
        self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0)
    }

    pub fn add_attributes(&self, function: FunctionValue<'ctx>, names: &[&str]) {
        names.iter().for_each(|name| function.add_attribute(AttributeLoc::Function, self.attribute(name)));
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
            || ["llvm.", "."].iter().any(|prefix| name.starts_with(prefix))
            || IMPLICIT_SYMBOLS.contains(&name)
            || runtime::mentions(name)
            || self.scope.is_some_and(|scope| scope.global_symbols.contains(name));
        let printable = name.replace(|c: char| c.is_control() || c == '"' || c == '\\', "_");
        if is_taken { format!("mir.{printable}") } else { printable }
    }

    fn declare(&self, helper: &Helper) -> FunctionValue<'ctx> {
        let llvm_type = |passed: &Type| -> Option<BasicTypeEnum<'ctx>> {
            match passed {
                Type::Void => None,
                Type::Bool => Some(self.context.bool_type().into()),
                Type::Integer => Some(self.i64.into()),
                Type::Float => Some(self.context.f64_type().into()),
                Type::Pointer | Type::Place => Some(self.ptr.into()),
                Type::Value => Some(self.tagged.into()),
            }
        };
        *self.symbols.borrow_mut().helpers.entry(helper.symbol).or_insert_with(|| {
            let params: Vec<_> = helper.params.iter().filter_map(llvm_type).map(Into::into).collect();
            let signature = match llvm_type(&helper.result) {
                Some(result) => result.fn_type(&params, false),
                None => self.context.void_type().fn_type(&params, false),
            };
            self.module.add_function(helper.symbol, signature, None)
        })
    }

    /// Calls a function, giving each argument the form of its parameter. A void result is 0.
    pub fn call(
        &self,
        function: FunctionValue<'ctx>,
        args: &[Arg<'ctx>],
        may_inline: bool,
    ) -> Result<BasicValueEnum<'ctx>> {
        let mut passed: Vec<BasicMetadataValueEnum<'ctx>> = Vec::with_capacity(args.len());
        for (arg, param) in args.iter().zip(function.get_param_iter()) {
            passed.push(match *arg {
                Arg::Val(value) => self.convert(value, param.get_type())?.into(),
                Arg::Int(number) => self.int(number).into(),
                Arg::Raw(value) => value.into(),
            });
        }
        let call = self.builder.build_call(function, &passed, "")?;
        if !may_inline && self.scope.is_some() {
            call.add_attribute(AttributeLoc::Function, self.attribute("noinline"));
        }
        Ok(call.try_as_basic_value().basic().unwrap_or_else(|| self.int(0).into()))
    }

    pub fn call_helper(&self, symbol: &str, args: &[Arg<'ctx>]) -> Result<BasicValueEnum<'ctx>> {
        let helper = runtime::helper(symbol).with_context(|| format!("there is no helper `{symbol}`"))?;
        if helper.is_inline && self.is_hot.get() {
            self.symbols.borrow_mut().hot_helpers.insert(helper.symbol);
        }
        self.call(self.declare(helper), args, self.is_hot.get() || !helper.is_inline)
    }

    /// Calls a helper whose result is a MIR value of these kinds.
    pub fn compute(&self, kinds: Kinds, helper: &str, args: &[Arg<'ctx>]) -> Result<Val<'ctx>> {
        Ok(Val { llvm: self.call_helper(helper, args)?, kinds })
    }
}
