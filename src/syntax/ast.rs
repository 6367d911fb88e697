//! The typed tree. It keeps the forms that were written: nothing is rewritten into another.
//!
//! Runs of operators and of `else if` are lists, so the depth of a tree is that of the nesting in its text.
//! What has no bearing on meaning, such as annotations and contracts, is only in the lossless tree.

use crate::mir::{BinaryOp, CompareOp, Constant, Name, Span, Spanned, UnaryOp};

pub type Ident = Spanned<Name>;
/// A type as written, without white space: `Array<u8>`.
pub type TypeName = Spanned<Name>;
pub type Statement = Spanned<StatementKind>;
pub type Expr = Spanned<ExprKind>;
pub type Block = Spanned<Vec<Statement>>;

#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    pub statements: Vec<Statement>,
}

impl SourceFile {
    /// The declarations at the top level, each with its span.
    pub fn declarations(&self) -> impl Iterator<Item = (&Declaration, Span)> {
        self.statements.iter().filter_map(|statement| {
            let StatementKind::Declaration(declaration) = &statement.node else { return None };
            Some((&**declaration, statement.span))
        })
    }
}

#[derive(Clone, Debug)]
pub enum Declaration {
    /// `using` or `import`.
    Using,
    Box(BoxDeclaration),
    /// `function f()`, or `static function Owner.f()`, whose name has the dot.
    Function(Function),
    Enum {
        name: Ident,
        variants: Vec<Variant>,
    },
    /// `static const NAME: u16[] = [...]`
    Table {
        name: Ident,
        values: Vec<Expr>,
    },
    Brand {
        name: Ident,
    },
    /// `type Name = Other`
    Alias {
        name: Ident,
    },
    Global {
        name: Ident,
        value: Expr,
    },
}

#[derive(Clone, Debug)]
pub struct BoxDeclaration {
    pub kind: BoxKind,
    pub name: Ident,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoxKind {
    /// `box`, `sync box` or `flow`.
    Instance,
    Static,
    Interface,
    Record,
}

#[derive(Clone, Debug)]
pub enum Member {
    Field(Field),
    /// A method, or one of the constructors `birth`, `pack` and `init`.
    Method(Function),
    /// A getter, which has no parameters.
    Property(PropertyKind, Function),
    /// `delegate field exposes { method as name }`
    Delegate {
        field: Ident,
        exposed: Vec<Renamed>,
    },
    /// `static { ... }`
    Initializer(Block),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Ident,
    pub declared: Option<TypeName>,
    pub initial: Option<Expr>,
    pub is_public: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    Computed,
    Once,
    BirthOnce,
}

/// Something that goes by another name here, or by its own.
#[derive(Clone, Debug)]
pub struct Renamed {
    pub original: Ident,
    pub name: Ident,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub span: Span,
    pub name: Ident,
    pub parameters: Vec<Binding>,
    /// A `catch` or `cleanup` after the body makes it one [`StatementKind::Try`].
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Ident,
    pub declared: Option<TypeName>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: Ident,
    /// The fields of a tuple are named `_0`, `_1` and so on.
    pub fields: Vec<Binding>,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Declaration(Box<Declaration>),
    /// `local`, `outbox` or `@name =`. Only a single binding can have a value.
    Local {
        bindings: Vec<Binding>,
        value: Option<Box<Expr>>,
    },
    /// The operator is that of `+=` and its like.
    Assignment {
        target: Box<Expr>,
        operator: Option<BinaryOp>,
        value: Box<Expr>,
    },
    Print(Box<Expr>),
    If {
        arms: Vec<(Condition, Block)>,
        otherwise: Option<Block>,
    },
    Guard {
        condition: Box<Condition>,
        otherwise: Block,
    },
    Loop {
        condition: Option<Box<Expr>>,
        body: Block,
    },
    /// `loop i in start..end`, or `for`.
    Range {
        variable: Ident,
        start: Box<Expr>,
        end: Box<Expr>,
        body: Block,
    },
    Break,
    Continue,
    Return(Option<Box<Expr>>),
    Block(Block),
    Try {
        body: Block,
        handlers: Box<Handlers>,
    },
    /// Runs when the enclosing block is left.
    Fini(Block),
    Nowait {
        variable: Ident,
        value: Box<Expr>,
    },
    /// `co` or `task_scope`.
    Tasks(Block),
    /// `context name = value { ... }`
    Context {
        name: Ident,
        value: Box<Expr>,
        body: Block,
    },
    Expr(Box<Expr>),
}

#[derive(Clone, Debug)]
pub enum Condition {
    Holds(Expr),
    /// `if some name = value`, or `guard let Enum::Variant(name) = value`.
    Is {
        enum_name: Name,
        variant: Ident,
        binding: Ident,
        value: Expr,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Handlers {
    pub catches: Vec<Block>,
    pub cleanup: Option<Block>,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// `null` and `void` are one value.
    Literal(Constant),
    /// `200u8`
    Suffixed(i64, Name),
    Variable(Name),
    Me,
    Unary(UnaryOp, Box<Expr>),
    Weak(Box<Expr>),
    Await(Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<Link>),
    Ternary {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `(name = value)`
    Assign(Ident, Box<Expr>),
    /// `is_safe` for `?.`, which gives null for null.
    Field {
        object: Box<Expr>,
        name: Ident,
        is_safe: bool,
    },
    Index {
        object: Box<Expr>,
        index: Box<Expr>,
    },
    /// The callee of a method call is a [`ExprKind::Field`].
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
    },
    New {
        class: Ident,
        arguments: Vec<Expr>,
    },
    /// `from Parent.name(...)` or `Owner::name(...)`. `some x` and `none` are those of `Option`.
    Qualified {
        owner: Name,
        name: Ident,
        arguments: Vec<Expr>,
    },
    Array(Vec<Expr>),
    Map(Vec<(Ident, Expr)>),
    /// `Name { field: value }`, or `Enum::Variant { field: value }`.
    Record {
        owner: Option<Name>,
        name: Ident,
        fields: Vec<(Ident, Expr)>,
    },
    /// `base with { field: value }`
    Update {
        base: Box<Expr>,
        fields: Vec<(Ident, Expr)>,
    },
    Match {
        subject: Box<Expr>,
        arms: Vec<Arm>,
    },
    Check(Vec<Expr>),
    Lambda(Block),
    /// Its value is that of its last statement.
    Block(Vec<Statement>),
    /// `value?`
    Propagate(Box<Expr>),
    /// `value catch { ... } cleanup { ... }`
    Try {
        value: Box<Expr>,
        handlers: Box<Handlers>,
    },
    /// What could not be read, in words that can follow "it has".
    Unreadable(Name),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub operator: Operator,
    pub operand: Expr,
    /// From the start of the chain to the end of the operand.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Arithmetic(BinaryOp),
    Compare(CompareOp),
    And,
    Or,
    /// `??`
    Coalesce,
    /// `..`
    Range,
    /// `|>`
    Pipeline,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Spanned<Pattern>,
    pub guard: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    Literals(Vec<Spanned<Constant>>),
    /// A variant or a type, and the names that it binds: `None`, `Some(x)`, `StringBox(s)`.
    Tuple(Ident, Vec<Ident>),
    /// `Variant { field, other: name }`
    Record(Ident, Vec<Renamed>),
}
