//! Literals and operators.

use super::{Body, Done};
use crate::mir::{BinaryOp, CompareOp, Constant, ExactType, Op, Operand, Spanned, UnaryOp};
use crate::reference::builder::{Carried, Join};
use crate::syntax::Node;
use crate::syntax::ast::{Expr, ExprKind as E, Ident, Link, Operator};

impl<'a> Body<'a> {
    pub(super) fn value(&mut self, expr: &'a Expr) -> Done<Operand> {
        let value = self.value_or_record(expr)?;
        Ok(self.at(expr.span, |body| body.as_object(value)))
    }

    /// For the few places where a record needs no object.
    pub(super) fn value_or_record(&mut self, expr: &'a Expr) -> Done<Operand> {
        self.nested(expr.span, |body| body.evaluate(expr))
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Done<Operand> {
        match &expr.node {
            E::Literal(constant) => Ok(self.b.constant(constant.clone())),
            E::Suffixed(value, suffix) => self.suffixed(*value, suffix),
            E::Variable(name) => self.variable(name).map(|variable| self.b.read(variable)),
            E::Me => self.me(),
            E::Unary(op, operand) => self.unary(*op, operand),
            E::Weak(target) => self.value(target).map(|target| self.b.emit(Op::WeakNew { target })),
            E::Await(future) => {
                self.value(future).map(|future| self.call_extern("env.future.await".into(), vec![future]))
            }
            E::Chain(first, links) => self.chain(expr, first, links),
            E::Ternary { condition, then, otherwise } => self.ternary(expr, condition, then, otherwise),
            E::Assign(name, value) => self.assign_within(name, value),
            E::Field { object, name, is_safe } => self.field(object, &name.node, *is_safe),
            E::Index { object, index } => self.element(object, index),
            E::Call { callee, arguments } => self.call_expression(callee, None, arguments),
            E::New { class, arguments } => self.new_object(&class.node, arguments),
            E::Qualified { owner, name, arguments } => self.qualified(owner, &name.node, arguments),
            E::Array(elements) => self.array(elements),
            E::Map(entries) => self.map(entries),
            E::Record { owner: None, name, fields } => self.record_literal(&name.node, fields),
            E::Record { owner: Some(owner), name, fields } => self.record_variant(owner, &name.node, fields),
            E::Update { base, fields } => self.record_update(base, fields),
            E::Match { subject, arms } => self.matching(subject, arms),
            E::Check(items) => self.check(items),
            E::Lambda(_) => Err(self.refusal("a lambda")),
            E::Block(statements) => self.statements(statements).map(|value| self.or_null(value)),
            E::Propagate(result) => self.propagate(result),
            E::Try { value, handlers } => {
                self.protected(handlers, |body| body.value(value).map(Some)).map(|value| self.or_null(value))
            }
            E::Unreadable(what) => Err(self.refusal(what)),
        }
    }

    pub(super) fn or_null(&mut self, value: Option<Operand>) -> Operand {
        value.unwrap_or_else(|| self.null())
    }

    fn suffixed(&mut self, value: i64, suffix: &str) -> Done<Operand> {
        let width = ExactType::named(suffix).filter(|width| value <= width.range().1);
        let width = width.ok_or_else(|| self.refusal("a number whose suffix is no type that holds it"))?;
        let value = self.b.constant(Constant::Integer(value));
        self.widths.insert(value.id, width);
        Ok(value)
    }

    fn unary(&mut self, op: UnaryOp, operand: &'a Expr) -> Done<Operand> {
        if let (UnaryOp::Neg, &E::Literal(Constant::Integer(value))) = (op, &operand.node) {
            return Ok(self.b.constant(Constant::Integer(value.wrapping_neg())));
        }
        let src = self.value(operand)?;
        Ok(self.b.emit(Op::Unary { op, src }))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, lhs: Operand, rhs: Operand) -> Operand {
        self.b.emit(Op::Binary { op, lhs, rhs, exact: None })
    }

    fn chain(&mut self, whole: &'a Expr, first: &'a Expr, links: &'a [Link]) -> Done<Operand> {
        if links.iter().any(|link| matches!(link.operator, Operator::And | Operator::Or)) {
            let carried = self.carried([Node::Expr(whole)]);
            // It is already counted.
            self.depth -= 1;
            let truth = self.truth(&carried, |body, failed| body.jump_if(whole, false, failed));
            self.depth += 1;
            return truth;
        }
        let first = self.value(first)?;
        links.iter().try_fold(first, |lhs, link| self.at(link.span, |body| body.link(lhs, link)))
    }

    fn link(&mut self, lhs: Operand, Link { operator, operand, .. }: &'a Link) -> Done<Operand> {
        match *operator {
            Operator::Arithmetic(op) => self.value(operand).map(|rhs| self.binary(op, lhs, rhs)),
            Operator::Compare(op) => self.value(operand).map(|rhs| self.b.emit(Op::compare(op, lhs, rhs))),
            Operator::Coalesce => {
                let carried = self.carried([Node::Expr(operand)]);
                self.if_null(lhs, &carried, |body| body.value(operand), |_| Ok(lhs))
            }
            Operator::Pipeline if let E::Call { callee, arguments } = &operand.node => {
                self.call_expression(callee, Some(lhs), arguments)
            }
            Operator::Pipeline => self.call_expression(operand, Some(lhs), &[]),
            Operator::Range => Err(self.refusal("a range that is not the head of a loop")),
            Operator::And | Operator::Or => unreachable!("`chain` makes branches of these"),
        }
    }

    /// The value of `then`, unless `test` jumps to the join that it is given.
    pub(super) fn choice(
        &mut self,
        carried: &Carried,
        test: impl FnOnce(&mut Self, &mut Join) -> Done,
        then: impl FnOnce(&mut Self) -> Done<Operand>,
        otherwise: impl FnOnce(&mut Self) -> Done<Operand>,
    ) -> Done<Operand> {
        let (mut failed, mut end) = (self.b.join(carried), self.b.join(carried));
        test(self, &mut failed)?;
        let value = then(self)?;
        self.b.jump(&mut end, Some(value));
        self.b.land(failed);
        let value = otherwise(self)?;
        self.b.jump(&mut end, Some(value));
        Ok(self.b.land(end).unwrap_or(value))
    }

    /// A bool, whatever was tested.
    pub(super) fn truth(
        &mut self,
        carried: &Carried,
        test: impl FnOnce(&mut Self, &mut Join) -> Done,
    ) -> Done<Operand> {
        let constant = |truth| move |body: &mut Self| Ok(body.b.constant(Constant::Bool(truth)));
        self.choice(carried, test, constant(true), constant(false))
    }

    pub(super) fn if_null(
        &mut self,
        value: Operand,
        carried: &Carried,
        then: impl FnOnce(&mut Self) -> Done<Operand>,
        otherwise: impl FnOnce(&mut Self) -> Done<Operand>,
    ) -> Done<Operand> {
        let test = |body: &mut Self, failed: &mut Join| {
            body.jump_if_equal(value, Constant::Null, false, failed);
            Ok(())
        };
        self.choice(carried, test, then, otherwise)
    }

    pub(super) fn jump_if_equal(&mut self, value: Operand, constant: Constant, sense: bool, join: &mut Join) {
        let constant = self.b.constant(constant);
        let is_equal = self.b.emit(Op::compare(CompareOp::Eq, value, constant));
        self.b.jump_if(is_equal, sense, join);
    }

    fn ternary(
        &mut self,
        whole: &'a Expr,
        condition: &'a Expr,
        then: &'a Expr,
        otherwise: &'a Expr,
    ) -> Done<Operand> {
        let carried = self.carried([Node::Expr(whole)]);
        let test = |body: &mut Self, failed: &mut Join| body.jump_if(condition, false, failed);
        self.choice(&carried, test, |body| body.value(then), |body| body.value(otherwise))
    }

    fn assign_within(&mut self, Spanned { node: name, span }: &Ident, value: &'a Expr) -> Done<Operand> {
        let (variable, value) = (self.at(*span, |body| body.variable(name))?, self.value(value)?);
        self.assign(variable, value);
        Ok(value)
    }

    /// 1 if every item holds, else 0. All are evaluated.
    fn check(&mut self, items: &'a [Expr]) -> Done<Operand> {
        let (one, else_value) =
            (self.b.constant(Constant::Integer(1)), self.b.constant(Constant::Integer(0)));
        items.iter().try_fold(one, |then_value, item| {
            let cond = self.value(item)?;
            Ok(self.at(item.span, |body| body.b.emit(Op::Select { cond, then_value, else_value })))
        })
    }

    /// Returns a result that is not `isOk()`.
    fn propagate(&mut self, result: &'a Expr) -> Done<Operand> {
        let (result, mut succeeded) = (self.value(result)?, self.b.join(&Carried::default()));
        let is_ok = self.call_method(result, "isOk", Vec::new());
        self.b.jump_if(is_ok, true, &mut succeeded);
        self.leave_function(Some(result))?;
        self.b.land(succeeded);
        Ok(self.call_method(result, "getValue", Vec::new()))
    }
}
