//! The operations of MIR, after every alias has been resolved.

use super::{Kinds, Label, Name, Operand, Spanned, TypeHint, ValueId};

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Op {
    Const(Constant),
    Copy {
        src: Operand,
    },
    Binary {
        op: BinaryOp,
        lhs: Operand,
        rhs: Operand,
        exact: Option<ExactType>,
    },
    Compare {
        op: CompareOp,
        lhs: Operand,
        rhs: Operand,
        exact: Option<ExactType>,
    },
    Unary {
        op: UnaryOp,
        src: Operand,
    },
    Select {
        cond: Operand,
        then_value: Operand,
        else_value: Operand,
    },
    Phi {
        inputs: Vec<PhiInput>,
        declared: Option<Spanned<TypeHint>>,
    },
    Jump {
        target: Label,
    },
    Branch {
        cond: Operand,
        then_block: Label,
        else_block: Label,
    },
    Return {
        value: Option<Operand>,
    },
    /// Every call shape, and `newbox`. `declared` is the instruction's own `dst_type`.
    Call {
        callee: Callee,
        args: Vec<Operand>,
        declared: Option<TypeHint>,
    },
    TypeCheck {
        src: Operand,
        test: TypeTest,
    },
    TypeCast {
        src: Operand,
        test: TypeTest,
    },
    FieldGet {
        object: Operand,
        field: Name,
    },
    FieldSet {
        object: Operand,
        field: Name,
        value: Operand,
    },
    VariantMake {
        enum_name: Name,
        variant: Name,
        tag: i64,
        payload: Option<Operand>,
    },
    VariantTag {
        value: Operand,
    },
    VariantProject {
        value: Operand,
        variant: Name,
        tag: i64,
    },
    StaticLoad {
        symbol: Spanned<Name>,
        index: Operand,
    },
    WeakNew {
        target: Operand,
    },
    WeakLoad {
        weak: Operand,
    },
    /// A copy that fails unless the value is an object.
    RefNew {
        target: Operand,
    },
    /// Memory is keyed by the id of the pointer, across the module. Its value is never read.
    Load {
        cell: Spanned<ValueId>,
    },
    Store {
        cell: Spanned<ValueId>,
        value: Operand,
    },
    /// An op with no effect here, such as `keepalive`, `safepoint` or `barrier`.
    Marker {
        name: &'static str,
        values: Vec<Operand>,
    },
    /// Repeats the instructions up to the matching `EndWhile` for as long as `cond` holds.
    While {
        cond: Operand,
    },
    EndWhile,
    /// An op that has no runtime support, such as a closure.
    Unsupported {
        what: &'static str,
        values: Vec<Operand>,
    },
    /// An instruction that the reader has reported as faulty.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Null,
    Integer(i64),
    Bool(bool),
    /// The bits of an `f64`.
    Float(u64),
    String(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhiInput {
    pub value: Operand,
    pub block: Label,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Callee {
    /// A function of the module, or a built-in one.
    Global(Spanned<Name>),
    /// A symbol of the runtime or of a library.
    Extern(Spanned<Name>),
    /// Without a receiver, a static call. `certain` is the compiler's `certainty: "Known"`.
    Method {
        name: Spanned<Name>,
        class: Option<Name>,
        receiver: Option<Operand>,
        certain: bool,
    },
    Constructor(Spanned<Name>),
    /// A value that holds the function, or its name.
    Value(Operand),
}

/// The type that a `typeop` asks about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeTest {
    pub name: Name,
    /// The kinds that pass. `None` for a class or enum, which is tested by name.
    pub kinds: Option<Kinds>,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
    BitNot,
}

/// Visits the operands of `$op`, through shared or mutable references alike.
macro_rules! visit_uses {
    ($op:expr, $visit:ident) => {
        match $op {
            Op::Copy { src: a }
            | Op::Unary { src: a, .. }
            | Op::Branch { cond: a, .. }
            | Op::Return { value: Some(a) }
            | Op::TypeCheck { src: a, .. }
            | Op::TypeCast { src: a, .. }
            | Op::FieldGet { object: a, .. }
            | Op::VariantMake { payload: Some(a), .. }
            | Op::VariantTag { value: a }
            | Op::VariantProject { value: a, .. }
            | Op::StaticLoad { index: a, .. }
            | Op::WeakNew { target: a }
            | Op::WeakLoad { weak: a }
            | Op::RefNew { target: a }
            | Op::Store { value: a, .. }
            | Op::While { cond: a } => $visit(a),
            Op::Binary { lhs: a, rhs: b, .. }
            | Op::Compare { lhs: a, rhs: b, .. }
            | Op::FieldSet { object: a, value: b, .. } => [a, b].into_iter().for_each($visit),
            Op::Select { cond, then_value, else_value } => {
                [cond, then_value, else_value].into_iter().for_each($visit)
            }
            Op::Phi { inputs, .. } => {
                for PhiInput { value, .. } in inputs {
                    $visit(value);
                }
            }
            Op::Call { callee, args, .. } => {
                if let Callee::Method { receiver: Some(a), .. } | Callee::Value(a) = callee {
                    $visit(a);
                }
                args.into_iter().for_each($visit)
            }
            Op::Marker { values, .. } | Op::Unsupported { values, .. } => values.into_iter().for_each($visit),
            Op::Const(_)
            | Op::Jump { .. }
            | Op::Return { value: None }
            | Op::VariantMake { payload: None, .. }
            | Op::Load { .. }
            | Op::EndWhile
            | Op::Invalid => {}
        }
    };
}

impl Op {
    pub fn is_terminator(&self) -> bool {
        matches!(self, Op::Jump { .. } | Op::Branch { .. } | Op::Return { .. })
    }

    pub fn is_phi(&self) -> bool {
        matches!(self, Op::Phi { .. })
    }

    pub fn for_each_use(&self, mut visit: impl FnMut(&Operand)) {
        visit_uses!(self, visit);
    }

    pub fn for_each_use_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        visit_uses!(self, visit);
    }

    /// The blocks that a terminator can go to.
    pub fn targets(&self) -> impl Iterator<Item = Label> + use<> {
        let targets = match *self {
            Op::Jump { target } => [Some(target), None],
            Op::Branch { then_block, else_block, .. } => [Some(then_block), Some(else_block)],
            _ => [None, None],
        };
        targets.into_iter().flatten()
    }

    /// Visits every mention of a block: jump targets and PHI inputs.
    pub fn for_each_label(&self, visit: impl FnMut(Label)) {
        match self {
            Op::Phi { inputs, .. } => inputs.iter().map(|input| input.block).for_each(visit),
            _ => self.targets().for_each(visit),
        }
    }
}

impl Constant {
    pub fn kind(&self) -> Kinds {
        match self {
            Constant::Null => Kinds::NULL,
            Constant::Integer(_) => Kinds::INTEGER,
            Constant::Bool(_) => Kinds::BOOL,
            Constant::Float(_) => Kinds::FLOAT,
            Constant::String(_) => Kinds::STRING,
        }
    }
}

impl Callee {
    /// The name that is called, unless the call is through a value.
    pub fn name(&self) -> Option<&Spanned<Name>> {
        match self {
            Callee::Global(name)
            | Callee::Extern(name)
            | Callee::Method { name, .. }
            | Callee::Constructor(name) => Some(name),
            Callee::Value(_) => None,
        }
    }
}

impl ExactType {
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
