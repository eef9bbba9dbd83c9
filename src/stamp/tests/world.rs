//! Manifests, the objects stamped from them, and the status of one owner, from pass to pass.

use std::sync::Arc;

use overprint_yaml::Node;
use parking_lot::Mutex;

use crate::api::{Condition, ObjectRef, OwnerKind, TemplateKind};
use crate::offline::{Catalog, Manifests, Resource};
pub(super) use crate::stamp::json::yaml;
use crate::stamp::*;

/// A supply chain with one step, whose template is the ClusterTemplate `only`, and a Workload that it selects.
pub const ONE_STEP: &str = "
kind: ClusterSupplyChain
metadata: {name: chain}
spec:
  selector: {type: web}
  resources: [{name: step, templateRef: {kind: ClusterTemplate, name: only}}]
---
kind: Workload
metadata: {name: shop, uid: shop-uid, generation: 1, labels: {type: web}}
spec: {}
";

#[derive(Default)]
pub struct World {
    manifests: Manifests,
    catalog: Catalog,
    pub status: Node,
    pub events: Vec<String>,
    pub retry: bool,
    pub forbidden: bool,
    pub store: Mutex<Store>,
}

#[derive(Default)]
pub struct Store {
    pub objects: Vec<Node>,
    /// Such as `create Build`.
    pub writes: Vec<String>,
    /// Writes that start with this are forbidden.
    pub refuses: Option<&'static str>,
    /// What a lagging watch still shows.
    pub stale: Option<Vec<Node>>,
    /// What the server does to each new object.
    pub mutation: Option<fn(&mut Node)>,
    pub account: String,
}

pub fn set(node: &mut Node, path: &str, value: Node) {
    let Some((key, rest)) = path.split_once('.') else { return node.as_map_mut().unwrap().insert(path, value) };
    if node.get(key).is_none() {
        set(node, key, yaml("{}"));
    }
    set(node.get_mut(key).unwrap(), rest, value);
}

/// The value at a JSONPath, as JSON or as a bare string.
pub fn at(node: &Node, path: &str) -> String {
    JsonPath::new(path).find(node).map_or_else(|_| "absent".into(), |value| plain_text(value).into())
}

impl World {
    pub fn new(documents: &[&str]) -> Self {
        let mut world = Self::default();
        documents.iter().for_each(|text| world.put(text));
        world
    }

    /// `ONE_STEP` with this `spec` for its template.
    pub fn with_template(spec: &str) -> Self {
        let mut world = Self::new(&[ONE_STEP]);
        world.put_template(spec);
        world
    }

    pub fn put_template(&mut self, spec: &str) {
        self.put(&to_json(&Node::map([
            ("kind", "ClusterTemplate".into()),
            ("metadata", yaml("name: only")),
            ("spec", yaml(spec)),
        ])));
    }

    /// Adds or replaces manifests. They need no `apiVersion`.
    pub fn put(&mut self, documents: &str) {
        for mut object in documents.split("\n---\n").map(yaml) {
            let version = if at(&object, "kind") == "ConfigMap" { "v1" } else { crate::api::API_VERSION };
            set(&mut object, "apiVersion", version.into());
            self.manifests.add_text("test", serde_json::to_vec(&object).unwrap(), "team");
        }
        assert_eq!(self.manifests.problems.iter().find(|problem| problem.rule != "duplicate"), None);
        self.catalog = Catalog::new(self.manifests.resources());
    }

    pub fn put_owner(&mut self, kind: &str, metadata: &str, spec: &str) {
        self.put(&format!("{{kind: {kind}, metadata: {{name: shop, uid: shop-uid, {metadata}}}, spec: {spec}}}"));
    }

    pub fn template(&self, name: &str) -> Arc<Template> {
        TemplateKind::ALL.into_iter().find_map(|kind| self.catalog.template(kind, name)).unwrap()
    }

    /// Runs a pass over the last owner, stores its status, and gives the writes that it made.
    pub fn pass(&mut self) -> Vec<String> {
        let owner = self.manifests.objects.iter().rfind(|manifest| matches!(manifest.resource, Resource::Owner(_)));
        let mut object = owner.unwrap().object.clone();
        set(&mut object, "status", self.status.clone());
        let Ok(Resource::Owner(subject)) = Resource::from_node(&object) else { panic!("the status cannot be read") };
        let now = format!("2030-01-01T00:00:{:02}Z", self.store.lock().objects.len() + self.events.len());
        let world = &*self;
        let (status, events, retry, forbidden) = futures::executor::block_on(async {
            match subject.runnable() {
                Some(runnable) => {
                    let outcome = reconcile_runnable(runnable, &world, &now).await;
                    (to_node(&outcome.status), outcome.events, outcome.retry, outcome.forbidden)
                }
                None => {
                    let outcome = reconcile(&subject.owner, &world, &now).await;
                    (to_node(&outcome.status), outcome.events, outcome.retry, outcome.forbidden)
                }
            }
        });
        (self.status, self.retry, self.forbidden) = (status, retry, forbidden);
        self.events.extend(events.into_iter().map(|event| event.message));
        std::mem::take(&mut self.store.lock().writes)
    }

    /// `Status Reason: message`, of the owner or of its step at this place.
    pub fn condition(&self, step: Option<usize>, type_: &str) -> String {
        let holder = step.map_or(String::new(), |step| format!("resources[{step}]."));
        let Ok(found) = JsonPath::new(&format!("{holder}conditions[?(@.type=='{type_}')]")).find(&self.status) else {
            return "absent".into();
        };
        let Condition { status, reason, message, .. } = serde_json::from_str(&to_json(found)).unwrap();
        format!("{status} {reason}: {message}").trim_end_matches([':', ' ']).into()
    }

    pub fn ready(&self) -> String {
        self.condition(None, "Ready")
    }

    /// A field of the stamped object at this place, oldest first.
    pub fn stamped(&self, place: usize, path: &str) -> String {
        at(&self.store.lock().objects[place], path)
    }

    /// One field of every stamped object.
    pub fn all(&self, path: &str) -> Vec<String> {
        self.store.lock().objects.iter().map(|object| at(object, path)).collect()
    }

    pub fn edit(&self, place: usize, path: &str, value: &str) {
        set(&mut self.store.lock().objects[place], path, yaml(value));
    }

    /// Reports on the newest object's Succeeded condition.
    pub fn finish_run(&self, succeeded: &str) {
        let newest = self.store.lock().objects.len() - 1;
        self.edit(newest, "status.conditions", &format!("[{{type: Succeeded, status: '{succeeded}'}}]"));
    }
}

fn stored(object: &Node) -> Stored {
    Stored { object: object.clone(), resource: format!("{}s", at(object, "kind").to_lowercase()) }
}

impl Store {
    fn write(&mut self, verb: &str, object: &Node) -> Result<(), ApiError> {
        let write = format!("{verb} {}", at(object, "kind"));
        if self.refuses.is_some_and(|refused| write.starts_with(refused)) {
            return Err(ApiError {
                kind: ApiErrorKind::Forbidden,
                message: format!("refused {}", at(object, "stringData")),
            });
        }
        self.writes.push(write);
        Ok(())
    }

    fn place_of(&self, reference: &ObjectRef) -> Option<usize> {
        self.objects.iter().position(|object| reference_to(object).is_same(reference))
    }
}

impl<'a> Cluster for &'a World {
    type Account = &'a World;

    fn blueprints(&self, kind: OwnerKind) -> Vec<Arc<Blueprint>> {
        self.catalog.blueprints(kind)
    }

    fn has_template(&self, kind: TemplateKind, name: &str) -> bool {
        self.catalog.has_template(kind, name)
    }

    async fn template(&self, kind: TemplateKind, name: &str) -> Option<Arc<Template>> {
        self.catalog.template(kind, name)
    }

    async fn account(&self, namespace: &str, name: &str) -> Result<&'a World, AccountError> {
        self.store.lock().account = format!("{namespace}/{name}");
        if name == "missing" { Err(AccountError::NotFound("not found".into())) } else { Ok(self) }
    }
}

impl Account for &World {
    async fn apply(&self, object: &Node) -> Result<Stored, ApiError> {
        let (store, mut object) = (&mut *self.store.lock(), object.clone());
        set(&mut object, "metadata.generation", Node::Int(1));
        let place = store.place_of(&reference_to(&object));
        if let Some(status) = place.and_then(|place| store.objects[place].get("status")) {
            set(&mut object, "status", status.clone());
        }
        if place.is_none_or(|place| store.objects[place] != object) {
            store.write("apply", &object)?;
        }
        match place {
            Some(place) => store.objects[place] = object.clone(),
            None => store.objects.push(object.clone()),
        }
        Ok(stored(&object))
    }

    async fn create(&self, object: &Node, mode: Write) -> Result<Stored, ApiError> {
        let (store, mut object) = (&mut *self.store.lock(), object.clone());
        if at(&object, "metadata.name") == "absent" {
            let name = format!("{}{}", at(&object, "metadata.generateName"), store.objects.len());
            set(&mut object, "metadata.name", name.into());
        }
        if store.place_of(&reference_to(&object)).is_some() {
            return Err(ApiError { kind: ApiErrorKind::AlreadyExists, message: "already exists".into() });
        }
        // All in one second, which is the hard case.
        set(&mut object, "metadata.creationTimestamp", "2030-01-01T00:00:00Z".into());
        store.mutation.inspect(|mutate| mutate(&mut object));
        if mode == Write::Real {
            store.write("create", &object)?;
            store.objects.push(object.clone());
        }
        Ok(stored(&object))
    }

    async fn get(&self, reference: &ObjectRef) -> Result<Option<Stored>, ApiError> {
        let store = self.store.lock();
        Ok(store.place_of(reference).map(|place| stored(&store.objects[place])))
    }

    async fn list(&self, query: &Query, source: Listing) -> Result<Vec<Stored>, ApiError> {
        let store = self.store.lock();
        let objects = store.stale.as_ref().filter(|_| source == Listing::Cached).unwrap_or(&store.objects);
        Ok(objects.iter().filter(|object| query.matches(object)).map(stored).collect())
    }

    async fn delete(&self, object: &Stored) -> Result<(), ApiError> {
        let store = &mut *self.store.lock();
        store.write("delete", &object.object)?;
        store.objects.retain(|other| !reference_to(other).is_same(&object.reference().object));
        Ok(())
    }
}

#[track_caller]
pub fn assert_contains(text: String, expected: &str) {
    assert!(text.contains(expected), "{text:?} lacks {expected:?}");
}

pub const NO_WRITES: [&str; 0] = [];
