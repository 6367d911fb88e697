//! Visits all that a part of the typed tree holds.

use super::ast::{
    Block, Condition, Declaration, Expr, ExprKind as E, Handlers, Member, Statement, StatementKind as S,
};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Expr(&'a Expr),
}

impl<'a> Node<'a> {
    /// Visits this node and then its descendants, in the order of the text.
    pub fn walk(self, visit: &mut dyn FnMut(Node<'a>)) {
        visit(self);
        match self {
            Node::Statement(statement) => Walker(visit).in_statement(&statement.node),
            Node::Expr(expr) => Walker(visit).in_expr(&expr.node),
        }
    }
}

struct Walker<'a, 'v>(&'v mut dyn FnMut(Node<'a>));

impl<'a> Walker<'a, '_> {
    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| Node::Expr(expr).walk(self.0));
    }

    fn statements(&mut self, statements: &'a [Statement]) {
        statements.iter().for_each(|statement| Node::Statement(statement).walk(self.0));
    }

    fn blocks(&mut self, blocks: impl IntoIterator<Item = &'a Block>) {
        blocks.into_iter().for_each(|block| self.statements(&block.node));
    }

    fn guarded(&mut self, condition: &'a Condition, block: &'a Block) {
        let (Condition::Holds(value) | Condition::Is { value, .. }) = condition;
        self.exprs([value]);
        self.blocks([block]);
    }

    fn handlers(&mut self, handlers: &'a Handlers) {
        self.blocks(handlers.catches.iter().chain(&handlers.cleanup));
    }

    fn in_declaration(&mut self, declaration: &'a Declaration) {
        match declaration {
            Declaration::Box(declaration) => declaration.members.iter().for_each(|member| match member {
                Member::Field(field) => self.exprs(&field.initial),
                Member::Method(function) | Member::Property(_, function) => self.blocks([&function.body]),
                Member::Initializer(block) => self.blocks([block]),
                Member::Delegate { .. } => {}
            }),
            Declaration::Function(function) => self.blocks([&function.body]),
            Declaration::Table { values, .. } => self.exprs(values),
            Declaration::Global { value, .. } => self.exprs([value]),
            Declaration::Using
            | Declaration::Enum { .. }
            | Declaration::Brand { .. }
            | Declaration::Alias { .. } => {}
        }
    }

    fn in_statement(&mut self, statement: &'a S) {
        match statement {
            S::Declaration(declaration) => self.in_declaration(declaration),
            S::Local { value, .. } | S::Return(value) => self.exprs(value.as_deref()),
            S::Assignment { target, value, .. } => self.exprs([&**target, value]),
            S::Print(value) | S::Nowait { value, .. } | S::Expr(value) => self.exprs([&**value]),
            S::If { arms, otherwise } => {
                arms.iter().for_each(|(condition, block)| self.guarded(condition, block));
                self.blocks(otherwise);
            }
            S::Guard { condition, otherwise } => self.guarded(condition, otherwise),
            S::Loop { condition, body } => {
                self.exprs(condition.as_deref());
                self.blocks([body]);
            }
            S::Range { start, end, body, .. } => {
                self.exprs([&**start, end]);
                self.blocks([body]);
            }
            S::Break | S::Continue => {}
            S::Block(body) | S::Fini(body) | S::Tasks(body) => self.blocks([body]),
            S::Try { body, handlers } => {
                self.blocks([body]);
                self.handlers(handlers);
            }
            S::Context { value, body, .. } => {
                self.exprs([&**value]);
                self.blocks([body]);
            }
        }
    }

    fn in_expr(&mut self, expr: &'a E) {
        match expr {
            E::Literal(_) | E::Suffixed(..) | E::Variable(_) | E::Me | E::Unreadable(_) => {}
            E::Unary(_, operand)
            | E::Weak(operand)
            | E::Await(operand)
            | E::Assign(_, operand)
            | E::Field { object: operand, .. }
            | E::Propagate(operand) => self.exprs([&**operand]),
            E::Chain(first, links) => {
                self.exprs(std::iter::once(&**first).chain(links.iter().map(|link| &link.operand)));
            }
            E::Ternary { condition, then, otherwise } => self.exprs([&**condition, then, otherwise]),
            E::Index { object, index } => self.exprs([&**object, index]),
            E::Call { callee, arguments } => self.exprs(std::iter::once(&**callee).chain(arguments)),
            E::New { arguments: all, .. }
            | E::Qualified { arguments: all, .. }
            | E::Array(all)
            | E::Check(all) => {
                self.exprs(all);
            }
            E::Map(entries) | E::Record { fields: entries, .. } => {
                self.exprs(entries.iter().map(|(_, value)| value))
            }
            E::Update { base, fields } => {
                self.exprs(std::iter::once(&**base).chain(fields.iter().map(|(_, value)| value)));
            }
            E::Match { subject, arms } => {
                self.exprs([&**subject]);
                self.exprs(arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.value])));
            }
            E::Lambda(body) => self.blocks([body]),
            E::Block(statements) => self.statements(statements),
            E::Try { value, handlers } => {
                self.exprs([&**value]);
                self.handlers(handlers);
            }
        }
    }
}
