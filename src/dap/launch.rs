//! What `launch` takes.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::debug::{Launch, Start};
use crate::engine::runs::Given;
use crate::engine::{Mode, Setup};

/// Editors add members of their own.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LaunchArguments {
    program: PathBuf,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    pub stop_on_entry: bool,
    function: Option<String>,
    /// As text, an integer keeps all of its digits on its way through the editor.
    arguments: Option<Value>,
    against: Option<PathBuf>,
    pub witness: Option<String>,
    #[serde(default)]
    input: String,
    cwd: Option<PathBuf>,
    #[serde(default)]
    write_files: bool,
    #[serde(default)]
    pub no_debug: bool,
}

impl LaunchArguments {
    pub fn read(given: &Value) -> Result<Self> {
        ensure!(given.is_object(), "`launch` needs a `program`");
        Self::deserialize(given).context("the arguments of `launch` cannot be read")
    }

    /// Paths count from the adapter's own folder.
    pub fn launch(&self, setup: &Setup, mode: Option<Mode>) -> Result<Launch> {
        let start = match (&self.witness, &self.function, &self.arguments) {
            (None, None, None) => Start::Entry,
            (Some(function), None, None) => Start::Witness(function.clone()),
            (None, Some(function), None) => Start::Call(function.clone(), Given::default()),
            (None, Some(function), Some(given)) => {
                let text = given.as_str().map_or_else(|| given.to_string(), str::to_owned);
                Start::Call(
                    function.clone(),
                    text.parse().map_err(|reason| anyhow!("`arguments`: {reason}"))?,
                )
            }
            (None, None, Some(_)) => bail!("`arguments` are those of a `function`; the program's are `args`"),
            (Some(_), ..) => bail!("a `witness` has its own `function` and `arguments`"),
        };
        let mut setup = setup.clone();
        setup.compiler.iter_mut().for_each(|compiler| compiler.arguments.clone_from(&self.args));
        Ok(Launch {
            program: setup.home.join(&self.program),
            against: self.against.as_ref().filter(|_| !self.no_debug).map(|path| setup.home.join(path)),
            start,
            arguments: self.args.clone(),
            input: self.input.clone(),
            may_write_files: self.write_files,
            setup,
            mode,
        })
    }

    /// From where the program's own paths count: as in Run, its folder.
    pub fn folder(&self, home: &Path) -> PathBuf {
        home.join(self.cwd.as_deref().or(self.program.parent()).unwrap_or(home))
    }
}
