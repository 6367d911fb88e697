//! The tasks that run a program.

use std::io;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};

use super::messages::{Module, Verdict};
use crate::abi::stand_in::{SETTING, Setting};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic};
use crate::emit::{EmitOptions, OptLevel};
use crate::engine::CheckedModule;
use crate::engine::runs::{self, Comparison, Finding, Party, Patience, Stopped};
use crate::mir::Printable;
use crate::read::Lines;
use crate::run::drive::{self, Outputs};
use crate::run::interpret::{Cause, Inputs, Machine};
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
    sent: &Module,
    module: &CheckedModule,
    steps: u64,
    may_write_files: bool,
) -> Result<(u8, Profile)> {
    if let Some(fault) = module.root.faults.first() {
        bail!("{} cannot be run: {}", sent.name, fault.message);
    }
    runs::require_entry(&module.index)?;
    let errors = module.diagnostics().iter().filter(|found| found.is_error()).count();
    if errors > 0 {
        let (name, errors) = (Printable(&sent.name), counted(errors, "error"));
        eprintln!("warning: {name} has {errors}; running until a fault is reached (see the Problems panel)");
    }
    let (program, limits) = (module.interpreted(), Patience { steps: Some(steps), depth: None }.limits());
    let mut inputs = Inputs::new(io::stdin().lock());
    if !may_write_files {
        inputs.advice_on_writing = Some("the setting `nyllvm.run.writeFiles` lets a run write files");
    }
    let inputs = inputs.for_one_run();
    let mut machine = Machine::new(&program, limits, &inputs).context("there is no entry function")?;
    let (mut profiler, outputs) =
        (Profiler::new(&program), Outputs { stdout: &mut io::stdout(), stderr: &mut io::stderr() });
    let ending = drive::run(&mut machine, outputs, Some(&mut profiler));
    if let Some(halt) = ending.halt() {
        tell(sent, &Stopped { module, program: &program, limits, inputs: &inputs, halt });
    }
    Ok((ending.status(), profiler.finish(&program, &ending)))
}

fn tell(sent: &Module, stopped: &Stopped<'_>) {
    let lines = Lines::new(&sent.text);
    let locate = |there: &Diagnostic| {
        let at = lines.position(there.span.start);
        format!("at {}:{}:{}", sent.name, at.line, at.column)
    };
    let found = advice(&stopped.halt.cause).into_iter().fold(stopped.diagnostic(locate), Diagnostic::help);
    if found.code == Code::ProgramStopped {
        eprintln!("{}", runs::headline(stopped.program, stopped.halt));
    } else {
        eprintln!("error[{}]: {}", found.code, Printable(&found.message));
    }
    for note in &found.notes {
        eprintln!("  {}", Printable(&note.to_string()));
        note.listing.iter().for_each(|line| eprintln!("    {}", Printable(line)));
    }
}

fn advice(cause: &Cause) -> Option<&'static str> {
    if let Cause::StepLimit(_) = cause {
        Some("if the program does end, raise the setting `nyllvm.run.maxSteps`")
    } else {
        matches!(cause, Cause::NeedsRuntime(_))
            .then_some("emit an object, and link it with Hakorune's runtime")
    }
}

pub fn compare(
    sent: &Module,
    module: &CheckedModule,
    reference: &Module,
    steps: Option<u64>,
) -> Result<Verdict> {
    let theirs = reference.check()?;
    let parties = [Party { name: &sent.name, module }, Party { name: &reference.name, module: &theirs }];
    let (patience, inputs) = (Patience { steps, depth: None }, Inputs::new(io::stdin().lock()));
    Ok(match runs::side_by_side(parties, patience, &inputs, |_| Ok(()), || {})? {
        Comparison::Same(_) => Verdict::Same,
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
