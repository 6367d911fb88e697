//! What to show when there are more diagnostics than anyone would read.

use std::cmp::Reverse;

use super::Diagnostic;

/// Keeps the `limit` most severe, in file order. Gives the rest, the most severe first.
pub fn cap(found: &mut Vec<Diagnostic>, limit: usize) -> Vec<Diagnostic> {
    if found.len() <= limit {
        return Vec::new();
    }
    found.sort_by_key(|diagnostic| Reverse(diagnostic.severity));
    let hidden = found.split_off(limit);
    found.sort_by_key(|diagnostic| (diagnostic.file, diagnostic.span));
    hidden
}
