//! What one file is proved against.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::counterparts::counterpart;
use crate::cli::command::Check;
use crate::cli::input::{self, Input};
use crate::compiler::is_source;
use crate::engine::discover::real_path;
use crate::engine::{CheckedModule, Mode, SourceUnit, Standard};
use crate::read::Syntax;

pub enum Reference {
    /// The source that it was compiled from.
    Own(Arc<SourceUnit>),
    Source(PathBuf, Arc<SourceUnit>),
    /// Another compile, or a syntax tree.
    Module(PathBuf, Box<CheckedModule>),
}

impl Reference {
    /// `path` is the argument that `input` was read from.
    pub fn of(check: &Check, path: &Path, input: &Input) -> Result<Option<Self>> {
        if check.against.is_none() {
            return Ok(input.unit.clone().map(Reference::Own));
        }
        let Some(other) = counterpart(check, path) else { return Ok(None) };
        Ok(Some(match &input.unit {
            Some(unit) if real_path(&other) == real_path(path) => Reference::Own(Arc::clone(unit)),
            _ if is_source(&other) => Reference::Source(other.clone(), input::load(&check.options, &other)?),
            _ => {
                let old = Input::open(&check.options, &other)?;
                // A repair is a guess, and nothing is to be blamed on one.
                let module = CheckedModule::new(old.read(), Mode::Strict);
                if let Some(fault) = module.root.faults.iter().find(|fault| fault.is_error()) {
                    bail!("cannot prove {} against {}: {}", input.name, old.name, fault.message);
                }
                Reference::Module(other, module.into())
            }
        }))
    }

    pub fn module(&self) -> &CheckedModule {
        match self {
            Reference::Own(unit) | Reference::Source(_, unit) => unit.checked_reference(),
            Reference::Module(_, module) => module,
        }
    }

    pub fn standard(&self) -> Standard<'_> {
        match self {
            Reference::Own(unit) | Reference::Source(_, unit) => unit.standard(),
            Reference::Module(_, module) if module.root.syntax == Syntax::Tree => {
                Standard::of_module(module, "its source")
            }
            Reference::Module(_, module) => Standard::of_module(module, "the old MIR"),
        }
    }

    /// The command that runs the file at `path` beside it.
    pub fn replay(&self, check: &Check, path: &Path) -> String {
        let word = |path: &Path| {
            let name = path.to_string_lossy();
            let name =
                if name.len() > 1 && name.starts_with('-') { format!("./{name}").into() } else { name };
            shlex::try_quote(&name).unwrap_or_default().into_owned()
        };
        let beside = match self {
            Reference::Own(_) => "--compare".to_owned(),
            Reference::Source(other, _) | Reference::Module(other, _) => format!("--against {}", word(other)),
        };
        let compiler = check
            .named_compiler
            .iter()
            .filter(|_| is_source(path))
            .map(|it| format!(" --compiler {}", word(it)));
        format!("{} --run {} {beside}{}", env!("CARGO_PKG_NAME"), word(path), String::from_iter(compiler))
    }
}
