//! Places in the files of a source program.

use crate::mir::Span;

/// One file of a source program: its position in the order in which the compiler merges them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct FileId(pub u32);

/// Bytes of a source file, counted from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileSpan {
    pub file: FileId,
    pub span: Span,
}

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn at(self, span: Span) -> FileSpan {
        FileSpan { file: self, span }
    }
}
