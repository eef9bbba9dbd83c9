//! The value that a replacement copies, and how it takes on the type of its target.

use std::borrow::Cow;

use overprint_yaml::{Entry, Item, Map, Node, Pos, Seq, resolve_plain};

use crate::budget::{Budget, MAX_DEPTH};
use crate::error::Problem;

/// What a node costs, written out or in memory, besides its text.
pub(crate) const NODE_BYTES: usize = 48;

/// `options.delimiter` and `options.index`: one part of a scalar.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub delimiter: String,
    pub index: i64,
}

pub(crate) struct Value {
    pub node: Node,
    /// How a number or boolean was written, so that `1.10` does not become the string `1.1`.
    spelling: Option<String>,
    /// What each copy adds to its object.
    pub bytes: usize,
}

impl Value {
    /// Copies a node, marking all of its items as written at `pos`.
    pub fn new(node: &Node, spelling: Option<String>, pos: Pos, budget: &Budget) -> Result<Self, Problem> {
        let mut copier = Copier { pos, budget, bytes: 0 };
        Ok(Self { node: copier.copy(node, 0)?, spelling, bytes: copier.bytes })
    }

    fn text(&self) -> Result<Cow<'_, str>, Problem> {
        self.spelling.as_deref().map_or_else(|| delimited_text(&self.node), |spelling| Ok(spelling.into()))
    }

    pub fn part(&self, Part { delimiter, index }: &Part, budget: &Budget) -> Result<Self, Problem> {
        let text = self.text()?;
        budget.work(text.len())?;
        let part = usize::try_from(*index).ok().and_then(|index| text.split(delimiter).nth(index));
        let part = part.ok_or_else(|| Problem::NoSuchPart { index: *index, parts: text.split(delimiter).count() })?;
        Ok(Self { node: part.into(), spelling: None, bytes: part.len() + NODE_BYTES })
    }

    /// What a field that holds `old` becomes. A string, number or boolean keeps its type.
    pub fn in_place_of(&self, old: &Node, part: Option<&Part>, budget: &Budget) -> Result<Node, Problem> {
        let text = match part {
            Some(part) => {
                let whole = delimited_text(old)?;
                budget.work(whole.len())?;
                part.replaced(&whole, &self.text()?).into()
            }
            None if self.node.is_collection() || old.is_collection() || old.is_null() => return Ok(self.node.clone()),
            None if std::mem::discriminant(old) == std::mem::discriminant(&self.node) => return Ok(self.node.clone()),
            None => self.text()?,
        };
        match (old, resolve_1_2(&text)) {
            (Node::Str(_) | Node::Null, _) => Ok(text.as_ref().into()),
            (Node::Bool(_), flag @ Node::Bool(_)) => Ok(flag),
            (Node::Bool(_), _) => Err(Problem::WrongType { wanted: "a boolean" }),
            (_, number @ (Node::Int(_) | Node::UInt(_) | Node::Float(_))) => Ok(number),
            _ => Err(Problem::WrongType { wanted: "a number" }),
        }
    }
}

impl Part {
    /// An index before the first part prepends, and one after the last appends.
    fn replaced(&self, whole: &str, new: &str) -> String {
        let delimiter = self.delimiter.as_str();
        let Ok(index) = usize::try_from(self.index) else {
            return [new, delimiter, whole].concat();
        };
        let mut start = 0;
        for (place, part) in whole.split(delimiter).enumerate() {
            if place == index {
                return [&whole[..start], new, &whole[start + part.len()..]].concat();
            }
            start += part.len() + delimiter.len();
        }
        [whole, delimiter, new].concat()
    }
}

struct Copier<'a> {
    pos: Pos,
    budget: &'a Budget,
    bytes: usize,
}

impl Copier<'_> {
    fn copy(&mut self, node: &Node, depth: usize) -> Result<Node, Problem> {
        if depth > MAX_DEPTH {
            return Err(Problem::TooDeep);
        }
        let text = node.as_text().map_or(&[][..], |text| text.as_bytes());
        let indentation = 2 * depth * text.split(|byte| *byte == b'\n').count();
        let bytes = NODE_BYTES + text.len() + indentation;
        self.bytes += bytes;
        // Shared subtrees can make a small tree vast, so the copy itself is charged as it grows.
        self.budget.write(bytes)?;
        Ok(match node {
            Node::Map(map) => {
                let copy = |entry: &Entry| {
                    Ok(Entry { key: self.copy(&entry.key, depth + 1)?, item: self.item(&entry.item, depth)? })
                };
                Map::from(map.iter().map(copy).collect::<Result<Vec<_>, Problem>>()?).into()
            }
            Node::Seq(items) => items.iter().map(|item| self.item(item, depth)).collect::<Result<Seq, _>>()?.into(),
            scalar => scalar.clone(),
        })
    }

    fn item(&mut self, item: &Item, depth: usize) -> Result<Item, Problem> {
        Ok(Item::new(self.copy(&item.value, depth + 1)?, self.pos))
    }
}

/// A plain scalar as kustomize reads it: as ytt does, but `yes`, `on` and their like are strings.
pub(crate) fn resolve_1_2(text: &str) -> Node {
    match resolve_plain(text) {
        Node::Bool(_) if !text.starts_with(['t', 'T', 'f', 'F']) => text.into(),
        node => node,
    }
}

/// The text of a string, number or boolean.
pub(crate) fn text_of(node: &Node) -> Option<Cow<'_, str>> {
    Some(match node {
        Node::Str(text) => text.as_str()?.into(),
        Node::Bool(flag) => flag.to_string().into(),
        Node::Int(number) => number.to_string().into(),
        Node::UInt(number) => number.to_string().into(),
        Node::Float(number) => format!("{number:?}").into(),
        Node::Null | Node::Map(_) | Node::Seq(_) => return None,
    })
}

fn delimited_text(node: &Node) -> Result<Cow<'_, str>, Problem> {
    match node {
        Node::Null => Ok("".into()),
        Node::Map(_) | Node::Seq(_) => Err(Problem::NotDelimited { found: kind_of(node) }),
        scalar => text_of(scalar).ok_or(Problem::NotUtf8),
    }
}

/// The kind of a node, as messages name it.
pub(crate) fn kind_of(node: &Node) -> &'static str {
    match node {
        Node::Null => "null",
        Node::Bool(_) => "a boolean",
        Node::Int(_) | Node::UInt(_) | Node::Float(_) => "a number",
        Node::Str(_) => "a string",
        Node::Map(_) => "a map",
        Node::Seq(_) => "a list",
    }
}
