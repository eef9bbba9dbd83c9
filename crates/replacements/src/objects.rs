//! The objects of a run, and the search for a source or a target among them.

use overprint_yaml::{Item, Node};

use crate::budget::Budget;
use crate::error::Problem;
use crate::index::{Fact, Index};
use crate::labels::label_text;
use crate::select::{Identity, SourceId};
use crate::spec::Target;

pub(crate) struct Object {
    pub item: Item,
    pub identity: Identity,
}

pub(crate) struct Objects<'a> {
    list: Vec<Object>,
    index: Index,
    earlier_names: bool,
    budget: &'a Budget,
}

impl<'a> Objects<'a> {
    pub fn new(items: &[Item], earlier_names: bool, budget: &'a Budget) -> Result<Self, Problem> {
        let object = |item: &Item| Object { item: item.clone(), identity: Identity::of(&item.value, earlier_names) };
        let mut objects =
            Self { list: items.iter().map(object).collect(), index: Index::default(), earlier_names, budget };
        (0..items.len()).try_for_each(|place| objects.record(place))?;
        Ok(objects)
    }

    pub fn get_mut(&mut self, place: usize) -> &mut Object {
        &mut self.list[place]
    }

    /// For after a write that may have renamed or relabelled the object.
    pub fn identify_again(&mut self, place: usize) -> Result<(), Problem> {
        let object = &mut self.list[place];
        object.identity = Identity::of(&object.item.value, self.earlier_names);
        self.record(place)
    }

    pub fn into_items(self) -> impl Iterator<Item = Item> {
        self.list.into_iter().map(|object| object.item)
    }

    pub fn source(&self, id: &SourceId) -> Result<&Object, String> {
        let facts = id.facts();
        let next = |start| self.find(&facts, start, |object| Ok(object.identity.is(id))).map_err(|why| why.to_string());
        let first = next(0)?.ok_or_else(|| format!("the source {id} matches no object"))?;
        match next(first + 1)? {
            None => Ok(&self.list[first]),
            Some(second) => Err(format!(
                "the source {id} must match one object, but matches {} and {}",
                self.list[first].identity, self.list[second].identity
            )),
        }
    }

    /// The target's first object from `start` on.
    pub fn next_target(&self, target: &Target, start: usize) -> Result<Option<usize>, Problem> {
        self.find(&target.facts, start, |Object { item, identity }| {
            let selected = target.select.selects(identity, &item.value, self.budget)?;
            target
                .reject
                .iter()
                .try_fold(selected, |kept, reject| Ok(kept && !reject.rejects(identity, &item.value, self.budget)?))
        })
    }

    fn find(
        &self,
        facts: &[Fact],
        mut start: usize,
        is_wanted: impl Fn(&Object) -> Result<bool, Problem>,
    ) -> Result<Option<usize>, Problem> {
        while let Some(place) = self.index.next(facts, start, self.budget)? {
            let object = &self.list[place];
            if !object.item.value.is_null() && is_wanted(object)? {
                return Ok(Some(place));
            }
            start = place + 1;
        }
        Ok(None)
    }

    fn record(&mut self, place: usize) -> Result<(), Problem> {
        let Object { item, identity } = &self.list[place];
        self.budget.work(identity.size())?;
        identity.facts().try_for_each(|fact| self.index.add(place, fact, self.budget))?;
        for entry in
            item.value.at(&["metadata", "labels"]).and_then(Node::as_map).into_iter().flat_map(|map| map.iter())
        {
            let (key, value) = (label_text(&entry.key), label_text(&entry.item.value));
            self.budget.work(key.len() + value.len())?;
            self.index.add(place, Fact::label(&key, &value), self.budget)?;
        }
        Ok(())
    }
}
