//! No guess may leave a loop that cannot end. It would check clean, or nearly, and hang when run.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::endless::{self, Calls};
use crate::analysis::{Analysis, Sources};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Function, ValueId};

/// The values that keep a loop of a repaired function from ending.
pub struct Stuck(FxHashSet<ValueId>);

impl Stuck {
    /// `former_names` gives the value that each new one stands for.
    pub fn in_function(repaired: &Analysis, former_names: &FxHashMap<ValueId, ValueId>) -> Self {
        let mut values = FxHashSet::default();
        if repaired.loops.headers().is_empty() {
            return Self(values);
        }
        let sources = Sources::new(repaired);
        // To refuse a guess, a likely hang is reason enough.
        for way in endless::ways(&sources, Calls::Rest) {
            for test in way.tests.iter().filter(|test| test.is_exit) {
                values.extend(endless::values_read(repaired, way.header(), test.cond));
                for phi in endless::variables_read(repaired, way.header(), test.cond) {
                    let Ok((merge, input)) = way.follow(&sources, phi, || Some(())) else { continue };
                    values.extend(repaired.function[merge].dst.map(|dst| dst.id));
                    values.extend(endless::values_read(repaired, way.header(), input.id));
                }
            }
        }
        Self(values.into_iter().map(|value| former_names.get(&value).copied().unwrap_or(value)).collect())
    }

    /// Whether a guess that mends `fault` of `function` gave one of these values.
    pub fn blames(&self, function: &Function, fault: &Diagnostic) -> bool {
        let phi = fault.place.site.map(|site| &function[site]).filter(|inst| inst.op.is_phi());
        let mended = phi.and_then(|phi| Some(phi.dst?.id)).into_iter().chain(fault.place.value);
        // Naming each definition apart guesses nothing: the VM runs that loop just so.
        fault.code != Code::DuplicateDef && mended.into_iter().any(|value| self.0.contains(&value))
    }
}
