//! An edited document against a cold start.

use std::ops::Range;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::discover::Claim;
use super::{CheckedModule, Draft, Mode, Revision};
use crate::diagnostic::Code;
use crate::read::read_module;
use crate::testing::seeded;

const FUNCTIONS: [&str; 4] = [
    r#"{"name": "main", "params": [], "blocks": [{"id": 0, "instructions": [
        {"op": "const", "dst": 1, "value": {"type": "string", "value": "箱😀"}},
        {"op": "newbox", "dst": 3, "type": "Box", "args": []},
        {"op": "boxcall", "dst": 4, "box": 3, "method": "get", "args": [1]},
        {"op": "mir_call", "dst": 2, "mir_call": {"callee": {"type": "Global", "name": "f1"}, "args": [1, 4]}},
        {"op": "ret", "value": 2}]}]}"#,
    r#"{"name": "f1", "params": [0, 9], "blocks": [
        {"id": 1, "instructions": [{"op": "branch", "cond": 0, "then": 2, "else": 3}]},
        {"id": 2, "instructions": [{"op": "copy", "dst": 3, "src": 9}, {"op": "jump", "target": 3}]},
        {"id": 3, "instructions": [{"op": "phi", "dst": 5, "incoming": [[0, 1], [3, 2]]}, {"op": "ret", "value": 5}]}]}"#,
    r#"{"blocks": [{"id": 4, "instructions": [{"op": "ret", "value": 1}]}, {"id": 5, "instructions": [{"op": "jump", "target": 4}]}],
        "metadata": {"value_types": {"1": "i64"}}, "name": "Box.get/1", "params": [0, 1]}"#,
    r#"{"name": "f2", "params": [0], "blocks": [{"id": 6, "instructions": [{"op": "ret", "value": 0}]}]}"#,
];

const SCRAPS: [&str; 12] = ["", " ", "\r\n", "\"", ",", "{", "}", "]", "},{", "}]}]},", "x", "箱"];

fn original(is_keyed: bool) -> String {
    let keyed = FUNCTIONS.iter().zip(1..).map(|(function, key)| format!(r#""f{key}": {function}"#));
    let functions = match is_keyed {
        true => format!("{{{}}}", keyed.collect::<Vec<_>>().join(",\n")),
        false => format!("[{}]", FUNCTIONS.join(",\n")),
    };
    format!(
        r#"{{"cfg": {{"functions": [{{"name": "Box.get/1", "entry_block": 5}}]}},
            "functions": {functions}, "user_box_decls": [{{"name": "Box", "fields": ["a1", "a2"]}}]}}"#
    )
}

#[derive(Clone, Debug)]
enum Step {
    /// Changes an id, a constant or a name.
    Digit(Index, u8),
    /// Types over a few bytes, which mostly breaks the JSON.
    Scribble(Index, usize, &'static str),
    Swap(Index, (&'static str, &'static str)),
    InsertFunction(Index, &'static str),
    RemoveFunction(&'static str),
    /// Takes back edits, one by one, until the text is JSON again.
    Mend,
    SwitchMode(Mode),
}

fn step() -> impl Strategy<Value = Step> {
    let swaps = [
        ("\"name\"", "\"mane\""),
        ("\"mane\"", "\"name\""),
        ("[0, ", "["),
        ("\"params\": [", "\"params\": [7, "),
        ("\"ret\"", "\"rte\""),
        ("\"fields\": [", "\"fields\": [1, "),
        ("\"Box\"", "\"ArrayBox\""),
        (", ", ",\n"),
    ];
    let length = prop_oneof![4 => 0..3usize, 1 => 0..600usize];
    prop_oneof![
        6 => (any::<Index>(), 0..10u8).prop_map(|(at, digit)| Step::Digit(at, digit)),
        3 => (any::<Index>(), length, select(&SCRAPS)).prop_map(|(at, length, new)| Step::Scribble(at, length, new)),
        4 => (any::<Index>(), select(swaps.to_vec())).prop_map(|(at, swap)| Step::Swap(at, swap)),
        1 => (any::<Index>(), select(&FUNCTIONS)).prop_map(|(at, new)| Step::InsertFunction(at, new)),
        1 => select(&FUNCTIONS).prop_map(Step::RemoveFunction),
        4 => Just(Step::Mend),
        1 => select(vec![Mode::Strict, Mode::Lenient]).prop_map(Step::SwitchMode),
    ]
}

struct Editor {
    text: String,
    mode: Mode,
    revision: Arc<Revision>,
    undo: Vec<(Range<usize>, String)>,
}

impl Editor {
    fn take(&mut self, step: &Step) {
        let text = &self.text;
        let pick = |at: &Index, places: Vec<usize>| (!places.is_empty()).then(|| *at.get(&places));
        let places = |needle: &str| text.match_indices(needle).map(|(at, _)| at).collect();
        let edit = match *step {
            Step::Digit(at, digit) => {
                let digits = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
                pick(&at, digits).map(|at| (at..at + 1, digit.to_string()))
            }
            Step::Scribble(at, length, new) => {
                let start = text.floor_char_boundary(at.index(text.len() + 1));
                Some((start..text.floor_char_boundary(start + length), new.to_owned()))
            }
            Step::Swap(at, (old, new)) => {
                pick(&at, places(old)).map(|at| (at..at + old.len(), new.to_owned()))
            }
            // Sent with the text that follows, so that the part that differs starts inside a function.
            Step::InsertFunction(at, new) => {
                let old = "{\"name\": \"f";
                pick(&at, places(old)).map(|at| (at..at + old.len(), format!("{new},\n{old}")))
            }
            Step::RemoveFunction(old) => {
                text.find(&format!("{old},")).map(|at| (at..at + old.len() + 1, String::new()))
            }
            Step::Mend => return self.mend(),
            Step::SwitchMode(mode) => {
                self.mode = mode;
                Some((0..0, String::new()))
            }
        };
        if let Some((range, new)) = edit {
            self.undo.push((range.start..range.start + new.len(), self.text[range.clone()].to_owned()));
            self.replace(range, &new);
        }
    }

    fn mend(&mut self) {
        while read_module(&self.text).is_unparsed() {
            let (range, old) = self.undo.pop().unwrap();
            self.replace(range, &old);
        }
    }

    fn replace(&mut self, range: Range<usize>, new: &str) {
        self.text.replace_range(range.clone(), new);
        let mut draft = self.revision.draft();
        draft.replace(range, new);
        self.revision = draft.finish(self.mode);
    }

    fn assert_agrees_with_a_cold_start(&self) {
        let warm = self.revision.snapshot().unwrap();
        warm.compile(|| true);
        assert_eq!(warm.text, self.text);
        assert!(warm.functions.is_sorted_by(|first, second| first.span.end <= second.span.start));
        let cold = CheckedModule::new(read_module(&self.text), self.mode);
        assert_eq!(warm.program().is_some(), cold.program().is_some());
        if cold.root.is_unparsed() {
            let errors = warm.diagnostics().into_iter().filter(|found| found.code == Code::JsonSyntax);
            assert_eq!(errors.map(|error| error.span).collect::<Vec<_>>(), [cold.root.faults[0].span]);
        } else {
            assert_eq!(warm.diagnostics(), cold.compiled_diagnostics());
            assert_eq!(listing(warm), listing(&cold));
        }
    }
}

/// Each function's place and IR.
fn listing(module: &CheckedModule) -> Vec<String> {
    let mut lines = Vec::new();
    for entry in &module.functions {
        lines.push(format!("{:?}, stale: {}", entry.span, entry.is_stale));
        if let Some((ir, shown)) = entry.ir().zip(entry.unit.displayed()) {
            lines.extend(ir.lines(&shown.analysis().function, |_| true).map(|line| format!("{line:?}")));
        }
    }
    lines
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn random_edits_end_where_a_cold_start_does(
        is_keyed in prop::bool::weighted(0.25),
        steps in prop::collection::vec((step(), prop::bool::weighted(0.7)), 1..16),
    ) {
        let (text, mode) = (original(is_keyed), Mode::Strict);
        let revision = Draft::new(&text, Claim::Named).finish(mode);
        let mut editor = Editor { text, mode, revision, undo: Vec::new() };
        editor.assert_agrees_with_a_cold_start();
        prop_assert!(editor.revision.snapshot().unwrap().program().is_some());
        for (step, is_looked_at) in steps.iter().chain(&[(Step::Mend, true)]) {
            editor.take(step);
            if *is_looked_at {
                editor.assert_agrees_with_a_cold_start();
            }
        }
    }
}
