//! The Debug Adapter Protocol, on standard input and output. It only translates: `debug` does the work.

mod breakpoints;
mod client;
mod launch;
mod places;
mod session;
mod stopped;

use std::ops::ControlFlow;

use anyhow::{Context as _, Result, anyhow, ensure};
use dapts::{Capabilities, InitializeRequestArguments, InitializeRequestArgumentsPathFormat, Request};
use serde_json::{Value, json};

use crate::compiler::Compiler;
use crate::debug::{Debuggee, Debugger};
use crate::engine::{Mode, Setup};
use crate::interrupt;
use breakpoints::Wishes;
use client::{Client, Requests, arguments};
use launch::LaunchArguments;
use places::Numbering;
use session::Session;

/// What outlives a restart.
struct Adapter {
    client: Client,
    requests: Requests,
    setup: Setup,
    mode: Option<Mode>,
    numbering: Numbering,
    wishes: Wishes,
    /// Those of the last launch.
    arguments: Option<Value>,
    is_configured: bool,
}

/// The request that launches a program, or none if the client has gone.
type Next = ControlFlow<(), Request>;

/// Returns when the client has disconnected.
pub fn serve(compiler: &Compiler, mode: Option<Mode>) -> Result<()> {
    let home = std::env::current_dir().context("cannot find the current folder")?;
    let (setup, (client, requests)) = (Setup { home, compiler: Some(compiler.clone()) }, Client::connect());
    let (numbering, wishes, arguments, is_configured) = Default::default();
    let mut adapter = Adapter { client, requests, setup, mode, numbering, wishes, arguments, is_configured };
    let mut next = adapter.await_launch();
    while let ControlFlow::Continue(request) = next {
        next = adapter.launch(&request).unwrap_or_else(|error| {
            adapter.client.answer(&request, Err(error));
            adapter.await_launch()
        });
    }
    Ok(())
}

impl Adapter {
    fn await_launch(&mut self) -> Next {
        while let Ok(request) = self.requests.recv() {
            if let Some(next) = self.leave_for(&request) {
                return next;
            }
            let outcome = match &*request.command {
                "initialize" => self.initialize(&request),
                "threads" => Ok(json!({"threads": []})),
                "terminate" => Ok(Value::Null),
                command => Err(anyhow!("no program is running, so there is no answer to `{command}`")),
            };
            self.client.answer(&request, outcome);
        }
        ControlFlow::Break(())
    }

    /// What comes after the present program, if the request ends that.
    fn leave_for(&self, request: &Request) -> Option<Next> {
        match &*request.command {
            "launch" | "restart" => Some(ControlFlow::Continue(request.clone())),
            "disconnect" => {
                self.client.answer(request, Ok(Value::Null));
                Some(ControlFlow::Break(()))
            }
            _ => None,
        }
    }

    fn initialize(&mut self, request: &Request) -> Result<Value> {
        let given: InitializeRequestArguments = arguments(request)?;
        ensure!(
            given.path_format != Some(InitializeRequestArgumentsPathFormat::Uri),
            "files are named by their paths here, not by URIs"
        );
        self.numbering = Numbering::of(&given);
        let yes = Some(true);
        Ok(json!(Capabilities {
            supports_clipboard_context: yes,
            supports_conditional_breakpoints: yes,
            supports_configuration_done_request: yes,
            supports_delayed_stack_trace_loading: yes,
            supports_disassemble_request: yes,
            supports_evaluate_for_hovers: yes,
            supports_function_breakpoints: yes,
            supports_hit_conditional_breakpoints: yes,
            supports_instruction_breakpoints: yes,
            supports_restart_request: yes,
            supports_step_back: yes,
            supports_stepping_granularity: yes,
            supports_terminate_request: yes,
            ..Capabilities::default()
        }))
    }

    /// Answers the request, unless it fails, and serves the program until the client wants another or none.
    fn launch(&mut self, request: &Request) -> Result<Next> {
        let given = match &*request.command {
            "launch" => Some(&request.arguments),
            _ => request.arguments.get("arguments").or(self.arguments.as_ref()),
        };
        let given = given.context("no program has been launched")?.clone();
        let wanted = LaunchArguments::read(self.arguments.insert(given))?;
        let launch = wanted.launch(&self.setup, self.mode)?;
        let debuggee = interrupt::after(|signal| Debuggee::load(&launch, signal))?;
        let folder = wanted.folder(&self.setup.home);
        std::env::set_current_dir(&folder).with_context(|| format!("cannot go to {}", folder.display()))?;
        let program = debuggee.subject.module.interpreted();
        let other = debuggee.reference().map(|reference| reference.module.interpreted());
        let client = self.client.clone();
        let debugger =
            Debugger::new(&debuggee, (&program, other.as_ref()), move |effect| client.perform(&effect))?;
        self.client.answer(request, Ok(Value::Null));
        Ok(Session::new(self, debugger, &wanted).serve())
    }
}
