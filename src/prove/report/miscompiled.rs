//! Explains a witness: what differs, the statement whose effect is lost, and the wiring that loses it.

use super::{Subject, replay};
use crate::analysis::Fold;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic, NoteKind};
use crate::mir::{Op, Site};
use crate::prove::mend::{Mend, mend};
use crate::prove::prover::Prover;
use crate::prove::witness::{Difference, Pair, Witness};
use crate::run::explain::{self, Account, Lead, Miswiring, Side};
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
    if let (Some(account), Some(mend)) = (&mut account, mend) {
        correct(subject, account, mend);
    }
    let miswiring = account.as_ref().map_or(Miswiring::Path, |account| account.lead.miswiring);
    let mut found = match account {
        Some(account) if account.function == subject.position => explained(subject, account),
        _ => {
            let found = Diagnostic::new(Code::Miscompiled, function.name.span, "").in_function(function);
            moved(subject, found, None, "the MIR of this function does something else".to_owned())
        }
    };
    (found.code, found.message) = (Code::Miscompiled, headline(subject, witness));
    // A function has one verdict, so a baseline needs no more than its name to know it by.
    found.subject = None;
    if let Some(Mend { suspect, value }) = mend {
        let fold = Fold::new(subject.compiled, |_| false);
        let (right, wrong) = (abridged(fold.value(value)), abridged(fold.value(suspect.operand.id)));
        found.notes.retain(|note| note.kind != NoteKind::Help);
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

/// What a run suggests gives way to what a mend shows.
fn correct(subject: &Subject<'_>, account: &mut Account, Mend { suspect, .. }: Mend) {
    let (function, Account { lead, diagnostic, .. }) = (&*subject.compiled.function, &mut *account);
    if lead.miswiring == Miswiring::NoPhi {
        lead.miswiring = Miswiring::Stale;
    }
    if (diagnostic.place.site, diagnostic.span) == (Some(suspect.site), suspect.operand.span) {
        return;
    }
    let is_computation = matches!(lead.miswiring, Miswiring::Computed | Miswiring::Extra | Miswiring::Sunk);
    if is_computation || !lead.suspects.iter().take(lead.carriers).any(|&it| it == suspect) {
        (lead.miswiring, lead.variable, lead.values) = (Miswiring::Operand, None, None);
    }
    let edge = suspect.from.map(|from| function[from].label.id);
    let message = match edge {
        Some(from) => format!("the PHI takes the wrong value on the edge from {from}"),
        None => format!("`{}` reads the wrong value", abridged(&function[suspect.site])),
    };
    *diagnostic = Diagnostic::new(Code::Miscompiled, suspect.operand.span, message);
    *diagnostic = diagnostic.clone().at(function, suspect.site).about(suspect.operand.id);
    diagnostic.path.extend(edge.into_iter().flat_map(|from| [from, function[suspect.site.block].label.id]));
    account.function = subject.position;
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

fn explained(subject: &Subject<'_>, Account { mut diagnostic, lead, .. }: Account) -> Diagnostic {
    let function = &*subject.compiled.function;
    let (site, fold) = (diagnostic.place.site, Fold::new(subject.compiled, |_| false));
    let line = |site: Site| format!("{}: {}", function[site.block].label, abridged(fold.line(site).text));
    let own = |place: Option<(usize, Site)>| place.filter(|it| it.0 == subject.position).map(|it| it.1);
    let variable =
        lead.variable.as_ref().map_or("the value".to_owned(), |name| format!("`{}`", abridged(name)));

    let mut lines: Vec<(Site, String)> = Vec::new();
    if let Some([got, wanted]) = &lead.values {
        lines.extend(own(lead.wrong).map(|wrong| (wrong, format!("is {got}"))));
        lines.extend(
            own(lead.right).filter(|&right| fold.shows(right)).map(|right| (right, format!("is {wanted}"))),
        );
        let edge = diagnostic.path.first().map(|from| format!("takes {got} from {from}"));
        lines.extend(
            site.filter(|&site| fold.shows(site)).map(|site| (site, edge.unwrap_or(format!("reads {got}")))),
        );
        lines.dedup_by_key(|(site, _)| *site);
    }
    let width = lines.iter().map(|&(site, _)| line(site).chars().count()).max().unwrap_or(0);
    let listing = lines.iter().map(|(site, remark)| format!("{:width$}  ; {remark}", line(*site))).collect();

    let later_notes = std::mem::take(&mut diagnostic.notes);
    let cause = cause(subject, &lead, &variable, &diagnostic);
    let mut found = diagnostic.note(cause).listing(listing);
    found.notes.extend(later_notes);
    if let Some(site) = site.filter(|&site| fold.shows(site)) {
        found.label = format!("{}: `{}`", function[site.block].label, abridged(fold.line(site).text));
    }
    match label(subject, &lead, &variable) {
        Some(label) => moved(subject, found, own(Some(lead.wanted)), label),
        // What the MIR does in excess is at the statement that its instruction comes from.
        None => found,
    }
}

fn cause(subject: &Subject<'_>, lead: &Lead, variable: &str, found: &Diagnostic) -> String {
    let old =
        if lead.variable.is_some() { format!("the old {variable}") } else { "the old value".to_owned() };
    let header = lead.header.map(|header| subject.compiled.function[header].label);
    match (lead.miswiring, header, found.path.first()) {
        (Miswiring::NoPhi, Some(header), _) => {
            format!(
                "the loop at {header} has no PHI for {variable}, which so keeps the value from before the loop"
            )
        }
        (Miswiring::StaleAfterLoop, Some(header), _) => {
            format!("the code after the loop reads the PHI of its header, {header}, which still has {old}")
        }
        (Miswiring::StaleInNextTurn, Some(header), Some(from)) => {
            format!("the back edge from {from} gives the PHI of the header, {header}, {old}")
        }
        _ => found.message.clone(),
    }
}

/// What to say at the reference's statement, unless the fault is something that only the MIR does.
fn label(subject: &Subject<'_>, lead: &Lead, variable: &str) -> Option<String> {
    let jump = lead
        .jumps
        .iter()
        .filter_map(|&jump| subject.text_of(jump))
        .find(|&it| it == "break" || it == "continue");
    let is_assignment = lead.variable.is_some() && lead.wanted.0 == subject.position;
    Some(match lead.miswiring {
        Miswiring::Path => {
            let (function, site) = lead.wanted;
            let wanted = || subject.reference.function[site.block].insts.get(site.position as usize);
            let is_deed =
                function == subject.position && matches!(wanted()?.op, Op::Call { .. } | Op::FieldSet { .. });
            return is_deed.then(|| "the MIR does not do this here".to_owned());
        }
        Miswiring::Extra | Miswiring::Operand => return None,
        _ if !is_assignment => "the MIR has another value for this".to_owned(),
        Miswiring::NoPhi => format!("this update of {variable} is lost"),
        Miswiring::StaleAfterLoop | Miswiring::StaleInNextTurn | Miswiring::Stale => match jump {
            Some(jump) => format!("this update of {variable} is lost at the `{jump}`"),
            None => format!("this update of {variable} is lost"),
        },
        Miswiring::Foreign => format!("{variable} should still have this value"),
        Miswiring::Frozen => format!("this update of {variable} is not seen by the next turn"),
        Miswiring::Sunk => format!("this update of {variable} is made after the loop"),
        Miswiring::Computed => format!("the MIR computes {variable} differently"),
    })
}

fn moved(subject: &Subject<'_>, found: Diagnostic, site: Option<Site>, label: String) -> Diagnostic {
    match subject.in_source(site) {
        Some(at) => found.moved_to(at, label),
        None => found,
    }
}
