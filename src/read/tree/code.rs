//! The statements and expressions of a tree.

use super::declarations::declaration;
use super::node::Node;
use crate::diagnostic::wording::abridged;
use crate::mir::{Constant, Spanned};
use crate::read::fields::{Read, expected};
use crate::read::json::Value;
use crate::read::spelling::{self, BINARY, COMPARE, UNARY};
use crate::syntax::ast::{
    Arm, Binding, Block, Condition, Expr, ExprKind as E, Handlers, Ident, Link, Operator, Pattern, Statement,
    StatementKind as S,
};

pub fn block(node: Node<'_>, key: &str) -> Read<Block> {
    Ok(node.here(node.children(key)?.into_iter().map(statement).collect::<Read<_>>()?))
}

fn child(node: Node<'_>, key: &str) -> Read<Box<Expr>> {
    expression(node.child(key)?).map(Box::new)
}

fn children(node: Node<'_>, key: &str) -> Read<Vec<Expr>> {
    node.children(key)?.into_iter().map(expression).collect()
}

fn entries(node: Node<'_>, list: &str, key: &str, value: &str) -> Read<Vec<(Ident, Expr)>> {
    node.parts(list)?.map(|entry| Ok((entry.name(key)?, *child(entry, value)?))).collect()
}

pub fn statement(node: Node<'_>) -> Read<Statement> {
    Ok(node.here(match only_statement(node)? {
        Some(statement) => statement,
        None => S::Expr(expression(node)?.into()),
    }))
}

/// `None` for an expression.
fn only_statement(node: Node<'_>) -> Read<Option<S>> {
    Ok(Some(match node.kind {
        "Program" => S::Block(block(node, "statements")?),
        "Local" => {
            let bindings = node.names("variables")?.into_iter().map(|name| Binding { name, declared: None });
            let value = node.list("inits")?.first().filter(|json| !json.is_null());
            let value = value.map(|json| expression(Node::new(json)?).map(Box::new)).transpose()?;
            S::Local { bindings: bindings.collect(), value }
        }
        "Assignment" => {
            S::Assignment { target: child(node, "lhs")?, operator: None, value: child(node, "value")? }
        }
        "Print" => S::Print(child(node, "expression")?),
        "If" => S::If {
            arms: vec![(Condition::Holds(*child(node, "condition")?), block(node, "then")?)],
            otherwise: node.optional("else").map(|_| block(node, "else")).transpose()?,
        },
        "Loop" => S::Loop { condition: Some(child(node, "condition")?), body: block(node, "body")? },
        "LoopRange" => {
            let (start, end) = (child(node, "start")?, child(node, "end")?);
            S::Range { variable: node.name("var_name")?, start, end, body: block(node, "body")? }
        }
        "Break" => S::Break,
        "Continue" => S::Continue,
        "Return" => S::Return(node.optional("value").map(|_| child(node, "value")).transpose()?),
        "TryCatch" => {
            let handlers = Handlers { catches: Vec::new(), cleanup: Some(block(node, "cleanup")?) };
            S::Try { body: block(node, "try")?, handlers: handlers.into() }
        }
        _ => return Ok(declaration(node)?.map(|declaration| S::Declaration(declaration.into()))),
    }))
}

/// Statements, the last of which is there for its value.
fn valued(node: Node<'_>, mut nodes: Vec<Node<'_>>) -> Read<Box<Expr>> {
    let last = nodes.pop().map(|last| Ok(last.here(S::Expr(expression(last)?.into()))));
    Ok(node.here(E::Block(nodes.into_iter().map(statement).chain(last).collect::<Read<_>>()?)).into())
}

fn expression(node: Node<'_>) -> Read<Expr> {
    Ok(node.here(match node.kind {
        "Literal"
            if let Ok(suffix) = node.name("declared_type")
                && let Constant::Integer(value) = literal(node)? =>
        {
            E::Suffixed(value, suffix.node)
        }
        "Literal" => E::Literal(literal(node)?),
        "Variable" => E::Variable(node.name("name")?.node),
        "Me" => E::Me,
        "UnaryOp" => match node.text("op")? {
            "weak" => E::Weak(child(node, "operand")?),
            symbol if let Some(op) = spelling::lookup(symbol, UNARY) => E::Unary(op, child(node, "operand")?),
            symbol => unknown_operator(symbol),
        },
        "BinaryOp" => binary(node)?,
        "FieldAccess" => {
            E::Field { object: child(node, "object")?, name: node.name("field")?, is_safe: false }
        }
        "MethodCall" => {
            let callee =
                E::Field { object: child(node, "object")?, name: node.name("method")?, is_safe: false };
            E::Call { callee: node.here(callee).into(), arguments: children(node, "args")? }
        }
        "FunctionCall" => {
            let callee = node.here(E::Variable(node.name("name")?.node));
            E::Call { callee: callee.into(), arguments: children(node, "args")? }
        }
        "New" => E::New { class: node.name("box_name")?, arguments: children(node, "args")? },
        "Array" => E::Array(children(node, "elements")?),
        "Map" => E::Map(entries(node, "entries", "k", "v")?),
        "RecordLiteral" => E::Record {
            owner: None,
            name: node.name("record_type")?,
            fields: entries(node, "fields", "name", "value")?,
        },
        "RecordUpdate" => {
            E::Update { base: child(node, "base")?, fields: entries(node, "updates", "name", "value")? }
        }
        "MatchExpr" => matching(node)?,
        "BlockExpr" => {
            valued(node, [node.children("prelude_stmts")?, vec![node.child("tail_expr")?]].concat())?.node
        }
        // This is how a ternary and a guarded `match` are written.
        "Program" => valued(node, node.children("statements")?)?.node,
        "If" => E::Ternary {
            condition: child(node, "condition")?,
            then: valued(node, node.children("then")?)?,
            otherwise: valued(node, node.children("else")?)?,
        },
        _ if let Some(statement) = only_statement(node)? => E::Block(vec![node.here(statement)]),
        _ => E::Unreadable(
            format!("a node of kind `{}`, which a tree does not describe", abridged(node.described())).into(),
        ),
    }))
}

fn binary(node: Node<'_>) -> Read<E> {
    let operator = match node.text("op")? {
        "&&" => Operator::And,
        "||" => Operator::Or,
        symbol if let Some(op) = spelling::lookup(symbol, COMPARE) => Operator::Compare(op),
        symbol if let Some(op) = spelling::lookup(symbol, BINARY) => Operator::Arithmetic(op),
        symbol => return Ok(unknown_operator(symbol)),
    };
    Ok(E::Chain(child(node, "lhs")?, vec![Link { operator, operand: *child(node, "rhs")?, span: node.span }]))
}

fn unknown_operator(symbol: &str) -> E {
    E::Unreadable(format!("the operator `{}`, which has no translation", abridged(symbol)).into())
}

fn matching(node: Node<'_>) -> Read<E> {
    let arm = |pattern, value: Box<Expr>| Arm {
        pattern: Spanned { node: pattern, span: value.span },
        guard: None,
        value: *value,
    };
    let arms = node.parts("arms")?.map(|written| {
        let pattern = written.child("literal")?;
        let constant = literal(pattern.part(pattern.required("value")?))?;
        Ok(arm(Pattern::Literals(vec![pattern.here(constant)]), child(written, "body")?))
    });
    let last = child(node, "else").map(|value| arm(Pattern::Any, value));
    Ok(E::Match { subject: child(node, "scrutinee")?, arms: arms.chain([last]).collect::<Read<_>>()? })
}

fn literal(node: Node<'_>) -> Read<Constant> {
    let type_name = node.text("type")?.to_ascii_lowercase();
    if matches!(&*type_name, "null" | "void") {
        return Ok(Constant::Null);
    }
    let json = node.required("value")?;
    let constant = match (&*type_name, &json.value) {
        ("int" | "typed_int", _) => json.as_number().map(Constant::Integer),
        ("float", _) => json.as_number::<f64>().map(|number| Constant::Float(number.to_bits())),
        ("bool", &Value::Bool(truth)) => Some(Constant::Bool(truth)),
        ("string", Value::String(text)) => Some(Constant::String(text.as_ref().into())),
        _ => None,
    };
    constant.ok_or_else(|| expected("a value of the literal's `type`", json))
}
