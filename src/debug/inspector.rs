//! What can be seen of a stopped run: its calls, and their variables, PHIs and values, with the reference's beside.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Point;
use super::atlas::Atlas;
use super::checkpoints::Run;
use super::companion::Companion;
use super::expression::{Context, Expression};
use super::scope::{Scope, values_before};
use crate::mir::{BlockId, Name, Op, Printable, ValueId};
use crate::places::{Bond, Pairing};
use crate::run::interpret::{FrameView, Key, Probe, Value};

#[derive(Clone, Copy)]
pub struct Inspector<'i, 'a> {
    atlas: &'i Atlas<'a>,
    run: &'i Run<'a>,
    companion: Option<&'i Companion<'a>>,
    probe: Probe<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Variables,
    Phis,
    Values,
}

/// What has rows. It must not outlive the stop, or it would keep its objects alive.
#[derive(Clone)]
pub enum Node {
    /// Of the call at this depth.
    Group(usize, Group),
    Object {
        value: Value,
        beside: Option<Value>,
        expression: String,
    },
}

#[derive(Default)]
pub struct Row {
    pub name: String,
    pub text: String,
    pub kind: Option<String>,
    /// What evaluates to it.
    pub expression: Option<String>,
    /// What it opens to.
    pub members: Option<Node>,
}

impl<'i, 'a> Inspector<'i, 'a> {
    pub(super) fn new(atlas: &'i Atlas<'a>, run: &'i Run<'a>, companion: Option<&'i Companion<'a>>) -> Self {
        Self { atlas, run, companion, probe: Probe(&atlas.subject.module.index) }
    }

    /// That of the innermost call. The outermost has 0.
    pub fn depth(self) -> usize {
        self.run.machine.depth()
    }

    pub fn point(self, depth: usize) -> Option<Point> {
        self.run.machine.frame_at(depth).map(|frame| (frame.function(), frame.site()))
    }

    pub fn function_and_block(self, (function, site): Point) -> (&'a Name, Option<BlockId>) {
        let function = &self.atlas.functions[function].function;
        (&function.name.node, function.blocks.get(site.block.index()).map(|block| block.label.id))
    }

    /// Those that the call has rows in.
    pub fn groups(self, depth: usize) -> Vec<Group> {
        let all = [Group::Variables, Group::Phis, Group::Values].into_iter();
        all.filter(|&group| group == Group::Values || !self.rows(&Node::Group(depth, group), 0..1).is_empty())
            .collect()
    }

    /// A group has rows, but no members.
    pub fn count_members(self, node: &Node) -> usize {
        if let Node::Object { value, .. } = node { self.probe.count_members(value) } else { 0 }
    }

    pub fn rows(self, node: &Node, part: Range<usize>) -> Vec<Row> {
        let (depth, group) = match node {
            &Node::Group(depth, group) => (depth, group),
            Node::Object { value, beside, expression } => {
                let member = |key: Key| {
                    let beside = beside.as_ref().and_then(|beside| self.probe.member(beside, &key));
                    let name = Printable(key.to_string().trim_start_matches('.')).to_string();
                    Some(self.row(
                        name,
                        format!("{expression}{key}"),
                        &self.probe.member(value, &key)?,
                        beside,
                    ))
                };
                return self.probe.keys(value, part).into_iter().filter_map(member).collect();
            }
        };
        let Some(frame) = self.run.machine.frame_at(depth) else { return Vec::new() };
        let theirs = self.companion.and_then(|companion| companion.frame_for(&self.run.machine, depth));
        let rows = match group {
            Group::Variables => self.variables(frame, theirs),
            Group::Phis => self.phis(depth, frame, theirs),
            Group::Values => {
                let ids = frame.analysis().function.definitions().map(|defined| defined.id);
                let ids = ids.filter(|&id| frame.value(id).is_some()).skip(part.start).take(part.len());
                return self.values(frame, theirs, ids).into_iter().map(|(_, row)| row).collect();
            }
        };
        rows.into_iter().skip(part.start).take(part.len()).collect()
    }

    fn variables(self, frame: FrameView<'_, '_>, theirs: Option<FrameView<'_, '_>>) -> Vec<Row> {
        let scope = Scope::at(self.atlas, (frame.function(), frame.site()));
        let their_scope = theirs.map(|frame| (Scope::named_in(frame.analysis(), frame.site()), frame));
        let row = |name: &Name| {
            let beside = their_scope.as_ref().and_then(|(scope, frame)| scope.value(name, *frame));
            if let Some(value) = scope.value(name, frame) {
                return self.row(name.to_string(), name.to_string(), &value, beside);
            }
            let beside =
                self.companion.zip(beside).map(|(it, value)| format!(" ({}: {})", it.name, value.summary()));
            Row {
                name: name.to_string(),
                text: format!("<optimised out>{}", beside.unwrap_or_default()),
                ..Row::default()
            }
        };
        let absence =
            self.companion.filter(|_| theirs.is_none() && !scope.0.is_empty()).map(|companion| Row {
                name: format!("({})", companion.name),
                text: "does not come here at this time".to_owned(),
                ..Row::default()
            });
        scope.0.keys().map(row).chain(absence).collect()
    }

    /// The latest first. One without a choice is shown only in its own block.
    fn phis(self, depth: usize, frame: FrameView<'_, '_>, theirs: Option<FrameView<'_, '_>>) -> Vec<Row> {
        let (analysis, function) = (frame.analysis(), &frame.analysis().function);
        let choice = |id: ValueId| {
            let (site, Op::Phi { inputs, .. }) = analysis.definition(id)? else { return None };
            let from = function[self.run.trail.came_from(depth, site.block)?].label.id;
            let taken = inputs.iter().find(|input| input.block.id == from)?;
            let edge = format!("{} on {from} → {}", taken.value, function[site.block].label);
            (inputs.len() > 1 || site.block == frame.site().block).then_some(edge)
        };
        let ids = values_before(analysis, frame.site()).into_iter().filter(|&id| choice(id).is_some());
        let rows = self.values(frame, theirs, ids).into_iter();
        rows.filter_map(|(id, row)| Some(Row { text: format!("{} ← {}", row.text, choice(id)?), ..row }))
            .collect()
    }

    fn values(
        self,
        frame: FrameView<'_, '_>,
        theirs: Option<FrameView<'_, '_>>,
        ids: impl Iterator<Item = ValueId>,
    ) -> Vec<(ValueId, Row)> {
        let analysis = frame.analysis();
        // A pairing may be mistaken, so it serves only where there are no variables to compare.
        let theirs = theirs.filter(|theirs| theirs.analysis().function.variables.is_empty());
        let others = theirs.map(|theirs| counterparts(frame, theirs)).unwrap_or_default();
        let beside = |id: ValueId| theirs?.value(*others.get(&analysis.defs.origin(id))?).cloned();
        let row = |id: ValueId| {
            let variable = self.atlas.variable(frame.function(), id);
            let name = variable.map_or(id.to_string(), |name| format!("{id} ({})", Printable(name)));
            Some((id, self.row(name, id.to_string(), frame.value(id)?, beside(id))))
        };
        ids.filter_map(row).collect()
    }

    pub fn evaluate(self, depth: usize, text: &str) -> Result<(Row, Value), String> {
        let frame = self.run.machine.frame_at(depth).ok_or("there is no such frame")?;
        let (expression, probe) = (Expression::parse(text)?, self.probe);
        let scope = Scope::at(self.atlas, (frame.function(), frame.site()));
        let value = expression.evaluate(Context { scope: &scope, frame, probe })?;
        // The reference numbers its values otherwise.
        let has_id = text.split(|c: char| !c.is_alphanumeric() && c != '%').any(|word| {
            word.strip_prefix(['v', '%']).is_some_and(|id| id.parse::<u32>().is_ok())
                && !scope.0.contains_key(word)
        });
        let theirs = self.companion.and_then(|it| it.frame_for(&self.run.machine, depth)).filter(|_| !has_id);
        let beside = theirs.and_then(|frame| {
            let scope = Scope::named_in(frame.analysis(), frame.site());
            expression.evaluate(Context { scope: &scope, frame, probe }).ok()
        });
        Ok((self.row(text.to_owned(), text.to_owned(), &value, beside), value))
    }

    fn row(self, name: String, expression: String, value: &Value, beside: Option<Value>) -> Row {
        let mut text = value.summary();
        if let Some((companion, beside)) = self.companion.zip(beside.as_ref()) {
            let theirs = beside.summary();
            let is_same = value.looks_like(beside) && text == theirs;
            let but = if !is_same && companion.may_object() { "but " } else { "" };
            text += &format!(" ({but}{}: {theirs})", companion.name);
        }
        let node = Node::Object { value: value.clone(), beside, expression: expression.clone() };
        let members = Some(node).filter(|node| self.count_members(node) > 0);
        Row { name, text, kind: Some(value.type_name()), expression: Some(expression), members }
    }
}

/// For each of our values, the other program's: the one that is computed or read in the same place.
fn counterparts(ours: FrameView<'_, '_>, theirs: FrameView<'_, '_>) -> FxHashMap<ValueId, ValueId> {
    let (own, other) = (ours.analysis(), theirs.analysis());
    let (pairing, mut pairs) = (Pairing::new(&own.function, &other.function), Vec::new());
    for (site, inst) in own.function.insts() {
        let partner = pairing.partner(site).filter(|partner| partner.bond == Bond::Same);
        pairs.extend(inst.dst.zip(partner.and_then(|partner| other.function[partner.site].dst)));
        inst.op.for_each_use(|&used| pairs.extend(pairing.read(site, used.id).map(|read| (used, read))));
    }
    // A value from an earlier turn, or from another arm, says nothing of this moment.
    let fresh =
        [ours, theirs].map(|frame| FxHashSet::from_iter(values_before(frame.analysis(), frame.site())));
    let pairs = pairs.into_iter().rev().map(|(a, b)| (own.defs.origin(a.id), other.defs.origin(b.id)));
    pairs.filter(|(a, b)| fresh[0].contains(a) && fresh[1].contains(b)).collect()
}
