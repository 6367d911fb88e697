//! The boxes and functions that a tree declares.

use rustc_hash::FxHashSet;

use super::node::{Node, refusal, walk};
use crate::mir::{Constant, Declarations, Name, Span};
use crate::read::fields::Read;
use crate::read::json::Json;

/// The keys of a box or function that change its meaning in ways which have no translation.
const UNKNOWN_FEATURES: [&str; 8] =
    ["extends", "static_init", "delegates", "invariants", "transitions", "is_record", "is_sync", "contracts"];

/// Arithmetic on these stops where plain arithmetic wraps, and only the compiler knows which operations those are.
const EXACT_TYPES: [&str; 8] = ["i8", "i16", "i32", "u8", "u16", "u32", "u64", "usize"];

#[derive(Default)]
pub struct Program<'a> {
    pub functions: Vec<Declared<'a>>,
    pub declarations: Declarations,
}

pub struct Declared<'a> {
    pub name: Name,
    pub span: Span,
    pub name_span: Span,
    pub params: Vec<Name>,
    pub static_box: Option<&'a str>,
    pub code: Code<'a>,
}

pub enum Code<'a> {
    Statements(Vec<Node<'a>>),
    /// A method that the compiler derives for every box.
    Gives(Constant),
    /// The same, where it depends on which fields are public. Calling it stops the program.
    Unknown,
}

impl<'a> Program<'a> {
    pub fn new(root: Node<'a>) -> Read<Self> {
        let (mut called, mut exact) = (FxHashSet::default(), None);
        walk(root.json, &mut |json| {
            called.extend(json.get("method").and_then(Json::as_str));
            let types = ["declared_type", "return_type"].into_iter().filter_map(|key| json.get(key));
            let mut types = types.chain(json.get("declared_type_names").into_iter().flat_map(Json::children));
            exact =
                exact.or(types.find(|json| json.as_str().is_some_and(|name| EXACT_TYPES.contains(&name))));
        });
        let (mut program, mut loose) = (Self::default(), Vec::new());
        for node in root.children("statements")? {
            match node.kind {
                "BoxDeclaration" => program.add_box(node, &called)?,
                "FunctionDeclaration" => program.add_function(node, None, false)?,
                // What is unknown may be a declaration, which counts even where the statements do not run.
                "Unsupported" | "EnumDeclaration" | "BrandDeclaration" | "TypeAliasDeclaration" => {
                    return Err(node.unknown());
                }
                _ => loose.push(node),
            }
        }
        if let Some(exact) = exact {
            return Err(refusal(exact.span, "an integer type of exact width, which has no translation"));
        }
        if program.functions.iter().all(|function| function.name != "main") {
            let span = match (loose.first(), loose.last()) {
                (Some(first), Some(last)) => Span { start: first.json.span.start, end: last.json.span.end },
                _ => root.span,
            };
            let (name, code) = ("main".into(), Code::Statements(loose));
            program.functions.push(Declared {
                name,
                span,
                name_span: span.opening(),
                params: Vec::new(),
                static_box: None,
                code,
            });
        }
        Ok(program)
    }

    fn add_box(&mut self, node: Node<'a>, called: &FxHashSet<&str>) -> Read<()> {
        require_known(node)?;
        let (class, is_static, first) = (node.text("name")?, node.is("is_static"), self.functions.len());
        let fields = [node.names("fields")?, node.names("init_fields")?].concat();
        for member in node.list("constructors")?.iter().chain(node.list("methods")?) {
            let method = node.part(member).child("decl")?;
            if method.text("name")?.starts_with("__get_") {
                return Err(refusal(method.span, "a computed property, which has no translation"));
            }
            self.add_function(method, Some(class), is_static || method.is("static"))?;
        }
        // February's tree does not say which fields are public.
        let is_opaque = node
            .optional("public_fields")
            .map_or(fields.is_empty(), |public| public.children().next().is_none());
        let derived = [
            ("toString", 0, Constant::String(format!("{class}()").into())),
            ("equals", 1, Constant::Bool(true)),
        ];
        for (method, arity, result) in derived {
            let prefix = format!("{class}.{method}/");
            if !is_static
                && called.contains(method)
                && !self.functions[first..].iter().any(|own| own.name.starts_with(&prefix))
            {
                let params = ["me", "other"][..=arity].iter().map(|&param| param.into()).collect();
                let (name, code) = (
                    format!("{prefix}{arity}").into(),
                    if is_opaque { Code::Gives(result) } else { Code::Unknown },
                );
                self.functions.push(Declared {
                    name,
                    span: node.span,
                    name_span: node.span,
                    params,
                    static_box: None,
                    code,
                });
            }
        }
        let mut seen = FxHashSet::default();
        self.declarations
            .classes
            .insert(class.into(), fields.into_iter().filter(|field| seen.insert(field.clone())).collect());
        Ok(())
    }

    fn add_function(&mut self, node: Node<'a>, class: Option<&'a str>, is_static: bool) -> Read<()> {
        require_known(node)?;
        let (own_name, mut params) = (node.text("name")?, node.names("params")?);
        let name = match class {
            Some("Main") if is_static && own_name == "main" => "main".to_owned(),
            Some(class) => format!("{class}.{own_name}/{}", params.len()),
            None => format!("{own_name}/{}", params.len()),
        };
        if class.is_some() && !is_static {
            params.insert(0, "me".into());
        }
        self.functions.push(Declared {
            name: name.into(),
            span: node.json.span,
            name_span: node.required("name")?.span,
            params,
            static_box: if is_static { class } else { None },
            code: Code::Statements(node.children("body")?),
        });
        Ok(())
    }
}

fn require_known(node: Node<'_>) -> Read<()> {
    let has =
        |key: &&str| node.is(key) || node.optional(key).is_some_and(|json| json.children().next().is_some());
    match UNKNOWN_FEATURES.into_iter().find(has) {
        Some(key) => {
            Err(refusal(node.span, &format!("a declaration with `{key}`, which has no translation")))
        }
        None => Ok(()),
    }
}
