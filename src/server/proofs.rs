//! Proofs of MIR against its source. They run behind the other diagnostics.

use std::path::Path;
use std::sync::LazyLock;

use crate::engine::{CheckedModule, SourceUnit, Validation};
use crate::process::Cancellation;
use crate::prove::Cache;

/// One for all sources, so that a save proves only what changed, and a file that many import is proved once.
pub static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);

/// `mir` is the file that holds the module, unless the compiler has just made it. Nothing if it was cancelled.
pub fn prove(
    unit: &SourceUnit,
    module: &CheckedModule,
    mir: Option<&Path>,
    cancellation: &Cancellation,
) -> Option<Vec<Validation>> {
    let word = |path: &Path| {
        let path = path.strip_prefix(&unit.setup.home).unwrap_or(path).to_string_lossy();
        shlex::try_quote(&path).map_or_else(|_| path.to_string(), Into::into)
    };
    let command = match mir {
        Some(mir) => format!("nyllvm-lsp --run {} --against {}", word(mir), word(&unit.path)),
        None => format!("nyllvm-lsp --run {} --compare", word(&unit.path)),
    };
    unit.standard().validate(module, &command, &CACHE, &|| !cancellation.is_cancelled())
}
