//! One function, from `define` to its closing brace.

use std::sync::Arc;

use super::line::{Line, is_heading};
use super::string::Strings;
use super::{inst, types};
use crate::diagnostic::Diagnostic;
use crate::mir::{Block, Constant, Function, Inst, Op, Operand, Span, Spanned, TypeHint};
use crate::read::fields::{Read, malformed};
use crate::read::model::ReadFunction;
use crate::read::params;

/// Reads the function whose heading is at `start`.
pub fn read(file: &str, start: usize, strings: &mut Strings) -> ReadFunction {
    let mut line = Line::first(&file[start..]);
    let keyword = line.word().span;
    let function = Function { is_dumped: true, ..Function::new(Spanned { node: "?".into(), span: keyword }) };
    let mut reader = Reader { function, faults: Vec::new(), strings };
    let heading = reader.heading(&mut line);
    reader.attempt(heading);
    let end = reader.body(line);
    if reader.function.params.is_empty() {
        let params = params::bind(&reader.function, &[]);
        reader.function.params = reader.attempt(params).unwrap_or_default();
    }
    let Reader { mut function, faults, .. } = reader;
    // The dump does not mark the entry block, which the compiler makes first.
    function.recorded_entry = function.blocks.iter().map(|block| block.label.id).min();
    let faults = faults.into_iter().map(|fault| fault.in_function(&function)).collect();
    ReadFunction { span: Span::new(start, start + end), function: Arc::new(function), faults }
}

struct Reader<'s> {
    function: Function,
    faults: Vec<Diagnostic>,
    strings: &'s mut Strings,
}

impl Reader<'_> {
    /// Records a fault that leaves a hole in the function, and lets the reading go on.
    fn attempt<T>(&mut self, outcome: Read<T>) -> Option<T> {
        self.function.complete &= outcome.is_ok();
        outcome.map_err(|fault| self.faults.push(*fault)).ok()
    }

    fn heading(&mut self, line: &mut Line<'_>) -> Read<()> {
        line.take_while(|c| c != '@');
        line.expect("@")?;
        self.function.name = line.name("the function's name", &['('])?;
        line.expect("(")?;
        let mut params: Vec<Operand> = Vec::new();
        while !line.eat(")") {
            if !params.is_empty() {
                line.expect(",")?;
            }
            let hint = if line.rest().starts_with('%') { None } else { Some(types::hint(line).node) };
            let param = line.value()?;
            self.function.value_types.extend(hint.map(|hint| (param.id, hint)));
            params.push(param);
        }
        params::check_count(&self.function.name, params.len())?;
        self.function.params = params;
        Ok(())
    }

    /// Reads the lines after `line`, and returns the offset at which the function ends.
    fn body(&mut self, mut line: Line<'_>) -> usize {
        let mut end = line.end;
        while let Some(next) = line.following().filter(|next| !is_heading(next.rest())) {
            line = next;
            if line.is_done() || is_log(line.rest()) {
                continue;
            }
            if line.eat("}") {
                if self.function.blocks.is_empty() && self.function.complete {
                    self.attempt::<()>(Err(malformed(
                        self.function.name.span,
                        "a function needs at least one block",
                    )));
                }
                return line.at;
            }
            if let Some(label) = line.block_heading() {
                self.function.blocks.push(Block::new(label, Span { end: line.at as u32, ..label.span }));
            }
            if !line.is_done() {
                self.inst(&mut line);
            }
            end = line.end;
        }
        let fault = malformed(self.function.name.span, "this function has no closing `}`");
        self.attempt::<()>(Err(Box::new(fault.help("the dump may be cut off, or still being written"))));
        // Its last block is not to be blamed for ending early.
        if let Some(block) = self.function.blocks.last_mut().filter(|block| block.terminator().is_none()) {
            block
                .insts
                .push(Inst::unread(Span { start: block.span.end, ..block.span }, block.insts.len() as u32));
        }
        end
    }

    fn inst(&mut self, line: &mut Line<'_>) {
        let Some(block) = self.function.blocks.last_mut() else {
            if self.function.complete {
                self.attempt::<()>(Err(line.expected("a block, such as `bb0:`")));
            }
            return;
        };
        let number = line.source_line();
        let start = line.next_start();
        let whole = Span::new(start, start + line.rest().trim_end().len());
        let mut inst = Inst { line: number.flatten(), ..Inst::unread(whole, block.insts.len() as u32) };
        let mut reader = inst::Reader { line, strings: self.strings, is_numbered: number.is_some() };
        match reader.fill(&mut inst) {
            Ok(hint) => {
                inst.span.end = line.at as u32;
                if hint.is_none() && matches!(inst.op, Op::Const(Constant::Integer(_))) {
                    self.function.untyped_numbers.extend(inst.dst.map(|dst| dst.id));
                }
                self.function.value_types.extend(inst.dst.map(|dst| dst.id).zip(type_of(&inst.op, hint)));
            }
            Err(mut fault) => {
                inst.span.end = inst.span.end.max(line.at as u32);
                self.function.complete &= inst.dst.is_some() || inst.op_span.range().len() > 1;
                (fault.place.block, fault.place.index) = (Some(block.label.id), Some(inst.index));
                self.faults.push(*fault);
            }
        }
        block.span.end = inst.span.end;
        block.insts.push(inst);
    }
}

/// A constant's type is certain, whatever is written before it.
fn type_of(op: &Op, hint: Option<TypeHint>) -> Option<TypeHint> {
    let Op::Const(constant) = op else { return hint };
    hint.filter(|hint| hint.kind == constant.kind()).or(Some(TypeHint::of(constant.kind())))
}

/// Hakorune's log lines start with a tag in brackets, and may land anywhere if its streams are merged.
fn is_log(line: &str) -> bool {
    line.starts_with('[') && !line.starts_with("[%")
}
