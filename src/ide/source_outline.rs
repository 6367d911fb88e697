//! The declarations of a `.hako` file.

use crate::mir::Span;
use crate::syntax::ast::{BoxDeclaration, BoxKind, Declaration, Function, Ident, Member, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Box,
    Interface,
    Record,
    Enum,
    Variant,
    Function,
    Method,
    Field,
    Property,
    Constant,
    Type,
}

pub struct Item {
    pub kind: ItemKind,
    pub name: String,
    pub detail: String,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Item>,
}

/// What is still without a name is left out.
pub fn source_outline(file: &SourceFile) -> Vec<Item> {
    file.declarations().filter_map(|(declaration, span)| of_declaration(declaration, span)).collect()
}

fn item(kind: ItemKind, name: &Ident, span: Span) -> Option<Item> {
    let (detail, children) = Default::default();
    let span = Span { start: span.start.min(name.span.start), end: span.end.max(name.span.end) };
    (!name.node.is_empty()).then(|| Item {
        kind,
        name: name.node.to_string(),
        detail,
        span,
        name_span: name.span,
        children,
    })
}

fn of_declaration(declaration: &Declaration, span: Span) -> Option<Item> {
    match declaration {
        Declaration::Using => None,
        Declaration::Box(declared) => of_box(declared, span),
        Declaration::Function(function) => of_function(ItemKind::Function, function),
        Declaration::Enum { name, variants } => {
            let children =
                variants.iter().filter_map(|it| item(ItemKind::Variant, &it.name, it.name.span)).collect();
            Some(Item { children, ..item(ItemKind::Enum, name, span)? })
        }
        Declaration::Table { name, .. } | Declaration::Global { name, .. } => {
            item(ItemKind::Constant, name, span)
        }
        Declaration::Brand { name, .. } | Declaration::Alias { name, .. } => item(ItemKind::Type, name, span),
    }
}

fn of_box(declared: &BoxDeclaration, span: Span) -> Option<Item> {
    let (kind, detail) = match declared.kind {
        BoxKind::Instance => (ItemKind::Box, "box"),
        BoxKind::Static => (ItemKind::Box, "static box"),
        BoxKind::Interface => (ItemKind::Interface, "interface box"),
        BoxKind::Record => (ItemKind::Record, "record"),
    };
    let children = declared.members.iter().filter_map(|member| match member {
        Member::Field(field) => item(ItemKind::Field, &field.name, field.name.span),
        Member::Method(function) => of_function(ItemKind::Method, function),
        Member::Property(_, getter) => item(ItemKind::Property, &getter.name, getter.span),
        Member::Delegate { .. } | Member::Initializer(_) => None,
    });
    Some(Item {
        detail: detail.to_owned(),
        children: children.collect(),
        ..item(kind, &declared.name, span)?
    })
}

fn of_function(kind: ItemKind, function: &Function) -> Option<Item> {
    let parameters = Vec::from_iter(function.parameters.iter().map(|parameter| parameter.name.node.as_str()));
    Some(Item {
        detail: format!("({})", parameters.join(", ")),
        ..item(kind, &function.name, function.span)?
    })
}
