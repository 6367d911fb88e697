//! The evidence that several diagnostics share: definitions, predecessors and paths.

use super::Context;
use crate::analysis::Def;
use crate::diagnostic::wording::{MAX_LISTED, abridged, listed};
use crate::diagnostic::{Diagnostic, quoted};
use crate::mir::{BlockIdx, Site, Span};

/// A longer path is shown by its two ends.
const MAX_STEPS: usize = 12;

impl Context<'_> {
    /// Points to a definition; `lead` says what the reader should notice about it.
    pub fn with_definition(&self, fault: Diagnostic, def: Def, lead: &str) -> Diagnostic {
        let place = def
            .site()
            .map_or("as a parameter".to_owned(), |site| format!("in {}", quoted(self.function, site)));
        fault.related(def.operand(self.function).span, format!("{lead} {place}"))
    }

    /// The token by which `from` jumps to `to`.
    pub fn edge_span(&self, from: BlockIdx, to: BlockIdx) -> Span {
        let target = self.function[from].targets().find(|label| label.id == self.label(to).id);
        target.unwrap_or(self.label(from)).span
    }

    /// A line of a listing: `bb3: jump bb5`.
    fn line(&self, site: Site) -> String {
        format!("{}: {}", self.label(site.block), abridged(&self.function[site]))
    }

    pub fn ending(&self, block: BlockIdx) -> String {
        self.terminator(block).map_or_else(|| format!("{}:", self.label(block)), |(site, _)| self.line(site))
    }

    pub fn list_blocks(&self, blocks: &[BlockIdx]) -> String {
        listed(blocks.iter().map(|&block| self.label(block)))
    }

    /// Names a block's predecessors, and points to the jump in each.
    pub fn with_predecessors(&self, mut fault: Diagnostic, block: BlockIdx) -> Diagnostic {
        let predecessors = self.analysis.cfg.predecessors(block);
        let label = self.label(block);
        for &from in predecessors.iter().take(MAX_LISTED) {
            fault = fault.related_edge(
                self.edge_span(from, block),
                format!("{} jumps to {label} here", self.label(from)),
            );
        }
        let listing = predecessors.iter().take(MAX_LISTED).map(|&from| self.ending(from)).collect();
        let fault = fault.note(match predecessors {
            [] => format!("{label} has no predecessors"),
            [only] => format!("the only predecessor of {label} is {}", self.label(*only)),
            _ => format!("the predecessors of {label} are {}", self.list_blocks(predecessors)),
        });
        fault.listing(listing)
    }

    /// Says which values an input for the edge that leaves `from` could name.
    pub fn with_available_values(&self, fault: Diagnostic, from: BlockIdx) -> Diagnostic {
        // Bounded, so that a flood of errors in a deep tree does not take quadratic time.
        const MAX_BLOCKS: usize = 64;
        let mut chain = self.analysis.dominators.chain(from);
        let passed = chain.by_ref().take(MAX_BLOCKS).map(|block| self.live_part(block));
        let nearest = self.function.values_after(passed).take(MAX_LISTED + 1);
        let mut values: Vec<String> = nearest.map(|value| value.to_string()).collect();
        if values.len() > MAX_LISTED || chain.next().is_some() {
            values.truncate(MAX_LISTED);
            values.push("…".to_owned());
        }
        let values = if values.is_empty() { "none".to_owned() } else { values.join(", ") };
        fault.note(format!("values available on the edge from {}, latest first: {values}", self.label(from)))
    }

    /// Shows a shortest path that misses the block `avoided`: to `goal`, and on to `beyond` if given.
    pub fn with_path(
        &mut self,
        mut fault: Diagnostic,
        avoided: BlockIdx,
        goal: BlockIdx,
        beyond: Option<BlockIdx>,
    ) -> Diagnostic {
        let cfg = &self.analysis.cfg;
        if !cfg.is_reachable(avoided) {
            return fault
                .note(format!("nothing leads to {}, so the definition never runs", self.label(avoided)));
        }
        let Some(mut path) = self.search().and_then(|cfg| cfg.path_avoiding(goal, avoided)) else {
            return fault;
        };
        path.extend(beyond);
        let is_shown = |step: usize| step < MAX_STEPS / 2 || step + MAX_STEPS / 2 >= path.len();
        let (mut names, mut listing) = (Vec::new(), Vec::new());
        for (step, &block) in path.iter().enumerate() {
            if !is_shown(step) {
                if is_shown(step - 1) {
                    names.push("…".to_owned());
                    listing.push("…".to_owned());
                }
                continue;
            }
            names.push(self.label(block).to_string());
            if let Some(&next) = path.get(step + 1) {
                let message = format!("step {}: {} → {}", step + 1, self.label(block), self.label(next));
                fault = fault.related_edge(self.edge_span(block, next), message);
                listing.push(self.ending(block));
            } else {
                listing.extend(fault.place.site.map(|site| self.line(site)));
            }
        }
        fault.path = path.iter().map(|&block| self.label(block).id).collect();
        fault.note(format!("the path {} avoids the definition", names.join(" → "))).listing(listing)
    }
}
