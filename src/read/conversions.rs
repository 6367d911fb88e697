//! Makes explicit in each comparison what its function and its module only imply.

use std::sync::Arc;

use super::fields::{self, Fields, Read};
use super::keys;
use crate::mir::{Callee, Converts, Function, Op};

/// The families of the kernel's externs that take a container as a number.
const CONTAINER_EXTERNS: [&str; 4] = ["nyash.array.", "nyash.map.", "nyash.any.", "nyash.runtime_data."];

/// Reads what a comparison of JSON converts. `is_untyped` says that its function has no `value_types`.
pub(super) fn read(inst: Fields<'_>, op: &mut Op, is_untyped: bool) -> Read<()> {
    if let Op::Compare { op, exact: None, converts, .. } = op {
        *converts = Converts {
            bools: inst.optional(keys::BOOLS_AS_INTEGERS, fields::boolean)?.unwrap_or(is_untyped),
            handles: inst.optional(keys::OBJECTS_AS_HANDLES, fields::boolean)? == Some(true) && op.orders(),
        };
    }
    Ok(())
}

/// Whether it is written for compiled code alone, in which a container is a positive number.
pub fn uses_handles(function: &Function) -> bool {
    function.insts().any(|(_, inst)| {
        matches!(&inst.op, Op::Call { callee: Callee::Extern(name) | Callee::Global(name), .. }
            if CONTAINER_EXTERNS.iter().any(|family| name.node.starts_with(family)))
    })
}

/// For every function of a module in which one `uses_handles`, since any may test `handle <= 0`.
pub fn order_objects_as_handles(function: &mut Arc<Function>) {
    for inst in Arc::make_mut(function).blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Op::Compare { op, exact: None, converts, .. } = &mut inst.op {
            converts.handles = op.orders();
        }
    }
}
