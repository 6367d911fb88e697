//! The text of instructions: edits inside those that were read, and JSON for those that are new.

use rustc_hash::FxHashMap;

use super::edit::TextEdit;
use super::layout::{Layout, member_span};
use super::lists::{self, Item};
use crate::mir::{Function, Inst, Op, Origin, PhiInput, Span};
use crate::read::json::Json;
use crate::read::{keys, phi_inputs_list};
use crate::write;

/// How a PHI spells its inputs.
#[derive(Clone, Copy)]
struct Spelling<'j, 'a> {
    key: &'static str,
    /// An input to take the shape of.
    model: Option<&'j Json<'a>>,
    is_split: bool,
}

pub struct Insts<'j, 'a> {
    layout: &'j Layout<'j>,
    /// The function after its repair.
    function: &'j Function,
    old: FxHashMap<Span, &'j Json<'a>>,
    /// That of the function's first PHI.
    usual_spelling: Spelling<'j, 'a>,
}

impl<'j, 'a> Insts<'j, 'a> {
    pub fn new(
        layout: &'j Layout<'j>,
        function: &'j Function,
        insts: impl Iterator<Item = &'j Json<'a>>,
    ) -> Self {
        let mut all: Vec<_> = insts.collect();
        let mut next = 0;
        while let Some(inst) = all.get(next) {
            all.extend(inst.get("body").and_then(Json::elements).unwrap_or_default());
            next += 1;
        }
        let spellings = all.iter().filter(|inst| is_phi(inst)).filter_map(|phi| spelling(layout, phi));
        let usual_spelling =
            spellings.map(|(_, spelling)| spelling).find(|spelling| spelling.model.is_some());
        let canonical = Spelling { key: keys::PHI_INPUTS[0], model: None, is_split: layout.splits_insts };
        let old = all.into_iter().map(|json| (json.span, json)).collect();
        Self { layout, function, old, usual_spelling: usual_spelling.unwrap_or(canonical) }
    }

    pub fn items(&self, insts: &[Inst]) -> Vec<Item> {
        insts.iter().map(|inst| self.item(inst)).collect()
    }

    /// The edit after which a block's `terminator` key says the same as its `last` instruction.
    pub fn repeat(&self, last: &Inst, key: &Json<'_>, did_repeat: bool) -> Option<TextEdit> {
        match self.item(last) {
            Item::Old(_, edits) if edits.is_empty() && did_repeat => None,
            item @ (Item::Old(..) | Item::New(_)) => {
                Some(self.layout.replace(key.span, &item.into_text(self.layout)))
            }
        }
    }

    fn item(&self, inst: &Inst) -> Item {
        let layout = self.layout;
        let written = if inst.origin == Origin::Written { self.old.get(&inst.span) } else { None };
        let Some(&json) = written else { return Item::New(self.new_inst(inst)) };
        let mut edits = Vec::from_iter(inst.dst.and_then(|dst| layout.renumber(dst.span, dst.id.0)));
        if let Op::Phi { inputs, .. } = &inst.op {
            edits.extend(self.input_edits(json, inputs));
        } else if is_phi(json) {
            // A repair has made the PHI into something else.
            return Item::New(self.new_inst(inst));
        } else {
            inst.op.for_each_use(|used| edits.extend(layout.renumber(used.span, used.id.0)));
        }
        Item::Old(inst.span, edits)
    }

    fn input_edits(&self, phi: &Json<'_>, inputs: &[PhiInput]) -> Vec<TextEdit> {
        let layout = self.layout;
        let renumbered = |input: &PhiInput| {
            let tokens = [(input.value.span, input.value.id.0), (input.block.span, input.block.id.0)];
            tokens.into_iter().filter_map(|(span, id)| layout.renumber(span, id)).collect()
        };
        let Some((list, spelling)) = spelling(layout, phi) else {
            // One `pred` and `value` stand in the instruction itself. Any other number needs a list.
            if let [only] = inputs
                && only.value.span != only.block.span
            {
                return renumbered(only);
            }
            let others = phi.members().unwrap_or_default().iter();
            let others = others.filter(|member| {
                !keys::PHI_BLOCK.iter().chain(keys::VALUE).any(|key| member.key.name == *key)
            });
            let list = layout.member(self.usual_spelling.key, &self.new_inputs(inputs));
            let members = others.map(|member| Item::unchanged(member_span(member))).chain([Item::New(list)]);
            return lists::edits(layout, phi, members.collect(), layout.splits_insts);
        };
        let old = list.elements().unwrap_or_default();
        let item = |input: &PhiInput| {
            let token = input.block.span;
            let holder = old.get(old.partition_point(|element| element.span.end < token.end));
            match holder.filter(|element| element.span.start <= token.start) {
                Some(element) => Item::Old(element.span, renumbered(input)),
                None => Item::New(self.new_input(spelling, input)),
            }
        };
        lists::edits(layout, list, inputs.iter().map(item).collect(), self.usual_spelling.is_split)
    }

    fn new_inputs(&self, inputs: &[PhiInput]) -> String {
        let inputs = inputs.iter().map(|input| self.new_input(self.usual_spelling, input));
        self.layout.array(inputs.collect(), self.usual_spelling.is_split)
    }

    fn new_input(&self, spelling: Spelling<'_, '_>, input: &PhiInput) -> String {
        let mut ids = [input.value.id.0.to_string(), input.block.id.0.to_string()];
        let model = spelling.model.and_then(|model| {
            let block =
                || keys::PHI_BLOCK.iter().find_map(|key| model.get(key).filter(|json| !json.is_null()));
            let (value, block) = match model.elements() {
                Some([block, value]) if keys::is_block_first(spelling.key) => (value, block),
                Some([value, block]) => (value, block),
                _ => (model.get("value")?, block()?),
            };
            Some(Item::Old(
                model.span,
                vec![TextEdit::new(value.span, &ids[0]), TextEdit::new(block.span, &ids[1])],
            ))
        });
        if keys::is_block_first(spelling.key) {
            ids.reverse();
        }
        model.map_or_else(
            || self.layout.array(ids.into(), self.layout.splits_insts),
            |item| item.into_text(self.layout),
        )
    }

    fn new_inst(&self, inst: &Inst) -> String {
        let json = write::inst(inst, self.function);
        let members = json.as_object().into_iter().flatten().map(|(key, value)| {
            if let Op::Phi { inputs, .. } = &inst.op
                && value.is_array()
            {
                (self.usual_spelling.key, self.new_inputs(inputs))
            } else {
                (key.as_str(), self.layout.value(value))
            }
        });
        self.layout.object(members.collect(), self.layout.splits_insts)
    }
}

fn is_phi(inst: &Json<'_>) -> bool {
    inst.get("op").and_then(Json::as_str) == Some("phi")
}

/// A PHI's list of inputs, if it has one, and how that is spelt.
fn spelling<'j, 'a>(layout: &Layout<'_>, phi: &'j Json<'a>) -> Option<(&'j Json<'a>, Spelling<'j, 'a>)> {
    let (key, list) = phi_inputs_list(phi)?;
    Some((list, Spelling { key, model: list.elements()?.last(), is_split: layout.is_split(list.span) }))
}
