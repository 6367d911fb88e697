//! What a program declares: its functions, and all that one of them needs to know of the rest.

mod boxes;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Arguments, Part, tables};
use crate::diagnostic::FileSpan;
use crate::mir::{Declarations, ExactType, Name, Span, Spanned, split_arity};
use crate::syntax::ast::{self, Binding, Declaration, Expr, ExprKind, Ident, Statement, StatementKind};
use crate::syntax::{Node, SyntaxError};

pub struct Outline<'a> {
    pub functions: Vec<Declared<'a>>,
    positions: FxHashMap<Name, usize>,
    pub declarations: Declarations,
    pub aliases: &'a BTreeMap<Name, Name>,
    pub arguments: Arguments<'a>,
    pub boxes: FxHashMap<&'a str, &'a ast::BoxDeclaration>,
    /// The fields of each variant, in the order of their tags.
    pub enums: BTreeMap<Name, Vec<(Name, Vec<Name>)>>,
    pub brands: FxHashSet<&'a str>,
    /// By class and field. Unlike `Declarations::exact_fields` it has `i64`, which limits no store.
    pub field_widths: FxHashMap<(Name, Name), ExactType>,
    /// For each property, the getter of each class that has it.
    pub getters: FxHashMap<Name, BTreeMap<Name, Name>>,
    /// For each `name/N`, the static boxes that have it.
    pub static_methods: FxHashMap<Name, BTreeSet<&'a Name>>,
    /// Only a weak reference can tell when an object is let go.
    pub has_weak_references: bool,
}

pub struct Declared<'a> {
    pub name: Ident,
    pub at: FileSpan,
    pub owner: Owner<'a>,
    pub code: Code<'a>,
    /// Those of its file.
    pub errors: &'a [SyntaxError],
}

#[derive(Clone, Copy)]
pub enum Owner<'a> {
    None,
    Static(&'a Name),
    /// Its first parameter is `me`.
    Instance(&'a Name),
}

pub enum Code<'a> {
    Function(&'a ast::Function),
    /// `Main.main`
    Entry(&'a ast::Function),
    /// The statements at the top level of the imported files, and of the main one.
    Script {
        imported: Vec<&'a Statement>,
        own: &'a [Statement],
    },
    /// Sets the fields that have a first value, and the `birth_once` properties, before it does what is written.
    Birth {
        fields: Vec<(&'a Ident, &'a Expr)>,
        properties: Vec<&'a Ident>,
        written: Option<&'a ast::Function>,
    },
    /// Both have the public fields.
    Equals(Vec<&'a Name>),
    ToString(Vec<&'a Name>),
    OnceGetter(&'a Name),
    BirthOnceGetter(&'a Name),
    Forward {
        field: &'a Name,
        method: &'a Name,
        parameters: &'a [Binding],
    },
}

impl<'a> Outline<'a> {
    pub fn new(parts: &[Part<'a>], aliases: &'a BTreeMap<Name, Name>, arguments: Arguments<'a>) -> Self {
        let variant =
            |name: &str, fields: &[&str]| (name.into(), fields.iter().map(|&field| field.into()).collect());
        let mut outline = Self {
            functions: Vec::new(),
            positions: FxHashMap::default(),
            declarations: Declarations { has_exact_arities: true, ..Declarations::default() },
            aliases,
            arguments,
            boxes: FxHashMap::default(),
            enums: BTreeMap::from([
                ("Option".into(), vec![variant("None", &[]), variant("Some", &["_0"])]),
                ("Result".into(), vec![variant("Ok", &["_0"]), variant("Err", &["_0"])]),
            ]),
            brands: FxHashSet::default(),
            field_widths: FxHashMap::default(),
            getters: FxHashMap::default(),
            static_methods: FxHashMap::default(),
            has_weak_references: false,
        };
        let mut found = Vec::new();
        for part in parts {
            for statement in &part.tree.statements {
                Node::Statement(statement).walk(&mut |node| match node {
                    Node::Statement(Spanned { node: StatementKind::Declaration(declaration), .. }) => {
                        outline.add_name(declaration);
                        found.push((part, &**declaration));
                    }
                    Node::Expr(Spanned { node: ExprKind::Weak(_), .. }) => outline.has_weak_references = true,
                    Node::Statement(_) | Node::Expr(_) => {}
                });
            }
        }
        for (part, declaration) in found {
            if let Declaration::Box(declaration) = declaration {
                outline.add_box(part, declaration);
            } else if let Declaration::Function(function) = declaration {
                let name = format!("{}/{}", function.name.node, function.parameters.len()).into();
                let name = Spanned { node: name, span: function.name.span };
                outline.add(part, name, function.span, Owner::None, Code::Function(function));
            }
        }
        outline.add_script(parts);
        outline.functions.sort_by_key(|declared| (declared.at.file, declared.at.span));
        let positions = outline.functions.iter().enumerate();
        outline.positions =
            positions.map(|(position, declared)| (declared.name.node.clone(), position)).collect();
        outline
    }

    pub fn function(&self, name: &str) -> Option<&Declared<'a>> {
        self.positions.get(name).map(|&position| &self.functions[position])
    }

    fn add_name(&mut self, declaration: &'a Declaration) {
        match declaration {
            Declaration::Box(declaration) => drop(self.boxes.insert(&declaration.name.node, declaration)),
            Declaration::Enum { name, variants } => {
                let fields = |variant: &ast::Variant| {
                    variant.fields.iter().map(|field| field.name.node.clone()).collect()
                };
                let variants = variants.iter().map(|variant| (variant.name.node.clone(), fields(variant)));
                self.enums.insert(name.node.clone(), variants.collect());
                for (variant, fields) in self.enums[&name.node].iter().filter(|(_, fields)| is_boxed(fields))
                {
                    self.declarations.classes.insert(payload_class(&name.node, variant), fields.clone());
                }
            }
            Declaration::Table { name, values } => {
                self.declarations
                    .tables
                    .extend(tables::evaluate(values).map(|table| (tables::symbol(&name.node), table)));
            }
            Declaration::Brand { name } => drop(self.brands.insert(&name.node)),
            Declaration::Using
            | Declaration::Function(_)
            | Declaration::Alias { .. }
            | Declaration::Global { .. } => {}
        }
    }

    /// Of two functions with one name, the last counts.
    fn add(&mut self, part: &Part<'a>, name: Ident, span: Span, owner: Owner<'a>, code: Code<'a>) {
        if let Some((class, method)) = name.node.split_once('.') {
            if let Owner::Static(class) = owner {
                self.static_methods.entry(method.into()).or_default().insert(class);
            } else if let Some(property) = boxes::property_of(split_arity(method).0) {
                self.getters
                    .entry(property.into())
                    .or_default()
                    .insert(class.into(), split_arity(method).0.into());
            }
        }
        let position = *self.positions.entry(name.node.clone()).or_insert(self.functions.len());
        self.functions.push(Declared { name, at: part.file.at(span), owner, code, errors: part.errors });
        if position + 1 < self.functions.len() {
            self.functions.swap_remove(position);
        }
    }

    /// Without `Main.main`, the program is its statements at the top level.
    fn add_script(&mut self, parts: &[Part<'a>]) {
        let (Some((main, imported)), false) = (parts.split_last(), self.positions.contains_key("main"))
        else {
            return;
        };
        let imported =
            imported.iter().flat_map(|part| &part.tree.statements).filter(|statement| runs(statement));
        let own = &main.tree.statements[..];
        let spans = own.iter().filter(|statement| runs(statement)).map(|statement| statement.span);
        let name = Spanned { node: "main".into(), span: spans.clone().next().unwrap_or_default() };
        let span = spans.reduce(cover).unwrap_or_default();
        self.add(main, name, span, Owner::None, Code::Script { imported: imported.collect(), own });
    }
}

impl Declared<'_> {
    pub fn written(&self) -> Option<&ast::Function> {
        if let Code::Function(function)
        | Code::Entry(function)
        | Code::Birth { written: Some(function), .. } = self.code
        {
            Some(function)
        } else {
            None
        }
    }

    pub fn is_written(&self) -> bool {
        let Code::Script { imported, own } = &self.code else { return self.written().is_some() };
        !imported.is_empty() || own.iter().any(runs)
    }
}

/// Whether a statement does anything when it is reached.
pub fn runs(statement: &Statement) -> bool {
    let StatementKind::Declaration(declaration) = &statement.node else { return true };
    matches!(**declaration, Declaration::Global { .. })
}

/// A variant has one payload, so one with named fields or with several holds them in a box.
pub fn is_boxed(fields: &[Name]) -> bool {
    !fields.is_empty() && fields != ["_0"]
}

pub fn payload_class(enum_name: &str, variant: &str) -> Name {
    format!("__NyVariantPayload_{enum_name}_{variant}").into()
}

fn cover(a: Span, b: Span) -> Span {
    Span { start: a.start.min(b.start), end: a.end.max(b.end) }
}
