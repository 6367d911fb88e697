//! What `--fix` and `--diff` do to files, print, and exit with.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::{File, NAME, main_of};
use crate::support::{Outcome, Project, faulty};

fn safe_and_unsafe() -> String {
    format!("{:#}\n", main_of(&["%2 = copy %1; %1 = const 4; %3 = %2 Add %9; ret %3"]))
}

#[test]
fn fix_alone_makes_the_safe_repairs_and_reports_the_rest() {
    let file = File::new(safe_and_unsafe());
    // A setting must not put guesses into a file.
    fs::write(file.path().with_file_name("nyllvm.toml"), "mode = \"lenient\"").unwrap();
    assert!(!file.run("--check --fix").stderr.contains("undefined-value"));

    let file = File::new(safe_and_unsafe());
    let fixed = file.run("--check --fix --format short");
    let log =
        "a.mir.json:13:22: fixed[use-before-def]: v1 is used before it is defined; moved the definition up\n";
    assert_eq!(fixed.stderr, log);
    assert_eq!(fixed.stdout, "a.mir.json:28:22: error[undefined-value]: v9 is never defined\n");
    assert_eq!(fixed.status, 1);
}

#[test]
fn a_repair_that_leaves_a_doubt_is_not_safe() {
    let is_fixed = |blocks: &[&str]| {
        File::new(main_of(blocks).to_string()).run("--check --fix").stderr.contains("fixed")
    };
    let fork = "%1 = const 0; br %1, label bb1, label bb2";
    assert!(is_fixed(&[fork, "br label bb3", "br label bb3", "%2 = phi [%1, bb0], [%1, bb2]; ret %2"]));
    assert!(
        !is_fixed(&[fork, "br label bb3", "br label bb3", "%2 = phi [%1, bb0]; ret %2"]),
        "two predecessors fit"
    );
    assert!(
        !is_fixed(&[fork, "br label bb3", "br label bb3", "%2 = phi [%1, bb9], [%1, bb2]; ret %2"]),
        "bb9 leads nowhere"
    );
    assert!(
        !is_fixed(&["%1 = const 0; %3 = copy %2; call_global print(%1); %2 = %1 Div %1; ret %3"]),
        "the division may stop the program"
    );
    assert!(
        !is_fixed(&["br label bb1", "%2 = copy %1; %1 = const 0; br %2, label bb1, label bb2", "ret %2"]),
        "the last turn may be meant"
    );
    let tangled = [
        "%3 = const 1; br %3, label bb1, label bb2",
        "%2 = copy %1; %1 = const 0; br label bb2",
        "br %3, label bb1, label bb3",
        "ret %3",
    ];
    assert!(!is_fixed(&tangled), "a cycle with two entries is a loop too");
}

#[test]
fn a_move_may_leave_a_terminator_key_as_a_mere_repeat() {
    let mut module = main_of(&["%2 = copy %1; ret %2; %1 = const 4"]);
    module["functions"][0]["blocks"][0]["terminator"] = serde_json::json!({"op": "ret", "value": 2});
    assert_eq!(File::new(module.to_string()).run("--check --fix --lenient").status, 0);
}

#[test]
fn diff_shows_the_change_and_writes_nothing() {
    let file = File::new(faulty("phi-missing-incoming"));
    let shown = file.run("--check --diff --lenient");
    assert_eq!((shown.status, file.text()), (1, faulty("phi-missing-incoming")));
    assert!(shown.stderr.contains("would fix[phi-missing-incoming]"), "{}", shown.stderr);
    assert!(shown.stdout.starts_with("--- a.mir.json\n+++ a.mir.json\n@@ "), "{}", shown.stdout);

    let lines =
        |sign| Vec::from_iter(shown.stdout.lines().skip(2).filter_map(|line| line.strip_prefix(sign)));
    let fixed = file.fix_all();
    assert_eq!(
        lines('+'),
        Vec::from_iter(fixed.lines().filter(|line| !faulty("phi-missing-incoming").contains(line)))
    );
    assert_eq!(lines('-').len(), 1);
    let clean = file.run("--check --diff --lenient");
    assert_eq!((clean.status, &*clean.stdout), (0, ""));
}

#[test]
fn standard_input_is_fixed_onto_standard_output() {
    let file = File::new(safe_and_unsafe());
    let filter =
        || Outcome::of(file.command("--check --fix --lenient -").stdin(fs::File::open(file.path()).unwrap()));
    let filtered = filter();
    assert_eq!((filtered.status, filtered.stdout), (0, file.fix_all()));
    assert_eq!(filter().stdout, file.text());
}

#[test]
fn a_file_keeps_its_encoding_its_permissions_and_its_links() {
    let utf16 =
        |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let file = File::new(utf16(&safe_and_unsafe()));
    let link = file.path().with_file_name("link.json");
    std::os::unix::fs::symlink(NAME, &link).unwrap();
    fs::set_permissions(file.path(), Permissions::from_mode(0o640)).unwrap();
    assert_eq!(Outcome::of(&mut file.command("--check --fix --lenient link.json")).status, 0);
    assert_eq!(fs::read(file.path()).unwrap(), utf16(&File::new(safe_and_unsafe()).fix_all()));
    assert_eq!(file.path().metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(link.is_symlink());
}

#[test]
fn a_pipe_and_a_read_only_file_cannot_be_fixed() {
    let file = File::new(safe_and_unsafe());
    // Nothing ever writes to this pipe, so opening it would hang.
    assert!(Command::new("mkfifo").arg(file.0.path("pipe")).status().unwrap().success());
    file.0.run("--check --fix pipe").failed(2, "it is a pipe or a device");

    fs::set_permissions(file.path(), Permissions::from_mode(0o444)).unwrap();
    let refused = file.run("--check --fix");
    refused.failed(2, "cannot write a.mir.json: it is read-only");
    assert!(!refused.stderr.contains("fixed["));
    assert_eq!(file.text(), safe_and_unsafe());
}

#[test]
fn git_applies_a_diff_whatever_the_name_the_mark_and_the_line_ends() {
    let one_line = main_of(&["%2 = copy %1; %1 = const 4; ret %2"]).to_string();
    for (name, content) in [
        ("marked.json", format!("\u{feff}{one_line}")),
        ("a\nb \"箱\".json", safe_and_unsafe()),
        ("crlf.json", safe_and_unsafe().replace('\n', "\r\n")),
        ("cr.json", safe_and_unsafe().replace('\n', "\r")),
    ] {
        let project = Project::with(name, &content);
        let shown = project.run_args(&["--check", "--diff", name]);
        assert!(shown.stdout.lines().nth(2).unwrap().starts_with("@@"), "{}", shown.stdout);
        project.write("patch", shown.stdout);
        let applied =
            Command::new("git").args(["apply", "-p0", "patch"]).current_dir(project.path("")).output();
        assert!(applied.as_ref().unwrap().status.success(), "{name}: {applied:?}");
        let fixed = File::new(&content);
        fixed.run("--check --fix");
        assert_eq!(project.read(name), fixed.text().as_bytes(), "{name}");
    }
}

#[test]
fn a_diff_names_its_file_as_git_wants_it() {
    let project = Project::with("sub/a.mir.json", crate::common::faulty("phi-not-first"));
    for path in [".".into(), project.path("sub").canonicalize().unwrap()] {
        let diff = project.run_args(&["--check", "--diff", path.to_str().unwrap()]).stdout;
        assert!(diff.starts_with("--- sub/a.mir.json\n"), "{diff}");
    }
}

#[test]
fn standard_output_by_another_name_keeps_what_it_holds() {
    let project = Project::with("a.json", crate::support::VALID).and("log", "before\n");
    let log = std::fs::File::options().append(true).open(project.path("log")).unwrap();
    assert!(project.command("a.json --emit mir -o /dev/stdout").stdout(log).status().unwrap().success());
    assert!(project.read("log").starts_with(b"before\nfunction "));
}
