//! Edits that touch every mention of a name: a variable or parameter goes, is inlined, or gets a short name.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{child, declared_name, expressions_in};
use crate::mir::Span;
use crate::reduce::draft::{Draft, Edit};
use crate::syntax::SyntaxKind::{
    Arguments, Assignment, BoxDeclaration, Call, Chain, Function, Local, Name, Parameter, Parameters,
    Ternary, Variable,
};
use crate::syntax::{SyntaxNode, span_of, span_of_token, tokens};

/// A name of up to this many letters tells more than it costs.
const SHORT: usize = 6;
/// Most faults show within three turns of a loop.
const USUAL_WITNESSES: [u64; 4] = [0, 1, 2, 3];

pub fn of_function(function: &SyntaxNode, root: &SyntaxNode, edits: &mut Vec<Edit>) {
    let mut mentions = BTreeMap::<String, Vec<SyntaxNode>>::new();
    for variable in function.descendants().filter(|node| node.kind() == Variable) {
        mentions.entry(variable.to_string()).or_default().push(variable);
    }
    let mentions = |node: &SyntaxNode| {
        declared_name(node).and_then(|name| mentions.get(name.text())).map_or(&[][..], Vec::as_slice)
    };
    for local in function.descendants().filter(|node| node.kind() == Local) {
        let (gone, mentions) = (Edit::delete([span_of(&local)]), mentions(&local));
        let statements =
            mentions.iter().filter_map(|it| it.ancestors().find(|node| node.kind().is_statement()));
        edits.push(gone.clone().and(Edit::delete(statements.map(|statement| span_of(&statement)))));
        if let Some(value) = expressions_in(&local).next() {
            let text = if matches!(value.kind(), Chain | Ternary) {
                format!("({value})")
            } else {
                value.to_string()
            };
            edits.push(gone.and(substitution(mentions, &text)));
        }
    }
    let Some((name, list)) = declared_name(function).zip(child(function, Parameters)) else { return };
    let params = Vec::from_iter(list.children().filter(|node| node.kind() == Parameter));
    let is_callee = |callee: SyntaxNode| callee.last_token().is_some_and(|last| last.text() == name.text());
    let calls =
        root.descendants().filter(|node| node.kind() == Call && node.first_child().is_some_and(is_callee));
    let calls = calls.filter_map(|call| Some(Vec::from_iter(expressions_in(&child(&call, Arguments)?))));
    let calls = Vec::from_iter(calls.filter(|arguments| arguments.len() == params.len()));
    for (position, param) in params.iter().enumerate() {
        let gone = Edit::delete(calls.iter().chain([&params]).map(|list| with_comma(list, position)));
        let passed = calls.first().map(|arguments| arguments[position].to_string());
        let values = passed.and_then(|text| text.parse().ok()).into_iter().chain(USUAL_WITNESSES);
        let values = values.map(|value| value.to_string());
        edits.extend(values.map(|value| gone.clone().and(substitution(mentions(param), &value))));
    }
}

/// Puts `text` where a variable is read, and drops what assigns it.
fn substitution(mentions: &[SyntaxNode], text: &str) -> Edit {
    let change = |mention: &SyntaxNode| match mention.parent() {
        Some(parent) if parent.kind() == Assignment && mention.prev_sibling().is_none() => {
            (span_of(&parent), String::new())
        }
        _ => (span_of(mention), text.to_owned()),
    };
    Edit(mentions.iter().map(change).collect())
}

fn with_comma(list: &[SyntaxNode], position: usize) -> Span {
    let span = span_of(&list[position]);
    match (position.checked_sub(1), list.get(position + 1)) {
        (_, Some(next)) => Span { end: span_of(next).start, ..span },
        (Some(before), None) => Span { start: span_of(&list[before]).end, ..span },
        (None, None) => span,
    }
}

/// All long names at once, and then each by itself, since a fault may hang on one.
pub fn renamings(draft: &Draft) -> Vec<Edit> {
    let root = draft.parse.syntax();
    let all = Vec::from_iter(tokens(&root).filter(|token| token.kind() == Name));
    let mut taken: FxHashSet<_> = all.iter().map(|token| token.text().to_owned()).collect();
    let (mut renamed, mut edits) = (FxHashSet::default(), Vec::new());
    for node in root.descendants() {
        let letters = match node.kind() {
            BoxDeclaration => 'A'..='Z',
            Function => 'f'..='z',
            Local | Parameter => 'a'..='z',
            _ => continue,
        };
        let Some(name) = declared_name(&node).filter(|name| name.text().len() > SHORT) else { continue };
        if renamed.insert(name.text().to_owned())
            && let Some(short) = letters.map(String::from).find(|short| taken.insert(short.clone()))
        {
            let mentions = all.iter().filter(|token| token.text() == name.text());
            edits.push(Edit(mentions.map(|token| (span_of_token(token), short.clone())).collect()));
        }
    }
    let together = edits.iter().cloned().reduce(Edit::and);
    together.into_iter().chain(edits).collect()
}
