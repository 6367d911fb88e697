//! Plugins: `fixtures/plugin.c` on the small runtime and on a real kernel, and Hakorune's own against its VM.

use std::path::Path;
use std::process::Command;

use super::linking::real_runtime;
use crate::support::{Outcome, Project, ROOT};

/// A library's part of `nyash.toml`. `methods` have the ids from 1 up.
fn library(path: &Path, class: &str, type_id: u32, methods: &[&str]) -> String {
    let table = format!("libraries.{:?}", path.file_name().unwrap());
    let ids: String =
        methods.iter().zip(1..).map(|(name, id)| format!("{name} = {{ method_id = {id} }}\n")).collect();
    format!(
        "[{table}]\nboxes = [\"{class}\"]\npath = {path:?}\n[{table}.{class}]\ntype_id = {type_id}\n\
         [{table}.{class}.methods]\nbirth = {{ method_id = 0 }}\n{ids}"
    )
}

impl Project {
    /// Builds `fixtures/plugin.c`, and names it in `nyash.toml`.
    pub fn with_plugin(self) -> Self {
        self.tool("cc", &["-shared", "-fPIC", &format!("{ROOT}/fixtures/plugin.c"), "-o", "libprobe.so"]);
        let methods = ["add", "show", "echo", "twin", "fail"];
        self.write("nyash.toml", library(&self.path("libprobe.so"), "ProbeBox", 77, &methods));
        self
    }

    pub fn link_and_run_with_plugins(&self, file: &str, runtime: &Path) -> Outcome {
        Outcome::of(self.command("--emit exe -o program").args([file, "--nyrt"]).arg(runtime)).succeeded();
        let mut program = Command::new(self.path("program"));
        Outcome::of(program.current_dir(self.path("")).env_clear().env("NYASH_NYRT_SILENT_RESULT", "1"))
    }
}

/// Runs the instructions on each runtime that there is. `%1` is a new `ProbeBox` whose total is 40.
fn on_each_runtime(instructions: &str, check: impl Fn(Outcome)) {
    let lines: String = instructions.lines().map(|line| format!("  {}\n", line.trim())).collect();
    let text = format!(
        "define i64 @main() {{\nbb0:\n  %0 = const 40\n  %1 = new ProbeBox(%0)\n{lines}  ret void\n}}\n"
    );
    let project = Project::with("a.mir", text).with_small_runtime().with_plugin();
    for runtime in [project.path("")].into_iter().chain(real_runtime()) {
        check(project.link_and_run_with_plugins("a.mir", &runtime));
    }
}

const CONSTANTS: &str = "%2 = const -7\n%3 = const \"é\"\n%4 = const 2.5\n%5 = const true\n%6 = const null\n";

#[test]
fn any_number_of_arguments_of_every_plain_kind_arrive() {
    let call = "%9 = call_method ProbeBox.show(%2, %3, %4, %5, %6, %1) [recv: %1]\ncall_global print(%9)";
    on_each_runtime(&format!("{CONSTANTS}{call}"), |found| {
        assert_eq!(found.succeeded(), "integer -7;string é;float 2.5;bool 1;null;box 77.1;\n");
    });
}

#[test]
fn a_result_is_what_the_plugin_says_whatever_the_hint_or_the_name() {
    let echo = |id| {
        format!("%1{id}: Integer = call_method ProbeBox.echo(%{id}) [recv: %1]\ncall_global print(%1{id})\n")
    };
    let rest = "%20 = call_method ProbeBox.twin() [recv: %1]
        %21 = call_method ProbeBox.contains(%2) [recv: %20]
        call_global print(%20)
        call_global print(%21)";
    on_each_runtime(&format!("{CONSTANTS}{}{rest}", (2..=6).map(echo).collect::<String>()), |found| {
        assert_eq!(found.succeeded(), "-7\né\n2.5\ntrue\nnull\nProbeBox(2)\n33\n");
    });
}

#[test]
fn what_cannot_work_stops_and_says_why() {
    for (instructions, words) in [
        ("call_method ProbeBox.fail() [recv: %1]", "the plugin failed in `ProbeBox.fail`"),
        ("call_method ProbeBox.absent() [recv: %1]", "ProbeBox has no method `absent`"),
        ("%2 = new ArrayBox()\ncall_method ProbeBox.show(%2) [recv: %1]", "cannot pass array to a plugin"),
        ("%2 = new OtherBox()", "`OtherBox` is no class of this module or of a plugin: no nyash.toml"),
    ] {
        on_each_runtime(instructions, |found| found.failed(70, words));
    }
}

/// The plugins are beside the kernel. `statements` print `expected` on the VM, and from an executable.
fn agrees_with_the_vm(plugin: &str, class: &str, methods: &[&str], statements: &str, expected: &str) {
    let Some(runtime) = real_runtime() else { return };
    let source = format!(
        "static box Main {{\n main() {{\n  local it = new {class}()\n{statements}\n  return 0\n }}\n}}\n"
    );
    let path = runtime.join(format!("libnyash_{plugin}_plugin.so"));
    let project = Project::with("a.hako", source).and("nyash.toml", library(&path, class, 7, methods));
    let hakorune = |args: &[&str]| {
        let mut command = Command::new(runtime.join("hakorune"));
        command.args(args).arg("a.hako").current_dir(project.path("")).env_clear();
        let prefers_plugins = [
            ("NYASH_BOX_FACTORY_POLICY", "strict_plugin_first"),
            ("NYASH_USE_PLUGIN_BUILTINS", "1"),
            ("NYASH_PLUGIN_OVERRIDE_TYPES", class),
        ];
        Outcome::of(command.envs(prefers_plugins))
    };
    hakorune(&["--backend", "mir", "--emit-mir-json", "a.json"]).succeeded();
    assert_eq!(project.link_and_run_with_plugins("a.json", &runtime).succeeded(), expected);
    let vm = hakorune(&["--backend", "vm"]);
    // May's VM fails in any call that gives a plugin an argument.
    if !(vm.stderr.contains("[vm] VM error") && vm.stderr.contains("PluginError")) {
        assert_eq!(vm.succeeded().trim_end_matches("RC: 0\n"), expected);
    }
}

#[test]
fn hakorunes_counter() {
    let statements = "print(it.inc())\nprint(it.inc())\nprint(it.get() + 100)";
    agrees_with_the_vm("counter", "CounterBox", &["inc", "get"], statements, "1\n2\n102\n");
}

#[test]
fn hakorunes_math() {
    let (statements, expected) = ("print(it.sqrt(2))\nprint(it.cos(0))", "1.4142135623730951\n1\n");
    agrees_with_the_vm("math", "MathBox", &["sqrt", "sin", "cos"], statements, expected);
}

#[test]
fn hakorunes_files() {
    let statements = r#"it.open("o.txt", "w")
        print(it.write("héllo"))
        it.close()
        print(it.exists("o.txt"))"#;
    agrees_with_the_vm(
        "filebox",
        "FileBox",
        &["open", "read", "write", "close", "exists"],
        statements,
        "6\ntrue\n",
    );
}
