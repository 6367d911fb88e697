//! The tasks that run a program.

use std::io;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};

use super::messages::{Reference, Verdict};
use crate::abi::stand_in::{SETTING, Setting};
use crate::diagnostic::wording::counted;
use crate::emit::{EmitOptions, OptLevel};
use crate::engine::CheckedModule;
use crate::engine::runs::{self, Comparison, Finding, Loaded, Party, Patience, Stopped};
use crate::mir::Printable;
use crate::run::drive::{self, Outputs};
use crate::run::interpret::{Call, Cause, Ending, Inputs, Machine, StandIns};
use crate::run::jit;
use crate::run::profile::{Profile, Profiler};

pub fn execute(
    module: &CheckedModule,
    level: OptLevel,
    arguments: Vec<String>,
    replicas: PathBuf,
) -> Result<u8> {
    let options = EmitOptions { level, ..EmitOptions::default() };
    SETTING.get_or_init(|| Setting { arguments, replicas: Some(replicas) });
    Ok(jit::run(&module.program().context("the module has errors")?, &options)? as u8)
}

/// Gives the program's status. Why it was stopped is told among its own complaints, for the user to read.
pub fn interpret(
    sent: &Loaded,
    call: Option<(Call, StandIns)>,
    steps: u64,
    may_write_files: bool,
) -> Result<(u8, Profile)> {
    let module = &sent.module;
    if let Some(fault) = module.root.faults.first() {
        bail!("{} cannot be run: {}", sent.name, fault.message);
    }
    if call.is_none() {
        runs::require_entry(&module.index)?;
    }
    let errors = module.diagnostics().iter().filter(|found| found.is_error()).count();
    if errors > 0 {
        let (name, errors) = (Printable(&sent.name), counted(errors, "error"));
        eprintln!("warning: {name} has {errors}; running until a fault is reached (see the Problems panel)");
    }
    let (program, limits) = (module.interpreted(), Patience { steps: Some(steps), depth: None }.limits());
    let mut inputs = Inputs::new(io::stdin().lock());
    (inputs.call, inputs.stand_ins) = call.unzip();
    if !may_write_files {
        inputs.advice_on_writing = Some("the setting `nyllvm.run.writeFiles` lets a run write files");
    }
    let inputs = inputs.for_one_run();
    let mut machine = Machine::new(&program, limits, &inputs).context("there is no entry function")?;
    let (mut profiler, outputs) =
        (Profiler::new(&program), Outputs { stdout: &mut io::stdout(), stderr: &mut io::stderr() });
    let ending = drive::run(&mut machine, outputs, Some(&mut profiler));
    if let (Some(call), Ending::Returned(result)) = (&inputs.call, &ending) {
        println!("{} returns {}", Printable(&call.function), result.summary());
    }
    if let Some(halt) = ending.halt() {
        let stopped = Stopped { module, program: &program, limits, inputs: &inputs, halt };
        eprint!("{}", sent.report_stop(&stopped, advice(&halt.cause)));
    }
    Ok((ending.status(), profiler.finish(&program, &ending)))
}

fn advice(cause: &Cause) -> Option<&'static str> {
    if let Cause::StepLimit(_) = cause {
        Some("if the program does end, raise the setting `nyllvm.run.maxSteps`")
    } else {
        matches!(cause, Cause::NeedsRuntime(_))
            .then_some("emit an object, and link it with Hakorune's runtime")
    }
}

pub fn compare(ours: &Loaded, reference: Reference, steps: Option<u64>) -> Result<Verdict> {
    let (tree, unit);
    let theirs = match reference {
        Reference::Source(source) => {
            unit = source.load()?;
            Party { name: "the source", module: unit.checked_reference() }
        }
        Reference::Tree(module) => {
            tree = module.load()?;
            tree.party()
        }
    };
    let parties = [ours.party(), theirs];
    let (patience, inputs) = (Patience { steps, depth: None }, Inputs::new(io::stdin().lock()));
    Ok(match runs::side_by_side(parties, patience, &inputs, |_| Ok(()), || {})? {
        Comparison::Same(agreement) => Verdict::Same(agreement.coverage.to_string()),
        Comparison::Different { finding: Finding { side: 0, diagnostic }, .. } => {
            Verdict::Different(diagnostic.into())
        }
        Comparison::Different { finding, .. } => Verdict::ReferenceDiffers(finding.diagnostic.message),
        Comparison::Unknown(finding) => Verdict::Unknown(finding.diagnostic.message),
        Comparison::NothingToRun(side) => {
            Verdict::Unknown(format!("{} has no program to run", parties[side].name))
        }
        Comparison::Unreadable(side) => Verdict::Unknown(parties[side].module.root.faults[0].message.clone()),
    })
}
