//! Statements, but for those that jump.

use super::{Body, Done};
use crate::mir::{BinaryOp, Op, Operand};
use crate::syntax::ast::{Binding, Block, Declaration, Expr, ExprKind, Ident, Statement, StatementKind as S};

impl<'a> Body<'a> {
    pub(super) fn block(&mut self, block: &'a Block) -> Done<Option<Operand>> {
        self.statements(&block.node)
    }

    /// Translates statements in a scope of their own, and gives the value of the last, if it has one.
    pub(super) fn statements(&mut self, statements: &'a [Statement]) -> Done<Option<Operand>> {
        self.scoped(|body| statements.iter().try_fold(None, |_, statement| body.statement(statement)))
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) -> Done<Option<Operand>> {
        if !self.b.is_reachable {
            return Ok(None);
        }
        let nothing = |done: Done| done.map(|()| None);
        self.nested(statement.span, |body| match &statement.node {
            S::Declaration(declaration) => nothing(body.declaration(declaration)),
            S::Local { bindings, value } => body.local(bindings, value.as_deref()),
            S::Assignment { target, operator, value } => body.assignment(target, *operator, value).map(Some),
            S::Print(value) => body.print(value).map(Some),
            S::If { arms, otherwise } => nothing(body.conditional(statement, arms, otherwise.as_ref())),
            S::Guard { condition, otherwise } => nothing(body.guard(statement, condition, otherwise)),
            S::Loop { condition, body: block } => {
                nothing(body.repetition(statement, condition.as_deref(), block))
            }
            S::Range { variable, start, end, body: block } => {
                nothing(body.range(statement, variable, [start, end], block))
            }
            S::Break => nothing(body.leave_turn(true)),
            S::Continue => nothing(body.leave_turn(false)),
            S::Return(value) => nothing(body.return_statement(value.as_deref())),
            // A task runs to its end as soon as it is started, so its scope has nothing to wait for.
            S::Block(block) | S::Tasks(block) => body.block(block),
            S::Try { body: block, handlers } => {
                body.protected(handlers, |body| body.block(block).map(|_| None))
            }
            S::Fini(block) => {
                body.defer(block);
                Ok(None)
            }
            S::Nowait { variable, value } => body.nowait(variable, value).map(Some),
            S::Context { name, value, body: block } => body.context(name, value, block),
            S::Expr(value) => body.value(value).map(Some),
        })
    }

    fn declaration(&mut self, declaration: &'a Declaration) -> Done {
        if let Declaration::Global { name, value } = declaration {
            let value = self.value(value)?;
            self.declare(name.node.clone(), value);
        }
        Ok(())
    }

    fn local(&mut self, bindings: &'a [Binding], value: Option<&'a Expr>) -> Done<Option<Operand>> {
        // `local x = e cleanup { }` defers the block, as `fini` does.
        let (value, cleanup) = match value.map(|value| &value.node) {
            Some(ExprKind::Try { value, handlers }) if handlers.catches.is_empty() => {
                (Some(&**value), handlers.cleanup.as_ref())
            }
            _ => (value, None),
        };
        let value = match value {
            Some(value) => self.value_or_record(value)?,
            None => self.null(),
        };
        for Binding { name, .. } in bindings {
            self.declare(name.node.clone(), value);
        }
        cleanup.into_iter().for_each(|block| self.defer(block));
        Ok(Some(value))
    }

    fn print(&mut self, value: &'a Expr) -> Done<Operand> {
        let value = self.value(value)?;
        self.call("print", vec![value]);
        Ok(value)
    }

    fn assignment(&mut self, target: &'a Expr, operator: Option<BinaryOp>, value: &'a Expr) -> Done<Operand> {
        // The reference defines `a += b` as `a = a + b`, so the parts of the target are evaluated twice.
        let new_value = |body: &mut Self| {
            let Some(op) = operator else { return body.value(value) };
            let (lhs, rhs) = (body.value(target)?, body.value(value)?);
            Ok(body.binary(op, lhs, rhs))
        };
        if let ExprKind::Variable(name) = &target.node {
            let variable = self.at(target.span, |body| body.variable(name))?;
            let value = new_value(self)?;
            self.assign(variable, value);
            Ok(value)
        } else if let ExprKind::Field { object, name, .. } = &target.node {
            let object = self.value_or_record(object)?;
            if self.records.contains_key(&object.id) {
                return Err(self.refusal("an assignment to a field of a record"));
            }
            let value = new_value(self)?;
            self.b.perform(Op::FieldSet { object, field: name.node.clone(), value });
            Ok(value)
        } else if let ExprKind::Index { object, index } = &target.node {
            let (object, index, value) = (self.value(object)?, self.value(index)?, new_value(self)?);
            self.call_method(object, "set", vec![index, value]);
            Ok(value)
        } else {
            // What is unreadable says so itself.
            self.value(target)?;
            Err(self.refusal("an assignment to something that cannot be assigned"))
        }
    }

    fn nowait(&mut self, variable: &Ident, value: &'a Expr) -> Done<Operand> {
        let value = self.value(value)?;
        let future = self.call_extern("env.future.new".into(), vec![value]);
        match self.b.variables.find(&variable.node) {
            Some(variable) => self.assign(variable, future),
            None => drop(self.declare(variable.node.clone(), future)),
        }
        Ok(future)
    }

    fn context(&mut self, name: &Ident, value: &'a Expr, block: &'a Block) -> Done<Option<Operand>> {
        let value = self.value(value)?;
        self.scoped(|body| {
            body.declare(name.node.clone(), value);
            body.block(block)
        })
    }
}
