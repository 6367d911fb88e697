//! Reports a witness: what differs, why, and how to see it again.

use super::cause::{correct, explained};
use super::{Subject, replay};
use crate::analysis::Fold;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic};
use crate::prove::mend::{Mend, mend};
use crate::prove::prover::Prover;
use crate::prove::witness::{Difference, Pair, Witness};
use crate::run::explain::{self, Account, Miswiring, Side, Suspect};
use crate::run::interpret::{Contrast, Limits};

const MOST_CARRIERS: usize = 6;

pub fn miscompiled(prover: &Prover<'_>, subject: &Subject<'_>, witness: &Witness) -> (Miswiring, Diagnostic) {
    let function = &*subject.compiled.function;
    let refuted = prover.refuted_sides(subject.position, &subject.compiled.function);
    let (pair, name) = (Pair::new(&refuted), &function.name.node);
    let (inputs, limits) = (witness.input.for_machine(name), Pair::patience(witness.steps));
    let reference_name = subject.reference_name.replace("its ", "the ");
    let sides = [
        Side { program: &pair.compiled, limits, name: "the MIR" },
        Side {
            program: &pair.reference,
            limits: Limits { steps: witness.steps + 1, ..limits },
            name: &reference_name,
        },
    ];
    let mut account = explain::account(sides, &inputs);
    // Where the run has named the lost assignment, all that is left to find is the wire that loses it.
    let suspects = account.as_ref().map_or(&[][..], |Account { lead, .. }| match lead.variable {
        Some(_) => &lead.suspects[..lead.carriers.min(lead.suspects.len()).min(MOST_CARRIERS)],
        None => &lead.suspects,
    });
    let mend = *witness.mend.get_or_init(|| mend(&prover.callees, &refuted, suspects));
    // The function may have moved since that was found.
    let wire = |it: &Suspect| (it.site, it.operand.id, it.from);
    let mend = mend.and_then(|mend| {
        let suspect =
            suspects.iter().find(|it| it.function == subject.position && wire(it) == wire(&mend.suspect))?;
        Some(Mend { suspect: *suspect, ..mend })
    });
    if let (Some(account), Some(mend)) = (&mut account, mend) {
        correct(subject, account, mend);
    }
    let miswiring = account.as_ref().map_or(Miswiring::Path, |account| account.lead.miswiring);
    let mut found = match account {
        Some(account) if account.function == subject.position => explained(subject, account),
        _ => {
            let found = Diagnostic::new(Code::Miscompiled, function.name.span, "").in_function(function);
            subject.placed(found, None, "the MIR of this function does something else".to_owned())
        }
    };
    (found.code, found.message) = (Code::Miscompiled, headline(subject, witness));
    // A function has one verdict, so a baseline needs no more than its name to know it by.
    found.subject = None;
    if let Some(Mend { suspect, value }) = mend {
        let fold = Fold::new(subject.compiled, |_| false);
        let (right, wrong) = (abridged(fold.value(value)), abridged(fold.value(suspect.operand.id)));
        found = found.help(format!("with {right} in place of {wrong} there, the function is proved"));
    }
    found.witness = Some(replay::json(&witness.input).into());
    for (name, result) in &witness.input.stand_ins.results {
        found = found.note(format!("the extern `{}` gives {} here", abridged(name), abridged(result)));
    }
    (
        miswiring,
        found.help("to replay it:").listing(vec![replay::command(subject.command, name, &witness.input)]),
    )
}

fn headline(subject: &Subject<'_>, witness: &Witness) -> String {
    let (call, reference) =
        (replay::call(&subject.compiled.function.name.node, &witness.input), subject.reference_name);
    let [does, should] = match &witness.difference {
        Difference::Values(Contrast { root: 0, path, values: [got, wanted] }) if path.is_empty() => {
            [format!("returns {got}"), wanted.clone()]
        }
        Difference::Values(Contrast { root: 0, path, values: [got, wanted] }) => {
            [format!("returns an object whose `{}` is {got}", abridged(path)), format!("one with {wanted}")]
        }
        Difference::Values(Contrast { root, path, values: [got, wanted] }) => {
            let function = &subject.reference.function;
            let parameter = function.params[root - 1].id;
            let name = function.variables.get(&parameter).map_or(parameter.to_string(), abridged);
            [format!("leaves {got} in `{name}{}`", abridged(path)), wanted.clone()]
        }
        Difference::Deeds([does, should])
        | Difference::Stop { deeds: [does, should], .. }
        | Difference::Endless([does, should]) => {
            let same_verb = should.strip_prefix("prints ").filter(|_| does.starts_with("prints "));
            [does.clone(), same_verb.unwrap_or(should).to_owned()]
        }
    };
    format!("`{call}` {does}, and {reference} {should}")
}
