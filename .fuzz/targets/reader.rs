#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nyllvm_lsp::fuzzing::reader(bytes));
