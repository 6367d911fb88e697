//! Objects that never leave their function. Their fields are variables, whose dead stores may go.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::builtins::Constructor;
use crate::analysis::{Analysis, NewObject, Sources, Target};
use crate::mir::{Effect, Name, Op, Site, ValueId};

/// Every block keeps every such field, so beyond this many the objects are left in the heap.
const MOST_FIELDS: usize = 32;

#[derive(Default)]
pub struct PrivateFields {
    /// For each, the instruction that makes its object.
    owners: Vec<Site>,
    /// The slot that an instruction reads or sets.
    slots: FxHashMap<Site, usize>,
    made: Vec<Site>,
    overwritten: FxHashSet<Site>,
}

impl PrivateFields {
    pub fn new(sources: &Sources<'_>) -> Self {
        let mut private = Self { overwritten: overwritten(sources), ..Self::default() };
        for (made, inst) in sources.analysis.function.insts() {
            let accesses = match (&inst.op, sources.analysis.targets.get(made)) {
                (_, Some(Target::New(NewObject::User(class)))) => accesses(sources, made, class),
                // One that nothing uses may be dropped, or be left over from a literal that is evaluated twice.
                (Op::VariantMake { .. }, _)
                | (_, Some(Target::New(NewObject::Builtin(Constructor::Array | Constructor::Map)))) => {
                    accesses(sources, made, "").filter(Vec::is_empty)
                }
                _ => None,
            };
            let Some(accesses) = accesses else { continue };
            let mut fields: Vec<_> = accesses.iter().map(|&(_, field)| field).collect();
            fields.sort_unstable();
            fields.dedup();
            let first = private.owners.len();
            if first + fields.len() <= MOST_FIELDS {
                let slot = |field| first + fields.partition_point(|&other| other < field);
                private.slots.extend(accesses.iter().map(|&(site, field)| (site, slot(field))));
                private.owners.resize(first + fields.len(), made);
                private.made.push(made);
            }
        }
        private
    }

    pub fn count(&self) -> usize {
        self.owners.len()
    }

    pub fn slot(&self, access: Site) -> Option<usize> {
        self.slots.get(&access).copied()
    }

    pub fn is_overwritten(&self, store: Site) -> bool {
        self.overwritten.contains(&store)
    }

    /// If the instruction makes a private object: the slots of its fields.
    pub fn made_by(&self, site: Site) -> Option<std::ops::Range<usize>> {
        self.made.binary_search(&site).ok()?;
        Some(self.owners.partition_point(|&it| it < site)..self.owners.partition_point(|&it| it <= site))
    }
}

/// Each read and store of a field, if nothing else is done with the object.
fn accesses<'a>(sources: &Sources<'a>, made: Site, class: &str) -> Option<Vec<(Site, &'a Name)>> {
    let Analysis { function, defs, targets, .. } = sources.analysis;
    let object = function[made].dst.map(|dst| dst.id);
    let is_it = |value: ValueId| Some(sources.of(value)) == object;
    let (mut names, mut accesses) = (indexmap::IndexSet::<ValueId>::from_iter(object), Vec::new());
    let mut next = 0;
    while let Some(&name) = names.get_index(next) {
        for &site in defs.uses(name) {
            match (&function[site].op, function[site].dst, targets.get(site)) {
                (Op::Copy { .. } | Op::Phi { .. }, Some(dst), _) if is_it(dst.id) => _ = names.insert(dst.id),
                (Op::FieldGet { field, .. }, ..) => accesses.push((site, field)),
                (Op::FieldSet { field, value, .. }, ..) if !is_it(value.id) => accesses.push((site, field)),
                (Op::KeepAlive { .. } | Op::ReleaseStrong { .. }, ..) => {}
                (Op::Call { args, .. }, _, Some(Target::Method { dispatch, .. }))
                    if {
                        // A method of a static box is not given the object.
                        let method = dispatch.overrides.get(class);
                        let passed = &args[usize::from(method.is_some_and(|it| it.drops_repeat))..];
                        method.map_or(dispatch.is_birth(), |it| !it.takes_receiver)
                            && !passed.iter().any(|argument| is_it(argument.id))
                    } => {}
                _ => return None,
            }
        }
        next += 1;
    }
    Some(accesses)
}

/// The stores into a box of this function's making that the same block repeats before anything could look.
fn overwritten(sources: &Sources<'_>) -> FxHashSet<Site> {
    let Analysis { function, targets, .. } = sources.analysis;
    let is_own_box = |object| {
        let made = sources.definition(object).and_then(|(made, _)| targets.get(made));
        matches!(made, Some(Target::New(NewObject::User(_))))
    };
    let (mut overwritten, mut later) = (FxHashSet::default(), FxHashSet::default());
    for (site, inst) in function.block_indices().flat_map(|block| function.insts_in(block).rev()) {
        if let Op::FieldSet { object, field, .. } = &inst.op {
            if is_own_box(object.id) && !later.insert((sources.of(object.id), field)) {
                overwritten.insert(site);
            }
        } else if !matches!(inst.op.effect(), Effect::Inert | Effect::Computes) && !later.is_empty() {
            later = FxHashSet::default();
        }
    }
    overwritten
}
