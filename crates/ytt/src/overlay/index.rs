//! Narrows the candidates for matchers that look for known values, so that N overlays on N documents take time in
//! proportion to N. The matcher still decides: the index may name too many candidates, but never too few.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use overprint_starlark::{Budget, Result};
use overprint_yaml::Node;
use smallvec::SmallVec;

use super::plan::Operation;
use super::siblings::Siblings;
use super::{Matcher, Places};

/// With fewer nodes than this on either side, comparing all pairs is quicker.
const MIN_NODES: usize = 12;
const MAX_SHAPES: usize = 16;
const MAX_PATHS: usize = 8;
const REMOVED: u32 = u32::MAX;

/// The key paths at which a pattern has scalars.
type Shape = Vec<Vec<Node>>;

pub(super) struct Index {
    tables: Vec<Table>,
    /// The place of each sibling, by the number that it got when it was entered.
    places: Vec<u32>,
    hasher: RandomState,
}

struct Table {
    shape: Shape,
    /// Sibling numbers, by the hash of their values at the shape's paths.
    buckets: HashMap<u64, SmallVec<[u32; 2]>>,
    /// Whether some sibling has lacked one of the paths.
    has_gaps: bool,
}

impl Index {
    pub fn worth_building(left: usize, right: usize) -> Option<Self> {
        let new = || Self { tables: Vec::new(), places: (0..left as u32).collect(), hasher: RandomState::default() };
        (left.min(right) >= MIN_NODES).then(new)
    }

    /// The places that could match, in order; nothing if all must be tried.
    pub fn candidates(
        &mut self,
        budget: &Budget,
        left: &impl Siblings,
        matcher: &Matcher,
        right: &Node,
    ) -> Result<Option<Places>> {
        let Some(pattern) = matcher.pattern(right) else { return Ok(None) };
        let mut shape = Shape::new();
        collect_paths(&pattern, &mut Vec::new(), &mut shape);
        let known = self.tables.iter().position(|table| table.shape == shape);
        if shape.is_empty() || (known.is_none() && self.tables.len() == MAX_SHAPES) {
            return Ok(None);
        }
        if known.is_none() {
            budget.spend(16 * self.places.len())?;
            let mut table = Table { shape, buckets: HashMap::default(), has_gaps: false };
            for (number, place) in (0..).zip(&self.places).filter(|(_, place)| **place != REMOVED) {
                table.enter(&self.hasher, number, &left.item(*place as usize).value);
            }
            self.tables.push(table);
        }
        let table = &self.tables[known.unwrap_or(self.tables.len() - 1)];
        // Matching by a key fails on a sibling that lacks it, which only trying them all finds.
        if table.has_gaps && matches!(matcher, Matcher::MapKey(_)) {
            return Ok(None);
        }
        let numbers = table.hash(&self.hasher, &pattern).and_then(|hash| table.buckets.get(&hash));
        let places = numbers.into_iter().flatten().map(|number| self.places[*number as usize]);
        let mut places: Places = places.filter(|place| *place != REMOVED).map(|place| place as usize).collect();
        budget.spend(32 + numbers.map_or(0, SmallVec::len))?;
        places.sort_unstable();
        places.dedup();
        Ok(Some(places))
    }

    /// Keeps up with an operation on `places`, before which there were `length` siblings.
    pub fn follow(
        &mut self,
        budget: &Budget,
        left: &impl Siblings,
        length: usize,
        places: &[usize],
        operation: &Operation,
    ) -> Result<()> {
        match (operation, places) {
            (Operation::Remove, [removed]) => {
                budget.scan(self.places.len())?;
                let removed = *removed as u32;
                for place in &mut self.places {
                    *place = if *place == removed {
                        REMOVED
                    } else {
                        *place - u32::from(*place > removed && *place != REMOVED)
                    };
                }
            }
            (Operation::Insert { before, .. }, [neighbour]) if left.len() == length + 1 => {
                budget.scan(self.places.len())?;
                let inserted = *neighbour as u32 + u32::from(!before);
                self.places.iter_mut().for_each(|place| *place += u32::from(*place >= inserted && *place != REMOVED));
                self.enter(left, inserted as usize);
            }
            (_, []) => (length..left.len()).for_each(|added| self.enter(left, added)),
            _ if left.len() == length && self.places.len() < 8 * length => {
                places.iter().for_each(|place| self.enter(left, *place))
            }
            _ => (self.tables, self.places) = (Vec::new(), (0..left.len() as u32).collect()),
        }
        Ok(())
    }

    /// Enters a sibling under a new number. What it was entered under before stays, and does no harm.
    fn enter(&mut self, left: &impl Siblings, place: usize) {
        let number = self.places.len() as u32;
        self.places.push(place as u32);
        self.tables.iter_mut().for_each(|table| table.enter(&self.hasher, number, &left.item(place).value));
    }
}

impl Table {
    fn enter(&mut self, hasher: &RandomState, number: u32, node: &Node) {
        match self.hash(hasher, node) {
            Some(hash) => self.buckets.entry(hash).or_default().push(number),
            None => self.has_gaps = true,
        }
    }

    fn hash(&self, hasher: &RandomState, node: &Node) -> Option<u64> {
        let mut state = hasher.build_hasher();
        for path in &self.shape {
            let step = |node, key| Node::as_map(node).and_then(|map| Some(&map[map.position(key)?].item.value));
            path.iter().try_fold(node, step)?.hash(&mut state);
        }
        Some(state.finish())
    }
}

fn collect_paths(pattern: &Node, path: &mut Vec<Node>, shape: &mut Shape) {
    match pattern {
        _ if shape.len() == MAX_PATHS || path.len() > MAX_PATHS => {}
        Node::Map(map) => {
            for entry in map.iter().take(MAX_PATHS) {
                path.push(entry.key.clone());
                collect_paths(&entry.item.value, path, shape);
                path.pop();
            }
        }
        Node::Seq(_) => {}
        _ => shape.push(path.clone()),
    }
}
