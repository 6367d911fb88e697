//! Where each value is defined, and where it is used.

use rustc_hash::FxHashMap;

use super::Cfg;
use super::adjacency::Adjacency;
use crate::mir::{Function, Op, Operand, Site, ValueId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// The parameter at this position.
    Param(usize),
    Inst(Site),
}

impl Def {
    pub fn site(self) -> Option<Site> {
        if let Def::Inst(site) = self { Some(site) } else { None }
    }

    /// The token that defines the value.
    pub fn operand(self, function: &Function) -> Operand {
        match self {
            Def::Param(position) => function.params[position],
            Def::Inst(site) => function[site].dst.expect("a definition has a `dst`"),
        }
    }
}

#[derive(Debug)]
struct Value {
    def: Def,
    is_redefined: bool,
    /// The value that this one is a copy of, through any number of copies.
    origin: ValueId,
}

#[derive(Debug)]
pub struct Defs {
    numbers: FxHashMap<ValueId, u32>,
    values: Vec<Value>,
    uses: Adjacency<Site>,
    /// The definitions in reachable code of values that already had one, in file order.
    pub redefinitions: Vec<Def>,
}

impl Defs {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let size = function.blocks.iter().map(|block| block.insts.len()).sum();
        let mut defs = Self {
            numbers: FxHashMap::with_capacity_and_hasher(size, Default::default()),
            values: Vec::with_capacity(size),
            uses: Adjacency::new(0, &[]),
            redefinitions: Vec::new(),
        };
        for (position, param) in function.params.iter().enumerate() {
            defs.define(param.id, Def::Param(position), true);
        }
        // A definition that can run is preferred to one that cannot.
        for reachable in [true, false] {
            for block in function.block_indices().filter(|&block| cfg.is_reachable(block) == reachable) {
                for (site, inst) in function.insts_in(block) {
                    let Some(dst) = inst.dst else { continue };
                    defs.define(dst.id, Def::Inst(site), reachable);
                }
            }
        }
        let mut uses = Vec::with_capacity(size);
        for (site, inst) in cfg.reverse_postorder().iter().flat_map(|&block| function.insts_in(block)) {
            inst.op
                .for_each_use(|used| uses.extend(defs.numbers.get(&used.id).map(|&number| (number, site))));
            if let (Op::Copy { src }, Some(dst)) = (&inst.op, inst.dst) {
                let origin = defs.origin(src.id);
                let copy = &mut defs.values[defs.numbers[&dst.id] as usize];
                copy.origin = if copy.is_redefined { dst.id } else { origin };
            }
        }
        uses.dedup();
        defs.uses = Adjacency::new(defs.values.len(), &uses);
        defs
    }

    fn define(&mut self, id: ValueId, def: Def, is_reachable: bool) {
        let number = *self.numbers.entry(id).or_insert(self.values.len() as u32);
        match self.values.get_mut(number as usize) {
            None => self.values.push(Value { def, is_redefined: false, origin: id }),
            Some(value) if is_reachable => {
                value.is_redefined = true;
                self.redefinitions.push(def);
            }
            Some(_) => {}
        }
    }

    /// How many values are defined.
    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// A dense number for a defined value, below `count`.
    pub fn number(&self, id: ValueId) -> Option<usize> {
        self.numbers.get(&id).map(|&number| number as usize)
    }

    fn value(&self, id: ValueId) -> Option<&Value> {
        self.number(id).map(|number| &self.values[number])
    }

    /// The first definition.
    pub fn get(&self, id: ValueId) -> Option<Def> {
        self.value(id).map(|value| value.def)
    }

    pub fn is_redefined(&self, id: ValueId) -> bool {
        self.value(id).is_some_and(|value| value.is_redefined)
    }

    /// The value that `id` copies, through any number of copies; or `id` itself.
    pub fn origin(&self, id: ValueId) -> ValueId {
        self.value(id).map_or(id, |value| value.origin)
    }

    /// The op that computes the origin of `id`.
    pub fn origin_op<'a>(&self, function: &'a Function, id: ValueId) -> Option<&'a Op> {
        let origin = self.value(self.origin(id)).filter(|value| !value.is_redefined)?;
        Some(&function[origin.def.site()?].op)
    }

    /// The reachable instructions that read a defined value.
    pub fn uses(&self, id: ValueId) -> &[Site] {
        self.number(id).map_or(&[], |number| self.uses.get(number))
    }
}
