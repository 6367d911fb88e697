use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::*;

/// A folder with one file, which holds `old`.
fn folder() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "old").unwrap();
    (folder, path)
}

#[track_caller]
fn assert_refused(outcome: Result<()>, words: &str) {
    let message = format!("{:#}", outcome.unwrap_err());
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_newer_version_is_left_alone() {
    let (folder, path) = folder();
    assert_refused(rewrite(&path, b"odd", b"fixed"), "was changed after it had been read");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    fs::remove_file(&path).unwrap();
    assert_refused(rewrite(&path, b"old", b"fixed"), "was removed");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn hard_links_stay_one_file_as_it_grows_and_shrinks() {
    let (folder, path) = folder();
    let link = folder.path().join("b");
    fs::hard_link(&path, &link).unwrap();
    for content in ["much longer", "x"] {
        write(&path, content.as_bytes()).unwrap();
        assert_eq!(fs::read_to_string(&link).unwrap(), content);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_refused(Guard::default().sparing([path]).write(&link, b"new"), "would replace the input");
}

#[test]
fn an_input_is_known_behind_folders_that_are_yet_to_be_made() {
    let (folder, path) = folder();
    symlink("a", folder.path().join("link")).unwrap();
    symlink("absent/../a", folder.path().join("dangling")).unwrap();
    let guard = Guard::default().sparing([&path]);
    for name in ["absent/../a", "absent/deeper/../../link", "dangling"] {
        assert_refused(guard.write(&folder.path().join(name), b"new"), "would replace the input");
    }
    assert_refused(guard.append(&path, b"more"), "would replace the input");
    assert_eq!((fs::read(&path).unwrap(), folder.path().join("absent").exists()), (b"old".to_vec(), false));
    guard.write(&folder.path().join("absent/../b"), b"new").unwrap();
    assert_eq!(fs::read(folder.path().join("absent/../b")).unwrap(), b"new");
}

#[test]
fn the_owner_stays() {
    let (_folder, path) = folder();
    // Only root can give a file away. Anyone else owns both versions.
    let _ = chown(&path, Some(1234), Some(5678));
    let owner = || fs::metadata(&path).map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    rewrite(&path, b"old", b"new").unwrap();
    assert_eq!((owner(), fs::read(&path).unwrap()), (before, b"new".to_vec()));
}

#[test]
fn a_file_without_a_write_bit_is_refused() {
    let (_folder, path) = folder();
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    assert_refused(write(&path, b"new"), "it is read-only");
    assert_refused(rewrite(&path, b"old", b"new"), "it is read-only");
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
fn a_link_to_a_missing_file_is_followed() {
    let (folder, _) = folder();
    let link = folder.path().join("link");
    symlink("out/b", &link).unwrap();
    write(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(folder.path().join("out/b")).unwrap(), b"new");
}

#[test]
fn an_executable_can_be_run_whatever_was_there() {
    let (_folder, path) = folder();
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    Guard::default().write_executable(&path, b"new").unwrap();
    assert_eq!(fs::metadata(&path).unwrap().mode() & 0o777, 0o750);
}

#[test]
fn a_pipe_gets_an_executable_and_is_never_rewritten() {
    let (folder, _) = folder();
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert_refused(rewrite(&pipe, b"", b"new"), "a pipe or a device");
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| fs::read(&pipe).unwrap());
        Guard::default().write_executable(&pipe, b"new").unwrap();
        assert_eq!(reader.join().unwrap(), b"new");
    });
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
}
