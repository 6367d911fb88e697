//! The class and the functions that a box stands for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Code, Outline, Owner, cover};
use crate::mir::{ExactType, Name, Span, Spanned};
use crate::reference::Part;
use crate::syntax::ast::{BoxDeclaration, BoxKind, Field, Function, Member, PropertyKind};

/// The name of a method, the span of that and of its text, and what it does.
type Method<'a> = (Spanned<Name>, Span, Code<'a>);

/// The property that a method is the getter of.
pub fn property_of(method: &str) -> Option<&str> {
    ["__get_once_", "__get_birth_", "__get_"].iter().find_map(|prefix| method.strip_prefix(prefix))
}

impl BoxDeclaration {
    pub(in crate::reference) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.members
            .iter()
            .filter_map(|member| if let Member::Field(field) = member { Some(field) } else { None })
    }

    fn methods(&self) -> impl DoubleEndedIterator<Item = &Function> {
        self.members
            .iter()
            .filter_map(|member| if let Member::Method(method) = member { Some(method) } else { None })
    }
}

impl<'a> Outline<'a> {
    pub(super) fn add_box(&mut self, part: &Part<'a>, declaration: &'a BoxDeclaration) {
        self.add_class(declaration);
        let class = &declaration.name.node;
        let owner =
            if declaration.kind == BoxKind::Static { Owner::Static(class) } else { Owner::Instance(class) };
        let mut methods = derived(declaration);
        for member in &declaration.members {
            self.add_member(declaration, member, &mut methods);
        }
        // Only constructors differ by their number of parameters. Of two other methods with one name, the last counts.
        let last: FxHashMap<_, _> =
            methods.iter().enumerate().map(|(position, (name, ..))| (name.node.clone(), position)).collect();
        for (position, (name, span, code)) in methods.into_iter().enumerate() {
            if last[&name.node] == position || matches!(&*name.node, "birth" | "pack" | "init") {
                let node = if let Code::Entry(_) = code {
                    "main".into()
                } else {
                    format!("{class}.{}/{}", name.node, code.arity()).into()
                };
                self.add(part, Spanned { node, ..name }, span, owner, code);
            }
        }
        if declaration.kind == BoxKind::Instance {
            self.add_births(part, declaration);
        }
    }

    fn add_class(&mut self, declaration: &BoxDeclaration) {
        let (class, mut seen) = (&declaration.name.node, FxHashSet::default());
        let fields = declaration.fields().filter(|field| seen.insert(&field.name.node));
        let fields: Vec<_> = if declaration.kind == BoxKind::Static { Vec::new() } else { fields.collect() };
        for field in &fields {
            let Some(width) = field.declared.as_ref().and_then(|name| ExactType::named(&name.node)) else {
                continue;
            };
            let key = (class.clone(), field.name.node.clone());
            if width.range().0 != i64::MIN {
                self.declarations.exact_fields.insert(key.clone(), width);
            }
            self.field_widths.insert(key, width);
        }
        self.declarations
            .classes
            .insert(class.clone(), fields.iter().map(|field| field.name.node.clone()).collect());
    }

    fn add_member(&self, declaration: &'a BoxDeclaration, member: &'a Member, methods: &mut Vec<Method<'a>>) {
        match member {
            Member::Method(method) => {
                let is_entry = declaration.kind == BoxKind::Static
                    && declaration.name.node == "Main"
                    && method.name.node == "main";
                let code = if is_entry { Code::Entry(method) } else { Code::Function(method) };
                methods.push((method.name.clone(), method.span, code));
            }
            Member::Property(kind, getter) => {
                let (name, written) = (&getter.name.node, Code::Function(getter));
                let parts = match kind {
                    PropertyKind::Computed => vec![("__get_", written)],
                    PropertyKind::Once => {
                        vec![("__compute_once_", written), ("__get_once_", Code::OnceGetter(name))]
                    }
                    PropertyKind::BirthOnce => {
                        vec![("__compute_birth_", written), ("__get_birth_", Code::BirthOnceGetter(name))]
                    }
                };
                methods.extend(parts.into_iter().map(|(prefix, code)| {
                    (
                        Spanned { node: format!("{prefix}{name}").into(), span: getter.name.span },
                        getter.span,
                        code,
                    )
                }));
            }
            Member::Delegate { field, exposed } => {
                let declared = declaration.fields().find(|other| other.name.node == field.node);
                let target = declared.and_then(|field| self.boxes.get(&*field.declared.as_ref()?.node));
                methods.extend(exposed.iter().filter_map(|exposed| {
                    let method =
                        target?.methods().rfind(|method| method.name.node == exposed.original.node)?;
                    let code = Code::Forward {
                        field: &field.node,
                        method: &method.name.node,
                        parameters: &method.parameters,
                    };
                    Some((exposed.name.clone(), exposed.name.span, code))
                }));
            }
            // No compiler runs a static initializer, and a static box has no object whose fields it could set.
            Member::Field(_) | Member::Initializer(_) => {}
        }
    }

    /// Puts what is to be done first into each `birth`, or into one of its own.
    fn add_births(&mut self, part: &Part<'a>, declaration: &'a BoxDeclaration) {
        let fields = declaration.fields().filter_map(|field| Some((&field.name, field.initial.as_ref()?)));
        let properties = declaration.members.iter().filter_map(|member| {
            if let Member::Property(PropertyKind::BirthOnce, getter) = member {
                Some(&getter.name)
            } else {
                None
            }
        });
        let (fields, properties): (Vec<_>, Vec<_>) = (fields.collect(), properties.collect());
        let spans = fields.iter().map(|(name, value)| cover(name.span, value.span));
        let Some(first) = spans.chain(properties.iter().map(|name| name.span)).reduce(cover) else { return };
        let births: Vec<_> =
            declaration.methods().filter(|method| method.name.node == "birth").map(Some).collect();
        let class = &declaration.name.node;
        for written in if births.is_empty() { vec![None] } else { births } {
            let code = Code::Birth { fields: fields.clone(), properties: properties.clone(), written };
            let (name, span) =
                written.map_or((first, first), |birth| (birth.name.span, cover(first, birth.span)));
            let name = Spanned { node: format!("{class}.birth/{}", code.arity()).into(), span: name };
            self.add(part, name, span, Owner::Instance(class), code);
        }
    }
}

/// The methods that every box has unless it defines them.
fn derived(declaration: &BoxDeclaration) -> Vec<Method<'_>> {
    let public =
        || declaration.fields().filter(|field| field.is_public).map(|field| &field.name.node).collect();
    let span = declaration.name.span;
    let method = |name: &str, code| (Spanned { node: name.into(), span }, span, code);
    vec![method("equals", Code::Equals(public())), method("toString", Code::ToString(public()))]
}

impl Code<'_> {
    fn arity(&self) -> usize {
        match self {
            Code::Function(function) | Code::Birth { written: Some(function), .. } => {
                function.parameters.len()
            }
            Code::Forward { parameters, .. } => parameters.len(),
            Code::Equals(_) => 1,
            Code::Entry(_)
            | Code::Script { .. }
            | Code::Birth { .. }
            | Code::ToString(_)
            | Code::OnceGetter(_)
            | Code::BirthOnceGetter(_) => 0,
        }
    }
}
