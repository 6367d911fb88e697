//! Which instruction of the reference each of the compiler's stands for, and which variable each value is.
//!
//! The compiler keeps the operations of a source and nearly keeps their order. What it gets wrong is the
//! wiring between them, so operations are paired first, and variables are read off those pairs. A pairing
//! is evidence for people. Nothing is proved with it.

mod align;
mod followers;
mod merges;
mod outline;
mod step;
mod variables;

use rustc_hash::FxHashMap;

use crate::mir::{Function, Name, Operand, Site, ValueId};
use outline::Outline;
use step::{Look, Shape};
use variables::Variables;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Partner {
    /// In the reference.
    pub site: Site,
    pub bond: Bond,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    /// It has no counterpart, and stands near one that has.
    Near,
    /// It only serves that instruction, as a copy of an operand does.
    Serves,
    /// They do the same.
    Same,
}

type Partners = FxHashMap<Site, Partner>;

#[derive(Debug)]
pub struct Pairing {
    partners: Partners,
    variables: Variables,
    assigned: Variables,
    /// The constant that the reference has, where a step reads one of ours.
    literals: FxHashMap<ValueId, ValueId>,
    /// What the reference reads where an instruction reads a value.
    reads: FxHashMap<(Site, ValueId), Operand>,
}

impl Pairing {
    /// Either function may have any fault.
    pub fn new(compiled: &Function, reference: &Function) -> Self {
        let (ours, theirs) = (Outline::new(compiled), Outline::new(reference));
        let assigned = variables::assigned(reference);
        let mut alignment = align::Alignment::new(&ours, &theirs);
        let guessed = variables::infer(&ours, &theirs, &assigned, &alignment);
        alignment.refine(&guessed, &assigned);
        let variables = variables::infer(&ours, &theirs, &assigned, &alignment);

        let (mut partners, mut reads, mut literals) =
            <(Partners, FxHashMap<_, _>, FxHashMap<_, _>)>::default();
        for (step, other) in alignment.pairs() {
            partners.insert(step.site, Partner { site: other.site, bond: Bond::Same });
            for (ours, theirs) in step.inputs_with(other) {
                reads.insert((step.site, ours.operand.id), theirs.operand);
                if matches!(ours.look, Look::Constant(_)) && ours.look == theirs.look {
                    literals.insert(ours.root, theirs.root);
                }
            }
            if let Shape::Constant(_) = step.shape {
                literals.extend(step.dst.zip(other.dst));
            }
        }
        followers::attach_tests(&ours, &mut partners);
        merges::pair(&ours, &theirs, &alignment, &variables, &mut partners);
        followers::attach(&ours, &theirs, &variables, &mut partners);
        Self { partners, variables, assigned, literals, reads }
    }

    pub fn partner(&self, site: Site) -> Option<Partner> {
        self.partners.get(&site).copied()
    }

    /// The variable that `value` is a version of.
    pub fn variable(&self, value: ValueId) -> Option<&Name> {
        self.variables.get(&value)
    }

    /// The variable that one of the reference's values is a version of, or is about to be assigned to.
    pub fn assigned(&self, value: ValueId) -> Option<&Name> {
        self.assigned.get(&value)
    }

    /// The reference's constant that one of ours stands for.
    pub fn literal(&self, value: ValueId) -> Option<ValueId> {
        self.literals.get(&value).copied()
    }

    /// The reference's operand, where the instruction at `site` has `value`.
    pub fn read(&self, site: Site, value: ValueId) -> Option<Operand> {
        self.reads.get(&(site, value)).copied()
    }
}
