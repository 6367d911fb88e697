//! The optional `nyllvm.toml`. The nearest one at or above a file applies to it, alone.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

use super::{Levels, Mode};
use crate::compiler::is_source;
use crate::diagnostic::Code;
use crate::read::{Lines, Position, Source};

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub mode: Mode,
    /// Whether the file names a mode, rather than leaving the default.
    pub sets_mode: bool,
    pub levels: Levels,
    /// The file of findings that are known. It need not exist yet.
    pub baseline: Option<PathBuf>,
    /// Where it was read from.
    pub file: Option<PathBuf>,
    /// The folder that holds the file. Patterns count from there.
    root: PathBuf,
    /// `None` includes everything.
    include: Option<GlobSet>,
    /// Those of the same patterns that name sources. Compiling runs code, so no others bring a source in.
    sources: GlobSet,
    exclude: GlobSet,
}

/// The file as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    mode: Option<WrittenMode>,
    allow: Vec<Spanned<String>>,
    deny: Vec<Spanned<String>>,
    deny_warnings: bool,
    baseline: Option<PathBuf>,
    include: Option<Vec<Spanned<String>>>,
    exclude: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WrittenMode {
    Strict,
    Lenient,
}

/// What is wrong, and at which bytes of the file.
pub type Fault = (Range<usize>, String);

impl Config {
    pub const FILE_NAME: &str = "nyllvm.toml";

    pub fn is_config_file(path: &Path) -> bool {
        path.ends_with(Self::FILE_NAME)
    }

    /// The configuration of a file or folder, which is the default if there is no `nyllvm.toml`.
    ///
    /// An error reads `path:line:column: what is wrong`.
    pub fn for_path(path: &Path) -> Result<Self> {
        let path = resolved(path);
        let found = path.ancestors().map(|folder| folder.join(Self::FILE_NAME)).find(|file| file.is_file());
        found.map_or_else(|| Ok(Self::default()), |file| Self::open(&file))
    }

    /// Whether a search of a folder should pick this file up. A file that the user names always is.
    pub fn selects(&self, path: &Path) -> bool {
        let is_source = is_source(path);
        if is_source && self.sources.is_empty() || self.include.is_none() && self.exclude.is_empty() {
            return !is_source;
        }
        let path = resolved(path);
        let Ok(path) = path.strip_prefix(&self.root) else { return !is_source };
        let matches = |patterns: &GlobSet| path.ancestors().any(|part| patterns.is_match(part));
        let is_included =
            if is_source { self.sources.is_match(path) } else { self.include.as_ref().is_none_or(matches) };
        is_included && !matches(&self.exclude)
    }

    /// Whether this is a source that is left out only because nobody has said anything of sources.
    pub fn overlooks(&self, path: &Path) -> bool {
        let is_excluded = || {
            let path = resolved(path);
            path.strip_prefix(&self.root)
                .is_ok_and(|path| path.ancestors().any(|part| self.exclude.is_match(part)))
        };
        is_source(path) && self.sources.is_empty() && !is_excluded()
    }

    fn open(file: &Path) -> Result<Self> {
        let text = Source::open(file).with_context(|| format!("cannot read {}", file.display()))?.text;
        Self::parse(&text, file.parent().unwrap_or(file)).map_err(|(span, message)| {
            let Position { line, column } = Lines::new(&text).position(span.start as u32);
            anyhow!("{}:{line}:{column}: {message}", file.display())
        })
    }

    /// Reads the text of the file in the folder `root`.
    pub fn parse(text: &str, root: &Path) -> Result<Self, Fault> {
        let written: Written = toml::from_str(text).map_err(|error| {
            // Serde's words for these mean nothing to someone who is writing TOML.
            let message = error.message().replace("unknown field", "unknown key");
            let message =
                message.replace("unknown variant", "unknown mode").replace("a sequence", "an array");
            (error.span().unwrap_or_default(), message)
        })?;
        let sources = written.include.iter().flatten().filter(|pattern| names_sources(pattern.get_ref()));
        let sources: Vec<_> = sources.cloned().collect();
        let mut levels = Levels { deny_warnings: written.deny_warnings, ..Levels::default() };
        levels.choose(&codes(&written.allow)?, &codes(&written.deny)?);
        Ok(Self {
            mode: match written.mode {
                None | Some(WrittenMode::Strict) => Mode::Strict,
                Some(WrittenMode::Lenient) => Mode::Lenient,
            },
            sets_mode: written.mode.is_some(),
            file: Some(root.join(Self::FILE_NAME)),
            levels,
            baseline: written.baseline.map(|path| root.join(path)),
            root: root.to_owned(),
            include: written.include.as_deref().map(patterns).transpose()?,
            sources: patterns(&sources)?,
            exclude: patterns(&written.exclude)?,
        })
    }
}

/// Whether a pattern's ending is `.hako`, or a choice that has it.
fn names_sources(pattern: &str) -> bool {
    pattern.split(['.', '{', ',', '}']).skip(1).any(|part| part == "hako")
}

/// The configurations of many files, looked up once for each folder.
#[derive(Debug, Default)]
pub struct Configs {
    by_folder: FxHashMap<PathBuf, Arc<Config>>,
}

impl Configs {
    pub fn for_file(&mut self, file: &Path) -> Result<Arc<Config>> {
        let folder = file.parent().unwrap_or(file);
        if !self.by_folder.contains_key(folder) {
            self.by_folder.insert(folder.to_owned(), Arc::new(Config::for_path(file)?));
        }
        Ok(Arc::clone(&self.by_folder[folder]))
    }
}

/// An absolute path without `..`. A link to a file stays where it is, and the file need not exist.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut folders = path.ancestors().filter(|folder| folder.is_dir());
    let real =
        folders.find_map(|folder| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?)));
    real.unwrap_or(path)
}

fn codes(names: &[Spanned<String>]) -> Result<Vec<Code>, Fault> {
    names.iter().map(|name| name.get_ref().parse().map_err(|message| (name.span(), message))).collect()
}

/// As in `.gitignore`, a pattern with no slash before its end matches at any depth.
fn patterns(written: &[Spanned<String>]) -> Result<GlobSet, Fault> {
    let mut set = GlobSetBuilder::new();
    for pattern in written {
        let text = pattern.get_ref().trim_end_matches('/');
        let fault =
            |reason: &dyn std::fmt::Display| (pattern.span(), format!("bad pattern `{text}`: {reason}"));
        if text.starts_with('!') {
            return Err(fault(&"patterns cannot be negated; use `include` and `exclude`"));
        }
        let anchored = match text.contains('/') {
            true => text.trim_start_matches("./").trim_start_matches('/').to_owned(),
            false if text == "." => "**".to_owned(),
            false => format!("**/{text}"),
        };
        set.add(
            GlobBuilder::new(&anchored)
                .literal_separator(true)
                .build()
                .map_err(|error| fault(error.kind()))?,
        );
    }
    set.build().map_err(|error| (0..0, error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_gitignore() {
        let text = r#"include = ["out", "./src/*.json"]
                      exclude = ["*.old.json", "out/tmp/"]"#;
        let config = Config::parse(text, Path::new("/project")).unwrap();
        for (path, is_selected) in [
            ("out/a.json", true),
            ("deep/out/er/a.json", true),
            ("src/a.json", true),
            ("src/deeper/a.json", false),
            ("a.json", false),
            ("out/er/a.old.json", false),
            ("out/tmp/a.json", false),
            ("deep/out/tmp/a.json", true),
        ] {
            assert_eq!(config.selects(&Path::new("/project").join(path)), is_selected, "{path}");
        }
    }

    #[test]
    fn a_fault_is_named_at_its_token() {
        for (text, token, words) in [
            ("mode = 'strict'\nexlude = []", "exlude", "unknown key `exlude`, expected one of `mode`"),
            ("mode = 'lax'", "'lax'", "unknown mode `lax`, expected `strict` or `lenient`"),
            ("allow = ['unsupported', 'phi-emty']", "'phi-emty'", "did you mean `phi-empty`?"),
            ("deny = 'unsupported'", "'unsupported'", "expected an array"),
            ("exclude = ['a[']", "'a['", "bad pattern `a[`"),
            ("exclude = ['!a']", "'!a'", "cannot be negated"),
        ] {
            let (span, message) = Config::parse(text, Path::new("/")).unwrap_err();
            assert_eq!(&text[span], token);
            assert!(message.contains(words), "{message}");
        }
    }
}
