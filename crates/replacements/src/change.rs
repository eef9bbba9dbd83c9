//! A planned change to a tree. The same plan edits an object's nodes or an embedded document's text.

use overprint_yaml::{Item, Node, Pos};

use crate::embedded::Splice;

pub(crate) struct Change {
    /// The places of the entries and items that lead to the node acted on.
    pub at: Vec<usize>,
    pub action: Action,
}

pub(crate) enum Action {
    Set(Node),
    /// Sets a string whose embedded document was entered after `step` steps and edited by `splices`.
    Rewrite {
        text: Node,
        step: usize,
        splices: Option<Vec<Splice>>,
    },
    /// Adds an entry to a map.
    Insert {
        key: String,
        value: Node,
    },
    /// Adds an item to a list.
    Append(Node),
}

impl Action {
    pub fn value(&self) -> &Node {
        match self {
            Self::Set(value) | Self::Rewrite { text: value, .. } | Self::Insert { value, .. } | Self::Append(value) => {
                value
            }
        }
    }
}

impl Change {
    pub fn apply(&self, root: &mut Item, pos: Pos) {
        let Some(item) = self.at.iter().try_fold(root, |item, place| child_mut(&mut item.value, *place)) else {
            return;
        };
        let new = Item::new(self.action.value().clone(), pos);
        match &self.action {
            Action::Set(_) | Action::Rewrite { .. } => *item = new,
            Action::Insert { key, .. } => {
                if let Some(map) = item.value.as_map_mut() {
                    map.push(key.as_str().into(), new);
                }
            }
            Action::Append(_) => {
                if let Some(items) = item.value.as_seq_mut() {
                    items.push(new);
                }
            }
        }
    }

    /// The keys and indexes that lead to the written field, and what it holds before the change.
    pub fn field_in(&self, root: &Node) -> (Vec<Node>, Option<Node>) {
        let index = |place: usize| Node::from(place as u64);
        let mut keys = Vec::new();
        let mut node = root;
        for place in &self.at {
            keys.push(node.as_map().map_or(index(*place), |map| map[*place].key.clone()));
            node = child(node, *place).unwrap_or(node);
        }
        match &self.action {
            Action::Set(_) | Action::Rewrite { .. } => return (keys, Some(node.clone())),
            Action::Insert { key, .. } => keys.push(key.as_str().into()),
            Action::Append(_) => keys.push(index(node.as_seq().map_or(0, |items| items.len()))),
        }
        (keys, None)
    }
}

pub(crate) fn child(node: &Node, place: usize) -> Option<&Node> {
    match node {
        Node::Map(map) => Some(&map[..].get(place)?.item.value),
        Node::Seq(items) => Some(&items.get(place)?.value),
        _ => None,
    }
}

fn child_mut(node: &mut Node, place: usize) -> Option<&mut Item> {
    match node {
        Node::Map(_) => Some(node.as_map_mut()?.item_mut(place)),
        _ => node.as_seq_mut()?.get_mut(place),
    }
}
