//! Gives the verdicts on the functions of one module, from the cache where it can.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::Verdict;
use super::cache::Cache;
use super::callees::Callees;
use super::case::Case;
use super::doubts::{redirectable_call, untyped_number};
use super::judge::Effort;
use super::module::Module;
use super::obstacle::{Obstacle, Side};
use super::sides::{Bools, Sides};
use crate::mir::{Callee, Declarations, Function, Op};

pub struct Prover<'a> {
    pub(super) callees: Callees<'a>,
    /// Those of the compiled module.
    declarations: &'a Declarations,
    cache: &'a Cache,
}

impl<'a> Prover<'a> {
    pub fn new(reference: &'a Module<'a>, compiled: &'a Declarations, cache: &'a Cache) -> Self {
        Self { callees: Callees::new(reference), declarations: compiled, cache }
    }

    /// The verdict on a valid function, against the reference's at `position`. `None` once it is not wanted.
    pub fn verdict(
        &self,
        position: usize,
        compiled: &Arc<Function>,
        is_wanted: &dyn Fn() -> bool,
    ) -> Option<Verdict> {
        let module = self.callees.reference;
        let Some(reference) = module.valid[position] else {
            return Some(Verdict::Unknown(Obstacle::Invalid(Side::Reference)));
        };
        let in_doubt = || {
            let (reference, compiled) = (&*reference.function, &**compiled);
            untyped_number(Side::Compiled, compiled, reference).or(untyped_number(
                Side::Reference,
                reference,
                compiled,
            ))
        };
        if let Some(obstacle) = self.other_declaration(compiled).or_else(in_doubt) {
            return Some(Verdict::Unknown(obstacle));
        }
        let sides = Sides::new(module, position, compiled, Bools::Exact);
        if !module.hides_bools(compiled) {
            return self.judged(&sides, is_wanted);
        }
        let mut case = Case::new(&sides, &self.callees, is_wanted);
        if case.is_proved(Effort::Terms) || case.is_proved(Effort::Structure) {
            return Some(Verdict::Proved);
        }
        let verdict = self.judged(&Sides::new(module, position, compiled, Bools::AsIntegers), is_wanted)?;
        if verdict == Verdict::Proved && self.judged(&sides, is_wanted)? != Verdict::Proved {
            return Some(Verdict::Unknown(Obstacle::HiddenBools));
        }
        Some(verdict)
    }

    /// The sides on which a witness for this function has been found.
    pub(super) fn refuted_sides(&self, position: usize, compiled: &Arc<Function>) -> Sides<'a> {
        let module = self.callees.reference;
        Sides::new(
            module,
            position,
            compiled,
            if module.hides_bools(compiled) { Bools::AsIntegers } else { Bools::Exact },
        )
    }

    fn judged(&self, sides: &Sides<'_>, is_wanted: &dyn Fn() -> bool) -> Option<Verdict> {
        let (module, own_key) = (sides.module, self.own_key(sides));
        if let Some(verdict) = self.cache.get(own_key) {
            return Some(verdict);
        }
        let mut case = Case::new(sides, &self.callees, is_wanted);
        let (key, verdict) = if case.is_proved(Effort::Terms) {
            (own_key, Verdict::Proved)
        } else {
            // A run depends on all that it calls.
            let reached = module.reached_from(sides.analyses());
            let callees = reached.iter().map(|&it| (module.fingerprint(it), &module.functions[it].targets));
            let Declarations { classes, tables, .. } = &*module.index.declarations;
            // A search asks only which class has a field, so those without fields make no difference.
            let classes: Vec<_> = classes.iter().filter(|(_, fields)| !fields.is_empty()).collect();
            let tables: Vec<_> = tables.values().map(|table| &table.values).collect();
            let key = hash((own_key, callees.collect::<Vec<_>>(), classes, tables));
            (key, self.cache.get(key).unwrap_or_else(|| case.decide(&reached)))
        };
        let doubt = matches!(verdict, Verdict::Differs(_)).then(|| redirectable_call(sides)).flatten();
        let verdict = doubt.map_or(verdict, Verdict::Unknown);
        is_wanted().then(|| {
            self.cache.insert(key, verdict.clone());
            verdict
        })
    }

    /// The first instruction whose meaning hangs on something that the two modules declare differently.
    fn other_declaration(&self, compiled: &Function) -> Option<Obstacle> {
        let (theirs, ours) = (&*self.callees.reference.index.declarations, self.declarations);
        compiled.insts().find_map(|(site, inst)| {
            let name = if let Op::StaticLoad { symbol, .. } = &inst.op {
                (theirs.tables.get(&symbol.node) != ours.tables.get(&symbol.node)).then_some(&symbol.node)
            } else if let Op::Call { callee: Callee::Constructor(class), .. } = &inst.op {
                let fields = [theirs, ours].map(|it| it.classes.get(&class.node).map(BTreeSet::from_iter));
                matches!(fields, [Some(theirs), Some(ours)] if theirs != ours).then_some(&class.node)
            } else if let Op::FieldSet { field, .. } = &inst.op {
                let mut checked = ours.exact_fields.iter().filter(|((_, name), _)| name == field);
                checked.any(|(key, exact)| theirs.exact_fields.get(key) != Some(exact)).then_some(field)
            } else {
                None
            };
            name.map(|name| Obstacle::Declaration(site, name.clone()))
        })
    }

    /// All that a proof looks at: the two functions, and what it takes for granted of their callees.
    fn own_key(&self, sides: &Sides<'_>) -> u64 {
        let (module, analyses) = (sides.module, sides.analyses());
        let callees = analyses.into_iter().flat_map(|analysis| module.called_by(analysis)).map(|callee| {
            let name = &module.functions[callee].function.name.node;
            let body = self.callees.inlined(name).map(|it| (module.fingerprint(callee), &it.targets));
            (self.callees.of_function(name), self.callees.result(name), body)
        });
        let fingerprints = (module.fingerprint(sides.position), analyses[1].function.fingerprint());
        hash((fingerprints, sides.bools, analyses.map(|it| &it.targets), callees.collect::<Vec<_>>()))
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
