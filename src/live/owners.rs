//! Workloads, Deliverables and Runnables as the cluster holds them.

use std::fmt;
use std::sync::Arc;

use anyhow::{Context, bail};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use overprint_yaml::{Map, Node};
use serde::Serialize;

use super::api::{Api, Live, cannot_read, labels};
use crate::api::{OwnerKind, keys};
use crate::controller::Kind;
use crate::offline::{Resource, Subject};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct OwnerName {
    pub namespace: String,
    pub name: String,
    pub kind: &'static str,
}

/// `Workload team/shop`
impl fmt::Display for OwnerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", self.kind, self.namespace, self.name)
    }
}

#[derive(Clone)]
pub struct LiveOwner {
    pub kind: OwnerKind,
    pub live: Arc<Live>,
}

impl LiveOwner {
    /// The object as an owner, if it is one.
    pub(super) fn of(object: &Node) -> Option<Self> {
        let reference = crate::stamp::reference_to(object);
        let kind = OwnerKind::parse(&reference.kind).filter(|_| reference.group() == crate::api::GROUP)?;
        Some(Self { kind, live: Live::parse(&crate::stamp::to_json(object)).ok()? })
    }

    pub fn name(&self) -> OwnerName {
        let object = &self.live.object;
        OwnerName { namespace: object.namespace.to_string(), name: object.name.to_string(), kind: self.kind.as_str() }
    }

    pub fn node(&self) -> Node {
        self.live.object.to_node(&Kind::Owner(self.kind).resource()).unwrap_or_default()
    }
}

/// An owner as its templates see it, which is without the digest that it has if it was stamped itself.
pub fn subject_of(mut owner: Node) -> anyhow::Result<Subject> {
    if let Some(metadata) = owner.get_mut("metadata").and_then(Node::as_map_mut) {
        let annotations = metadata.get_mut("annotations").and_then(Node::as_map_mut);
        if annotations.is_some_and(|annotations: &mut Map| {
            annotations.remove(keys::RENDERING_DIGEST).is_some() && annotations.is_empty()
        }) {
            metadata.remove("annotations");
        }
    }
    match Resource::from_node(&owner)? {
        Resource::Owner(subject) => Ok(subject),
        _ => bail!("it is not an owner"),
    }
}

/// The owners with these labels, in one namespace or, given none, in all, a page at a time.
pub fn list_owners(api: &Api, namespace: &str, selector: &str) -> impl Stream<Item = anyhow::Result<Vec<LiveOwner>>> {
    stream::select_all(OwnerKind::ALL.map(|kind| pages(api, kind, namespace, labels(selector)).boxed()))
}

/// The owners that `NAME` or `KIND/NAME` stands for. A bare name is of the first kind that has it.
pub async fn find_owners(api: &Api, namespace: &str, text: &str) -> anyhow::Result<Vec<LiveOwner>> {
    let (kinds, name) = match text.split_once('/') {
        None => (OwnerKind::ALL.to_vec(), text),
        Some((word, name)) => {
            let kind = OwnerKind::ALL
                .into_iter()
                .find(|kind| super::proposal::names_kind(word, &Kind::Owner(*kind).resource()));
            (vec![kind.with_context(|| format!("{word} is not workload, deliverable or runnable"))?], name)
        }
    };
    let escaped = name.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=");
    let selector = format!("metadata.name={escaped}");
    for kind in &kinds {
        let owners = pages(api, *kind, namespace, ("fieldSelector", &selector)).try_concat().await?;
        if !owners.is_empty() {
            return Ok(owners);
        }
    }
    let what = if let [kind] = kinds[..] { kind.as_str() } else { "Workload, Deliverable or Runnable" };
    match namespace {
        "" => bail!("no namespace has a {what} named {name:?}"),
        _ => bail!("namespace {namespace} has no {what} named {name:?}"),
    }
}

fn pages<'a>(
    api: &'a Api,
    kind: OwnerKind,
    namespace: &str,
    selector: (&str, &str),
) -> impl Stream<Item = anyhow::Result<Vec<LiveOwner>>> + use<'a> {
    api.pages(&Kind::Owner(kind).resource(), namespace, selector)
        .map_ok(move |page| page.into_iter().map(|live| LiveOwner { kind, live }).collect())
        .map_err(move |error| cannot_read(Kind::Owner(kind), &error))
}
