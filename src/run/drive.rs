//! Runs an interpreted program to its end, and performs its effects.

use std::io::{self, Write};

use super::interpret::{Cause, Ending, Event, Machine};

/// Looks at a machine around each of its steps. An error stops the program.
pub trait Watcher<'a> {
    fn before(&mut self, _machine: &Machine<'a>) -> io::Result<()> {
        Ok(())
    }

    /// Also called before the first step, since the entry function has been `Entered` by then.
    fn after(&mut self, machine: &Machine<'a>, event: Event<'a>) -> io::Result<()>;
}

pub struct Outputs<'o> {
    pub stdout: &'o mut dyn Write,
    pub stderr: &'o mut dyn Write,
}

pub fn run<'a>(
    machine: &mut Machine<'a>,
    outputs: Outputs<'_>,
    mut watcher: Option<&mut dyn Watcher<'a>>,
) -> Ending {
    let mut has_begun = false;
    loop {
        let effect = match &mut watcher {
            None => machine.next_effect().map(Some),
            Some(watcher) => watched_step(machine, *watcher, &mut has_begun).map(|()| machine.take_effect()),
        };
        match effect.map(|effect| effect.map(|effect| effect.perform(outputs.stdout, outputs.stderr))) {
            Ok(Some(Err(cause))) => {
                return machine.halt(Cause::Error(cause.to_string()));
            }
            Ok(_) => {}
            Err(ending) => return ending,
        }
    }
}

fn watched_step<'a>(
    machine: &mut Machine<'a>,
    watcher: &mut dyn Watcher<'a>,
    has_begun: &mut bool,
) -> Result<(), Ending> {
    let failure = |cause| Cause::Error(format!("cannot write the trace: {cause}"));
    let event = if std::mem::replace(has_begun, true) {
        watcher.before(machine).map_err(|cause| machine.halt(failure(cause)))?;
        machine.step()?
    } else {
        Event::Entered
    };
    watcher.after(machine, event).map_err(|cause| machine.halt(failure(cause)))
}
