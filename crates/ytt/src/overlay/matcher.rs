//! What `by=` takes.

use std::rc::Rc;

use overprint_starlark::{Args, Error, ErrorKind, Object, Result, Thread, Value};
use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Node, Pos, Text, deeper};

use crate::convert::{to_node, to_plain};
use crate::diagnostic::Path;
use crate::fragment::Fragment;

/// The matchers of `@ytt:overlay` work on nodes directly. Templates see them as functions.
#[derive(Clone)]
pub(crate) enum Matcher {
    All,
    Index(i64),
    MapKey(Text),
    /// The pattern, and the fuel for comparing it once.
    Subset(Node, usize),
    And(Rc<MeteredVec<Matcher>>),
    Or(Rc<MeteredVec<Matcher>>),
    /// Holds one matcher.
    Not(Rc<MeteredVec<Matcher>>),
    Function(Value),
}

impl Matcher {
    pub fn of(by: &Value) -> Result<Self> {
        match (by, by.downcast::<Self>()) {
            (_, Some(matcher)) => Ok(matcher.clone()),
            (Value::Str(key), _) => Ok(Self::MapKey(key.clone())),
            _ if by.is_callable() => Ok(Self::Function(by.clone())),
            _ => Err(by
                .is_not("a function or the name of a key")
                .with_help("to match by content, write `overlay.subset(...)`")),
        }
    }

    pub fn accepts(&self, thread: &mut Thread, key: &Node, left: &Node, right: &Node) -> Result<bool> {
        thread.budget.spend(4)?;
        match self {
            Self::All => Ok(true),
            Self::Index(index) => match key {
                Node::Int(place) => Ok(place == index),
                _ => Err(Error::new("overlay.index only matches array items and documents")),
            },
            Self::MapKey(name) => {
                let (left, right) = (field(left, name, "a candidate")?, field(right, name, "the overlay's node")?);
                thread.budget.admit(right).map(|_| left == right)
            }
            Self::Subset(pattern, cost) => thread.budget.spend(*cost).map(|()| is_subset(pattern, left)),
            Self::And(all) => Self::any_gives(false, all, thread, [key, left, right]).map(|found| !found),
            Self::Or(all) => Self::any_gives(true, all, thread, [key, left, right]),
            Self::Not(one) => Self::any_gives(false, one, thread, [key, left, right]),
            Self::Function(function) => {
                thread.budget.spend(16)?;
                let arguments = [to_plain(&thread.budget, key)?, Fragment::or_scalar(left), Fragment::or_scalar(right)];
                match thread.call(function, Args::of(&arguments))? {
                    Value::Bool(verdict) => Ok(verdict),
                    other => {
                        Err(Error::new(format!("a matcher must return a bool, but returned {}", other.type_name())))
                    }
                }
            }
        }
    }

    fn any_gives(
        verdict: bool,
        matchers: &[Self],
        thread: &mut Thread,
        [key, left, right]: [&Node; 3],
    ) -> Result<bool> {
        for matcher in matchers {
            if deeper(|| matcher.accepts(thread, key, left, right))? == verdict {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What a candidate must contain to stand a chance, if that can be told without running code.
    pub(super) fn pattern(&self, right: &Node) -> Option<Node> {
        match self {
            Self::Subset(pattern, _) => Some(pattern.clone()),
            Self::MapKey(name) => field(right, name, "").ok().map(|value| Node::map([(name.clone(), value.clone())])),
            Self::And(all) => all.first().filter(|first| matches!(first, Self::Subset(..)))?.pattern(right),
            _ => None,
        }
    }
}

fn field<'a>(node: &'a Node, name: &Text, side: &str) -> Result<&'a Node> {
    let found = node.as_map().and_then(|map| Some(&map[map.position_of(name)?].item.value));
    found.ok_or_else(|| {
        let problem = if node.as_map().is_some() {
            "has no such key".into()
        } else {
            format!("is of type {}, not a map", node.type_name())
        };
        Error::of_kind(ErrorKind::Overlay, format!("cannot match by '{name}': {side} {problem}"))
            .with_help(format!("`by=overlay.subset({{\"{name}\": ...}})` passes over items that lack the key"))
    })
}

impl Object for Matcher {
    fn type_name(&self) -> &'static str {
        "builtin_function_or_method"
    }

    fn describe(&self) -> String {
        let name = match self {
            Self::All | Self::Function(_) => "all",
            Self::Index(_) => "index_matcher",
            Self::MapKey(_) => "map_key_matcher",
            Self::Subset(..) => "subset_matcher",
            Self::And(_) => "and_op",
            Self::Or(_) => "or_op",
            Self::Not(_) => "not_op",
        };
        format!("<built-in function overlay.{name}>")
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, thread: &mut Thread, args: Args<'_>) -> Result<Value> {
        let [key, left, right] = args.exactly().map_err(|error| {
            error
                .raised_by("a matcher takes index, left and right")
                .with_help("pass the matcher itself, as in `by=overlay.all`")
        })?;
        let [key, left, right] = [key, left, right].map(|value| to_node(&thread.budget, value));
        self.accepts(thread, &key?, &left?, &right?).map(Value::Bool)
    }
}

/// Where a node fails to contain a pattern.
pub(super) struct Difference<'a> {
    pub path: &'a Path<'a>,
    pub wanted: &'a Node,
    /// Nothing if the key or index is missing.
    pub found: Option<&'a Node>,
    pub pos: Pos,
}

fn is_subset(pattern: &Node, node: &Node) -> bool {
    each_difference(pattern, Some(node), Pos::default(), &Path::Root, &mut |_| false)
}

/// Maps compare by subset, and arrays by position and prefix. Tells whether `go_on` let the walk finish.
pub(super) fn each_difference(
    wanted: &Node,
    found: Option<&Node>,
    pos: Pos,
    path: &Path<'_>,
    go_on: &mut impl FnMut(Difference<'_>) -> bool,
) -> bool {
    let mut compare = |wanted: &Node, child: Option<&overprint_yaml::Item>, path: Path<'_>| {
        let (found, pos) = (child.map(|child| &child.value), child.map_or(pos, |child| child.pos.or(pos)));
        if wanted.is_collection() {
            return deeper(|| each_difference(wanted, found, pos, &path, go_on));
        }
        found == Some(wanted) || go_on(Difference { path: &path, wanted, found, pos })
    };
    match (wanted, found) {
        (Node::Map(entries), Some(Node::Map(map))) => entries.iter().all(|entry| {
            compare(
                &entry.item.value,
                map.position(&entry.key).map(|place| &map[place].item),
                Path::Key(path, &entry.key),
            )
        }),
        (Node::Seq(wanted), Some(Node::Seq(items))) => wanted
            .iter()
            .enumerate()
            .all(|(place, item)| compare(&item.value, items.get(place), Path::Index(path, place))),
        _ => (!wanted.is_collection() && found == Some(wanted)) || go_on(Difference { path, wanted, found, pos }),
    }
}
