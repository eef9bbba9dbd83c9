//! Follows a source path to the one value that it names.

use overprint_yaml::{Item, Node};

use crate::budget::Budget;
use crate::embedded::Document;
use crate::error::Problem;
use crate::path::{Path, StepKind, place_of};
use crate::select::TextField;

pub(crate) struct Found {
    pub item: Item,
    /// How a number or boolean is written in its embedded document.
    pub spelling: Option<String>,
}

pub(crate) fn read(object: &Item, path: &Path, field: TextField, budget: &Budget) -> Result<Found, Problem> {
    let mut item = object.clone();
    let mut document = None;
    let mut places = Vec::new();
    let mut next = 0;
    while let Some(step) = path.steps.get(next) {
        budget.work(1 + step.key.len())?;
        let place = match (&item.value, &step.kind) {
            (Node::Str(text), _) => {
                let opened = Document::open(text, path, next, field, budget)?;
                (item, next) = (opened.root().clone().into(), opened.first_step);
                document = Some(opened);
                places.clear();
                continue;
            }
            (Node::Null, _) => None,
            (Node::Map(map), StepKind::Key | StepKind::Index(_) | StepKind::Dash) => place_of(&step.key, map),
            (Node::Seq(items), StepKind::Index(index)) => Some(*index).filter(|index| *index < items.len()),
            (Node::Seq(items), StepKind::Dash) => items.len().checked_sub(1),
            (Node::Seq(items), StepKind::Lookup(lookup)) => lookup.equal_in(items, budget)?.first().copied(),
            (node, _) => return Err(path.wrong_kind(next, node)),
        };
        next += 1;
        item = match (&item.value, place) {
            (Node::Map(map), Some(place)) => map[place].item.clone(),
            (Node::Seq(items), Some(place)) => items[place].clone(),
            _ => return Err(Problem::SourceNotFound { at: path.name_of(next) }),
        };
        places.extend(place);
    }
    let is_spelled = matches!(item.value, Node::Bool(_) | Node::Int(_) | Node::UInt(_) | Node::Float(_));
    let spelling = document.filter(|_| is_spelled).and_then(|document| document.spelling(&places).map(str::to_owned));
    Ok(Found { item, spelling })
}
