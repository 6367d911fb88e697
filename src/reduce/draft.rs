//! A candidate: a source of one file that parses, laid out in the one way that we write sources.

use super::layout;
use crate::mir::Span;
use crate::syntax::{self, Parse, SyntaxKind, tokens};

pub struct Draft {
    pub text: String,
    pub parse: Parse,
    pub size: Size,
}

/// Every step of a reduction lowers this, so it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub tokens: usize,
    names: usize,
    /// Other than 0 and 1. A bound of 1 lets a loop do without its counting.
    numbers: usize,
    bytes: usize,
}

/// Replacements in a draft's text. Of two that overlap, the earlier or else the longer counts.
#[derive(Clone, Debug, Default)]
pub struct Edit(pub Vec<(Span, String)>);

impl Draft {
    /// Nothing if `text` has a syntax error.
    pub fn new(text: &str) -> Option<Self> {
        let parsed = |text: &str| Some(syntax::parse(text)).filter(|parse| parse.errors.is_empty());
        let text = layout::tidy(&parsed(text)?.syntax());
        let parse = parsed(&text)?;
        let all = Vec::from_iter(tokens(&parse.syntax()));
        let names = all.iter().filter(|token| token.kind() == SyntaxKind::Name).count();
        let numbers = all
            .iter()
            .filter(|token| token.kind() == SyntaxKind::Integer && !matches!(token.text(), "0" | "1"))
            .count();
        Some(Self { size: Size { tokens: all.len(), names, numbers, bytes: text.len() }, text, parse })
    }

    pub fn edited(&self, edit: &Edit) -> Option<Self> {
        Self::new(&edit.apply(&self.text))
    }

    pub fn lines(&self) -> usize {
        self.text.lines().filter(|line| !line.is_empty()).count()
    }
}

impl Edit {
    pub fn replace(span: Span, text: impl ToString) -> Self {
        Self(vec![(span, text.to_string())])
    }

    pub fn delete(spans: impl IntoIterator<Item = Span>) -> Self {
        Self(spans.into_iter().map(|span| (span, String::new())).collect())
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn apply(&self, text: &str) -> String {
        let mut changes = Vec::from_iter(&self.0);
        changes.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let (mut edited, mut done) = (String::new(), 0);
        for (span, replacement) in changes {
            if span.start as usize >= done {
                edited.extend([&text[done..span.start as usize], replacement]);
                done = span.end as usize;
            }
        }
        edited + &text[done..]
    }

    /// About how many bytes it saves.
    pub fn gain(&self) -> isize {
        self.0.iter().map(|(span, text)| span.range().len() as isize - text.len() as isize).sum()
    }
}
