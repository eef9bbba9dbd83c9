//! Counts the heap bytes that texts and collections hold on the current thread.
//!
//! A render runs on one thread, so the difference between two readings is what that render keeps alive.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::{Deref, DerefMut};

/// What one collection costs besides its items: the box that shares it, and the allocator's rounding.
const COLLECTION_OVERHEAD: usize = 80;

/// Vectors that are nested deeper than this are dropped later, by the outermost one, to bound the stack.
const MAX_DROP_DEPTH: u32 = 32;

thread_local! {
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_LEFT_TO_DROP: Cell<bool> = const { Cell::new(false) };
    static LEFT_TO_DROP: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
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
pub struct MeteredVec<T: 'static>(Vec<T>);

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
    #[inline]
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
        let depth = DROP_DEPTH.get();
        if depth >= MAX_DROP_DEPTH {
            return drop_later(Box::new(std::mem::take(&mut self.0)));
        }
        DROP_DEPTH.set(depth + 1);
        self.0.clear();
        if depth == 0 && HAS_LEFT_TO_DROP.get() {
            drop_what_is_left();
        }
        DROP_DEPTH.set(depth);
    }
}

#[cold]
fn drop_later(items: Box<dyn Any>) {
    HAS_LEFT_TO_DROP.set(true);
    let _ = LEFT_TO_DROP.try_with(|left| left.borrow_mut().push(items));
}

#[cold]
fn drop_what_is_left() {
    while let Ok(Some(items)) = LEFT_TO_DROP.try_with(|left| left.borrow_mut().pop()) {
        drop(items);
    }
    HAS_LEFT_TO_DROP.set(false);
}
