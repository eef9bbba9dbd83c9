//! The node tree. Collections are shared and copied on write, so a clone costs the same at any size.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::sync::Arc;

use crate::meter::MeteredVec;
use crate::{Map, Pos, Text, deeper};

/// A YAML value. Equality is that of the data: positions and the order of map keys do not count.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Node {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// An integer above `i64::MAX`.
    UInt(u64),
    Float(f64),
    Str(Text),
    Map(Arc<Map>),
    Seq(Arc<Seq>),
}

pub type Seq = MeteredVec<Item>;

/// A document, a sequence item or the value side of a map entry: a node, and where it came from.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub value: Node,
    /// The key of a map entry, the dash of a sequence item, or the start of a document.
    pub pos: Pos,
    /// A handle to whatever the tree's builder records about this item, such as its annotations.
    pub note: Option<NonZeroU32>,
}

impl Item {
    pub fn new(value: Node, pos: Pos) -> Self {
        Self { value, pos, note: None }
    }

    /// The line on which its last descendant starts. What an alias copied from further up does not count.
    pub fn last_line(&self) -> u32 {
        let mut last = self;
        while let Some(child) = last.value.children().rfind(|child| child.pos >= last.pos) {
            last = child;
        }
        last.pos.line
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        if self.value.is_collection() { deeper(|| self.value == other.value) } else { self.value == other.value }
    }
}

impl From<Node> for Item {
    fn from(value: Node) -> Self {
        Self::new(value, Pos::default())
    }
}

impl Node {
    /// A map with no positions. A repeated key keeps its first place and its last value.
    pub fn map<K: Into<Node>, V: Into<Node>>(pairs: impl IntoIterator<Item = (K, V)>) -> Self {
        let mut map = Map::default();
        for (key, value) in pairs {
            map.insert(key, value);
        }
        map.into()
    }

    /// A sequence with no positions.
    pub fn seq<V: Into<Node>>(values: impl IntoIterator<Item = V>) -> Self {
        values.into_iter().map(|value| Item::from(value.into())).collect::<Seq>().into()
    }

    /// The value under a string key, if this is a map that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.as_map_mut()?.get_mut(key)
    }

    /// The value reached by following string keys through nested maps.
    pub fn at(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The items of a sequence, or those of a map without their keys.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Item> {
        let entries = self.as_map().into_iter().flat_map(|map| map.iter().map(|entry| &entry.item));
        entries.chain(self.as_seq().into_iter().flat_map(|items| items.iter()))
    }

    /// The child at a place in `children`, after copying this collection if it is shared.
    pub fn child_mut(&mut self, place: usize) -> Option<&mut Item> {
        match self {
            Self::Map(map) if place < map.len() => Some(Arc::make_mut(map).item_mut(place)),
            Self::Seq(items) => Arc::make_mut(items).get_mut(place),
            _ => None,
        }
    }

    /// Whether both are the very same collection, rather than equal ones.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Map(left), Self::Map(right)) => Arc::ptr_eq(left, right),
            (Self::Seq(left), Self::Seq(right)) => Arc::ptr_eq(left, right),
            _ => false,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Seq(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_text()?.as_str()
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The map, copied first if it is shared.
    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Self::Map(map) = self { Some(Arc::make_mut(map)) } else { None }
    }

    pub fn as_seq(&self) -> Option<&Seq> {
        if let Self::Seq(items) = self { Some(items) } else { None }
    }

    /// The sequence, copied first if it is shared.
    pub fn as_seq_mut(&mut self) -> Option<&mut Seq> {
        if let Self::Seq(items) = self { Some(Arc::make_mut(items)) } else { None }
    }

    /// The kind of value, as messages name it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Int(_) | Self::UInt(_) => "integer",
            Self::Float(_) => "float",
            Self::Str(_) => "string",
            Self::Map(_) => "map",
            Self::Seq(_) => "array",
        }
    }
}

/// Hashes scalars by value and collections by length, which is enough for the rare collection used as a key.
impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => {}
            Self::Bool(flag) => flag.hash(state),
            Self::Int(number) => number.hash(state),
            Self::UInt(number) => number.hash(state),
            // Adding zero turns -0.0 into 0.0, which it equals.
            Self::Float(number) => (number + 0.0).to_bits().hash(state),
            Self::Str(text) => text.hash(state),
            Self::Map(map) => map.len().hash(state),
            Self::Seq(items) => items.len().hash(state),
        }
    }
}

impl From<bool> for Node {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Node {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<u64> for Node {
    fn from(number: u64) -> Self {
        i64::try_from(number).map_or(Self::UInt(number), Self::Int)
    }
}

impl From<f64> for Node {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<Text> for Node {
    fn from(text: Text) -> Self {
        Self::Str(text)
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

impl From<Map> for Node {
    fn from(map: Map) -> Self {
        Self::Map(Arc::new(map))
    }
}

impl From<Seq> for Node {
    fn from(items: Seq) -> Self {
        Self::Seq(Arc::new(items))
    }
}
