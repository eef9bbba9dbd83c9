//! Reads and writes objects as cluster-admin.

use std::sync::Mutex;

use kube::api::{Api, ApiResource, DeleteParams, DynamicObject, ListParams, Patch, PatchParams};
use kube::discovery::{Discovery, Scope};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Cluster, eventually};

/// The documents of a YAML stream.
#[track_caller]
pub fn documents(text: &str) -> Vec<Value> {
    let parsed: Result<Vec<Value>, _> = yaml_serde::Deserializer::from_str(text).map(Value::deserialize).collect();
    parsed.unwrap().into_iter().filter(|document| !document.is_null()).collect()
}

#[track_caller]
pub fn yaml(text: &str) -> Value {
    yaml_serde::from_str(text).unwrap()
}

/// The reference that an object stamped for `owner` carries.
pub fn owner_reference(owner: &Value) -> Value {
    json!({
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": owner["metadata"]["name"],
        "uid": owner["metadata"]["uid"],
        "controller": true,
        "blockOwnerDeletion": true,
    })
}

/// What discovery last said.
#[derive(Default)]
pub(super) struct Kinds(Mutex<Vec<(ApiResource, Scope)>>);

impl Cluster {
    /// Applies every document, server-side, by default in the test's namespace. A field that an earlier call
    /// set and this one leaves out is removed.
    #[track_caller]
    pub fn apply(&self, manifests: &str) {
        if let Err(refusal) = self.try_apply(manifests) {
            panic!("{refusal}");
        }
    }

    /// Stops at the first document that is refused, and gives the server's message.
    #[track_caller]
    pub fn try_apply(&self, manifests: &str) -> Result<(), String> {
        documents(&self.expand(manifests)).iter().try_for_each(|object| self.submit(object, false))
    }

    /// Like [`try_apply`](Self::try_apply), but stores nothing.
    #[track_caller]
    pub fn dry_run(&self, manifests: &str) -> Result<(), String> {
        documents(&self.expand(manifests)).iter().try_for_each(|object| self.submit(object, true))
    }

    fn submit(&self, object: &Value, dry_run: bool) -> Result<(), String> {
        let text = |pointer| object.pointer(pointer).and_then(Value::as_str);
        let group = text("/apiVersion").unwrap().rsplit_once('/').map_or("", |(group, _)| group);
        let (kind, name) = (text("/kind").unwrap(), text("/metadata/name").unwrap());
        let kind_and_group = format!("{kind}.{group}");
        let api = self.api(&kind_and_group, text("/metadata/namespace"));
        let params = PatchParams { dry_run, ..PatchParams::apply("test").force() };
        self.block_on(api.patch(name, &params, &Patch::Apply(object))).map_err(|error| match error {
            kube::Error::Api(status) => format!("{kind}/{name}: {}", status.message),
            other => panic!("{kind}/{name}: {other}"),
        })?;
        if !dry_run && api.namespace().is_none() && !["Namespace", "CustomResourceDefinition"].contains(&kind) {
            self.leftovers.lock().unwrap().insert(format!("{kind_and_group}/{name}"));
        }
        Ok(())
    }

    #[track_caller]
    pub fn get(&self, object: &str) -> Value {
        self.try_get(object).unwrap_or_else(|| panic!("{object} does not exist"))
    }

    pub fn try_get(&self, object: &str) -> Option<Value> {
        let (api, name) = self.locate(object);
        self.block_on(api.get_opt(&name)).unwrap().map(|found| json!(found))
    }

    /// The objects of `Kind` in the test's namespace, or of `Kind/namespace`, by name.
    pub fn list(&self, kind: &str) -> Vec<Value> {
        let (api, _) = self.locate(&format!("{kind}/"));
        self.block_on(api.list(&ListParams::default())).unwrap().iter().map(|found| json!(found)).collect()
    }

    /// Sends a merge patch, written as YAML, as a manager other than that of [`apply`](Self::apply).
    #[track_caller]
    pub fn patch(&self, object: &str, patch: &str) {
        let (api, name) = self.locate(object);
        let patch = Patch::Merge(yaml(&self.expand(patch)));
        self.block_on(api.patch(&name, &PatchParams::default(), &patch)).unwrap();
    }

    /// Merges this YAML into `status`, as the object's own controller would.
    #[track_caller]
    pub fn set_status(&self, object: &str, status: &str) {
        let (api, name) = self.locate(object);
        let patch = Patch::Merge(json!({"status": yaml(&self.expand(status))}));
        self.block_on(api.patch_status(&name, &PatchParams::default(), &patch)).unwrap();
    }

    /// Asks for the deletion, without waiting for it.
    #[track_caller]
    pub fn delete(&self, object: &str) {
        let (api, name) = self.locate(object);
        self.block_on(api.delete(&name, &DeleteParams::default())).unwrap();
    }

    /// Leaves nothing that the next test's controller would work on.
    pub(super) fn delete_leftovers(&self) {
        let owners = ["Workload", "Deliverable", "Runnable"].into_iter().flat_map(|kind| {
            let everywhere = Api::<DynamicObject>::all_with(self.client(), &self.resolve(kind).0);
            let found = self.block_on(everywhere.list_metadata(&ListParams::default())).unwrap();
            found.into_iter().map(move |owner| {
                format!("{kind}/{}/{}", owner.metadata.namespace.unwrap(), owner.metadata.name.unwrap())
            })
        });
        for object in owners.chain(self.leftovers.lock().unwrap().clone()) {
            let (api, name) = self.locate(&object);
            // The test or the garbage collector may have got there first.
            let _ = self.block_on(api.delete(&name, &DeleteParams::default()));
        }
    }

    /// The API and the name of `Kind/name` or `Kind/namespace/name`.
    pub fn locate(&self, object: &str) -> (Api<DynamicObject>, String) {
        match self.expand(object).split('/').collect::<Vec<_>>()[..] {
            [kind, name] => (self.api(kind, None), name.to_owned()),
            [kind, namespace, name] => (self.api(kind, Some(namespace)), name.to_owned()),
            _ => panic!("{object} is neither Kind/name nor Kind/namespace/name"),
        }
    }

    fn api(&self, kind: &str, namespace: Option<&str>) -> Api<DynamicObject> {
        match self.resolve(kind) {
            (resource, Scope::Cluster) => Api::all_with(self.client(), &resource),
            (resource, _) => Api::namespaced_with(self.client(), namespace.unwrap_or(&self.namespace), &resource),
        }
    }

    /// Waits for `Kind` or `Kind.group` to be served, since its CRD may be new.
    fn resolve(&self, name: &str) -> (ApiResource, Scope) {
        let (kind, group) = name.split_once('.').map_or((name, None), |(kind, group)| (kind, Some(group)));
        let find = |known: &[(ApiResource, Scope)]| {
            let named = known.iter().filter(|(r, _)| r.kind == kind && group.is_none_or(|group| r.group == group));
            named.min_by_key(|(resource, _)| &resource.group).cloned()
        };
        let cached = find(&self.kinds.0.lock().unwrap());
        cached.unwrap_or_else(|| {
            eventually(|| {
                let discovery = self.block_on(Discovery::new(self.client()).run_aggregated());
                let discovery = discovery.map_err(|error| error.to_string())?;
                let served = discovery.groups().flat_map(|group| group.resources_by_stability());
                let mut known = self.kinds.0.lock().unwrap();
                *known = served.map(|(resource, capabilities)| (resource, capabilities.scope)).collect();
                find(&known).ok_or_else(|| format!("the cluster does not serve {name}"))
            })
        })
    }
}
