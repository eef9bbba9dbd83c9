//! Where a node was written.

/// A file, as numbered by whoever reads it. The default stands for no file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A place in a file. Lines and columns count from 1; the default position is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
}

impl Pos {
    pub fn is_known(self) -> bool {
        self.line != 0
    }

    /// This position, or `fallback` if it is unknown.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        if self.is_known() { self } else { fallback }
    }
}
