//! Finds functions in the text of a module's IR or assembly.

/// The lines that define `symbol`.
pub fn function_text<'a>(text: &'a str, symbol: &str) -> Option<&'a str> {
    let mut offset = 0;
    let mut start = None;
    for line in text.split_inclusive('\n') {
        start = start.or_else(|| (symbol_defined_by(line)? == symbol).then_some(offset));
        offset += line.len();
        if let Some(start) = start.filter(|_| ends_function(line)) {
            return Some(&text[start..offset]);
        }
    }
    None
}

pub fn ends_function(line: &str) -> bool {
    line.trim_end() == "}" || line.starts_with(".Lfunc_end")
}

/// The symbol whose code starts at this line: `define ... @name(` in IR, `name: # @name` in assembly.
pub fn symbol_defined_by(line: &str) -> Option<String> {
    if let Some(definition) = line.strip_prefix("define ") {
        return ir_name(definition.split_once('@')?.1);
    }
    // The comment, which an IR label lacks, spells the name as the IR does: with no quote inside.
    let line = line.trim_end();
    let start = line.strip_suffix('"').map_or_else(|| Some(line.rfind('@')? + 1), |open| open.rfind('"'))?;
    let label = line[..start].strip_suffix(" @")?.trim_end_matches(['#', '/']).trim_end();
    label.ends_with(':').then(|| ir_name(&line[start..]))?
}

/// Reads a name that LLVM has printed, plain or between quotes with `\XX` escapes.
fn ir_name(text: &str) -> Option<String> {
    let Some(quoted) = text.strip_prefix('"') else {
        return text.split('(').next().map(str::to_owned);
    };
    let mut rest = quoted.split_once('"')?.0;
    let mut bytes = Vec::new();
    while let Some((before, escape)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let (byte, length) = match escape.starts_with('\\') {
            true => (b'\\', 1),
            false => (u8::from_str_radix(escape.get(..2)?, 16).ok()?, 2),
        };
        bytes.push(byte);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok()
}
