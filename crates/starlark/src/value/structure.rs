//! Structs, which are also how templates see data values.

use std::cell::OnceCell;
use std::sync::Arc;

use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Item, Map, Node, Text, deeper};

use crate::{Budget, Result, Value};

/// Read-only named fields.
///
/// One that wraps a map converts a field when it is first read, so a template pays only for the data that it uses.
pub struct Struct {
    source: Arc<Map>,
    values: MeteredVec<OnceCell<Value>>,
}

impl Struct {
    /// A repeated name keeps its first place and its last value.
    pub fn new(fields: impl IntoIterator<Item = (Text, Value)>) -> Self {
        let fields = fields.into_iter();
        let count = fields.size_hint().0;
        let (mut names, mut values) = (Map::with_capacity(count), MeteredVec::with_capacity(count));
        for (name, value) in fields {
            match names.position_of(&name) {
                Some(place) => values[place] = OnceCell::from(value),
                None => {
                    names.push(Node::Str(name), Item::default());
                    values.push(OnceCell::from(value));
                }
            }
        }
        Self { source: Arc::new(names), values }
    }

    pub fn wrapping(source: Arc<Map>) -> Self {
        Self { values: source.iter().map(|_| OnceCell::new()).collect(), source }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn has(&self, name: &[u8]) -> bool {
        self.source.position_of(name).is_some()
    }

    #[inline]
    pub fn get(&self, budget: &Budget, name: &[u8]) -> Result<Option<Value>> {
        self.source.position_of(name).map(|place| self.value_at(budget, place)).transpose()
    }

    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.source.iter().filter_map(|entry| entry.key.as_text())
    }

    pub(super) fn key_at(&self, place: usize) -> Option<Value> {
        self.source[..].get(place).map(|entry| Value::from_scalar(&entry.key))
    }

    pub(super) fn value_at(&self, budget: &Budget, place: usize) -> Result<Value> {
        if let Some(value) = self.values[place].get() {
            return Ok(value.clone());
        }
        let value = Value::from_data(budget, &self.source[place].item.value)?;
        Ok(self.values[place].get_or_init(|| value).clone())
    }

    /// The keys, and the data of each field that has never been read.
    pub fn source(&self) -> &Arc<Map> {
        &self.source
    }

    /// The value of the field at a place, if it was given or has been read.
    pub fn evaluated_at(&self, place: usize) -> Option<&Value> {
        self.values.get(place)?.get()
    }

    pub(super) fn evaluated(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().filter_map(OnceCell::get)
    }
}

impl Value {
    /// Data as `data.values` holds it: maps become structs, and sequences lists.
    pub fn from_data(budget: &Budget, node: &Node) -> Result<Self> {
        match node {
            Node::Map(map) => {
                budget.spend(8 + map.len())?;
                Ok(Struct::wrapping(map.clone()).into())
            }
            Node::Seq(items) => {
                budget.allocate_items::<Self>(items.len() + 4)?;
                let values = deeper(|| {
                    items.iter().map(|item| Self::from_data(budget, &item.value)).collect::<Result<Vec<_>>>()
                });
                values.map(Self::list)
            }
            scalar => Ok(Self::from_scalar(scalar)),
        }
    }

    /// Gives `None` for a collection.
    #[inline]
    pub fn from_scalar(node: &Node) -> Self {
        match node {
            Node::Bool(flag) => Self::Bool(*flag),
            Node::Int(number) => Self::Int(*number),
            Node::UInt(number) => num_bigint::BigInt::from(*number).into(),
            Node::Float(number) => Self::Float(*number),
            Node::Str(text) => Self::Str(text.clone()),
            Node::Null | Node::Map(_) | Node::Seq(_) => Self::None,
        }
    }

    /// The node for a value that YAML can hold as a scalar.
    #[inline]
    pub fn to_scalar(&self) -> Option<Node> {
        match self {
            Self::None => Some(Node::Null),
            Self::Bool(flag) => Some(Node::Bool(*flag)),
            Self::Int(number) => Some(Node::Int(*number)),
            Self::BigInt(number) => u64::try_from(&number.value).ok().map(Node::UInt),
            Self::Float(number) => Some(Node::Float(*number)),
            Self::Str(text) => Some(Node::Str(text.clone())),
            _ => None,
        }
    }
}
