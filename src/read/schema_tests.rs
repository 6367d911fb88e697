//! Keeps `schema/mir.schema.json` and the manual in step with the reader.

use std::collections::BTreeSet;

use serde_json::Value;
use walkdir::WalkDir;

use super::spelling::{BINARY, COMPARE, OPS, UNARY};
use super::tests::{module_of, spellings};
use super::{Syntax, read_module};

const SCHEMA: &str = include_str!("../../schema/mir.schema.json");
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");

fn validator() -> impl Fn(&str) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:mir", SCHEMA.parse().unwrap()).unwrap();
    let schema = compiler.compile("urn:mir", &mut schemas).unwrap();
    move |text| schemas.validate(&text.parse().unwrap(), schema).map_err(|error| format!("{error:#}"))
}

/// A syntax tree can be read too, but the schema is of MIR.
fn is_readable(text: &str) -> bool {
    let module = read_module(text);
    module.syntax != Syntax::Tree
        && module.faults.is_empty()
        && module.functions.iter().all(|read| read.faults.is_empty())
}

#[test]
fn it_accepts_the_readable_fixtures() {
    let validate = validator();
    let paths = WalkDir::new(FIXTURES).into_iter().map(|entry| entry.unwrap().into_path());
    let mut accepted = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
        let text = std::fs::read_to_string(&path).unwrap();
        if is_readable(&text) {
            assert_eq!(validate(&text), Ok(()), "{}", path.display());
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}

#[test]
fn it_accepts_every_spelling_and_knows_every_op() {
    let validate = validator();
    let operators = (BINARY.iter().map(|(words, _)| ("binop", words)))
        .chain(COMPARE.iter().map(|(words, _)| ("compare", words)))
        .chain(UNARY.iter().map(|(words, _)| ("unop", words)))
        .flat_map(|(op, words)| {
            words.iter().map(move |word| format!(r#""op": "{op}", "operation": "{word}""#))
        })
        .map(|members| members + r#", "dst": 3, "lhs": 1, "rhs": 2, "src": 1"#);
    for members in spellings().map(|(members, _)| members.to_owned()).chain(operators) {
        assert_eq!(validate(&module_of(&members)), Ok(()), "{members}");
    }
    let schema: Value = SCHEMA.parse().unwrap();
    let listed = schema["definitions"]["instruction"]["properties"]["op"]["enum"].as_array().unwrap();
    let listed: BTreeSet<_> = listed.iter().filter_map(Value::as_str).collect();
    assert_eq!(listed, OPS.iter().map(|&(op, _)| op).chain(["unaryop"]).collect());
}

#[test]
fn it_rejects_what_the_reader_rejects() {
    let validate = validator();
    let modules = [
        "[]",
        r#"{"kind": "Program", "statements": []}"#,
        r#"{"functions": [{"name": "f"}]}"#,
        r#"{"functions": [{"blocks": []}]}"#,
        r#"{"functions": [{"blocks": [{"id": 0}]}]}"#,
        r#"{"functions": [{"blocks": [{"instructions": []}, {"instructions": []}]}]}"#,
    ];
    let instructions = [
        r#""kind": "Ret""#,
        r#""op": "return""#,
        r#""op": "copy", "src": 1"#,
        r#""op": "ret", "value": "1""#,
        r#""op": "jump", "target": -1"#,
        r#""op": "branch", "cond": 1, "then": 2"#,
        r#""op": "const", "dst": 1, "value": {"type": "i32", "value": 1}"#,
        r#""op": "binop", "dst": 3, "operation": "**", "lhs": 1, "rhs": 2"#,
        r#""op": "phi", "dst": 1, "incoming": [[1, 2, 3]]"#,
        r#""op": "mir_call", "mir_call": {"callee": {"type": "Method"}}"#,
        r#""op": "while", "cond": 1, "body": [{}]"#,
    ];
    for text in modules.map(str::to_owned).into_iter().chain(instructions.map(module_of)) {
        assert!(!is_readable(&text) && validate(&text).is_err(), "{text}");
    }
}

#[test]
fn the_manual_lists_every_op() {
    let manual = include_str!("../../docs/input-format.md");
    let missing: Vec<_> = OPS.iter().filter(|(op, _)| !manual.contains(&format!("`{op}`"))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
