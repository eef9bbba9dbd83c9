//! Follows a target path, and plans the changes that put a value at each of its ends.

use overprint_yaml::{Entry, Item, Map, Node, Pos, Seq, Text};

use crate::budget::Budget;
use crate::change::{Action, Change};
use crate::embedded::Document;
use crate::error::Problem;
use crate::path::{Path, StepKind, place_of};
use crate::select::TextField;
use crate::spec::Target;
use crate::value::{NODE_BYTES, Value};

/// One value on its way to one path of one object.
pub(crate) struct Writer<'a> {
    pub value: &'a Value,
    pub target: &'a Target,
    pub path: &'a Path,
    pub field: TextField,
    pub pos: Pos,
    pub budget: &'a Budget,
}

/// What a walk over one tree has found so far.
#[derive(Default)]
struct Plan {
    at: Vec<usize>,
    changes: Vec<Change>,
    /// The most steps that any branch of the path could take.
    progress: usize,
}

impl Plan {
    fn add(&mut self, action: Action) {
        self.changes.push(Change { at: self.at.clone(), action });
    }
}

impl Writer<'_> {
    pub fn plan(&self, object: &Node) -> Result<Vec<Change>, Problem> {
        let mut plan = Plan::default();
        self.walk(object, 0, &mut plan)?;
        // With `create`, only a `*` over an empty list changes nothing, and that is no fault.
        if plan.changes.is_empty() && !self.target.create {
            return Err(Problem::TargetNotFound { at: self.path.name_of(plan.progress + 1) });
        }
        Ok(plan.changes)
    }

    fn walk(&self, node: &Node, next: usize, plan: &mut Plan) -> Result<(), Problem> {
        let Some(step) = self.path.steps.get(next) else {
            plan.add(Action::Set(self.written_over(node)?));
            return Ok(());
        };
        self.budget.work(1 + step.key.len())?;
        plan.progress = plan.progress.max(next);
        let create = self.target.create;
        match (node, &step.kind) {
            (Node::Str(text), _) => {
                if let Some(action) = self.rewrite(text, next, &mut plan.progress)? {
                    plan.add(action);
                }
            }
            (Node::Null, _) if create => plan.add(Action::Set(self.create(next)?)),
            (Node::Null, _) => {}
            (Node::Map(map), StepKind::Key | StepKind::Index(_) | StepKind::Dash) => match place_of(&step.key, map) {
                Some(place) => self.descend(&map[place].item, place, next, plan)?,
                None if matches!(step.kind, StepKind::Dash) => return Err(self.path.wrong_kind(next, node)),
                None if create => plan.add(Action::Insert { key: step.key.clone(), value: self.create(next + 1)? }),
                None => {}
            },
            (Node::Seq(items), _) => self.walk_list(node, items, next, plan)?,
            _ => return Err(self.path.wrong_kind(next, node)),
        }
        Ok(())
    }

    fn walk_list(&self, list: &Node, items: &Seq, next: usize, plan: &mut Plan) -> Result<(), Problem> {
        let create = self.target.create;
        let places = match &self.path.steps[next].kind {
            StepKind::Wildcard if items.is_empty() => return Ok(()),
            StepKind::Wildcard => (0..items.len()).collect(),
            StepKind::Lookup(lookup) => lookup.targets_in(items, create, self.budget)?,
            StepKind::Index(index) if *index < items.len() => vec![*index],
            StepKind::Index(index) if *index == items.len() && create => Vec::new(),
            StepKind::Index(index) => return Err(self.past_the_end(next, *index, items.len())),
            StepKind::Dash if create => Vec::new(),
            StepKind::Dash => return Err(Problem::AppendWithoutCreate { at: self.path.name_of(next) }),
            StepKind::Key | StepKind::Document(_) => return Err(self.path.wrong_kind(next, list)),
        };
        if places.is_empty() && create {
            plan.add(Action::Append(self.create_item(next)?));
        }
        places.into_iter().try_for_each(|place| self.descend(&items[place], place, next, plan))
    }

    fn descend(&self, item: &Item, place: usize, step: usize, plan: &mut Plan) -> Result<(), Problem> {
        plan.at.push(place);
        self.walk(&item.value, step + 1, plan)?;
        plan.at.pop();
        Ok(())
    }

    /// Walks on into the document that a string holds. None if the path finds nothing there.
    fn rewrite(&self, text: &Text, step: usize, progress: &mut usize) -> Result<Option<Action>, Problem> {
        let document = Document::open(text, self.path, step, self.field, self.budget)?;
        let mut plan = Plan::default();
        let inside = Writer { field: TextField { steps: None, ..self.field }, ..*self };
        inside.walk(document.root(), document.first_step, &mut plan)?;
        *progress = plan.progress.max(*progress);
        if plan.changes.is_empty() {
            return Ok(None);
        }
        let (text, splices) = document.edited(&plan.changes, self.budget)?;
        Ok(Some(Action::Rewrite { text, step, splices }))
    }

    fn written_over(&self, old: &Node) -> Result<Node, Problem> {
        self.budget.write(self.value.bytes + self.path.steps.len() * size_of::<usize>())?;
        self.value.in_place_of(old, self.target.part.as_ref(), self.budget)
    }

    /// A new value that holds the rest of the path.
    fn create(&self, next: usize) -> Result<Node, Problem> {
        let is_text_field = self.field.steps == Some(next);
        let Some(step) = self.path.steps.get(next) else {
            // A label or an annotation can only be a string.
            return self.written_over(&if is_text_field && self.field.metadata { "".into() } else { Node::Null });
        };
        self.budget.write(4 * NODE_BYTES + step.key.len())?;
        if is_text_field || matches!(step.kind, StepKind::Document(_)) {
            let action = self.rewrite(&Text::EMPTY, next, &mut 0)?;
            return Ok(action.map_or_else(|| "".into(), |action| action.value().clone()));
        }
        Ok(match step.kind {
            StepKind::Key => self.map_of(&step.key, self.create(next + 1)?).into(),
            StepKind::Wildcard => Seq::new().into(),
            StepKind::Index(index) if index > 0 => return Err(self.past_the_end(next, index, 0)),
            _ => Seq::from(vec![Item::new(self.create_item(next)?, self.pos)]).into(),
        })
    }

    /// A new list item for the step to lead to. After `[key=value]` it is one that the step will find.
    fn create_item(&self, step: usize) -> Result<Node, Problem> {
        let StepKind::Lookup(lookup) = &self.path.steps[step].kind else { return self.create(step + 1) };
        self.budget.write(NODE_BYTES + lookup.key.len() + lookup.value.len())?;
        let rest = &self.path.steps[step + 1..];
        // Writing a part of the very text that was looked up starts from that text, as `[=--host=]` needs.
        let ends_at_lookup = rest.iter().map(|step| &step.key).eq(Some(&lookup.key).filter(|key| !key.is_empty()));
        let created = match &self.target.part {
            Some(_) if ends_at_lookup => {
                let text = self.written_over(&lookup.value.as_str().into())?;
                if rest.is_empty() { text } else { self.map_of(&lookup.key, text).into() }
            }
            _ => self.create(step + 1)?,
        };
        let Some(fields) = created.as_map().filter(|_| !lookup.key.is_empty() && !rest.is_empty()) else {
            return Ok(created);
        };
        let mut item = self.map_of(&lookup.key, lookup.created_value());
        fields.iter().for_each(|entry| item.set(entry.key.clone(), entry.item.clone()));
        Ok(item.into())
    }

    fn map_of(&self, key: &str, value: Node) -> Map {
        vec![Entry { key: key.into(), item: Item::new(value, self.pos) }].into()
    }

    fn past_the_end(&self, step: usize, index: usize, length: usize) -> Problem {
        Problem::PastTheEnd { at: self.path.name_of(step), index, length }
    }
}
