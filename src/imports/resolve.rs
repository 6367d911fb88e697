//! From the target of one `using` to a file.

use std::path::{Path, PathBuf};

use super::disk::Disk;
use super::file::{File, Using};
use super::manifest::Manifest;
use super::setting::{Setting, Variables};
use crate::diagnostic::wording::{abridged, nearest};
use crate::diagnostic::{Code, Diagnostic, Severity};

const PRELUDE_FOLDER: &str = "apps/lib/std/operators";
const PRELUDES: [&str; 3] = ["stringify", "compare", "add"];
const OPTIONAL_PRELUDES: [&str; 12] =
    ["sub", "mul", "div", "mod", "shl", "shr", "bitand", "bitor", "bitxor", "neg", "not", "bitnot"];

/// The compiler follows no longer a chain of aliases, and looks through no more folders for its root.
const MOST_ALIASES: usize = 10;
const MOST_FOLDERS: usize = 16;

type Found = Result<Option<PathBuf>, Box<Diagnostic>>;

pub struct Resolver<'a> {
    pub disk: &'a Disk<'a>,
    compiler: Option<PathBuf>,
    variables: Variables,
    manifest: Manifest,
}

impl<'a> Resolver<'a> {
    pub fn new(disk: &'a Disk<'a>, setting: &Setting, main: &File) -> Self {
        let variables = Variables::new(disk, setting, main);
        let compiler = setting.compiler.as_ref().and_then(|program| program.canonicalize().ok());
        Self { disk, compiler, manifest: Manifest::new(disk, &variables), variables }
    }

    /// The file that `using`, a line of `importer`, stands for. A library and a built-in name have none.
    pub fn resolve(&self, importer: &Path, using: &Using) -> Found {
        let target = using.target.as_str();
        if self.is_off() {
            return Err(fault(using, "NYASH_ENABLE_USING turns `using` off").into());
        } else if !is_path(target) || self.manifest.has(target) {
            return self.resolve_name(importer, using);
        } else if !self.allows_paths_in(importer) {
            let help = "name the file under `[modules]` in hako.toml, or set NYASH_ALLOW_USING_FILE=1";
            return Err(fault(using, "the compiler does not import a file by its path").help(help).into());
        }
        Ok(Some(self.locate(importer, Path::new(target))))
    }

    /// The operator boxes that are merged into the program whose main file is `main`.
    pub fn preludes(&self, main: &Path) -> Vec<PathBuf> {
        let Some(root) = self.root(main) else { return Vec::new() };
        let all = ["NYASH_OPERATOR_BOX_ALL", "NYASH_BUILDER_OPERATOR_BOX_ALL_CALL"];
        let optional =
            if all.iter().any(|name| self.variables.is_on(name)) { &OPTIONAL_PRELUDES[..] } else { &[] };
        let paths =
            PRELUDES.iter().chain(optional).map(|name| root.join(format!("{PRELUDE_FOLDER}/{name}.hako")));
        paths.filter(|path| !self.is_off() && self.disk.exists(path)).collect()
    }

    fn resolve_name(&self, importer: &Path, using: &Using) -> Found {
        let Manifest { aliases, packages, modules, module_roots, .. } = &self.manifest;
        let chain = std::iter::successors(Some(&using.target), |&name| aliases.get(name));
        let Some(name) = chain.take(MOST_ALIASES + 1).find(|&name| !aliases.contains_key(name)) else {
            return Err(
                fault(using, format!("the alias `{}` leads to no module", abridged(&using.target))).into()
            );
        };
        if let Some(package) = packages.get(name) {
            return Ok(package.main.clone());
        } else if name == "nyashstd" {
            return Ok(None);
        } else if let Some(path) = modules.get(name).cloned().or_else(|| self.under_module_root(name)) {
            return Ok(Some(self.locate(importer, &path)));
        } else if module_roots.is_empty() || !name.contains('.') {
            return self.search(importer, name).map(Some).ok_or_else(|| self.unknown(using, name).into());
        } else if is_path(name) {
            return Ok(Some(self.locate(importer, Path::new(name))));
        }
        let mut unknown = self.unknown(using, name);
        if !self.variables.is_on("NYASH_USING_STRICT") && !self.is_for_production() {
            unknown = unknown.note("the compiler passes over this line in silence");
            unknown.severity = Severity::Warning;
        }
        Err(unknown.into())
    }

    /// The longest prefix that has a folder counts.
    fn under_module_root(&self, name: &str) -> Option<PathBuf> {
        let roots = self.manifest.module_roots.iter();
        let rests = roots.filter_map(|(prefix, folder)| match name.strip_prefix(prefix)? {
            "" => Some((prefix, folder, prefix.rsplit('.').next()?)),
            rest => Some((prefix, folder, rest.strip_prefix('.')?)),
        });
        let (_, folder, rest) = rests.max_by_key(|(prefix, ..)| prefix.len())?;
        Some(folder.join(format!("./{}.hako", rest.replace('.', "/"))))
    }

    fn search(&self, importer: &Path, name: &str) -> Option<PathBuf> {
        let folders =
            importer.parent().into_iter().chain(self.manifest.search_paths.iter().map(PathBuf::as_path));
        let file = |extension| format!("{}.{extension}", name.replace('.', "/"));
        let mut paths =
            folders.flat_map(|folder| ["hako", "nyash"].map(|extension| folder.join(file(extension))));
        paths.find(|path| self.disk.exists(path)).map(|path| self.locate(importer, &path))
    }

    /// A relative path counts from the importer, else from the root, else from the working folder.
    fn locate(&self, importer: &Path, path: &Path) -> PathBuf {
        let within = |folder: &Path| Some(folder.join(path)).filter(|path| self.disk.exists(path));
        let found = importer.parent().and_then(within).or_else(|| within(&self.root(importer)?));
        found.unwrap_or_else(|| path.to_owned())
    }

    /// Hakorune's own tree. The folders that are passed over are no dependencies, or all would be watched.
    fn root(&self, file: &Path) -> Option<PathBuf> {
        let named =
            self.variables.root().map(|root| self.disk.folder.join(root)).filter(|root| root.exists());
        let starts =
            [file.parent(), Some(&self.disk.folder), self.compiler.as_deref().and_then(Path::parent)];
        let mut folders = starts.into_iter().flatten().flat_map(|start| start.ancestors().take(MOST_FOLDERS));
        named.or_else(|| folders.find(|folder| folder.join("Cargo.toml").exists()).map(Path::to_owned))
    }

    /// The files of a package may always name each other.
    fn allows_paths_in(&self, importer: &Path) -> bool {
        let importer = self.disk.identify(importer);
        let mut packages =
            self.manifest.packages.values().filter_map(|package| package.path.canonicalize().ok());
        self.variables.is_on("NYASH_ALLOW_USING_FILE") && !self.is_for_production()
            || packages.any(|package| importer.starts_with(package))
    }

    fn is_for_production(&self) -> bool {
        self.variables.is_one_of("NYASH_USING_PROFILE", &["prod"])
    }

    fn is_off(&self) -> bool {
        let names = ["NYASH_ENABLE_USING", "HAKO_ENABLE_USING"];
        let set = names.into_iter().find(|name| self.variables.get(name).is_some());
        set.is_some_and(|name| self.variables.is_one_of(name, &["0", "false", "off"]))
    }

    fn unknown(&self, using: &Using, name: &str) -> Diagnostic {
        let unknown = fault(using, format!("there is no module `{}`", abridged(name)));
        if let Some(cause) = &self.manifest.fault {
            return unknown.note(format!("the manifest counts for nothing, because of this: {cause}"));
        }
        unknown.help(match (nearest(name, self.manifest.names()), self.manifest.files.last()) {
            (Some(similar), _) => format!("did you mean `{similar}`?"),
            (None, Some(manifest)) => format!("name it under `[modules]` in {}", manifest.display()),
            (None, None) => {
                format!("modules are named in hako.toml, and {} has none", self.disk.folder.display())
            }
        })
    }
}

/// Its file is for the caller to fill in.
pub fn fault(using: &Using, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::ImportFailed, using.span, message)
}

fn is_path(target: &str) -> bool {
    target.starts_with("./")
        || target.starts_with('/')
        || target.ends_with(".hako")
        || target.ends_with(".nyash")
}
