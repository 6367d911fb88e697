//! `nyllvm/view`, `nyllvm/cfg` and `nyllvm/explain`.

use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::samples::{LOOP, VALID, faulty};

struct View {
    source: Document,
    shown: Document,
    answer: Value,
}

impl View {
    fn of(text: &str, kind: &str, function: Option<&str>) -> Self {
        let mut client = Client::start();
        let source = client.open("a.mir.json", text);
        let answer = client
            .request("nyllvm/view", json!({"textDocument": source.id(), "kind": kind, "function": function}));
        let shown =
            Document { uri: String::new(), text: answer["text"].as_str().unwrap().to_owned(), version: 0 };
        Self { source, shown, answer }
    }

    /// The text of the view that is mapped to the `kind` of thing whose JSON contains `needle`.
    fn mapped(&self, kind: &str, needle: &str) -> Vec<&str> {
        let map = self.answer["map"].as_array().unwrap().iter();
        let found =
            map.filter(|entry| entry["kind"] == kind && self.source.slice(&entry["source"]).contains(needle));
        found.map(|entry| self.shown.slice(&entry["target"])).collect()
    }
}

#[test]
fn the_ir_maps_functions_blocks_and_instructions() {
    let view = View::of(LOOP, "ir", None);
    assert_eq!(view.mapped("instruction", r#""src": 2"#), ["  %v3 = freeze i64 %v2"]);
    let [header] = view.mapped("block", "phi")[..] else { panic!("{}", view.answer) };
    assert!(header.starts_with("bb2:\n  %v4 = phi") && header.ends_with("label %bb4"), "{header}");
    assert!(view.mapped("function", "main")[0].contains("@main()"));
    assert!(!View::of(LOOP, "ir", Some("step")).shown.text.contains("@main"));
}

#[test]
fn the_optimized_ir_and_the_assembly_map_functions_and_surviving_blocks() {
    for (kind, end) in [("optimized", "}"), ("asm", ".Lfunc_end")] {
        let whole = View::of(LOOP, kind, None);
        let [function] = whole.mapped("function", "phi")[..] else { panic!("{}", whole.shown.text) };
        assert!(
            function.lines().next().unwrap().contains("step/1")
                && function.lines().last().unwrap().starts_with(end)
        );
        assert!(whole.mapped("block", "print").concat().contains("bb3"), "{}", whole.shown.text);
        assert!(whole.shown.text.contains("ny_main"));
        assert_eq!(View::of(LOOP, kind, Some("step/1")).shown.text, format!("{function}\n"));
    }
}

#[test]
fn a_function_with_an_awkward_name_is_found_in_the_assembly() {
    let name = "箱 \"a\\b\": # @c(/1";
    let text = LOOP.replace(r#""step/1""#, &json!(name).to_string());
    for kind in ["optimized", "asm"] {
        assert_eq!(View::of(&text, kind, Some(name)).mapped("function", "phi").len(), 1, "{kind}");
    }
}

#[test]
fn the_mir_has_diagnostics_at_their_tokens() {
    let view = View::of(&VALID.replace("[[3, 11], [4, 12]]", "[[3, 11], [3, 12]]"), "mir", Some("pick/1"));
    assert_eq!(view.mapped("instruction", "phi"), ["  v5 = phi [v3, bb11], [v3, bb12]"]);
    let [fault] = &view.answer["diagnostics"].as_array().unwrap()[..] else { panic!("{}", view.answer) };
    assert_eq!(fault["code"], "phi-incoming-not-dominated");
    assert_eq!(fault["range"]["start"], view.shown.at("[|v3, bb12]")["position"]);
    assert_eq!(view.shown.slice(&fault["range"]), "v3");
}

#[test]
fn a_broken_function_is_shown_repaired_in_every_compiled_view() {
    let view = View::of(&faulty(), "ir", Some("pick/1"));
    insta::assert_snapshot!(view.shown.text);
    assert_eq!(view.mapped("instruction", "200"), ["  %v4 = freeze i64 200"]);
    for kind in ["optimized", "asm"] {
        assert!(View::of(&faulty(), kind, None).shown.text.contains("synthesized: v"), "{kind}");
    }
}

#[test]
fn a_fault_with_no_repair_is_named_and_hides_no_other_ir() {
    let text = VALID.replace(r#""else": 12"#, r#""else": 99"#);
    for kind in ["ir", "optimized", "asm"] {
        let shown = View::of(&text, kind, None).shown.text;
        assert!(
            shown.contains("pick/1 has no IR, since there is no repair for error[unknown-block]"),
            "{shown}"
        );
        assert_eq!(shown.contains("777"), kind == "ir");
    }
}

fn cfg(text: &str, function: &str) -> (Document, Value) {
    let mut client = Client::start();
    let document = client.open("a.mir.json", text);
    let graph = client.request("nyllvm/cfg", json!({"textDocument": document.id(), "function": function}));
    (document, graph)
}

#[test]
fn the_cfg_has_dominators_back_edges_and_phi_inputs() {
    let (document, graph) = cfg(LOOP, "step/1");
    assert_eq!(
        (&graph["function"], &graph["entry"], &graph["faults"]),
        (&json!("step/1"), &json!(1), &json!([]))
    );
    let exit = &graph["blocks"][3];
    assert_eq!(
        json!([exit["id"], exit["idom"], exit["reachable"], exit["count"]]),
        json!([4, 2, true, null])
    );
    assert_eq!(exit["instructions"][0]["text"], "ret v4");
    assert_eq!(document.slice(&exit["instructions"][0]["range"]), r#"{"op": "ret", "value": 4}"#);
    let edge = |from, to, label: Value, back, inputs: Value| json!({"from": from, "to": to, "label": label, "back": back, "phiInputs": inputs, "count": null});
    let input = |value| json!([{"dst": 4, "value": value, "status": "ok"}]);
    let expected = [
        edge(1, 2, Value::Null, false, input(1)),
        edge(2, 3, json!("then"), false, json!([])),
        edge(2, 4, json!("else"), false, json!([])),
        edge(3, 2, Value::Null, true, input(6)),
    ];
    assert_eq!(graph["edges"], json!(expected));
}

#[test]
fn the_cfg_shows_faults_with_their_paths() {
    let (document, graph) = cfg(&faulty().replace("[[3, 11], [4, 12]]", "[[4, 11]]"), "pick/1");
    assert_eq!(graph["edges"][2]["phiInputs"], json!([{"dst": 5, "value": 4, "status": "unavailable"}]));
    assert_eq!(graph["edges"][3]["phiInputs"], json!([{"dst": 5, "value": null, "status": "missing"}]));
    let fault = graph["faults"].as_array().unwrap().last().unwrap();
    let summary = json!([fault["code"], fault["severity"], fault["block"], fault["path"]]);
    assert_eq!(summary, json!(["not-dominated", "error", 13, [10, 12, 13]]));
    assert_eq!(document.slice(&fault["range"]), "3");
}

#[test]
fn a_code_is_explained() {
    let page = Client::start().request("nyllvm/explain", json!({"code": "phi-empty"}));
    assert!(page["markdown"].as_str().unwrap().starts_with("# phi-empty\n\nA PHI has no inputs."), "{page}");
}

#[test]
fn wrong_requests_say_what_is_wrong() {
    let mut client = Client::start();
    let id = client.open("a.mir.json", VALID).id();
    let cases = [
        (
            "nyllvm/view",
            json!({"textDocument": id, "kind": "ir", "function": "mian"}),
            "did you mean `main`?",
        ),
        ("nyllvm/view", json!({"textDocument": id, "kind": "wasm"}), "unknown variant `wasm`"),
        (
            "nyllvm/cfg",
            json!({"textDocument": {"uri": client.uri("b.json")}, "function": "f"}),
            "not an open MIR document",
        ),
        ("nyllvm/explain", json!({"code": "phi-emtpy"}), "did you mean `phi-empty`?"),
    ];
    for (method, params, words) in cases {
        let error = client.try_request(method, params).unwrap_err();
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
}

#[test]
fn a_line_that_tells_of_a_fault_leads_to_its_token() {
    for kind in ["mir", "ir", "optimized", "asm"] {
        let View { source, shown, answer } = View::of(&faulty(), kind, None);
        let fault = &answer["faults"][0];
        assert!(shown.slice(&fault["target"]).contains("not-dominated"), "{answer}");
        assert_eq!(source.offset(&fault["source"]["start"]), source.find(r#""ret", "value": |3"#));
    }
}
