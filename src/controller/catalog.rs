//! Blueprints and templates, each compiled once per revision, and the watches on the templates' ConfigMaps.

use std::sync::Arc;

use foldhash::HashMap;
use k8s_openapi::api::core::v1::ConfigMap;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;

use super::cache::{Change, Content, Object, Scope, State, Watch, Watches};
use super::cluster::Resource;
use super::kinds::Kind;
use super::schedule::{Key, Lane, Queue, Topic, Version, Wakes};
use super::task::blocking;
use crate::api::{self, OwnerKind, TemplateDefinition, TemplateKind, TemplateResource};
use crate::stamp::{self, Blueprint, Template};

/// A template's spec has changed, or it has come or gone.
pub fn template_topic(kind: TemplateKind, name: &str) -> Topic {
    Topic::of(("template", kind, name))
}

/// A template has come or gone.
pub fn presence_topic(kind: TemplateKind, name: &str) -> Topic {
    Topic::of(("presence", kind, name))
}

#[derive(Default)]
struct Blueprints {
    current: HashMap<Key, Arc<Blueprint>>,
    /// The revisions that have come or gone, whose owners have not been woken yet.
    changed: HashMap<Key, Vec<Arc<Blueprint>>>,
    listed: Vec<Kind>,
}

pub struct Catalog {
    pub watches: HashMap<Kind, Arc<Watch>>,
    blueprints: Arc<Mutex<Blueprints>>,
    templates: Mutex<HashMap<Key, Arc<Layered>>>,
    layer_watches: Watches,
}

impl Catalog {
    pub fn start(watches: &Watches, queue: &Arc<Queue>, wakes: &Arc<Wakes>) -> Self {
        let blueprints = Arc::<Mutex<Blueprints>>::default();
        let start = |kind: Kind| {
            let (blueprints, queue, wakes) = (blueprints.clone(), queue.clone(), wakes.clone());
            let listener = move |change: Change<'_>| {
                let Change::Object { old, new, .. } = change else { return blueprints.lock().mark_listed(kind) };
                let Some(object) = new.or(old) else { return };
                let key = Key::new(kind, "", &object.name);
                if old.map(|old| revision(old)) != new.map(|new| revision(new)) {
                    match kind {
                        Kind::Template(template) => {
                            wakes.publish(template_topic(template, &key.name), Lane::Bulk, None);
                            if old.is_none() || new.is_none() {
                                wakes.publish(presence_topic(template, &key.name), Lane::Bulk, None);
                            }
                        }
                        _ => blueprints.lock().replace(&key, new),
                    }
                }
                queue.wake(key, Lane::Urgent, new.map(|new| Version::of(new)));
            };
            (kind, watches.start(Scope::all(kind.resource(), Content::Whole), Box::new(listener)))
        };
        let kinds = [Kind::SupplyChain, Kind::Delivery].into_iter().chain(TemplateKind::ALL.map(Kind::Template));
        Self {
            watches: kinds.map(start).collect(),
            blueprints,
            templates: Mutex::default(),
            layer_watches: watches.clone(),
        }
    }

    pub fn blueprints(&self, kind: OwnerKind) -> Vec<Arc<Blueprint>> {
        self.blueprints.lock().current.values().filter(|blueprint| blueprint.owner_kind() == kind).cloned().collect()
    }

    pub fn take_changed_revisions(&self, blueprint: &Key) -> Vec<Arc<Blueprint>> {
        self.blueprints.lock().changed.remove(blueprint).unwrap_or_default()
    }

    pub fn template_object(&self, kind: TemplateKind, name: &str) -> Option<Arc<Object>> {
        self.watches.get(&Kind::Template(kind))?.get("", name)
    }

    /// The template's present revision. The first call for one starts its watches and stops those it no longer needs.
    pub fn template(&self, kind: TemplateKind, name: &str) -> Option<Arc<Layered>> {
        let key = Key::new(Kind::Template(kind), "", name);
        let mut templates = self.templates.lock();
        let Some(object) = self.template_object(kind, name) else {
            templates.remove(&key);
            return None;
        };
        let is_present = |known: &&Arc<Layered>| (&*known.revision.0, known.revision.1) == revision(&object);
        if let Some(known) = templates.get(&key).filter(is_present) {
            return Some(known.clone());
        }
        let layered = Arc::new(Layered::new(kind, &object, &self.layer_watches));
        templates.insert(key, layered.clone());
        Some(layered)
    }
}

fn revision(object: &Object) -> (&str, i64) {
    (&object.uid, object.generation)
}

impl Blueprints {
    fn mark_listed(&mut self, kind: Kind) {
        if !self.listed.contains(&kind) {
            self.listed.push(kind);
        }
    }

    /// A revision that cannot be read leaves the last one in place, so that no other blueprint gets its owners.
    fn replace(&mut self, key: &Key, object: Option<&Arc<Object>>) {
        let Ok(new) = object.map(|object| read_blueprint(key.kind, object).map(Arc::new)).transpose() else { return };
        let old = match &new {
            Some(new) => self.current.insert(key.clone(), new.clone()),
            None => self.current.remove(key),
        };
        // After the first list every owner has a pass anyway.
        if self.listed.contains(&key.kind) {
            self.changed.entry(key.clone()).or_default().extend(old.into_iter().chain(new));
        }
    }
}

pub fn read_blueprint(kind: Kind, object: &Object) -> serde_json::Result<Blueprint> {
    Ok(match kind {
        Kind::Delivery => Blueprint::new(&object.decode::<api::ClusterDelivery>()?),
        _ => Blueprint::new(&object.decode::<api::ClusterSupplyChain>()?),
    })
}

/// One revision of a template, with the watches on its ConfigMaps.
pub struct Layered {
    revision: (Box<str>, i64),
    definition: TemplateDefinition,
    unreadable: Option<String>,
    pub watches: Vec<Arc<Watch>>,
    /// With the revision of each watch that it was made from.
    compiled: tokio::sync::Mutex<Option<(Vec<u64>, Compiled)>>,
}

#[derive(Clone)]
pub struct Compiled {
    pub template: Arc<Template>,
    /// Whether it may read its owner's status. A false alarm costs a pass that sends no request.
    pub mentions_status: bool,
}

impl From<Template> for Compiled {
    fn from(template: Template) -> Self {
        let mentions_status =
            template.layers().iter().any(|layer| layer.content.windows(6).any(|word| word == b"status"));
        Self { template: Arc::new(template), mentions_status }
    }
}

impl Layered {
    fn new(kind: TemplateKind, object: &Object, watches: &Watches) -> Self {
        let (definition, unreadable) = read_template(kind, object);
        let watch = |selector: stamp::FileSelector| {
            watches.share(Scope {
                resource: Resource::known("v1", "ConfigMap", "configmaps", true),
                labels: Some(selector.query()),
                namespace: Some(selector.namespace),
                content: Content::Whole,
            })
        };
        Self {
            revision: (object.uid.clone(), object.generation),
            watches: stamp::file_selectors(&definition).into_iter().map(watch).collect(),
            definition,
            unreadable,
            compiled: Default::default(),
        }
    }

    /// The template with all of its layers, or nothing while some are being listed.
    pub async fn compiled(&self) -> Option<Compiled> {
        let refusal = |watch: &Arc<Watch>| if let State::Refused(cause) = watch.state() { Some(cause) } else { None };
        if let Some(cause) = self.unreadable.as_deref().or(self.watches.iter().find_map(refusal).as_deref()) {
            return Some(Template::unreadable(self.definition.clone(), cause).into());
        }
        let mut compiled = self.compiled.lock().await;
        let revisions = self.revisions()?;
        if let Some((_, template)) = compiled.as_ref().filter(|(made_from, _)| *made_from == revisions) {
            return Some(template.clone());
        }
        let objects: Vec<_> = self.watches.iter().flat_map(|watch| watch.all()).collect();
        // No list may have begun while they were read.
        self.revisions()?;
        let definition = self.definition.clone();
        let template = blocking(move || compile(definition, &objects).into()).await;
        Some(compiled.insert((revisions, template)).1.clone())
    }

    fn revisions(&self) -> Option<Vec<u64>> {
        self.watches.iter().map(|watch| watch.revision()).collect()
    }
}

fn compile(definition: TemplateDefinition, objects: &[Arc<Object>]) -> Template {
    match objects.iter().map(|object| object.decode()).collect::<Result<Vec<ConfigMap>, _>>() {
        Ok(config_maps) => Template::compile(definition, &config_maps.iter().collect::<Vec<_>>()),
        Err(error) => Template::unreadable(definition, &error.to_string()),
    }
}

/// The template or, if it cannot be read, an empty one of its name and the reason.
fn read_template(kind: TemplateKind, object: &Object) -> (TemplateDefinition, Option<String>) {
    fn read<T, S>(object: &Object, new: fn(&str, S) -> T) -> (TemplateDefinition, Option<String>)
    where
        T: TemplateResource + DeserializeOwned,
        S: Default,
    {
        match object.decode::<T>() {
            Ok(template) => (template.definition(), None),
            Err(error) => {
                let empty = new(&object.name, S::default()).definition();
                (TemplateDefinition { generation: Some(object.generation), ..empty }, Some(error.to_string()))
            }
        }
    }
    match kind {
        TemplateKind::Source => read(object, api::ClusterSourceTemplate::new),
        TemplateKind::Image => read(object, api::ClusterImageTemplate::new),
        TemplateKind::Config => read(object, api::ClusterConfigTemplate::new),
        TemplateKind::Deployment => read(object, api::ClusterDeploymentTemplate::new),
        TemplateKind::Plain => read(object, api::ClusterTemplate::new),
        TemplateKind::Run => read(object, api::ClusterRunTemplate::new),
    }
}
