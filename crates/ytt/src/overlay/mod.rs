//! Overlays: walks a right side against a left side, which it changes.

mod count;
mod index;
mod matcher;
mod mismatch;
mod plan;
mod siblings;

use overprint_starlark::{Args, Error, ErrorKind, Result, Thread, Value};
use overprint_yaml::{Item, Map, Node, Pos, deeper};

pub(crate) use matcher::Matcher;

use self::count::Count;
use self::index::Index;
use self::plan::{Operation, Plan};
use self::siblings::{Sequence, Siblings};
use crate::annotation::set_computed;
use crate::convert::to_node;
use crate::diagnostic::Path;
use crate::fragment::Fragment;
use crate::render::Render;
use crate::template::Role;
use crate::{Action, Candidate, Document, Edit, Search};

/// Places among siblings, in order.
type Places = smallvec::SmallVec<[usize; 2]>;

/// What the left side is, which decides the wording of errors and whether edits are traced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Output,
    Values { is_library: bool },
    Schema,
    Other,
}

pub(crate) struct Overlay<'a> {
    thread: &'a mut Thread,
    render: &'a Render,
    purpose: Purpose,
    /// The id of the document that is being changed.
    document: usize,
}

/// Where two collections meet.
#[derive(Clone, Copy)]
struct Site<'a> {
    path: &'a Path<'a>,
    /// The nearest known position on each side; what code computed has none of its own.
    left: Pos,
    right: Pos,
    inherited: &'a Count,
}

/// One node of the right side.
struct Right<'a> {
    key: &'a Node,
    item: &'a Item,
    pos: Pos,
    plan: Plan,
}

impl<'a> Overlay<'a> {
    pub fn new(thread: &'a mut Thread, render: &'a Render, purpose: Purpose) -> Self {
        Self { thread, render, purpose, document: 0 }
    }

    fn at_root<T>(pos: Pos, work: impl FnOnce(Site<'_>) -> T) -> T {
        work(Site { path: &Path::Root, left: Pos::default(), right: pos, inherited: &Count::default() })
    }

    pub fn apply_documents(&mut self, left: &mut Vec<Document>, right: &[Item]) -> Result<()> {
        let pos = self.thread.call_pos();
        Self::at_root(pos, |site| self.sequence(&mut Sequence::new(left), right, site))
    }

    /// Applies one document to another, whatever its matcher says.
    pub fn apply_document(&mut self, left: &mut Item, right: &Item) -> Result<()> {
        let mut documents = vec![Document { item: std::mem::take(left), file: right.pos.file, id: 0 }];
        let outcome = Self::at_root(right.pos, |site| {
            let right = self.plan(&Node::Null, right, site)?;
            self.operate(&mut Sequence::new(&mut documents), &[0], &right, site)
        });
        *left = documents.pop().map(|document| document.item).unwrap_or_default();
        outcome
    }

    /// A right side that is not a collection changes nothing.
    pub fn apply_value(&mut self, left: &mut Node, right: &Node, pos: Pos) -> Result<()> {
        if right.is_collection() {
            Self::at_root(pos, |site| self.merge_collections(left, right, site))
        } else {
            Ok(())
        }
    }

    fn merge_collections(&mut self, left: &mut Node, right: &Node, site: Site<'_>) -> Result<()> {
        match (&mut *left, right) {
            (Node::Map(map), Node::Map(entries)) => {
                self.thread.budget.spend(map.len())?;
                let map: &mut Map = std::sync::Arc::make_mut(map);
                entries.iter().try_for_each(|entry| self.node(map, &entry.key, &entry.item, None, site))
            }
            (Node::Seq(items), Node::Seq(right)) => {
                self.thread.budget.spend(items.len())?;
                let items = std::sync::Arc::make_mut(items);
                let mut detached = items.edit(std::mem::take);
                let outcome = self.sequence(&mut Sequence::new(&mut detached), right, site);
                *items = detached.into();
                outcome
            }
            _ => Err(mismatch::wrong_kind(left, right, site)),
        }
    }

    fn sequence(&mut self, left: &mut impl Siblings, right: &[Item], site: Site<'_>) -> Result<()> {
        let mut index = Index::worth_building(left.len(), right.len());
        for item in right {
            self.node(left, &Node::Null, item, index.as_mut(), site).map_err(|error| match left.role() {
                Role::Document if error.pos != item.pos => error.with_label(item.pos, "in this overlay"),
                _ => error,
            })?;
        }
        Ok(())
    }

    fn plan<'r>(&self, key: &'r Node, item: &'r Item, site: Site<'_>) -> Result<Right<'r>> {
        let pos = item.pos.or(site.right);
        self.thread.budget.spend(16).map_err(|error| error.at(pos))?;
        let plan = Plan::of(&self.render.notes.of(item)).map_err(|error| error.with_label(pos, "on this node"))?;
        Ok(Right { key, item, pos, plan })
    }

    fn node(
        &mut self,
        left: &mut impl Siblings,
        key: &Node,
        item: &Item,
        mut index: Option<&mut Index>,
        site: Site<'_>,
    ) -> Result<()> {
        let mut right = self.plan(key, item, site)?;
        right.plan.settle(left.role()).map_err(|error| error.at(right.pos))?;
        let mut places = Places::new();
        if !matches!(right.plan.operation, Operation::Append) {
            places = self.search(left, &right, index.as_deref_mut(), site)?;
            let count = right.plan.count.inheriting(site.inherited).map_err(|error| error.at(right.pos))?;
            if !count.admits(self.thread, places.len()).map_err(|error| error.at(right.pos))? {
                return if count.skips() {
                    Ok(())
                } else {
                    Err(self.unexpected_count(left, &places, &count, &right, site))
                };
            }
        }
        let length = left.len();
        self.operate(left, &places, &right, site).map_err(|error| error.at(right.pos))?;
        index.map_or(Ok(()), |index| index.follow(&self.thread.budget, left, length, &places, &right.plan.operation))
    }

    fn search(
        &mut self,
        left: &impl Siblings,
        right: &Right<'_>,
        index: Option<&mut Index>,
        site: Site<'_>,
    ) -> Result<Places> {
        // A matcher may apply overlays of its own, so this search need not stay the last.
        let traced = self.render.trace.as_ref().map(|trace| {
            let searches = &mut trace.borrow_mut().searches;
            searches.push(Search {
                pos: right.pos,
                matcher: right.plan.matcher.as_ref().map(|_| right.plan.match_pos),
                path: (left.role() != Role::Document).then(|| site.path.steps()),
                right: right.item.value.clone(),
                candidates: Default::default(),
            });
            (trace, searches.len() - 1)
        });
        let narrowed = match (&right.plan.matcher, index) {
            (None, _) => Some(left.position(right.key).into_iter().collect()),
            (Some(matcher), Some(index)) if traced.is_none() => index
                .candidates(&self.thread.budget, left, matcher, &right.item.value)
                .map_err(|error| error.at(right.pos))?,
            _ => None,
        };
        let mut places = Places::new();
        for nth in 0..narrowed.as_ref().map_or(left.len(), Places::len) {
            let place = narrowed.as_ref().map_or(nth, |narrowed| narrowed[nth]);
            let candidate = left.item(place);
            let verdict = right.plan.matcher.as_ref().map_or(Ok(true), |matcher| {
                let key = left.key(place);
                let verdict = matcher.accepts(self.thread, &key, &candidate.value, &right.item.value);
                verdict.map_err(|error| mismatch::in_matcher(error, &key, candidate, right))
            });
            if let Some((trace, search)) = traced {
                let verdict = verdict.as_ref().ok().copied();
                let candidate = Candidate { index: left.key(place), left: candidate.clone(), verdict };
                trace.borrow_mut().searches[search].candidates.push(candidate);
            }
            places.extend(verdict?.then_some(place));
        }
        Ok(places)
    }

    fn operate(&mut self, left: &mut impl Siblings, places: &[usize], right: &Right<'_>, site: Site<'_>) -> Result<()> {
        let end = left.len();
        match &right.plan.operation {
            Operation::Merge if places.is_empty() && left.role() == Role::Document => Ok(()),
            Operation::Merge | Operation::Append if places.is_empty() => self.add(left, end, right, None, site),
            Operation::Replace { via, or_add: true } if places.is_empty() => {
                let value = self.through(via.as_ref(), &Node::Null, right)?;
                self.add(left, end, right, value, site)
            }
            Operation::Merge | Operation::Append => {
                places.iter().try_for_each(|place| self.merge(left, *place, right, site))
            }
            Operation::Replace { via, .. } => places.iter().try_for_each(|place| {
                let value = self.through(via.as_ref(), &left.item(*place).value, right)?;
                let item = right.as_written(value);
                self.record(left, *place, Action::Replace, Some(&item.value), right, site);
                left.replace(&self.thread.budget, *place, right.key, item)
            }),
            Operation::Remove => {
                places.iter().rev().for_each(|place| self.record(left, *place, Action::Remove, None, right, site));
                self.thread.budget.spend(if places.is_empty() { 0 } else { end })?;
                left.remove(places);
                Ok(())
            }
            Operation::Insert { via, before, after } => {
                let mut added = 0;
                for place in places {
                    let value = self.through(via.as_ref(), &left.item(place + added).value, right)?;
                    for offset in [before.then_some(0), after.then_some(1)].into_iter().flatten() {
                        self.thread.budget.spend(left.len() - place - added)?;
                        let (neighbour, at) = (place + added, place + added + offset);
                        left.insert(at, neighbour, right.key, right.as_written(value.clone()))?;
                        self.record(left, at, Action::Add, Some(&left.item(at).value), right, site);
                        added += 1;
                    }
                }
                Ok(())
            }
            Operation::Assert { via } => {
                places.iter().try_for_each(|place| {
                    self.assert(via.as_ref(), left.item(*place), right)?;
                    // The children of an assertion are overlays in their own right.
                    if right.item.value.is_collection() { self.merge(left, *place, right, site) } else { Ok(()) }
                })
            }
        }
    }

    fn add(
        &mut self,
        left: &mut impl Siblings,
        end: usize,
        right: &Right<'_>,
        value: Option<Node>,
        site: Site<'_>,
    ) -> Result<()> {
        left.insert(end, end.saturating_sub(1), right.key, right.as_written(value))?;
        self.record(left, end, Action::Add, Some(&left.item(end).value), right, site);
        Ok(())
    }

    fn merge(&mut self, left: &mut impl Siblings, place: usize, right: &Right<'_>, site: Site<'_>) -> Result<()> {
        let value = &right.item.value;
        if !value.is_collection() || left.item(place).value.is_null() {
            self.record(left, place, Action::Set, Some(value), right, site);
            let item = left.item_mut(place);
            (item.value, item.pos) = (value.clone(), right.pos);
            set_computed(item, false);
            return Ok(());
        }
        self.document = left.document(place).unwrap_or(self.document);
        let (key, role, item) = (left.key(place), left.role(), left.item_mut(place));
        let inherited = right.plan.child_count.overriding(site.inherited);
        let path = descend(site.path, role, &key);
        let site = Site { path: &path, left: item.pos.or(site.left), right: right.pos, inherited: &inherited };
        deeper(|| self.merge_collections(&mut item.value, value, site))
    }

    /// The result of a `via` function, if there is one.
    fn through(&mut self, via: Option<&Value>, left: &Node, right: &Right<'_>) -> Result<Option<Node>> {
        via.map(|via| self.call(via, left, right).and_then(|value| to_node(&self.thread.budget, &value))).transpose()
    }

    fn call(&mut self, via: &Value, left: &Node, right: &Right<'_>) -> Result<Value> {
        let sides = [Fragment::or_scalar(left), Fragment::or_scalar(&right.item.value)];
        self.thread.call(via, Args::of(&sides)).map_err(|error| mismatch::in_via(error, left, right))
    }

    fn assert(&mut self, via: Option<&Value>, left: &Item, right: &Right<'_>) -> Result<()> {
        let reason = match via.map(|via| self.call(via, &left.value, right)).transpose()? {
            None => {
                self.thread.budget.admit(&right.item.value)?;
                return mismatch::assert_subset(left, right);
            }
            Some(Value::None | Value::Bool(true)) => return Ok(()),
            Some(Value::Bool(false)) => "the function returned False".into(),
            Some(Value::Tuple(parts)) => match &parts[..] {
                [Value::Bool(true), _] => return Ok(()),
                [Value::Bool(false), Value::Str(message)] => message.to_string(),
                _ => "the function must return None, a bool or (bool, message)".into(),
            },
            Some(other) => {
                format!("the function must return None, a bool or (bool, message), not {}", other.type_name())
            }
        };
        Err(Error::of_kind(ErrorKind::Overlay, format!("@overlay/assert failed: {reason}"))
            .with_label(left.pos, "checked against this"))
    }

    #[inline]
    fn record(
        &self,
        left: &impl Siblings,
        place: usize,
        action: Action,
        new: Option<&Node>,
        right: &Right<'_>,
        site: Site<'_>,
    ) {
        let (Some(trace), Purpose::Output) = (&self.render.trace, self.purpose) else { return };
        trace.borrow_mut().edits.push(Edit {
            document: left.document(place).unwrap_or(self.document),
            path: descend(site.path, left.role(), &left.key(place)).steps(),
            action,
            old: (action != Action::Add).then(|| left.item(place).clone()),
            new: new.cloned(),
            pos: right.pos,
        });
    }
}

impl Right<'_> {
    /// The node with its annotations, and with another value if one is given.
    fn as_written(&self, value: Option<Node>) -> Item {
        Item { value: value.unwrap_or_else(|| self.item.value.clone()), pos: self.pos, note: self.item.note }
    }
}

fn descend<'a>(path: &'a Path<'a>, role: Role, key: &'a Node) -> Path<'a> {
    if role == Role::Document { *path } else { Path::Key(path, key) }
}
