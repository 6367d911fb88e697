use proptest::prelude::*;

use super::*;

/// The nodes of the lossless tree, as nested brackets around the tokens.
fn shape(text: &str) -> String {
    fn write(node: &SyntaxNode) -> String {
        let parts = node.children_with_tokens().filter(|child| !child.kind().is_trivia());
        let parts: Vec<_> =
            parts.map(|child| child.as_node().map_or_else(|| child.to_string(), write)).collect();
        if parts.len() == 1 { parts.concat() } else { format!("⟨{}⟩", parts.join(" ")) }
    }
    let parse = parse(text);
    assert_eq!(parse.errors, [], "in {text}");
    parse.syntax().children().map(|node| write(&node)).collect::<Vec<_>>().join(" ")
}

fn errors(text: &str) -> Vec<(&str, String)> {
    parse(text).errors.into_iter().map(|error| (&text[error.span.range()], error.message)).collect()
}

#[test]
fn operators_bind_as_the_compilers_have_them() {
    assert_eq!(shape("a + b << c * d - e"), "⟨a + ⟨b << ⟨c * d⟩⟩ - e⟩");
    assert_eq!(shape("a | b == c and not d or e"), "⟨⟨⟨a | ⟨b == c⟩⟩ and ⟨not d⟩⟩ or e⟩");
    assert_eq!(shape("a ?? b ? c : d ? e : f"), "⟨⟨a ?? b⟩ ? c : ⟨d ? e : f⟩⟩");
    assert_eq!(shape("-a.b[1]"), "⟨- ⟨⟨a . b⟩ [ 1 ]⟩⟩");
    assert_eq!(shape("1..2"), "⟨1 .. 2⟩");
}

#[test]
fn a_line_ends_a_statement_if_the_next_can_begin_one() {
    assert_eq!(shape("a\n(b)\n[c]\n-d"), "a ⟨( b )⟩ ⟨[ c ]⟩ ⟨- d⟩");
    assert_eq!(shape("a\n.b\n+ c\n- d"), "⟨⟨a . b⟩ + c - d⟩");
    assert_eq!(shape("(a\n-b)"), "⟨( ⟨a - b⟩ )⟩");
    assert_eq!(shape("return\na"), "return a");
    assert_eq!(shape("a; -b"), "a ⟨- b⟩");
}

#[test]
fn the_words_that_may_reserves_are_names_too() {
    let text =
        "local guard = 0\nguard = guard + 1\nlocal some = 1\nlocal type = some\nrecord.enum(type, none)";
    assert_eq!(parse(text).file.statements.len(), 5);
    assert_eq!(errors(text), []);
    assert_eq!(shape("guard a else { }"), "⟨guard a else ⟨{ }⟩⟩");
    assert_eq!(shape("@x: u8 = 1"), "⟨@ x : u8 = 1⟩");
}

#[test]
fn every_form_is_read_however_the_file_was_saved() {
    let text = include_str!("../../fixtures/syntax/every-form.hako");
    let expected = shape(text);
    for saved in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r")] {
        assert_eq!(parse(&saved).syntax().to_string(), saved);
        assert_eq!(shape(&saved), expected);
    }
}

#[test]
fn strings_have_their_escapes_and_line_feeds() {
    let value = |token: &str| literal::string(token, token);
    assert_eq!(value(r#""a\n\"\/\u0041\q""#), "a\n\"/\\u0041\\q");
    assert_eq!([value("'a\r\nb'"), value("'a\rb'")], ["a\nb", "a\nb"]);
}

#[test]
fn an_error_costs_one_line() {
    let text =
        "box A {\n  f() {\n    local = 1\n    g(1 +)\n    if a == { }\n    return 2 $\n  }\n  g() { }\n}";
    let marked: Vec<_> = errors(text).into_iter().map(|(token, _)| token).collect();
    assert_eq!(marked, ["=", ")", "return", "$"]);
    assert_eq!(
        parse(text).syntax().descendants().filter(|node| node.kind() == SyntaxKind::Function).count(),
        2
    );
}

#[test]
fn errors_name_their_cause() {
    assert_eq!(errors("a = \"b\nc"), [("\"", "this string is never closed".into())]);
    assert_eq!(errors("a /* b"), [("/", "this comment is never closed".into())]);
    assert_eq!(errors("a }"), [("}", "this `}` closes nothing".into())]);
    assert_eq!(
        errors("local from = 1"),
        [("from", "expected the name of a variable, but `from` is a keyword".into())]
    );
    assert_eq!(errors("box A { A() { } }")[0].0, "A");
    assert_eq!(errors("9223372036854775808")[0].1, "this number does not fit in 64 bits");
}

#[test]
fn a_missing_brace_is_one_error_at_the_end() {
    let text = "box A { f() { if a { b\n\n";
    let [error] = &parse(text).errors[..] else { panic!("one error") };
    assert_eq!((&text[error.span.range()], error.opened), ("b", Some(Span::new(19, 20))));
}

#[test]
fn the_statement_around_a_span_is_the_innermost() {
    let text = "if a { b = c + 1 }";
    let around = |start, end| {
        parse(text).statement_around(Span::new(start, end)).map(|node| &text[span_of(&node).range()])
    };
    assert_eq!([around(11, 12), around(3, 4), around(3, 40)], [Some("b = c + 1"), Some(text), None]);
}

#[test]
fn deep_nesting_is_refused_and_long_runs_are_not() {
    let nestings = [
        ("(", ")"),
        ("-", ""),
        ("{", "}"),
        ("if a {", "}"),
        ("", ".b"),
        ("f(", ")"),
        ("a ? b : ", ""),
        ("box A { f() {", "}}"),
    ];
    for (before, after) in nestings {
        let nested = |depth: usize| format!("{}a{}", before.repeat(depth), after.repeat(depth));
        assert_eq!(errors(&nested(DEEPEST - 2)), [], "{before}{after}");
        let refused = parse(&nested(100_000));
        assert!(matches!(refused.errors[..], [SyntaxError { is_limit: true, .. }]), "{before}{after}");
    }
    assert_eq!(errors(&format!("a{}", " + a".repeat(20_000))), []);
    assert_eq!(errors(&format!("if a {{}}{}", " else if a {}".repeat(5_000))), []);
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn any_pieces_of_a_source_can_be_read(pieces in prop::collection::vec((0..4000_usize, 1..200_usize), 1..12)) {
        let whole = include_str!("../../fixtures/syntax/every-form.hako");
        let piece = |&(start, length): &(usize, usize)| whole.chars().cycle().skip(start).take(length);
        crate::fuzzing::source(&pieces.iter().flat_map(piece).collect::<String>());
    }
}
