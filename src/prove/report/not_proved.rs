//! Says where a proof has stuck.

use super::Subject;
use crate::analysis::Fold;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Op, Site};
use crate::prove::obstacle::{Obstacle, Side};

/// The reason in one line, and the hint.
pub fn not_proved(subject: &Subject<'_>, obstacle: &Obstacle) -> (String, Diagnostic) {
    let Subject { reference, compiled, reference_name, .. } = *subject;
    let folded = |analysis, site| abridged(Fold::new(analysis, |_| false).line(site).text);
    let quoted = |site: Site| subject.text_of(site).map_or_else(|| folded(reference, site), abridged);
    let named = |side| if side == Side::Compiled { "the MIR" } else { reference_name };
    let (reason, place) = match *obstacle {
        Obstacle::Invalid(side) => (format!("{} has errors", named(side)), None),
        Obstacle::HiddenBools => ("the MIR has no `value_types`, so its bools are integers".to_owned(), None),
        Obstacle::Budget => ("the proof ran out of steps".to_owned(), None),
        Obstacle::Unsupported(side, site, what) => {
            (format!("{} has a {what}, which proofs do not cover", named(side)), Some((side, site)))
        }
        Obstacle::Declaration(site, ref name) => (
            format!("`{}` is not declared as in {reference_name}", abridged(name)),
            Some((Side::Compiled, site)),
        ),
        Obstacle::Loop(site) => {
            let header = reference.function[site.block].label;
            let which =
                if subject.source.is_some() { "a loop".to_owned() } else { format!("the loop at {header}") };
            let test = reference.branch(site.block).map_or(site, |(test, ..)| test);
            (
                format!("{which} of {reference_name} has no counterpart in the MIR"),
                Some((Side::Reference, test)),
            )
        }
        Obstacle::Variable(phi) => {
            let value = reference.function[phi].dst.map(|dst| dst.id);
            let variable = value.and_then(|value| reference.function.variables.get(&value));
            let name = variable.map_or_else(|| folded(reference, phi), abridged);
            (format!("`{name}` has no counterpart in the MIR's loop"), Some((Side::Reference, phi)))
        }
        Obstacle::Event(site) if matches!(reference.function[site].op, Op::Return { .. }) => {
            ("the results could not be shown to be equal".to_owned(), Some((Side::Reference, site)))
        }
        Obstacle::Event(site) => {
            (format!("`{}` has no counterpart in the MIR", quoted(site)), Some((Side::Reference, site)))
        }
        Obstacle::MayStop(site) => {
            let inst = folded(compiled, site);
            let reason = format!(
                "the MIR evaluates `{inst}` where {reference_name} may not, and stops if the operands do not fit"
            );
            (reason, Some((Side::Compiled, site)))
        }
    };
    let function = &*compiled.function;
    let message = format!("`{}` is not proved: {reason}", abridged(&function.name.node));
    let found = match place {
        Some((Side::Compiled, site)) => Diagnostic::at_or_near(Code::NotProved, function, site, message),
        Some((Side::Reference, _)) | None => {
            Diagnostic::new(Code::NotProved, function.name.span, message).in_function(function)
        }
    };
    let site = place
        .and_then(|(side, site)| if side == Side::Reference { Some(site) } else { subject.partner(site) });
    let found = subject.placed(found, site, site.map_or("", |_| "the proof sticks here").to_owned());
    (reason, Diagnostic { subject: None, ..found })
}
