//! `textDocument/codeAction`: quick fixes, and the repairs of a whole function or file.

use tower_lsp::ls_types as lsp;

use crate::diagnostic::wording::{abridged, counted};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::FunctionEntry;
use crate::mir::{Printable, Span};
use crate::repair::{self, Policy, TextEdit};
use crate::server::abilities::Abilities;
use crate::server::protocol::APPLY_EDIT;
use crate::server::request::Request;

const FIX_ALL: lsp::CodeActionKind = lsp::CodeActionKind::new("source.fixAll.nyllvm");

/// A selection that covers many faults would give a menu that nobody reads.
const MAX_FAULTS: usize = 8;
/// Beside the token of a fault, the menu is a guess at which fault is meant.
const MAX_NEARBY_FAULTS: usize = 3;

pub fn capability(abilities: Abilities) -> lsp::CodeActionProviderCapability {
    if !abilities.code_action_literals {
        return true.into();
    }
    lsp::CodeActionProviderCapability::Options(lsp::CodeActionOptions {
        code_action_kinds: Some(vec![lsp::CodeActionKind::QUICKFIX, FIX_ALL]),
        ..lsp::CodeActionOptions::default()
    })
}

pub fn code_actions(request: &Request, params: &lsp::CodeActionParams) -> Option<lsp::CodeActionResponse> {
    let abilities = request.abilities();
    let is_editable = request.snapshot.root.syntax.why_not_editable().is_none();
    if !is_editable || !abilities.code_action_literals && !abilities.apply_edit {
        return Some(Vec::new());
    }
    let is_asked_for = |kind: &lsp::CodeActionKind| {
        let is_within = |wanted: &lsp::CodeActionKind| {
            let rest = kind.as_str().strip_prefix(wanted.as_str());
            wanted.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        params.context.only.as_ref().map(|kinds| kinds.iter().any(is_within))
    };
    let faults = match is_asked_for(&lsp::CodeActionKind::QUICKFIX) {
        Some(false) => Vec::new(),
        _ => selected_faults(request, params),
    };
    // Editors ask at every move of the cursor, so away from a fault there must be no work.
    let wants_fix_all = is_asked_for(&FIX_ALL).unwrap_or(!faults.is_empty());
    if faults.is_empty() && !wants_fix_all {
        return Some(Vec::new());
    }

    let actions = Actions { request, file: request.snapshot.as_str() };
    let mut found = Vec::new();
    for (entry, fault) in faults.iter().take_while(|_| !request.is_cancelled()) {
        actions.add_quick_fixes(&mut found, entry, fault);
    }
    found.extend(faults.first().and_then(|(entry, _)| actions.repair_function(entry)));
    found.extend(wants_fix_all.then(|| actions.fix_all()).flatten());
    let send = if abilities.code_action_literals { lsp::CodeActionOrCommand::CodeAction } else { as_command };
    Some(found.into_iter().map(send).collect())
}

/// The faults at the cursor or named by the client, or else those of the instruction around the cursor.
fn selected_faults<'a>(
    request: &'a Request,
    params: &lsp::CodeActionParams,
) -> Vec<(&'a FunctionEntry, &'a Diagnostic)> {
    let selection = request.positions().span(params.range);
    let named = params.context.diagnostics.iter().take(MAX_FAULTS);
    let named: Vec<_> = named.map(|diagnostic| request.positions().span(diagnostic.range)).collect();
    let touches = |span: Span| span.start <= selection.end && selection.start <= span.end;
    let mut found = Vec::new();
    for entry in request.snapshot.functions.iter().filter(|entry| !entry.is_stale) {
        let misspelt = entry.read_faults().iter().filter(|fault| fault.code == Code::UnknownOp);
        for fault in misspelt.chain(entry.unit.written.diagnostics.iter().filter(|fault| fault.is_error())) {
            let token = fault.span.shifted(entry.span.start);
            let inst =
                fault.place.site.map_or(token, |site| entry.function()[site].span.shifted(entry.span.start));
            let is_at_token = touches(token) || named.contains(&token);
            found.extend((is_at_token || touches(inst)).then_some((!is_at_token, entry, fault)));
        }
    }
    let is_any_at_token = found.iter().any(|&(is_further, ..)| !is_further);
    found.retain(|&(is_further, ..)| is_further != is_any_at_token);
    found.truncate(if is_any_at_token { MAX_FAULTS } else { MAX_NEARBY_FAULTS });
    found.into_iter().map(|(_, entry, fault)| (entry, fault)).collect()
}

/// A client that predates code actions takes only commands.
fn as_command(action: lsp::CodeAction) -> lsp::CodeActionOrCommand {
    lsp::Command::new(action.title, APPLY_EDIT.to_owned(), Some(vec![serde_json::json!(action.edit)])).into()
}

struct Actions<'a> {
    request: &'a Request,
    file: &'a str,
}

impl Actions<'_> {
    fn add_quick_fixes(&self, found: &mut Vec<lsp::CodeAction>, entry: &FunctionEntry, fault: &Diagnostic) {
        // Under `lenient` the client knows the fault as a warning.
        let published = entry
            .unit
            .diagnostics()
            .iter()
            .find(|shown| (shown.code, shown.span) == (fault.code, fault.span));
        let published = self
            .request
            .document
            .options
            .levels
            .apply(published.unwrap_or(fault).clone().shifted(entry.span.start));
        let published = published.map(|published| self.request.converter().convert(&published));
        for (rank, fix) in repair::quick_fixes(self.file, entry.subject(), fault).into_iter().enumerate() {
            let action = self.action(fix.title, lsp::CodeActionKind::QUICKFIX, fix.edits);
            // Faults about one value share their fix.
            match found.iter_mut().find(|other| other.title == action.title && other.edit == action.edit) {
                Some(same) => same.diagnostics.get_or_insert_default().extend(published.clone()),
                None => found.push(lsp::CodeAction {
                    diagnostics: Some(Vec::from_iter(published.clone())),
                    // Editors apply a preferred fix without showing it.
                    is_preferred: Some(rank == 0 && (fix.is_safe || fault.code == Code::UnknownOp)),
                    ..action
                }),
            }
        }
    }

    fn repair_function(&self, entry: &FunctionEntry) -> Option<lsp::CodeAction> {
        let repairs = Some(entry.unit.repaired()?.repairs.len()).filter(|&repairs| repairs > 1)?;
        let fix = repair::fix_all(self.file, &[entry.subject()], &self.request.snapshot.index, Policy::All);
        let name = abridged(Printable(&entry.function().name.node));
        let title = format!("Repair {} in `{name}`, as `--lenient` would", counted(repairs, "fault"));
        Some(self.action(title, lsp::CodeActionKind::QUICKFIX, fix.edits))
    }

    /// Editors may run this on every save, so it makes only the safe repairs, whatever the mode.
    fn fix_all(&self) -> Option<lsp::CodeAction> {
        let snapshot = &self.request.snapshot;
        let fix = repair::fix_all(self.file, &snapshot.subjects(), &snapshot.index, Policy::Safe);
        (!fix.edits.is_empty())
            .then(|| self.action("Make all safe repairs in this file".to_owned(), FIX_ALL, fix.edits))
    }

    fn action(&self, title: String, kind: lsp::CodeActionKind, edits: Vec<TextEdit>) -> lsp::CodeAction {
        let edit = self.request.workspace_edit(edits);
        lsp::CodeAction { title, kind: Some(kind), edit: Some(edit), ..lsp::CodeAction::default() }
    }
}
