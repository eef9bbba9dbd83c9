//! What one run may spend.

use std::cell::Cell;

use overprint_yaml::{Excess, Node, measure, meter};

use crate::{Error, ErrorKind, Result};

/// Copying or comparing this many bytes takes about as long as one step of the interpreter.
const BYTES_PER_STEP: usize = 16;
/// Memory is also checked this often, to catch many allocations that are each too small to be reserved.
const STEPS_BETWEEN_MEMORY_CHECKS: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Steps of work. One is about a token of code run, an item visited or 16 bytes copied.
    pub fuel: u64,
    /// Bytes of strings and collections alive at one time.
    pub memory: usize,
    /// Function calls in progress, and levels of nesting in a value.
    pub depth: usize,
    /// Bytes of output, and of any one value that is printed, encoded or placed.
    pub output: usize,
}

impl Limits {
    pub const CLI: Self = Self { fuel: 400_000_000, memory: 768 << 20, depth: 10_000, output: 128 << 20 };
    pub const CONTROLLER: Self = Self { fuel: 20_000_000, memory: 24 << 20, depth: 200, output: 4 << 20 };
}

impl Default for Limits {
    fn default() -> Self {
        Self::CLI
    }
}

#[derive(Debug)]
pub struct Budget {
    limits: Limits,
    /// Fuel that may be spent before the next full check, and the rest.
    ready: Cell<u64>,
    reserve: Cell<u64>,
    memory_baseline: isize,
}

impl Budget {
    /// Starts counting the memory that the current thread holds.
    pub fn new(limits: Limits) -> Self {
        Self { limits, ready: Cell::new(0), reserve: Cell::new(limits.fuel), memory_baseline: meter::live_bytes() }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn fuel_spent(&self) -> u64 {
        self.limits.fuel - self.ready.get() - self.reserve.get()
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Result<()> {
        match self.ready.get().checked_sub(steps as u64) {
            Some(left) => {
                self.ready.set(left);
                Ok(())
            }
            None => self.refuel(steps as u64),
        }
    }

    #[cold]
    fn refuel(&self, steps: u64) -> Result<()> {
        let Some(left) = (self.ready.take() + self.reserve.take()).checked_sub(steps) else {
            let message = format!("the template did more work than its limit of {} steps", self.limits.fuel);
            return Err(Error::of_kind(ErrorKind::OutOfFuel, message).with_help("look for a loop that never ends"));
        };
        self.ready.set(left.min(STEPS_BETWEEN_MEMORY_CHECKS));
        self.reserve.set(left - self.ready.get());
        self.check_memory(0)
    }

    /// Pays for reading bytes that already exist.
    #[inline]
    pub fn scan(&self, bytes: usize) -> Result<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// Pays for bytes that are about to be allocated and filled.
    #[inline]
    pub fn allocate(&self, bytes: usize) -> Result<()> {
        if bytes > 256 {
            self.check_memory(bytes)?;
        }
        self.scan(bytes)
    }

    /// Pays for a vector of `count` items that is about to be built.
    #[inline]
    pub fn allocate_items<T>(&self, count: usize) -> Result<()> {
        self.allocate(count.saturating_mul(size_of::<T>()))
    }

    /// Refuses if this many more bytes, held outside the meter's sight, would not fit.
    #[inline]
    pub fn check_memory(&self, extra: usize) -> Result<()> {
        let held = usize::try_from(meter::live_bytes().wrapping_sub(self.memory_baseline)).unwrap_or(0);
        if held.saturating_add(extra) <= self.limits.memory { Ok(()) } else { Err(self.out_of_memory()) }
    }

    #[inline]
    pub fn check_depth(&self, depth: usize) -> Result<()> {
        if depth <= self.limits.depth { Ok(()) } else { Err(self.too_deep()) }
    }

    #[inline]
    pub fn check_output(&self, bytes: usize) -> Result<()> {
        if bytes <= self.limits.output { Ok(()) } else { Err(self.too_large()) }
    }

    /// Pays for a walk over a whole tree, which may be far larger than the memory that it takes. Gives its size.
    pub fn admit(&self, node: &Node) -> Result<usize> {
        match measure(node, self.limits.output, self.limits.depth) {
            Ok(size) => self.spend(size / 4).map(|()| size),
            Err(Excess::Size) => Err(self.too_large()),
            Err(Excess::Depth) => Err(self.too_deep()),
        }
    }

    #[cold]
    fn out_of_memory(&self) -> Error {
        exceeded(format!("the template needs more memory than its limit of {}", mebibytes(self.limits.memory)))
    }

    #[cold]
    fn too_deep(&self) -> Error {
        exceeded(format!("a value is nested deeper than the limit of {} levels", self.limits.depth))
            .with_help("look for a list or dict that contains itself")
    }

    #[cold]
    fn too_large(&self) -> Error {
        exceeded(format!("the output is larger than its limit of {}", mebibytes(self.limits.output)))
    }
}

pub(crate) fn exceeded(message: String) -> Error {
    Error::of_kind(ErrorKind::LimitExceeded, message)
}

fn mebibytes(bytes: usize) -> String {
    if bytes.is_multiple_of(1 << 20) { format!("{} MiB", bytes >> 20) } else { format!("{bytes} bytes") }
}
