//! The debugger: a run to a breakpoint beside the plain interpreter, and a step back from there.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::peer::Peer;
use crate::process::{ROUNDS, compare, median};
use crate::{ours, row};

/// What each turn does besides counting, and how many turns make ten million steps.
const PROGRAMS: [(&str, &str, u32); 3] = [
    ("arithmetic", "%10 = %5 Mul %5\n%11 = %10 Mod %4", 2_000_000),
    ("calls", "%10 = call_global twice/1(%5)", 1_700_000),
    (
        "a heap of 300,000 maps",
        "%10 = new MapBox()\n%11 = const \"k\"\n\
      call_method MapBox.set(%11, %5) [recv: %10] [Known]\ncall_method ArrayBox.push(%10) [recv: %1] [Known]\n\
      %12 = call_global count/1(%9)",
        300_000,
    ),
];

const HELPERS: &str = "define ? @twice/1(? %0) {\nbb0:\n%1 = %0 Add %0\nret %1\n}\n\
    define ? @count/1(? %0) {\nbb0:\n%1 = const 1\nbr label bb1\nbb1:\n%2 = phi [%0, bb0], [%3, bb1]\n\
    %3 = %2 Sub %1\nbr %3, label bb1, label bb2\nbb2:\nret %3\n}\n";

pub fn measure(scratch: &Path) {
    for (name, turn, turns) in PROGRAMS {
        let text = format!(
            "{HELPERS}define ? @main() {{\nbb0:\n%1 = new ArrayBox()\n%2 = const 0\n%3 = const 1\n%4 = const {turns}\n\
             %9 = const 11\nbr label bb1\nbb1:\n%5 = phi [%2, bb0], [%6, bb1]\n{turn}\n%6 = %5 Add %3\n\
             %7 = icmp Lt %6, %4\nbr %7, label bb1, label bb2\nbb2:\nret %2\n}}\n"
        );
        let path = scratch.join("debugged.mir");
        std::fs::write(&path, &text).unwrap();
        let last_line = text.lines().count() - 1;
        let (forward, back): (Vec<_>, Vec<_>) = (0..ROUNDS).map(|_| debug(&path, last_line)).unzip();
        let plain = compare(&[ours("--run --interpret {}", &[&path])])[0].time;
        row(&format!("Ten million steps to a breakpoint: {name}"), median(forward), "`--interpret`", plain);
        row(&format!("A step back from there: {name}"), median(back), "`--interpret`", plain);
    }
}

/// From the adapter's start to the breakpoint, and then one step back.
fn debug(program: &Path, line: usize) -> (Duration, Duration) {
    let (start, mut adapter) = (Instant::now(), Peer::start("--dap"));
    let mut ask = |command: &str, arguments: Value, event: Option<&str>| {
        let sent =
            adapter.send(&json!({"seq": 1, "type": "request", "command": command, "arguments": arguments}));
        let response = adapter.wait_for(|message| message["type"] == "response");
        assert_eq!(response["success"], true, "{response}");
        if let Some(reason) = event {
            let stop =
                adapter.wait_for(|message| message["event"] == "stopped" || message["event"] == "terminated");
            assert_eq!(stop["body"]["reason"], reason, "{stop}");
        }
        sent.elapsed()
    };
    ask("initialize", json!({"adapterID": "benchmark"}), None);
    ask("launch", json!({"program": program}), None);
    ask("setBreakpoints", json!({"source": {"path": program}, "breakpoints": [{"line": line}]}), None);
    ask("configurationDone", json!({}), Some("breakpoint"));
    (start.elapsed(), ask("stepBack", json!({"threadId": 1}), Some("step")))
}
