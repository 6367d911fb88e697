//! Where and how the compiler is started, which decides what a `using` means.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use toml::Value;

use super::File;
use super::disk::Disk;
use super::manifest::read_table;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    /// The compiler's working folder. Empty, it is our own.
    pub folder: PathBuf,
    /// The variables that it is given on top of our own.
    pub variables: Vec<(String, String)>,
    /// Its executable, if there is one. A compiler finds the preludes of the tree that it was built in.
    pub compiler: Option<PathBuf>,
}

/// The compiler's variables: the setting's, then the manifest's `[env]`, then the main file's `// @env`.
pub struct Variables(FxHashMap<String, String>);

impl Variables {
    pub fn new(disk: &Disk<'_>, setting: &Setting, main: &File) -> Self {
        let mut variables = Self(setting.variables.iter().cloned().collect());
        if variables.get("NYASH_SKIP_TOML_ENV").as_deref() != Some("1") {
            // The compiler passes over the `[env]` of a `hako.toml`.
            let manifest =
                ["hakorune.toml", "nyash.toml"].map(Path::new).into_iter().find(|it| disk.exists(it));
            let table = manifest.and_then(|path| read_table(disk, path).ok()).unwrap_or_default();
            for (name, value) in table.get("env").and_then(Value::as_table).into_iter().flatten() {
                let number = value.as_integer().or(value.as_bool().map(i64::from));
                let text = value.as_str().map(str::to_owned).or(number.map(|number| number.to_string()));
                variables.0.extend(text.map(|text| (name.clone(), text)));
            }
        }
        variables.0.extend(main.variables().map(|(name, value)| (name.to_owned(), value.to_owned())));
        variables
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let value = self.0.get(name).cloned().or_else(|| std::env::var(name).ok())?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn is_one_of(&self, name: &str, values: &[&str]) -> bool {
        self.get(name).is_some_and(|value| values.iter().any(|it| value.eq_ignore_ascii_case(it)))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.is_one_of(name, &["1", "true", "on"])
    }

    /// The entries of a variable that is written `a=b,c=d`.
    pub fn pairs(&self, name: &str) -> Vec<(String, String)> {
        let text = self.get(name).unwrap_or_default();
        let pairs = text.split(',').filter_map(|entry| entry.split_once('='));
        pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect()
    }

    pub fn root(&self) -> Option<PathBuf> {
        self.get("HAKO_ROOT").or_else(|| self.get("NYASH_ROOT")).map(PathBuf::from)
    }
}
