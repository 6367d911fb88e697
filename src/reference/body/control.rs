//! Branches and loops.

use super::{Body, Done, closing};
use crate::mir::{BinaryOp, CompareOp, Constant, Op, Span, Spanned};
use crate::reference::builder::{Carried, Join};
use crate::syntax::Node;
use crate::syntax::ast::{Block, Condition, Expr, ExprKind, Ident, Operator, Statement, StatementKind};

impl<'a> Body<'a> {
    /// The variables in scope that may be assigned within `nodes`.
    pub(super) fn carried(&mut self, nodes: impl IntoIterator<Item = Node<'a>>) -> Carried {
        let mut assigned = Vec::new();
        for node in nodes {
            node.walk(&mut |node| {
                assigned.extend(assigns(node).and_then(|name| self.b.variables.find(name)))
            });
        }
        assigned.sort_unstable();
        assigned.dedup();
        assigned.iter().for_each(|&variable| self.give_object(variable));
        assigned.into()
    }

    /// Goes to `join` if the truth of `condition` is `sense`. `&&` and `||` become branches alone.
    pub(super) fn jump_if(&mut self, condition: &'a Expr, sense: bool, join: &mut Join) -> Done {
        if let ExprKind::Chain(first, links) = &condition.node
            && let [before @ .., last] = &links[..]
            && matches!(last.operator, Operator::And | Operator::Or)
        {
            return self.nested(condition.span, |body| {
                let (decides, mut skipped) = (last.operator == Operator::Or, body.b.join(&join.carried));
                for operand in std::iter::once(&**first).chain(before.iter().map(|link| &link.operand)) {
                    body.jump_if(operand, decides, if decides == sense { join } else { &mut skipped })?;
                }
                body.jump_if(&last.operand, sense, join)?;
                if decides != sense {
                    body.b.jump(&mut skipped, None);
                    body.b.land(skipped);
                }
                Ok(())
            });
        }
        let cond = self.value(condition)?;
        self.at(condition.span, |body| body.b.jump_if(cond, sense, join));
        Ok(())
    }

    /// Goes to `failed` unless the condition holds, and else declares what it binds.
    fn require(&mut self, condition: &'a Condition, failed: &mut Join) -> Done {
        match condition {
            Condition::Holds(condition) => self.jump_if(condition, false, failed),
            Condition::Is { enum_name, variant, binding, value } => {
                let subject = self.value(value)?;
                let payload = self
                    .at(value.span, |body| body.require_variant(subject, enum_name, &variant.node, failed))?;
                self.at(binding.span, |body| body.declare(binding.node.clone(), payload));
                Ok(())
            }
        }
    }

    pub(super) fn conditional(
        &mut self,
        whole: &'a Statement,
        arms: &'a [(Condition, Block)],
        otherwise: Option<&'a Block>,
    ) -> Done {
        let carried = self.carried([Node::Statement(whole)]);
        let mut end = self.b.join(&carried);
        for (position, (condition, block)) in arms.iter().enumerate() {
            let (mut next, is_last) =
                (self.b.join(&carried), position + 1 == arms.len() && otherwise.is_none());
            self.scoped(|body| {
                body.require(condition, if is_last { &mut end } else { &mut next })?;
                body.block(block)
            })?;
            self.fall_out(block.span, &mut end);
            self.b.land(next);
        }
        if let Some(block) = otherwise {
            self.block(block)?;
            self.fall_out(block.span, &mut end);
        }
        self.b.land(end);
        Ok(())
    }

    pub(super) fn fall_out(&mut self, block: Span, join: &mut Join) {
        self.at(closing(block), |body| body.b.jump(join, None));
    }

    pub(super) fn guard(
        &mut self,
        whole: &'a Statement,
        condition: &'a Condition,
        otherwise: &'a Block,
    ) -> Done {
        let carried = self.carried([Node::Statement(whole)]);
        let (mut failed, mut end) = (self.b.join(&carried), self.b.join(&carried));
        let depth = self.b.variables.depth();
        self.require(condition, &mut failed)?;
        self.b.jump(&mut end, None);
        self.b.land(failed);
        self.b.variables.hide(Some(depth));
        self.block(otherwise)?;
        self.b.variables.reveal();
        if self.b.is_reachable && matches!(condition, Condition::Is { .. }) {
            return Err(self.refusal("a `guard let` whose `else` does not leave"));
        }
        self.fall_out(otherwise.span, &mut end);
        self.b.land(end);
        Ok(())
    }

    pub(super) fn repetition(
        &mut self,
        whole: &'a Statement,
        condition: Option<&'a Expr>,
        block: &'a Block,
    ) -> Done {
        let carried = self.carried([Node::Statement(whole)]);
        let (mut again, mut exit) = (self.b.join(&carried), self.b.join(&carried));
        let Some(header) = self.b.open_loop(&mut again) else { return Ok(()) };
        condition.iter().try_for_each(|condition| self.jump_if(condition, false, &mut exit))?;
        let (again, exit) = self.turn(block, again, exit)?;
        self.b.close_loop(header, &again);
        self.b.land(exit);
        Ok(())
    }

    /// The bounds are evaluated once, and `continue` goes on with the next number.
    pub(super) fn range(
        &mut self,
        whole: &'a Statement,
        variable: &Ident,
        [start, end]: [&'a Expr; 2],
        block: &'a Block,
    ) -> Done {
        let (start, end) = (self.value(start)?, self.value(end)?);
        let outer = self.carried([Node::Statement(whole)]);
        self.scoped(|body| {
            let counter = body.at(variable.span, |body| body.declare(variable.node.clone(), start));
            let carried = outer.iter().copied().chain([counter]).collect();
            let (mut again, next, mut exit) =
                (body.b.join(&carried), body.b.join(&carried), body.b.join(&outer));
            let Some(header) = body.b.open_loop(&mut again) else { return Ok(None) };
            body.at(variable.span, |body| {
                let goes_on = body.b.emit(Op::compare(CompareOp::Lt, body.b.read(counter), end));
                body.b.jump_if(goes_on, false, &mut exit);
            });
            let (next, exit) = body.turn(block, next, exit)?;
            body.b.land(next);
            body.at(variable.span, |body| {
                let one = body.b.constant(Constant::Integer(1));
                let sum = body.binary(BinaryOp::Add, body.b.read(counter), one);
                body.assign(counter, sum);
            });
            body.fall_out(block.span, &mut again);
            body.b.close_loop(header, &again);
            Ok(body.b.land(exit))
        })
        .map(drop)
    }
}

/// The variable that a node assigns.
fn assigns(node: Node<'_>) -> Option<&str> {
    match node {
        Node::Statement(Spanned { node: StatementKind::Assignment { target, .. }, .. }) => {
            if let ExprKind::Variable(name) = &target.node {
                Some(name)
            } else {
                None
            }
        }
        Node::Statement(Spanned { node: StatementKind::Nowait { variable: name, .. }, .. })
        | Node::Expr(Spanned { node: ExprKind::Assign(name, _), .. }) => Some(&name.node),
        Node::Statement(_) | Node::Expr(_) => None,
    }
}
