//! `--trace`: a line for each call, edge, PHI choice and return.

use std::io::{self, Write};

use serde_json::json;

use super::interpret::{Event, Observer, Program, Value};
use crate::mir::{BlockIdx, Function, Printable};

/// Deeper calls are not indented further.
const DEEPEST_INDENT: usize = 20;

pub struct Tracer<'a, W> {
    pub program: &'a Program<'a>,
    /// The position of the one function to trace.
    pub only: Option<usize>,
    pub as_json: bool,
    pub out: W,
}

impl<W: Write> Observer for Tracer<'_, W> {
    fn observe(&mut self, function: usize, depth: usize, event: Event<'_>) -> io::Result<()> {
        if self.only.is_some_and(|only| only != function) {
            return Ok(());
        }
        let function = &self.program.functions[function].function;
        let line =
            if self.as_json { json_line(function, depth, event) } else { text_line(function, depth, event) };
        // One write for each line keeps it whole, and in order with what the program prints.
        line.map_or(Ok(()), |line| self.out.write_all((line + "\n").as_bytes()))
    }
}

fn text_line(function: &Function, depth: usize, event: Event<'_>) -> Option<String> {
    let what = match event {
        Event::Call { args } => {
            let params = function.params.iter().zip(args);
            let params: Vec<_> =
                params.map(|(param, value)| format!("{param} = {}", value.summary())).collect();
            format!("call({})", params.join(", "))
        }
        Event::Edge { from, to } => format!("{} -> {}", function[from].label, function[to].label),
        Event::Phi { site, input, value, .. } => {
            format!("  {} = phi {input} = {}", function[site].dst?, value.summary())
        }
        Event::Return { value } => format!("ret {}", value.summary()),
        Event::Define { .. } => return None,
    };
    let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
    Some(format!("{indent}{}: {}", Printable(&function.name.node), Printable(&what)))
}

fn json_line(function: &Function, depth: usize, event: Event<'_>) -> Option<String> {
    let id = |block: BlockIdx| function[block].label.id.0;
    let shown = |value: &Value| json!({"kind": value.kind_name(), "text": value.summary()});
    let name = function.name.node.as_str();
    let line = match event {
        Event::Call { args } => {
            let args: Vec<_> = args.iter().map(shown).collect();
            json!({"event": "call", "function": name, "depth": depth, "args": args})
        }
        Event::Edge { from, to } => {
            json!({"event": "edge", "function": name, "depth": depth, "from": id(from), "to": id(to)})
        }
        Event::Phi { site, from, input, value } => json!({
            "event": "phi", "function": name, "depth": depth, "from": id(from), "to": id(site.block),
            "dst": function[site].dst?.id.0, "input": input.0, "value": shown(value),
        }),
        Event::Return { value } => {
            json!({"event": "return", "function": name, "depth": depth, "value": shown(value)})
        }
        Event::Define { .. } => return None,
    };
    Some(line.to_string())
}
