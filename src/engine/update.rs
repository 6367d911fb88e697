//! Makes the next snapshot of a document from the last one, redoing only what the edits changed.

use std::borrow::Cow;

use ropey::Rope;

use super::driver::Slot;
use super::edit::Edit;
use super::entry::FunctionEntry;
use super::relocate::{Place, relocate};
use super::snapshot::Snapshot;
use super::unit::Mode;
use crate::diagnostic::Diagnostic;
use crate::mir::Function;
use crate::read::json::Parser;
use crate::read::{
    ReadFunction, ReadModule, Syntax, order_objects_as_handles, read_function_text, read_module, uses_handles,
};

/// Why a function could not be reread by itself.
enum Unread {
    /// A syntax error that no text after the function can mend.
    Broken(Box<Diagnostic>),
    /// Only the whole file can tell. The edit may have split the function in two, for instance.
    Undecided,
}

impl Snapshot {
    /// The snapshot for `text`, which `edits` made out of this one's.
    pub(super) fn edited(&self, text: Rope, edits: &[Edit], mode: Mode) -> Self {
        // Only the whole of a dump tells where its strings end. It is a tenth of the size of its JSON.
        if self.root.syntax != Syntax::Json {
            let read = read_module(&Cow::from(&text));
            return Self::new(text, self.followed_by_module(read, mode));
        }
        let place = |entry: &FunctionEntry| Place { span: entry.span, is_stale: entry.is_stale };
        let mut places: Vec<_> = self.functions.iter().map(place).collect();
        let mut is_root_sound = self.is_root_sound;
        for edit in edits {
            is_root_sound &= places.iter().any(|place| edit.is_inside(place.span));
            for place in &mut places {
                place.is_stale |= edit.touches(place.span);
                place.span = edit.moved(place.span);
            }
        }
        let (mut slots, first_failure) = self.slots_at(&text, &places);
        let has_unread = first_failure.is_some();
        let faults = match first_failure {
            None if is_root_sound => Vec::new(),
            Some(Unread::Broken(fault)) if is_root_sound => vec![*fault],
            _ => match read_module(&Cow::from(&text)) {
                read if read.is_unparsed() => read.faults,
                read => return Self::new(text, self.followed_by_module(read, mode)),
            },
        };
        if has_unread && relocate(self, &text, &mut places, is_root_sound) {
            // What was typed may now lie between functions.
            is_root_sound = false;
            (slots, _) = self.slots_at(&text, &places);
        }
        let module = self.followed_by(ReadModule { faults, ..self.root.clone() }, slots, mode);
        let mut next = Self::new(text, module);
        next.is_root_sound = is_root_sound;
        next
    }

    /// The functions at their new places, with the stale ones reread, and the first failure to do that.
    fn slots_at(&self, text: &Rope, places: &[Place]) -> (Vec<Slot>, Option<Unread>) {
        let mut first_failure = None;
        let slot = |(entry, &Place { span, is_stale }): (&FunctionEntry, &Place)| {
            let entry = FunctionEntry { span, is_stale, ..entry.clone() };
            match is_stale.then(|| self.reread(text, &entry)) {
                Some(Ok(read)) => Slot::read(read),
                Some(Err(failure)) => {
                    first_failure.get_or_insert(failure);
                    Slot::Kept(entry)
                }
                None => Slot::Kept(entry),
            }
        };
        let slots = self.functions.iter().zip(places).map(slot).collect();
        (slots, first_failure)
    }

    fn reread(&self, text: &Rope, entry: &FunctionEntry) -> Result<ReadFunction, Unread> {
        let text = Cow::from(text.byte_slice(entry.span.range()));
        let old = entry.function();
        match read_function_text(&text, entry.span.start, &old.name.node) {
            // Without its `name`, a function is named by its place in the module.
            Ok(read) if has_own_name(old) && !has_own_name(&read.function) => Err(Unread::Undecided),
            // That changes the comparisons of every function.
            Ok(read) if uses_handles(old) != uses_handles(&read.function) => Err(Unread::Undecided),
            Ok(mut read) => {
                if self.root.uses_handles {
                    order_objects_as_handles(&mut read.function);
                }
                self.root.record_entry(&mut read);
                Ok(read)
            }
            Err(fault) => match Parser::new(&text).skip() {
                Err(error) if error.offset + 1 < text.len() => {
                    Err(Unread::Broken(Box::new(fault.shifted(entry.span.start))))
                }
                _ => Err(Unread::Undecided),
            },
        }
    }
}

/// A function without a `name` has its opening brace as the span of its name.
fn has_own_name(function: &Function) -> bool {
    function.name.span.start > 0
}
