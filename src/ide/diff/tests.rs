use super::*;
use crate::check::tests::module_text;
use crate::engine::Mode;
use crate::read::read_module;

fn diff(before: &str, after: &str) -> Vec<String> {
    let module = |blocks| CheckedModule::new(read_module(&module_text(blocks)), Mode::Strict);
    let diff = Diff::new(&module(before), &module(after), None).unwrap();
    let lines = diff.functions.iter().flat_map(FunctionDiff::excerpt);
    lines.filter(|line| !line.starts_with(' ')).collect()
}

/// Sums the numbers below its parameter.
const SUM: &str = "bb0: v1 = 0; v2 = 1; jump bb1 \
    | bb1: v3 = phi v1@bb0 v7@bb2; v4 = phi v1@bb0 v6@bb2; v5 = v3 < v0; branch v5 bb2 bb3 \
    | bb2: v6 = v4 + v3; v7 = v3 + v2; jump bb1 | bb3: ret v4";

#[test]
fn ids_order_copies_and_repeated_constants_are_no_difference() {
    let same = "bb9: v20 = 0; v21 = 0; v22 = v21; jump bb5 | bb4: v30 = phi v11@bb5; ret v30 \
        | bb7: v31 = v10; v12 = v11 + v31; v32 = 1; v13 = v31 + v32; jump bb5 \
        | bb5: v11 = phi v12@bb7 v22@bb9; v10 = phi v13@bb7 v20@bb9; v14 = v10 < v0; branch v14 bb7 bb4";
    assert_eq!(diff(SUM, same), [""; 0]);
}

#[test]
fn one_change_is_one_line_on_each_side() {
    for (old, new, expected) in [
        ("v7 = v3 + v2", "v7 = v1 + v2", ["-  v7 = v3 + 1", "+  v7 = 0 + 1"]),
        ("ret v4", "ret v3", ["-  ret v4", "+  ret v3"]),
        ("v6@bb2", "v7@bb2", ["-  v4 = phi [0, bb0], [v6, bb2]", "+  v4 = phi [0, bb0], [v7, bb2]"]),
        (" v7@bb2", "", ["-  v3 = phi [0, bb0], [v7, bb2]", "+  v3 = phi [0, bb0]"]),
    ] {
        assert_eq!(diff(SUM, &SUM.replace(old, new)), expected);
    }
}

#[test]
fn exchanged_arms_are_a_difference() {
    assert_ne!(diff(SUM, &SUM.replace("v5 bb2 bb3", "v5 bb3 bb2")), [""; 0]);
}

#[test]
fn a_fault_is_never_folded_away() {
    let fork = "bb0: branch v0 bb1 bb2 | bb1: v1 = 7; jump bb2 | bb2: ";
    let (sound, faulty) = (format!("{fork} v2 = 7; ret v2"), format!("{fork} v2 = v1; ret v2"));
    assert_eq!(diff(&sound, &faulty), ["+  v1 = 7", "-  ret 7", "+  v2 = v1", "+  ret v2"]);
    assert_eq!(diff(&faulty, &faulty.replace("v1", "v8")), [""; 0]);
}

#[test]
fn an_id_that_only_the_older_version_has_is_marked() {
    assert_eq!(diff("bb0: v1 = v0 * v0; ret v0", "bb0: ret v0"), ["-  v1' = v0 * v0"]);
}
