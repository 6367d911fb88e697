//! The route by which the compiler has lowered the loop that a finding is in.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};

use super::SourceUnit;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Name;
use crate::process::Cancellation;

impl SourceUnit {
    /// For each finding; all of its function's, if it is not known which is whose. It compiles only if one is in a loop.
    pub fn routes(&self, found: &[&Diagnostic], cancellation: &Cancellation) -> Result<Vec<BTreeSet<Name>>> {
        let places = self.places(None);
        let loops = Vec::from_iter(
            found.iter().map(|found| found.place.function.as_ref().zip(places.loop_of(found))),
        );
        if loops.iter().all(Option::is_none) {
            return Ok(vec![BTreeSet::new(); found.len()]);
        }
        let compiler = self.setup.compiler.as_ref().context("no compiler may be started")?;
        let routes = compiler.routes(&self.path, &self.folder, cancellation)?;
        let of_loop = |(function, (position, count)): (&Name, (usize, usize))| match routes.of(function) {
            all if all.len() == count => BTreeSet::from([all[position].clone()]),
            all => all.iter().cloned().collect(),
        };
        Ok(loops.into_iter().map(|it| it.map(of_loop).unwrap_or_default()).collect())
    }

    /// Has each `miscompiled` among `found` name its route, where the compiler tells it.
    pub fn name_routes(&self, found: &mut [Diagnostic], cancellation: &Cancellation) -> Result<()> {
        let miscompiled = Vec::from_iter(found.iter_mut().filter(|found| found.code == Code::Miscompiled));
        let routes = self.routes(&Vec::from_iter(miscompiled.iter().map(|found| &**found)), cancellation)?;
        for (found, routes) in miscompiled.into_iter().zip(routes).filter(|(_, routes)| !routes.is_empty()) {
            let (loops, names) =
                (if routes.len() == 1 { "this loop" } else { "its loops" }, listed(routes.iter()));
            found.note_before_help(format!("the compiler lowers {loops} by {names}"));
            found.route = Some(Vec::from_iter(routes).join("+").into());
        }
        Ok(())
    }
}
