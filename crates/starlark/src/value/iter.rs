//! Iteration.

use std::cell::Cell;

use crate::{Budget, Error, Result, Value};

#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub(crate) start: i64,
    pub(crate) stop: i64,
    pub(crate) step: i64,
    pub(crate) len: usize,
}

impl Range {
    /// `step` is not zero.
    pub(crate) fn new(start: i64, stop: i64, step: i64) -> Self {
        let is_empty = if step > 0 { start >= stop } else { start <= stop };
        let len = if is_empty { 0 } else { start.abs_diff(stop).div_ceil(step.unsigned_abs()) as usize };
        Self { start, stop, step, len }
    }

    #[inline]
    pub(crate) fn at(&self, place: i64) -> i64 {
        self.start.wrapping_add(place.wrapping_mul(self.step))
    }

    pub(crate) fn holds(&self, number: i64) -> bool {
        let (offset, step) = (i128::from(number) - i128::from(self.start), i128::from(self.step));
        offset % step == 0 && (0..self.len as i128).contains(&(offset / step))
    }
}

/// The items of a value. A list or dict cannot change while one of these is alive.
pub struct Iter {
    source: Value,
    place: usize,
    remaining: usize,
}

impl Iter {
    #[inline(always)]
    fn stored_at(&mut self, place: usize) -> Option<Value> {
        match &self.source {
            Value::List(list) => list.borrow().get(place).cloned(),
            Value::Tuple(items) => items.get(place).cloned(),
            Value::Struct(fields) => fields.key_at(place),
            Value::Dict(dict) | Value::Set(dict) => {
                let (key, after) = dict.borrow().key_from(place)?;
                self.place = after;
                Some(key)
            }
            _ => None,
        }
    }

    fn lock(&self) -> Option<&Cell<u32>> {
        match &self.source {
            Value::List(list) => Some(&list.iterators),
            Value::Dict(dict) | Value::Set(dict) => Some(&dict.iterators),
            _ => None,
        }
    }
}

impl Iterator for Iter {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        self.remaining = self.remaining.checked_sub(1)?;
        let place = self.place;
        self.place += 1;
        match &self.source {
            Value::Range(range) => Some(Value::Int(range.at(place as i64))),
            _ => self.stored_at(place),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Iter {}

impl Drop for Iter {
    fn drop(&mut self) {
        if let Some(lock) = self.lock() {
            lock.set(lock.get() - 1);
        }
    }
}

impl Value {
    pub fn is_iterable(&self) -> bool {
        match self {
            Self::List(_) | Self::Tuple(_) | Self::Dict(_) | Self::Set(_) | Self::Range(_) | Self::Struct(_) => true,
            Self::Object(object) => object.is_iterable(),
            _ => false,
        }
    }

    /// Starts an iteration. The caller pays for each item that it takes.
    pub fn iter(&self, budget: &Budget) -> Result<Iter> {
        if !self.is_iterable() {
            let error = Error::new(format!("{} value is not iterable", self.type_name()));
            return Err(match self {
                Self::Str(_) => error.with_help("use `.split(...)`, `.codepoints()` or `.elems()`"),
                _ => error,
            });
        }
        let source = match self {
            Self::Object(object) => Self::tuple(object.clone().items(budget)?),
            _ => self.clone(),
        };
        let iter = Iter { remaining: source.length().unwrap_or(0), source, place: 0 };
        if let Some(lock) = iter.lock() {
            lock.set(lock.get() + 1);
        }
        Ok(iter)
    }

    /// All items of an iterable, paid for.
    pub fn to_vec(&self, budget: &Budget) -> Result<Vec<Self>> {
        let items = self.iter(budget)?;
        budget.allocate_items::<Self>(items.len())?;
        budget.spend(items.len())?;
        Ok(items.collect())
    }

    /// The keys and values of a mapping, paid for.
    pub fn entries(&self, budget: &Budget) -> Result<Option<Vec<(Self, Self)>>> {
        budget.allocate_items::<[Self; 3]>(self.length().unwrap_or(0).min(u32::MAX as usize))?;
        match self {
            Self::Dict(dict) => {
                Ok(Some(dict.borrow().iter().map(|(key, value)| (key.clone(), value.clone())).collect()))
            }
            Self::Struct(fields) => {
                let entry = |place| Ok((fields.key_at(place).unwrap_or_default(), fields.value_at(budget, place)?));
                (0..fields.len()).map(entry).collect::<Result<_>>().map(Some)
            }
            Self::Object(object) => object.clone().entries(budget),
            _ => Ok(None),
        }
    }
}
