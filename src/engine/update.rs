//! Makes the next snapshot of a document from the last one, redoing only what the edits changed.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use ropey::Rope;
use rustc_hash::FxHashMap;

use super::edit::Edit;
use super::entry::{CacheKey, Compiled};
use super::relocate::{Place, relocate};
use super::{FunctionEntry, Mode, Snapshot, Unit};
use crate::analysis::{Analysis, ModuleIndex, Signature, Targets};
use crate::check::Verified;
use crate::diagnostic::Diagnostic;
use crate::mir::Function;
use crate::read::json::Parser;
use crate::read::{ReadFunction, ReadModule, read_function_text, read_module};

/// A function of the next snapshot, before it is checked.
enum Slot {
    Kept(FunctionEntry),
    Read(ReadFunction, Arc<Signature>),
}

/// Why a function could not be reread by itself.
enum Unread {
    /// A syntax error that no text after the function can mend.
    Broken(Box<Diagnostic>),
    /// Only the whole file can tell. The edit may have split the function in two, for instance.
    Undecided,
}

impl Snapshot {
    /// Checks `read`, which is what the reader made of `text`.
    pub fn new(text: Rope, read: ReadModule, mode: Mode) -> Self {
        let (index, root) = Default::default();
        Self { text: text.clone(), index, functions: Vec::new(), mode, root, is_root_sound: false }
            .followed_by_module(text, read, mode)
    }

    /// The snapshot for `text`, which `edits` made out of this one's.
    pub(super) fn edited(&self, text: Rope, edits: &[Edit], mode: Mode) -> Self {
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
                read => return self.followed_by_module(text, read, mode),
            },
        };
        if has_unread && relocate(self, &text, &mut places, is_root_sound) {
            // What was typed may now lie between functions.
            is_root_sound = false;
            (slots, _) = self.slots_at(&text, &places);
        }
        self.followed_by(text, ReadModule { faults, ..self.root.clone() }, is_root_sound, slots, mode)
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
            Ok(mut read) => {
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

    fn followed_by_module(&self, text: Rope, mut read: ReadModule, mode: Mode) -> Self {
        let slot = |read: ReadFunction| match self.function_named(&read.function.name.node) {
            Some(old) if *old.function() == read.function && *old.faults == *read.faults => {
                Slot::Kept(FunctionEntry { span: read.span, is_stale: false, ..old.clone() })
            }
            _ => Slot::read(read),
        };
        let slots = std::mem::take(&mut read.functions).into_par_iter().map(slot).collect();
        let is_root_sound = read.faults.is_empty();
        self.followed_by(text, read, is_root_sound, slots, mode)
    }

    fn followed_by(
        &self,
        text: Rope,
        root: ReadModule,
        is_root_sound: bool,
        slots: Vec<Slot>,
        mode: Mode,
    ) -> Self {
        let signatures = slots.iter().map(Slot::signature);
        let is_same_index = root.declarations == self.index.declarations
            && signatures.clone().eq(self.functions.iter().map(|entry| &entry.signature));
        let index = match is_same_index {
            true => Arc::clone(&self.index),
            false => Arc::new(ModuleIndex::new(signatures.cloned(), Arc::clone(&root.declarations))),
        };
        // A repair may make lookups of its own, so only a valid function's targets tell the whole story.
        let finds_the_same = |valid: Verified<'_>| {
            let Analysis { function, defs, targets, .. } = valid.analysis();
            *targets == Targets::new(function, defs, &index)
        };
        let holds = |entry: &FunctionEntry| {
            mode == self.mode && (is_same_index || entry.unit.written.verified().is_some_and(finds_the_same))
        };
        let check = |function: &Arc<Function>| {
            let unit = Unit::new(Arc::clone(function), &index, mode);
            let compiled = Compiled::new(CacheKey::of(&unit, mode));
            (Arc::new(unit), compiled)
        };
        let entry = |slot| match slot {
            Slot::Kept(entry) if holds(&entry) => entry,
            Slot::Kept(entry) => {
                let (unit, compiled) = check(entry.function());
                FunctionEntry { unit, compiled, ..entry }
            }
            Slot::Read(ReadFunction { span, function, faults }, signature) => {
                let (unit, compiled) = check(&function);
                FunctionEntry { span, unit, is_stale: false, faults: faults.into(), signature, compiled }
            }
        };
        // Waking other threads would cost more than the usual edit, which is to one function.
        let read_count = slots.iter().filter(|slot| matches!(slot, Slot::Read(..))).count();
        let mut functions: Vec<_> = match is_same_index && mode == self.mode && read_count <= 1 {
            true => slots.into_iter().map(entry).collect(),
            false => slots.into_par_iter().map(entry).collect(),
        };
        self.share_compiled(&mut functions);
        Self { text, index, functions, mode, root, is_root_sound }
    }

    /// Gives each function what was compiled under its key, if this snapshot has it.
    fn share_compiled(&self, functions: &mut [FunctionEntry]) {
        let cache: FxHashMap<_, _> = self.functions.iter().map(|entry| (entry.compiled.key, entry)).collect();
        for entry in functions {
            if let Some(twin) = cache.get(&entry.compiled.key) {
                entry.share_results_of(twin);
            }
        }
    }
}

impl Slot {
    fn read(read: ReadFunction) -> Self {
        let signature = Arc::new(Signature::of(&read.function));
        Slot::Read(read, signature)
    }

    fn signature(&self) -> &Arc<Signature> {
        match self {
            Slot::Kept(FunctionEntry { signature, .. }) | Slot::Read(_, signature) => signature,
        }
    }
}

/// A function without a `name` has its opening brace as the span of its name.
fn has_own_name(function: &Function) -> bool {
    function.name.span.start > 0
}
