//! The two functions of a proof, as they are compared.

use std::sync::Arc;

use super::module::Module;
use crate::analysis::Analysis;
use crate::mir::{Constant, Function, Op};

/// What to do about JSON without `value_types`, in which `true` is written as 1, when the reference is a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bools {
    /// A comparison tells a bool from an integer, as the VM's does.
    Exact,
    /// The reference's are made integers too, so that this alone is no difference.
    AsIntegers,
}

pub struct Sides<'a> {
    pub module: &'a Module<'a>,
    /// That of the reference in its module.
    pub position: usize,
    pub bools: Bools,
    changed_reference: Option<Analysis>,
    /// As it would be among the reference's functions.
    compiled: Analysis,
}

impl<'a> Sides<'a> {
    pub fn new(module: &'a Module<'a>, position: usize, compiled: &Arc<Function>, bools: Bools) -> Self {
        let analysed = |function| Analysis::new(function, module.index);
        let (mut changed_reference, mut compiled) = (None, Arc::clone(compiled));
        if bools == Bools::AsIntegers {
            changed_reference = Some(analysed(with_bools(&module.functions[position].function, bools)));
        } else if module.hides_bools(&compiled) {
            compiled = with_bools(&compiled, bools);
        }
        Self { module, position, bools, changed_reference, compiled: analysed(compiled) }
    }

    /// The reference, and the compiled function.
    pub fn analyses(&self) -> [&Analysis; 2] {
        [self.changed_reference.as_ref().unwrap_or(self.module.functions[self.position]), &self.compiled]
    }
}

fn with_bools(function: &Function, bools: Bools) -> Arc<Function> {
    let (mut function, are_integers) = (function.clone(), bools == Bools::AsIntegers);
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Op::Compare { exact: None, converts, .. } = &mut inst.op {
            converts.bools = are_integers;
        } else if let (&Op::Const(Constant::Bool(truth)), true) = (&inst.op, are_integers) {
            inst.op = Op::Const(Constant::Integer(truth.into()));
        }
    }
    Arc::new(function)
}
