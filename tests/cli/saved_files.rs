//! Files as people and tools really save them.

use serde_json::{Value, json};

use crate::support::{Project, VALID, faulty, module, text};

fn diagnostics(content: impl AsRef<[u8]>) -> Vec<Value> {
    let report = Project::with("a.json", content).run("--check a.json --format json").json();
    report["diagnostics"].as_array().unwrap().clone()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    let clean = faulty("not-dominated").replace("doubleIfSet", "倍🙂");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let report = |content: &[u8]| Project::with("箱/é.json", content).run("--check .");
    let expected = report(clean.as_bytes());
    assert!(expected.stdout.contains("./箱/é.json:11:30") && expected.stdout.contains("`倍🙂/1`"));
    for saved in [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        windows.into_bytes(),
    ] {
        assert_eq!(report(&saved), expected);
    }
}

#[test]
fn layout_key_order_and_unknown_keys_change_only_positions() {
    fn rewritten(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(rewritten).collect(),
            Value::Object(members) => {
                let reversed = members.iter().rev().map(|(key, value)| (key.clone(), rewritten(value)));
                reversed.chain([("注".to_owned(), json!({"op": [null]}))]).collect()
            }
            _ => value.clone(),
        }
    }
    let meaning = |content: String| {
        let keys = ["code", "message", "function", "block", "index", "value", "notes"];
        diagnostics(content).iter().map(|found| keys.map(|key| found[key].clone())).collect::<Vec<_>>()
    };
    for (clean, count) in [(VALID.to_owned(), 0), (faulty("phi-not-predecessor"), 1)] {
        let value: Value = clean.parse().unwrap();
        let expected = meaning(clean);
        assert_eq!(expected.len(), count);
        for saved in
            [value.to_string(), format!("{value:#}").replace("  ", "\t"), rewritten(&value).to_string()]
        {
            assert_eq!(meaning(saved), expected);
        }
    }
}

#[test]
fn what_is_not_mir_gets_one_message_that_names_the_cause() {
    let cases: [(Vec<u8>, &str, u32); 16] = [
        (VALID.replacen('\n', "\n// main\n", 1).into(), "JSON does not allow comments", 2),
        (VALID.replacen("1}\n", "1},\n", 1).into(), "a trailing comma", 7),
        (format!("[plugin] loaded\n{VALID}").into(), "there is text before the JSON", 1),
        (format!("[plugin] loaded\n  {VALID}").into(), "there is text before the JSON", 1),
        (b"{\"functions\": []}\nRC: 0\n".into(), "there is text after the end of the JSON", 2),
        (b"{\"functions\": [\n{".into(), "the JSON ends too early", 2),
        (b"{'functions': []}".into(), "JSON strings take plain double quotes", 1),
        (b"{\n\"caf\xe9\": 1}".into(), "the file is not valid UTF-8", 2),
        (utf16(VALID, u16::to_le_bytes), "the file is not UTF-8 text", 1),
        (format!("```json\n{VALID}```").into(), "inside a Markdown code fence", 1),
        (VALID.replacen("10", "NaN", 1).into(), "JSON has no NaN or Infinity", 6),
        (VALID.replacen("10", "-Infinity", 1).into(), "JSON has no NaN or Infinity", 6),
        (b"static box Main {\n}".into(), "the file is neither JSON nor a MIR dump", 1),
        (b" \n".into(), "the file is empty", 1),
        (br#"{"kind": "Program", "body": []}"#.into(), "this is Hakorune's Program JSON, not MIR", 1),
        (format!("{{\"a\": {}", "[".repeat(100_000)).into(), "JSON is nested more than 200 deep", 1),
    ];
    for (content, cause, line) in cases {
        let found = diagnostics(content);
        assert!(found.len() == 1 && text(&found[0]["message"]).contains(cause), "{cause}: {found:?}");
        assert_eq!(found[0]["start"]["line"], line, "{cause}");
    }
}

#[test]
fn a_one_line_file_is_quoted_by_a_short_excerpt() {
    let padding = || (0..1000).map(|_| json!({"op": "debug_log", "message": "箱"}));
    let (used, defined) =
        (json!({"op": "print", "value": 77}), json!({"op": "const", "dst": 77, "value": 1}));
    let insts = padding().chain([used]).chain(padding()).chain([defined, json!({"op": "ret"})]);
    let content = module("main", insts);
    let column = content[..content.find("77").unwrap()].chars().count() + 1;
    let report = Project::with("a.json", content).run("--check a.json").stdout;
    assert!(report.contains(&format!("a.json:1:{column}\n")), "{report}");
    assert!(report.contains(r#""value":77"#) && report.contains(r#""dst":77"#), "{report}");
    assert!(report.lines().all(|line| line.chars().count() < 120), "{report}");
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let project = Project::with("a.json", "");
    std::fs::File::create(project.path("a.json")).unwrap().set_len(1 << 30).unwrap();
    assert_eq!(project.findings("a.json"), ["a.json error limit-exceeded"]);
}
