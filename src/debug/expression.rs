//! What a user types to look at a frame, or to guard a breakpoint: the language's expressions, without effects.

use super::scope::Scope;
use crate::diagnostic::wording::{abridged, nearest};
use crate::mir::{Name, ValueId};
use crate::run::interpret::{FrameView, Key, Probe, Value};
use crate::syntax;
use crate::syntax::ast::{Expr, ExprKind, Link, Operator, StatementKind};

pub struct Expression(Expr);

#[derive(Clone, Copy)]
pub struct Context<'c> {
    pub scope: &'c Scope,
    pub frame: FrameView<'c, 'c>,
    pub probe: Probe<'c>,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, String> {
        let parse = syntax::parse(&with_our_ids(text));
        if let Some(error) = parse.errors.first() {
            return Err(error.message.clone());
        }
        match &parse.file.statements[..] {
            [only] if let StatementKind::Expr(expr) = &only.node => Ok(Self(Expr::clone(expr))),
            _ => Err("expected one expression, which changes nothing".to_owned()),
        }
    }

    pub fn evaluate(&self, context: Context<'_>) -> Result<Value, String> {
        context.evaluate(&self.0)
    }
}

/// A dump's `%12` is `v12`, unless it follows an operand.
fn with_our_ids(text: &str) -> String {
    let mut ours = String::new();
    for (at, c) in text.char_indices() {
        let follows_operand = ours.trim_end().ends_with(|c: char| c.is_alphanumeric() || "_)]\"".contains(c));
        let is_quoted = ours.matches('"').count() % 2 == 1;
        let is_id = c == '%' && text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        ours.push(if is_id && !follows_operand && !is_quoted { 'v' } else { c });
    }
    ours
}

impl Context<'_> {
    /// The parser has bounded the depth.
    fn evaluate(self, expr: &Expr) -> Result<Value, String> {
        #[expect(clippy::wildcard_enum_match_arm, reason = "whatever is added to the language is refused")]
        match &expr.node {
            ExprKind::Literal(constant) => Ok(constant.into()),
            ExprKind::Variable(name) => self.variable(name),
            ExprKind::Me => self.variable("me"),
            ExprKind::Unary(op, operand) => Probe::unary(*op, &self.evaluate(operand)?),
            ExprKind::Chain(first, links) => {
                links.iter().try_fold(self.evaluate(first)?, |lhs, link| self.link(lhs, link))
            }
            ExprKind::Ternary { condition, then, otherwise } => {
                self.evaluate(if Probe::truth(&self.evaluate(condition)?)? { then } else { otherwise })
            }
            ExprKind::Field { object, name, .. } => self.field(&self.evaluate(object)?, &name.node),
            ExprKind::Index { object, index } => {
                self.probe.call_method(&"get".into(), vec![self.evaluate(object)?, self.evaluate(index)?])
            }
            ExprKind::Call { callee, arguments }
                if let ExprKind::Field { object, name, .. } = &callee.node =>
            {
                let values = [&**object].into_iter().chain(arguments).map(|value| self.evaluate(value));
                self.probe.call_method(&name.node, values.collect::<Result<_, _>>()?)
            }
            _ => Err("only variables, values, members, literals and operators can be evaluated".to_owned()),
        }
    }

    fn link(self, lhs: Value, Link { operator, operand, .. }: &Link) -> Result<Value, String> {
        let holds = || Probe::truth(&self.evaluate(operand)?);
        match *operator {
            Operator::Arithmetic(op) => Probe::binary(op, &lhs, &self.evaluate(operand)?),
            Operator::Compare(op) => Probe::compare(op, &lhs, &self.evaluate(operand)?),
            Operator::And => Ok(Value::Bool(Probe::truth(&lhs)? && holds()?)),
            Operator::Or => Ok(Value::Bool(Probe::truth(&lhs)? || holds()?)),
            Operator::Coalesce if matches!(lhs, Value::Null) => self.evaluate(operand),
            Operator::Coalesce => Ok(lhs),
            Operator::Range | Operator::Pipeline => Err("`..` and `|>` cannot be evaluated".to_owned()),
        }
    }

    fn field(self, owner: &Value, name: &Name) -> Result<Value, String> {
        let content = || self.probe.member(owner, &Key::Content).filter(|_| name == "content");
        let member = self.probe.member(owner, &Key::Field(name.clone())).or_else(content);
        member.ok_or_else(|| format!("{} has no field `{}`", owner.type_name(), abridged(name)))
    }

    fn variable(self, name: &str) -> Result<Value, String> {
        if self.scope.0.contains_key(name) {
            return self
                .scope
                .value(name, self.frame)
                .ok_or_else(|| format!("the MIR does not hold `{name}` here"));
        }
        let id = name.strip_prefix('v').and_then(|digits| digits.parse().ok()).map(ValueId);
        match id.filter(|&id| self.frame.analysis().defs.get(id).is_some()) {
            Some(id) => self.frame.value(id).cloned().ok_or_else(|| format!("{id} has not been defined yet")),
            None => {
                let near = nearest(name, self.scope.0.keys().map(Name::as_str));
                let guess = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                Err(format!("there is no `{}` here{guess}", abridged(name)))
            }
        }
    }
}
