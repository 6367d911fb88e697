//! The versions of an open document. Making one is cheap; its snapshot is computed on demand.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use ropey::Rope;

use super::discover::Claim;
use super::edit::Edit;
use super::module::CheckedModule;
use super::snapshot::Snapshot;
use super::unit::Mode;
use crate::sync::lock;

pub struct Revision {
    text: Rope,
    mode: Mode,
    claim: Claim,
    /// Taken by whoever computes the snapshot, so that old revisions are freed.
    history: Mutex<Option<History>>,
    snapshot: OnceLock<Option<Arc<Snapshot>>>,
}

#[derive(Clone, Default)]
struct History {
    /// The last revision whose snapshot somebody asked for.
    base: Option<Arc<Revision>>,
    edits: Vec<Edit>,
}

/// The next revision, while it is being edited.
pub struct Draft {
    text: Rope,
    claim: Claim,
    history: History,
}

impl Draft {
    pub fn new(text: &str, claim: Claim) -> Self {
        Self::of(Rope::from_str(text), claim)
    }

    pub fn of(text: Rope, claim: Claim) -> Self {
        Self { text, claim, history: History::default() }
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    /// Replaces a range of bytes, which must begin and end between characters.
    pub fn replace(&mut self, range: Range<usize>, replacement: &str) {
        self.history.edits.extend(Edit::apply(&mut self.text, range, replacement));
    }

    pub fn finish(self, mode: Mode) -> Arc<Revision> {
        let Self { text, claim, history } = self;
        let history = Mutex::new(Some(history));
        Arc::new(Revision { text, mode, claim, history, snapshot: OnceLock::new() })
    }
}

impl Revision {
    /// One that has been checked already.
    pub fn of(snapshot: Snapshot) -> Arc<Self> {
        let (text, mode, history) = (snapshot.text.clone(), snapshot.mode, Mutex::default());
        Arc::new(Self { text, mode, claim: Claim::Named, history, snapshot: Some(Arc::new(snapshot)).into() })
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    /// Starts the next revision. If nobody has asked for this one's snapshot, it is passed over.
    pub fn draft(self: &Arc<Self>) -> Draft {
        let unused = lock(&self.history).clone();
        let history = unused.unwrap_or_else(|| History { base: Some(Arc::clone(self)), edits: Vec::new() });
        Draft { text: self.text.clone(), claim: self.claim, history }
    }

    /// Reads and checks the text, once. It gives nothing until the document has been seen to be MIR.
    pub fn snapshot(&self) -> Option<&Arc<Snapshot>> {
        self.snapshot.get_or_init(|| self.compute().map(Arc::new)).as_ref()
    }

    fn compute(&self) -> Option<Snapshot> {
        // After a panic the history is gone, so the next attempt starts afresh.
        let History { base, edits } = lock(&self.history).take().unwrap_or_default();
        let base = base.as_ref().and_then(|base| base.snapshot_if_computable());
        if let Some(base) = base {
            return Some(base.edited(self.text.clone(), &edits, self.mode));
        }
        let read = self.claim.read(&Cow::from(&self.text))?;
        Some(Snapshot::new(self.text.clone(), CheckedModule::new(read, self.mode)))
    }

    /// A text that makes us panic must not spoil the revisions that follow it.
    fn snapshot_if_computable(&self) -> Option<&Arc<Snapshot>> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.snapshot())).ok()?
    }
}
