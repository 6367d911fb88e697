//! `--trace`: a line for each call, edge, PHI choice and return, and perhaps for every instruction.

use std::io::{self, Write};

use serde_json::json;

use super::drive::Watcher;
use super::interpret::{Event, FrameView, Machine, Value};
use crate::diagnostic::wording::abridged;
use crate::mir::{BlockId, BlockIdx, Function, Op, Operand, Printable, Site, ValueId};

/// Deeper calls are not indented further.
const DEEPEST_INDENT: usize = 20;

/// Which lines a trace has. An empty list leaves nothing out.
#[derive(Default)]
pub struct Selection {
    pub every_instruction: bool,
    /// A position in the module.
    pub functions: Option<Vec<usize>>,
    pub blocks: Vec<BlockId>,
    /// Each is a value's id, as in `v3`, or the name of a variable of the source.
    pub values: Vec<String>,
}

impl Selection {
    pub fn names(word: &str, function: &Function, value: ValueId) -> bool {
        function.variables.get(&value).is_some_and(|name| name == word)
            || word.trim_start_matches(['v', '%']).parse() == Ok(value.0)
    }

    fn has(&self, frame: FrameView<'_, '_>, line: &Line<'_>) -> bool {
        let function = &*frame.analysis().function;
        let (mut blocks, mut values): (Vec<BlockIdx>, Vec<ValueId>) = Default::default();
        match *line {
            Line::Call => values.extend(function.params.iter().map(|param| param.id)),
            Line::Edge { from, to } => blocks.extend([from, to]),
            Line::Phi { site, input, .. } => {
                blocks.push(site.block);
                values.extend(function[site].dst.map(|dst| dst.id).into_iter().chain([input]));
            }
            Line::Return { site, operands } | Line::Inst { site, operands, .. } => {
                blocks.push(site.block);
                values.extend(
                    function[site].dst.iter().chain(operands.iter().map(|(used, _)| used)).map(|it| it.id),
                );
            }
        }
        let is_named = |&value: &ValueId| self.values.iter().any(|word| Self::names(word, function, value));
        self.functions.as_ref().is_none_or(|only| only.binary_search(&frame.function()).is_ok())
            && (self.blocks.is_empty()
                || blocks.iter().any(|&block| self.blocks.contains(&function[block].label.id)))
            && (self.values.is_empty() || values.iter().any(is_named))
    }
}

/// A value as it was when it was read: an instruction may change its operand.
struct Shown {
    kind: String,
    text: String,
}

impl Shown {
    fn new(value: &Value) -> Self {
        Self { kind: value.kind_name(), text: value.summary() }
    }

    fn json(&self) -> serde_json::Value {
        json!({"kind": self.kind, "text": self.text})
    }
}

enum Line<'l> {
    Call,
    Edge { from: BlockIdx, to: BlockIdx },
    Phi { site: Site, from: BlockIdx, input: ValueId },
    Return { site: Site, operands: &'l [(Operand, Shown)] },
    Inst { site: Site, operands: &'l [(Operand, Shown)], result: Option<Shown> },
}

pub struct Tracer<W> {
    selection: Selection,
    as_json: bool,
    out: W,
    /// For each call in progress, the operands of its current instruction.
    operands: Vec<Vec<(Operand, Shown)>>,
}

impl<W: Write> Tracer<W> {
    pub fn new(selection: Selection, as_json: bool, out: W) -> Self {
        Self { selection, as_json, out, operands: Vec::new() }
    }

    fn write(&mut self, machine: &Machine<'_>, line: Line<'_>) -> io::Result<()> {
        let (frame, depth) = (machine.frame(), machine.depth());
        if !self.selection.has(frame, &line) {
            return Ok(());
        }
        let line = if self.as_json { json_line(frame, depth, line) } else { text_line(frame, depth, line) };
        // One write for each line keeps it whole, and in order with what the program prints.
        self.out.write_all((line + "\n").as_bytes())
    }
}

impl<'a, W: Write> Watcher<'a> for Tracer<W> {
    fn before(&mut self, machine: &Machine<'a>) -> io::Result<()> {
        let frame = machine.frame();
        let Some(inst) = frame.inst() else { return Ok(()) };
        let is_return = matches!(inst.op, Op::Return { .. });
        if !is_return && !self.selection.every_instruction || machine.steps() == machine.limits.steps {
            return Ok(());
        }
        let operands: Vec<_> =
            frame.operands().into_iter().map(|(used, value)| (used, Shown::new(value))).collect();
        let site = frame.site();
        if let Op::Return { value } = inst.op {
            if value.is_none() || !operands.is_empty() {
                self.write(machine, Line::Return { site, operands: &operands })?;
            }
        } else if matches!(inst.op, Op::Branch { .. }) {
            self.write(machine, Line::Inst { site, operands: &operands, result: None })?;
        }
        self.operands.resize_with(machine.depth() + 1, Vec::new);
        self.operands[machine.depth()] = operands;
        Ok(())
    }

    fn after(&mut self, machine: &Machine<'a>, event: Event<'a>) -> io::Result<()> {
        match event {
            Event::Entered => self.write(machine, Line::Call),
            Event::Took(edge) => {
                self.write(machine, Line::Edge { from: edge.from, to: edge.to })?;
                edge.choices.iter().try_for_each(|choice| {
                    self.write(
                        machine,
                        Line::Phi { site: choice.phi, from: edge.from, input: choice.input.id },
                    )
                })
            }
            Event::Ran | Event::Acted | Event::Returned if self.selection.every_instruction => {
                let frame = machine.frame();
                let (site, result) = frame.finished();
                let result = frame.analysis().function[site].dst.map(|_| Shown::new(result));
                let operands = std::mem::take(&mut self.operands[machine.depth()]);
                self.write(machine, Line::Inst { site, operands: &operands, result })
            }
            Event::Ran | Event::Acted | Event::Returned => Ok(()),
        }
    }
}

fn shown(frame: FrameView<'_, '_>, value: Option<Operand>) -> Shown {
    Shown::new(value.and_then(|value| frame.value(value.id)).unwrap_or(&Value::Null))
}

fn returned(operands: &[(Operand, Shown)]) -> Shown {
    let Some((_, Shown { kind, text })) = operands.first() else { return Shown::new(&Value::Null) };
    Shown { kind: kind.clone(), text: text.clone() }
}

fn text_line(frame: FrameView<'_, '_>, depth: usize, line: Line<'_>) -> String {
    let function = &*frame.analysis().function;
    let named = |value: Operand| {
        function.variables.get(&value.id).map_or(value.to_string(), |name| format!("{value} ({name})"))
    };
    let holds = |value: Operand, shown: &Shown| format!("{} = {}", named(value), shown.text);
    let what = match line {
        Line::Call => {
            let params: Vec<_> =
                function.params.iter().map(|&param| holds(param, &shown(frame, Some(param)))).collect();
            format!("call({})", params.join(", "))
        }
        Line::Edge { from, to } => format!("{} -> {}", function[from].label, function[to].label),
        Line::Phi { site, input, .. } => {
            let dst = function[site].dst;
            format!("  {} = phi {input} = {}", dst.map(named).unwrap_or_default(), shown(frame, dst).text)
        }
        Line::Return { operands, .. } => format!("ret {}", returned(operands).text),
        Line::Inst { site, operands, result } => {
            let result = function[site].dst.zip(result).map(|(dst, result)| holds(dst, &result));
            let operands: Vec<_> = operands.iter().map(|(used, value)| holds(*used, value)).collect();
            let parts: Vec<_> =
                (!operands.is_empty()).then(|| operands.join(", ")).into_iter().chain(result).collect();
            let inst = abridged(&function[site]);
            if parts.is_empty() { format!("  {inst}") } else { format!("  {inst}  ; {}", parts.join(" => ")) }
        }
    };
    let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
    format!("{indent}{}: {}", Printable(&function.name.node), Printable(&what))
}

fn json_line(frame: FrameView<'_, '_>, depth: usize, line: Line<'_>) -> String {
    let function = &*frame.analysis().function;
    let id = |block: BlockIdx| function[block].label.id.0;
    let dst = |site: Site| function[site].dst.map(|dst| dst.id.0);
    let name = function.name.node.as_str();
    let line = match line {
        Line::Call => {
            let args: Vec<_> =
                function.params.iter().map(|&param| shown(frame, Some(param)).json()).collect();
            json!({"event": "call", "function": name, "depth": depth, "args": args})
        }
        Line::Edge { from, to } => {
            json!({"event": "edge", "function": name, "depth": depth, "from": id(from), "to": id(to)})
        }
        Line::Phi { site, from, input } => json!({
            "event": "phi", "function": name, "depth": depth, "from": id(from), "to": id(site.block),
            "dst": dst(site), "input": input.0, "value": shown(frame, function[site].dst).json(),
        }),
        Line::Return { operands, .. } => {
            json!({"event": "return", "function": name, "depth": depth, "value": returned(operands).json()})
        }
        Line::Inst { site, operands, result } => {
            let operands: Vec<_> = operands
                .iter()
                .map(|(used, value)| json!({"id": used.id.0, "value": value.json()}))
                .collect();
            json!({
                "event": "instruction", "function": name, "depth": depth, "block": id(site.block),
                "index": function[site].index, "text": abridged(&function[site]), "operands": operands,
                "dst": dst(site), "value": result.as_ref().map(Shown::json),
            })
        }
    };
    line.to_string()
}
