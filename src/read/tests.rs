//! Each spelling that the reader takes, beside the compact form of what it means.

use super::spelling::OPS;
use super::{ReadFunction, read_module};
use crate::diagnostic::Code;

/// Each line is an instruction's JSON members, ` => `, and its compact form.
const SPELLINGS: &str = include_str!("spellings.txt");

pub(super) fn spellings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = SPELLINGS.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_once(" => ").unwrap())
}

pub(super) fn module_of(members: &str) -> String {
    format!(r#"{{"functions": [{{"blocks": [{{"id": 0, "instructions": [{{{members}}}]}}]}}]}}"#)
}

fn function(members: &str) -> ReadFunction {
    read_module(&format!(r#"{{"functions": [{{{members}}}]}}"#)).functions.remove(0)
}

#[track_caller]
fn compact(read: &ReadFunction) -> String {
    assert_eq!(read.faults, []);
    read.function.insts().map(|(_, inst)| inst.to_string()).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(members: &str, expected: &str) {
    assert_eq!(compact(&read_module(&module_of(members)).functions[0]), expected, "{members}");
}

#[test]
fn every_spelling_has_its_meaning() {
    for (members, expected) in spellings() {
        check(members, expected);
    }
    for (op, _) in OPS {
        assert!(SPELLINGS.contains(&format!(r#""op": "{op}""#)), "`{op}` has no line in spellings.txt");
    }
}

#[test]
fn operators_have_names_in_any_case() {
    let binary = "+ add plus Add, - sub minus Sub, * mul times MUL, / div Div, % mod rem Mod, & band bitand and, \
                  | bor bitor or, ^ bxor xor bitxor, << shl, >> shr ashr";
    let comparisons = "== Eq, != Ne, < Lt, <= Le, > Gt, >= Ge";
    for (op, groups) in [("binop", binary), ("binop", comparisons), ("compare", comparisons)] {
        for group in groups.split(", ") {
            let symbol = group.split(' ').next().unwrap();
            for word in group.split(' ') {
                let members = format!(r#""op": "{op}", "dst": 3, "operation": "{word}", "lhs": 1, "rhs": 2"#);
                check(&members, &format!("v3 = v1 {symbol} v2"));
            }
        }
    }
    for group in ["- neg Neg", "! not logical_not Not", "~ bitnot BitNot"] {
        for word in group.split(' ') {
            let members = format!(r#""op": "unop", "dst": 2, "operation": "{word}", "src": 1"#);
            check(&members, &format!("v2 = {}v1", &group[..1]));
        }
    }
}

#[test]
fn a_misfit_is_named_at_its_token() {
    for (members, token, message) in [
        (r#""dst": 1"#, "{", "this instruction has no `op`"),
        (r#""op": "copy", "src": 1"#, r#""copy""#, "this `copy` instruction has no `dst`"),
        (r#""op": "ret", "value": "1""#, r#""1""#, "expected a value id"),
        (r#""op": "ret", "value": -1"#, "-1", "expected a value id"),
        (r#""op": "jump", "target": 4294967296"#, "4294967296", "expected a block id"),
        (r#""op": "const", "dst": 1, "value": 9223372036854775808"#, "9223372036854775808", "64 signed bits"),
        (r#""op": "const", "dst": 1, "value": 1e999"#, "1e999", "64-bit float"),
        (r#""op": "const", "dst": 1, "value": {"type": "i64", "value": 1.5}"#, "1.5", "expected an integer"),
        (r#""op": "const", "dst": 1, "value": {"type": "f64", "value": null}"#, "null", "infinite or NaN"),
        (
            r#""op": "const", "dst": 1, "value": {"Integer": 1}"#,
            r#""Integer""#,
            "has its type, `Integer`, as a key",
        ),
        (r#""op": "phi", "dst": 1, "incoming": [[1]]"#, "[", "a pair `[value, block]`"),
        (r#""op": "compare", "dst": 3, "operation": "=<", "lhs": 1, "rhs": 2"#, r#""=<""#, "comparison"),
        (r#""op": "mir_call", "callee": {"type": "Globe"}"#, r#""Globe""#, "a callee type"),
        (r#""op": "while", "cond": 1, "body": [{"op": "jump", "target": 0}]"#, r#""jump""#, "cannot hold"),
    ] {
        let text = module_of(members);
        let read = read_module(&text).functions.remove(0);
        let [fault] = &read.faults[..] else { panic!("{members}: {:?}", read.faults) };
        let span = fault.span.shifted(read.span.start);
        assert_eq!((fault.code, &text[span.start as usize..span.end as usize]), (Code::Malformed, token));
        assert!(fault.message.contains(message), "{}", fault.message);
    }
}

#[test]
fn another_field_of_the_op_is_not_taken_for_a_misspelling() {
    let hints = |members| read_module(&module_of(members)).functions[0].faults[0].related.len();
    assert_eq!(hints(r#""op": "binop", "dst": 3, "operation": "+", "rhs": 2"#), 0);
    assert_eq!(hints(r#""op": "binop", "dst": 3, "operation": "+", "rhs": 2, "lsh": 1"#), 1);
}

#[test]
fn a_number_in_another_form_gets_its_plain_spelling() {
    for written in [r#""10""#, r#""bb10""#, "10.0"] {
        let module = read_module(&module_of(&format!(r#""op": "jump", "target": {written}"#)));
        assert_eq!(
            module.functions[0].faults[0].notes[0].to_string(),
            "help: write it as a plain number: `10`"
        );
    }
}

#[test]
fn parameters_are_bound_to_ids() {
    for (heading, used, expected) in [
        (r#""name": "f", "params": [4, 1]"#, "[]", "f(v4, v1)"),
        (r#""name": "f", "params": [{"id": 3, "name": "a"}]"#, "[]", "f(v3)"),
        (r#""name": "f", "params": [{"name": "a"}, {"name": "b"}]"#, "[1]", "f(v0, v1)"),
        (r#""name": "f", "params": ["a", "b"]"#, "[7, 5, 9]", "f(v5, v7)"),
        (r#""name": "A.f/2""#, "[0]", "A.f/2(v0, v1)"),
        (r#""name": "A.f/1", "params": []"#, "[6]", "A.f/1(v6)"),
        (r#""name": "A.f/1", "params": [0, 1, 2]"#, "[]", "A.f/1(v0, v1, v2)"),
        (r#""params": null"#, "[0]", "main()"),
    ] {
        let blocks = format!(r#"[{{"id": 0, "instructions": [{{"op": "keepalive", "values": {used}}}]}}]"#);
        assert_eq!(function(&format!(r#"{heading}, "blocks": {blocks}"#)).function.heading(), expected);
    }
}

#[test]
fn blocks_have_several_shapes() {
    for blocks in [
        r#"[{"id": 5, "inst": [{"op": "ret"}]}]"#,
        r#"[{"id": 5, "terminator": {"op": "ret"}}]"#,
        r#"[{"id": 5, "instructions": [{"op": "ret"}], "terminator": {"op": "ret", "value": null}}]"#,
        r#"{"5": {"instructions": [{"op": "ret"}]}}"#,
    ] {
        let read = function(&format!(r#""blocks": {blocks}"#));
        assert_eq!((read.function.blocks[0].label.id.0, &*compact(&read)), (5, "ret"), "{blocks}");
    }
}

#[test]
fn only_a_lone_block_may_lack_its_id() {
    let block = r#"{"instructions": [{"op": "ret"}]}"#;
    assert_eq!(compact(&function(&format!(r#""blocks": [{block}]"#))), "ret");
    assert_eq!(
        function(&format!(r#""blocks": [{block}, {block}]"#)).faults[0].message,
        "this block has no `id`"
    );
}

#[test]
fn the_entry_block_is_the_functions_own_then_that_of_cfg_then_the_first() {
    let blocks = r#""blocks": [{"id": 7, "inst": []}, {"id": 8, "inst": []}, {"id": 9, "inst": []}]"#;
    let cfg = r#""cfg": {"functions": [{"name": "f", "entry_block": 8}]},"#;
    for (root, own, expected) in
        [("", "", 7), (cfg, "", 8), (cfg, r#""entry_block": 9,"#, 9), (cfg, r#""entry": 9,"#, 9)]
    {
        let module = read_module(&format!(r#"{{{root} "functions": {{"f": {{{own} {blocks}}}}}}}"#));
        let function = &module.functions[0].function;
        assert_eq!(function[function.entry_block()].label.id.0, expected);
    }
}

#[test]
fn only_value_types_tell_a_bool_from_an_integer() {
    let one = |dst| format!(r#"{{"op": "const", "dst": {dst}, "value": {{"type": "i64", "value": 1}}}}"#);
    let blocks = format!(r#"[{{"id": 0, "instructions": [{}, {}]}}]"#, one(1), one(2));
    let read = function(&format!(r#""blocks": {blocks}, "metadata": {{"value_types": {{"2": "i1"}}}}"#));
    assert_eq!(compact(&read), "v1 = 1; v2 = true");
}

#[test]
fn a_malformed_part_hides_nothing_else() {
    let module = read_module(
        r#"{"functions": [7, {"name": "a"}, {"name": "b", "blocks": [{"id": "x"}, {"id": 1, "inst": [{}, {}]}]},
                          {"name": "c", "blocks": [{"id": 0, "inst": [{"op": "ret"}]}]}]}"#,
    );
    assert_eq!(module.functions.iter().map(|read| read.faults.len()).collect::<Vec<_>>(), [1, 1, 3, 0]);
    assert_eq!(compact(&module.functions[3]), "ret");
}

#[test]
fn of_a_repeated_key_of_the_module_the_last_counts() {
    let module = read_module(&module_of(r#""op": "ret""#).replacen('{', r#"{"functions": 5, "#, 1));
    assert_eq!((module.faults.len(), module.functions.len()), (0, 1));
}

#[test]
fn a_large_indented_module_reads_as_it_does_on_one_line() {
    let function = |number: usize| {
        let insts = serde_json::json!([{"op": "const", "dst": 1, "value": "\n    }"}, {"op": "rte"}]);
        serde_json::json!({"name": format!("f{number}"), "blocks": [{"id": number, "instructions": insts}]})
    };
    let functions: Vec<_> = (0..300).map(function).collect();
    let indented =
        format!("{:#}", serde_json::json!({"a": {"functions": [1]}, "functions": functions, "z": 1}));
    let summary = |text: &str| {
        let module = read_module(text);
        let functions = module.functions.iter();
        let functions = functions.map(|read| {
            (
                read.function.fingerprint(),
                text[read.faults[0].span.shifted(read.span.start).range()].to_owned(),
            )
        });
        (
            functions.collect::<Vec<_>>(),
            module.faults.iter().map(|fault| text[fault.span.range()].to_owned()).collect::<Vec<_>>(),
        )
    };
    for (old, new) in [
        ("", ""),
        ("\n", "\r\n"),
        ("\n      ]", "\n    ]"),
        ("\n        }", "\n    }"),
        (r#""z": 1"#, r#""user_box_decls": 77"#),
        (r#""z": 1"#, r#""functions": []"#),
        (r#""z": 1"#, r#""z": ?"#),
    ] {
        let text = indented.replace(old, new);
        assert_eq!(summary(&text), summary(&text.replace('\n', " ")), "{new}");
    }
}

#[test]
fn a_misspelt_key_is_a_fault_where_nothing_else_would_show_it() {
    let faults = |members: &str| read_module(&module_of(members)).functions[0].faults.len();
    assert_eq!(faults(r#""op": "ret", "vaule": 1"#), 1);
    assert_eq!(faults(r#""op": "externcall", "func": "print", "arg": [1]"#), 1);
    assert_eq!(
        faults(r#""op": "mir_call", "mir_call": {"callee": {"type": "Global", "name": "f"}, "Args": [1]}"#),
        1
    );
    assert_eq!(faults(r#""op": "ret", "comment": 1"#), 0);
    assert_eq!(faults(r#""op": "externcall", "func": "print", "args": [], "argc": 0"#), 0);
}
