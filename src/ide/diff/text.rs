//! A diff for reading.

use similar::ChangeTag;

use super::{Change, Diff, FunctionDiff};
use crate::engine::Verdict;
use crate::mir::{Name, Printable};

/// How many unchanged lines of its block are shown on each side of a change.
const CONTEXT: usize = 1;
/// A list of names goes on to another line at this width.
const WIDTH: usize = 100;

impl Diff {
    /// The changed lines under their functions and blocks, then the names of what was added or removed.
    pub fn text(&self, before: &str, after: &str) -> String {
        if self.is_empty() {
            return String::new();
        }
        let mut lines = vec![format!("--- {}", Printable(before)), format!("+++ {}", Printable(after))];
        let with = |change| self.functions.iter().filter(move |function| function.change == change);
        for function in with(Change::Changed) {
            lines.extend(function.judgement().into_iter().chain(function.excerpt()));
        }
        lines.extend(names("+added:", with(Change::Added).map(|function| &function.name)));
        lines.extend(names("-removed:", with(Change::Removed).map(|function| &function.name)));
        lines.extend(names(" tables that changed:", self.tables.iter()));
        lines.join("\n") + "\n"
    }
}

impl FunctionDiff {
    fn judgement(&self) -> Option<String> {
        let words = match (self.verdict?, &self.witness) {
            (Verdict::Proved, _) => "proved to mean the same".to_owned(),
            (Verdict::Differs, Some(witness)) => format!("differs: {}", Printable(witness)),
            (Verdict::Differs | Verdict::Unknown, _) => "not proved to mean the same".to_owned(),
        };
        Some(format!("@@ {words} @@"))
    }

    /// The changes, each with its neighbours and the heading of its block. A line begins with `-`, `+` or a space.
    pub fn excerpt(&self) -> Vec<String> {
        let is_changed = |(tag, _): &(ChangeTag, String)| *tag != ChangeTag::Equal;
        let mut shown = Vec::new();
        // A part is the function's heading, a block with any that only one version has after it, or the brace.
        for (number, part) in
            self.lines.chunk_by(|_, line| is_changed(line) || line.1.starts_with(' ')).enumerate()
        {
            if number > 0 && !part.iter().any(is_changed) {
                continue;
            }
            let is_near = |at: usize| {
                part[at.saturating_sub(CONTEXT)..part.len().min(at + CONTEXT + 1)].iter().any(is_changed)
            };
            let is_shown = |at: usize| at == 0 || at < part.len() && is_near(at);
            for (at, (tag, line)) in part.iter().enumerate() {
                // To leave out a single line would save nothing.
                if is_shown(at) || is_shown(at - 1) && is_shown(at + 1) {
                    shown.push(format!("{tag}{line}"));
                } else if is_shown(at - 1) && part[at..].iter().any(is_changed) {
                    shown.push("   …".to_owned());
                }
            }
        }
        shown
    }
}

fn names<'a>(lead: &str, names: impl Iterator<Item = &'a Name>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names.map(|name| Printable(name).to_string()) {
        match lines.last_mut().filter(|line| line.len() + name.len() < WIDTH) {
            Some(line) => *line += &format!(", {name}"),
            None => lines.push(format!("{lead} {name}")),
        }
    }
    lines
}
