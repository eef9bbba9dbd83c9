//! An ordered map whose look-ups stay quick at any size.

use std::hash::{BuildHasher, Hash};
use std::ops::Deref;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::meter::MeteredVec;
use crate::{Item, Node};

/// Up to this many entries, a scan beats hashing.
const SCAN_LIMIT: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: Node,
    pub item: Item,
}

/// Entries in the order written. It dereferences to a slice of them.
#[derive(Debug, Default)]
pub struct Map {
    entries: MeteredVec<Entry>,
    index: OnceLock<Box<Index>>,
}

#[derive(Debug, Default)]
struct Index {
    places: HashTable<usize>,
    hasher: RandomState,
}

impl Index {
    fn add(&mut self, entries: &[Entry], place: usize) {
        let hash = |place: &usize| self.hasher.hash_one(&entries[*place].key);
        let same_key = |other: &usize| entries[*other].key == entries[place].key;
        self.places.entry(hash(&place), same_key, hash).or_insert(place);
    }
}

impl Map {
    pub fn with_capacity(capacity: usize) -> Self {
        Vec::with_capacity(capacity).into()
    }

    /// The place of the first entry with this key.
    #[inline]
    pub fn position(&self, key: &Node) -> Option<usize> {
        self.search(key, |candidate| candidate == key)
    }

    /// The place of the first entry with this string key.
    #[inline]
    pub fn position_of(&self, key: &[u8]) -> Option<usize> {
        self.search(key, |candidate| matches!(candidate, Node::Str(text) if text.as_bytes() == key))
    }

    #[inline]
    fn search<K: Hash + ?Sized>(&self, key: &K, is_key: impl Fn(&Node) -> bool) -> Option<usize> {
        if self.entries.len() <= SCAN_LIMIT {
            return self.entries.iter().position(|entry| is_key(&entry.key));
        }
        let index = self.index.get_or_init(|| {
            let mut index = Box::<Index>::default();
            (0..self.entries.len()).for_each(|place| index.add(&self.entries, place));
            index
        });
        index.places.find(index.hasher.hash_one(key), |place| is_key(&self.entries[*place].key)).copied()
    }

    /// The places of the first entry to repeat an earlier key, and of that earlier one.
    pub fn first_repeat(&self) -> Option<(usize, usize)> {
        self.iter().enumerate().skip(1).find_map(|(place, entry)| {
            self.position(&entry.key).filter(|first| *first < place).map(|first| (place, first))
        })
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        Some(&self.entries[self.position_of(key.as_bytes())?].item.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let place = self.position_of(key.as_bytes())?;
        Some(&mut self.entries[place].item.value)
    }

    /// The item at a place that `position` gave.
    pub fn item_mut(&mut self, place: usize) -> &mut Item {
        &mut self.entries[place].item
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = (&Node, &mut Item)> {
        self.entries.iter_mut().map(|entry| (&entry.key, &mut entry.item))
    }

    /// Sets the value under a key, which keeps its place or else goes last.
    pub fn insert(&mut self, key: impl Into<Node>, value: impl Into<Node>) {
        self.set(key.into(), value.into().into());
    }

    /// As `insert`, with a position.
    pub fn set(&mut self, key: Node, item: Item) {
        match self.position(&key) {
            Some(place) => self.entries[place].item = item,
            None => self.push(key, item),
        }
    }

    /// Appends an entry without looking for its key.
    #[inline]
    pub fn push(&mut self, key: Node, item: Item) {
        self.entries.push(Entry { key, item });
        if let Some(index) = self.index.get_mut() {
            index.add(&self.entries, self.entries.len() - 1);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let place = self.position_of(key.as_bytes())?;
        Some(self.edit(|entries| entries.remove(place)).item.value)
    }

    /// Gives access to the entries as a `Vec`, for removing and reordering.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<Entry>) -> R) -> R {
        self.index.take();
        self.entries.edit(change)
    }
}

impl From<Vec<Entry>> for Map {
    fn from(entries: Vec<Entry>) -> Self {
        Self { entries: entries.into(), index: OnceLock::new() }
    }
}

impl Clone for Map {
    fn clone(&self) -> Self {
        self.entries.to_vec().into()
    }
}

impl Deref for Map {
    type Target = [Entry];

    #[inline]
    fn deref(&self) -> &[Entry] {
        &self.entries
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        let in_other = |entry: &Entry| other.position(&entry.key).is_some_and(|place| other[place].item == entry.item);
        self.len() == other.len() && self.iter().all(in_other)
    }
}
