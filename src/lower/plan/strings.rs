//! The strings that need not be made whole: pieces that are only looked at, and the middles of chains of `+`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::typed::Typed;
use crate::lower::builtins::implementation;
use crate::mir::{BinaryOp, BlockIdx, Inst, Kinds, Op, Site, ValueId};

/// A chain that has gathered this many pieces is joined, so that they take little of the stack.
const MAX_WAITING_PIECES: usize = 12;

#[derive(Default)]
pub struct Strings {
    /// The calls whose result is never stored, passed on or returned.
    views: FxHashSet<Site>,
    /// For each value that exactly one instruction reads, once: that instruction.
    only_readers: FxHashMap<ValueId, Option<Site>>,
    /// The sums that are left to the `+` which reads them.
    postponed: FxHashSet<Site>,
    /// The most pieces that are joined at once.
    pub most_pieces: usize,
}

impl Strings {
    pub fn new(typed: &Typed<'_>) -> Self {
        let (mut strings, mut kept) = (Self::default(), FxHashSet::default());
        let may_be_string = |value| typed.kind(value).set.may_be(Kinds::STRING);
        for (site, inst) in typed.insts().filter(|(_, inst)| typed.reads_operands(inst)) {
            let mut only_looks = None;
            inst.op.for_each_use(|used| {
                if may_be_string(used.id) {
                    let source = typed.sources.of(used.id);
                    strings
                        .only_readers
                        .entry(source)
                        .and_modify(|reader| *reader = None)
                        .or_insert(Some(site));
                    if !*only_looks.get_or_insert_with(|| is_only_look(typed, site, inst)) {
                        kept.insert(source);
                    }
                }
            });
        }
        let is_view = |&(site, inst): &(Site, &Inst)| {
            inst.dst.is_some_and(|dst| may_be_string(dst.id) && !kept.contains(&dst.id))
                && typed.reach(site).is_some_and(|reach| {
                    let is_direct = !reach.may_be_overridden && !reach.may_reach_plugin;
                    is_direct
                        && matches!(reach.builtins[..], [(only, _)] if implementation(only).view.is_some())
                })
        };
        strings.views = typed.insts().filter(is_view).map(|(site, _)| site).collect();
        strings
    }

    /// The pieces that wait are no roots, so a chain ends before a call that may collect.
    pub fn find_chains(
        &mut self,
        typed: &Typed<'_>,
        is_hot: impl Fn(BlockIdx) -> bool,
        may_collect: impl Fn(Site) -> bool,
    ) {
        // For each sum since the last such call in this block: its site, and how many pieces it has.
        let mut waiting = FxHashMap::<ValueId, (Site, usize)>::default();
        for (site, inst) in typed.insts().filter(|(site, _)| is_hot(site.block)) {
            if may_collect(site) || inst.op.is_terminator() {
                waiting = FxHashMap::default();
            }
            let (Op::Binary { op: BinaryOp::Add, lhs, rhs, exact: None }, Some(dst)) = (&inst.op, inst.dst)
            else {
                continue;
            };
            if typed.kind(dst.id).set != Kinds::STRING {
                continue;
            }
            let pieces = [lhs, rhs].map(|operand| {
                let source = typed.sources.of(operand.id);
                match waiting.get(&source) {
                    Some(&(sum, pieces)) if self.only_readers.get(&source) == Some(&Some(site)) => {
                        self.postponed.insert(sum);
                        pieces
                    }
                    _ => 1,
                }
            });
            let pieces = pieces[0] + pieces[1];
            self.most_pieces = self.most_pieces.max(pieces);
            if pieces < MAX_WAITING_PIECES {
                waiting.insert(dst.id, (site, pieces));
            }
        }
    }

    pub fn is_view(&self, site: Site) -> bool {
        self.views.contains(&site)
    }

    pub fn is_postponed(&self, site: Site) -> bool {
        self.postponed.contains(&site)
    }
}

fn is_only_look(typed: &Typed<'_>, site: Site, inst: &Inst) -> bool {
    matches!(inst.op, Op::Compare { .. } | Op::Binary { .. } | Op::Unary { .. } | Op::Branch { .. })
        || typed.reach(site).is_some_and(|reach| {
            !reach.may_be_overridden
                && reach.builtins.iter().all(|&(builtin, _)| implementation(builtin).only_looks)
        })
}
