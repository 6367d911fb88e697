//! From a checked module to IR text, assembly, an object or an executable.

mod library;
mod link;
mod listing;
mod passes;
mod target;

pub use library::undefined;
pub use link::{HOW_TO_GET_THE_KERNEL, Link, find_kernel, kernel_needs};
pub use listing::{ends_function, function_text, symbol_defined_by};
pub use target::{OptLevel, Target};

use anyhow::{Result, anyhow};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::llvm_sys::core::LLVMContextSetDiscardValueNames;
use inkwell::llvm_sys::target_machine::LLVMSetTargetMachineAsmVerbosity;
use inkwell::module::Module;
use inkwell::targets::{FileType, TargetMachine};
use rustc_hash::FxHashSet;

use crate::lower::{LoweredProgram, Program, ProgramOptions, lower_program};
use crate::runtime::Library;

#[derive(Clone, Debug, Default)]
pub struct EmitOptions {
    pub program: ProgramOptions,
    pub level: OptLevel,
    pub target: Target,
    /// Whether the object has the stand-in for Hakorune's kernel, and so needs no kernel.
    pub with_stand_in: bool,
}

/// A program as an LLVM module, ready for its target.
pub struct Compilation<'ctx> {
    pub module: Module<'ctx>,
    /// The symbol of each MIR function, in module order.
    pub symbols: Vec<String>,
    hot_helpers: FxHashSet<&'static str>,
    library: &'static Library,
    with_stand_in: bool,
    machine: TargetMachine,
    level: OptLevel,
    /// How hard the code generator tries.
    pub code_level: OptLevel,
}

impl<'ctx> Compilation<'ctx> {
    pub fn new(context: &'ctx Context, program: &Program<'_>, options: &EmitOptions) -> Result<Self> {
        let LoweredProgram { module, symbols, hot_helpers, has_giant } =
            lower_program(context, program, &options.program, options.level != OptLevel::O0)?;
        let code_level = if has_giant { OptLevel::O0 } else { options.level };
        let machine = options.target.machine(code_level)?;
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        add_unwind_tables(&module);
        Ok(Self {
            module,
            symbols,
            hot_helpers,
            library: options.target.library(),
            with_stand_in: options.with_stand_in,
            machine,
            level: options.level,
            code_level,
        })
    }

    pub fn optimize(self) -> Result<Self> {
        if self.level != OptLevel::O0 {
            library::import(&self.module, self.library, &self.hot_helpers)?;
        }
        passes::run(&self.module, &self.machine, self.level)?;
        Ok(self)
    }

    /// The program alone, for someone to read. So is `assembly`.
    pub fn ir(&self) -> String {
        self.module.print_to_string().to_string()
    }

    /// The program, and then the part of the runtime library that it needs.
    pub fn linkable_ir(&self) -> String {
        let library = library::assembly(&self.module, self.library, self.with_stand_in);
        let quoted = library
            .lines()
            .map(|line| format!("module asm \"{}\"\n", line.replace('\\', "\\5C").replace('"', "\\22")));
        self.ir() + "\n" + &quoted.collect::<String>()
    }

    pub fn linkable_assembly(self) -> Result<String> {
        let library = library::assembly(&self.module, self.library, self.with_stand_in);
        Ok(self.assembly()? + &library)
    }

    pub fn assembly(self) -> Result<String> {
        // This puts each block's name in a comment beside its label.
        // SAFETY: the pointer is that of the live machine which `self` owns.
        unsafe { LLVMSetTargetMachineAsmVerbosity(self.machine.as_mut_ptr(), 1) };
        Ok(String::from_utf8_lossy(&self.generate(FileType::Assembly)?).into_owned())
    }

    pub fn object(self) -> Result<Vec<u8>> {
        self.module.set_inline_assembly(&library::assembly(&self.module, self.library, self.with_stand_in));
        self.generate(FileType::Object)
    }

    fn generate(self, file_type: FileType) -> Result<Vec<u8>> {
        let buffer = self.machine.write_to_memory_buffer(&self.module, file_type);
        Ok(buffer.map_err(|error| anyhow!("LLVM could not generate code: {error}"))?.as_slice().to_vec())
    }
}

/// Nothing unwinds, but debuggers and profilers find a call's caller by them.
fn add_unwind_tables(module: &Module<'_>) {
    const AT_EVERY_INSTRUCTION: u64 = 2;
    let kind = Attribute::get_named_enum_kind_id("uwtable");
    let attribute = module.get_context().create_enum_attribute(kind, AT_EVERY_INSTRUCTION);
    let defined = module.get_functions().filter(|function| function.count_basic_blocks() > 0);
    defined.for_each(|function| function.add_attribute(AttributeLoc::Function, attribute));
}

/// For code that nobody will read. Every pass would otherwise make up names, and keep them unique.
pub fn nameless_context() -> Context {
    let context = Context::create();
    // SAFETY: the pointer is that of the live context.
    unsafe { LLVMContextSetDiscardValueNames(context.raw(), 1) };
    context
}

/// The bytes of the object file for a program.
pub fn object(program: &Program<'_>, options: &EmitOptions) -> Result<Vec<u8>> {
    Compilation::new(&nameless_context(), program, options)?.optimize()?.object()
}
