//! Bytes as assembly.

pub fn directive(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' ' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!(".ascii \"{}\"\n", bytes.iter().map(escape).collect::<String>())
}
