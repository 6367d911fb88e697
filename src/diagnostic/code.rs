//! The kinds of diagnostic, and their manual pages.

use std::fmt;
use std::str::FromStr;

use super::{Severity, wording};

/// The examples on a page are its fixtures, so they are tested.
macro_rules! examples {
    ("internal") => {
        ""
    };
    ("source-syntax") => {
        ""
    };
    ("import-failed") => {
        ""
    };
    ("compile-failed") => {
        ""
    };
    ("compiler-crashed") => {
        ""
    };
    ("miscompiled") => {
        ""
    };
    ("missing-function") => {
        ""
    };
    ("not-proved") => {
        ""
    };
    ("runs-differ") => {
        ""
    };
    ("cannot-compare") => {
        ""
    };
    ("program-stopped") => {
        ""
    };
    ($name:tt) => {
        concat!(
            "\n## Faulty\n\n```json\n",
            include_str!(concat!("../../fixtures/diagnostics/faulty/", $name, ".mir.json")),
            "```\n\n## Mended\n\n```json\n",
            include_str!(concat!("../../fixtures/diagnostics/mended/", $name, ".mir.json")),
            "```\n",
        )
    };
}

macro_rules! codes {
    ($($variant:ident $name:tt $severity:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }

            pub fn default_severity(self) -> Severity {
                match self {
                    $(Code::$variant => Severity::$severity,)*
                }
            }

            /// The manual page, in Markdown.
            pub fn explanation(self) -> &'static str {
                match self {
                    $(Code::$variant => concat!(
                        "# ", $name, "\n\n", include_str!(concat!("explain/", $name, ".md")), examples!($name),
                    ),)*
                }
            }
        }
    };
}

codes! {
    JsonSyntax "json-syntax" Error,
    Malformed "malformed" Error,
    UnknownOp "unknown-op" Error,
    LimitExceeded "limit-exceeded" Error,
    DuplicateFunction "duplicate-function" Error,
    DuplicateBlock "duplicate-block" Error,
    DuplicateDef "duplicate-def" Error,
    UnknownBlock "unknown-block" Error,
    MissingTerminator "missing-terminator" Error,
    AfterTerminator "after-terminator" Error,
    UndefinedValue "undefined-value" Error,
    UseBeforeDef "use-before-def" Error,
    NotDominated "not-dominated" Error,
    PhiIncomingNotDominated "phi-incoming-not-dominated" Error,
    PhiMissingIncoming "phi-missing-incoming" Error,
    PhiNotPredecessor "phi-not-predecessor" Error,
    PhiDuplicateIncoming "phi-duplicate-incoming" Error,
    PhiEmpty "phi-empty" Error,
    PhiInEntry "phi-in-entry" Error,
    PhiNotFirst "phi-not-first" Error,
    SourceSyntax "source-syntax" Error,
    ImportFailed "import-failed" Error,
    CompileFailed "compile-failed" Error,
    CompilerCrashed "compiler-crashed" Error,
    Miscompiled "miscompiled" Error,
    MissingFunction "missing-function" Error,
    RunsDiffer "runs-differ" Error,
    CannotCompare "cannot-compare" Error,
    ProgramStopped "program-stopped" Error,
    Internal "internal" Error,
    ArityMismatch "arity-mismatch" Warning,
    UnknownFunction "unknown-function" Warning,
    Unsupported "unsupported" Warning,
    PhiTypeMismatch "phi-type-mismatch" Warning,
    TypeMismatch "type-mismatch" Warning,
    PhiOrderDependent "phi-order-dependent" Warning,
    EndlessLoop "endless-loop" Warning,
    BreakMissesUpdate "break-misses-update" Warning,
    NotProved "not-proved" Hint,
    UnreachableBlock "unreachable-block" Hint,
    PhiTakesStartValue "phi-takes-start-value" Hint,
    UnreadUpdate "unread-update" Hint,
    FrozenExitTest "frozen-exit-test" Hint,
    HoistedDivision "hoisted-division" Hint,
}

impl Code {
    /// The sentence that opens the manual page.
    pub fn summary(self) -> &'static str {
        self.explanation().lines().nth(2).unwrap_or_default()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = || Code::ALL.iter().map(|code| code.name());
        Code::ALL.iter().copied().find(|code| code.name() == text).ok_or_else(|| {
            match wording::nearest(text, names()) {
                Some(name) => format!("there is no diagnostic `{text}`; did you mean `{name}`?"),
                None => format!(
                    "there is no diagnostic `{text}`; the codes are {}",
                    names().collect::<Vec<_>>().join(", ")
                ),
            }
        })
    }
}
