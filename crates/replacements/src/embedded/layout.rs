//! Where each node of an embedded document stands in its text.

use std::ops::Range;

use overprint_yaml::{Item, Map, Node, Seq};

use crate::value::text_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Scalar,
    /// A collection between brackets.
    Flow,
    /// A YAML alias. It has no children of its own.
    Alias,
    /// A YAML collection whose keys or dashes stand at this column.
    Block {
        indent: usize,
    },
    /// A YAML `|` or `>` scalar whose lines start at this column.
    BlockScalar {
        indent: usize,
    },
    /// The root of a TOML document, or a table with a header. The range is that of the header.
    Section,
    /// A TOML array of tables with headers.
    Sections,
    /// A TOML table that exists only as a part of dotted keys or headers.
    Implied,
}

#[derive(Debug)]
pub(super) struct Layout {
    pub style: Style,
    pub range: Range<usize>,
    /// Where the entry that holds the node starts: at its key, if it has one.
    pub entry: usize,
    /// In YAML, the offset after the node's colon or dash and its anchor and tag.
    pub lead: usize,
    /// One for each entry or item of the node, in the node's order.
    pub children: Vec<Layout>,
}

impl Layout {
    pub fn is_alias(&self) -> bool {
        self.style == Style::Alias
    }

    /// The end of the last text that belongs to the node or a descendant.
    pub fn end(&self) -> usize {
        match self.style {
            Style::Section | Style::Sections | Style::Implied => {
                self.children.iter().map(Self::end).fold(self.range.end, usize::max)
            }
            _ => self.range.end,
        }
    }
}

pub(super) struct Parsed {
    pub node: Node,
    pub layout: Layout,
}

impl Parsed {
    pub fn new(node: Node, style: Style, range: Range<usize>) -> Self {
        Self { node, layout: Layout { style, entry: range.start, lead: range.start, range, children: Vec::new() } }
    }

    pub fn list(items: Vec<Self>, style: Style, range: Range<usize>) -> Self {
        let mut both = (Vec::with_capacity(items.len()), Vec::with_capacity(items.len()));
        both.extend(items.into_iter().map(|item| (Item::from(item.node), item.layout)));
        let (nodes, children) = both;
        let mut list = Self::new(Seq::from(nodes).into(), style, range);
        list.layout.children = children;
        list
    }

    /// A repeated key has its last value, as it does for most readers.
    pub fn map(entries: Vec<(Node, Self)>, style: Style, range: Range<usize>) -> Self {
        let mut map = Map::with_capacity(entries.len());
        let mut children = Vec::with_capacity(entries.len());
        for (key, Self { node, layout }) in entries {
            if let Some(place) = map.position(&key) {
                (map.item_mut(place).value, children[place]) = (node, layout);
            } else {
                map.push(key, node.into());
                children.push(layout);
            }
        }
        let mut map = Self::new(map.into(), style, range);
        map.layout.children = children;
        map
    }

    pub fn after_key_at(mut self, offset: usize) -> Self {
        self.layout.entry = offset;
        self
    }

    /// Whether the document holds the expected data. Aliases follow their anchors, so they are not compared.
    pub fn holds(&self, expected: &Node) -> bool {
        is_same(&self.node, &self.layout, expected)
    }
}

fn is_same(actual: &Node, layout: &Layout, expected: &Node) -> bool {
    match (actual, expected) {
        _ if layout.is_alias() => true,
        (Node::Map(actual), Node::Map(expected)) => {
            actual.len() == expected.len()
                && expected.iter().all(|entry| {
                    // JSON and TOML turn every key into a string.
                    let place =
                        actual.position(&entry.key).or_else(|| actual.position_of(text_of(&entry.key)?.as_bytes()));
                    place.is_some_and(|place| {
                        is_same(&actual[place].item.value, &layout.children[place], &entry.item.value)
                    })
                })
        }
        (Node::Seq(actual), Node::Seq(expected)) => {
            actual.len() == expected.len()
                && (actual.iter().zip(&layout.children).zip(expected.iter()))
                    .all(|((actual, layout), expected)| is_same(&actual.value, layout, &expected.value))
        }
        // A TOML float stays one when an integer is written to it.
        (Node::Float(actual), Node::Int(expected)) => *actual == *expected as f64,
        (Node::Float(actual), Node::Float(expected)) => actual == expected || (actual.is_nan() && expected.is_nan()),
        _ => actual == expected,
    }
}
