//! `yamlfragment`: YAML as a Starlark value.

use std::cell::RefCell;
use std::rc::Rc;

use overprint_starlark::{Budget, Error, Object, Result, Value, is_identifier};
use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Item, Node, Text};

use crate::annotation::is_computed;
use crate::convert::{to_node, to_plain};

pub(crate) struct Fragment {
    /// A map, a sequence, or null if a function emitted nothing. It changes only when it is the left side of `overlay.apply`.
    node: RefCell<Node>,
    kind: Kind,
    /// The fragment that this was read from, and its place there. At most one; a vector so that a chain can drop.
    parent: Option<MeteredVec<(Rc<Fragment>, usize)>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Kind {
    pub holds_documents: bool,
    /// Overlays see lists and dicts that code placed as fragments too; otherwise they are read back as they were.
    pub is_all_yaml: bool,
    /// Whether it was made while a module was loading, so that the module may keep it.
    pub is_from_module: bool,
}

impl Fragment {
    pub fn wrap(node: Node, kind: Kind) -> Value {
        Value::object(Self { node: RefCell::new(node), kind, parent: None })
    }

    /// A node as the functions of overlays and validations get it.
    #[inline]
    pub fn or_scalar(node: &Node) -> Value {
        if node.is_collection() {
            return Self::wrap(node.clone(), Kind { is_all_yaml: true, ..Kind::default() });
        }
        Value::from_scalar(node)
    }

    pub fn node(&self) -> Node {
        self.node.borrow().clone()
    }

    pub fn holds_documents(&self) -> bool {
        self.kind.holds_documents
    }

    pub fn is_from_module(&self) -> bool {
        self.kind.is_from_module
    }

    /// Changes the content, here and in each fragment that this was read from and is still part of.
    pub fn overwrite(&self, node: Node) {
        let (mut changed, mut old) = (self, self.node.replace(node));
        while let Some((parent, place)) = changed.parent.as_ref().and_then(|parent| parent.first()) {
            let mut whole = parent.node();
            let Some(item) = whole.child_mut(*place).filter(|item| item.value.is_shared_with(&old)) else { return };
            item.value = changed.node();
            (changed, old) = (parent, parent.node.replace(whole));
        }
    }

    fn child(self: &Rc<Self>, budget: &Budget, place: usize, item: &Item) -> Result<Value> {
        if !item.value.is_collection() || (is_computed(item) && !self.kind.is_all_yaml) {
            return to_plain(budget, &item.value);
        }
        budget.spend(12)?;
        let (kind, parent) = (Kind { holds_documents: false, ..self.kind }, Some(vec![(self.clone(), place)].into()));
        Ok(Value::object(Self { node: RefCell::new(item.value.clone()), kind, parent }))
    }

    fn find(&self, budget: &Budget, key: &Value) -> Result<Option<usize>> {
        Ok(match (&*self.node.borrow(), key) {
            (Node::Map(map), Value::Str(name)) => budget.scan(name.len()).map(|()| map.position_of(name))?,
            (Node::Map(map), _) => map.position(&to_node(budget, key)?),
            (Node::Seq(items), Value::Int(place)) => usize::try_from(*place).ok().filter(|place| *place < items.len()),
            _ => None,
        })
    }

    fn string_keys(&self) -> Vec<Text> {
        let node = self.node.borrow();
        node.as_map()
            .iter()
            .flat_map(|map| map.iter().take(500))
            .filter_map(|entry| entry.key.as_text().cloned())
            .collect()
    }
}

impl Object for Fragment {
    fn type_name(&self) -> &'static str {
        "yamlfragment"
    }

    fn describe(&self) -> String {
        let kind = match *self.node.borrow() {
            Node::Null => return "yamlfragment(<nil>)".into(),
            Node::Map(_) => "Map",
            _ if self.holds_documents() => "DocumentSet",
            _ => "Array",
        };
        format!("yamlfragment(*yamlmeta.{kind})")
    }

    fn length(&self) -> Option<usize> {
        let node = self.node.borrow();
        Some(node.as_map().map(|map| map.len()).or(node.as_seq().map(|items| items.len())).unwrap_or(0))
    }

    fn is_iterable(&self) -> bool {
        true
    }

    fn items(self: Rc<Self>, budget: &Budget) -> Result<Vec<Value>> {
        budget.allocate_items::<[Value; 2]>(self.length().unwrap_or(0))?;
        match &*self.node.borrow() {
            Node::Map(map) => map.iter().map(|entry| to_plain(budget, &entry.key)).collect(),
            node => node.children().enumerate().map(|(place, item)| self.child(budget, place, item)).collect(),
        }
    }

    fn entries(self: Rc<Self>, budget: &Budget) -> Result<Option<Vec<(Value, Value)>>> {
        let Node::Map(map) = self.node() else { return Ok(self.node.borrow().is_null().then(Vec::new)) };
        let pair =
            |place: usize| Ok((to_plain(budget, &map[place].key)?, self.child(budget, place, &map[place].item)?));
        (0..map.len()).map(pair).collect::<Result<_>>().map(Some)
    }

    fn index(self: Rc<Self>, budget: &Budget, key: &Value) -> Result<Value> {
        match (self.find(budget, key)?, &*self.node.borrow()) {
            (Some(place), Node::Map(map)) => self.child(budget, place, &map[place].item),
            (Some(place), Node::Seq(items)) => self.child(budget, place, &items[place]),
            (_, Node::Seq(items)) => Err(Error::new(format!("key {} not in yamlfragment", key.excerpt()))
                .with_help(format!("it is an array of length {}, indexed from 0", items.len()))),
            _ => Err(key.missing_from("yamlfragment", &self.string_keys())),
        }
    }

    /// An integer is looked for among an array's indexes, as in ytt, and any other value among its items.
    fn contains(self: Rc<Self>, budget: &Budget, item: &Value) -> Result<bool> {
        let Node::Seq(items) = self.node() else { return Ok(self.find(budget, item)?.is_some()) };
        if matches!(item, Value::Int(_)) {
            return Ok(self.find(budget, item)?.is_some());
        }
        let sought = to_node(budget, item)?;
        budget.spend(items.len().saturating_mul(1 + budget.admit(&sought)? / 16))?;
        Ok(items.iter().any(|candidate| sought == candidate.value))
    }

    fn refuse_equality(&self) -> Option<Error> {
        Some(Error::new("two yamlfragments cannot be compared").with_help("compare `yaml.encode(...)` of each"))
    }

    fn attribute_help(&self, name: &Text) -> Option<String> {
        Some(match *self.node.borrow() {
            Node::Map(_) if is_identifier(name) && self.string_keys().contains(name) => format!("write `[\"{name}\"]`"),
            Node::Map(_) => "read a key as `[\"name\"]`; `dict(...)` gives a dict, which has methods".into(),
            _ => "`list(...)` gives a list, which has methods".into(),
        })
    }
}
