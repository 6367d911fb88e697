//! `--lenient`, `--fix` and `--diff`.

mod files;
mod generate;
mod layout;
mod lenient;
mod properties;

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

const NAME: &str = "a.mir.json";

/// The functions of a dump as JSON that has no metadata. A line may hold several instructions, parted by `; `.
fn functions_of(dump: &str) -> Vec<Value> {
    let module = Project::with("a.mir", dump.replace("; ", "\n")).run("a.mir --emit json").json();
    let plain = |function: &Value| json!({"name": function["name"], "params": function["params"], "blocks": function["blocks"]});
    module["functions"].as_array().unwrap().iter().map(plain).collect()
}

/// A module whose `main` has these blocks, numbered from 0.
fn main_of(blocks: &[&str]) -> Value {
    let blocks: String = blocks.iter().zip(0..).map(|(block, id)| format!("bb{id}: {block}\n")).collect();
    json!({"functions": functions_of(&format!("define i64 @main() {{\n{blocks}}}"))})
}

/// A project of one file.
pub struct File(Project);

impl File {
    pub fn new(content: impl AsRef<[u8]>) -> Self {
        Self(Project::with(NAME, content))
    }

    fn path(&self) -> PathBuf {
        self.0.path(NAME)
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.read(NAME)).unwrap()
    }

    fn command(&self, args: &str) -> Command {
        self.0.command(args)
    }

    fn run(&self, flags: &str) -> Outcome {
        self.0.run(&format!("{flags} {NAME}"))
    }

    /// Makes every repair, sees that none is left to make, and gives the new text.
    #[track_caller]
    pub fn fix_all(&self) -> String {
        let fixed = self.run("--check --fix --lenient --format short");
        assert_eq!(fixed.status, 0, "{fixed:#?}");
        let text = self.text();
        let again = self.run("--check --fix --strict --format short");
        assert_eq!((again.status, &*again.stderr), (0, ""), "{}", again.stdout);
        assert_eq!(self.text(), text);
        text
    }
}
