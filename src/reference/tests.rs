use proptest::prelude::*;

use super::*;
use crate::engine::{CheckedModule, Mode};
use crate::imports::Program;
use crate::mir::Op;
use crate::read::ReadModule;
use crate::run::interpret::{Effect, Inputs, Limits, Machine};
use crate::syntax::DEEPEST;

fn translated(text: &str) -> Reference {
    let program = Program::alone("app.hako", text);
    assert_eq!(program.files[0].parse.errors, [], "{text}");
    program.reference()
}

/// The lines that a source prints, joined by spaces; and then the error that stops it, if one does.
fn output(text: &str) -> String {
    let module = CheckedModule::new(ReadModule::of_reference(&translated(text)), Mode::Strict);
    assert_eq!(module.diagnostics().iter().find(|found| found.is_error()), None, "{text}");
    let (program, inputs) = (module.interpreted(), Inputs::new(std::io::empty()));
    let mut machine = Machine::new(&program, Limits::DEFAULT, &inputs).expect("there is always a `main`");
    let mut words = Vec::new();
    loop {
        match machine.next_effect() {
            Ok(Effect::Print(line)) => words.push(line.trim_end().to_owned()),
            Ok(other) => panic!("{other}"),
            Err(ending) => {
                words.extend(ending.halt().map(|halt| format!("({})", halt.cause.message())));
                return words.join(" ");
            }
        }
    }
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(output(text), expected);
}

const SAY: &str = "static box U { say(x) { print(x); return x } }\n";

#[test]
fn scopes_and_loops_keep_their_variables() {
    check("local a = 1; { local a = 2; a = 3 } print(a); if a { a = 4 } print(a)", "1 4");
    check(
        "local n = 0; loop { n += 1; if n == 2 { continue } if n > 3 { break } print(n) } print(n)",
        "1 3 4",
    );
    check("local e = 4; local s = 0; loop i in 1..e { e = 9; if i == 2 { continue } s += i } print(s)", "4");
    check(
        "local a = 0; if (a = 1) == 2 { } else if (a = a + 1) == 2 { print(a) } else { a = 7 } print(a)",
        "2 2",
    );
}

#[test]
fn an_operand_is_evaluated_once_or_not_at_all() {
    check(&format!("{SAY}print(U.say(0) && U.say(1) || U.say(2) || U.say(3))"), "0 2 true");
    check(
        &format!("{SAY}print(U.say(1) ?? U.say(2)); print(null ?? 3); print(null?.f(U.say(4)))"),
        "1 1 3 null",
    );
    check(&format!("{SAY}print(check {{ \"a\": U.say(0), U.say(1) }}); print(1 ? 2 : U.say(3))"), "0 1 0 2");
    check(&format!("{SAY}print(1 |> U.say |> say())"), "1 1 1");
}

#[test]
fn a_match_has_a_value_whatever_its_arms() {
    let of = |subject| {
        output(&format!(
            "local x = {subject}; print(match x {{ _ => 0, 1 | 2 if x > 1 => 1, String(s) => {{ local t = s + s; t }} }})"
        ))
    };
    assert_eq!([of("2"), of("1"), of("'a'")], ["1", "0", "aa"]);
}

#[test]
fn enums_are_made_and_taken_apart() {
    let shapes = "enum Shape { Dot, Line(i64), Pair(i64, i64), Rect { w: i64, h: i64 } }
        function area(s) { return match s { Dot => 0, Line(n) => n, Pair(a, b) => a - b, Rect { w, h: tall } => w * tall } }";
    let all = "print(area(Shape::Dot)) print(area(Shape::Line(2))) print(area(Shape::Pair(5, 2))) print(area(Shape::Rect { h: 2, w: 3 }))";
    check(&format!("{shapes}\n{all}"), "0 2 3 6");
    check(
        "if some x = some 1 { print(x) } guard let Result::Ok(v) = Result::Err(2) else { print(3); return } print(v)",
        "1 3",
    );
}

#[test]
fn cleanups_run_on_every_way_out() {
    check("{ local a = 1 cleanup { print(a) } a = 2 } 3 cleanup { print(4) } print(5)", "2 4 5");
    check(
        "function f() { local a = 1 fini { print(a) } fini { print(2) } { local a = 3; return a } } print(f())",
        "2 1 3",
    );
    check(
        "local n = 0; loop(n < 9) { { if n > 1 { break } print(n) } cleanup { n += 1 } } print(n)",
        "0 1 3",
    );
    check("box B { f() { return 1 } catch (e) { print(0) } cleanup { print(2) } } print(new B().f())", "2 1");
}

#[test]
fn objects_are_born_as_the_reference_says() {
    let boxes = "box A { n = 1\n birth_once twice: i64 => me.n * 2\n birth(n) { me.n += n }\n get next: i64 => me.n + 1 }
        box Z { birth(n) { me.n = n + 1 } } box B from Z { pack(n) { from Z.birth(n) } }
        box C { a: A = new A(5)\n once loud: i64 { print(0); return 7 } }
        function next(a) { return a.next }";
    check(
        &format!(
            "{boxes}\nlocal a = new A(3); print(a.n) print(a.twice) print(next(a)) print(next(new B(1)))"
        ),
        "4 2 5 null",
    );
    check(&format!("{boxes}\nlocal c = new C(); print(c.a.n + c.loud + c.loud) print(new B(4).n)"), "0 20 5");
    check(
        "box D { items: E = new E()\n delegate items exposes { add as plus } } box E { add(a, b) { return a + b } } print(new D().plus(1, 2))",
        "3",
    );
    check(
        "box P { public { x, y } } local p = new P(); p.x = 1; p.y = 2; print(p.toString()) print(p.equals(new P()))",
        "P(1,2) false",
    );
}

#[test]
fn records_need_no_object_until_they_escape() {
    let text = "record P { x: i64, y: i64 }
        static box Main { sum(p) { if p.x > 9 { return 0 } return p.x + p.y }
        main() { local p = P { y: 2, x: 1 } print(me.sum(p with { x: 5 })) print(p.x) } }";
    check(text, "7 1");
    let main = translated(text).functions.into_iter().find(|it| it.name() == "main").unwrap().function;
    assert!(!main.insts().any(|(_, inst)| matches!(inst.op, Op::FieldSet { .. } | Op::FieldGet { .. })));
    check(
        "record P { x: i64 } local p = new P(1); loop(p.x < 3) { p = P { x: p.x + 1 } } print([p][0].x)",
        "3",
    );
}

#[test]
fn containers_tables_and_futures_are_read() {
    check(
        "static const T: u16[] = [1 << 4, 7 % 4]\nlocal a = [T[0], %{ 'k' => T[1] }]; a[0] += 1; print(a[0] + a[1]['k'])",
        "20",
    );
    check("brand Id: i64\nnowait f = Id(2); print(Id.unwrap(await f)) print(3.is('u8'))", "2 true");
    check(
        "box B { } local b = new B(); local w = weak b; print(w.weak_to_strong() == null); b = null; print(w.weak_to_strong())",
        "false null",
    );
}

#[test]
fn exact_widths_stop_where_plain_integers_go_on() {
    check("print(200u8 + 100) print(200u8 + 100u8)", "300 (result is outside 0..=255)");
    check(
        "function f(a: u8, b: u8) { loop { print(a); a = a + b } } f(100, 100)",
        "100 200 (result is outside 0..=255)",
    );
    check("function f(a: u8, b: u8) { loop(a < 400) { a = a + b + 0 } print(a) } f(100, 100)", "400");
}

#[test]
fn what_has_no_translation_costs_one_function() {
    let text =
        "static box L { a() { return fn() { 1 } }\n b() { return gone }\n c() { return me.n }\n d() { } }";
    let reference = translated(text);
    let written = reference.functions.iter().filter(|it| it.is_written);
    let refusals: Vec<_> = written
        .map(|it| it.refusal.as_ref().map(|it| format!("{}: {}", &text[it.span.range()], it.cause)))
        .collect();
    let expected = [
        "fn() { 1 }: a lambda",
        "gone: `gone`, which is not declared",
        "me: a static box that is used as an object",
    ];
    assert_eq!(refusals, [expected.map(|it| Some(it.to_owned())).as_slice(), &[None]].concat());
}

#[test]
fn values_have_the_names_and_places_of_the_source() {
    let text = "box B { f(n) { local t = 0; loop(n > t) { if n == 5 { break } t += n } return t } }";
    let Translated { at, function, .. } =
        translated(text).functions.into_iter().find(|it| it.name() == "B.f/1").unwrap();
    let shown = function.insts().filter_map(|(_, inst)| {
        let name = inst.dst.and_then(|dst| function.variables.get(&dst.id));
        let place = &text[inst.span.shifted(at.span.start).range()];
        (name.is_some() || inst.ends_block())
            .then(|| format!("{}|{}", name.map_or("", |name| name), &place[..place.len().min(11)]))
    });
    let expected =
        "t|local t = 0, |loop(n > t), t|loop(n > t), |n > t, |n == 5, |break, t|t += n, |}, |return t";
    assert_eq!(shown.collect::<Vec<_>>().join(", "), expected);
    assert_eq!(
        function.params.iter().map(|param| &*function.variables[&param.id]).collect::<Vec<_>>(),
        ["me", "n"]
    );
}

#[test]
fn the_deepest_source_is_translated() {
    let nestings = [
        ("-(", ")"),
        ("if a {", "}"),
        ("loop(a) {", "}"),
        ("", ".f()"),
        ("f(", ")"),
        ("a ? a : ", ""),
        ("match a { _ => ", "}"),
        ("a && (", ")"),
    ];
    for (before, after) in nestings {
        let text = |depth: usize| format!("local a = 0\n{}a{}", before.repeat(depth), after.repeat(depth));
        let fits = |&depth: &usize| crate::syntax::parse(&text(depth)).errors.is_empty();
        let deepest = Vec::from_iter(1..=DEEPEST).partition_point(fits);
        assert_eq!(translated(&text(deepest)).functions[0].refusal, None, "{before}{after}");
    }
}

/// Statements of every kind that jumps or assigns, over the variables `a`, `b` and `r`.
fn statements() -> impl Strategy<Value = String> {
    let values = ["a", "b", "1", "r.x", "r", "P { x: a }", "U.f(r)", "(a = b)", "(b?)", "(r = P { x: b })"];
    let value =
        prop::sample::select(values.to_vec()).prop_map(str::to_owned).prop_recursive(2, 6, 2, |inner| {
            let forms = [
                "(# && #)",
                "(# || #)",
                "(# ?? #)",
                "(a ? # : #)",
                "(#)?.f(#)",
                "(match # { 1 | 2 if # => { return 1 }, _ => b })",
            ];
            (prop::sample::select(forms.to_vec()), inner.clone(), inner).prop_map(filled)
        });
    let simple = [
        "a = #",
        "b += #",
        "local a = #",
        "local r = P { x: # }",
        "r = #",
        "nowait b = #",
        "break",
        "continue",
        "return #",
    ];
    let statement = (prop::sample::select(simple.to_vec()), value.clone(), value).prop_map(filled);
    statement.prop_recursive(5, 24, 2, |inner| {
        let forms = [
            "#; #",
            "#; #",
            "if a { # }; #",
            "if a { # } else if (b = 1) { # }",
            "loop(a && b) { #; # }",
            "loop i in a..b { # }; #",
            "{ # } cleanup { # }",
            "fini { # }; #",
            "guard b else { # }; #",
            "guard let Option::Some(a) = b else { #; return }; #",
            "b = a ? { #; 1 } : { #; 2 }",
        ];
        (prop::sample::select(forms.to_vec()), inner.clone(), inner).prop_map(filled)
    })
}

fn filled((form, first, second): (&str, String, String)) -> String {
    form.replacen('#', &first, 1).replacen('#', &second, 1)
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn any_statements_give_valid_ssa(statements in statements()) {
        let text = format!(
            "record P {{ x: i64 }} static box U {{ f(p) {{ if p.x {{ return 1 }} }}
            g(a, b) {{ local r = P {{ x: 1 }}; loop(b) {{ {statements} }} return a + r.x }} }}"
        );
        prop_assert_eq!(&crate::syntax::parse(&text).errors, &[]);
        crate::fuzzing::source(&text);
    }
}
