//! The checks and LLVM's verifier must agree on whether a damaged function is still valid.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use serde_json::Value;

use crate::mir::{Function, Inst, Module};
use crate::random::Random;
use crate::{first_seed, generate, plain, setting, tool};

const FUNCTIONS_IN_A_MODULE: u64 = 500;

/// Every error that LLVM's IR can express. It has no way to define a value or a block twice.
const CODES: [&str; 13] = [
    "after-terminator",
    "missing-terminator",
    "not-dominated",
    "phi-duplicate-incoming",
    "phi-empty",
    "phi-in-entry",
    "phi-incoming-not-dominated",
    "phi-missing-incoming",
    "phi-not-first",
    "phi-not-predecessor",
    "undefined-value",
    "unknown-block",
    "use-before-def",
];

fn damaged(seed: u64) -> Function {
    let (mut function, random) = (generate::lone_function(seed), &mut Random(!seed));
    for _ in 0..random.pick(&[1, 1, 1, 2]) {
        while damage(&mut function, random).is_none() {}
    }
    function
}

/// Makes one random change, which may or may not be a fault. `None` if it did not apply where it fell.
fn damage(function: &mut Function, random: &mut Random) -> Option<()> {
    let blocks = &mut function.blocks;
    // One past the end names a value or a block that does not exist.
    let value = random.below(blocks.iter().flatten().filter_map(Inst::dst).max().unwrap_or(0) + 2);
    let (label, other) = (random.below(blocks.len() + 1), random.below(blocks.len()));
    let block = random.below(blocks.len());
    let at = random.below(blocks[block].len().max(1));
    let change = random.below(12);
    if change == 0 && blocks[block].is_empty() {
        blocks[block].push(Inst::Return(value));
        return Some(());
    }
    match (change, blocks[block].get_mut(at)?) {
        (0, _) => drop(blocks[block].remove(at)),
        (1 | 2, _) => {
            let (inst, to) = (blocks[block].remove(at), if change == 1 { block } else { other });
            let at = random.below(blocks[to].len() + 1);
            blocks[to].insert(at, inst);
        }
        (3..=4, Inst::Plain { uses, .. }) if !uses.is_empty() => {
            let at = random.below(uses.len());
            uses[at] = value;
        }
        (3..=4, Inst::Branch(used, _) | Inst::Return(used)) => *used = value,
        (5.., Inst::Jump(target)) => *target = label,
        (5.., Inst::Branch(_, targets)) => targets[random.below(2)] = label,
        (_, Inst::Phi { inputs, .. }) if !inputs.is_empty() => {
            let (at, other) = (random.below(inputs.len()), random.below(inputs.len()));
            match change {
                3..=5 => inputs[at].0 = value,
                6 => inputs[at].1 = label,
                7 => drop(inputs.remove(at)),
                8 => inputs.push((random.pick(&[value, inputs[at].0]), inputs[at].1)),
                9 => inputs.push((value, label)),
                _ if at == other => return None,
                _ => (inputs[at].0, inputs[other].0) = (inputs[other].0, inputs[at].0),
            }
        }
        _ => return None,
    }
    Some(())
}

/// The codes of each function's errors.
fn our_errors(module: &Module) -> BTreeMap<String, BTreeSet<String>> {
    let flags = ["--check", "--format=json", "--allow=phi-order-dependent,type-mismatch,arity-mismatch"];
    let output = tool::nyllvm(&flags, &module.json());
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(report["summary"]["functions"], module.functions.len());
    let mut errors = BTreeMap::<_, BTreeSet<_>>::new();
    for error in report["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error")
    {
        let [function, code] = ["function", "code"].map(|key| error[key].as_str().unwrap().to_owned());
        errors.entry(function).or_default().insert(code);
    }
    errors
}

#[test]
fn checks_and_llvm_agree() {
    let (wanted, started) = (setting("NYLLVM_FAULTS", 600), Instant::now());
    let (mut faulty, mut valid, mut seeds) = (0, 0, first_seed()..);
    let (mut codes, mut disagreements) = (BTreeSet::new(), Vec::new());
    while faulty < wanted {
        let functions = seeds.by_ref().take(FUNCTIONS_IN_A_MODULE as usize).map(damaged).collect();
        let module = Module { functions, ..Module::default() };
        let mut errors = our_errors(&module);
        for function in module.functions {
            let (ours, llvm) = (errors.remove(&function.name), plain::verify(&function));
            *(if llvm.is_err() { &mut faulty } else { &mut valid }) += 1;
            if ours.is_some() != llvm.is_err() {
                let name = format!("fault-{}", function.name);
                let path =
                    tool::keep(&name, &Module { functions: vec![function], ..Module::default() }.json());
                disagreements.push(format!("{}: we say {ours:?}, LLVM says {llvm:?}", path.display()));
            }
            codes.extend(ours.into_iter().flatten());
        }
        let seconds = started.elapsed().as_secs();
        println!("{faulty} faults, {valid} harmless changes, {} disagree, {seconds} s", disagreements.len());
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    assert_eq!(Vec::from_iter(codes), CODES);
    assert!(valid > 0);
}
