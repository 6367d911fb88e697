//! Gives a module that was read from a dump what a dump does not print, and its source has.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Bond, Pairing, Places};
use crate::mir::{Constant, ExactType, Function, Kinds, Op, TypeHint};
use crate::read::{ReadModule, Syntax};

impl Places {
    /// Classes, static tables, exact integer types, and whole floats. JSON is left as it is.
    pub fn complete(&self, module: &mut ReadModule) {
        if module.syntax != Syntax::Dump {
            return;
        }
        let (ours, theirs) = (Arc::make_mut(&mut module.declarations), &self.reference.declarations);
        ours.classes.extend(theirs.classes.clone());
        ours.tables.extend(theirs.tables.clone());
        ours.exact_fields.extend(theirs.exact_fields.clone());
        for read in &mut module.functions {
            let translated = self.translated(&read.function.name.node).filter(|it| it.refusal.is_none());
            let Some(reference) = translated.map(|translated| &translated.function) else { continue };
            if !read.function.untyped_numbers.is_empty()
                || reference.insts().any(|(_, inst)| exact(&inst.op).is_some())
            {
                complete_function(Arc::make_mut(&mut read.function), reference);
            }
        }
    }
}

fn complete_function(function: &mut Function, reference: &Function) {
    let pairing = Pairing::new(function, reference);
    let is_float = |op: &Op| matches!(op, Op::Const(Constant::Float(_)));
    let floats = reference.insts().filter(|(_, inst)| is_float(&inst.op));
    let floats: FxHashMap<_, _> = floats.filter_map(|(_, inst)| Some((inst.dst?.id, &inst.op))).collect();
    for site in Vec::from_iter(function.insts().map(|(site, _)| site)) {
        let inst = &mut function.blocks[site.block.index()].insts[site.position as usize];
        if let Op::Binary { exact: ours, .. } | Op::Compare { exact: ours, .. } = &mut inst.op {
            let partner = pairing.partner(site).filter(|partner| partner.bond == Bond::Same);
            *ours = partner.and_then(|partner| exact(&reference[partner.site].op));
        } else if let Some(dst) = inst.dst
            && let literal = pairing.literal(dst.id)
            && (literal.is_some() || floats.is_empty())
            && function.untyped_numbers.remove(&dst.id)
            && let Some(&float) = literal.and_then(|literal| floats.get(&literal))
        {
            inst.op = float.clone();
            function.value_types.insert(dst.id, TypeHint::of(Kinds::FLOAT));
        }
    }
}

fn exact(op: &Op) -> Option<ExactType> {
    if let Op::Binary { exact, .. } | Op::Compare { exact, .. } = op { *exact } else { None }
}
