//! The hash table of dicts and sets, which remembers the order of insertion.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::LazyLock;

use foldhash::fast::{FoldHasher, RandomState};
use hashbrown::HashTable;
use overprint_yaml::deeper;
use overprint_yaml::meter::MeteredVec;

use super::integer::float_to_int;
use crate::{Budget, Error, Result, Value};

/// Up to this many entries, comparing hashes one by one beats an index.
const SCAN_LIMIT: usize = 8;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

#[derive(Clone, Default)]
pub struct Table {
    /// A removed entry leaves a gap until there are more gaps than entries.
    entries: MeteredVec<Option<Entry>>,
    len: usize,
    /// No entry lies before this place.
    first: usize,
    index: HashTable<usize>,
}

#[derive(Clone)]
struct Entry {
    hash: u64,
    key: Value,
    value: Value,
}

impl Table {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: MeteredVec::with_capacity(capacity), len: 0, first: 0, index: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.entries[self.first..].iter().flatten().map(|entry| (&entry.key, &entry.value))
    }

    /// The first key at or after a place, and the place after it.
    pub(super) fn key_from(&self, place: usize) -> Option<(Value, usize)> {
        (place.max(self.first)..self.entries.len())
            .find_map(|place| Some((self.entries[place].as_ref()?.key.clone(), place + 1)))
    }

    pub fn get(&self, budget: &Budget, key: &Value) -> Result<Option<&Value>> {
        let place = self.find(budget, hash_of(budget, key)?, key)?;
        Ok(place.and_then(|place| self.entries[place].as_ref()).map(|entry| &entry.value))
    }

    /// Gives the value that was replaced.
    pub fn insert(&mut self, budget: &Budget, key: Value, value: Value) -> Result<Option<Value>> {
        let hash = hash_of(budget, &key)?;
        if let Some(place) = self.find(budget, hash, &key)? {
            return Ok(self.entries[place].as_mut().map(|entry| std::mem::replace(&mut entry.value, value)));
        }
        budget.spend(8)?;
        self.entries.push(Some(Entry { hash, key, value }));
        self.len += 1;
        if self.entries.len() > SCAN_LIMIT {
            self.index_from(if self.entries.len() == SCAN_LIMIT + 1 { 0 } else { self.entries.len() - 1 });
        }
        Ok(None)
    }

    pub fn remove(&mut self, budget: &Budget, key: &Value) -> Result<Option<Value>> {
        let hash = hash_of(budget, key)?;
        let Some(place) = self.find(budget, hash, key)? else { return Ok(None) };
        if let Ok(indexed) = self.index.find_entry(hash, |other| *other == place) {
            indexed.remove();
        }
        let removed = self.entries[place].take();
        self.len -= 1;
        self.first += self.entries[self.first..].iter().take_while(|entry| entry.is_none()).count();
        if self.entries.len() > 2 * self.len {
            self.entries.edit(|entries| entries.retain(Option::is_some));
            (self.first, self.index) = (0, HashTable::new());
            self.index_from(0);
        }
        Ok(removed.map(|entry| entry.value))
    }

    fn index_from(&mut self, start: usize) {
        if self.entries.len() <= SCAN_LIMIT {
            return;
        }
        let hash_at = |place: &usize| self.entries[*place].as_ref().map_or(0, |entry| entry.hash);
        for place in (start..self.entries.len()).filter(|place| self.entries[*place].is_some()) {
            self.index.insert_unique(hash_at(&place), place, hash_at);
        }
    }

    #[inline]
    fn find(&self, budget: &Budget, hash: u64, key: &Value) -> Result<Option<usize>> {
        let mut failure = None;
        let mut holds_key = |place: &usize| {
            let candidate = self.entries[*place].as_ref().filter(|entry| entry.hash == hash);
            // A failure stops the search too.
            candidate
                .is_some_and(|entry| entry.key.equals(budget, key).map_err(|error| failure = Some(error)) != Ok(false))
        };
        let place = match self.entries.len() {
            ..=SCAN_LIMIT => (0..self.entries.len()).find(&mut holds_key),
            _ => self.index.find(hash, &mut holds_key).copied(),
        };
        failure.map_or(Ok(place), Err)
    }
}

#[inline]
fn hash_of(budget: &Budget, key: &Value) -> Result<u64> {
    let mut hasher = HASHER.build_hasher();
    feed(budget, key, &mut hasher, 0)?;
    Ok(hasher.finish())
}

#[inline(always)]
fn feed(budget: &Budget, key: &Value, hasher: &mut FoldHasher<'_>, depth: usize) -> Result<()> {
    let Value::Str(text) = key else { return feed_other(budget, key, hasher, depth) };
    budget.scan(text.len()).map(|()| hasher.write(text))
}

fn feed_other(budget: &Budget, key: &Value, hasher: &mut FoldHasher<'_>, depth: usize) -> Result<()> {
    match key {
        Value::Int(number) => hasher.write_i64(*number),
        Value::None => hasher.write_u8(2),
        Value::Bool(flag) => flag.hash(hasher),
        Value::BigInt(number) => {
            budget.spend(number.words())?;
            number.value.hash(hasher);
        }
        // A whole float is the same key as the integer that it equals.
        Value::Float(number) if number.fract() == 0.0 => feed(budget, &float_to_int(*number)?, hasher, depth)?,
        Value::Float(number) => hasher.write_u64(number.to_bits()),
        Value::Tuple(items) => {
            budget.spend(2 * items.len())?;
            budget.check_depth(depth)?;
            hasher.write_usize(items.len());
            deeper(|| items.iter().try_for_each(|item| feed(budget, item, hasher, depth + 1)))?;
        }
        Value::Function(function) => Rc::as_ptr(function).hash(hasher),
        Value::Builtin(builtin) => builtin.name.hash(hasher),
        Value::Method(method) => Rc::as_ptr(method).hash(hasher),
        _ => return Err(Error::new(format!("unhashable type: {}", key.type_name()))),
    }
    Ok(())
}
