//! A program as one file, and the part of it that a function reaches.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declared_name;
use crate::imports::Program;
use crate::mir::split_arity;
use crate::reduce::draft::{Draft, Edit};
use crate::syntax::SyntaxKind::{BoxDeclaration, Field, Function, Name, Variable};
use crate::syntax::{SyntaxNode, span_of, span_of_token, tokens};

/// The files in the compiler's order, with each alias spelt as its box. It adds the preludes itself.
pub fn flattened(program: &Program) -> String {
    let mut text = String::new();
    for (_, file) in program.iter().filter(|&(id, _)| !program.is_prelude(id)) {
        let receivers = file.parse.syntax().descendants().filter(|node| {
            node.kind() == Variable && node.parent().is_some_and(|parent| parent.kind() == Field)
        });
        let aliases = receivers.filter_map(|alias| {
            let name = alias.first_token()?;
            Some((span_of_token(&name), program.aliases.get(name.text())?.to_string()))
        });
        let edit = Edit::delete(file.usings.iter().map(|using| using.span)).and(Edit(aliases.collect()));
        text.extend([&edit.apply(&file.text), "\n"]);
    }
    text
}

/// Drops the boxes and functions that `function` does not lead to. A method is reached by its name and its box's.
pub fn unreached(root: &SyntaxNode, function: &str) -> Edit {
    let declarations =
        Vec::from_iter(root.descendants().filter(|node| matches!(node.kind(), BoxDeclaration | Function)));
    // `birth` has no name of its own, so it is reached with its box.
    let mut waiting = FxHashMap::<String, Vec<&SyntaxNode>>::default();
    for node in &declarations {
        path_of(node).into_iter().for_each(|name| waiting.entry(name).or_default().push(node));
    }
    let path = if function == "main" { "Main.main" } else { split_arity(function).0 };
    let mut mentioned = Vec::from_iter(path.split('.').chain(["toString"]).map(String::from));
    // What stands outside every declaration runs first, or is a table.
    let others = root.children().filter(|node| !matches!(node.kind(), BoxDeclaration | Function));
    mentioned.extend(others.flat_map(|node| tokens(&node)).map(|token| token.text().to_owned()));
    let (mut names, mut reached) = (FxHashSet::default(), FxHashSet::default());
    while let Some(next) = mentioned.pop() {
        if !names.insert(next.clone()) {
            continue;
        }
        for &node in waiting.get(&next).into_iter().flatten() {
            if path_of(node).iter().all(|name| names.contains(name)) && reached.insert(span_of(node)) {
                let is_own = |parent: &SyntaxNode| {
                    node.kind() == Function || parent.ancestors().all(|it| it.kind() != Function)
                };
                let own =
                    tokens(node).filter(|it| it.kind() == Name && it.parent().is_some_and(|it| is_own(&it)));
                mentioned.extend(own.map(|token| token.text().to_owned()));
            }
        }
    }
    Edit::delete(declarations.iter().map(span_of).filter(|span| !reached.contains(span)))
}

/// For a fault that is in no known function: each function with what it reaches, the likeliest first.
///
/// Those are the ones that the compiler's `complaint` names, and then the longest.
pub fn parts(root: SyntaxNode, complaint: &str) -> impl Iterator<Item = Edit> + use<> {
    let mut all = Vec::from_iter(functions(&root).map(|it| (path_of(&it).join("."), it.text_range().len())));
    all.sort_by_cached_key(|(name, length)| Reverse((complaint.contains(&format!("{name}/")), *length)));
    all.into_iter().map(move |(name, _)| unreached(&root, &name))
}

/// Whether a draft has the function that MIR calls `name`, with any number of parameters.
pub fn declares(draft: &Draft, name: &str) -> bool {
    let root = draft.parse.syntax();
    name == "main" || functions(&root).any(|function| path_of(&function).join(".") == split_arity(name).0)
}

pub fn main_functions(root: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    functions(root).filter(|function| matches!(&*path_of(function).join("."), "main" | "Main.main"))
}

fn functions(root: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    let declarations = root.children().flat_map(|node| node.children().chain([node]));
    declarations.filter(|node| node.kind() == Function)
}

/// The name of the box that holds a declaration, if one does, and then its own.
fn path_of(node: &SyntaxNode) -> Vec<String> {
    let owner = node.parent().filter(|parent| parent.kind() == BoxDeclaration);
    owner.iter().chain([node]).filter_map(declared_name).map(|name| name.text().to_owned()).collect()
}
