//! Runs that are long enough to have checkpoints. The adapter's own tests are in `editors/vscode/test/adapter`.

use std::cell::Cell;

use super::timeline::Timeline;
use crate::mir::ValueId;
use crate::run::interpret::{Inputs, Machine, contrast};
use crate::testing::module;

/// Every thousandth turn prints, and adds a map that holds itself.
const GROWING: &str = r#"
    bb0: %1 = new ArrayBox(); %2 = const 0; %3 = const 1; %4 = const 1000; br label bb1
    bb1:
        %5 = phi [%2, bb0], [%6, bb1], [%6, bb2]
        %6 = %5 Add %3; %7 = %6 Mod %4
        br %7, label bb1, label bb2
    bb2:
        %8 = new MapBox(); %9 = const "me"
        call_method MapBox.set(%9, %8) [recv: %8] [Known]
        call_method ArrayBox.push(%8) [recv: %1] [Known]
        call_global print(%6)
        br label bb1
"#;

#[test]
fn a_step_that_is_returned_to_is_as_it_was_and_no_effect_is_repeated() {
    let (module, inputs, effects) = (module(GROWING), Inputs::new(std::io::empty()), Cell::new(0));
    assert_eq!(module.diagnostics().iter().find(|found| found.is_error()), None);
    let program = module.interpreted();
    let mut timeline = Timeline::new(&program, &inputs, None, |_| effects.set(effects.get() + 1)).unwrap();
    let mut fresh = Timeline::new(&program, &inputs, None, drop).unwrap();
    assert!(timeline.advance(900_000, |_, _| false).is_ok());
    let performed = effects.get();
    assert!(performed > 200);

    for step in [5, 131_072, 131_073, 400_000, 899_999] {
        timeline.rewind(|run| run.machine.steps() <= step);
        assert!(step - timeline.step() < 140_000);
        assert!([&mut timeline, &mut fresh].into_iter().all(|it| it.advance(step, |_, _| false).is_ok()));
        let value =
            |machine: &Machine<'_>, id| machine.frame().value(ValueId(id)).cloned().unwrap_or_default();
        let values = (1..10).map(|id| [&timeline, &fresh].map(|it| value(&it.now.machine, id)));
        assert_eq!(contrast(values), None, "at step {step}");
    }
    assert_eq!(effects.get(), performed);
}
