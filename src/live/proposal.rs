//! Manifests to apply and objects to delete, laid over what the cluster holds.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use overprint_yaml::Node;

use super::api::{Api, Live, cannot_read, labels};
use super::owners::{LiveOwner, OwnerName};
use crate::api::{self, OwnerKind, TemplateKind};
use crate::controller::Kind;
use crate::controller::cluster::Resource as ApiResource;
use crate::offline::{Catalog, Manifest, Manifests, Resource};
use crate::stamp::{entries, file_selectors, reference_to, text_at};

/// Stands in for the UID of an object that does not exist yet.
pub(super) const NEW_UID: &str = "00000000-0000-0000-0000-000000000000";

#[derive(Default)]
pub struct Proposal {
    pub manifests: Manifests,
    pub deletions: Vec<Deletion>,
}

pub struct Deletion {
    resource: Arc<ApiResource>,
    namespace: String,
    name: String,
}

fn config_maps() -> Arc<ApiResource> {
    ApiResource::known("v1", "ConfigMap", "configmaps", true)
}

fn catalog_kinds() -> impl Iterator<Item = Kind> {
    [Kind::SupplyChain, Kind::Delivery].into_iter().chain(TemplateKind::ALL.map(Kind::Template))
}

/// Whether a word names a kind as it would for kubectl: in the singular or the plural, with or without its group.
pub(super) fn names_kind(word: &str, resource: &ApiResource) -> bool {
    let word = word.strip_suffix(api::GROUP).and_then(|word| word.strip_suffix('.')).unwrap_or(word);
    [&resource.kind, &resource.plural].iter().any(|name| name.eq_ignore_ascii_case(word))
        || (word, resource.kind.as_str()) == ("cm", "ConfigMap")
}

impl Deletion {
    /// Reads `KIND/NAME` or `KIND/NAMESPACE/NAME`.
    pub fn parse(text: &str, default_namespace: &str) -> anyhow::Result<Self> {
        let (kind, namespace, name) = match text.split('/').collect::<Vec<_>>()[..] {
            [kind, name] => (kind, default_namespace, name),
            [kind, namespace, name] => (kind, namespace, name),
            _ => bail!("{text} is not a file, KIND/NAME or KIND/NAMESPACE/NAME"),
        };
        Self::new(kind, namespace, name)
            .with_context(|| format!("{text} is not a file, a ConfigMap, a template, a blueprint or an owner"))
    }

    /// None if the object plays no part in stamping.
    pub fn of(manifest: &Manifest) -> Option<Self> {
        let reference = reference_to(&manifest.object);
        let is_relevant = !matches!(manifest.resource, Resource::Other);
        Self::new(&reference.kind, &reference.namespace, &reference.name).filter(|_| is_relevant)
    }

    fn new(kind: &str, namespace: &str, name: &str) -> Option<Self> {
        let kinds = catalog_kinds().chain(OwnerKind::ALL.map(Kind::Owner)).map(Kind::resource);
        let resource = kinds.chain([config_maps()]).find(|resource| names_kind(kind, resource))?;
        Some(Self { namespace: resource.scoped(namespace).into(), resource, name: name.into() })
    }

    fn is(&self, kind: &str, namespace: &str, name: &str) -> bool {
        (self.resource.kind.as_str(), self.namespace.as_str(), self.name.as_str()) == (kind, namespace, name)
    }
}

impl fmt::Display for Deletion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} {}{separator}{}", self.resource.kind, self.namespace, self.name)
    }
}

impl Proposal {
    pub fn is_empty(&self) -> bool {
        self.deletions.is_empty() && self.manifests.objects.is_empty()
    }

    /// A mistyped name would otherwise look like a deletion that changes nothing.
    pub async fn check_deletions(&self, api: &Api) -> anyhow::Result<()> {
        for deletion @ Deletion { resource, namespace, name } in &self.deletions {
            let found = api.get(resource, namespace, name).await.with_context(|| format!("cannot read {deletion}"))?;
            ensure!(found.is_some(), "the cluster has no {deletion} to delete");
        }
        Ok(())
    }

    pub(super) fn deletes(&self, owner: &OwnerName) -> bool {
        self.deletions.iter().any(|deletion| deletion.is(owner.kind, &owner.namespace, &owner.name))
    }

    /// The cluster's blueprints and templates, and the ConfigMaps that they select, with the proposal laid over them.
    /// Gives also the proposal's ConfigMaps that no template selects.
    pub async fn catalog(&self, api: &Api) -> anyhow::Result<(Catalog, Vec<&Manifest>)> {
        let list = async |kind: Kind| {
            let listed = api.list(&kind.resource(), "", labels("")).await;
            self.kept(&kind.resource(), listed.map_err(|error| cannot_read(kind, &error))?)
        };
        let mut resources = try_join_all(catalog_kinds().map(list)).await?.concat();

        let templates = resources.iter().chain(self.manifests.resources()).filter_map(|resource| match resource {
            Resource::Template(definition) => Some(definition),
            _ => None,
        });
        let selectors: Vec<_> = templates.flat_map(|definition| file_selectors(definition)).collect();
        let queries: BTreeSet<_> =
            selectors.iter().map(|selector| (selector.namespace.clone(), selector.query())).collect();
        let list = async |(namespace, query): &(String, String)| {
            let listed = api.list(&config_maps(), namespace, labels(query)).await;
            self.kept(
                &config_maps(),
                listed.map_err(|error| anyhow!("cannot read the layers in {namespace}: {error}"))?,
            )
        };
        resources.extend(try_join_all(queries.iter().map(list)).await?.concat());
        let unselected = self.manifests.objects.iter().filter(|manifest| {
            matches!(&manifest.resource, Resource::ConfigMap(it) if !selectors.iter().any(|selector| selector.selects(it)))
        });
        Ok((Catalog::new(resources.iter().chain(self.manifests.resources())), unselected.collect()))
    }

    /// The listed objects that the proposal neither deletes nor replaces.
    fn kept(&self, resource: &ApiResource, listed: Vec<Arc<Live>>) -> anyhow::Result<Vec<Resource>> {
        let kind = &resource.kind;
        let objects = listed.iter().map(|live| &live.object).filter(|object| {
            !self.deletions.iter().any(|deletion| deletion.is(kind, &object.namespace, &object.name))
                && self.manifests.find(resource.group(), kind, &object.namespace, &object.name).is_none()
        });
        let read = |object: &crate::controller::Object| {
            let typed = object.to_node(resource).and_then(|node| Resource::from_node(&node));
            typed.with_context(|| format!("the cluster's {kind} {} cannot be read", object.name))
        };
        objects.map(read).collect()
    }

    /// The owners in the manifests, as they would be stored.
    pub async fn owners(&self, api: &Api) -> anyhow::Result<Vec<LiveOwner>> {
        let stored = async |(kind, manifest): (OwnerKind, &Manifest)| {
            let [namespace, name] = ["namespace", "name"].map(|field| text_at(&manifest.object, &["metadata", field]));
            let live = api.get(&Kind::Owner(kind).resource(), namespace, name).await;
            let live =
                live.with_context(|| format!("cannot read {manifest}"))?.map(|live| LiveOwner { kind, live }.node());
            LiveOwner::of(&laid_over(&manifest.object, &live.unwrap_or_default())).context("an owner has no metadata")
        };
        let owners = self.manifests.objects.iter().filter_map(|manifest| match &manifest.resource {
            Resource::Owner(subject) => Some((subject.owner.kind(), manifest)),
            _ => None,
        });
        stream::iter(owners.map(stored)).buffered(super::forecast::CONCURRENCY).try_collect().await
    }
}

/// The manifest's spec and labels, both sides' annotations, and the rest from the live object, which may be null.
fn laid_over(manifest: &Node, live: &Node) -> Node {
    let of = |object: &Node, key| object.at(&["metadata", key]).cloned().unwrap_or_default();
    let annotations = [of(live, "annotations"), of(manifest, "annotations")];
    let annotations =
        annotations.iter().flat_map(|side| entries(Some(side))).map(|(key, value)| (key.clone(), value.clone()));
    let generation = of(live, "generation").as_i64().unwrap_or(0) + i64::from(manifest.get("spec") != live.get("spec"));

    let base = if live.is_null() { manifest } else { live };
    let mut metadata = base.get("metadata").and_then(Node::as_map).cloned().unwrap_or_default();
    metadata.insert("uid", live.at(&["metadata", "uid"]).cloned().unwrap_or_else(|| NEW_UID.into()));
    metadata.insert("generation", generation);
    for (key, value) in [("labels", of(manifest, "labels")), ("annotations", Node::map(annotations))] {
        metadata.remove(key);
        if entries(Some(&value)).next().is_some() {
            metadata.insert(key, value);
        }
    }
    let mut object = manifest.as_map().cloned().unwrap_or_default();
    object.insert("metadata", metadata);
    object.insert("status", live.get("status").cloned().unwrap_or_default());
    object.into()
}
