//! The C headers that come from Rust's own definitions.

use crate::kinds::Kinds;

pub fn kinds_header() -> String {
    let names: Vec<String> = Kinds::ANY.each().map(|kind| kind.to_string()).collect();
    let constants: Vec<_> =
        names.iter().map(|name| format!("KIND_{}", name.to_uppercase().replace(' ', "_"))).collect();
    format!(
        "typedef enum {{ {} }} Kind;\n#define KIND_NAMES {{ \"{}\" }}\n",
        constants.join(", "),
        names.join("\", \"")
    )
}

/// The planes between these hold only ideographs, and those after them are private.
fn characters() -> impl Iterator<Item = char> {
    ('\0'..='\u{20000}').chain('\u{E0000}'..='\u{E1000}')
}

pub fn unicode_header() -> String {
    // Rust does not export these two properties, but its rule for a final sigma shows them.
    let ends_word = |before: String| (before + "Σ").to_lowercase().ends_with('ς');
    [
        mapping("TO_UPPER", char::to_uppercase),
        mapping("TO_LOWER", char::to_lowercase),
        set("WHITE_SPACE", char::is_whitespace),
        set("CASED", |c| ends_word(c.into())),
        set("CASE_IGNORABLE", |c| ends_word(format!("A{c}")) && !ends_word(c.into())),
    ]
    .concat()
}

fn mapping<I: Iterator<Item = char>>(name: &str, map: fn(char) -> I) -> String {
    let row = |c: char| {
        let mapped: Vec<_> = map(c).map(|to| u32::from(to).to_string()).collect();
        format!("{{{}, {{{}}}}},\n", u32::from(c), mapped.join(", "))
    };
    let rows: String = characters().filter(|&c| map(c).ne([c])).map(row).collect();
    format!("static const Mapping {name}[] = {{\n{rows}}};\n")
}

fn set(name: &str, contains: impl Fn(char) -> bool) -> String {
    let mut is_inside = false;
    let edges = characters().filter(|&c| {
        let was_inside = std::mem::replace(&mut is_inside, contains(c));
        was_inside != is_inside
    });
    let edges: String = edges.map(|c| format!("{},\n", u32::from(c))).collect();
    format!("static const uint32_t {name}[] = {{\n{edges}}};\n")
}
