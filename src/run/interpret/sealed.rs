//! A run that is cut off from the machine that it is on, so that it can be made on any input, and is the same everywhere.

use std::collections::BTreeMap;

use super::argument::Argument;
use super::stop::{Cause, Fallible};
use crate::analysis::builtins::{Builtin, Constructor, Function};
use crate::analysis::{NewObject, Target};
use crate::mir::Op;

/// What stands in for the world. There are no files, no input and no clock.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct StandIns {
    /// The environment. A variable whose value is no string is not set.
    pub variables: BTreeMap<String, Argument>,
    /// What each extern of a library gives. One that is not listed gives 0.
    pub results: BTreeMap<String, Argument>,
}

/// Whether the result is one that a sealed run is given, and that another run could be given otherwise.
pub(super) fn asks_outside(op: &Op, target: Option<&Target>) -> Fallible<bool> {
    let builtin = match target {
        Some(&Target::Builtin(builtin)) => Some(builtin),
        Some(&Target::New(NewObject::Builtin(constructor))) => Some(Builtin::New(constructor)),
        _ => None,
    };
    let is_refused = matches!(
        builtin,
        Some(
            Builtin::New(Constructor::File)
                | Builtin::Function(Function::ReadLine | Function::NowMs | Function::FutureDelay)
        )
    );
    // When a weak reference expires is not the same for a source as for what a compiler rightly makes of it.
    if is_refused || matches!(op, Op::WeakNew { .. }) {
        return Err(
            Cause::NeedsRuntime("files, input, clock or weak references in this run".to_owned()).into()
        );
    }
    Ok(matches!(builtin, Some(Builtin::Function(Function::EnvGet | Function::Argv)))
        || matches!(target, Some(Target::Library { .. }))
        || matches!(op, Op::Load { .. } | Op::Store { .. }))
}
