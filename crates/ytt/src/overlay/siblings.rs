//! The three kinds of left side, behind one interface: documents, array items and map items.

use overprint_starlark::{Budget, Error, ErrorKind, Result};
use overprint_yaml::{Entry, Item, Map, Node};

use crate::Document;
use crate::diagnostic::key_text;
use crate::template::Role;

pub(super) trait Siblings {
    fn role(&self) -> Role;
    fn len(&self) -> usize;
    fn item(&self, place: usize) -> &Item;
    fn item_mut(&mut self, place: usize) -> &mut Item;

    /// What a matcher gets first: the key, or else the index.
    fn key(&self, place: usize) -> Node {
        Node::Int(place as i64)
    }

    fn position(&self, _key: &Node) -> Option<usize> {
        None
    }

    /// The id of a document.
    fn document(&self, _place: usize) -> Option<usize> {
        None
    }

    /// A new document joins the file of its neighbour.
    fn insert(&mut self, place: usize, neighbour: usize, key: &Node, item: Item) -> Result<()>;

    fn replace(&mut self, _budget: &Budget, place: usize, _key: &Node, item: Item) -> Result<()> {
        *self.item_mut(place) = item;
        Ok(())
    }

    /// `places` is sorted.
    fn remove(&mut self, places: &[usize]);
}

fn remove_places<T>(items: &mut Vec<T>, places: &[usize]) {
    match places {
        [] => {}
        [place] => drop(items.remove(*place)),
        _ => {
            let mut counter = 0..;
            items.retain(|_| counter.next().is_some_and(|place| places.binary_search(&place).is_err()));
        }
    }
}

pub(super) struct Sequence<'a, T> {
    members: &'a mut Vec<T>,
    next_id: usize,
}

impl<'a, T> Sequence<'a, T> {
    pub fn new(members: &'a mut Vec<T>) -> Self {
        Self { next_id: members.len(), members }
    }
}

/// A document or an array item.
pub(super) trait Member {
    const ROLE: Role;
    fn item(&self) -> &Item;
    fn item_mut(&mut self) -> &mut Item;
    fn id(&self) -> Option<usize>;
    fn beside(neighbour: Option<&Self>, id: usize, item: Item) -> Self;
}

impl Member for Item {
    const ROLE: Role = Role::ArrayItem;

    fn item(&self) -> &Item {
        self
    }

    fn item_mut(&mut self) -> &mut Item {
        self
    }

    fn id(&self) -> Option<usize> {
        None
    }

    fn beside(_: Option<&Self>, _: usize, item: Item) -> Self {
        item
    }
}

impl Member for Document {
    const ROLE: Role = Role::Document;

    fn item(&self) -> &Item {
        &self.item
    }

    fn item_mut(&mut self) -> &mut Item {
        &mut self.item
    }

    fn id(&self) -> Option<usize> {
        Some(self.id)
    }

    fn beside(neighbour: Option<&Self>, id: usize, item: Item) -> Self {
        Self { file: neighbour.map_or(item.pos.file, |neighbour| neighbour.file), id, item }
    }
}

impl<T: Member> Siblings for Sequence<'_, T> {
    fn role(&self) -> Role {
        T::ROLE
    }

    fn len(&self) -> usize {
        self.members.len()
    }

    fn item(&self, place: usize) -> &Item {
        self.members[place].item()
    }

    fn item_mut(&mut self, place: usize) -> &mut Item {
        self.members[place].item_mut()
    }

    fn document(&self, place: usize) -> Option<usize> {
        self.members[place].id()
    }

    fn insert(&mut self, place: usize, neighbour: usize, _: &Node, item: Item) -> Result<()> {
        self.members.insert(place, T::beside(self.members.get(neighbour), self.next_id, item));
        self.next_id += 1;
        Ok(())
    }

    fn remove(&mut self, places: &[usize]) {
        remove_places(self.members, places);
    }
}

impl Siblings for Map {
    fn role(&self) -> Role {
        Role::MapItem
    }

    fn len(&self) -> usize {
        self[..].len()
    }

    fn item(&self, place: usize) -> &Item {
        &self[place].item
    }

    fn item_mut(&mut self, place: usize) -> &mut Item {
        Map::item_mut(self, place)
    }

    fn key(&self, place: usize) -> Node {
        self[place].key.clone()
    }

    fn position(&self, key: &Node) -> Option<usize> {
        Map::position(self, key)
    }

    /// Map items are only ever added at the end.
    fn insert(&mut self, _: usize, _: usize, key: &Node, item: Item) -> Result<()> {
        refuse_existing(self, key)?;
        self.push(key.clone(), item);
        Ok(())
    }

    fn replace(&mut self, budget: &Budget, place: usize, key: &Node, item: Item) -> Result<()> {
        if self[place].key == *key {
            *Map::item_mut(self, place) = item;
        } else {
            refuse_existing(self, key)?;
            budget.spend(self[..].len())?;
            self.edit(|entries| entries[place] = Entry { key: key.clone(), item });
        }
        Ok(())
    }

    fn remove(&mut self, places: &[usize]) {
        if !places.is_empty() {
            self.edit(|entries| remove_places(entries, places));
        }
    }
}

fn refuse_existing(map: &Map, key: &Node) -> Result<()> {
    map.position(key).map_or(Ok(()), |place| {
        Err(Error::of_kind(
            ErrorKind::Overlay,
            format!("the overlay would give a map the key '{}' twice", key_text(key)),
        )
        .with_label(map[place].item.pos, "it is already here"))
    })
}
