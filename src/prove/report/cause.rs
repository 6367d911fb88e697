//! The cause of a difference: the statement whose effect is lost, and the wiring that loses it.

use super::Subject;
use crate::analysis::Fold;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic, NoteKind};
use crate::mir::{Op, Site};
use crate::prove::mend::Mend;
use crate::run::explain::{Account, Lead, Miswiring};

/// What a run suggests gives way to what a mend shows.
pub fn correct(subject: &Subject<'_>, account: &mut Account, Mend { suspect, .. }: Mend) {
    let (function, Account { lead, diagnostic, .. }) = (&*subject.compiled.function, &mut *account);
    if lead.miswiring == Miswiring::NoPhi {
        lead.miswiring = Miswiring::Stale;
    }
    if (diagnostic.place.site, diagnostic.span) == (Some(suspect.site), suspect.operand.span) {
        return;
    }
    if lead.variable.is_none() && !lead.suspects.iter().take(lead.carriers).any(|&it| it == suspect) {
        (lead.miswiring, lead.values) = (Miswiring::Operand, None);
    }
    let found = Diagnostic::new(Code::Miscompiled, suspect.operand.span, "");
    *diagnostic = found.at(function, suspect.site).about(suspect.operand.id);
    if let Some(from) = suspect.from {
        diagnostic.path = [from, suspect.site.block].map(|block| function[block].label.id).into();
    }
    account.function = subject.position;
}

pub fn explained(subject: &Subject<'_>, Account { diagnostic: mut found, lead, .. }: Account) -> Diagnostic {
    let variable =
        lead.variable.as_ref().map_or("the value".to_owned(), |name| format!("`{}`", abridged(name)));
    let words = Words { subject, lead: &lead, fold: Fold::new(subject.compiled, |_| false), variable };
    // The run's advice names copies, which the listing does not show.
    let evidence =
        std::mem::take(&mut found.notes).into_iter().filter(|note| note.kind == NoteKind::Evidence);
    let (cause, listing) = (words.cause(&found), words.listing(&found));
    found = found.note(cause).listing(listing);
    found.notes.extend(evidence);
    if let Some(site) = found.place.site.filter(|&site| words.fold.shows(site)) {
        found.label = format!("{}: `{}`", subject.compiled.function[site.block].label, words.folded(site));
    }
    let (site, label) = match words.label() {
        Some(label) => (words.own(Some(lead.wanted)), label),
        None => {
            (found.place.site.and_then(|site| subject.partner(site)), "the MIR goes wrong here".to_owned())
        }
    };
    subject.placed(found, site, label)
}

struct Words<'a> {
    subject: &'a Subject<'a>,
    lead: &'a Lead,
    fold: Fold<'a>,
    /// In backquotes, or else `the value`.
    variable: String,
}

impl Words<'_> {
    fn folded(&self, site: Site) -> String {
        abridged(self.fold.line(site).text)
    }

    /// The instruction, if it is in this function and not in a callee.
    fn own(&self, place: Option<(usize, Site)>) -> Option<Site> {
        place.filter(|&(function, _)| function == self.subject.position).map(|(_, site)| site)
    }

    fn cause(&self, found: &Diagnostic) -> String {
        let Self { subject, lead, variable, .. } = self;
        let old =
            if lead.variable.is_some() { format!("the old {variable}") } else { "the old value".to_owned() };
        let header = lead.header.map(|header| subject.compiled.function[header].label);
        let reader = found
            .path
            .first()
            .map_or("the MIR reads".to_owned(), |from| format!("on the edge from {from}, a PHI takes"));
        let should = lead
            .values
            .as_ref()
            .map_or(String::new(), |[_, wanted]| format!("{variable} should be {wanted}, but "));
        match (lead.miswiring, header) {
            (Miswiring::NoPhi, Some(header)) => {
                format!(
                    "the loop at {header} has no PHI for {variable}, so the value from before the loop stays"
                )
            }
            (Miswiring::Reset, _) => format!("{should}{reader} the value from before the loop"),
            (Miswiring::StaleAfterLoop, Some(header)) => {
                format!(
                    "the code after the loop reads the PHI of its header, {header}, which still has {old}"
                )
            }
            (
                Miswiring::NoPhi | Miswiring::StaleAfterLoop | Miswiring::StaleInNextTurn | Miswiring::Stale,
                _,
            ) => {
                format!("{should}{reader} {old}")
            }
            (Miswiring::Foreign | Miswiring::Operand, _) => format!("{should}{reader} another value"),
            (Miswiring::Frozen, _) => {
                format!("{should}the MIR has read it before it changed, and does not read it again")
            }
            (Miswiring::Extra, _) => format!("{should}the MIR changes it once more"),
            (Miswiring::Sunk, _) => format!("{should}the MIR changes it only after the loop"),
            (Miswiring::Computed, _) => format!("{should}the MIR computes something else"),
            (Miswiring::Path, _) => found.message.clone(),
        }
    }

    /// Where the wrong value is from, where the right one was, and what takes the wrong one.
    fn listing(&self, found: &Diagnostic) -> Vec<String> {
        let Some([got, wanted]) = &self.lead.values else { return Vec::new() };
        let taken =
            found.path.first().map_or(format!("reads {got}"), |from| format!("takes {got} from {from}"));
        let (wrong, right) = (self.own(self.lead.wrong), self.own(self.lead.right));
        let reader = found.place.site.filter(|&site| ![wrong, right].contains(&Some(site)));
        let lines = [(wrong, format!("is {got}")), (right, format!("is {wanted}")), (reader, taken)];
        let lines = lines.into_iter().filter_map(|(site, remark)| {
            let site = site.filter(|&site| self.fold.shows(site))?;
            Some((
                format!("{}: {}", self.subject.compiled.function[site.block].label, self.folded(site)),
                remark,
            ))
        });
        let lines: Vec<_> = lines.collect();
        let width = lines.iter().map(|(line, _)| line.chars().count()).max().unwrap_or(0);
        lines.iter().map(|(line, remark)| format!("{line:width$}  ; {remark}")).collect()
    }

    /// What to say at the reference's statement, unless the fault is something that only the MIR does.
    fn label(&self) -> Option<String> {
        let Self { subject, lead, variable, .. } = self;
        let wanted = self.own(Some(lead.wanted))?;
        let mut jumps = lead.jumps.iter().filter_map(|&jump| subject.text_of(jump));
        let lost = match jumps.find(|&jump| jump == "break" || jump == "continue") {
            Some(jump) if lead.miswiring != Miswiring::Reset => format!("is lost at the `{jump}`"),
            Some(_) | None => "is lost".to_owned(),
        };
        Some(match lead.miswiring {
            Miswiring::Path => {
                let inst = subject.reference.function[wanted.block].insts.get(wanted.position as usize)?;
                let is_deed = matches!(inst.op, Op::Call { .. } | Op::FieldSet { .. });
                return is_deed.then(|| "the MIR does not do this here".to_owned());
            }
            Miswiring::Operand => return None,
            _ if lead.variable.is_none() => "the MIR has another value for this".to_owned(),
            Miswiring::NoPhi => format!("this update of {variable} is lost"),
            Miswiring::Reset | Miswiring::StaleAfterLoop | Miswiring::StaleInNextTurn | Miswiring::Stale => {
                format!("this update of {variable} {lost}")
            }
            Miswiring::Foreign => format!("{variable} should still have this value"),
            Miswiring::Frozen => format!("this update of {variable} is not seen by the next turn"),
            Miswiring::Extra => format!("after this, the MIR changes {variable} once more"),
            Miswiring::Sunk => format!("this update of {variable} is made after the loop"),
            Miswiring::Computed => format!("the MIR computes {variable} differently"),
        })
    }
}
