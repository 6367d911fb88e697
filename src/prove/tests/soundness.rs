//! Verdicts on rewritten functions, checked against runs that share nothing with the prover but the interpreter.

use std::io::Write;
use std::process::Command;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::rewrite::{Editor, KEEPING, RISKY};
use super::{generate, reference, with_prover};
use crate::analysis::Analysis;
use crate::check::Checked;
use crate::engine::{CheckedModule, Mode};
use crate::mir::Function;
use crate::prove::case::Case;
use crate::prove::judge::Effort;
use crate::prove::sides::{Bools, Sides};
use crate::prove::{Prover, Verdict};
use crate::read::read_module;
use crate::run::interpret::{Argument, Call, Cause, Ending, Inputs, Limits, Machine, Program};

const NAME: &str = "Lib.work/2";

/// What a run has done, and whether that is all.
fn run(program: &Program<'_>, arguments: &[Argument], steps: u64) -> (Vec<String>, bool) {
    let mut inputs = Inputs::new(std::io::empty());
    inputs.call = Some(Call { function: NAME.to_owned(), arguments: arguments.to_vec() });
    let mut machine = Machine::new(program, Limits { steps, depth: 100 }, &inputs).unwrap();
    let mut seen = Vec::new();
    loop {
        match machine.next_effect() {
            Ok(effect) => seen.push(format!("{effect:?}")),
            Err(Ending::Returned(result)) => {
                let left = [&result].into_iter().chain(machine.given_arguments());
                seen.extend(left.map(|value| format!("{} {}", value.kind(), value.text().ok().unwrap())));
                return (seen, true);
            }
            Err(ending) => {
                assert!(!matches!(ending.halt().unwrap().cause, Cause::Fault(_)));
                return (seen, false);
            }
        }
    }
}

/// Where the reference stops or takes too long, the other only has to begin alike.
fn differ(programs: &[Program<'_>; 2], arguments: &[Argument], steps: u64) -> bool {
    let (wanted, is_whole) = run(&programs[0], arguments, steps);
    let (got, _) = run(&programs[1], arguments, steps * 10);
    if is_whole { got != wanted } else { !got.starts_with(&wanted) }
}

fn argument(random: &mut Rng) -> Argument {
    match random.usize(..16) {
        0 => Argument::Integer(random.choice([i64::MIN, i64::MAX, -1, 63, 64]).unwrap()),
        1 => Argument::Float(random.choice([0.0, -0.0, 1.0, 1.5, f64::NAN, f64::INFINITY]).unwrap()),
        2 => Argument::String(random.choice(["", "x", "12"]).unwrap().to_owned()),
        3 => [Argument::Null, Argument::Bool(true), Argument::Bool(false), Argument::Array(Vec::new())]
            [random.usize(..4)]
        .clone(),
        _ => Argument::Integer(random.i64(-2..6)),
    }
}

/// The function after a few rewrites, and whether they all keep its meaning.
fn rewritten(module: &CheckedModule, random: &mut Rng) -> (Arc<Function>, bool) {
    let mut function = Arc::clone(module.function_named(NAME).unwrap().function());
    let (mut keeping, risky) = (random.usize(..4), random.usize(..3));
    let mut risks = 0;
    for _ in 0..40 {
        let is_risky = risks < risky;
        if !is_risky && keeping == 0 {
            break;
        }
        let rewrite = random.choice(if is_risky { &RISKY[..] } else { &KEEPING[..] }).unwrap();
        let analysis = Analysis::new(Arc::clone(&function), &module.index);
        let mut editor = Editor { analysis: &analysis, function: (*function).clone(), random };
        if rewrite(&mut editor).is_some() {
            let changed = Arc::new(editor.function);
            if Checked::new(Analysis::new(Arc::clone(&changed), &module.index)).verified().is_some() {
                function = changed;
                if is_risky { risks += 1 } else { keeping -= 1 }
            }
        }
    }
    (function, risks == 0)
}

#[derive(Debug, Default)]
struct Tally {
    cases: usize,
    kept: usize,
    kept_and_proved: usize,
    risky_and_proved: usize,
    seen_to_differ: usize,
}

/// Compiled forms of a source's function, each with whether it is known to mean the same.
type Compile = fn(&str, &CheckedModule, &mut Rng) -> Vec<(Arc<Function>, bool)>;

/// Says whether a function is proved, after checking whatever else it wants to.
type Judge<'a> = &'a (dyn Fn(&CheckedModule, &Arc<Function>, &[Program<'_>; 2]) -> bool + Sync);

const REWRITTEN: Compile = |_, module, random| (0..4).map(|_| rewritten(module, random)).collect();

/// Nothing if the compiler refuses the source, or writes invalid SSA.
const BY_HAKORUNE: Compile = |source, _, _| {
    let folder = tempfile::tempdir().unwrap();
    // The compiler drops a `local` that stands in the first column.
    std::fs::write(folder.path().join("a.hako"), source.replace("\nlocal", "\n local")).unwrap();
    let mut compiler = Command::new(std::env::var_os("HAKORUNE_BIN").unwrap());
    compiler
        .args(["--backend", "mir", "--emit-mir-json", "a.json", "a.hako"])
        .current_dir(&folder)
        .output()
        .unwrap();
    let json = std::fs::read_to_string(folder.path().join("a.json")).unwrap_or_default();
    let module = CheckedModule::new(read_module(&json), Mode::Strict);
    let valid = module.function_named(NAME).filter(|entry| entry.unit.verified().is_some());
    valid.map(|entry| (Arc::clone(entry.function()), false)).into_iter().collect()
};

fn tally(seeds: u64, compile: Compile, judge: Judge<'_>) -> Tally {
    let scale: u64 = std::env::var("NYLLVM_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    let cases = (0..seeds * scale).into_par_iter().flat_map_iter(|seed| {
        let mut random = Rng::with_seed(seed);
        let source = generate::source(&mut random);
        let module = reference(&source);
        let (position, functions) =
            (module.index.position(NAME).unwrap(), compile(&source, &module, &mut random));
        let case = |(function, is_kept): (Arc<Function>, bool)| {
            let compiled = Analysis::new(Arc::clone(&function), &module.index);
            let mut functions: Vec<_> =
                module.functions.iter().map(|entry| &entry.unit.written.analysis).collect();
            let original = Program::new(functions.clone(), &module.index);
            functions[position] = &compiled;
            let programs = [original, Program::new(functions, &module.index)];
            let is_proved = judge(&module, &function, &programs);
            let mut inputs = (0..60).map(|_| [argument(&mut random), argument(&mut random)]);
            let differing = inputs.find(|arguments| differ(&programs, arguments, 600));
            if let Some(arguments) = &differing {
                let listing: Vec<_> = function
                    .insts()
                    .map(|(site, inst)| format!("{} {inst}", function[site.block].label))
                    .collect();
                assert!(
                    !is_proved && !is_kept,
                    "seed {seed} differs on {arguments:?}\n{source}\n{}",
                    listing.join("\n")
                );
            }
            (is_kept, is_proved, differing.is_some())
        };
        Vec::from_iter(functions.into_iter().map(case))
    });
    let mut tally = Tally::default();
    for (is_kept, is_proved, differs) in cases.collect::<Vec<_>>() {
        tally.cases += 1;
        tally.kept += usize::from(is_kept);
        tally.kept_and_proved += usize::from(is_kept && is_proved);
        tally.risky_and_proved += usize::from(!is_kept && is_proved);
        tally.seen_to_differ += usize::from(differs);
    }
    println!("{tally:?}");
    tally
}

/// Nothing is run, so no witness can hide a false proof.
fn is_proved(module: &CheckedModule, function: &Arc<Function>, _: &[Program<'_>; 2]) -> bool {
    with_prover(module, |Prover { callees, .. }| {
        let sides =
            Sides::new(callees.reference, module.index.position(NAME).unwrap(), function, Bools::Exact);
        let mut case = Case::new(&sides, callees, &|| true);
        [Effort::Terms, Effort::Structure, Effort::Arithmetic, Effort::Invariants]
            .into_iter()
            .any(|it| case.is_proved(it))
    })
}

#[test]
fn no_function_that_is_proved_is_seen_to_differ() {
    let tally = tally(12, REWRITTEN, &is_proved);
    assert!(tally.kept_and_proved * 100 >= tally.kept * 95, "{tally:?}");
    assert!(tally.risky_and_proved > 0 && tally.seen_to_differ > 0, "{tally:?}");
}

#[test]
fn nor_is_one_that_hakorune_has_compiled() {
    if std::env::var_os("HAKORUNE_BIN").is_none() {
        // The test runner would swallow `eprintln!`.
        return writeln!(std::io::stderr(), "skipped proofs of Hakorune's output: HAKORUNE_BIN is not set")
            .unwrap();
    }
    assert!(tally(12, BY_HAKORUNE, &is_proved).risky_and_proved > 0);
}

#[test]
fn every_witness_shows_a_difference_when_it_is_run() {
    let witnesses = std::sync::atomic::AtomicUsize::new(0);
    let tally = tally(2, REWRITTEN, &|module, function, programs| {
        let position = module.index.position(NAME).unwrap();
        let verdict = with_prover(module, |prover| prover.verdict(position, function, &|| true).unwrap());
        if let Verdict::Differs(witness) = &verdict {
            assert!(differ(programs, &witness.input.arguments, witness.steps), "{witness:?}");
            witnesses.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        }
        verdict == Verdict::Proved
    });
    assert!(witnesses.into_inner() * 100 >= tally.seen_to_differ * 75, "{tally:?}");
}
