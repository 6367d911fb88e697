//! The operations of MIR, after every alias has been resolved.

use super::{
    BinaryOp, CompareOp, Converts, Effect, ExactType, Kinds, Label, Name, Operand, Spanned, TypeHint,
    UnaryOp, ValueId,
};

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
        converts: Converts,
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
        enum_name: Name,
    },
    VariantProject {
        value: Operand,
        enum_name: Name,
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
    Nop,
    /// Keeps objects alive up to this point.
    KeepAlive {
        values: Vec<Operand>,
    },
    /// Ends the hold that variables have on objects.
    ReleaseStrong {
        values: Vec<Operand>,
    },
    Safepoint {
        live: Vec<Operand>,
    },
    Barrier {
        is_write: bool,
        ptr: Option<Operand>,
    },
    Debug {
        values: Vec<Operand>,
        message: Name,
    },
    /// A closure's body is not in the MIR, so all that is known is the values it uses.
    Closure {
        values: Vec<Operand>,
    },
    LoopForm,
    Throw {
        value: Operand,
    },
    /// Defines the exception, and makes `handler` a successor of its block. Without a class it takes any.
    Catch {
        class: Option<Name>,
        handler: Label,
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

impl TypeTest {
    pub fn named(name: Name) -> Self {
        let fits = |spellings: &[&str]| spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(&name));
        Self {
            kinds: Kinds::SPELLINGS.iter().find(|(spellings, _)| fits(spellings)).map(|&(_, kinds)| kinds),
            name,
        }
    }
}

impl Op {
    /// A comparison as the VM makes it.
    pub fn compare(op: CompareOp, lhs: Operand, rhs: Operand) -> Self {
        Op::Compare { op, lhs, rhs, exact: None, converts: Converts::default() }
    }

    pub fn is_terminator(&self) -> bool {
        self.effect() == Effect::EndsBlock
    }

    pub fn is_phi(&self) -> bool {
        matches!(self, Op::Phi { .. })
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
