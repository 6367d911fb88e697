//! Tells `perf` the names of functions that were compiled in memory.

use std::fs::File;
use std::io::Write as _;
use std::os::unix::fs::OpenOptionsExt;

use anyhow::{Context as _, Result};
use inkwell::execution_engine::ExecutionEngine;
use inkwell::module::{Linkage, Module};

/// A function that follows all others, and so tells where the last one ends.
const END: &str = "ny.end_of_code";

pub struct PerfMap {
    symbols: Vec<String>,
}

impl PerfMap {
    pub fn is_asked_for() -> bool {
        std::env::var_os("NYLLVM_PERF_MAP").is_some_and(|value| value == "1")
    }

    /// The JIT gives only the addresses of global symbols. The module has been optimised by now.
    pub fn prepare(module: &Module<'_>) -> Result<Self> {
        let context = module.get_context();
        let end = module.add_function(END, context.void_type().fn_type(&[], false), None);
        let builder = context.create_builder();
        builder.position_at_end(context.append_basic_block(end, ""));
        builder.build_return(None)?;
        let mut symbols = Vec::new();
        for function in module.get_functions().filter(|function| function.count_basic_blocks() > 0) {
            if function.get_linkage() != Linkage::AvailableExternally {
                function.set_linkage(Linkage::External);
                symbols.push(function.get_name().to_string_lossy().into_owned());
            }
        }
        Ok(Self { symbols })
    }

    pub fn write(self, engine: &ExecutionEngine<'_>) -> Result<()> {
        let locate = |symbol: String| Some((engine.get_function_address(&symbol).ok()?, symbol));
        let mut starts: Vec<_> = self.symbols.into_iter().filter_map(locate).collect();
        starts.sort();
        let line =
            |pair: &[(usize, String)]| format!("{:x} {:x} {}\n", pair[0].0, pair[1].0 - pair[0].0, pair[0].1);
        let lines: String = starts.windows(2).map(line).collect();
        // `perf` looks only here. Others can write to the folder, so no link in it is followed.
        let path = format!("/tmp/perf-{}.map", std::process::id());
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .custom_flags(libc::O_NOFOLLOW)
            .open(&path);
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .with_context(|| format!("cannot write {path}"))
    }
}
