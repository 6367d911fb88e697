//! No write takes the place of anything that the run reads.

use crate::support::{Project, VALID};

#[test]
fn no_flag_or_variable_leads_to_an_input() {
    let config = "deny-warnings = true";
    let project = Project::with("in.json", VALID).and("nyllvm.toml", config).and("mine.o", "mine");
    for (variable, args) in [
        ("UNUSED", "in.json -o build/../in.json"),
        ("UNUSED", "in.json --emit mir -o nyllvm.toml"),
        ("UNUSED", "--in in.json --emit exe --out mine --libs mine.o"),
        ("NYASH_LLVM_DUMP_MIR_IN", "in.json --emit mir"),
        ("NYASH_LLVM_DUMP_IR", "in.json -o a.o"),
        ("NYASH_LLVM_TRACE_OUT", "in.json -o a.o"),
        ("NYASH_LLVM_TRACE_OUT", "--run in.json"),
    ] {
        let variables = [(variable, "in.json"), ("NYASH_LLVM_TRACE_PHI", "1")];
        let outcome = project.run_with(&variables, &Vec::from_iter(args.split(' ')));
        outcome.failed(if args.contains("--run") { 125 } else { 2 }, "would replace the input");
    }
    assert_eq!(
        ["in.json", "nyllvm.toml", "mine.o"].map(|name| project.read(name)),
        [VALID, config, "mine"].map(str::as_bytes)
    );
    assert!(!project.path("build").exists());
}
