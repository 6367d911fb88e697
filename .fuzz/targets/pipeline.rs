#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| nyllvm_lsp::fuzzing::pipeline(text));

// Most changes of bytes only break the JSON. Changing an id, or moving a line, breaks the SSA instead.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let (choice, first, second) = (seed % 8, (seed >> 3) as usize, (seed >> 17) as usize);
    let mut lines: Vec<Vec<u8>> = data[..size].split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    let is_instruction = |line: &[u8]| line.trim_ascii().starts_with(b"{\"op\"") && line.ends_with(b"},");
    let instructions: Vec<usize> = (0..lines.len()).filter(|&line| is_instruction(&lines[line])).collect();
    let digits: Vec<usize> = (0..size).filter(|&at| data[at].is_ascii_digit()).collect();
    if choice == 0 || digits.is_empty() || instructions.is_empty() {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let (from, to) = (instructions[first % instructions.len()], instructions[second % instructions.len()]);
    match choice {
        1 => lines.swap(from, to),
        2 => lines.insert(to, lines[from].clone()),
        3 => drop(lines.remove(from)),
        _ => {
            data[digits[first % digits.len()]] = b'0' + (second % 10) as u8;
            return size;
        }
    }
    let text = lines.join(&b'\n');
    let size = text.len().min(max_size);
    data[..size].copy_from_slice(&text[..size]);
    size
});
