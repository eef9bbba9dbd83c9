//! Finds the objects that a selector could match without visiting the rest.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::budget::Budget;
use crate::error::Problem;

const LOOKUP_WORK: usize = 4;
/// More than the time alone asks for, so that the limit on work bounds the index's memory too.
const ENTRY_WORK: usize = 32;

/// The hash of something that is true of an object, and that a selector can insist on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fact(u64);

impl Fact {
    pub fn id_field(field: usize, value: &[u8]) -> Self {
        Self(FixedState::default().hash_one((field, value)))
    }

    pub fn label(key: &str, value: &str) -> Self {
        Self(FixedState::default().hash_one((key, value)))
    }
}

/// Facts are never taken back and hashes can collide, so what it finds must still be checked.
#[derive(Default)]
pub(crate) struct Index {
    entries: BTreeSet<(Fact, usize)>,
    objects: usize,
}

impl Index {
    pub fn add(&mut self, object: usize, fact: Fact, budget: &Budget) -> Result<(), Problem> {
        budget.work(ENTRY_WORK)?;
        self.objects = self.objects.max(object + 1);
        self.entries.insert((fact, object));
        Ok(())
    }

    /// The first object from `start` on that has all of the facts.
    pub fn next(&self, facts: &[Fact], mut start: usize, budget: &Budget) -> Result<Option<usize>, Problem> {
        while start < self.objects {
            budget.work(1 + LOOKUP_WORK * facts.len())?;
            let first_with = |from, fact: &Fact| Some(self.entries.range((*fact, from)..(*fact, usize::MAX)).next()?.1);
            match facts.iter().try_fold(start, first_with) {
                Some(later) if later > start => start = later,
                found => return Ok(found),
            }
        }
        Ok(None)
    }
}
