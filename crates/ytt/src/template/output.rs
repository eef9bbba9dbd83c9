//! Carries out directives: builds the YAML or text of each file and function that is running.
//!
//! Code may open a block in one place of the tree and close it in another, so nesting is not taken from the code.
//! A node stays open until one arrives that was not written inside it.

use std::ops::Range;

use overprint_starlark::{Args, Budget, Error, Result, Value};
use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Item, Map, Node, Pos, Seq, Text};

use super::{NodeStep, Role, Step};
use crate::annotation::{Annotation, Name, Notes, set_computed};
use crate::convert::{to_documents, to_node};
use crate::fragment::Fragment;

#[derive(Default)]
pub(crate) struct Output {
    frames: Vec<Frame>,
    /// The open nodes of all frames, outermost first. Each frame's first is its root.
    open: Vec<Open>,
}

#[derive(Default)]
struct Frame {
    base: usize,
    annotations: Vec<Annotation>,
    text: Option<MeteredVec<u8>>,
    templated_key: Option<Text>,
}

struct Open {
    span: Range<u32>,
    key: Node,
    item: Item,
    children: Option<Children>,
    /// Set by `template.replace`, which has put other nodes in its place.
    is_replaced: bool,
}

enum Children {
    Map(Map),
    Array(Seq),
    Documents(Seq),
}

pub(crate) enum Produced {
    Nothing,
    Text(Text),
    Collection(Node),
    Documents(Seq),
}

impl Children {
    fn of(role: Role, capacity: usize) -> Self {
        match role {
            Role::Document => Self::Documents(Seq::with_capacity(capacity)),
            Role::MapItem => Self::Map(Map::with_capacity(capacity)),
            Role::ArrayItem => Self::Array(Seq::with_capacity(capacity)),
        }
    }

    fn role(&self) -> Role {
        match self {
            Self::Map(_) => Role::MapItem,
            Self::Array(_) => Role::ArrayItem,
            Self::Documents(_) => Role::Document,
        }
    }
}

impl Open {
    fn root(span: Range<u32>, role: Role) -> Self {
        Self { span, key: Node::Null, item: Item::default(), children: Some(Children::of(role, 4)), is_replaced: false }
    }
}

impl Output {
    pub fn begin(&mut self) {
        self.frames.push(Frame { base: self.open.len(), ..Frame::default() });
    }

    pub fn end(&mut self) -> Produced {
        let frame = self.frames.pop().unwrap_or_default();
        while self.open.len() > frame.base + 1 {
            self.close();
        }
        let root = self.open.drain(frame.base..).next();
        match (root.and_then(|root| root.children), frame.text) {
            (Some(Children::Map(map)), _) => Produced::Collection(map.into()),
            (Some(Children::Array(items)), _) => Produced::Collection(items.into()),
            (Some(Children::Documents(documents)), _) => Produced::Documents(documents),
            (None, Some(text)) => Produced::Text(Text::new(&text)),
            (None, None) => Produced::Nothing,
        }
    }

    /// `keys_override` lets any key repeat.
    pub fn run(
        &mut self,
        budget: &Budget,
        notes: &Notes,
        step: &Step,
        args: Args<'_>,
        keys_override: bool,
    ) -> Result<()> {
        let (Some(frame), operand) = (self.frames.last_mut(), args.positional.first()) else { return Ok(()) };
        match (step, operand) {
            (Step::Open(node), _) => return self.open_node(budget, notes, node, keys_override),
            (Step::SetValue, Some(value)) => return self.set_value(budget, value),
            (Step::Annotate(Some(name), pos), _) => {
                budget.spend(24)?;
                let (positional, named) = (args.positional.to_vec().into(), args.named.to_vec().into());
                frame.annotations.push(Annotation { name: *name, pos: *pos, positional, named });
            }
            (Step::StartText, _) => frame.text = Some(MeteredVec::new()),
            (Step::Literal(text), _) | (Step::Print, Some(Value::Str(text))) => {
                let out = frame.text.get_or_insert_default();
                budget.check_output(out.len() + text.len())?;
                budget.allocate(text.len() + 32)?;
                out.edit(|out| out.extend_from_slice(text));
            }
            (Step::Print, Some(other)) => return Err(other.is_not("a string").with_help("convert it with `str(...)`")),
            (Step::TextAsKey, _) => frame.templated_key = frame.text.take().map(|text| Text::new(&text)),
            (Step::TextAsValue, _) => {
                let text = Text::new(&frame.text.take().unwrap_or_default());
                return self.set_value(budget, &Value::Str(text));
            }
            (Step::Annotate(None, _) | Step::SetValue | Step::Print, _) => {}
        }
        Ok(())
    }

    fn open_node(&mut self, budget: &Budget, notes: &Notes, node: &NodeStep, keys_override: bool) -> Result<()> {
        budget.spend(12)?;
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        let (base, annotations) = (frame.base, std::mem::take(&mut frame.annotations));
        let key = frame.templated_key.take().map_or_else(|| node.key.clone(), Node::Str);
        if self.open.len() == base {
            self.open.push(Open::root(node.parent_span.clone(), node.role));
        }
        let encloses = |open: &Open| open.span.start < node.span.start && node.span.start < open.span.end;
        while self.open.len() > base + 1 && !self.open.last().is_some_and(encloses) {
            self.close();
        }
        let parent = self.open.last_mut().filter(|parent| encloses(parent)).and_then(|parent| parent.children.as_mut());
        let siblings = parent.filter(|siblings| siblings.role() == node.role).ok_or_else(|| misplaced(node))?;
        if let Children::Map(map) = siblings
            && let Some(earlier) = map.position(&key)
        {
            if !keys_override && !annotations.iter().any(|annotation| annotation.name == Name::MapKeyOverride) {
                return Err(repeated_key(&key, node.item.pos, map[earlier].item.pos));
            }
            remove_entry(budget, map, earlier)?;
        }
        if let Some((_, count)) = node.children {
            budget.spend(8 + count / 4)?;
        }
        self.open.push(Open {
            span: node.span.clone(),
            key,
            item: Item { note: notes.add(annotations), ..node.item.clone() },
            children: node.children.map(|(role, count)| Children::of(role, count)),
            is_replaced: false,
        });
        Ok(())
    }

    /// Hands the innermost node, which is not a root, to its parent.
    fn close(&mut self) {
        let Some(Open { key, mut item, children, is_replaced: false, .. }) = self.open.pop() else { return };
        match children {
            Some(Children::Map(map)) => item.value = map.into(),
            Some(Children::Array(items) | Children::Documents(items)) => item.value = items.into(),
            None => {}
        }
        match self.open.last_mut().and_then(|parent| parent.children.as_mut()) {
            Some(Children::Map(map)) => map.push(key, item),
            Some(Children::Array(items) | Children::Documents(items)) => items.push(item),
            None => {}
        }
    }

    fn set_value(&mut self, budget: &Budget, value: &Value) -> Result<()> {
        if let Some(open) = self.open.last_mut().filter(|open| !open.is_replaced) {
            open.item.value = to_node(budget, value)?;
            let is_computed = open.item.value.is_collection() && !matches!(value, Value::Object(_));
            set_computed(&mut open.item, is_computed);
        }
        Ok(())
    }

    /// Puts the children of a value in the place of the node that was opened last.
    pub fn splice(&mut self, budget: &Budget, notes: &Notes, value: &Value, keys_override: bool) -> Result<()> {
        let base = self.frames.last().map_or(0, |frame| frame.base);
        let [.., Open { children: Some(siblings), .. }, replaced] = &mut self.open[base..] else {
            return Err(Error::new("there is no document, map item or array item here to replace"));
        };
        replaced.is_replaced = true;
        let fragment = value.downcast::<Fragment>();
        let adopt = |child: &Item| {
            let mut item = Item { pos: child.pos.or(replaced.item.pos), ..child.clone() };
            if fragment.is_none() && item.value.is_collection() {
                set_computed(&mut item, true);
            }
            item
        };
        match siblings {
            Children::Documents(documents) if fragment.is_some_and(Fragment::holds_documents) => {
                to_documents(budget, value)?.iter().for_each(|document| documents.push(adopt(document)));
            }
            _ => match (siblings, to_node(budget, value)?) {
                (Children::Array(items), Node::Seq(new)) => new.iter().for_each(|item| items.push(adopt(item))),
                (Children::Documents(documents), Node::Seq(new)) if fragment.is_none() => {
                    new.iter().for_each(|document| documents.push(adopt(document)));
                }
                (Children::Map(map), Node::Map(new)) => {
                    let overrides = |item: &Item| notes.of(item).get(Name::MapKeyOverride).is_some();
                    // The keys of a dict always override.
                    let all_override = keys_override || fragment.is_none() || overrides(&replaced.item);
                    for entry in new.iter() {
                        if let Some(earlier) = map.position(&entry.key) {
                            if !all_override && !overrides(&entry.item) {
                                let error = repeated_key(&entry.key, replaced.item.pos, map[earlier].item.pos);
                                return Err(error.with_label(entry.item.pos, "spliced in from here"));
                            }
                            remove_entry(budget, map, earlier)?;
                        }
                        map.push(entry.key.clone(), adopt(&entry.item));
                    }
                }
                (siblings, other) => return Err(cannot_splice(siblings.role(), &other)),
            },
        }
        budget.check_memory(0)
    }
}

fn remove_entry(budget: &Budget, map: &mut Map, place: usize) -> Result<()> {
    budget.spend(2 * map.len())?;
    map.edit(|entries| entries.remove(place));
    Ok(())
}

#[cold]
fn cannot_splice(role: Role, found: &Node) -> Error {
    let expected = match role {
        Role::Document => "document set",
        Role::MapItem => "map",
        Role::ArrayItem => "array",
    };
    Error::new(format!("expected value to be {expected}, but was {}", found.type_name()))
}

#[cold]
fn misplaced(node: &NodeStep) -> Error {
    let what = match node.role {
        Role::Document => "document",
        Role::MapItem => "map item",
        Role::ArrayItem => "array item",
    };
    Error::new(format!("this {what} has nothing to belong to"))
        .at(node.item.pos)
        .with_help("a block above spans more than one collection: check where its `end` stands")
}

#[cold]
fn repeated_key(key: &Node, pos: Pos, earlier: Pos) -> Error {
    Error::new(format!("key '{}' is given twice", crate::diagnostic::key_text(key)))
        .at(pos)
        .with_label(earlier, "first given here")
        .with_help("to let it override the earlier one, annotate it with `#@yaml/map-key-override`")
}
