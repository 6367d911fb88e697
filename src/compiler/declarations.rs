//! Finds where a source declares a function, by the look of its lines. The syntax tree has no positions.

use rustc_hash::FxHashMap;

use crate::mir::split_arity;

/// The words that may come before a function's name.
const MODIFIERS: [&str; 7] = ["static", "function", "method", "override", "public", "private", "fn"];

/// Lines count from 1.
#[derive(Default)]
pub struct Declarations {
    boxes: FxHashMap<String, usize>,
    /// By `Box.method`, and by the bare name for the first function that has it.
    functions: FxHashMap<String, usize>,
}

impl Declarations {
    pub fn of(source: &str) -> Self {
        let mut found = Self::default();
        let mut owner = "";
        let mut lines = source.lines().zip(1..).peekable();
        while let Some((line, number)) = lines.next() {
            let code = line.split("//").next().unwrap_or_default();
            let opens_below = lines.peek().is_some_and(|(next, _)| next.trim_start().starts_with('{'));
            let mut pieces = code.split('{').peekable();
            while let Some(piece) = pieces.next() {
                let heading = piece.rsplit('}').next().unwrap_or_default();
                let mut words = heading.split_whitespace().skip_while(|word| MODIFIERS.contains(word));
                let first = words.next().unwrap_or_default();
                if let ("box" | "flow", Some(name)) = (first, words.next()) {
                    owner = identifier(name);
                    found.boxes.entry(owner.to_owned()).or_insert(number);
                } else if heading.contains('(') && (pieces.peek().is_some() || opens_below) {
                    let name = identifier(first);
                    found.functions.entry(format!("{owner}.{name}")).or_insert(number);
                    found.functions.entry(name.to_owned()).or_insert(number);
                }
            }
        }
        found
    }

    /// The line of the function that MIR calls `name`, or of its box if the compiler has added the function.
    pub fn line(&self, name: &str) -> Option<usize> {
        let path = split_arity(name).0;
        // The compiler makes `main` out of `Main.main`.
        let function =
            self.functions.get(if path == "main" { "Main.main" } else { path }).or(self.functions.get(path));
        function.or_else(|| self.boxes.get(path.rsplit_once('.')?.0)).copied()
    }
}

fn identifier(word: &str) -> &str {
    word.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_found_in_its_own_box() {
        let source = "// add(x) { is a comment\n\
                      box A {\n  add(x) { return me.sub(x) }\n  sub(x)\n  {\n  }\n}\n\
                      static box Main { method add(x) { add(1) }\n  main(args) {\n  }\n}\n";
        let declarations = Declarations::of(source);
        for (name, line) in
            [("A.add/1", 3), ("A.sub/1", 4), ("A.toString/0", 2), ("Main.add/1", 8), ("main", 9)]
        {
            assert_eq!(declarations.line(name), Some(line), "{name}");
        }
        assert_eq!(declarations.line("B.add/1"), None);
    }
}
