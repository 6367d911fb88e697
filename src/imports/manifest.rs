//! The names that `hako.toml` and the manifests of its workspace give to files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::disk::Disk;
use super::setting::Variables;
use crate::read::Lines;

/// Of these, the first that a folder has is its manifest.
pub const MANIFESTS: [&str; 3] = ["hako.toml", "hakorune.toml", "nyash.toml"];

/// Relative paths count from the compiler's working folder.
#[derive(Default)]
pub struct Manifest {
    pub modules: BTreeMap<String, PathBuf>,
    /// The folder of all modules whose names begin alike.
    pub module_roots: BTreeMap<String, PathBuf>,
    /// Other names for modules and packages.
    pub aliases: BTreeMap<String, String>,
    pub packages: BTreeMap<String, Package>,
    pub search_paths: Vec<PathBuf>,
    /// The manifests that were found, the one that has the last word last.
    pub files: Vec<PathBuf>,
    /// Why they count for nothing. The compiler drops them all if it cannot read one.
    pub fault: Option<String>,
}

pub struct Package {
    pub path: PathBuf,
    /// The source that stands for it. A shared library has none.
    pub main: Option<PathBuf>,
}

impl Manifest {
    pub fn new(disk: &Disk<'_>, variables: &Variables) -> Self {
        let folders = variables.root().into_iter().chain([PathBuf::new()]);
        let found = |folder: PathBuf| {
            MANIFESTS.iter().map(|name| disk.folder.join(&folder).join(name)).find(|path| disk.exists(path))
        };
        let mut files: Vec<_> = folders.filter_map(found).collect();
        files.dedup_by_key(|path| disk.identify(path));
        let mut manifest = Self::default();
        if let Err(fault) = files.iter().try_for_each(|path| manifest.add(disk, path)) {
            manifest = Self { fault: Some(fault), ..Self::default() };
        }
        for (name, path) in variables.pairs("NYASH_MODULES") {
            manifest.modules.entry(name).or_insert(path.into());
        }
        manifest.aliases.extend(variables.pairs("NYASH_ALIASES"));
        manifest.search_paths.splice(..0, ["apps", "lib", "."].map(PathBuf::from));
        manifest
            .search_paths
            .extend(variables.get("NYASH_USING_PATH").iter().flat_map(std::env::split_paths));
        Self { files, ..manifest }
    }

    fn add(&mut self, disk: &Disk<'_>, path: &Path) -> Result<(), String> {
        let (table, folder) = (read_table(disk, path)?, path.parent().unwrap_or(path));
        let in_folder = |(name, path): (String, &str)| (name, folder.join(path));
        self.module_roots.extend(flattened(table.get("module_roots")).into_iter().map(in_folder));
        self.modules.extend(flattened(table.get("modules")).into_iter().map(in_folder));
        let workspace = table.get("modules").and_then(|modules| modules.get("workspace"));
        if let Some(workspace) = workspace.filter(|workspace| workspace.is_table()) {
            let members = workspace.get("members").filter(|members| members.is_array());
            let members =
                members.ok_or_else(|| format!("{}: the workspace has no `members`", path.display()))?;
            strings(Some(members)).try_for_each(|member| self.add_member(disk, &folder.join(member)))?;
        }
        let using = table.get("using");
        self.search_paths
            .extend(strings(using.and_then(|it| it.get("paths"))).map(|it| folder.join(it.trim())));
        self.add_aliases(using.and_then(|using| using.get("aliases")));
        self.add_aliases(table.get("aliases"));
        for (name, entry) in using.and_then(Value::as_table).into_iter().flatten() {
            let package = if name == "aliases" { None } else { Package::new(folder, entry) };
            self.packages.extend(package.map(|package| (name.clone(), package)));
        }
        Ok(())
    }

    fn add_member(&mut self, disk: &Disk<'_>, path: &Path) -> Result<(), String> {
        let (table, folder) = (read_table(disk, path)?, path.parent().unwrap_or(path));
        let module = table.get("module").and_then(|module| module.get("name")?.as_str());
        let module = module.ok_or_else(|| format!("{}: the module has no `name`", path.display()))?;
        for (export, file) in flattened(table.get("exports")) {
            let name = if export.is_empty() { module.to_owned() } else { format!("{module}.{export}") };
            self.modules.entry(name).or_insert_with(|| folder.join(file));
        }
        self.add_aliases(table.get("aliases"));
        Ok(())
    }

    fn add_aliases(&mut self, table: Option<&Value>) {
        self.aliases.extend(flattened(table).into_iter().map(|(alias, name)| (alias, name.to_owned())));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.modules.keys().chain(self.aliases.keys()).chain(self.packages.keys()).map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.modules.contains_key(name) || self.aliases.contains_key(name) || self.packages.contains_key(name)
    }
}

impl Package {
    fn new(folder: &Path, entry: &Value) -> Option<Self> {
        let text = |key| entry.get(key)?.as_str();
        let path = folder.join(text("path")?);
        let main = if text("kind") == Some("dylib") {
            None
        } else if path.extension().is_some_and(|extension| extension == "hako" || extension == "nyash") {
            Some(path.clone())
        } else {
            let namesake = format!("{}.hako", path.file_name().unwrap_or_default().display());
            Some(path.join(text("main").unwrap_or(&namesake)))
        };
        Some(Self { path, main })
    }
}

pub fn read_table(disk: &Disk<'_>, path: &Path) -> Result<Table, String> {
    let source = disk.read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    source.text.parse().map_err(|error: toml::de::Error| {
        let line = Lines::new(&source.text).position(error.span().unwrap_or_default().start as u32).line;
        format!("{}:{line}: {}", path.display(), error.message())
    })
}

fn strings(array: Option<&Value>) -> impl Iterator<Item = &str> {
    array.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

/// The strings of a table and of the tables in it, by their dotted keys.
fn flattened(table: Option<&Value>) -> Vec<(String, &str)> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(table.map(|table| (String::new(), table))));
    while let Some((prefix, table)) = pending.pop() {
        for (key, value) in table.as_table().into_iter().flatten() {
            match value.as_str() {
                Some(text) => found.push((format!("{prefix}{key}"), text)),
                None => pending.push((format!("{prefix}{key}."), value)),
            }
        }
    }
    found
}
