//! The rules that span several checks. Each check has its own tests beside it, and its fixtures.

use crate::engine::{CheckedModule, Mode};
use crate::read::read_module;
use crate::testing::check;

#[test]
fn every_independent_fault_is_reported_and_each_use_once() {
    check(
        "
        bb0: br %0, label bb1, label bb2
        bb1: %1 = const 1; br label bb3
        bb2: %2 = const 2; br label bb3
        bb3:
            %3 = phi [%1, bb1]
            ;    ^^^ phi-missing-incoming
            %4 = %1 Add %1
            ;    ^^ not-dominated
            %5 = %2 Add %9
            ;    ^^ not-dominated
            ;           ^^ undefined-value
            %6 = copy %7
            ;         ^^ use-before-def
            %7 = copy %0
            br label bb8
            ;        ^^^ unknown-block
        ",
    );
}

#[test]
fn what_cannot_be_read_is_blamed_once_and_hides_no_other_fault() {
    check(
        "
        bb0:
            nopp
          ; ^^^^ unknown-op
            %1 = %0 Plus2 %0
            ;       ^^^^^ malformed
            br %1, label bb1, label bb9
            ;                       ^^^ unknown-block
        bb1:
            ret %77
            ;   ^^^ undefined-value
        ",
    );
}

#[test]
fn an_unreadable_terminator_does_not_also_break_what_lies_beyond_it() {
    check(
        "
        bb0: br %0, label bb1, label bb2
        bb1: %2 = phi [%0, bb0], [%1, bb2]; ret %2
        bb2:
            %1 = const 1
            jmup bb1
          ; ^^^^ unknown-op
        ",
    );
}

#[test]
fn a_fault_in_or_after_a_while_keeps_its_block_and_index() {
    let places = |body: &str, after: &str| -> Vec<_> {
        let text = format!(
            r#"{{"functions": [{{"params": [0], "blocks": [{{"id": 4, "instructions": [
                {{"op": "nop"}}, {{"op": "while", "cond": 0, "body": [{body}]}}{after}]}}]}}]}}"#
        );
        let found = CheckedModule::new(read_module(&text), Mode::Strict).compiled_diagnostics().into_iter();
        let errors = found.filter(|found| found.is_error());
        errors.map(|found| (found.code.name(), found.place.block.unwrap().0, found.place.index)).collect()
    };
    let (copy, ret) = (r#"{"op": "copy", "dst": 2, "src": 1}"#, r#", {"op": "ret", "value": 2}"#);
    assert_eq!(places(copy, ret), [("undefined-value", 4, Some(1)), ("not-dominated", 4, Some(2))]);
    let late = r#", {"op": "const", "dst": 1, "value": 1}"#;
    assert_eq!(places(copy, late), [("missing-terminator", 4, None), ("use-before-def", 4, Some(1))]);
}

#[test]
fn a_dump_is_advised_in_its_own_syntax() {
    check(
        "
        bb0: br label bb1
        bb1:
            %1 = phi [%0, bb0]
            ;    ^^^ phi-missing-incoming: add `[%2, bb2]`
            br %0, label bb2, label bb3
        bb2: %2 = %1 Add %0; br label bb1
        bb3:
            ret %9
            ;   ^^ undefined-value: among the parameters
        ",
    );
}
