//! One source file, and what the compiler takes from its lines before it parses them.

use std::path::PathBuf;

use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::mir::{Name, Span};
use crate::read::Lines;
use crate::syntax::{self, Parse};

pub struct File {
    /// With no symbolic link in it, if the file is on disk.
    pub path: PathBuf,
    pub text: String,
    pub parse: Parse,
    pub usings: Vec<Using>,
    /// Why `text` is not what the file holds.
    pub(super) damage: Option<Diagnostic>,
}

/// A line that begins with `using`. The compiler takes it for an import even inside a comment.
pub struct Using {
    /// Counts from 1.
    pub line: usize,
    /// The line, without the blanks around it.
    pub span: Span,
    /// A name or a path, without quotes.
    pub target: String,
    pub written_alias: Option<Name>,
}

impl File {
    pub(super) fn new(path: PathBuf, text: String) -> Self {
        let lines = Lines::new(&text);
        let using = |(written, line): (&str, usize)| Using::new(written, line, lines.range(line).start);
        let usings = lines.iter().zip(1..).filter_map(using).collect();
        Self { path, parse: syntax::parse(&text), text, usings, damage: None }
    }

    pub(super) fn faults(&self, id: FileId) -> impl Iterator<Item = Diagnostic> {
        let found = self.damage.iter().map(move |damage| Diagnostic { file: Some(id), ..damage.clone() });
        found.chain(self.parse.errors.iter().map(move |error| {
            let code = if error.is_limit { Code::LimitExceeded } else { Code::SourceSyntax };
            let fault = Diagnostic::in_source(code, id.at(error.span), &error.message);
            error
                .opened
                .into_iter()
                .fold(fault, |fault, span| fault.related_in_source(id.at(span), "opened here"))
        }))
    }

    /// The box that an import of this file binds to `alias`: its only static box, else the one of that name.
    pub(super) fn static_box(&self, alias: &str) -> Option<Name> {
        let declared = self.text.split(['\n', '\r']).filter_map(|line| {
            let rest = line.trim_start().strip_prefix("static box ")?;
            rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .next()
                .filter(|name| !name.is_empty())
        });
        match declared.collect::<Vec<_>>()[..] {
            [only] => Some(only.into()),
            ref all => all.contains(&alias).then(|| alias.into()),
        }
    }

    /// What the `// @env NAME=VALUE` comments at the top of the file set.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        let lines = self.text.split(['\n', '\r']).map(str::trim);
        let top =
            lines.take_while(|line| line.is_empty() || line.starts_with("//") || line.starts_with("#!"));
        top.filter_map(|line| line.strip_prefix("//")?.trim_start().strip_prefix("@env ")?.split_once('='))
            .map(|(name, value)| (name.trim(), value.trim()))
    }
}

impl Using {
    fn new(written: &str, line: usize, start: usize) -> Option<Self> {
        let rest = written.trim_start().strip_prefix("using ")?;
        let rest = rest.split('#').next()?.trim();
        let rest = rest.strip_suffix(';').unwrap_or(rest);
        let (target, alias) =
            rest.split_once(" as ").map_or((rest, None), |(target, alias)| (target, Some(alias)));
        let alias =
            alias.and_then(|alias| alias.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next());
        Some(Self {
            line,
            span: Span::new(
                start + written.len() - written.trim_start().len(),
                start + written.trim_end().len(),
            ),
            target: target.trim().trim_matches('"').to_owned(),
            written_alias: alias.filter(|alias| !alias.is_empty()).map(Name::from),
        })
    }

    /// The written alias, else the last part of the target.
    pub(super) fn alias(&self) -> &str {
        let last = self.target.rsplit_once('.').or_else(|| self.target.rsplit_once('/'));
        self.written_alias.as_deref().unwrap_or(last.map_or(&self.target, |(_, last)| last))
    }
}
