//! From a checked module to IR text, assembly, an object or an executable.

mod link;
mod output;
mod passes;
mod target;

pub use link::{Link, find_runtime};
pub use output::write_atomically;
pub use target::{OptLevel, Target};

use anyhow::{Result, anyhow};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{FileType, TargetMachine};

use crate::lower::{Program, ProgramOptions, lower_program};

#[derive(Clone, Debug, Default)]
pub struct EmitOptions {
    pub program: ProgramOptions,
    pub level: OptLevel,
    pub target: Target,
}

/// A program as an LLVM module, ready for its target.
pub struct Compilation<'ctx> {
    pub module: Module<'ctx>,
    /// The symbol of each MIR function, in module order.
    pub symbols: Vec<String>,
    machine: TargetMachine,
    level: OptLevel,
}

impl<'ctx> Compilation<'ctx> {
    pub fn new(context: &'ctx Context, program: &Program<'_>, options: &EmitOptions) -> Result<Self> {
        let machine = options.target.machine(options.level)?;
        let (module, symbols) = lower_program(context, program, &options.program)?;
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        Ok(Self { module, symbols, machine, level: options.level })
    }

    pub fn optimize(self) -> Result<Self> {
        passes::run(&self.module, &self.machine, self.level)?;
        Ok(self)
    }

    pub fn ir(&self) -> String {
        self.module.print_to_string().to_string()
    }

    pub fn assembly(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.generate(FileType::Assembly)?).into_owned())
    }

    pub fn object(self) -> Result<Vec<u8>> {
        self.generate(FileType::Object)
    }

    fn generate(self, file_type: FileType) -> Result<Vec<u8>> {
        let buffer = self.machine.write_to_memory_buffer(&self.module, file_type);
        Ok(buffer.map_err(|error| anyhow!("LLVM could not generate code: {error}"))?.as_slice().to_vec())
    }
}

/// The bytes of the object file for a program.
pub fn object(program: &Program<'_>, options: &EmitOptions) -> Result<Vec<u8>> {
    Compilation::new(&Context::create(), program, options)?.optimize()?.object()
}

/// The lines that define `symbol` in a module's IR or assembly.
pub fn function_text<'a>(text: &'a str, symbol: &str) -> Option<&'a str> {
    let spellings = [symbol.to_owned(), format!("\"{symbol}\""), format!("\"{}\"", ir_escaped(symbol))];
    let opens = |line: &str| {
        spellings.iter().any(|name| match line.starts_with("define ") {
            true => line.contains(&format!("@{name}(")),
            false => line.strip_prefix(name.as_str()).is_some_and(|rest| rest.starts_with(':')),
        })
    };
    let mut offset = 0;
    let mut start = None;
    for line in text.split_inclusive('\n') {
        start = start.or(opens(line).then_some(offset));
        offset += line.len();
        if let Some(start) = start.filter(|_| line == "}\n" || line.starts_with(".Lfunc_end")) {
            return Some(&text[start..offset]);
        }
    }
    None
}

/// A name as LLVM prints it between quotes.
fn ir_escaped(name: &str) -> String {
    name.bytes()
        .map(|byte| if byte.is_ascii() { char::from(byte).to_string() } else { format!("\\{byte:02X}") })
        .collect()
}
