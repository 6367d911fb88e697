use super::*;
use crate::testing::module;

fn diff(before: &str, after: &str) -> Vec<String> {
    let diff = Diff::new(&module(before), &module(after), None).unwrap();
    let lines = diff.functions.iter().flat_map(FunctionDiff::excerpt);
    lines.filter(|line| !line.starts_with(' ')).collect()
}

/// Sums the numbers below its parameter.
const SUM: &str = "bb0: %1 = const 0; %2 = const 1; br label bb1; \
    bb1: %3 = phi [%1, bb0], [%7, bb2]; %4 = phi [%1, bb0], [%6, bb2]; %5 = icmp Lt %3, %0; br %5, label bb2, label bb3; \
    bb2: %6 = %4 Add %3; %7 = %3 Add %2; br label bb1; bb3: ret %4";

#[test]
fn ids_order_copies_and_repeated_constants_are_no_difference() {
    let same = "bb2: %20 = const 0; %21 = const 0; %22 = copy %21; br label bb5; bb4: %30 = phi [%11, bb5]; ret %30; \
        bb7: %31 = copy %10; %12 = %11 Add %31; %32 = const 1; %13 = %31 Add %32; br label bb5; \
        bb5: %11 = phi [%12, bb7], [%22, bb2]; %10 = phi [%13, bb7], [%20, bb2]; %14 = icmp Lt %10, %0; br %14, label bb7, label bb4";
    assert_eq!(diff(SUM, same), [""; 0]);
}

#[test]
fn one_change_is_one_line_on_each_side() {
    for (old, new, expected) in [
        ("%7 = %3 Add %2", "%7 = %1 Add %2", ["-  v7 = v3 + 1", "+  v7 = 0 + 1"]),
        ("ret %4", "ret %3", ["-  ret v4", "+  ret v3"]),
        ("[%6, bb2]", "[%7, bb2]", ["-  v4 = phi [0, bb0], [v6, bb2]", "+  v4 = phi [0, bb0], [v7, bb2]"]),
        (", [%7, bb2]", "", ["-  v3 = phi [0, bb0], [v7, bb2]", "+  v3 = phi [0, bb0]"]),
    ] {
        assert_eq!(diff(SUM, &SUM.replace(old, new)), expected);
    }
}

#[test]
fn exchanged_arms_are_a_difference() {
    assert_ne!(diff(SUM, &SUM.replace("bb2, label bb3", "bb3, label bb2")), [""; 0]);
}

#[test]
fn a_fault_is_never_folded_away() {
    let fork = "bb0: br %0, label bb1, label bb2; bb1: %1 = const 7; br label bb2; bb2: ";
    let (sound, faulty) = (format!("{fork} %2 = const 7; ret %2"), format!("{fork} %2 = copy %1; ret %2"));
    assert_eq!(diff(&sound, &faulty), ["+  v1 = 7", "-  ret 7", "+  v2 = v1", "+  ret v2"]);
    assert_eq!(diff(&faulty, &faulty.replace("%1", "%8")), [""; 0]);
}

#[test]
fn an_id_that_only_the_older_version_has_is_marked() {
    assert_eq!(diff("bb0: %1 = %0 Mul %0; ret %0", "bb0: ret %0"), ["-  v1' = v0 * v0"]);
}

#[test]
fn a_conversion_is_a_difference_where_it_can_change_a_result() {
    let json = |metadata: &str| {
        format!(
            r#"{{"functions": [{{"name": "f", {metadata} "blocks": [{{"instructions": [
                {{"op": "const", "dst": 1, "value": 1}},
                {{"op": "compare", "dst": 2, "operation": "==", "lhs": 1, "rhs": 1}},
                {{"op": "compare", "dst": 3, "operation": "==", "lhs": 2, "rhs": 1}},
                {{"op": "ret", "value": 3}}]}}]}}]}}"#
        )
    };
    let checked = |text: String| CheckedModule::new(crate::read::read_module(&text), Default::default());
    let (typed, untyped) =
        (checked(json(r#""metadata": {"value_types": {"1": "i64"}},"#)), checked(json("")));
    let mut lines = Diff::new(&typed, &untyped, None).unwrap().functions[0].excerpt();
    lines.retain(|line| !line.starts_with(' '));
    assert_eq!(lines, ["-  v3 = v2 == 1", "+  v3 = v2 == 1 [bools as integers]"]);

    let test = "bb0: %1 = const 0; %2 = icmp Le %0, %1; ret %2";
    let lines = diff(test, &test.replace("ret", "call_extern nyash.array.birth_h(); ret"));
    assert!(lines.contains(&"+  v2 = v0 <= 0 [objects as handles]".to_owned()), "{lines:?}");
}
