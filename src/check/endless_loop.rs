//! Some way round a loop changes nothing that decides whether it goes round again.

use super::Context;
use crate::analysis::endless::{self, Calls, Way};
use crate::analysis::{Sources, Wiring};
use crate::diagnostic::wording::{MAX_LISTED, abridged};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Op, Site};

pub fn check(cx: &mut Context<'_>, sources: &Sources<'_>) {
    for way in endless::ways(sources, Calls::Move) {
        let exits = || way.tests.iter().filter(|test| test.is_exit);
        let mut variables: Vec<_> =
            exits().flat_map(|test| endless::variables_read(cx.analysis, way.header(), test.cond)).collect();
        // A PHI that other ways do change is a counter. One that none does may be just a bound.
        variables.sort_by_key(|&phi| cx.function[phi].dst.is_some_and(|dst| sources.of(dst.id) != dst.id));
        let fault = variables.iter().find_map(|&phi| stuck_variable(cx, sources, &way, phi));
        let Some(mut fault) = fault.or_else(|| frozen_operand(cx, sources, &way, exits().next()?.site))
        else {
            continue;
        };
        for test in way.tests.iter().take(MAX_LISTED) {
            let Some((site, _)) = cx.analysis.definition(cx.analysis.defs.origin(test.cond)) else {
                continue;
            };
            let what = if test.is_exit { "the exit test" } else { "the test" };
            let message = format!("{what} `{}` stays {}", abridged(&cx.function[site]), test.outcome);
            fault = fault.related(cx.function[site].op_span, message);
        }
        cx.report(with_way(cx, fault, &way));
    }
}

fn stuck_variable(cx: &Context<'_>, sources: &Sources<'_>, way: &Way, phi: Site) -> Option<Diagnostic> {
    let (header, dst) = (cx.label(way.header()), cx.function[phi].dst?);
    let (merge, input) = way.follow(sources, phi, || Some(())).ok()?;
    let Op::Phi { inputs, .. } = &cx.function[merge].op else { return None };
    let from = inputs.iter().find(|other| other.value == input)?.block;
    let starts = cx.analysis.start_values(phi);
    let fault = if let Some((step, start)) = endless::step_from_start(sources, input.id, &starts) {
        let message = format!(
            "the loop at {header} may never end: its step reads {start}, the first value of {dst}, on every turn"
        );
        cx.fault(Code::EndlessLoop, step, start.span, message)
            .help(format!("read {dst}, the PHI, in place of {start}"))
    } else {
        let what = if sources.are_same(input.id, dst.id) {
            "keeps its value"
        } else {
            "gets the same value each time"
        };
        let message = format!("the loop at {header} may never end: {dst} {what} on the edge from {from}");
        let edge = cx.analysis.cfg.position(from.id)?;
        let wiring = Wiring::new(cx.analysis, phi);
        let update = cx
            .analysis
            .update_on_edge(phi, &wiring, edge)
            .filter(|&update| !sources.are_same(update, input.id));
        cx.fault(Code::EndlessLoop, merge, input.span, message).help(match update {
            Some(update) => format!("take {update}, the update that is available on that edge"),
            None => format!("step {dst} before that edge, and take the result here"),
        })
    };
    let is_elsewhere = fault.place.site != Some(phi);
    let fault = fault.about(dst.id);
    Some(if is_elsewhere {
        fault.related(dst.span, format!("{dst} should move: `{}`", abridged(&cx.function[phi])))
    } else {
        fault
    })
}

/// The exit test reads no PHI of the header at all.
fn frozen_operand(cx: &Context<'_>, sources: &Sources<'_>, way: &Way, exit: Site) -> Option<Diagnostic> {
    let Op::Branch { cond, .. } = cx.function[exit].op else { return None };
    let (site, operand) = match sources.definition(cond.id) {
        Some((site, &Op::Compare { lhs, .. })) if cx.analysis.loops.contains(way.header(), site.block) => {
            (site, lhs)
        }
        _ => (exit, cond),
    };
    let header = cx.label(way.header());
    let message =
        format!("the loop at {header} may never end: its exit test reads {operand}, which no turn changes");
    let help =
        format!("a variable that the loop changes needs a PHI in {header}, and the test must read that");
    Some(cx.fault(Code::EndlessLoop, site, operand.span, message).about(operand.id).help(help))
}

fn with_way(cx: &Context<'_>, mut fault: Diagnostic, way: &Way) -> Diagnostic {
    let round: Vec<_> = way.blocks.iter().copied().chain([way.header()]).collect();
    let mut text = cx.label(way.header()).to_string();
    for step in round.windows(2) {
        let gap = if cx.analysis.cfg.has_edge(step[0], step[1]) { "" } else { "… → " };
        text += &format!(" → {gap}{}", cx.label(step[1]));
    }
    fault.path = round.iter().map(|&block| cx.label(block).id).collect();
    let help = fault.notes.pop();
    fault =
        fault.note(format!("once it has gone round by {}, nothing makes it go another way", abridged(text)));
    fault.notes.extend(help);
    fault
}
