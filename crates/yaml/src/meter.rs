//! Counts the heap bytes that texts and collections hold on the current thread.
//!
//! A render runs on one thread, so the difference between two readings is what that render keeps alive.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

/// What one collection costs besides its items: the box that shares it, and the allocator's rounding.
const COLLECTION_OVERHEAD: usize = 80;

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

/// Bytes acquired minus bytes released on this thread. Only differences have a meaning.
#[inline]
pub fn live_bytes() -> isize {
    LIVE_BYTES.get()
}

#[inline]
pub(crate) fn acquire(bytes: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get().wrapping_add_unsigned(bytes));
}

#[inline]
pub(crate) fn release(bytes: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get().wrapping_sub_unsigned(bytes));
}

/// Counts memory held by a type that the meter cannot see into, for as long as the charge lives.
#[derive(Debug)]
pub struct Charge(usize);

impl Charge {
    pub fn new(bytes: usize) -> Self {
        acquire(bytes);
        Self(bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        release(self.0);
    }
}

/// A vector whose capacity is metered, and which can be dropped however deeply it nests.
#[derive(Debug, PartialEq)]
pub struct MeteredVec<T>(Vec<T>);

impl<T> MeteredVec<T> {
    pub fn new() -> Self {
        Vec::new().into()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Vec::with_capacity(capacity).into()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.0.len() == self.0.capacity() {
            self.edit(|items| items.reserve(1));
        }
        self.0.push(item);
    }

    /// Gives access to the whole `Vec` API, and meters any change of capacity.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        release(self.footprint());
        let result = change(&mut self.0);
        acquire(self.footprint());
        result
    }

    pub fn into_vec(mut self) -> Vec<T> {
        self.edit(std::mem::take)
    }

    #[inline]
    fn footprint(&self) -> usize {
        self.0.capacity() * size_of::<T>() + COLLECTION_OVERHEAD
    }
}

impl<T> From<Vec<T>> for MeteredVec<T> {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        let metered = Self(items);
        acquire(metered.footprint());
        metered
    }
}

impl<T> FromIterator<T> for MeteredVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> Default for MeteredVec<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Clone for MeteredVec<T> {
    fn clone(&self) -> Self {
        self.0.clone().into()
    }
}

impl<T> Deref for MeteredVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for MeteredVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Drop for MeteredVec<T> {
    fn drop(&mut self) {
        release(self.footprint());
        if !self.0.is_empty() {
            stacker::maybe_grow(32 << 10, 1 << 20, || self.0.clear());
        }
    }
}
