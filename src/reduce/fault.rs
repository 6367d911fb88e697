//! What is wrong with the compile of a source, in terms that tell one fault of the compiler from another.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::behaviour::{self, Behaviour};
use crate::compiler::Cause;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::runs::{Comparison, Party, Patience, side_by_side};
use crate::engine::{Build, CheckedModule, Compiled, Mode, Origin, SourceUnit, Witness};
use crate::mir::Name;
use crate::process::{Cancellation, Cancelled};
use crate::prove::Cache;
use crate::run::explain::Miswiring;
use crate::run::interpret::Call;

#[derive(Clone)]
pub struct Fault {
    /// In a file of the program.
    pub diagnostic: Diagnostic,
    pub kind: Kind,
    /// By which the compiler has lowered the loop that it is in. They are known after `ask_routes`.
    pub routes: BTreeSet<Name>,
    pub witness: Option<Call>,
    /// Of the source and of the MIR: on the witness, or else from `main`.
    pub behaviours: Option<[Behaviour; 2]>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    /// The code says all: an SSA error, or `runs-differ`.
    Plain,
    Miswired(Miswiring),
    Crash(Cause),
    /// The compiler refuses a source in which we see no fault. These are its words, without numbers and paths.
    Refusal(String),
}

/// Which faults are of interest.
pub struct Wanted<'a> {
    pub code: Option<Code>,
    pub function: &'a (dyn Fn(&Name) -> bool + Sync),
}

/// In the order of the files. `runs-differ` is looked for only if nothing else is found.
pub fn faults(
    unit: &Arc<SourceUnit>,
    wanted: &Wanted<'_>,
    cancellation: &Cancellation,
) -> Result<Vec<Fault>> {
    let Compiled { mir, origin } = match unit.compile(cancellation)? {
        Build::Compiled(compiled) => *compiled,
        Build::Rejected(complaint) => {
            return Ok(vec![Fault::new(Kind::Refusal(gist(&complaint.message)), *complaint)]);
        }
        Build::Crashed(crash) => {
            return Ok(vec![Fault::new(Kind::Crash(crash.cause.clone()), crash.diagnostic())]);
        }
    };
    let module = CheckedModule::new(origin.read(&mir), Mode::Strict);
    let wants = |code| wanted.code.is_none_or(|wanted| wanted == code);
    let is_wanted =
        |found: &Diagnostic| wants(found.code) && found.place.function.as_ref().is_some_and(wanted.function);
    let errors = module.diagnostics().into_iter().filter(|found| found.is_error() && is_wanted(found));
    let mut faults: Vec<_> =
        errors.map(|found| Fault::new(Kind::Plain, origin.place(&module, found))).collect();
    if wants(Code::Miscompiled) {
        faults.extend(miscompiled(&origin, &module, wanted, cancellation)?);
    }
    if faults.is_empty() && wants(Code::RunsDiffer) {
        faults.extend(runs_differ(&origin, &module)?.filter(|fault| is_wanted(&fault.diagnostic)));
    }
    faults.sort_by_key(|fault| (fault.diagnostic.file, fault.diagnostic.span));
    Ok(faults)
}

fn miscompiled(
    origin: &Origin,
    module: &CheckedModule,
    wanted: &Wanted<'_>,
    cancellation: &Cancellation,
) -> Result<Vec<Fault>> {
    let unit = &origin.unit;
    let mut standard = unit.standard();
    standard.retain(wanted.function);
    let verdicts = standard
        .validate(module, "", &Cache::default(), &|| !cancellation.is_cancelled())
        .ok_or(Cancelled)?;
    let faults = verdicts.into_iter().filter_map(|verdict| {
        let Witness { call, miswiring, .. } = verdict.witness?;
        let fault = Fault::new(Kind::Miswired(miswiring), origin.place(module, verdict.diagnostic?));
        let witness = Some(call).filter(|call| call.function != "main");
        Some(Fault {
            behaviours: behaviour::of_both([unit.checked_reference(), module], witness.as_ref()),
            witness,
            ..fault
        })
    });
    Ok(faults.collect())
}

fn runs_differ(origin: &Origin, module: &CheckedModule) -> Result<Option<Fault>> {
    let reference = origin.unit.checked_reference();
    let parties = [Party { name: "the MIR", module }, Party { name: "the source", module: reference }];
    let patience = Patience { steps: Some(behaviour::MOST_STEPS), depth: None };
    let comparison = side_by_side(parties, patience, &behaviour::inputs(None), |_| Ok(()), || {})?;
    let Comparison::Different { finding, .. } = comparison else { return Ok(None) };
    let fault = Fault::new(Kind::Plain, origin.place(module, finding.diagnostic));
    Ok(Some(Fault { behaviours: behaviour::of_both([reference, module], None), ..fault }))
}

impl Fault {
    fn new(kind: Kind, diagnostic: Diagnostic) -> Self {
        Self { diagnostic, kind, routes: BTreeSet::new(), witness: None, behaviours: None }
    }

    pub fn function(&self) -> Option<&Name> {
        self.diagnostic.place.function.as_ref()
    }

    pub fn ask_routes(&mut self, unit: &SourceUnit, cancellation: &Cancellation) -> Result<()> {
        self.routes = unit.routes(&[&self.diagnostic], &Default::default(), cancellation)?.remove(0);
        Ok(())
    }

    /// All but the routes, which cost a compile. A fault that a run has shown must go on showing.
    pub fn is_like(&self, earlier: &Fault) -> bool {
        let symptom = |fault: &Fault| fault.behaviours.as_ref().map(behaviour::symptom);
        (self.diagnostic.code, &self.kind) == (earlier.diagnostic.code, &earlier.kind)
            && symptom(self) >= symptom(earlier)
    }

    /// Where the compiler has not told which of a function's loops took which route, dropping loops narrows them.
    pub fn has_route_of(&self, earlier: &Fault) -> bool {
        self.routes.is_subset(&earlier.routes) && self.routes.is_empty() == earlier.routes.is_empty()
    }
}

/// A complaint without what changes as a source shrinks: its path, numbers, and the parts of it that are quoted.
fn gist(message: &str) -> String {
    let words = message.split(['{', '(']).next().unwrap_or_default().split_whitespace();
    let kept = words
        .filter(|word| !word.contains(".hako") && !word.starts_with("fn=") && !word.starts_with("func="));
    kept.flat_map(str::chars).filter(|c| !c.is_ascii_digit()).collect()
}
