//! From a checked module to its report: levels, the baseline and the format.

use anyhow::Result;

use super::baseline::Baselines;
use crate::cli::command::Check;
use crate::cli::input::Input;
use crate::cli::report::{FileReport, Findings, Obstacle, Style};
use crate::diagnostic::Code;
use crate::engine::CheckedModule;
use crate::engine::baseline::{Extent, Files};

pub struct Examiner<'a> {
    pub check: &'a Check,
    pub baselines: &'a Baselines<'a>,
    pub style: Style,
}

impl Examiner<'_> {
    pub fn report(&self, input: &Input, module: &CheckedModule) -> Result<FileReport> {
        let levels = self.check.options.levels(&input.config);
        let (mut findings, allowed) =
            Findings::at_levels(module.functions.len(), module.compiled_diagnostics(), &levels);
        findings.obstacle = obstacle(module).map(|obstacle| (obstacle, Vec::new()));
        let is_unread = module.functions.is_empty() && !module.root.faults.is_empty();
        let extent = if is_unread { Extent::Unread } else { Extent::Checked };
        let files = Files { checked: &input.path, imported: &[] };
        self.baselines.take_known(&input.config, files, extent, &mut findings, allowed)?;
        Ok(FileReport::of(&input.texts(), findings, self.style))
    }
}

fn obstacle(module: &CheckedModule) -> Option<Obstacle> {
    let obstacles =
        [(Code::CompileFailed, Obstacle::CompileFailed), (Code::CompilerCrashed, Obstacle::CompilerCrashed)];
    let is_met = |code| module.root.faults.iter().any(|fault| fault.code == code);
    obstacles.into_iter().find_map(|(code, obstacle)| is_met(code).then_some(obstacle))
}
