//! The bugs that the differential tests have found, each reduced to a few instructions.

use crate::tool;

#[track_caller]
fn prints(instructions: &str, expected: &str) {
    let block = format!(r#"{{"id": 0, "instructions": [{instructions}, {{"op": "ret"}}]}}"#);
    let json = format!(r#"{{"functions": [{{"name": "main", "blocks": [{block}]}}]}}"#);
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
