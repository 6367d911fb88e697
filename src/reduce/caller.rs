//! Gives a draft a `main` that calls the faulty function with its witness.

use indexmap::IndexSet;

use super::draft::{Draft, Edit};
use super::edits::{declared_name, main_functions};
use crate::mir::{Span, split_arity};
use crate::run::interpret::{Argument, Call};
use crate::syntax::SyntaxKind::{BoxDeclaration, ReturnKw, StaticKw};
use crate::syntax::{span_of, span_of_token, tokens};

/// The statements of `main`.
#[derive(Default)]
struct Body {
    statements: Vec<String>,
    /// The fields and elements that it has given the function, and that this may have changed.
    parts: Vec<String>,
    objects: usize,
}

/// What a `main` prints, and where it stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Form<'a> {
    /// Only what the function prints itself.
    Call,
    Result,
    /// Also what the call has left in its arguments.
    WithArguments,
    /// What this suffix, such as `.size()`, gives of the result.
    Part(&'a str),
    /// Statements at the top level, since some faults go away in a program that has a `Main`.
    Script,
}

/// The draft with each `main` that may show the fault, the smallest first.
pub fn with_mains(draft: &Draft, call: &Call) -> Vec<Draft> {
    let together = in_main_box(draft, call)
        .into_iter()
        .flat_map(|(draft, call)| [Form::Call, Form::Result].map(|form| with_main(&draft, &call, form)));
    let parts = stored_parts(draft);
    let forms = [Form::Call, Form::Result, Form::WithArguments]
        .into_iter()
        .chain(parts.iter().map(|part| Form::Part(part)));
    let others = forms.chain([Form::Script]).filter_map(|form| with_main(draft, call, form));
    together.flatten().chain(others).collect()
}

/// How to read each key and field that the draft sets. The text of a map or a box does not show them.
fn stored_parts(draft: &Draft) -> IndexSet<String> {
    let words = Vec::from_iter(tokens(&draft.parse.syntax()).map(|token| token.text().to_owned()));
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let parts = words.windows(4).filter_map(|window| match *window {
        ["set", "(", key, ","] => Some(format!(".get({key})")),
        [_, ".", field, "="] => Some(format!(".{field}")),
        _ => None,
    });
    parts.collect()
}

/// Calls the function's static box `Main`, unless another has that name.
fn in_main_box(draft: &Draft, call: &Call) -> Option<(Draft, Call)> {
    let ((owner, method), root) = (call.function.split_once('.')?, draft.parse.syntax());
    if Some(call.arguments.len()) != split_arity(method).1
        || tokens(&root).any(|token| token.text() == "Main")
    {
        return None;
    }
    let mentions = tokens(&root).filter(|token| token.text() == owner);
    let renamed =
        draft.edited(&Edit(mentions.map(|token| (span_of_token(&token), "Main".to_owned())).collect()))?;
    Some((renamed, Call { function: format!("Main.{method}"), ..call.clone() }))
}

pub fn with_main(draft: &Draft, call: &Call, form: Form<'_>) -> Option<Draft> {
    let (mut body, (path, arity)) = (Body::default(), split_arity(&call.function));
    let mut arguments = Vec::from_iter(call.arguments.iter().map(|argument| body.value(argument)));
    let callee = match path.rsplit_once('.') {
        Some((_, method)) if Some(arguments.len()) > arity => format!("{}.{method}", arguments.remove(0)),
        _ => path.to_owned(),
    };
    let called = format!("{callee}({})", arguments.join(", "));
    body.statements.push(match form {
        Form::Call => called,
        Form::Part(suffix) => format!("print({called}{suffix})"),
        Form::Result | Form::WithArguments | Form::Script => format!("print({called})"),
    });
    if form == Form::WithArguments {
        body.statements.extend(body.parts.iter().map(|part| format!("print({part})")));
    }
    let statements = body.statements.join("\n");
    let (root, end) = (draft.parse.syntax(), draft.text.len());
    // The call's result would otherwise become the exit status.
    let ending = if tokens(&root).any(|token| token.kind() == ReturnKw) { "return 0" } else { "" };
    let main = format!("\nmain() {{\n{statements}\n{ending}\n}}\n");

    let mut boxes = root.children().filter(|node| node.kind() == BoxDeclaration);
    let addition = match boxes.find(|node| declared_name(node).is_some_and(|name| name.text() == "Main")) {
        // The compiler drops a `local` that stands in the first column.
        _ if form == Form::Script => {
            Edit::replace(Span::new(end, end), format!("\nif true {{\n{statements}\n}}"))
        }
        Some(owner) if owner.first_token()?.kind() != StaticKw => return None,
        Some(owner) => Edit::replace(Span { start: span_of(&owner).end - 1, ..span_of(&owner) }, main + "}"),
        None => Edit::replace(Span::new(end, end), format!("static box Main {{{main}}}")),
    };
    draft.edited(&Edit::delete(main_functions(&root).map(|main| span_of(&main))).and(addition))
}

impl Body {
    fn value(&mut self, argument: &Argument) -> String {
        match argument {
            Argument::Null => "null".to_owned(),
            Argument::Bool(truth) => truth.to_string(),
            // Its magnitude is no literal.
            Argument::Integer(i64::MIN) => format!("{} - 1", i64::MIN + 1),
            Argument::Integer(number) => number.to_string(),
            Argument::Float(number) if number.fract() == 0.0 => format!("{number:.1}"),
            Argument::Float(number) => number.to_string(),
            Argument::String(text) => quoted(text),
            Argument::Array(elements) => {
                let array = self.object("ArrayBox");
                for (position, element) in elements.iter().enumerate() {
                    self.store(
                        element,
                        |value| format!("{array}.push({value})"),
                        format!("{array}.get({position})"),
                    );
                }
                self.parts.push(format!("{array}.length()"));
                array
            }
            Argument::Map(entries) => {
                let map = self.object("MapBox");
                for (key, value) in entries.iter().map(|(key, value)| (quoted(key), value)) {
                    self.store(
                        value,
                        |value| format!("{map}.set({key}, {value})"),
                        format!("{map}.get({key})"),
                    );
                }
                self.parts.push(format!("{map}.size()"));
                map
            }
            Argument::Box { class, fields } => {
                let object = self.object(class);
                for (field, value) in fields {
                    self.store(
                        value,
                        |value| format!("{object}.{field} = {value}"),
                        format!("{object}.{field}"),
                    );
                }
                object
            }
        }
    }

    fn object(&mut self, class: &str) -> String {
        self.objects += 1;
        self.statements.push(format!("local o{} = new {class}()", self.objects));
        format!("o{}", self.objects)
    }

    fn store(&mut self, argument: &Argument, statement: impl Fn(String) -> String, part: String) {
        let (objects, value) = (self.objects, self.value(argument));
        self.statements.push(statement(value));
        self.parts.extend((self.objects == objects).then_some(part));
    }
}

/// The language has no escape for other control characters, and takes them as they are.
fn quoted(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
    format!("\"{}\"", escapes.iter().fold(text.to_owned(), |text, (raw, escaped)| text.replace(raw, escaped)))
}
