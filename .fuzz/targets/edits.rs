#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| nyllvm_lsp::fuzzing::edits(input));

// Half of the mutations append a small edit; the rest are libFuzzer's own.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    const TYPED: &[u8] = b"0123456789 \n,\"{}[]x";
    let [choice, high, low, typed] = seed.to_le_bytes();
    let edit = [0, high % 32 + 1, low % 127 + 1, choice / 2 % 3 + 1, TYPED[usize::from(typed) % TYPED.len()]];
    if choice % 2 == 0 || size + edit.len() > max_size {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    data[size..size + edit.len()].copy_from_slice(&edit);
    size + edit.len()
});
