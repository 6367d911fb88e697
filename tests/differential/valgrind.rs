//! Linked programs touch only memory that is theirs, with collection forced.

use std::process::Command;

use crate::tool::{self, Behaviour};
use crate::{common, first_seed, generate, setting};

#[test]
fn generated_programs_are_clean() {
    if Command::new("valgrind").arg("--version").output().is_err() {
        return common::skip("valgrind is not installed");
    }
    let scratch = tempfile::tempdir().unwrap();
    let [object, program] = ["a.o", "a"].map(|name| scratch.path().join(name));
    let careful = (first_seed()..).filter(|&seed| !generate::is_reckless(seed));
    let (weak, strong): (Vec<_>, Vec<_>) = careful
        .take(setting("NYLLVM_VALGRIND_PROGRAMS", 24) as usize)
        .partition(|&seed| generate::has_weak_references(seed));
    for seeds in weak.chunks(100).chain(strong.chunks(100)) {
        let json = generate::module(seeds).json();
        let emitted = tool::nyllvm(&[tool::QUIET, "-o", object.to_str().unwrap()], &json);
        assert!(emitted.status.success(), "{emitted:?}");
        let runtime = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/runtime.c");
        let linked = Command::new("cc").arg(&object).args([runtime, "-lm", "-o"]).arg(&program).status();
        assert!(linked.unwrap().success());
        let mut valgrind = Command::new("valgrind");
        valgrind.arg("--quiet").arg(&program).envs([tool::STRESS]).stdin(std::process::Stdio::null());
        let found = Behaviour::from(valgrind.output().unwrap());
        assert_eq!(found, tool::run("--interpret", &json), "the module from seed {}", seeds[0]);
    }
}
