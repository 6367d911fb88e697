//! Moves a diagnostic from the MIR to its statement, and has it speak of variables.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{FunctionPlaces, Places, Spot};
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Diagnostic, FileSpan, Note, NoteKind};
use crate::mir::{Function, Site, Span, ValueId};

/// A token of the MIR, by what it is part of.
struct Token {
    site: Site,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    Reads(ValueId),
    Defines(ValueId),
    Other,
}

impl Places {
    /// `within` is the function that `found` is in, if any, with the offset at which it starts in the MIR.
    pub fn place(&self, within: Option<(&Arc<Function>, u32)>, found: Diagnostic) -> Diagnostic {
        if found.file.is_some() {
            return found;
        }
        let paired = within.and_then(|(function, start)| Some((self.of(function)?, start)));
        let Some((places, start)) = paired else { return self.place_roughly(found, None) };
        let token = |span: Span| Token::at(&places.compiled, span.start.checked_sub(start)?);
        let of_block = || {
            Some(Site { block: *places.compiled.block_positions().get(&found.place.block?)?, position: 0 })
        };
        let main = token(found.span)
            .or_else(|| Some(Token { site: found.place.site.or_else(of_block)?, role: Role::Other }));
        let spot = main.as_ref().and_then(|main| places.spot(main.site));
        let mut found =
            Diagnostic { message: with_variables(&found.message, &places, main.as_ref()), ..found };

        let mut marked = FxHashSet::from_iter(spot.map(|spot| spot.statement));
        let related = found.related.iter().filter(|related| related.file.is_none() && !related.is_edge);
        for token in Vec::from_iter(related.filter_map(|related| token(related.span))) {
            if let Some(Spot { statement, is_exact: true, .. }) = places.spot(token.site)
                && marked.insert(statement)
            {
                let label = token
                    .label(&places)
                    .unwrap_or_else(|| format!("this is `{}`", abridged(&places.compiled[token.site])));
                found = found.related_in_source(statement, label);
            }
        }
        match (main, spot) {
            (Some(main), Some(Spot { statement, is_exact: true, .. })) => {
                found.moved_to(statement, main.label(&places).unwrap_or_default())
            }
            _ => self.place_roughly(found, spot.map(|spot| spot.statement)),
        }
    }

    /// Says how far the place can be trusted.
    fn place_roughly(&self, found: Diagnostic, neighbour: Option<FileSpan>) -> Diagnostic {
        let start = self.program.main().at(Span::default());
        let Some(name) = found.place.function.clone() else { return found.moved_to(start, "") };
        let Some((translated, declaration)) = self.translated(&name).zip(self.declaration(&name)) else {
            return remarked(
                found.moved_to(start, ""),
                format!("`{}` is in no file of the program", abridged(name)),
            );
        };
        if found.place.block.is_none() {
            return found.moved_to(declaration, "");
        }
        let cause = match &translated.refusal {
            Some(refusal) => format!("the function has {}, so its MIR is not paired with it", refusal.cause),
            None => "the source has no counterpart of this instruction".to_owned(),
        };
        let line = || self.lines.as_ref()?.near(&self.program, translated.at, &found);
        let (at, trust) = match (neighbour, neighbour.or_else(line)) {
            (Some(at), _) => (at, "this is the statement of a neighbour"),
            (None, Some(at)) => (at, "this is the compiler's line, which is approximate"),
            (None, None) => (declaration, "no place is known but the function's"),
        };
        remarked(found.moved_to(at, ""), format!("{cause}; {trust}"))
    }
}

impl Token {
    fn at(function: &Function, offset: u32) -> Option<Self> {
        let holds = |span: Span| span.range().contains(&(offset as usize));
        let blocks = function.block_indices().filter(|&block| holds(function[block].span));
        let insts = blocks.flat_map(|block| function.insts_in(block)).filter(|(_, inst)| holds(inst.span));
        let (site, inst) = insts.min_by_key(|(_, inst)| inst.span.range().len())?;
        let mut role = inst.dst.map_or(Role::Other, |dst| Role::Defines(dst.id));
        inst.op.for_each_use(|used| {
            if holds(used.span) {
                role = Role::Reads(used.id);
            }
        });
        Some(Self { site, role })
    }

    /// What its statement does with the variable.
    fn label(&self, places: &FunctionPlaces) -> Option<String> {
        let (site, inst) = (self.site, &places.compiled[self.site]);
        let (variable, verb) = match self.role {
            _ if inst.op.is_phi() || places.is_for_merge(site) => {
                return Some(format!("the values of `{}` meet here", places.variable(inst.dst?.id)?));
            }
            Role::Reads(value) => (places.variable_read(site, value)?, "read"),
            Role::Defines(value) => {
                (places.variable(value)?, if places.assigns(site) { "assigned" } else { "read" })
            }
            Role::Other => return None,
        };
        Some(format!("`{variable}` is {verb} here"))
    }
}

impl FunctionPlaces {
    /// Whether an instruction only feeds a PHI.
    fn is_for_merge(&self, site: Site) -> bool {
        self.pairing.partner(site).is_some_and(|partner| self.reference[partner.site].op.is_phi())
    }

    /// Whether an instruction's statement gives its result to the variable that it holds.
    fn assigns(&self, site: Site) -> bool {
        let variable = self.compiled[site].dst.and_then(|dst| self.variable(dst.id));
        self.pairing.partner(site).is_some_and(|partner| {
            let result = self.reference[partner.site].dst;
            variable.is_some() && variable == result.and_then(|dst| self.pairing.assigned(dst.id))
        })
    }
}

fn remarked(mut found: Diagnostic, remark: String) -> Diagnostic {
    found.notes.insert(0, Note::new(NoteKind::Evidence, remark));
    found
}

/// Turns the first `v6` of a message into "`total` (v6)". What stands in backticks is quoted, and stays.
fn with_variables(message: &str, places: &FunctionPlaces, main: Option<&Token>) -> String {
    let (mut told, mut named, mut is_quoted) = (String::new(), FxHashSet::default(), false);
    for piece in message.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let value = word.strip_prefix('v').and_then(|digits| digits.parse().ok()).map(ValueId);
        let variable =
            |value| main.map_or(places.variable(value), |main| places.variable_read(main.site, value));
        match value.and_then(variable) {
            Some(name) if !is_quoted && named.insert(value) => {
                told += &format!("`{name}` ({word}){}", &piece[word.len()..])
            }
            _ => told += piece,
        }
        is_quoted ^= piece.ends_with('`');
    }
    told
}
