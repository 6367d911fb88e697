//! Which edge a block is entered by, as a tree of the tests that decide it.
//!
//! These are the gating functions of Ottenstein, Ballance and MacCabe ("The Program Dependence Web", 1990).

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::mir::BlockIdx;
use crate::prove::terms::{Term, Terms};

/// The blocks that have been walked, with only the edges that can be taken.
pub struct Graph<'a> {
    cfg: &'a Cfg,
    exits: Vec<Exit>,
    /// For each block, those with a forward edge to it.
    arrivals: Vec<Vec<BlockIdx>>,
    /// For a block that every path from its immediate dominator comes to: that dominator.
    sure_from: Vec<Option<BlockIdx>>,
}

#[derive(Clone, Copy)]
pub enum Exit {
    Jump(BlockIdx),
    Branch(Term, [BlockIdx; 2]),
    Return,
}

pub struct Merge {
    /// The last block that all ways pass.
    pub root: BlockIdx,
    pub sources: Vec<BlockIdx>,
    /// Each refers only to those before it.
    forks: Vec<(Term, [Way; 2])>,
    start: Way,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Elsewhere,
    From(BlockIdx),
    Fork(usize),
}

impl<'a> Graph<'a> {
    pub fn new(cfg: &'a Cfg) -> Self {
        let count = cfg.block_count();
        Self {
            cfg,
            exits: vec![Exit::Return; count],
            arrivals: vec![Vec::new(); count],
            sure_from: vec![None; count],
        }
    }

    /// Ends a block, and gives the headers that it goes back to.
    pub fn leave(&mut self, block: BlockIdx, exit: Exit) -> Vec<BlockIdx> {
        self.exits[block.index()] = exit;
        let targets = match &exit {
            Exit::Jump(target) => std::slice::from_ref(target),
            Exit::Branch(_, targets) => targets,
            Exit::Return => &[],
        };
        let (forward, back): (Vec<BlockIdx>, _) =
            targets.iter().partition(|&&to| self.cfg.rank(to) > self.cfg.rank(block));
        forward.into_iter().for_each(|to| self.arrivals[to.index()].push(block));
        back
    }

    /// How a block is entered by forward edges, if it is.
    pub fn enter(&mut self, block: BlockIdx) -> Option<Merge> {
        let merge = self.merge(Some(block), self.arrivals[block.index()].clone())?;
        let is_sure = merge.forks.iter().all(|(_, ways)| !ways.contains(&Way::Elsewhere));
        self.sure_from[block.index()] = is_sure.then_some(merge.root);
        Some(merge)
    }

    /// How `goal` is reached from `sources`. Without a goal, those return.
    pub fn merge(&self, goal: Option<BlockIdx>, sources: Vec<BlockIdx>) -> Option<Merge> {
        // A block may come with its way, if all that lies between it and a later one makes no difference.
        let mut pending: BTreeMap<_, _> =
            sources.iter().map(|&block| (self.cfg.rank(block), (block, None))).collect();
        let (mut ways, mut forks) = (FxHashMap::default(), Vec::new());
        loop {
            let (rank, (block, known)) = pending.pop_last()?;
            let follow = |to: BlockIdx| match ways.get(&to) {
                _ if Some(to) == goal => Way::From(block),
                Some(&way) if self.cfg.rank(to) > rank => way,
                _ => Way::Elsewhere,
            };
            let way = known.unwrap_or_else(|| match self.exits[block.index()] {
                Exit::Return => Way::From(block),
                Exit::Jump(target) => follow(target),
                Exit::Branch(_, [first, second]) if follow(first) == follow(second) => follow(first),
                Exit::Branch(condition, targets) => {
                    forks.push((condition, targets.map(follow)));
                    Way::Fork(forks.len() - 1)
                }
            });
            if pending.is_empty() {
                return Some(Merge { root: block, sources, forks, start: way });
            }
            ways.insert(block, way);
            if let Some(dominator) = self.sure_from[block.index()] {
                pending.insert(self.cfg.rank(dominator), (dominator, Some(way)));
            } else {
                for &before in &self.arrivals[block.index()] {
                    pending.entry(self.cfg.rank(before)).or_insert((before, None));
                }
            }
        }
    }
}

impl Merge {
    /// Whether a run that is at the root arrives.
    pub fn condition(&self, terms: &mut Terms) -> Term {
        self.fold(terms, Some(Term::FALSE), |_| Term::TRUE)
    }

    /// What a run that arrives has brought, given what each source would.
    pub fn choose(&self, terms: &mut Terms, brought: impl Fn(BlockIdx) -> Term) -> Term {
        let first = brought(self.sources[0]);
        if self.sources[1..].iter().all(|&source| brought(source) == first) {
            return first;
        }
        self.fold(terms, None, brought)
    }

    fn fold(&self, terms: &mut Terms, elsewhere: Option<Term>, brought: impl Fn(BlockIdx) -> Term) -> Term {
        let at = |way, folded: &[Option<Term>]| match way {
            Way::Elsewhere => elsewhere,
            Way::From(source) => Some(brought(source)),
            Way::Fork(fork) => folded[fork],
        };
        let mut folded = Vec::with_capacity(self.forks.len());
        for &(condition, ways) in &self.forks {
            folded.push(match ways.map(|way| at(way, &folded)) {
                [Some(first), Some(second)] => Some(terms.choice(condition, first, second)),
                [first, second] => first.or(second),
            });
        }
        at(self.start, &folded).expect("the root leads to a source")
    }
}
