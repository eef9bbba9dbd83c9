//! Bounds on the time and memory that a run may take.

use std::cell::Cell;

use crate::embedded::Format;
use crate::error::Problem;

/// How deeply a copied value or an embedded document may nest, and how many parts a path may have.
pub(crate) const MAX_DEPTH: usize = 128;

/// What one [`Run`](crate::Run) may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Units of work: about one for each node visited and each byte matched or parsed, and 16 for each value parsed.
    pub work: u64,
    /// Bytes that all writes together may add.
    pub written_bytes: usize,
    /// The size of one embedded document.
    pub embedded_bytes: usize,
    /// The values in one embedded document, as estimated from its punctuation. Parsing takes up to a kilobyte for each.
    pub embedded_values: usize,
}

impl Limits {
    /// For objects bound for an API server, which stores none above 1.5 MiB.
    pub const CONTROLLER: Self =
        Self { work: 32_000_000, written_bytes: 16 << 20, embedded_bytes: 2 << 20, embedded_values: 100_000 };
    pub const CLI: Self =
        Self { work: 4_000_000_000, written_bytes: 1 << 30, embedded_bytes: 64 << 20, embedded_values: 2_000_000 };
}

pub(crate) struct Budget {
    limits: Limits,
    work: Cell<u64>,
    written: Cell<usize>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, work: Cell::new(0), written: Cell::new(0) }
    }

    pub fn work(&self, units: usize) -> Result<(), Problem> {
        self.work.set(self.work.get().saturating_add(units as u64));
        if self.work.get() > self.limits.work { Err(Problem::TooMuchWork(self.limits.work)) } else { Ok(()) }
    }

    /// Charges for bytes that are about to be written.
    pub fn write(&self, bytes: usize) -> Result<(), Problem> {
        self.written.set(self.written.get().saturating_add(bytes));
        let limit = self.limits.written_bytes;
        if self.written.get() > limit { Err(Problem::TooMuchWritten(limit >> 20)) } else { Ok(()) }
    }

    /// Charges for an embedded document that is about to be parsed.
    pub fn parse(&self, text: &str, format: Format) -> Result<(), Problem> {
        if text.len() > self.limits.embedded_bytes {
            return Err(Problem::TextTooLarge(self.limits.embedded_bytes >> 20));
        }
        let values = format.most_values(text);
        if values > self.limits.embedded_values {
            return Err(Problem::TooManyValues(self.limits.embedded_values));
        }
        self.work(text.len() + 16 * values)
    }
}
