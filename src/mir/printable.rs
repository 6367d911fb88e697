//! Text from a file, made safe to show.

use std::fmt::{self, Display, Formatter, Write};

/// Displays text from a file with its control characters escaped, so that it stays on one line
/// and cannot drive a terminal.
pub struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let write =
            |c: char| if c.is_control() { write!(f, "{}", c.escape_debug()) } else { f.write_char(c) };
        self.0.chars().try_for_each(write)
    }
}
