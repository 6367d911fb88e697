//! Says why two runs differ, and where the operands of a run-time error came from.
//!
//! Both run the program again, which is exact since the inputs are remembered, and record where each
//! value comes from.

mod act;
mod align;
mod blame;
mod cuts;
mod follow;
mod lead;
mod origins;
mod record;
mod recorder;
mod report;
mod shape;
mod suspects;

pub use cuts::Cuts;
pub use lead::{Lead, Miswiring};
pub use origins::operand_origins;
pub use suspects::Suspect;

use std::rc::Rc;

use super::interpret::{Inputs, Limits, Machine, Program};
use crate::diagnostic::Diagnostic;
use align::{Aligner, Parting};
use record::Record;
use recorder::Recorder;
use report::Reporter;

/// How many times the programs are run again to find an earlier instance of the same fault.
const MOST_REPLAYS: usize = 3;

/// A program that has been seen to differ from another.
pub struct Side<'a> {
    pub program: &'a Program<'a>,
    /// Enough to reach the difference.
    pub limits: Limits,
    /// What sentences call it.
    pub name: &'a str,
}

/// Why two runs differ.
pub struct Account {
    /// The position of the suspect's function that the diagnostic is in.
    pub function: usize,
    pub diagnostic: Diagnostic,
    /// After how many of the suspect's steps a debugger shows it.
    pub step: u64,
    pub lead: Lead,
}

impl Account {
    fn new((blamed, diagnostic): (Rc<Record>, Diagnostic), lead: Lead) -> Self {
        Self { function: blamed.function, diagnostic, step: blamed.step_to_show(), lead }
    }
}

/// The diagnostic is on the first of the two, the suspect.
pub fn account<'a>(sides: [Side<'a>; 2], inputs: &'a Inputs) -> Option<Account> {
    let names = sides.each_ref().map(|side| side.name);
    let start =
        |side: &Side<'a>| Some(Recorder::new(side.program, Machine::new(side.program, side.limits, inputs)?));
    let (mut watched, mut replays) = (None, 0);
    loop {
        let mut runs = [start(&sides[0])?, start(&sides[1])?];
        let parting = Aligner::new(&mut runs, watched).first_parting();
        let reporter = Reporter { runs: &runs, names };
        match parting {
            Parting::Path(stretches) => {
                return Some(Account::new(reporter.wrong_path(&stretches), Lead::of_path(&runs, &stretches)));
            }
            Parting::Value(first) => {
                let uses = follow::follow(&runs, first.clone());
                // The same two instructions may have parted on an earlier turn, of which no record is left or leads here.
                let readers = Some(uses.each_ref().map(|used| (used.reader.function, used.reader.site)));
                if Rc::ptr_eq(&uses[0].reader, &first[0].reader)
                    || readers == watched
                    || replays == MOST_REPLAYS
                {
                    let blame = blame::blame(&runs, &uses);
                    return Some(Account::new(reporter.wrong_value(&blame), Lead::of_value(&runs, &blame)));
                }
                watched = readers;
            }
        }
        replays += 1;
    }
}
