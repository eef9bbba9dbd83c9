//! Which objects a replacement reads from and writes to.

use std::fmt;

use overprint_yaml::{Node, Text};

use crate::budget::Budget;
use crate::error::Problem;
use crate::index::Fact;
use crate::labels::LabelSelector;
use crate::path::Path;
use crate::pattern::{Pattern, Patterns, has_operators};
use crate::value::text_of;

/// The fields that name an object, the most telling first.
pub(crate) const ID_FIELDS: [&str; 5] = ["name", "kind", "namespace", "group", "version"];

/// Values for [`ID_FIELDS`].
type Id = [Text; 5];

pub(crate) struct Identity {
    id: Id,
    /// What the object was called before kustomize renamed or moved it.
    earlier: Vec<Id>,
}

/// A field that Kubernetes defines as a string, such as a ConfigMap's value or an annotation.
#[derive(Clone, Copy, Default)]
pub(crate) struct TextField {
    /// How many steps of the path lead to it, if the path passes one.
    pub steps: Option<usize>,
    pub base64: bool,
    pub secret: bool,
    /// A label or an annotation.
    pub metadata: bool,
}

impl Identity {
    pub fn of(object: &Node, with_earlier_names: bool) -> Self {
        let text = |keys: &[&str]| object.at(keys).and_then(text_of).unwrap_or_default();
        let api_version = text(&["apiVersion"]);
        let (group, version) = api_version.split_once('/').unwrap_or(("", &api_version));
        let id_of = |name: &str, kind: &str, namespace: &str| [name, kind, namespace, group, version].map(Text::from);
        let id = id_of(&text(&["metadata", "name"]), &text(&["kind"]), &text(&["metadata", "namespace"]));
        if !with_earlier_names {
            return Self { id, earlier: Vec::new() };
        }
        let [names, kinds, namespaces] = ["Names", "Kinds", "Namespaces"]
            .map(|field| text(&["metadata", "annotations", &format!("internal.config.kubernetes.io/previous{field}")]));
        let earlier = names.split_terminator(',').zip(kinds.split(',')).zip(namespaces.split(','));
        Self { id, earlier: earlier.map(|((name, kind), namespace)| id_of(name, kind, namespace)).collect() }
    }

    fn ids(&self) -> impl Iterator<Item = &Id> {
        std::iter::once(&self.id).chain(&self.earlier)
    }

    /// The bytes of all its fields.
    pub fn size(&self) -> usize {
        self.ids().flatten().map(|text| text.len()).sum()
    }

    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.ids().flat_map(|id| id.iter().enumerate().map(|(field, text)| Fact::id_field(field, text)))
    }

    /// Whether each field is as wanted. As in kustomize, having no namespace is being in `default`.
    pub fn is(&self, wanted: &SourceId) -> bool {
        let is_default = |id: &Id, field: usize| ID_FIELDS[field] == "namespace" && id[field].is_empty();
        self.ids().any(|id| {
            wanted.0.iter().all(|(field, text)| id[*field] == *text || (*text == *"default" && is_default(id, *field)))
        })
    }

    pub fn text_field(&self, path: &Path) -> TextField {
        let [_, kind, _, group, _] = &self.id;
        let kind = if group.is_empty() { kind.as_bytes() } else { b"" };
        let key = |step: usize| path.steps.get(step).map_or("", |step| &step.key);
        let field = TextField { secret: kind == b"Secret", ..TextField::default() };
        match (kind, key(0), key(1)) {
            (b"Secret", "data", _) | (b"ConfigMap", "binaryData", _) => {
                TextField { steps: Some(2), base64: true, ..field }
            }
            (b"Secret", "stringData", _) | (b"ConfigMap", "data", _) => TextField { steps: Some(2), ..field },
            (_, "metadata", "annotations" | "labels") => TextField { steps: Some(3), metadata: true, ..field },
            _ => field,
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [name, kind, namespace, ..] = &self.id;
        if name.is_empty() {
            return write!(f, "the unnamed {}", if kind.is_empty() { "object".into() } else { kind.to_str_lossy() });
        }
        let separator = if namespace.is_empty() { "" } else { "/" };
        write!(f, "{kind} {namespace}{separator}{name}")
    }
}

/// The exact values that a source asks for, each with its index in [`ID_FIELDS`].
#[derive(Clone, Debug)]
pub(crate) struct SourceId(pub Vec<(usize, Text)>);

impl SourceId {
    /// What is true of the object. `default` is left out, as it also stands for no namespace.
    pub fn facts(&self) -> Vec<Fact> {
        let exact = self.0.iter().filter(|(_, text)| *text != *"default");
        exact.map(|(field, text)| Fact::id_field(*field, text)).collect()
    }
}

impl fmt::Display for SourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<_> = self.0.iter().map(|(field, text)| format!("{}: {text}", ID_FIELDS[*field])).collect();
        write!(f, "{{{}}}", fields.join(", "))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Matcher {
    Exactly(Text),
    Whole(Pattern),
}

impl Matcher {
    pub fn new(text: &str, patterns: &mut Patterns) -> Result<Self, String> {
        if !has_operators(text) && !text.contains('.') {
            return Ok(Self::Exactly(text.into()));
        }
        let pattern = patterns.compile(&format!("^(?:{text})$"));
        pattern.map(Self::Whole).map_err(|error| format!("`{text}` is not a valid regular expression: {error}"))
    }
}

/// A `select`, or one entry of a `reject`.
#[derive(Clone, Debug)]
pub(crate) struct Selector {
    /// Each matcher with its index in [`ID_FIELDS`].
    pub id: Vec<(usize, Matcher)>,
    pub labels: LabelSelector,
    pub annotations: LabelSelector,
}

impl Selector {
    /// What is true of every object that it selects.
    pub fn facts(&self) -> Vec<Fact> {
        let exact = self.id.iter().filter_map(|(field, matcher)| match matcher {
            Matcher::Exactly(text) => Some(Fact::id_field(*field, text)),
            Matcher::Whole(_) => None,
        });
        exact.chain(self.labels.facts()).collect()
    }

    pub fn selects(&self, identity: &Identity, object: &Node, budget: &Budget) -> Result<bool, Problem> {
        Ok(self.matches_id(identity, budget)? && self.matches_metadata(object, budget)?)
    }

    /// As in kustomize, either half of an entry is enough to reject, and an empty half rejects nothing.
    pub fn rejects(&self, identity: &Identity, object: &Node, budget: &Budget) -> Result<bool, Problem> {
        budget.work(1)?;
        Ok((!self.id.is_empty() && self.matches_id(identity, budget)?)
            || (self.has_metadata_terms() && self.matches_metadata(object, budget)?))
    }

    fn matches_id(&self, identity: &Identity, budget: &Budget) -> Result<bool, Problem> {
        identity.ids().try_fold(false, |found, id| Ok(found || self.matches_one_id(id, budget)?))
    }

    fn matches_one_id(&self, id: &Id, budget: &Budget) -> Result<bool, Problem> {
        for (field, matcher) in &self.id {
            let text = &id[*field];
            let matches = match matcher {
                Matcher::Exactly(wanted) => text == wanted,
                Matcher::Whole(pattern) => pattern.is_found_in(&text.to_str_lossy(), budget)?,
            };
            if !matches {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn has_metadata_terms(&self) -> bool {
        !self.labels.is_empty() || !self.annotations.is_empty()
    }

    fn matches_metadata(&self, object: &Node, budget: &Budget) -> Result<bool, Problem> {
        if !self.has_metadata_terms() {
            return Ok(true);
        }
        budget.work(self.labels.length + self.annotations.length)?;
        Ok(self.labels.matches(object.at(&["metadata", "labels"]))
            && self.annotations.matches(object.at(&["metadata", "annotations"])))
    }
}
