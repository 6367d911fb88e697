//! Runs the binary on a file of its own, and writes MIR briefly.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const NAME: &str = "a.mir.json";

pub struct File(TempDir);

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl File {
    pub fn new(content: impl AsRef<[u8]>) -> Self {
        let file = Self(TempDir::new().unwrap());
        std::fs::write(file.path(), content).unwrap();
        file
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join(NAME)
    }

    pub fn text(&self) -> String {
        std::fs::read_to_string(self.path()).unwrap()
    }

    pub fn command(&self, flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nyllvm-lsp"));
        command.current_dir(&self.0).env_clear().args(flags.split_whitespace());
        command
    }

    pub fn run(&self, flags: &str) -> Output {
        output(self.command(flags).arg(NAME))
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

pub fn output(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn fixture(code: &str) -> String {
    let path = format!("{}/fixtures/diagnostics/faulty/{code}.mir.json", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

/// A module whose `main` has these blocks, numbered from 0. Instructions are parted by `;`.
pub fn main_of(blocks: &[&str]) -> Value {
    let block = |(id, text): (usize, &&str)| json!({"id": id, "instructions": insts(text, ';')});
    json!({"functions": [{"name": "main", "blocks": Vec::from_iter(blocks.iter().enumerate().map(block))}]})
}

fn insts(text: &str, separator: char) -> Vec<Value> {
    text.split(separator).filter(|inst| !inst.trim().is_empty()).map(inst).collect()
}

/// `1 = #7`, `2 = 1`, `3 = 1 + 2`, `4 = phi 1:0 2:1`, `jump 1`, `branch 3 1 2`, `print 1`, `ret 1`, or
/// `while 1 do a, b`.
pub fn inst(text: &str) -> Value {
    let id = |word: &str| word.parse::<u32>().unwrap();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["jump", target] => json!({"op": "jump", "target": id(target)}),
        ["branch", cond, a, b] => json!({"op": "branch", "cond": id(cond), "then": id(a), "else": id(b)}),
        [op @ ("ret" | "print"), value] => json!({"op": op, "value": id(value)}),
        ["while", cond, "do", ref body @ ..] => {
            json!({"op": "while", "cond": id(cond), "body": insts(&body.join(" "), ',')})
        }
        [dst, "=", "phi", ref inputs @ ..] => {
            let inputs: Vec<Vec<_>> = inputs.iter().map(|input| input.split(':').map(id).collect()).collect();
            json!({"op": "phi", "dst": id(dst), "incoming": inputs})
        }
        [dst, "=", source] => match source.strip_prefix('#') {
            Some(value) => {
                json!({"op": "const", "dst": id(dst), "value": {"type": "i64", "value": id(value)}})
            }
            None => json!({"op": "copy", "dst": id(dst), "src": id(source)}),
        },
        [dst, "=", lhs, operation, rhs] => {
            let op = if ["<", ">", "=="].contains(&operation) { "compare" } else { "binop" };
            json!({"op": op, "dst": id(dst), "operation": operation, "lhs": id(lhs), "rhs": id(rhs)})
        }
        _ => panic!("`{text}` is no instruction"),
    }
}
