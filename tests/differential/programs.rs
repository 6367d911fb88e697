//! The interpreter, `-O0` and `-O2` must agree on what a valid program does.

use std::time::Instant;

use crate::generate::{self, MARKER};
use crate::{first_seed, setting, tool};

/// Starting LLVM and compiling the support helpers costs more than a program does, so programs share modules.
const PROGRAMS_IN_A_MODULE: u64 = 100;

#[derive(Default)]
struct Tally {
    agreed: usize,
    /// Of those, the ones that ended in a run-time error or an `exit`.
    stopped: usize,
    lines: usize,
    /// Of those, the ones that show a weak reference which is alive, and one which has expired.
    weak_lines: [usize; 2],
    disagreements: Vec<String>,
}

impl Tally {
    fn test(&mut self, seeds: &[u64]) {
        if seeds.is_empty() {
            return;
        }
        let json = generate::module(seeds).json();
        let expected = tool::run("--interpret", &json);
        let Some(level) = ["-O0", "-O2"].into_iter().find(|level| tool::run(level, &json) != expected) else {
            assert_ne!(
                expected.status,
                Some(125).filter(|_| expected.stdout.is_empty()),
                "{}",
                expected.stderr
            );
            let finished = expected.stdout.lines().filter(|&line| line == MARKER).count();
            let stopped = usize::from(finished < seeds.len());
            self.agreed += finished + stopped;
            self.stopped += stopped;
            self.lines += expected.stdout.lines().count() - finished;
            for (count, text) in self.weak_lines.iter_mut().zip(["WeakRef(alive)", "WeakRef(dropped)"]) {
                *count += expected.stdout.lines().filter(|line| line.contains(text)).count();
            }
            return self.test(&seeds[finished + stopped..]);
        };
        let known = self.disagreements.len();
        if seeds.len() > 1 {
            let (first, second) = seeds.split_at(seeds.len() / 2);
            self.test(first);
            self.test(second);
        }
        // If neither half fails, it takes both.
        if self.disagreements.len() == known {
            let path = tool::keep(&format!("program-{}-{}", seeds[0], seeds.len()), &json);
            self.disagreements
                .push(format!("NYLLVM_GC_STRESS=1 nyllvm-lsp --run --compare {level} {}", path.display()));
            println!("disagreement: {}", self.disagreements[known]);
        }
    }
}

fn test_all(seeds: impl Iterator<Item = u64>) -> Tally {
    let (seeds, started) = (seeds.collect::<Vec<_>>(), Instant::now());
    let mut tally = Tally::default();
    for seeds in seeds.chunks(PROGRAMS_IN_A_MODULE as usize) {
        let (reckless, careful): (Vec<_>, Vec<_>) =
            seeds.iter().partition(|&&seed| generate::is_reckless(seed));
        let (weak, strong): (Vec<_>, Vec<_>) =
            careful.iter().partition(|&&seed| generate::has_weak_references(seed));
        tally.test(&weak);
        tally.test(&strong);
        reckless.into_iter().for_each(|seed| tally.test(&[seed]));
        println!(
            "{} programs agree ({} stopped early, {} lines of output), {} disagree, {} s",
            tally.agreed,
            tally.stopped,
            tally.lines,
            tally.disagreements.len(),
            started.elapsed().as_secs()
        );
    }
    assert_eq!(tally.disagreements, [""; 0]);
    assert_eq!(tally.agreed, seeds.len());
    tally
}

#[test]
fn interpreter_and_compiled_code_agree() {
    let tally = test_all((first_seed()..).take(setting("NYLLVM_PROGRAMS", PROGRAMS_IN_A_MODULE) as usize));
    assert!(tally.lines > tally.agreed, "the programs show too little of what they do");
    assert!(!tally.weak_lines.contains(&0), "weak references were not seen both alive and expired");
}

#[test]
fn run_time_errors_agree() {
    let count = setting("NYLLVM_RECKLESS_PROGRAMS", 16) as usize;
    let tally = test_all((first_seed()..).filter(|&seed| generate::is_reckless(seed)).take(count));
    assert!(tally.stopped > 0, "no program ran into an error");
}
