//! The requests that only look: at calls, at their variables, and at the MIR.

use anyhow::{Context as _, Result, anyhow, ensure};
use dapts::{
    DisassembledInstruction, DisassembledInstructionPresentationHint, EvaluateArguments,
    EvaluateArgumentsContext, Request, Scope, ScopePresentationHint, ScopesArguments, SourceArguments,
    StackFrame, StackTraceArguments, Variable, VariablesArguments, VariablesArgumentsFilter,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::arguments;
use super::places::{self, LISTING, Numbering};
use crate::debug::{Atlas, Group, Inspector, Node, Row, Text};
use crate::mir::{Printable, ValueId};

/// How many rows a client gets that does not ask for a page. The last of them then opens to the next.
const PAGE: usize = 1000;
/// An object with more members than this is for the client to open in pages.
const MOST_UNPAGED: usize = 100;
const MOST_DISASSEMBLED: u64 = 100_000;

/// What each reference to variables stands for: a node's rows, from this one on. References count from 1.
#[derive(Default)]
pub struct Handles(Vec<(Node, usize)>);

impl Handles {
    fn add(&mut self, node: Node, first_row: usize) -> u32 {
        self.0.push((node, first_row));
        self.0.len() as u32
    }
}

/// A frame's id is its depth, counted from 1.
pub struct Stopped<'s, 'a> {
    pub inspector: Inspector<'s, 'a>,
    pub atlas: &'s Atlas<'a>,
    pub numbering: Numbering,
    pub shows_mir: bool,
    pub handles: &'s mut Handles,
}

impl Stopped<'_, '_> {
    pub fn stack_trace(
        self,
        StackTraceArguments { start_frame, levels, .. }: StackTraceArguments,
    ) -> Result<Value> {
        let frame = |depth: usize| {
            let point = self.inspector.point(depth)?;
            let place = if self.shows_mir { self.atlas.place_in_mir(point) } else { self.atlas.place(point) };
            let ((function, block), (line, column)) =
                (self.inspector.function_and_block(point), self.numbering.theirs(place));
            let block =
                block.filter(|_| !matches!(place.text, Text::Source(_))).map(|block| format!(", {block}"));
            Some(StackFrame {
                id: depth as u64 + 1,
                name: format!("{}{}", Printable(function), block.unwrap_or_default()),
                source: Some(places::source(self.atlas, place.text)),
                line,
                column,
                instruction_pointer_reference: Some(places::address(
                    self.atlas.place_in_listing(point).line as i64,
                )),
                can_restart: None,
                end_column: None,
                end_line: None,
                module_id: None,
                presentation_hint: None,
            })
        };
        let depths = (0..=self.inspector.depth()).rev().skip(start_frame.unwrap_or(0) as usize);
        let depths = depths.take(levels.filter(|&levels| levels > 0).unwrap_or(u64::MAX) as usize);
        Ok(
            json!({"stackFrames": Vec::from_iter(depths.filter_map(frame)), "totalFrames": self.inspector.depth() + 1}),
        )
    }

    fn depth_of(&self, frame: u64) -> Result<usize> {
        let depth = (frame as usize).checked_sub(1).filter(|&depth| depth <= self.inspector.depth());
        depth.with_context(|| format!("there is no frame {frame}"))
    }

    pub fn scopes(self, given: &ScopesArguments) -> Result<Value> {
        let depth = self.depth_of(given.frame_id)?;
        let groups = self.inspector.groups(depth);
        let scope = |&group: &Group| {
            let (name, hint) = match group {
                Group::Variables => ("Variables", ScopePresentationHint::Locals),
                Group::Phis => ("PHIs", ScopePresentationHint::Locals),
                Group::Values => ("Values", ScopePresentationHint::Registers),
            };
            Scope {
                name: name.to_owned(),
                presentation_hint: Some(hint),
                variables_reference: self.handles.add(Node::Group(depth, group), 0),
                expensive: false,
                column: None,
                end_column: None,
                end_line: None,
                indexed_variables: None,
                line: None,
                named_variables: None,
                source: None,
            }
        };
        Ok(json!({"scopes": Vec::from_iter(groups.iter().map(scope))}))
    }

    pub fn variables(mut self, given: &VariablesArguments) -> Result<Value> {
        let handle = self.handles.0.get((given.variables_reference as usize).wrapping_sub(1));
        let (node, first_row) = handle.context("there are no such variables at this stop")?.clone();
        let is_paged = self.inspector.count_members(&node) > MOST_UNPAGED && first_row == 0;
        if given.filter.is_some_and(|filter| (filter == VariablesArgumentsFilter::Indexed) != is_paged) {
            return Ok(json!({"variables": []}));
        }
        let start = first_row.saturating_add(given.start.unwrap_or(0) as usize);
        let count = given.count.filter(|&count| count > 0).map(|count| count as usize);
        let mut rows = self.inspector.rows(&node, start..start.saturating_add(count.unwrap_or(PAGE + 1)));
        let rest = (count.is_none() && rows.len() > PAGE).then(|| {
            rows.pop();
            let more =
                Row { name: "…".to_owned(), text: format!("from {}", start + PAGE), ..Row::default() };
            Variable { variables_reference: self.handles.add(node, start + PAGE), ..self.variable(more) }
        });
        Ok(json!({"variables": Vec::from_iter(rows.into_iter().map(|row| self.variable(row)).chain(rest))}))
    }

    fn variable(&mut self, Row { name, text, kind, expression, members }: Row) -> Variable {
        let count = members.as_ref().map(|node| self.inspector.count_members(node));
        Variable {
            name,
            value: text,
            ty: kind,
            evaluate_name: expression,
            indexed_variables: count.filter(|&count| count > MOST_UNPAGED).map(|count| count as u32),
            variables_reference: members.map_or(0, |node| self.handles.add(node, 0)),
            declaration_location_reference: None,
            memory_reference: None,
            named_variables: None,
            presentation_hint: None,
            value_location_reference: None,
        }
    }

    pub fn evaluate(mut self, given: &EvaluateArguments) -> Result<Value> {
        let depth = given.frame_id.map_or(Ok(self.inspector.depth()), |frame| self.depth_of(frame))?;
        let id = self.hovered_id(given, depth)?;
        let text = id.map_or(given.expression.clone(), |id| id.to_string());
        let (row, value) = self.inspector.evaluate(depth, &text).map_err(|reason| anyhow!(reason))?;
        let Variable { value: shown, ty, variables_reference, indexed_variables, .. } = self.variable(row);
        let result = match id {
            Some(id) => format!("{id} = {shown}"),
            None if given.context == Some(EvaluateArgumentsContext::Clipboard) => value.written(),
            None => shown,
        };
        Ok(json!(dapts::EvaluateResponse {
            result,
            ty,
            variables_reference,
            indexed_variables,
            ..Default::default()
        }))
    }

    /// In JSON and in a dump, the word under the pointer is an id's bare number. So is that of a block or a constant.
    fn hovered_id(&self, given: &EvaluateArguments, depth: usize) -> Result<Option<ValueId>> {
        let is_hover = given.context == Some(EvaluateArgumentsContext::Hover);
        let Some(id) = given.expression.parse().ok().map(ValueId).filter(|_| is_hover) else {
            return Ok(None);
        };
        let text =
            given.source.as_ref().and_then(|source| self.atlas.text_at(source.path.as_ref()?.as_ref()));
        let (function, _) = self.inspector.point(depth).context("there is no such frame")?;
        let is_value = match given.line {
            Some(line) => {
                text == Some(Text::Mir)
                    && self.atlas.mentions(function, id, self.numbering.ours(line, None).0)
            }
            None => self.atlas.path(Text::Mir).is_some(),
        };
        ensure!(is_value, "this is no value of the function that is running");
        Ok(Some(id))
    }
}

pub fn listing(atlas: &Atlas<'_>, request: &Request) -> Result<Value> {
    ensure!(arguments::<SourceArguments>(request)?.source_reference == LISTING, "there is no such source");
    let lines = (1..).map_while(|line| atlas.listed(line)).map(|(text, _)| text + "\n");
    Ok(json!({"content": String::from_iter(lines)}))
}

/// The library's type has no room for offsets below zero, which VS Code sends.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Disassemble {
    memory_reference: String,
    offset: Option<i64>,
    instruction_offset: Option<i64>,
    instruction_count: u64,
}

pub fn disassemble(atlas: &Atlas<'_>, numbering: Numbering, request: &Request) -> Result<Value> {
    let given: Disassemble = arguments(request)?;
    ensure!(
        given.instruction_count <= MOST_DISASSEMBLED,
        "at most {MOST_DISASSEMBLED} instructions are given at once"
    );
    let first = places::line_at(&given.memory_reference, given.offset)?
        .saturating_add(given.instruction_offset.unwrap_or(0));
    let instruction = |line: i64| {
        let listed = usize::try_from(line).ok().and_then(|line| atlas.listed(line));
        let presentation_hint = listed.is_none().then_some(DisassembledInstructionPresentationHint::Invalid);
        let (instruction, point) = listed.unwrap_or_default();
        let place = point.filter(|&point| atlas.begins_statement(point)).map(|point| atlas.place(point));
        let place = place.filter(|place| matches!(place.text, Text::Source(_)));
        DisassembledInstruction {
            address: places::address(line),
            instruction,
            presentation_hint,
            location: place.map(|place| places::source(atlas, place.text)),
            line: place.map(|place| numbering.theirs(place).0),
            column: None,
            end_column: None,
            end_line: None,
            instruction_bytes: None,
            symbol: None,
        }
    };
    let lines = (0..given.instruction_count as i64).map(|count| first.saturating_add(count));
    Ok(json!({"instructions": Vec::from_iter(lines.map(instruction))}))
}
