//! Arithmetic and comparison operators, and the exact integer types that they can work in.

use std::fmt::{self, Display, Formatter};

/// A declared integer type, whose operations stop the program instead of wrapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExactType {
    pub signed: bool,
    pub bits: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// What a comparison makes of operands that Hakorune's VM takes as they are. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Converts {
    /// A bool is 0 or 1, because the function's bool constants cannot be told from integers.
    pub bools: bool,
    /// Beside an integer that is not positive, an object is 1, because it stands for a handle.
    pub handles: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
    BitNot,
}

impl ExactType {
    /// Reads `u8`, `isize` and the like.
    pub fn named(name: &str) -> Option<Self> {
        let (sign, width) = name.split_at_checked(1)?;
        let bits = if width == "size" { 64 } else { width.parse().ok()? };
        let known = matches!(sign, "i" | "u") && matches!(bits, 8 | 16 | 32 | 64);
        known.then_some(Self { signed: sign == "i", bits })
    }

    pub fn name(self) -> String {
        format!("{}{}", if self.signed { 'i' } else { 'u' }, self.bits)
    }

    /// The values that the type holds and an `i64` can represent.
    pub fn range(self) -> (i64, i64) {
        match self.signed {
            true => (i64::MIN >> (64 - self.bits), i64::MAX >> (64 - self.bits)),
            false => (0, i64::MAX >> (63 - self.bits.min(63))),
        }
    }
}

impl BinaryOp {
    /// Whether an exact integer type makes this operation check its operands and result.
    pub fn can_overflow(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Shl | Self::Shr)
    }
}

impl CompareOp {
    /// Whether it is `<` or one of its like, which can fail.
    pub fn orders(self) -> bool {
        !matches!(self, Self::Eq | Self::Ne)
    }
}

impl Display for Converts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.bools { " [bools as integers]" } else { "" })?;
        f.write_str(if self.handles { " [objects as handles]" } else { "" })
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

impl Display for ExactType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.signed { 'i' } else { 'u' }, self.bits)
    }
}
