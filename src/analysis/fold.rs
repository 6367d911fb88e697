//! A function as one reads it: without copies and trivial PHIs, and with constants where they are used.
//!
//! Nothing that has a fault is folded away.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, Sources};
use crate::mir::{CompactLine, Constant, Mention, Op, Operand, Site, Span, ValueId};

/// What an operand reads as.
#[derive(Clone, Copy, PartialEq)]
pub enum Folded<'a> {
    Value(ValueId),
    Constant(&'a Constant),
}

pub struct Fold<'a> {
    sources: Sources<'a>,
    /// The sources of copies in code that never runs, which no analysis looks at.
    unreached: FxHashMap<ValueId, ValueId>,
    /// The operands that keep their own id, and so keep its definition in sight.
    pinned: FxHashSet<(Span, ValueId)>,
    pinned_values: FxHashSet<ValueId>,
}

impl<'a> Fold<'a> {
    /// `is_marked` tells which tokens a diagnostic speaks of.
    pub fn new(analysis: &'a Analysis, is_marked: impl Fn(Span) -> bool) -> Self {
        let Analysis { function, cfg, .. } = analysis;
        let sources = Sources::new(analysis);
        let (mut unreached, mut pinned) = (FxHashMap::default(), FxHashSet::default());
        for (site, inst) in function.insts() {
            let mut pin_unless = |used: &Operand, is_available: bool| {
                if !is_available || is_marked(used.span) {
                    pinned.insert((used.span, used.id));
                }
            };
            if !cfg.is_reachable(site.block) {
                if let (Some(dst), Op::Copy { src }) = (inst.dst, &inst.op)
                    && analysis.definition(dst.id).is_some_and(|(def, _)| def == site)
                    && !analysis.defs.is_redefined(src.id)
                {
                    unreached.insert(dst.id, unreached.get(&src.id).copied().unwrap_or(sources.of(src.id)));
                }
            } else if let Op::Phi { inputs, .. } = &inst.op {
                for input in inputs {
                    let edge = cfg.position(input.block.id).filter(|&from| cfg.is_reachable(from));
                    pin_unless(
                        &input.value,
                        edge.is_none_or(|from| analysis.is_available_after(input.value.id, from)),
                    );
                }
            } else {
                inst.op.for_each_use(|used| pin_unless(used, analysis.is_available_at(used.id, site)));
            }
        }
        let pinned_values = pinned.iter().map(|&(_, value)| value).collect();
        Self { sources, unreached, pinned, pinned_values }
    }

    /// Whether the instruction still has a line.
    pub fn shows(&self, site: Site) -> bool {
        let Some(dst) = self.sources.analysis.function[site].dst else { return true };
        self.value(dst.id) == Folded::Value(dst.id) || self.pinned_values.contains(&dst.id)
    }

    pub fn operand(&self, operand: Operand) -> Folded<'a> {
        if self.pinned.contains(&(operand.span, operand.id)) {
            Folded::Value(operand.id)
        } else {
            self.value(operand.id)
        }
    }

    pub fn line(&self, site: Site) -> CompactLine {
        self.sources.analysis.function[site].compact_naming(&mut |mention| {
            let Mention::Use(operand) = mention else { return None };
            Some(self.operand(operand).to_string())
        })
    }

    pub fn value(&self, value: ValueId) -> Folded<'a> {
        let source = self.unreached.get(&value).copied().unwrap_or_else(|| self.sources.of(value));
        self.sources.constant(source).map_or(Folded::Value(source), Folded::Constant)
    }
}

impl std::fmt::Display for Folded<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Folded::Value(value) => value.fmt(f),
            Folded::Constant(constant) => constant.fmt(f),
        }
    }
}
