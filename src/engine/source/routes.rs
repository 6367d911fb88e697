//! The route by which the compiler has lowered the loop that a finding is in.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context as _, Result};
use rustc_hash::FxHashMap;

use super::SourceUnit;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Name;
use crate::process::Cancellation;
use crate::sync::lock;

/// What the compiler has told of a function in a file. Asking costs a slow compile, and many sources import one file.
#[derive(Default)]
pub struct KnownRoutes(Mutex<FxHashMap<(PathBuf, Name), Vec<Name>>>);

impl SourceUnit {
    /// For each finding; all of its function's, if it is not known which is whose. It compiles only if one is in a loop.
    pub fn routes(
        &self,
        found: &[&Diagnostic],
        known: &KnownRoutes,
        cancellation: &Cancellation,
    ) -> Result<Vec<BTreeSet<Name>>> {
        let places = self.places(None);
        let loops = Vec::from_iter(found.iter().map(|found| {
            let function = found.place.function.as_ref()?;
            let file = &self.program[places.translated(function)?.at.file];
            Some(((file.path.to_path_buf(), function.clone()), places.loop_of(found)?))
        }));
        let functions = loops.iter().flatten().map(|(function, _)| function);
        let unasked = Vec::from_iter(functions.filter(|function| !lock(&known.0).contains_key(function)));
        if !unasked.is_empty() {
            let compiler = self.setup.compiler.as_ref().context("no compiler may be started")?;
            let names = unasked.iter().map(|(_, name)| name.clone()).collect();
            let told = compiler.routes(&self.path, &self.folder, names, cancellation)?;
            lock(&known.0).extend(unasked.into_iter().map(|it| (it.clone(), told.of(&it.1).to_vec())));
        }
        let known = lock(&known.0);
        let of_loop = |(function, (position, count)): (_, (usize, usize))| match &known[&function] {
            all if all.len() == count => BTreeSet::from([all[position].clone()]),
            all => all.iter().cloned().collect(),
        };
        Ok(loops.into_iter().map(|it| it.map(of_loop).unwrap_or_default()).collect())
    }

    /// Has each `miscompiled` among `found` name its route, where the compiler tells it.
    pub fn name_routes(
        &self,
        found: &mut [Diagnostic],
        known: &KnownRoutes,
        cancellation: &Cancellation,
    ) -> Result<()> {
        let miscompiled = Vec::from_iter(found.iter_mut().filter(|found| found.code == Code::Miscompiled));
        let routes =
            self.routes(&Vec::from_iter(miscompiled.iter().map(|found| &**found)), known, cancellation)?;
        for (found, routes) in miscompiled.into_iter().zip(routes).filter(|(_, routes)| !routes.is_empty()) {
            let (loops, names) =
                (if routes.len() == 1 { "this loop" } else { "its loops" }, listed(routes.iter()));
            found.note_before_help(format!("the compiler lowers {loops} by {names}"));
            found.route = Some(Vec::from_iter(routes).join("+").into());
        }
        Ok(())
    }
}
