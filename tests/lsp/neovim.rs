//! The set-up in `editors/neovim`, in a real headless Neovim.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::skip;
use crate::samples::{DUMP, SOURCE, TREE, badly_wired, faulty};

fn find_neovim() -> Option<PathBuf> {
    let has_lsp_config = |nvim: &PathBuf| {
        let probe = ["--clean", "--headless", "-c", "execute 'cquit' 1 - has('nvim-0.11')"];
        Command::new(nvim).args(probe).output().is_ok_and(|output| output.status.success())
    };
    let cached = env::home_dir().map(|home| home.join(".cache/nyllvm-lsp/tools/nvim/bin/nvim"));
    let mut usual = [PathBuf::from("nvim")].into_iter().chain(cached);
    env::var_os("NVIM_BIN").map(PathBuf::from).or_else(|| usual.find(has_lsp_config))
}

#[test]
fn neovim_shows_a_diagnostic_a_hover_and_a_view() {
    let Some(nvim) = find_neovim() else {
        return skip("no Neovim 0.11 in $NVIM_BIN, on the PATH or in ~/.cache/nyllvm-lsp/tools/nvim");
    };
    let (project, home) = (Path::new(env!("CARGO_MANIFEST_DIR")), TempDir::new().unwrap());
    let text = faulty().replace(r#"{"op": "ret", "value": 3"#, r#"{"note": "箱😀", "op": "ret", "value": 3"#);
    let compiler = "#!/bin/sh\ncat dump.mir; echo direct-verify >&2; exit 1";
    let rustc = "fn main() -> () {\n    bb0: {\n        return;\n    }\n}\n";
    let files = [
        ("a.json", &*text),
        ("dump.mir", DUMP),
        ("app.hako", SOURCE),
        ("rustc.mir", rustc),
        ("llvm.mir", "--- |\n  define void @f() {\n  bb0:\n    ret void\n  }\n...\n"),
        ("logged.mir", &format!("{}{DUMP}", "--- a line of the log ---\n".repeat(600))),
        ("pasted.mir", &badly_wired().replacen('\n', "\n  ; Function Statistics:\n\n", 1)),
        ("tree.ast.json", TREE),
        ("hakorune", compiler),
    ];
    files.into_iter().for_each(|(name, text)| fs::write(home.path().join(name), text).unwrap());
    fs::set_permissions(home.path().join("hakorune"), fs::Permissions::from_mode(0o755)).unwrap();
    let server_folder = Path::new(env!("CARGO_BIN_EXE_nyllvm-lsp")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([server_folder].into_iter().chain(env::split_paths(&path))).unwrap();

    let output = Command::new(nvim)
        .args(["--clean", "--headless", "--cmd", "lua vim.opt.runtimepath:append(vim.env.SET_UP)", "-l"])
        .arg(project.join("tests/lsp/neovim.lua"))
        .env("SET_UP", project.join("editors/neovim"))
        .env("PATH", path)
        .envs(["XDG_STATE_HOME", "XDG_CACHE_HOME", "TMPDIR"].map(|name| (name, home.path())))
        .current_dir(&home)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&seen["code"], &seen["token"]), (&"not-dominated".into(), &"3".into()));
    assert!(seen["hover"].as_str().unwrap().contains("%v5 = phi i64"), "{seen}");
    assert!(seen["view"].as_str().unwrap().contains("v5 = phi"), "{seen}");
    assert_eq!(
        seen["others"],
        json!([
            ["hakorune-mir", "not-dominated", 23],
            ["hako", "not-dominated", 12],
            ["hakorune-mir", "runs-differ", 11]
        ])
    );
    assert!(seen["statement"].as_str().unwrap().contains("The MIR of this statement"), "{seen}");
    assert!(seen["verdict"].as_str().unwrap().starts_with("not proved: "), "{seen}");
    assert_eq!(seen["dumps"], json!(["logged.mir", "pasted.mir"]));
}
