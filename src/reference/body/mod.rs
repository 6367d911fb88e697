//! The translation of one function.

mod calls;
mod control;
mod derived;
mod exits;
mod expressions;
mod objects;
mod patterns;
mod records;
mod statements;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::outline::{self, Code, Declared, Outline, Owner};
use super::variables::VariableIdx;
use super::{Arguments, Cause, Refusal, Translated, UNTRANSLATED, exact};
use crate::mir::{Constant, ExactType, Name, Op, Operand, Span, ValueId};
use crate::syntax::DEEPEST;
use crate::syntax::ast::{Binding, Function};
use exits::Exits;
use records::Record;

/// Code that is translated at each exit or call, and the PHIs of many variables at many exits, can outgrow any source.
const LARGEST: usize = 4_000_000;

type Done<T = ()> = Result<T, Box<Refusal>>;

struct Body<'a> {
    b: Builder,
    outline: &'a Outline<'a>,
    owner: Owner<'a>,
    exits: Exits<'a>,
    /// The values that stand for records, which have no object until they need one.
    records: FxHashMap<ValueId, Rc<Record>>,
    /// The values that are declared to have an exact width.
    widths: FxHashMap<ValueId, ExactType>,
    depth: usize,
}

pub fn translate<'a>(declared: &'a Declared<'a>, outline: &'a Outline<'a>) -> Translated {
    let mut body = Body::new(declared, outline);
    let refusal = body.code(declared).err().map(|refusal| *refusal);
    if let Some(Refusal { span, cause }) = &refusal {
        body = Body::new(declared, outline);
        body.b.span = *span;
        let value = Some(body.call(&format!("{UNTRANSLATED}{cause}"), Vec::new()));
        body.b.perform(Op::Return { value });
    }
    let mut function = body.b.function;
    exact::mark(&mut function, &body.widths);
    Translated { at: declared.at, function: Arc::new(function), is_written: declared.is_written(), refusal }
}

impl<'a> Body<'a> {
    /// A function that has its parameters, and no more.
    fn new(declared: &'a Declared<'a>, outline: &'a Outline<'a>) -> Self {
        let b = Builder::new(declared.name.clone(), declared.at.span.start);
        let (exits, records, widths) = Default::default();
        let mut body = Self { b, outline, owner: declared.owner, exits, records, widths, depth: 0 };
        if let Owner::Instance(class) = declared.owner {
            let me = body.b.parameter("me".into());
            body.b.set_class(me, class.clone());
        }
        match &declared.code {
            Code::Function(function) | Code::Birth { written: Some(function), .. } => {
                function.parameters.iter().for_each(|parameter| body.parameter(parameter));
            }
            Code::Entry(function) if matches!(outline.arguments, Arguments::Passed) => {
                function.parameters.iter().for_each(|parameter| body.parameter(parameter));
            }
            Code::Forward { parameters, .. } => {
                body.b.pinned = Some(declared.name.span);
                parameters.iter().for_each(|parameter| body.parameter(parameter));
            }
            Code::Equals(_) => drop(body.b.parameter("other".into())),
            Code::Entry(_)
            | Code::Script { .. }
            | Code::Birth { .. }
            | Code::ToString(_)
            | Code::OnceGetter(_)
            | Code::BirthOnceGetter(_) => {}
        }
        body
    }

    fn parameter(&mut self, Binding { name, declared }: &Binding) {
        let value = self.at(name.span, |body| body.b.parameter(name.node.clone()));
        self.widths
            .extend(declared.as_ref().and_then(|name| Some((value.id, ExactType::named(&name.node)?))));
    }

    fn code(&mut self, declared: &'a Declared<'a>) -> Done {
        let whole = declared.at.span;
        let first = declared.errors.partition_point(|error| error.span.start < whole.start);
        if let Some(error) = declared.errors.get(first).filter(|error| error.span.start < whole.end) {
            return Err(self.at(error.span, |body| body.refusal("a syntax error")));
        }
        let value = match &declared.code {
            Code::Function(function) => self.block(&function.body).map(|_| None)?,
            // The entry alone gives the value of its last statement.
            Code::Entry(function) => self.entry(function)?,
            Code::Script { imported, own } => self.scoped(|body| {
                body.b.pinned = Some(declared.name.span);
                imported.iter().try_for_each(|statement| body.statement(statement).map(drop))?;
                body.b.pinned = None;
                own.iter()
                    .try_fold(None, |_, it| if outline::runs(it) { body.statement(it) } else { Ok(None) })
            })?,
            Code::Birth { fields, properties, written } => {
                self.prologue(fields, properties)?;
                written.iter().try_for_each(|function| self.block(&function.body).map(drop)).map(|()| None)?
            }
            Code::Equals(fields) => Some(self.derived_equals(fields)?),
            Code::ToString(fields) => Some(self.derived_to_string(fields)?),
            Code::OnceGetter(name) => Some(self.once_getter(name)?),
            Code::BirthOnceGetter(name) => Some(self.birth_once_getter(name)?),
            Code::Forward { field, method, .. } => Some(self.forward(field, method)?),
        };
        self.b.span = declared.written().map_or(declared.name.span, |function| closing(function.body.span));
        self.b.perform(Op::Return { value });
        Ok(())
    }

    /// Where nothing is passed to `main`, any parameter but `args` is null.
    fn entry(&mut self, function: &'a Function) -> Done<Option<Operand>> {
        let Arguments::Fixed(arguments) = self.outline.arguments else { return self.block(&function.body) };
        for Binding { name, .. } in &function.parameters {
            self.b.span = name.span;
            let value = if name.node == "args" { self.array_of_texts(arguments) } else { self.null() };
            self.declare(name.node.clone(), value);
        }
        self.block(&function.body)
    }

    fn at<T>(&mut self, span: Span, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.b.span, span);
        let result = translate(self);
        self.b.span = outer;
        result
    }

    /// The same, for a statement or an expression: all that recurses or repeats passes through here.
    fn nested<T>(&mut self, span: Span, translate: impl FnOnce(&mut Self) -> Done<T>) -> Done<T> {
        let outer = std::mem::replace(&mut self.b.span, span);
        self.depth += 1;
        self.b.size += 1;
        if self.depth > DEEPEST + 1 || self.b.size > LARGEST {
            return Err(self.refusal("more nesting, or more variables and branches, than the limits allow"));
        }
        let result = translate(self);
        self.depth -= 1;
        self.b.span = outer;
        result
    }

    fn refusal(&self, what: &str) -> Box<Refusal> {
        self.refusal_for(Cause::Other(what.into()))
    }

    fn refusal_for(&self, cause: Cause) -> Box<Refusal> {
        Box::new(Refusal { span: self.b.pinned.unwrap_or(self.b.span), cause })
    }

    fn null(&mut self) -> Operand {
        self.b.constant(Constant::Null)
    }

    fn variable(&self, name: &str) -> Done<VariableIdx> {
        self.b.variables.find(name).ok_or_else(|| match (name, self.owner) {
            ("me", Owner::Static(_)) => self.refusal("a static box that is used as an object"),
            _ => self.refusal_for(Cause::Undeclared(name.into())),
        })
    }

    fn me(&self) -> Done<Operand> {
        Ok(self.b.read(self.variable("me")?))
    }

    fn declare(&mut self, name: Name, value: Operand) -> VariableIdx {
        let value = self.named(name.clone(), value);
        self.b.variables.declare(name, value.id)
    }

    fn assign(&mut self, variable: VariableIdx, value: Operand) {
        let old = self.b.read(variable);
        self.b.variables[variable].value = self.named(self.b.variables[variable].name.clone(), value).id;
        if self.outline.has_weak_references {
            self.b.perform(Op::ReleaseStrong { values: vec![old] });
        }
    }

    /// A copy that is a version of a variable.
    fn named(&mut self, name: Name, src: Operand) -> Operand {
        let copy = self.b.define(Some(name), Op::Copy { src });
        if let Some(class) = self.b.class_of(src).cloned() {
            self.b.set_class(copy, class);
        }
        if let Some(record) = self.records.get(&src.id).cloned() {
            self.records.insert(copy.id, record);
        }
        copy
    }
}

/// The last byte: the brace at which a block ends.
fn closing(span: Span) -> Span {
    Span { start: span.end.saturating_sub(1).max(span.start), end: span.end }
}
