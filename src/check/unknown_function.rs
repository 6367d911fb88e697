//! A call names something that neither the module nor the runtime has.

use rustc_hash::FxHashSet;

use super::Context;
use crate::analysis::{Dispatch, Kind, Target};
use crate::diagnostic::Code;
use crate::diagnostic::wording::{abridged, counted};
use crate::mir::{Kinds, Op, Printable};
use crate::reference::untranslated;

const STOPS: &str = "it compiles, and stops the program with a message if it is reached";
const NO_TABLE: &str = "a dump holds no tables; the program stops with a message if it gets here";

pub fn check(cx: &mut Context<'_>) {
    let analysis = cx.analysis;
    let mut reported = FxHashSet::default();
    for (site, target) in analysis.targets.iter() {
        let inst = &cx.function[site];
        let shown = |name: &str| abridged(Printable(name));
        let (name, message, note) = match (target, &inst.op) {
            (Target::Unknown(name), Op::StaticLoad { .. }) => {
                (name, format!("there is no table `{}` in `static_data_plans`", shown(name)), NO_TABLE)
            }
            (Target::Unknown(name), _) if let Some(message) = untranslated(name) => {
                (name, Printable(&message).to_string(), STOPS)
            }
            (Target::Unknown(name), _) => {
                (name, format!("there is no function `{}` in this module or the runtime", shown(name)), STOPS)
            }
            (Target::Library { name, .. }, _) => (
                name,
                format!("the runtime has no extern `{}`", shown(name)),
                "a library named in `--libs` can supply it; without one, the program stops if it gets here",
            ),
            (Target::Method { dispatch, expected }, Op::Call { callee, args, .. }) => {
                let receiver =
                    Target::split_receiver(callee, args).map(|(receiver, _)| analysis.kind(receiver.id));
                let receiver = receiver.filter(|kind| !kind.set.may_be(cx.guarded_kinds));
                let Some(kind) = receiver.filter(|kind| lacks_method(kind, dispatch, *expected)) else {
                    continue;
                };
                let arguments = counted(dispatch.arity - usize::from(dispatch.repeats_receiver), "argument");
                (
                    &dispatch.name,
                    format!("{kind} has no method `{}` that takes {arguments}", shown(&dispatch.name)),
                    STOPS,
                )
            }
            _ => continue,
        };
        if cx.is_live(site) && reported.insert(name) {
            let span = inst.target_span();
            let fault = cx.fault(Code::UnknownFunction, site, span, message).note(note);
            cx.report(fault);
        }
    }
}

/// Whether the receiver's kind is certain, and nothing answers the call for that kind.
fn lacks_method(receiver: &Kind, dispatch: &Dispatch, expected: Kinds) -> bool {
    receiver.set.tag().is_some()
        && !dispatch.may_be_overridden(receiver)
        && dispatch.result_without_override(receiver, expected).is_empty()
}
