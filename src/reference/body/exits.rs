//! The ways out of a scope, and the cleanups that run on them.

use super::{Body, Done};
use crate::mir::{Constant, Op, Operand};
use crate::reference::builder::Join;
use crate::reference::variables::VariableIdx;
use crate::syntax::Node;
use crate::syntax::ast::{Block, Expr, Handlers};

/// Where `break`, `continue` and `return` lead, and what they must run on the way.
#[derive(Default)]
pub(super) struct Exits<'a> {
    loops: Vec<Loop>,
    /// Each `cleanup` or `fini` that is pending, and the first variable that it cannot see.
    cleanups: Vec<(&'a Block, VariableIdx)>,
    /// Set in a function that is translated in the place of its call.
    pub returned: Option<Join>,
}

struct Loop {
    next: Join,
    exit: Join,
    /// How many cleanups were pending outside it.
    cleanups: usize,
}

impl<'a> Body<'a> {
    /// Translates the body of a loop, in which `continue` leads to `next` and `break` to `exit`, and gives those back.
    pub(super) fn turn(&mut self, block: &'a Block, next: Join, exit: Join) -> Done<(Join, Join)> {
        self.exits.loops.push(Loop { next, exit, cleanups: self.exits.cleanups.len() });
        self.block(block)?;
        let Loop { mut next, exit, .. } = self.exits.loops.pop().expect("it was pushed above");
        self.fall_out(block.span, &mut next);
        Ok((next, exit))
    }

    pub(super) fn leave_turn(&mut self, is_break: bool) -> Done {
        let Some(&Loop { cleanups, .. }) = self.exits.loops.last() else {
            return Err(self.refusal("a `break` or `continue` that is not in a loop"));
        };
        self.leave(cleanups, |body| {
            if let Some(Loop { next, exit, .. }) = body.exits.loops.last_mut() {
                body.b.jump(if is_break { exit } else { next }, None);
            }
        })
    }

    pub(super) fn return_statement(&mut self, value: Option<&'a Expr>) -> Done {
        let value = value.map(|value| self.value(value)).transpose()?;
        self.leave_function(value)
    }

    pub(super) fn leave_function(&mut self, value: Option<Operand>) -> Done {
        self.leave(0, |body| match &mut body.exits.returned {
            Some(returned) => {
                let value = value.unwrap_or_else(|| body.b.constant(Constant::Null));
                body.b.jump(returned, Some(value));
            }
            None => body.b.perform(Op::Return { value }),
        })
    }

    /// Runs the pending cleanups but the first `kept`, and jumps. They stay pending for the other paths.
    fn leave(&mut self, kept: usize, jump: impl FnOnce(&mut Self)) -> Done {
        let pending = self.exits.cleanups[kept..].to_vec();
        // The joins between here and the cleanups do not carry what those assign.
        let mut before = Vec::new();
        for &(block, depth) in &pending {
            self.b.variables.hide(Some(depth));
            let assigned = self.carried(block.node.iter().map(Node::Statement));
            before.extend(assigned.iter().map(|&variable| (variable, self.b.variables[variable].value)));
            self.b.variables.reveal();
        }
        self.clean_up(kept)?;
        jump(self);
        before.into_iter().for_each(|(variable, value)| self.b.variables[variable].value = value);
        self.exits.cleanups.extend(pending);
        Ok(())
    }

    /// Takes the cleanups but the first `kept`, and runs them, the innermost first, each in the scope where it stands.
    fn clean_up(&mut self, kept: usize) -> Done {
        while self.exits.cleanups.len() > kept
            && let Some((block, depth)) = self.exits.cleanups.pop()
        {
            let loops = std::mem::take(&mut self.exits.loops);
            self.b.variables.hide(Some(depth));
            self.block(block)?;
            self.b.variables.reveal();
            self.exits.loops = loops;
        }
        Ok(())
    }

    /// Has `block` run when the scope is left.
    pub(super) fn defer(&mut self, block: &'a Block) {
        // It may be run within any statement that follows, where it would be too late to make the objects.
        self.carried(block.node.iter().map(Node::Statement));
        self.exits.cleanups.push((block, self.b.variables.depth()));
    }

    pub(super) fn scoped(
        &mut self,
        translate: impl FnOnce(&mut Self) -> Done<Option<Operand>>,
    ) -> Done<Option<Operand>> {
        let (depth, cleanups) = (self.b.variables.depth(), self.exits.cleanups.len());
        let value = translate(self)?;
        self.clean_up(cleanups)?;
        self.b.variables.truncate(depth);
        Ok(value)
    }

    /// Nothing can be thrown, and a run-time error ends the program, so no `catch` runs.
    pub(super) fn protected(
        &mut self,
        handlers: &'a Handlers,
        translate: impl FnOnce(&mut Self) -> Done<Option<Operand>>,
    ) -> Done<Option<Operand>> {
        self.scoped(|body| {
            handlers.cleanup.iter().for_each(|block| body.defer(block));
            translate(body)
        })
    }
}
