//! `--check --against`: which file each is proved against. Folders are paired by path and stem.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::cli::command::{Against, Check};
use crate::compiler::is_source;
use crate::engine::discover::{self, real_path};

/// In the order in which a counterpart is looked for, after the file's own ending.
const ENDINGS: [&str; 5] = [".hako", TREE_ENDING, ".mir.json", ".json", ".mir"];
const TREE_ENDING: &str = ".ast.json";

/// A file of the older folder for which the newer has nothing.
pub struct Orphan {
    pub old: PathBuf,
    /// Where its counterpart should be.
    pub new: PathBuf,
}

/// `file` is one of the check's paths, or lies under one.
pub fn counterpart(check: &Check, file: &Path) -> Option<PathBuf> {
    match check.against.as_ref()? {
        Against::File(path) => Some(path.clone()),
        Against::Folder(folder) => {
            let inside = folders(check).find_map(|root| file.strip_prefix(root).ok());
            let name = check.options.stands_for(file).file_name().map(Path::new);
            paired(file, inside.or(name)?, folder)
        }
    }
}

/// As in `--check . --against old`, a search may come upon the references themselves.
pub fn is_reference(check: &Check, file: &Path) -> bool {
    let Some(Against::Folder(folder)) = &check.against else { return false };
    let folder = real_path(folder);
    real_path(file.parent().unwrap_or(file)).starts_with(&folder)
        && !folders(check).any(|root| file.starts_with(root) && real_path(root).starts_with(&folder))
}

/// Sources are left out, since one that is only imported has no MIR of its own.
pub fn orphans(check: &Check) -> Vec<Result<Orphan, walkdir::Error>> {
    let (Some(Against::Folder(folder)), Some(first)) = (&check.against, folders(check).next()) else {
        return Vec::new();
    };
    let searched =
        Vec::from_iter(folders(check).map(real_path).filter(|root| root.starts_with(real_path(folder))));
    let orphan = |old: PathBuf| {
        let inside = old.strip_prefix(folder).ok()?;
        let is_mir = !is_source(&old) && !old.as_os_str().as_bytes().ends_with(TREE_ENDING.as_bytes());
        let is_checked = || searched.iter().any(|root| real_path(&old).starts_with(root));
        let has_partner =
            || folders(check).any(|root| root.join(inside).is_file() || paired(&old, inside, root).is_some());
        (is_mir && !is_checked() && !has_partner())
            .then(|| Orphan { new: first.join(inside), old: old.clone() })
    };
    discover::candidates(folder).filter_map(|found| found.map(orphan).transpose()).collect()
}

fn folders(check: &Check) -> impl Iterator<Item = &Path> {
    check.paths.iter().map(PathBuf::as_path).filter(|path| path.is_dir())
}

/// The file in `folder` that has the path and the stem of `file`, which is `inside` its own folder.
fn paired(file: &Path, inside: &Path, folder: &Path) -> Option<PathBuf> {
    let name = inside.as_os_str().as_bytes();
    let stem = ENDINGS.iter().find_map(|ending| name.strip_suffix(ending.as_bytes())).unwrap_or(name);
    let others = ENDINGS.iter().map(|ending| [stem, ending.as_bytes()].concat());
    let mut paths =
        [name.to_vec()].into_iter().chain(others).map(|name| folder.join(OsStr::from_bytes(&name)));
    // MIR that is proved against itself has shown nothing. A source has: it stands for what it means.
    let is_itself = |path: &Path| {
        path.parent().map(real_path) == file.parent().map(real_path) && path.file_name() == file.file_name()
    };
    paths.find(|path| path.is_file() && (is_source(path) || !is_itself(path)))
}
