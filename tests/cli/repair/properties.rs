//! Seeded property tests. Each module holds many random functions, so that one process checks them all.

use std::collections::HashSet;

use serde_json::Value;

use super::generate::{Form, Program, Random, damage, module};
use super::{File, functions_of};

fn functions(seed: u64, count: usize, form: Form) -> Vec<Value> {
    let random = &mut Random(seed);
    functions_of(
        &(0..count)
            .map(|number| Program::new(random).function(&format!("f{number}"), form))
            .collect::<String>(),
    )
}

fn damaged(seed: u64) -> Value {
    let random = &mut Random(seed);
    let form = [Form::Ssa, Form::Ssa, Form::EdgeCopies, Form::Variables][seed as usize % 4];
    let mut functions = functions(seed, 60, form);
    for function in &mut functions {
        (0..=random.below(12)).for_each(|_| damage(function, random));
    }
    module(functions)
}

/// Takes out the functions where a repair is refused, since it would leave a loop unable to end.
fn without_endless_repairs(module: Value) -> Value {
    let report = File::new(module.to_string()).run("--check --lenient --format json").json();
    let found = report["diagnostics"].as_array().unwrap().iter();
    let refusals = found.filter(|found| found["notes"].to_string().contains("no way to end"));
    let refused: HashSet<_> = refusals.map(|found| &found["function"]).collect();
    let functions =
        module["functions"].as_array().unwrap().iter().filter(|function| function["name"] != "main");
    let kept: Vec<_> = functions.filter(|function| !refused.contains(&function["name"])).cloned().collect();
    assert!(kept.len() > 40, "only {} functions were repaired", kept.len());
    super::generate::module(kept)
}

/// How many seeds to try. `NYLLVM_SEEDS` asks for a longer search.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("NYLLVM_SEEDS").map_or(4, |count| count.parse().unwrap())
}

#[test]
fn repairing_a_damaged_function_leaves_valid_ssa() {
    let mut repaired = HashSet::new();
    for seed in seeds() {
        let module = without_endless_repairs(damaged(seed));
        let file = File::new(if seed % 3 == 0 { format!("{module:#}") } else { module.to_string() });
        let report: Value =
            serde_json::from_str(&file.run("--check --lenient --format json").stdout).unwrap();
        for found in report["diagnostics"].as_array().unwrap() {
            assert_eq!(found["severity"], "warning", "seed {seed}: {found}");
            repaired.extend(
                found["message"].as_str().unwrap().contains("repaired").then(|| found["code"].to_string()),
            );
        }
        file.fix_all();
    }
    assert_eq!(repaired.len(), 13, "not every repair was tried: {repaired:?}");
}

#[test]
fn a_second_run_of_the_safe_repairs_changes_nothing() {
    for seed in seeds() {
        let file = File::new(damaged(seed).to_string());
        let first = file.run("--check --fix --format short");
        assert!(first.status == 1 && first.stderr.contains("fixed["), "seed {seed}: {}", first.stderr);
        assert!(!first.stderr.contains("zero"), "seed {seed}: {}", first.stderr);
        let text = file.text();
        assert_eq!(file.run("--check --fix --format short").stderr, "", "seed {seed}");
        assert_eq!(file.text(), text, "seed {seed}");
    }
}

#[test]
fn edge_copies_and_variables_give_the_result_of_the_phis() {
    for seed in seeds().step_by(2) {
        let file = |form| File::new(module(functions(seed, 40, form)).to_string());
        let expected = file(Form::Ssa).run("--run -O0");
        assert_eq!((expected.status, expected.stdout.lines().count()), (3, 40), "{}", expected.stderr);
        assert!(!expected.stderr.contains("endless-loop"), "seed {seed}: these all end: {}", expected.stderr);
        for form in [Form::EdgeCopies, Form::Variables] {
            let file = file(form);
            assert_eq!(file.run("--run -O0").status, 125);
            let repaired = file.run("--run -O0 --lenient --format json");
            assert_eq!(repaired.stdout, expected.stdout, "seed {seed}, {form:?}");
            assert!(!repaired.stderr.contains("zero"), "seed {seed}, {form:?}");
        }
    }
}

#[test]
fn no_phi_that_is_added_is_redundant_or_dead() {
    let text = File::new(module(functions(7, 100, Form::Variables)).to_string()).fix_all();
    let module: Value = serde_json::from_str(&text).unwrap();
    let mut count = 0;
    for function in module["functions"].as_array().unwrap() {
        let blocks = function["blocks"].as_array().unwrap().iter();
        let insts = blocks.flat_map(|block| block["instructions"].as_array().unwrap());
        let (phis, others): (Vec<_>, Vec<_>) = insts.partition(|inst| inst["op"] == "phi");
        let inputs = |phi: &Value| {
            Vec::from_iter(phi["incoming"].as_array().unwrap().iter().map(|input| input[0].clone()))
        };
        let operands =
            others.iter().flat_map(|inst| ["lhs", "rhs", "cond", "value"].map(|key| inst[key].clone()));
        let mut live: HashSet<_> = operands.collect();
        for _ in &phis {
            live.extend(Vec::from_iter(
                phis.iter().filter(|phi| live.contains(&phi["dst"])).flat_map(|phi| inputs(phi)),
            ));
        }
        for phi in &phis {
            let merged: HashSet<_> = inputs(phi).into_iter().filter(|input| *input != phi["dst"]).collect();
            assert!(merged.len() > 1 && live.contains(&phi["dst"]), "{phi} in {function}");
        }
        count += phis.len();
    }
    assert!(count > 100, "only {count} PHIs were added");
}
