//! The bugs that the differential tests have found, each reduced to a few instructions.

use crate::tool;

fn module(instructions: &str) -> String {
    let block = format!(r#"{{"id": 0, "instructions": [{instructions}, {{"op": "ret"}}]}}"#);
    format!(r#"{{"functions": [{{"name": "main", "blocks": [{block}]}}]}}"#)
}

#[track_caller]
fn prints(instructions: &str, expected: &str) {
    let json = module(instructions);
    for how in ["--interpret", "-O0", "-O2"] {
        let behaviour = tool::run(how, &json);
        assert_eq!(
            (&*behaviour.stdout, behaviour.status),
            (expected, Some(0)),
            "{how}: {}",
            behaviour.stderr
        );
    }
}

#[test]
fn join_takes_the_text_of_each_element_even_of_the_array_itself() {
    let instructions = r#"
        {"op": "newbox", "dst": 1, "type": "ArrayBox"},
        {"op": "const", "dst": 2, "value": "a"},
        {"op": "boxcall", "box": 1, "method": "push", "args": [2]},
        {"op": "boxcall", "box": 1, "method": "push", "args": [1]},
        {"op": "boxcall", "dst": 3, "box": 1, "method": "join", "args": [2]},
        {"op": "print", "value": 3}"#;
    prints(instructions, "aa[a, [...]]\n");
}

#[test]
fn set_field_on_null_stops_alike_whether_or_not_the_kind_is_known() {
    let hidden = r#"{"op": "future_new", "dst": 3, "value": 1}, {"op": "await", "dst": 2, "future": 3}"#;
    for receiver in [r#"{"op": "copy", "dst": 2, "src": 1}"#, hidden] {
        let json = module(&format!(
            r#"{{"op": "const", "dst": 1, "value": null}}, {receiver},
               {{"op": "boxcall", "box": 2, "method": "setField", "args": [1, 1]}}"#
        ));
        for how in ["--interpret", "-O0", "-O2"] {
            let stderr = tool::run(how, &json).stderr;
            assert!(stderr.contains("error: null has no method `setField`"), "{how}: {stderr}");
        }
    }
}

#[test]
fn a_call_that_names_another_class_reaches_the_receivers_own_method() {
    let dump = "define ? @A.f/0(? %0) {\nbb0:\n%1 = const 1\nret %1\n}\n\
        define ? @B.f/0(? %0) {\nbb0:\n%1 = const 2\nret %1\n}\n\
        define ? @main() {\nbb0:\n%0 = new B()\n%1 = call_global A.f/0(%0)\nret %1\n}\n";
    for how in ["--interpret", "-O2"] {
        assert_eq!(tool::run(how, dump).status, Some(2), "{how}");
    }
}
