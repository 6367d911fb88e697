#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| nyllvm_lsp::fuzzing::source(text));
