//! The statements of one function.

use rustc_hash::FxHashSet;

use super::builder::{Builder, Join};
use super::node::{Node, refusal, walk};
use crate::mir::{Constant, Name, Op, Operand};
use crate::read::fields::Read;
use crate::read::json::Json;

/// What a function can know of the declarations around it.
pub struct Surroundings<'a> {
    /// The names of the module's functions.
    pub functions: &'a FxHashSet<Name>,
    /// For each name and arity of a static method, its function; or `None` if several boxes have one.
    pub static_methods: &'a rustc_hash::FxHashMap<Name, Option<Name>>,
    /// The box that `me` means, if it is a static one.
    pub static_box: Option<&'a str>,
}

pub struct Body<'a> {
    pub b: Builder,
    pub around: Surroundings<'a>,
    loops: Vec<Loop>,
    /// The `cleanup` blocks that leaving from here must run, each with the number of variables that it sees.
    cleanups: Vec<(Vec<Node<'a>>, usize)>,
}

struct Loop {
    again: Join,
    exit: Join,
    /// How many cleanups were pending outside it.
    cleanups: usize,
}

impl<'a> Body<'a> {
    pub fn new(b: Builder, around: Surroundings<'a>) -> Self {
        Self { b, around, loops: Vec::new(), cleanups: Vec::new() }
    }

    /// Runs `translate` in a scope of its own.
    pub fn scoped<T>(&mut self, translate: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let depth = self.b.variables.len();
        let result = translate(self)?;
        self.b.variables.truncate(depth);
        Ok(result)
    }

    /// Returns the value of the last statement, if it has one.
    pub fn statements(&mut self, statements: &[Node<'a>]) -> Read<Option<Operand>> {
        let mut last = None;
        for &statement in statements {
            if self.b.is_reachable {
                last = self.statement(statement)?;
            }
        }
        Ok(last)
    }

    fn block(&mut self, statements: &[Node<'a>]) -> Read<Option<Operand>> {
        self.scoped(|body| body.statements(statements))
    }

    pub fn statement(&mut self, node: Node<'a>) -> Read<Option<Operand>> {
        self.b.require_room()?;
        let outer = std::mem::replace(&mut self.b.span, node.span);
        let value = match node.kind {
            "Program" => self.block(&node.children("statements")?)?,
            "Local" => self.local(node)?,
            "Assignment" => Some(self.assignment(node)?),
            "Print" => {
                let value = self.value(node.child("expression")?)?;
                self.call("print", vec![value]);
                Some(value)
            }
            "If" => self.conditional(node, false)?,
            "Loop" => self.repetition(node).map(|()| None)?,
            "Break" | "Continue" => self.leave_turn(node).map(|()| None)?,
            "Return" => {
                let value = node.optional("value").map(|value| self.value(Node::new(value)?)).transpose()?;
                self.clean_up(0)?;
                self.b.perform(Op::Return { value });
                None
            }
            // Nothing is thrown, since `throw` is not in the tree; so no `catch` clause runs.
            "TryCatch" => {
                self.cleanups.push((node.children("cleanup")?, self.b.variables.len()));
                self.block(&node.children("try")?)?;
                self.clean_up(self.cleanups.len() - 1)?;
                self.cleanups.pop();
                None
            }
            _ => Some(self.expression(node)?),
        };
        self.b.span = outer;
        Ok(value)
    }

    /// The value of any node. That of a statement which has none is null.
    pub fn value(&mut self, node: Node<'a>) -> Read<Operand> {
        let value = if node.kind == "If" { self.conditional(node, true)? } else { self.statement(node)? };
        Ok(value.unwrap_or_else(|| self.b.constant(Constant::Null)))
    }

    pub fn variable(&mut self, node: Node<'a>) -> Read<usize> {
        let name = if node.kind == "Me" { "me" } else { node.text("name")? };
        self.b.find(name).ok_or_else(|| match self.around.static_box {
            Some(_) if node.kind == "Me" => refusal(node.span, "a static box that is used as an object"),
            _ => refusal(
                node.span,
                &format!("`{}`, which it does not declare", crate::diagnostic::wording::abridged(name)),
            ),
        })
    }

    fn local(&mut self, node: Node<'a>) -> Read<Option<Operand>> {
        let (initial, mut last) = (node.list("inits")?, None);
        for (position, name) in node.names("variables")?.into_iter().enumerate() {
            let value = match initial.get(position).filter(|json| !json.is_null()) {
                Some(json) => self.value(Node::new(json)?)?,
                None => self.b.constant(Constant::Null),
            };
            self.b.declare(Some(name), value);
            last = Some(value);
        }
        Ok(last)
    }

    fn assignment(&mut self, node: Node<'a>) -> Read<Operand> {
        let target = node.child("lhs")?;
        let object = match target.kind {
            "Variable" => None,
            "FieldAccess" => Some(self.value(target.child("object")?)?),
            _ => return Err(target.unknown()),
        };
        let value = self.value(node.child("value")?)?;
        if let Some(object) = object {
            self.b.perform(Op::FieldSet { object, field: target.text("field")?.into(), value });
        } else {
            let variable = self.variable(target)?;
            self.b.assign(variable, value);
        }
        Ok(value)
    }

    /// `a ? b : c` is written as an `If` too, which `has_value`: that of its arm's last statement.
    fn conditional(&mut self, node: Node<'a>, has_value: bool) -> Read<Option<Operand>> {
        let cond = self.value(node.child("condition")?)?;
        self.scoped(|body| {
            let result = body.b.declare(None, cond);
            let (mut otherwise, mut end) = (Some(body.b.branch(cond)), body.b.join());
            for arm in ["then", "else"] {
                let statements = node.children(arm)?;
                if has_value {
                    let value = body.scoped(|body| body.last_value(&statements))?;
                    body.b.assign(result, value);
                } else {
                    body.block(&statements)?;
                }
                body.b.jump(&mut end);
                otherwise.take().into_iter().for_each(|otherwise| body.b.land(otherwise));
            }
            body.b.land(end);
            Ok(has_value.then(|| body.b.read(result)))
        })
    }

    fn last_value(&mut self, statements: &[Node<'a>]) -> Read<Operand> {
        let Some((&last, before)) = statements.split_last() else {
            return Ok(self.b.constant(Constant::Null));
        };
        self.statements(before)?;
        self.value(last)
    }

    fn repetition(&mut self, node: Node<'a>) -> Read<()> {
        let mut assigned = FxHashSet::default();
        walk(node.json, &mut |json| {
            if json.get("kind").and_then(Json::as_str) == Some("Assignment") {
                assigned.extend(json.get("lhs").and_then(|target| target.get("name")?.as_str()));
            }
        });
        let (mut again, exit) = (self.b.join(), self.b.join());
        let Some(header) = self.b.open_loop(&mut again, |name| assigned.contains(name)) else {
            return Ok(());
        };
        let cond = self.value(node.child("condition")?)?;
        let ended = self.b.branch(cond);
        self.loops.push(Loop { again, exit, cleanups: self.cleanups.len() });
        self.block(&node.children("body")?)?;
        let Some(Loop { mut again, mut exit, .. }) = self.loops.pop() else { return Ok(()) };
        self.b.jump(&mut again);
        self.b.close_loop(header, &again);
        self.b.land(ended);
        self.b.jump(&mut exit);
        self.b.land(exit);
        Ok(())
    }

    fn leave_turn(&mut self, node: Node<'a>) -> Read<()> {
        let outside = || refusal(node.span, "a `break` or `continue` that is not in a loop");
        self.clean_up(self.loops.last().ok_or_else(outside)?.cleanups)?;
        let Loop { again, exit, .. } = self.loops.last_mut().ok_or_else(outside)?;
        self.b.jump(if node.kind == "Break" { exit } else { again });
        Ok(())
    }

    /// Runs the pending cleanups but the first `kept`, the innermost first, each in the scope of its `try`.
    fn clean_up(&mut self, kept: usize) -> Read<()> {
        if self.cleanups.len() == kept {
            return Ok(());
        }
        let Some((statements, depth)) = self.cleanups.pop() else { return Ok(()) };
        let (hidden, loops) = (self.b.variables.split_off(depth), std::mem::take(&mut self.loops));
        self.block(&statements)?;
        self.clean_up(kept)?;
        self.b.variables.extend(hidden);
        self.loops = loops;
        self.cleanups.push((statements, depth));
        Ok(())
    }
}
