//! Pairs of small sources. The second stands for what a compiler has made of the first.

use super::reference;
use crate::engine::{CheckedModule, Mode, Standard, Validation, Verdict};
use crate::imports::Program;
use crate::prove::Cache;
use crate::prove::callees::Impact;
use crate::read::read_module;

const AROUND: &str = "
box Point {
  x
  y
}
static box Help {
  twice(x) { return x * 2 }
  sign(x) { if x < 0 { return 0 - 1 } return 1 }
  say(x) { print(x) return x }
  wrap(x) { local made = new ArrayBox()  made.push(x)  return made }
  add(list, x) { list.push(x) return list }
}
box Table {
  last
  get(key, otherwise) { me.last = key  return otherwise }
}
";

/// `|` ends a line. Each is the body of `Lib.f(a, b)`.
fn program(body: &str) -> String {
    format!("{AROUND}static box Lib {{\nf(a, b) {{\n{}\n}}\n}}\n", body.replace(" | ", "\n"))
}

fn validations(source: &str, compiled: &str) -> Vec<Validation> {
    let program = Program::alone("test.hako", source);
    let (translated, module) = (program.reference(), reference(source));
    let standard = Standard::of_source(&program, &translated, &module);
    standard.validate(&reference(compiled), "run", &Cache::default(), &|| true).unwrap()
}

fn validation(source: &str, compiled: &str) -> Validation {
    validations(&program(source), &program(compiled)).pop().unwrap()
}

#[track_caller]
fn proved(source: &str, compiled: &str) {
    let found = validation(source, compiled);
    assert_eq!(found.verdict, Verdict::Proved, "{:?}", found.reason);
}

#[track_caller]
fn not_proved(verdict: Verdict, source: &str, compiled: &str, words: &str) {
    let Validation { verdict: found, reason, .. } = validation(source, compiled);
    assert!(found == verdict && reason.as_ref().unwrap().contains(words), "{found:?}: {reason:?}");
}

#[track_caller]
fn differs(source: &str, compiled: &str, words: &str) {
    not_proved(Verdict::Differs, source, compiled, words);
}

#[test]
fn conditions_may_be_branched_on_in_any_form() {
    proved(
        "if a < 1 || b < 2 { print(a) } | return 0",
        "local c = a < 1 || b < 2 | if !c { return 0 } | print(a) | return 0",
    );
    proved("local x = 1 | if a == 1 { x = b } | return x + 1", "if a == 1 { return b + 1 } | return 2");
    proved("if a > 4 && a == 2 { return 1 } | return 0", "if a > 4 { return 0 } | return 0");
}

#[test]
fn a_loop_is_proved_for_any_number_of_turns() {
    let sum = "local s = 0 | local i = 0 | loop(i < a) { s = s + i | i = i + 1 } | return s";
    proved(
        sum,
        "local i = 0 | local s = 0 | loop(true) { if i >= a { break } | s = s + i | i = i + 1 } | return s",
    );
    let late = sum.replace("s = s + i", "if i != 1000000007 { s = s + i }");
    not_proved(Verdict::Unknown, sum, &late, "`s` has no counterpart");
}

#[test]
fn an_update_that_cannot_happen_may_be_lost() {
    let scan = |update| {
        format!(
            "local n = 0 | local i = 0 | loop(i < a.length()) {{ local c = a.substring(i, i + 1) | \
             if c == \",\" && c == \"a\" {{ {update} }} | i = i + 1 }} | return n"
        )
    };
    proved(&scan("n = n + 1"), &scan(""));
}

#[test]
fn the_mir_is_free_after_an_error_and_not_before() {
    proved("print(a) | local x = 1 / 0 | print(b) | return 1", "print(a) | return 2");
    proved("local x = a / b | return 1", "return 1");
    differs("print(a) | return a / b", "local x = a / b | print(a) | return x", "stops (division by zero)");
    differs(
        "if b == 0 { return 0 } | return a / b",
        "local x = a / b | if b == 0 { return 0 } | return x",
        "Lib.f(0, 0)",
    );
}

#[test]
fn an_early_operator_accuses_only_on_a_kind_that_the_function_expects() {
    let early = |test| format!("local x = b * 2 | if {test} {{ return 0 }} | return x");
    differs("if b == null { return 0 } | return b * 2", &early("b == null"), "null)` stops");
    not_proved(
        Verdict::Unknown,
        "if a == 1 { return 0 } | return b * 2",
        &early("a == 1"),
        "stops if the operands",
    );
}

#[test]
fn only_a_call_without_effects_may_be_repeated() {
    proved("return Help.sign(a) + Help.twice(b)", "Help.sign(a) | return Help.sign(a) + b * 2");
    differs(
        "return Help.say(a)",
        "Help.say(a) | return Help.say(a)",
        "prints \"0\", and its source returns 0",
    );
}

#[test]
fn a_call_that_only_makes_objects_may_be_repeated_if_nothing_gets_them() {
    proved("return Help.wrap(a)", "Help.wrap(a) | return Help.wrap(a)");
    let text = "local t = \"\" + a | local made = Help.wrap(b) | return t + made";
    proved(text, &text.replace("return t", "return \"\" + a"));
    let shared = "local one = Help.wrap(a) | local other = one | one.push(b) | return other.length()";
    differs(shared, &shared.replace("= one", "= Help.wrap(a)"), "returns 1, and its source 2");
    differs("return Help.add(a, 1).length()", "Help.add(a, 1) | return Help.add(a, 1).length()", "returns 2");
}

#[test]
fn a_repeated_receiver_changes_nothing_unless_a_box_gets_the_call() {
    proved("return a.get(b)", "return a.get(a, b)");
    proved("return a.get(a, b)", "return a.get(a, b)");
    let found =
        validation("local t = new Table() | return t.get(t, b)", "local t = new Table() | return t.get(b)");
    assert_eq!(found.verdict, Verdict::Differs);
}

#[test]
fn a_method_that_takes_more_arguments_does_not_get_the_call() {
    let with_host = |body| format!("static box Host {{ get(name, key) {{ print(key) }} }}{}", program(body));
    let found = validations(&with_host("return a.get(b)"), &with_host("a.get(b) | return a.get(b)"));
    assert!(found.iter().all(|it| it.verdict == Verdict::Proved));
}

#[test]
fn an_object_of_a_static_box_need_not_be_made_for_its_methods() {
    proved("local help = new Help() | return help.say(a)", "return Help.say(a)");
}

#[test]
fn stores_may_go_only_where_nobody_can_look() {
    let start = "local p = new Point() | p.y = 1";
    proved(
        &format!("{start} | p.x = a | if a == b {{ p.x = 7 }} | return p.x"),
        "if a == b { return 7 } | return a",
    );
    differs(&format!("{start} | p.x = 2 | return p"), &format!("{start} | return p"), "whose `.x` is null");
    differs("a.x = 1 | return a.y", "return a.y", "in `a");
}

#[test]
fn mixed_kinds_and_overflow_are_not_algebra() {
    differs("return a + b", "return b + a", "returns \"");
    assert_ne!(validation("return a < b", "return !(a >= b)").verdict, Verdict::Proved);
    assert_ne!(validation("return a + 1 > a", "return true").verdict, Verdict::Proved);
    proved("if a % 2 == 2 { return 1 } | return a * 2", "return a + a");
}

#[test]
fn a_witness_is_solved_for_and_built_from_literals() {
    differs(
        "if b * 6 == 30240 { return 1 } | return 0",
        "return 0",
        "Lib.f(0, 5040)` returns 0, and its source 1",
    );
    let scan = "local i = 0 | loop(i < a.length()) { if a.substring(i, i + 2) == \"\\\\u\" { \
                if a.substring(i + 2, i + 6) == \"002c\" { return 1 } } | i = i + 1 } | return 0";
    differs(scan, &scan.replace("return 1", "return 2"), r#"Lib.f("\\u002c", 0)"#);
    differs(
        "if a.get(\"mode\") == \"fast\" { return 1 } | return 0",
        "a.get(\"mode\") | return 0",
        r#"{"mode":"fast"}"#,
    );
}

#[test]
fn a_function_that_does_not_end_differs_from_one_that_does() {
    let count = "local i = 0 | loop(i < a) { i = i + 1 } | return i";
    differs(count, &count.replace("i + 1", "i + 0"), "Lib.f(1, 0)` is still running");
}

#[test]
fn a_witness_holds_the_environment_and_the_results_of_externs() {
    let witness = |source: &str| {
        validation(source, &source.replace("return 1", "return 2")).diagnostic.unwrap().witness.unwrap()
    };
    assert_eq!(
        witness("if env.get(\"MODE\") == \"on\" { return 1 } | return 0")["environment"]["MODE"],
        "on"
    );
    assert_eq!(witness("if externcall \"probe\"(a) == 7 { return 1 } | return 0")["externs"]["probe"], 7);
}

#[test]
fn a_fault_is_reported_in_its_function_and_not_in_callers() {
    let source = program("return Help.sign(a)");
    let found = validations(&source, &source.replace("return 0 - 1", "return 0"));
    let faulty: Vec<_> =
        found.iter().filter(|it| it.verdict != Verdict::Proved).map(|it| it.function.as_str()).collect();
    assert_eq!(faulty, ["Help.sign/1"]);
}

#[test]
fn a_function_that_the_mir_lacks_is_a_finding() {
    let source = program("return 0");
    let found = validations(&source, &source.replace("f(a, b)", "g(a, b)")).pop().unwrap();
    assert_eq!(
        (found.verdict, found.diagnostic.unwrap().code.name()),
        (Verdict::Unknown, "missing-function")
    );
}

#[test]
fn the_statement_whose_update_is_lost_is_marked() {
    let body = "local last = 1 | local i = 0 | loop(i < a) { | if i == 1 { | last = last + b | break | } | i = i + 1 | } | return last";
    let found =
        validation(body, &body.replace("last = last + b", "local lost = last + b")).diagnostic.unwrap();
    assert_eq!(&program(body)[found.span.range()], "last = last + b");
    assert_eq!(found.label, "this update of `last` is lost at the `break`");
    assert_eq!(found.notes.last().unwrap().listing, ["run --function Lib.f/2 --arguments '[2,1]'"]);
}

#[test]
fn work_that_is_no_longer_wanted_gives_no_verdict_and_leaves_none_behind() {
    let [old, new] = ["return 1", "return 2"].map(|body| reference(&program(body)));
    let (standard, cache) = (Standard::of_module(&old, "the old MIR"), Cache::default());
    assert_eq!(standard.validate(&new, "", &cache, &|| false), None);
    let found = standard.validate(&new, "", &cache, &|| true).unwrap();
    assert_eq!(found.iter().filter(|it| it.verdict == Verdict::Differs).count(), 1);
}

#[test]
fn a_witness_is_sought_once_for_programs_that_differ_in_boxes_without_fields() {
    let cache = Cache::default();
    let work_beside = |other_box: &str| {
        let [old, new] = ["return a", "return b"].map(|body| reference(&(program(body) + other_box)));
        let polls = std::sync::atomic::AtomicUsize::new(0);
        let is_wanted = || polls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < usize::MAX;
        let found = Standard::of_module(&old, "the old MIR").validate(&new, "", &cache, &is_wanted).unwrap();
        assert_eq!(found.iter().filter(|it| it.verdict == Verdict::Differs).count(), 1);
        polls.into_inner()
    };
    let [_, empty, full] = ["", "box Empty { }", "box Full { z }"].map(work_beside);
    assert!(empty < full, "{empty} polls, and {full} with a search");
}

#[test]
fn bools_that_json_writes_as_integers_are_neither_proved_nor_accused() {
    let verdict = |body: &str, constant: i64| {
        let source = format!("static box Lib {{ f(a) {{ {body} }} }}");
        let program = Program::alone("test.hako", source.as_str());
        let (translated, module) = (program.reference(), reference(&source));
        let json = serde_json::json!({"functions": [{"name": "Lib.f/1", "params": [0], "blocks": [{"id": 0, "instructions": [
            {"op": "const", "dst": 1, "value": {"type": "i64", "value": constant}},
            {"op": "compare", "dst": 2, "operation": "==", "lhs": 0, "rhs": 1},
            {"op": "ret", "value": 2},
        ]}]}]});
        let compiled = CheckedModule::new(read_module(&json.to_string()), Mode::Strict);
        let standard = Standard::of_source(&program, &translated, &module);
        standard.validate(&compiled, "", &Cache::default(), &|| true).unwrap()[0].verdict
    };
    assert_eq!(verdict("return a == 1", 1), Verdict::Proved);
    assert_eq!(verdict("return a == true", 1), Verdict::Unknown);
    assert_eq!(verdict("return a == true", 0), Verdict::Differs);
}

#[test]
fn a_lost_update_is_harmless_where_the_loop_keeps_it_from_happening() {
    let scan = |update| {
        format!(
            "local n = 0 | local i = 0 | loop(i < a) {{ if i < 0 {{ {update} | break }} | i = i + 1 }} | return n"
        )
    };
    proved(&scan("n = 9"), &scan(""));
    assert_ne!(
        validation(&scan("n = 9").replace("i + 1", "i + 2"), &scan("").replace("i + 1", "i + 2")).verdict,
        Verdict::Proved
    );
}

#[test]
fn a_scan_may_end_at_the_length_or_at_an_empty_piece() {
    let scan = |test| {
        format!(
            "loop({test}) {{ local c = a.substring(b, b + 1) | if c == \"\" || c < \"0\" {{ break }} | b = b + 1 }} | return b"
        )
    };
    proved(&scan("true"), &scan("b < a.length()"));
}

#[test]
fn no_two_proofs_rest_on_each_other() {
    let pair = |f, g| format!("static box Lib {{\nf() {{ {f} }}\ng() {{ {g} }}\n}}");
    for body in ["return 1", "print(1)\nreturn 1"] {
        let found = validations(&pair(body, body), &pair("return Lib.g()", "return Lib.f()"));
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.verdict)), [Verdict::Unknown; 2]);
    }
}

#[test]
fn a_run_does_not_prove_that_two_objects_are_the_same() {
    let made =
        |more| format!("box P {{ x }}\nstatic box Lib {{ f() {{\nlocal p = new P()\n{more}\nreturn p }} }}");
    assert_ne!(validations(&made("p.other = null"), &made("")).pop().unwrap().verdict, Verdict::Proved);
}

#[test]
fn a_class_must_be_declared_alike() {
    let source = program("return new Point().size()");
    let found = validations(&source, &source.replace("  y\n", "")).pop().unwrap();
    assert_eq!(found.reason.unwrap(), "`Point` is not declared as in its source");
}

#[test]
fn a_store_that_is_overwritten_may_go_although_its_object_is_returned() {
    let made = |between| format!("local p = new Point() | {between} | p.x = a | return p");
    proved(&made("p.x = 1 | p.y = 2"), &made("p.y = 2"));
    differs(&made("p.x = 1 | print(p.x)"), &made("print(p.x)"), "prints \"null\"");
}

#[test]
fn a_call_that_names_another_class_is_the_receivers_own() {
    let source = "box A { f() { return 1 } }\nbox B { f() { return 2 }\ng(x) { return me.f() } }";
    let verdict = |source: &str, receiver: u32| {
        let program = Program::alone("test.hako", source);
        let (translated, module) = (program.reference(), reference(source));
        let dump = format!(
            "define ? @B.g/1(? %0, ? %1) {{\nbb0:\n%2 = call_global A.f/0(%{receiver})\nret %2\n}}\n"
        );
        let compiled = CheckedModule::new(read_module(&dump), Mode::Strict);
        let standard = Standard::of_source(&program, &translated, &module);
        standard.validate(&compiled, "", &Cache::default(), &|| true).unwrap().pop().unwrap().verdict
    };
    assert_eq!(verdict(source, 0), Verdict::Proved);
    assert_eq!(verdict(&source.replace("me.f()", "x.f()"), 1), Verdict::Unknown);
    assert_eq!(verdict(&source.replace("me.f()", "3"), 0), Verdict::Differs);
}

#[test]
fn an_effect_reaches_every_caller_of_a_method_that_may_have_it() {
    let source = "
        box Quiet { tell() { return 1 }  ask() { return 1 } }
        box Loud { tell() { return Lib.say() }  ask() { return 2 } }
        static box Lib {
          first(x) { return x.tell() }
          second(x) { return x.tell() }
          above(x) { return Lib.second(x) }
          asks(x) { return x.ask() }
          strange(x) { return x.neither() }
          say() { print(1)  return 0 }
        }";
    let impacts = super::with_prover(&reference(source), |prover| {
        ["first", "second", "above", "asks", "strange"]
            .map(|it| prover.callees.of_function(&format!("Lib.{it}/1")))
    });
    assert_eq!(impacts, [Impact::Outward, Impact::Outward, Impact::Outward, Impact::None, Impact::Heap]);
}
