//! One run of a program: the requests that move it, and the events that tell where it is.

use std::ops::ControlFlow;
use std::sync::mpsc::TryRecvError;

use anyhow::{Result, bail, ensure};
use dapts::{
    BreakpointEvent, BreakpointEventReason, ExitedEvent, Request, SteppingGranularity, StoppedEvent,
    StoppedEventReason, TerminatedEvent, event,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::breakpoints::described;
use super::client::arguments;
use super::launch::LaunchArguments;
use super::stopped::{self, Handles, Stopped};
use super::{Adapter, Next};
use crate::debug::{Debugger, Grain, Motion, Stop};
use crate::mir::Printable;

const THREAD: u64 = 1;

pub struct Session<'s, 'a> {
    adapter: &'s mut Adapter,
    debugger: Debugger<'a>,
    wanted: &'s LaunchArguments,
    state: State,
    /// Whether the user has last moved through the MIR, and so is to be shown that.
    shows_mir: bool,
    handles: Handles,
    /// What is to follow the answer to the present request.
    pending: Option<Stop>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unstarted,
    Started,
    Over,
}

#[derive(Deserialize)]
struct Stepping {
    granularity: Option<SteppingGranularity>,
}

impl<'s, 'a> Session<'s, 'a> {
    pub fn new(adapter: &'s mut Adapter, debugger: Debugger<'a>, wanted: &'s LaunchArguments) -> Self {
        let (shows_mir, handles, pending) = Default::default();
        Self { adapter, debugger, wanted, state: State::Unstarted, shows_mir, handles, pending }
    }

    pub fn serve(mut self) -> Next {
        self.adapter.client.say(&self.debugger.remarks);
        if self.adapter.is_configured {
            for breakpoint in self.arm() {
                let reason = BreakpointEventReason::Changed;
                self.adapter.client.notify::<event::Breakpoint>(BreakpointEvent { breakpoint, reason });
            }
            self.start();
        } else {
            self.adapter.client.notify::<event::Initialized>(None);
        }
        loop {
            if let Some(stop) = self.pending.take().or_else(|| self.debugger.proceed()) {
                self.tell(stop);
            }
            self.adapter.client.flush();
            let request = if self.debugger.is_moving() {
                self.adapter.requests.try_recv()
            } else {
                self.adapter.requests.recv().or(Err(TryRecvError::Disconnected))
            };
            match request {
                Ok(request) if let Some(next) = self.adapter.leave_for(&request) => return next,
                Ok(request) => {
                    let outcome = self.handle(&request);
                    self.adapter.client.answer(&request, outcome);
                }
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return ControlFlow::Break(()),
            }
        }
    }

    fn handle(&mut self, request: &Request) -> Result<Value> {
        let grain = || {
            let is_fine =
                arguments::<Stepping>(request)?.granularity == Some(SteppingGranularity::Instruction);
            anyhow::Ok(if is_fine { Grain::Instruction } else { Grain::Statement })
        };
        match &*request.command {
            "setBreakpoints" | "setFunctionBreakpoints" | "setInstructionBreakpoints" => {
                let set = self.adapter.wishes.replace(request, self.adapter.numbering)?;
                let all = self.arm().into_iter().zip(self.adapter.wishes.sets());
                let asked = Vec::from_iter(all.filter(|(_, other)| **other == set).map(|(it, _)| it));
                return Ok(json!({"breakpoints": asked}));
            }
            // A failure always stops the program.
            "setExceptionBreakpoints" => return Ok(json!({})),
            "configurationDone" if self.state == State::Unstarted => self.start(),
            "configurationDone" => {}
            "threads" => return Ok(json!({"threads": [{"id": THREAD, "name": "program"}]})),
            "continue" => return self.go(Motion::Continue).map(|()| json!({"allThreadsContinued": true})),
            "next" => self.go(Motion::Over(grain()?))?,
            "stepIn" => self.go(Motion::In(grain()?))?,
            "stepOut" => self.go(Motion::Out)?,
            "stepBack" => self.go(Motion::Back(grain()?))?,
            "reverseContinue" => self.go(Motion::ReverseContinue)?,
            "pause" => self.pending = self.debugger.pause(),
            "terminate" => {
                self.debugger.pause();
                self.finish();
            }
            "source" => return stopped::listing(&self.debugger.atlas, request),
            "disassemble" => {
                return stopped::disassemble(&self.debugger.atlas, self.adapter.numbering, request);
            }
            "stackTrace" => return self.stopped()?.stack_trace(arguments(request)?),
            "scopes" => return self.stopped()?.scopes(&arguments(request)?),
            "variables" => return self.stopped()?.variables(&arguments(request)?),
            "evaluate" => return self.stopped()?.evaluate(&arguments(request)?),
            command => bail!("`{}` is not supported", Printable(command)),
        }
        Ok(Value::Null)
    }

    /// Describes all breakpoints, in the order of the wishes.
    fn arm(&mut self) -> Vec<dapts::Breakpoint> {
        let wanted = if self.wanted.no_debug { Vec::new() } else { self.adapter.wishes.breakpoints() };
        let outcomes = wanted.iter().zip(self.debugger.set_breakpoints(&wanted));
        outcomes
            .map(|(it, outcome)| described(&self.debugger.atlas, self.adapter.numbering, it, outcome))
            .collect()
    }

    fn start(&mut self) {
        (self.state, self.adapter.is_configured) = (State::Started, true);
        self.pending = match self.wanted.witness {
            Some(_) => self.debugger.start_at_parting(),
            None => self.debugger.start(self.wanted.stop_on_entry && !self.wanted.no_debug),
        };
    }

    fn ensure_stopped(&self) -> Result<()> {
        ensure!(self.state != State::Unstarted, "the program has not started");
        ensure!(self.state != State::Over, "the program has ended");
        ensure!(!self.debugger.is_moving(), "the program is running");
        Ok(())
    }

    fn stopped(&mut self) -> Result<Stopped<'_, 'a>> {
        self.ensure_stopped()?;
        let Self { debugger, handles, shows_mir, adapter, .. } = self;
        let (atlas, numbering) = (&debugger.atlas, adapter.numbering);
        Ok(Stopped { inspector: debugger.inspector(), atlas, numbering, shows_mir: *shows_mir, handles })
    }

    fn go(&mut self, motion: Motion) -> Result<()> {
        self.ensure_stopped()?;
        match motion {
            Motion::In(grain) | Motion::Over(grain) | Motion::Back(grain) => {
                self.shows_mir = grain == Grain::Instruction
            }
            Motion::Continue | Motion::ReverseContinue => self.shows_mir = false,
            Motion::Out => {}
        }
        self.handles = Handles::default();
        self.debugger.begin(motion);
        Ok(())
    }

    fn tell(&mut self, stop: Stop) {
        let (client, mut hit_breakpoint_ids) = (self.adapter.client.clone(), None);
        let (reason, description, text) = match stop {
            Stop::Entry => (StoppedEventReason::Entry, None, None),
            Stop::Step => (StoppedEventReason::Step, None, None),
            Stop::Pause => (StoppedEventReason::Pause, None, None),
            Stop::Breakpoint(hits) => {
                for trouble in hits.iter().filter_map(|hit| hit.trouble.as_ref()) {
                    client.complain(&format!("the breakpoint's condition has no value: {trouble}\n"));
                }
                self.shows_mir =
                    hits.iter().all(|hit| self.adapter.wishes.is_in_mir(hit.id, &self.debugger.atlas));
                hit_breakpoint_ids = Some(hits.iter().map(|hit| hit.id).collect());
                (self.adapter.wishes.reason(hits[0].id), None, None)
            }
            Stop::Parting(message) => {
                (StoppedEventReason::Exception, Some("The two programs part here"), Some(message))
            }
            Stop::Error { message, report } => {
                client.complain(&report.unwrap_or_default());
                if self.wanted.no_debug {
                    return self.debugger.begin(Motion::Continue);
                }
                (StoppedEventReason::Exception, Some("The program fails here"), Some(message))
            }
            Stop::Ended { status, result } => {
                result.inspect(|result| client.say(&format!("the result is {}\n", Printable(result))));
                client.notify::<event::Exited>(ExitedEvent { exit_code: status.into() });
                return self.finish();
            }
        };
        let inspector = self.debugger.inspector();
        if let Some((function, block)) =
            inspector.point(inspector.depth()).map(|it| inspector.function_and_block(it))
        {
            client.notify_of("nyllvm/block", json!({"function": function, "block": block}));
        }
        client.notify::<event::Stopped>(StoppedEvent {
            reason,
            description: description.map(str::to_owned),
            text,
            hit_breakpoint_ids,
            thread_id: Some(THREAD),
            all_threads_stopped: Some(true),
            preserve_focus_hint: None,
        });
    }

    fn finish(&mut self) {
        self.state = State::Over;
        self.adapter.client.notify::<event::Terminated>(TerminatedEvent::default());
    }
}
