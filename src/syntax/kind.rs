//! The kinds of tokens and nodes.

use logos::Logos;

use super::token::{block_comment, double_quoted, single_quoted};

/// Words that only May reserves, such as `guard` and `none`, are [`SyntaxKind::Name`]s that the grammar
/// recognises where they stand, since February's sources use them as names.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u16)]
pub enum SyntaxKind {
    #[regex(r"[\s\u{feff}]+")]
    Whitespace,
    #[regex(r"(//|#)[^\r\n]*", allow_greedy = true)]
    #[token("/*", block_comment)]
    Comment,
    #[regex(r"[\p{Alphabetic}_][\p{Alphabetic}\p{N}_]*")]
    Name,
    #[regex("[0-9][0-9A-Za-z_]*")]
    Integer,
    #[regex(r"[0-9]+\.[0-9]+")]
    Float,
    #[token("\"", double_quoted)]
    #[token("'", single_quoted)]
    String,

    #[token("await")]
    AwaitKw,
    #[token("birth")]
    BirthKw,
    #[token("box")]
    BoxKw,
    #[token("break")]
    BreakKw,
    #[token("catch")]
    CatchKw,
    #[token("cleanup")]
    CleanupKw,
    #[token("continue")]
    ContinueKw,
    #[token("else")]
    ElseKw,
    #[token("false")]
    FalseKw,
    #[token("fini")]
    FiniKw,
    #[token("flow")]
    FlowKw,
    #[token("fn")]
    FnKw,
    #[token("for")]
    ForKw,
    #[token("from")]
    FromKw,
    #[token("function")]
    FunctionKw,
    #[token("global")]
    GlobalKw,
    #[token("if")]
    IfKw,
    #[token("import")]
    ImportKw,
    #[token("in")]
    InKw,
    #[token("init")]
    InitKw,
    #[token("interface")]
    InterfaceKw,
    #[token("local")]
    LocalKw,
    #[token("loop")]
    LoopKw,
    #[token("match")]
    MatchKw,
    #[token("new")]
    NewKw,
    #[token("nowait")]
    NowaitKw,
    #[token("null")]
    NullKw,
    #[token("outbox")]
    OutboxKw,
    #[token("override")]
    OverrideKw,
    #[token("pack")]
    PackKw,
    #[token("print")]
    PrintKw,
    #[token("return")]
    ReturnKw,
    #[token("singleton")]
    SingletonKw,
    #[token("static")]
    StaticKw,
    #[token("throw")]
    ThrowKw,
    #[token("true")]
    TrueKw,
    #[token("try")]
    TryKw,
    #[token("using")]
    UsingKw,
    #[token("weak")]
    WeakKw,
    #[token("while")]
    WhileKw,
    #[token("me")]
    #[token("this")]
    MeKw,

    #[token("&&")]
    #[token("and")]
    AndAnd,
    #[token("||")]
    #[token("or")]
    OrOr,
    #[token("!")]
    #[token("not")]
    Bang,
    #[token("(")]
    LParen,
    #[token(")")]
    RParen,
    #[token("[")]
    LBracket,
    #[token("]")]
    RBracket,
    #[token("{")]
    LBrace,
    #[token("}")]
    RBrace,
    #[token("%{")]
    PercentBrace,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token("::")]
    ColonColon,
    #[token(".")]
    Dot,
    #[token("..")]
    DotDot,
    #[token("@")]
    At,
    #[token("?")]
    Question,
    #[token("?.")]
    QuestionDot,
    #[token("??")]
    QuestionQuestion,
    #[token("|>")]
    Pipeline,
    #[token("=>")]
    FatArrow,
    #[token("=")]
    Eq,
    #[token("+=")]
    PlusEq,
    #[token("-=")]
    MinusEq,
    #[token("*=")]
    StarEq,
    #[token("/=")]
    SlashEq,
    #[token("==")]
    EqEq,
    #[token("!=")]
    BangEq,
    #[token("<")]
    Lt,
    #[token("<=")]
    LtEq,
    #[token(">")]
    Gt,
    #[token(">=")]
    GtEq,
    #[token("<<")]
    Shl,
    #[token(">>")]
    Shr,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("&")]
    Amp,
    #[token("|")]
    Pipe,
    #[token("^")]
    Caret,
    #[token("~")]
    Tilde,
    /// A character that begins no token, or a string or comment that never ends.
    Unknown,
    /// What the parser sees after the last token. It is in no tree.
    End,

    SourceFile,
    /// Tokens that were skipped after an error.
    Skipped,
    Annotation,
    Block,
    Parameters,
    Parameter,
    Arguments,
    Type,
    Clause,
    Arm,
    Entry,
    Variant,

    Using,
    BoxDeclaration,
    Function,
    Enum,
    Table,
    TypeDeclaration,
    Member,

    Local,
    Assignment,
    Print,
    If,
    Guard,
    Loop,
    Break,
    Continue,
    Return,
    BlockStatement,
    Try,
    Fini,
    Nowait,
    Scope,
    Throw,
    ExpressionStatement,

    Literal,
    Variable,
    Parenthesized,
    Unary,
    Chain,
    Ternary,
    Field,
    Index,
    Call,
    New,
    Qualified,
    Array,
    Map,
    Record,
    Match,
    Check,
    Lambda,
    BlockExpression,
    Postfix,
}

impl SyntaxKind {
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Whitespace | Self::Comment)
    }

    pub fn is_keyword(self) -> bool {
        (Self::AwaitKw..=Self::MeKw).contains(&self)
    }

    /// A declaration, or a member of a box.
    pub fn is_declaration(self) -> bool {
        (Self::Using..=Self::Member).contains(&self)
    }

    pub fn is_statement(self) -> bool {
        (Self::Local..=Self::ExpressionStatement).contains(&self)
    }

    pub fn is_expression(self) -> bool {
        self >= Self::Literal
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hakorune {}

pub type SyntaxNode = rowan::SyntaxNode<Hakorune>;
pub type SyntaxToken = rowan::SyntaxToken<Hakorune>;

impl rowan::Language for Hakorune {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        assert!(raw.0 <= SyntaxKind::Postfix as u16);
        // SAFETY: the kinds are numbered from 0, without gaps.
        unsafe { std::mem::transmute::<u16, SyntaxKind>(raw.0) }
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}
