//! The two spellings of a type: `Box("A")` after a value, and `box<A>` in a signature.

use super::line::Line;
use crate::mir::{Kinds, Spanned, TypeHint};
use crate::read::metadata::box_hint;
use crate::read::spelling::{self, TYPES};

/// Takes a type, and gives the name that JSON has for it.
pub fn name<'a>(line: &mut Line<'a>) -> Spanned<&'a str> {
    let written = line.take_while(|c| !c.is_whitespace() && c != '=');
    let node = match class(written.node) {
        Some(class) => class,
        None => written.node.split(['(', '<']).next().unwrap_or_default(),
    };
    Spanned { node, ..written }
}

/// Takes a type. As in JSON, only plain types and boxes say anything.
pub fn hint(line: &mut Line<'_>) -> Spanned<TypeHint> {
    let written = line.take_while(|c| !c.is_whitespace() && c != '=');
    let plain = || TypeHint::of(spelling::lookup(written.node, &TYPES[..5]).unwrap_or(Kinds::ANY));
    Spanned { node: class(written.node).map_or_else(plain, box_hint), span: written.span }
}

fn class(written: &str) -> Option<&str> {
    let between = |start, end| written.strip_prefix(start)?.strip_suffix(end);
    between("Box(\"", "\")").or_else(|| between("box<", ">"))
}
