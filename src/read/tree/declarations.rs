//! The declarations of a tree.

use super::code::{block, statement};
use super::node::Node;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Spanned;
use crate::read::fields::Read;
use crate::syntax::ast::{
    Binding, BoxDeclaration, BoxKind, Declaration, Field, Function, Member, Statement, Variant,
};

pub fn top_level(root: Node<'_>) -> Read<Vec<Statement>> {
    let converted = |node: Node<'_>| match node.described() {
        "UsingStatement" | "ImportStatement" => {
            let message =
                "cannot compare or run this tree: it has `using`, and lacks the files that that names";
            Err(Diagnostic::new(Code::CannotCompare, node.span, message)
                .note("name the source in its place")
                .into())
        }
        _ => statement(node),
    };
    root.children("statements")?.into_iter().map(converted).collect()
}

/// `None` for a node that is no declaration.
pub fn declaration(node: Node<'_>) -> Read<Option<Declaration>> {
    Ok(Some(match node.kind {
        "BoxDeclaration" => Declaration::Box(box_declaration(node)?),
        "FunctionDeclaration" => Declaration::Function(function(node)?),
        "EnumDeclaration" => {
            let variants = node.parts("variants")?.map(variant).collect::<Read<_>>()?;
            Declaration::Enum { name: node.name("name")?, variants }
        }
        "BrandDeclaration" => Declaration::Brand { name: node.name("name")? },
        "TypeAliasDeclaration" => Declaration::Alias { name: node.name("name")? },
        _ => return Ok(None),
    }))
}

fn binding(node: Node<'_>) -> Read<Binding> {
    Ok(Binding { name: node.name("name")?, declared: node.name("declared_type").ok() })
}

/// The names under `key`, with the types that May's tree has for them under `typed`.
fn bindings(node: Node<'_>, key: &str, typed: &str) -> Read<Vec<Binding>> {
    let (names, typed) = (node.names(key)?, node.parts(typed)?.map(binding).collect::<Read<Vec<_>>>()?);
    let plain = |name| Binding { name, declared: None };
    Ok(if typed.len() == names.len() { typed } else { names.into_iter().map(plain).collect() })
}

fn box_declaration(node: Node<'_>) -> Read<BoxDeclaration> {
    let kinds = [
        ("is_static", BoxKind::Static),
        ("is_record", BoxKind::Record),
        ("is_interface", BoxKind::Interface),
    ];
    let kind = kinds.into_iter().find(|(key, _)| node.is(key)).map_or(BoxKind::Instance, |(_, kind)| kind);
    let public: rustc_hash::FxHashSet<_> =
        node.names("public_fields")?.into_iter().map(|name| name.node).collect();
    let fields = [bindings(node, "fields", "field_decls")?, bindings(node, "init_fields", "")?].concat();
    let field = |Binding { name, declared }: Binding| {
        Ok(Member::Field(Field { is_public: public.contains(&name.node), name, declared, initial: None }))
    };
    let methods = node.parts("constructors")?.chain(node.parts("methods")?);
    let methods = methods.map(|member| Ok(Member::Method(function(member.child("decl")?)?)));
    let members = fields.into_iter().map(field).chain(methods).collect::<Read<_>>()?;
    Ok(BoxDeclaration { kind, name: node.name("name")?, members })
}

fn function(node: Node<'_>) -> Read<Function> {
    let (name, parameters) = (node.name("name")?, bindings(node, "params", "param_decls")?);
    Ok(Function { span: node.json.span, name, parameters, body: block(node, "body")? })
}

fn variant(node: Node<'_>) -> Read<Variant> {
    let name = node.name("name")?;
    let unnamed =
        node.list("tuple_payload_types")?.len() + usize::from(node.optional("payload_type").is_some());
    let numbered = |position| Spanned { node: format!("_{position}").into(), span: name.span };
    let fields = (0..unnamed).map(|position| Ok(Binding { name: numbered(position), declared: None }));
    let fields = fields.chain(node.parts("record_fields")?.map(binding)).collect::<Read<_>>()?;
    Ok(Variant { name, fields })
}
