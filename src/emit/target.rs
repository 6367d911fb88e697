//! What to generate code for, and how hard to try.

use std::str::FromStr;

use anyhow::{Context as _, Result, anyhow};
use inkwell::OptimizationLevel;
use inkwell::targets::{self, CodeModel, InitializationConfig, RelocMode, TargetMachine, TargetTriple};

use crate::runtime::Library;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum OptLevel {
    O0,
    O1,
    #[default]
    O2,
    O3,
}

impl OptLevel {
    pub fn for_code_generation(self) -> OptimizationLevel {
        match self {
            OptLevel::O0 => OptimizationLevel::None,
            OptLevel::O1 => OptimizationLevel::Less,
            OptLevel::O2 => OptimizationLevel::Default,
            OptLevel::O3 => OptimizationLevel::Aggressive,
        }
    }
}

impl FromStr for OptLevel {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().trim_start_matches(['O', 'o']) {
            "0" => Ok(Self::O0),
            "1" => Ok(Self::O1),
            "2" => Ok(Self::O2),
            "3" => Ok(Self::O3),
            _ => Err("the levels are 0, 1, 2 and 3".to_owned()),
        }
    }
}

/// A target triple. The default is this machine's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target(String);

impl Default for Target {
    fn default() -> Self {
        Self(format!("{}-unknown-linux-gnu", std::env::consts::ARCH))
    }
}

impl FromStr for Target {
    type Err = String;

    /// The runtime library calls Linux's C library, so other systems are refused.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.replacen("x86-64", "x86_64", 1);
        let (arch, system) = text.split_once('-').unwrap_or((&text, "unknown-linux-gnu"));
        let arch = match arch {
            "x86_64" | "amd64" => "x86_64",
            "aarch64" | "arm64" => "aarch64",
            _ => return Err("the architectures are x86_64 and aarch64".to_owned()),
        };
        match system.split('-').collect::<Vec<_>>()[..] {
            ["linux"] | [_, "linux"] => Ok(Self(format!("{arch}-unknown-linux-gnu"))),
            ["linux", libc @ ("gnu" | "musl")] | [_, "linux", libc @ ("gnu" | "musl")] => {
                Ok(Self(format!("{arch}-unknown-linux-{libc}")))
            }
            _ => Err(format!("only Linux is supported, as in `{arch}-unknown-linux-gnu`")),
        }
    }
}

impl Target {
    pub fn is_this_architecture(&self) -> bool {
        self.0.starts_with(std::env::consts::ARCH)
    }

    pub(super) fn library(&self) -> &'static Library {
        Library::of(&self.0)
    }

    /// The processor is the generic one, so the same input gives the same bytes on every machine.
    pub(super) fn machine(&self, level: OptLevel) -> Result<TargetMachine> {
        let config = InitializationConfig { disassembler: false, ..Default::default() };
        let processor = if self.0.starts_with("x86_64") {
            targets::Target::initialize_x86(&config);
            "x86-64"
        } else {
            targets::Target::initialize_aarch64(&config);
            "generic"
        };
        let triple = TargetTriple::create(&self.0);
        targets::Target::from_triple(&triple)
            .map_err(|error| anyhow!("{error}"))?
            .create_target_machine(
                &triple,
                processor,
                "",
                level.for_code_generation(),
                RelocMode::PIC,
                CodeModel::Default,
            )
            .with_context(|| format!("LLVM cannot generate code for {}", self.0))
    }
}
