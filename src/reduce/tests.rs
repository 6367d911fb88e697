use super::behaviour::Flaws;
use super::caller::{Form, with_main, with_mains};
use super::draft::Draft;
use super::edits::{edits, renamings, trimmings, unreached};
use crate::run::interpret::Call;
use crate::syntax::{parse, tokens};

const TOUR: &str = include_str!("../../fixtures/sources/tour.hako");

fn draft(text: &str) -> Draft {
    Draft::new(text).unwrap()
}

fn words(text: &str) -> String {
    Vec::from_iter(tokens(&parse(text).syntax()).map(|token| token.text().to_owned())).join(" ")
}

#[test]
fn a_draft_is_laid_out_tidily() {
    let untidy = "box A{x:IntegerBox f(a,b){// why\nif(a>-1){print(b.g(1,[2])[0]);}else{}\nloop(!a){a=a?1:2}}} static box B{}";
    let tidy = "box A {\n  x: IntegerBox\n  f(a, b) {\n    if (a > -1) {\n      print(b.g(1, [2])[0])\n    } else {}\n    \
                loop(!a) {\n      a = a ? 1 : 2\n    }\n  }\n}\n\nstatic box B {}\n";
    assert_eq!(draft(untidy).text, tidy);
}

#[test]
fn the_layout_keeps_every_token_and_is_stable() {
    let once = draft(TOUR).text;
    assert_eq!(words(&once), words(TOUR).replace(" ;", ""));
    assert_eq!(draft(&once).text, once);
}

#[test]
fn nearly_every_edit_parses() {
    let tour = draft(TOUR);
    let all = edits(&tour, Some("main"));
    let tried = Vec::from_iter(all.iter().step_by(5).map(|edit| tour.edited(edit).is_some()));
    assert!(
        tried.len() > 50 && tried.iter().filter(|parses| !**parses).count() * 20 < tried.len(),
        "{tried:?}"
    );
}

#[test]
fn a_function_reaches_methods_by_their_name_and_their_box() {
    let source = draft(
        "box Used { birth() { B.seed() } go() {} idle() {} }\nbox Other { go() {} }\n\
         static box B { seed() {} f(x) { return new Used().go() } g() {} }",
    );
    let reached = source.edited(&unreached(&source.parse.syntax(), "B.f/1")).unwrap();
    let expected = "box Used { birth() { B.seed() } go() {} } static box B { seed() {} f(x) { return new Used().go() } }";
    assert_eq!(words(&reached.text), words(expected));
}

#[test]
fn a_variable_is_inlined_a_parameter_goes_and_long_names_get_short() {
    let source = draft(
        "static box Accounts { balance(unused, amount) { local k = 1 + 2 return k * amount } g() { me.balance(5, 7) } }",
    );
    let results = Vec::from_iter(
        edits(&source, None).iter().filter_map(|edit| source.edited(edit)).map(|it| words(&it.text)),
    );
    for part in [
        "{ return ( 1 + 2 ) * amount }",
        "balance ( unused ) { local k = 1 + 2 return k * 7 } g ( ) { me . balance ( 5 )",
    ] {
        assert!(results.iter().any(|result| result.contains(part)), "{part}");
    }
    let renamed = source.edited(&renamings(&source)[0]).unwrap();
    assert_eq!(renamed.text, source.text.replace("Accounts", "A").replace("balance", "f"));
}

#[test]
fn a_bound_of_one_is_smaller_than_a_bound_of_four() {
    let size = |bound| draft(&format!("local i = 0 loop(i < {bound}) {{ i = i + 1 }}")).size;
    assert!(size(1) < size(4) && size(0) == size(1));
}

#[test]
fn no_step_lets_a_bool_meet_a_number() {
    let flaws = |test: &str| {
        Flaws::of(&draft(&format!("static box A {{ f(i, j) {{ if {test} {{ print(1) }} }} }}")), |_| false)
    };
    let first = flaws("i == 1 || (j < 2 ? 1 : 0) + i > 3");
    for test in ["i == 1 || !(j + i > 3)", "true || (j + i > 3)", "j + i"] {
        assert!(flaws(test).are_within(first), "{test}");
    }
    for test in ["i == 1 || i", "1 || i > 3", "i == 1 || (j < 2) + i > 3"] {
        assert!(!flaws(test).are_within(first), "{test}");
    }
}

#[test]
fn the_box_around_main_and_a_first_value_may_be_trimmed() {
    let source = draft("static box Main { main() { local a = 0 print(a) } }");
    let trimmed = trimmings(&source.parse.syntax()).into_iter().map(|edit| source.edited(&edit).unwrap());
    let expected = ["{ local a = 0 print(a) }", "static box Main { main() { local a print(a) } }"];
    assert_eq!(Vec::from_iter(trimmed.map(|it| words(&it.text))), expected.map(words));
}

#[test]
fn main_builds_the_witness_and_takes_the_place_of_the_old_one() {
    let arguments = serde_json::from_str(r#"[{"$box": "P", "x": [-2]}, "a\"\n", 2.0]"#).unwrap();
    let source = draft("box P { x f(s, t) {} }\nstatic box Main { main() { return 1 } other() {} }");
    let whole =
        with_main(&source, &Call { function: "P.f/2".to_owned(), arguments }, Form::WithArguments).unwrap();
    let expected = r#"box P { x f(s, t) {} } static box Main { other() {} main() {
        local o1 = new P() local o2 = new ArrayBox() o2.push(-2) o1.x = o2
        print(o1.f("a\"\n", 2.0)) print(o2.get(0)) print(o2.length()) return 0 } }"#;
    assert_eq!(words(&whole.text), words(expected));
}

#[test]
fn main_may_print_nothing_or_a_part_of_the_result_or_stand_at_the_top_level() {
    let source = draft(r#"static box A { f() { local m = new MapBox() m.set("k", 1) m.x = 2 return m } }"#);
    let mains = with_mains(&source, &Call { function: "A.f/0".to_owned(), arguments: Vec::new() });
    for wanted in [
        "main() {\n    A.f()\n",
        r#"print(A.f().get("k"))"#,
        "print(A.f().x)",
        "if true {\n  print(A.f())\n}",
    ] {
        assert!(mains.iter().any(|main| main.text.contains(wanted)), "{wanted}");
    }
}
