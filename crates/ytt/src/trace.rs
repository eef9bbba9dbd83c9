//! A record of what overlays did, for explaining a result.

use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Item, Node, Pos};

#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// What the top-level overlays changed, in order.
    pub edits: MeteredVec<Edit>,
    /// Each time that a node of any overlay was matched against its candidates.
    pub searches: MeteredVec<Search>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A merge set a scalar, or filled a null.
    Set,
    Add,
    Replace,
    Remove,
}

#[derive(Clone, Debug)]
pub struct Edit {
    /// The `id` of the [`Document`](crate::Document), which may have been removed since.
    pub document: usize,
    /// Keys and indexes as they were at the time; empty for the whole document.
    pub path: Vec<Node>,
    pub action: Action,
    pub old: Option<Item>,
    pub new: Option<Node>,
    /// The overlay's node.
    pub pos: Pos,
}

#[derive(Clone, Debug)]
pub struct Search {
    /// The overlay's node.
    pub pos: Pos,
    /// The `@overlay/match` with its `by=`; nothing for a map item that matches by its key.
    pub matcher: Option<Pos>,
    /// The collection that was searched; nothing for the documents themselves.
    pub path: Option<Vec<Node>>,
    pub right: Node,
    /// Each candidate that the matcher was given, or else just the entry with that key.
    pub candidates: MeteredVec<Candidate>,
}

impl Search {
    pub fn accepted(&self) -> usize {
        self.candidates.iter().filter(|candidate| candidate.verdict == Some(true)).count()
    }
}

#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its index, or its key in a map.
    pub index: Node,
    pub left: Item,
    /// Nothing if the matcher failed on it.
    pub verdict: Option<bool>,
}
