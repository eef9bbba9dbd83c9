//! A Workload, Deliverable or Runnable, as templates and selectors see it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use kube::api::ObjectMeta;
use overprint_yaml::{Map, Node};

use super::json::{items, sort_entries, sorted, text_at, to_node};
use super::typed_view::Shape;
use crate::api::{API_VERSION, Deliverable, NOT_OBSERVED, OwnerKind, OwnerStatus, Runnable, Workload};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Owner(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    kind: OwnerKind,
    name: String,
    namespace: String,
    uid: String,
    generation: Option<i64>,
    labels: BTreeMap<String, String>,
    status: OwnerStatus,
    stored: Node,
    object: Node,
    typed: OnceLock<Node>,
    references: Node,
}

impl From<&Workload> for Owner {
    fn from(workload: &Workload) -> Self {
        Self::new(OwnerKind::Workload, &workload.metadata, &to_node(workload), workload.status.clone())
    }
}

impl From<&Deliverable> for Owner {
    fn from(deliverable: &Deliverable) -> Self {
        Self::new(OwnerKind::Deliverable, &deliverable.metadata, &to_node(deliverable), deliverable.status.clone())
    }
}

impl From<&Runnable> for Owner {
    fn from(runnable: &Runnable) -> Self {
        Self::new(OwnerKind::Runnable, &runnable.metadata, &to_node(runnable), None)
    }
}

impl Owner {
    fn new(kind: OwnerKind, metadata: &ObjectMeta, object: &Node, status: Option<OwnerStatus>) -> Self {
        let mut stored = sorted(object);
        if let Some(metadata) = stored.get_mut("metadata").and_then(Node::as_map_mut) {
            metadata.remove("managedFields");
        }
        // Templates and selectors see a new owner as under Cartographer, whose CRDs give no status by default.
        if let Some(status) = stored.get_mut("status").and_then(Node::as_map_mut)
            && status.get("observedGeneration") == Some(&NOT_OBSERVED.into())
        {
            status.remove("observedGeneration");
        }
        Shape::of(kind).respell_quantities(&mut stored);
        let mut object = stored.clone();
        ensure_map(Some(&mut object), "status");
        if kind == OwnerKind::Workload {
            ensure_map(object.get_mut("spec"), "build");
        }
        let [name, namespace, uid] =
            [&metadata.name, &metadata.namespace, &metadata.uid].map(|field| field.clone().unwrap_or_default());
        let reference = Node::map::<_, Node>([
            ("apiVersion", API_VERSION.into()),
            ("kind", kind.as_str().into()),
            ("name", name.as_str().into()),
            ("uid", uid.as_str().into()),
            ("controller", true.into()),
            ("blockOwnerDeletion", true.into()),
        ]);
        Self(Arc::new(Inner {
            kind,
            name,
            namespace,
            uid,
            generation: metadata.generation,
            labels: metadata.labels.clone().unwrap_or_default(),
            status: status.unwrap_or_default(),
            stored,
            object,
            typed: OnceLock::new(),
            references: Node::seq([reference]),
        }))
    }

    pub fn kind(&self) -> OwnerKind {
        self.0.kind
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn namespace(&self) -> &str {
        &self.0.namespace
    }

    pub fn uid(&self) -> &str {
        &self.0.uid
    }

    pub fn generation(&self) -> Option<i64> {
        self.0.generation
    }

    pub fn labels(&self) -> &BTreeMap<String, String> {
        &self.0.labels
    }

    /// The status that a Workload or Deliverable came with.
    pub fn status(&self) -> &OwnerStatus {
        &self.0.status
    }

    pub(super) fn service_account_name(&self) -> Option<&str> {
        Some(text_at(self.stored(), &["spec", "serviceAccountName"])).filter(|name| !name.is_empty())
    }

    pub(super) fn params(&self) -> impl Iterator<Item = (&str, &Node)> {
        let params = items(self.stored().at(&["spec", "params"]));
        params.filter_map(|param| Some((param.get("name")?.as_str()?, param.get("value")?)))
    }

    /// Only the fields that are set.
    pub(super) fn stored(&self) -> &Node {
        &self.0.stored
    }

    /// As the context holds it: `status`, and a Workload's `spec.build`, are always there.
    pub(super) fn object(&self) -> &Node {
        &self.0.object
    }

    /// With an empty value in each unset field.
    pub(super) fn typed(&self) -> &Node {
        self.0.typed.get_or_init(|| {
            let mut typed = self.object().clone();
            Shape::of(self.kind()).fill_unset(&mut typed);
            typed
        })
    }

    /// The `ownerReferences` of the objects stamped for it.
    pub(super) fn references(&self) -> &Node {
        &self.0.references
    }
}

/// `Workload team/shop`
impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", self.kind(), self.namespace(), self.name())
    }
}

fn ensure_map(parent: Option<&mut Node>, key: &str) {
    if let Some(parent) = parent.and_then(Node::as_map_mut).filter(|parent| parent.get(key).is_none_or(Node::is_null)) {
        parent.insert(key, Map::default());
        parent.edit(|entries| sort_entries(entries));
    }
}
