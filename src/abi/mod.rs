//! Everything that is known about Hakorune's runtime library, `libnyash_kernel.a`.
//!
//! `runtime/include/kernel.h` lists the calls that compiled code makes of its own accord; `symbols` holds
//! those that MIR can name as externs; `runtime/core/stand_in.c` implements the former.

pub mod stand_in;
mod symbols;

/// The function that the runtime's `main` calls.
pub const ENTRY_SYMBOL: &str = "ny_main";

/// The file name of the runtime library.
pub const ARCHIVE: &str = "libnyash_kernel.a";

/// How a parameter or a result crosses into the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    /// An index into the runtime's table of objects. Integers are boxed first.
    Handle,
    Integer,
    Float,
    CString,
    /// A result that is raw for an integer or a bool and a handle otherwise, with no sign of which.
    Mixed,
    /// A result that means nothing.
    Nothing,
}

/// A function that the runtime exports. Every use is weak, since releases differ in what they have.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub name: &'static str,
    pub params: &'static [Passing],
    pub result: Passing,
}

impl Symbol {
    /// Whether the runtime goes on using the handle that it returns, which must then never be released.
    pub fn keeps_result(&self) -> bool {
        self.name == "nyash.box.from_i8_string_const"
    }

    /// Whether it may change a container that it is given, or let something else do so later.
    pub fn may_change_arguments(&self) -> bool {
        const KEEPERS: [&str; 6] = [
            "env.future.spawn_instance",
            "nyash.env.box.new_i64x",
            "nyash.instance.set_field_h",
            "nyash.plugin.invoke_by_name_i64",
            "nyrt_handle_retain_h",
            "nyrt_weak_new",
        ];
        KEEPERS.contains(&self.name)
    }

    pub fn makes_plugin_box(&self) -> bool {
        self.name == "nyash.box.birth_h"
    }
}

pub fn symbol(name: &str) -> Option<&'static Symbol> {
    symbols::SYMBOLS.iter().find(|symbol| symbol.name == name)
}

/// Whether an extern that we do not know is one of the runtime's for containers, which would get a copy of ours.
pub fn works_on_containers(name: &str) -> bool {
    ["nyash.array.", "nyash.map.", "nyash.runtime_data."].iter().any(|family| name.starts_with(family))
}

/// The exit status of a program that a run-time error has stopped.
pub const RUN_TIME_ERROR: u8 = 70;
