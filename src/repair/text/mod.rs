//! Turns the difference between a function and its repair into edits of the JSON.
//!
//! An edit touches only what it must. New text copies the layout and spellings of its neighbours.

mod blocks;
mod cfg;
mod edit;
mod insts;
mod layout;
mod lists;
mod metadata;

use rustc_hash::FxHashMap;

use crate::analysis::Signature;
use crate::mir::{Function, Span, ValueId};
use crate::read::json::{self, Json, Keep};
use crate::read::read_function_text;
use layout::Layout;

pub use cfg::edits as cfg_edits;
pub use edit::{TextEdit, apply};

/// The text of one function, ready to be edited.
pub struct FunctionText<'a> {
    written: &'a Function,
    span: Span,
    json: Json<'a>,
    layout: Layout<'a>,
}

impl<'a> FunctionText<'a> {
    /// `written` is what the reader made of the bytes `span` of `file`. It must have read every block.
    pub fn new(file: &'a str, span: Span, written: &'a Function) -> Option<Self> {
        const KEEP: Keep =
            Keep::Members(|key| Some(if key == "metadata" { metadata::KEEP } else { Keep::All }));
        let json = json::parse(file.get(span.range())?, KEEP).ok().filter(|_| written.complete)?;
        let blocks = blocks::all(&json);
        let insts = || blocks.iter().flat_map(|block| blocks::instructions(block));
        let first = blocks.first()?;
        let layout =
            Layout::new(file, span.start, &json, first, blocks::instruction_list(first), insts().next());
        Some(Self { written, span, json, layout })
    }

    /// The edits, with spans of the file, that turn the function into `repaired`. They leave out `cfg`.
    ///
    /// `originals` gives the old name of each renamed value.
    pub fn edits(&self, repaired: &Function, originals: &FxHashMap<ValueId, ValueId>) -> Vec<TextEdit> {
        let layout = &self.layout;
        let mut edits = blocks::edits(layout, &self.json, self.written, repaired);
        edits.extend(repaired.entry.and_then(|entry| layout.renumber(entry.span, entry.id.0)));
        let params = self.written.params.iter().zip(&repaired.params).filter(|(old, new)| old.id != new.id);
        edits.extend(params.filter_map(|(_, param)| layout.renumber(param.span, param.id.0)));
        if !edits.is_empty() {
            edits.extend(metadata::edits(layout, &self.json, self.written, repaired, originals));
        }
        if !self.keeps_params(repaired, &edits) {
            let ids = repaired.params.iter().map(|param| param.id.0.to_string()).collect();
            edits.push(layout.set_member(&self.json, "params", &layout.array(ids, false)));
        }
        edits.sort_by_key(|edit| edit.span);
        edits.into_iter().map(|edit| TextEdit { span: edit.span.shifted(self.span.start), ..edit }).collect()
    }

    /// Parameters without ids are inferred from the values that have no definition, which a repair changes.
    fn keeps_params(&self, repaired: &Function, edits: &[TextEdit]) -> bool {
        let is_numbered = |span| self.layout.slice(span).starts_with(|c: char| c.is_ascii_digit());
        if self.written.params.iter().all(|param| is_numbered(param.span)) {
            return true;
        }
        let text = apply(self.layout.slice(self.json.span), 0, edits.to_vec());
        let Ok(reread) = read_function_text(&text, 0, &repaired.name.node) else { return true };
        let read_params = |function: &Function| -> Vec<_> {
            let params = function.params.iter().zip(Signature::of(function).reads);
            params.map(|(param, is_read)| is_read.then_some(param.id)).collect()
        };
        read_params(repaired) == read_params(&reread.function)
    }
}
