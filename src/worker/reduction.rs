//! The task that shrinks a source. It runs every candidate, and waits for the compiler on all threads.

use anyhow::{Context as _, Result, bail};

use crate::engine::runs::Loaded;
use crate::process::Cancellation;
use crate::reduce;

/// Takes the first finding of `function` that has this `code`.
pub fn reduce(
    sent: &Loaded,
    function: Option<&str>,
    code: Option<&str>,
    tell: impl Fn(String),
) -> Result<String> {
    let unit = &sent.origin.as_ref().context("only a source can be reduced")?.unit;
    if let Some(error) = reduce::own_error(unit) {
        bail!("the fault is the source's own: {}: {}", unit.address(error), error.message);
    }
    // A worker is cancelled by being killed, and its parent then removes this folder.
    _ = tempfile::env::override_temp_dir(&std::env::current_dir()?);
    let never = Cancellation::default();
    let mut faults = reduce::faults(unit, function, &never)?.into_iter();
    let fault = faults.find(|fault| code.is_none_or(|code| fault.diagnostic.code.name() == code));
    let fault =
        fault.with_context(|| format!("no such fault of the compiler's is found in {}", sent.name))?;
    Ok(reduce::reduce(unit, fault, &never, &|progress| tell(progress.to_string()))?.0.text)
}
