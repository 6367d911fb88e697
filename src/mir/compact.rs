//! The compact text form: one line for an instruction that JSON spreads over twenty.

use std::fmt::{self, Display, Formatter, Write};

use super::{BinaryOp, Callee, CompareOp, Constant, Function, Inst, Op, PhiInput, UnaryOp};

/// Displays text from a file with its control characters escaped, so that it stays on one line
/// and cannot drive a terminal.
pub struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_debug()),
            false => f.write_char(c),
        })
    }
}

struct Commas<'a, T>(&'a [T]);

impl<T: Display> Display for Commas<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (position, item) in self.0.iter().enumerate() {
            write!(f, "{}{item}", if position == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}

impl Function {
    /// The name and parameters: `add/2(v0, v1)`.
    pub fn heading(&self) -> String {
        format!("{}({})", Printable(&self.name.node), Commas(&self.params))
    }
}

impl Display for Inst {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.dst {
            Some(dst) => write!(f, "{dst} = {}", self.op),
            None => self.op.fmt(f),
        }
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Op::Const(constant) => constant.fmt(f),
            Op::Copy { src } => src.fmt(f),
            Op::Binary { op, lhs, rhs, .. } => write!(f, "{lhs} {op} {rhs}"),
            Op::Compare { op, lhs, rhs, .. } => write!(f, "{lhs} {op} {rhs}"),
            Op::Unary { op, src } => write!(f, "{op}{src}"),
            Op::Select { cond, then_value, else_value } => {
                write!(f, "select {cond}, {then_value}, {else_value}")
            }
            Op::Phi { inputs, .. } if inputs.is_empty() => f.write_str("phi"),
            Op::Phi { inputs, .. } => write!(f, "phi {}", Commas(inputs)),
            Op::Jump { target } => write!(f, "jump {target}"),
            Op::Branch { cond, then_block, else_block } => {
                write!(f, "branch {cond}, {then_block}, {else_block}")
            }
            Op::Return { value: Some(value) } => write!(f, "ret {value}"),
            Op::Return { value: None } => f.write_str("ret"),
            Op::Call { callee, args, .. } => write!(f, "{callee}({})", Commas(args)),
            Op::TypeCheck { src, test } => write!(f, "{src} is {}", Printable(&test.name)),
            Op::TypeCast { src, test } => write!(f, "{src} as {}", Printable(&test.name)),
            Op::FieldGet { object, field } => write!(f, "{object}.{}", Printable(field)),
            Op::FieldSet { object, field, value } => write!(f, "{object}.{} = {value}", Printable(field)),
            Op::VariantMake { enum_name, variant, payload, .. } => {
                let payload = Commas(payload.as_slice());
                write!(f, "{}::{}({payload})", Printable(enum_name), Printable(variant))
            }
            Op::VariantTag { value } => write!(f, "variant_tag {value}"),
            Op::VariantProject { value, variant, .. } => {
                write!(f, "variant_project {value}, {}", Printable(variant))
            }
            Op::StaticLoad { symbol, index } => write!(f, "{}[{index}]", Printable(&symbol.node)),
            Op::WeakNew { target } => write!(f, "weak_new {target}"),
            Op::WeakLoad { weak } => write!(f, "weak_load {weak}"),
            Op::RefNew { target } => write!(f, "ref_new {target}"),
            Op::Load { cell } => write!(f, "load {}", cell.node),
            Op::Store { cell, value } => write!(f, "store {}, {value}", cell.node),
            Op::Marker { name, values } | Op::Unsupported { what: name, values } => match values.is_empty() {
                true => f.write_str(name),
                false => write!(f, "{name} {}", Commas(values)),
            },
            Op::While { cond } => write!(f, "while {cond} {{"),
            Op::EndWhile => f.write_str("}"),
            Op::Invalid => f.write_str("<unreadable>"),
        }
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Constant::Null => f.write_str("null"),
            Constant::Integer(value) => value.fmt(f),
            Constant::Bool(value) => value.fmt(f),
            Constant::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Constant::String(text) => write!(f, "{:?}", text.as_str()),
        }
    }
}

impl Display for PhiInput {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.value, self.block)
    }
}

impl Display for Callee {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Callee::Global(name) => write!(f, "call {}", Printable(&name.node)),
            Callee::Extern(name) => write!(f, "extern {}", Printable(&name.node)),
            Callee::Method { name, receiver: Some(receiver), .. } => {
                write!(f, "{receiver}.{}", Printable(&name.node))
            }
            Callee::Method { name, class, receiver: None, .. } => {
                write!(f, "call {}.{}", Printable(class.as_deref().unwrap_or("?")), Printable(&name.node))
            }
            Callee::Constructor(class) => write!(f, "new {}", Printable(&class.node)),
            Callee::Value(value) => write!(f, "call {value}"),
        }
    }
}

impl Display for BinaryOp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            BinaryOp::Add => "+",
            BinaryOp::Sub => "-",
            BinaryOp::Mul => "*",
            BinaryOp::Div => "/",
            BinaryOp::Rem => "%",
            BinaryOp::And => "&",
            BinaryOp::Or => "|",
            BinaryOp::Xor => "^",
            BinaryOp::Shl => "<<",
            BinaryOp::Shr => ">>",
        })
    }
}

impl Display for CompareOp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            CompareOp::Eq => "==",
            CompareOp::Ne => "!=",
            CompareOp::Lt => "<",
            CompareOp::Le => "<=",
            CompareOp::Gt => ">",
            CompareOp::Ge => ">=",
        })
    }
}

impl Display for UnaryOp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            UnaryOp::Neg => "-",
            UnaryOp::Not => "!",
            UnaryOp::BitNot => "~",
        })
    }
}
