//! What a run has counted, and what it has left out.

use std::collections::BTreeMap;

use serde::Serialize;

use super::verdicts::Counts;
use crate::diagnostic::wording::counted;
use crate::mir::Printable;

#[derive(Clone, Default, Serialize)]
pub struct Summary {
    pub files: usize,
    pub functions: usize,
    pub errors: usize,
    pub warnings: usize,
    /// By code. They are not shown.
    pub hints: BTreeMap<&'static str, usize>,
    /// The findings that a baseline has taken out, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<usize>,
    /// The miscompilations whose lowering route is known.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub routes: BTreeMap<String, usize>,
    #[serde(flatten)]
    pub verdicts: Option<Counts>,
    #[serde(skip_serializing_if = "Unchecked::is_empty")]
    pub unchecked: Unchecked,
    /// Whether the run did all that it was asked to. A source that does not compile is a finding, not a failure.
    pub complete: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct Unchecked {
    pub files: BTreeMap<Obstacle, usize>,
    /// Those that are written in the sources among them, as far as is known.
    pub functions: usize,
}

/// Why a file was not checked, or not in full.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    CompileFailed,
    CompilerCrashed,
    NotIncluded,
    NoReference,
    Trouble,
    Interrupted,
}

impl Unchecked {
    fn is_empty(&self) -> bool {
        self.files.is_empty()
    }
}

impl Obstacle {
    fn wording(self) -> &'static str {
        match self {
            Obstacle::CompileFailed => "refused by the compiler",
            Obstacle::CompilerCrashed => "on which the compiler crashed or hung",
            Obstacle::NotIncluded => "of source that no `include` in nyllvm.toml names",
            Obstacle::NoReference => "with no counterpart to be proved against",
            Obstacle::Trouble => "that could not be read, compiled or fixed",
            Obstacle::Interrupted => "left when the run was interrupted",
        }
    }
}

impl Summary {
    /// The last line.
    pub fn tally(&self) -> String {
        let known = self.known.map(|known| format!(", {known} known")).unwrap_or_default();
        format!(
            "Checked {} in {}: {}, {}{known}",
            counted(self.functions, "function"),
            counted(self.files, "file"),
            counted(self.errors, "error"),
            counted(self.warnings, "warning")
        )
    }

    pub fn proofs(&self) -> Option<String> {
        let Counts { proved, differs, unknown } = self.verdicts?;
        let all = counted(proved + differs + unknown, "function");
        Some(format!("Proved {proved} of {all}: {differs} miscompiled, {unknown} unknown"))
    }

    /// The commonest first.
    pub fn by_route(&self) -> Option<String> {
        let mut routes = Vec::from_iter(&self.routes);
        routes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let routes =
            Vec::from_iter(routes.iter().map(|(route, count)| format!("{count} {}", Printable(route))));
        (!routes.is_empty()).then(|| format!("Miscompiled, by lowering route: {}", routes.join(", ")))
    }

    pub fn hidden_hints(&self) -> Option<String> {
        let hints = Vec::from_iter(self.hints.iter().map(|(code, count)| format!("{count} {code}")));
        (!hints.is_empty()).then(|| format!("Hints that `--deny CODE` would show: {}", hints.join(", ")))
    }

    pub fn omissions(&self) -> Option<String> {
        let Unchecked { files, functions } = &self.unchecked;
        let reasons = files
            .iter()
            .map(|(obstacle, &count)| format!("{} {}", counted(count, "file"), obstacle.wording()));
        let functions = (*functions > 0).then(|| format!("{} in all", counted(*functions, "function")));
        let lead = if self.complete { "Not checked" } else { "Incomplete; not checked" };
        (!files.is_empty())
            .then(|| format!("{lead}: {}", Vec::from_iter(reasons.chain(functions)).join(", ")))
    }
}
