use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::diagnostic::Severity;
use crate::read::Lines;

struct Tree {
    folder: TempDir,
    setting: Setting,
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("Cargo.toml", "")].iter().chain(files) {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let unset = ["HAKO_ROOT", "NYASH_ROOT", "NYASH_ALLOW_USING_FILE"];
        let variables = unset.map(|name| (name.to_owned(), String::new())).into();
        Self { setting: Setting { folder: folder.path().to_owned(), variables, compiler: None }, folder }
    }

    fn with(mut self, name: &str, value: &str) -> Self {
        self.setting.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn load(&self) -> Program {
        Loader::default().load(&self.path("main.hako"), &self.setting, &|_| None).unwrap()
    }

    fn name(&self, file: &File) -> String {
        file.path.strip_prefix(self.path("")).unwrap().with_extension("").display().to_string()
    }

    fn merged(&self) -> String {
        let program = self.load();
        assert_eq!(program.faults, []);
        Vec::from_iter(program.merged.iter().map(|&file| self.name(&program[file]))).join(" ")
    }

    fn faults(&self) -> Vec<String> {
        let program = self.load();
        let describe = |fault: &Diagnostic| {
            let file = &program[fault.file.unwrap()];
            let line = Lines::new(&file.text).position(fault.span.start).line;
            format!("{}:{line}: {}", self.name(file), fault.message)
        };
        program.faults.iter().map(describe).collect()
    }
}

#[test]
fn every_kind_of_name_in_a_manifest_leads_to_its_file() {
    let manifest = r#"
        [modules]
        a.exact = "x/exact.hako"
        workspace.members = ["w/hako_module.toml"]
        [module_roots]
        a = "short"
        "a.b" = "long"
        [using]
        paths = ["found"]
        aliases = { other = "package" }
        package = { path = "pkg/" }
        plugin = { path = "libp.so", kind = "dylib" }
    "#;
    let main = "using a.exact\nusing a.b.c.d;\n  using \"w.e\" as E # why\nusing other\nusing plugin\n\
                using nyashstd\nusing far\nusing near\n";
    let mut files =
        vec![("hako.toml", manifest), ("nyash.toml", "[modules]\nnear = 'no.hako'"), ("main.hako", main)];
    files.push(("w/hako_module.toml", "module.name = 'w'\nexports.e = 'e.hako'"));
    files.push(("pkg/pkg.hako", "using \"./inner.hako\"\n"));
    let empty =
        ["x/exact.hako", "long/c/d.hako", "w/e.hako", "pkg/inner.hako", "found/far.hako", "near.hako"];
    files.extend(empty.into_iter().chain(["found/near.hako"]).map(|name| (name, "")));
    assert_eq!(Tree::new(&files).merged(), "x/exact long/c/d w/e pkg/inner pkg/pkg found/far near main");
}

#[test]
fn a_file_comes_once_and_after_its_imports_and_preludes_come_last() {
    let prelude = "apps/lib/std/operators/add.hako";
    let files = [
        ("main.hako", "using a\nusing b\n"),
        ("a.hako", "using c\n"),
        ("b.hako", "using c\n"),
        ("c.hako", ""),
        (prelude, ""),
    ];
    let tree = Tree::new(&files);
    assert_eq!(tree.merged(), "c a b apps/lib/std/operators/add main");
    let program = tree.load();
    assert_eq!(
        Vec::from_iter(program.iter().map(|(id, _)| program.is_prelude(id))),
        [false, false, false, true, false]
    );
}

#[test]
fn circles_are_merged_as_the_compiler_merges_them() {
    let tree = Tree::new(&[("main.hako", "using a\n"), ("a.hako", "using b\n"), ("b.hako", "using a\n")]);
    assert_eq!(tree.merged(), "a b main");
    let tree = Tree::new(&[("main.hako", "using a\n"), ("a.hako", "using main\n")]);
    assert_eq!(tree.merged(), "a main main");
    assert_eq!(tree.load().files.len(), 2);
}

#[test]
fn an_alias_means_the_only_static_box_or_its_namesake() {
    let two = "static box B {\n}\nstatic box C {\n}\n";
    let main = "using one as X // a remark\nusing two as C\nusing three as Neither\n";
    let tree = Tree::new(&[
        ("main.hako", main),
        ("one.hako", "static box A {\n}\n"),
        ("two.hako", two),
        ("three.hako", two),
    ]);
    assert_eq!(tree.load().aliases, [("C".into(), "C".into()), ("X".into(), "A".into())].into());
}

#[test]
fn a_faulty_import_is_an_error_on_its_own_line() {
    let main = "using a as A\nusing missing\nusing \"a.hako\"\nusing a\nusing b as A\nusing round\n";
    let manifest = "aliases = { round = 'about', about = 'round' }\nmodules.gone = 'gone.hako'";
    let (a, b) = ("\nusing gone\nusing b as A\nstatic box One {\n}\n", "static box Two {\n}\n");
    let tree = Tree::new(&[("main.hako", main), ("a.hako", a), ("b.hako", b), ("hako.toml", manifest)]);
    let faults = tree.faults();
    assert!(faults[0].starts_with("a:2: cannot read ") && faults[0].contains("gone.hako"), "{faults:?}");
    let rest = [
        "a:3: the alias `A` is given to two modules",
        "main:2: there is no module `missing`",
        "main:3: the compiler does not import a file by its path",
        "main:4: this file is imported twice",
        "main:5: the alias `A` is given to two modules",
        "main:6: the alias `round` leads to no module",
    ];
    assert_eq!(faults[1..], rest);
}

#[test]
fn an_import_that_the_compiler_passes_over_is_a_warning() {
    let tree = Tree::new(&[("main.hako", "using no.such\n"), ("hako.toml", "module_roots.a = 'a'")]);
    assert_eq!(tree.load().faults[0].severity, Severity::Warning);
    assert_eq!(tree.with("NYASH_USING_STRICT", "1").load().faults[0].severity, Severity::Error);
}

#[test]
fn a_broken_manifest_is_named_as_the_cause() {
    let tree = Tree::new(&[("main.hako", "using a.b\n"), ("hako.toml", "[modules]\n'a.b' = \n")]);
    assert!(tree.load().faults[0].notes[0].text.contains("hako.toml:2: "));
}

#[test]
fn paths_are_allowed_by_a_variable_from_any_of_its_three_places() {
    let (main, lib) = (("main.hako", "using \"sub/lib.hako\"\n"), ("sub/lib.hako", ""));
    let commented = ("main.hako", "// @env NYASH_ALLOW_USING_FILE=1\nusing \"sub/lib.hako\"\n");
    let manifest = ("nyash.toml", "env.NYASH_ALLOW_USING_FILE = true");
    let given = Tree::new(&[main, lib]).with("NYASH_ALLOW_USING_FILE", "1");
    for tree in [given, Tree::new(&[commented, lib]), Tree::new(&[main, lib, manifest])] {
        assert_eq!(tree.merged(), "sub/lib main");
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for main in ["\u{feff}using a\r\nusing b\r\n", "using a\rusing b\r"] {
        assert_eq!(Tree::new(&[("main.hako", main), ("a.hako", ""), ("b.hako", "")]).merged(), "a b main");
    }
}

#[test]
fn a_syntax_error_is_in_the_file_that_has_it() {
    let tree =
        Tree::new(&[("main.hako", "using a\n"), ("a.hako", "static box A {\n  f() { return 1 + }\n}\n")]);
    assert!(tree.faults()[0].starts_with("a:2: "));
}

#[test]
fn what_is_read_and_what_is_missed_are_dependencies() {
    let tree = Tree::new(&[("main.hako", "using a\nusing later\n"), ("lib/a.hako", ""), ("nyash.toml", "")]);
    let dependencies = tree.load().dependencies;
    for name in ["main.hako", "lib/a.hako", "a.hako", "later.hako", "hako.toml", "nyash.toml"] {
        assert!(dependencies.contains(&tree.path(name)), "{name}");
    }
}

#[test]
fn unsaved_text_counts_and_an_unchanged_file_is_parsed_once() {
    let (tree, loader) =
        (Tree::new(&[("main.hako", "using a\n"), ("a.hako", ""), ("b.hako", "")]), Loader::default());
    let unsaved = |path: &Path| path.ends_with("a.hako").then(|| "using b\n".to_owned());
    let saved = loader.load(&tree.path("main.hako"), &tree.setting, &|_| None).unwrap();
    let edited = loader.load(&tree.path("main.hako"), &tree.setting, &unsaved).unwrap();
    assert_eq!((saved.files.len(), edited.files.len()), (2, 3));
    assert!(Arc::ptr_eq(&saved.files[1], &edited.files[2]));
}
