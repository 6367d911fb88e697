//! A call passes too many arguments, or omits one that the callee reads.

use super::Context;
use crate::analysis::{Signature, Target};
use crate::diagnostic::wording::{abridged, counted};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Callee, Op, Operand, Printable, Site};

pub fn check(cx: &mut Context<'_>) {
    let analysis = cx.analysis;
    for (site, target) in analysis.targets.iter() {
        let Op::Call { callee, args, .. } = &cx.function[site].op else { continue };
        match target {
            _ if !cx.is_live(site) => {}
            Target::Function(signature) => against_function(cx, site, callee, signature, args.len()),
            Target::Method { dispatch, .. } => {
                let Some((receiver, args)) = Target::split_receiver(callee, args) else { continue };
                let class = analysis.kind(receiver.id).class.as_ref();
                if let Some(method) = class.and_then(|class| dispatch.overrides.get(class)) {
                    against_function(
                        cx,
                        site,
                        callee,
                        &method.callee,
                        method.arguments(receiver, args).len(),
                    );
                }
            }
            Target::Builtin(builtin) => against_count(cx, site, callee, builtin.arity(), args),
            Target::Runtime { symbol, .. } => against_count(cx, site, callee, symbol.params.len(), args),
            Target::New(_)
            | Target::Library { .. }
            | Target::Table(_)
            | Target::Type(_)
            | Target::Unknown(_)
            | Target::Conversion(_)
            | Target::ExactField(..)
            | Target::Indirect => {}
        }
    }
}

fn against_function(cx: &mut Context<'_>, site: Site, callee: &Callee, signature: &Signature, passed: usize) {
    let omitted = signature.reads.iter().skip(passed).position(|&is_read| is_read);
    if omitted.is_none() && passed <= signature.param_count() {
        return;
    }
    let mut fault = mismatch(cx, site, callee, &signature.name, signature.param_count(), passed);
    if let Some(offset) = omitted {
        fault = fault.note(format!("it reads parameter {}, which will be null", passed + offset + 1));
        if signature.takes_receiver() && !matches!(callee, Callee::Method { receiver: Some(_), .. }) {
            fault =
                fault.help("its first parameter is the receiver `me`, which this call seems to leave out");
        }
    }
    cx.report(fault);
}

fn against_count(cx: &mut Context<'_>, site: Site, callee: &Callee, arity: usize, args: &[Operand]) {
    if args.len() != arity {
        let fault = mismatch(
            cx,
            site,
            callee,
            callee.name().map_or("the callee", |name| &name.node),
            arity,
            args.len(),
        );
        cx.report(fault);
    }
}

fn mismatch(
    cx: &Context<'_>,
    site: Site,
    callee: &Callee,
    name: &str,
    takes: usize,
    passed: usize,
) -> Diagnostic {
    let span = callee.name().map_or(cx.function[site].op_span, |name| name.span);
    let message = format!(
        "`{}` takes {}, but is given {passed}",
        abridged(Printable(name)),
        counted(takes, "argument")
    );
    let fault = cx.fault(Code::ArityMismatch, site, span, message);
    if passed > takes { fault.note("the extra arguments are dropped") } else { fault }
}
