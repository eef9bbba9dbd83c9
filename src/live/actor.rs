//! An owner's service account in rehearsal: it reads what was listed, and its writes are dry runs.

use std::sync::Arc;

use overprint_yaml::Node;

use super::api::{Live, labels};
use super::effect::Action;
use super::identity::Identity;
use super::merge;
use super::objects::Listed;
use super::proposal::NEW_UID;
use super::rehearsal::{DryRun, Notes, Rehearsal, Stage};
use crate::api::{ObjectRef, keys};
use crate::controller::Object;
use crate::controller::cluster::{ApiError, Precondition, Request, Resource};
use crate::controller::submit::decide::{Decision, Wanted, check_not_anothers};
use crate::controller::submit::{fields, rendering, selector, stored};
use crate::stamp::{self, ApiErrorKind, Listing, Query, Stored, Write, text_at, to_json};

pub(super) struct Actor<'a> {
    stage: &'a Stage,
    rehearsal: &'a Rehearsal<'a>,
    owner: &'a Object,
    identity: Arc<Identity>,
}

impl stamp::Account for Actor<'_> {
    async fn apply(&self, object: &Node) -> Result<Stored, stamp::ApiError> {
        self.apply_mutable(object).await.map_err(for_stamp)
    }

    async fn create(&self, object: &Node, mode: Write) -> Result<Stored, stamp::ApiError> {
        self.create_run(object, mode).await.map_err(|error| match error.is_conflict() {
            true => stamp::ApiError { kind: ApiErrorKind::AlreadyExists, message: error.message },
            false => for_stamp(error),
        })
    }

    async fn get(&self, reference: &ObjectRef) -> Result<Option<Stored>, stamp::ApiError> {
        self.find(reference).await.map_err(for_stamp)
    }

    async fn list(&self, query: &Query, source: Listing) -> Result<Vec<Stored>, stamp::ApiError> {
        self.list_matching(query, source).await.map_err(for_stamp)
    }

    async fn delete(&self, object: &Stored) -> Result<(), stamp::ApiError> {
        self.remove(object).await.map_err(for_stamp)
    }
}

fn for_stamp(error: ApiError) -> stamp::ApiError {
    let kind = if error.code == 403 { ApiErrorKind::Forbidden } else { ApiErrorKind::Other };
    stamp::ApiError { kind, message: error.message }
}

impl<'a> Actor<'a> {
    pub fn new(rehearsal: &'a Rehearsal<'a>, identity: Arc<Identity>) -> Self {
        Self { stage: rehearsal.stage, rehearsal, owner: &rehearsal.owner.live.object, identity }
    }

    fn notes(&self) -> parking_lot::MutexGuard<'_, Notes> {
        self.rehearsal.notes.lock()
    }

    fn stored(&self, object: Node, resource: &Resource) -> Stored {
        self.notes().secrets.add(&object);
        Stored { object, resource: resource.to_string() }
    }

    async fn kind(&self, api_version: &str, kind: &str) -> Result<(Arc<Resource>, Arc<Listed>), ApiError> {
        let found = self.stage.listed(api_version, kind, self.rehearsal.owner.kind).await?;
        let kinds = &mut self.notes().kinds;
        if !kinds.iter().any(|(known, _)| *known == found.0) {
            kinds.push(found.clone());
        }
        Ok(found)
    }

    async fn kind_of(&self, object: &Node) -> Result<(Arc<Resource>, Arc<Listed>), ApiError> {
        self.kind(text_at(object, &["apiVersion"]), text_at(object, &["kind"])).await
    }

    /// An object that is not among the stamped ones may exist all the same.
    async fn look_up(&self, resource: &Resource, listed: &Listed, name: &str) -> Result<Option<Arc<Live>>, ApiError> {
        match listed.get(resource.scoped(&self.owner.namespace), name) {
            Some(live) => Ok(Some(live)),
            None => self.stage.must_read(self.stage.api.get(resource, &self.owner.namespace, name).await),
        }
    }

    async fn must_be_able_to_read(&self, resource: &Resource, name: Option<&str>) -> Result<(), ApiError> {
        let collection = resource.collection(&self.owner.namespace);
        let target = name.map_or_else(|| Ok(collection.clone()), |name| resource.path(&self.owner.namespace, name))?;
        self.identity.must_be_able_to_read(&self.stage.api, &collection, target).await
    }

    async fn rehearse(&self, request: Request) -> Result<String, ApiError> {
        let reply = self.stage.api.send(request, self.identity.user.as_ref()).await;
        reply.inspect_err(|error| {
            // A webhook's refusal and a field that the kind lacks both come as a 500.
            let fault = match error.code {
                403 if self.identity.user.is_none() && error.message.contains(" is forbidden: User ") => {
                    format!("{error}\nA dry run needs the right to write, or to impersonate. --dry-run=client needs neither.")
                }
                code if code != 500 && error.is_transient() => format!("a dry run got no answer: {error}"),
                _ => return,
            };
            self.stage.spoil(fault);
        })
    }

    /// What the server would store for a write.
    async fn rehearse_write(&self, request: Request, resource: &Resource) -> Result<Node, ApiError> {
        Ok(Object::parse(&self.rehearse(request).await?)?.to_node(resource)?)
    }

    async fn apply_mutable(&self, rendered: &Node) -> Result<Stored, ApiError> {
        let (resource, listed) = self.kind_of(rendered).await?;
        let name = text_at(rendered, &["metadata", "name"]);
        let mut wanted = Wanted::new(rendered, &resource, &self.stage.api.schemas);
        let Some(live) = self.look_up(&resource, &listed, name).await? else {
            let created = self.write(&resource, name, &mut wanted, None, true).await;
            let created = self.stored(created.map_err(|error| error.during("create"))?, &resource);
            self.notes().add(Action::Create, &Node::Null, &created);
            return Ok(created);
        };
        check_not_anothers(&live.object, self.owner, self.rehearsal.owner.kind)?;
        self.notes().handled.push(live.object.uid.clone());
        let before = live.object.to_node(&resource)?;
        let adopted = self.rehearsal.status.adopted.get(&format!("{resource}/{name}")).map(String::as_str);
        match wanted.decide((&live.object, &before), live.object.is_controlled_by(self.owner), adopted).await? {
            Decision::Keep { .. } => {
                self.must_be_able_to_read(&resource, Some(name)).await.map_err(|error| error.during("get"))?;
                Ok(self.stored(before, &resource))
            }
            Decision::Patch { annotate } => {
                let patched = self.write(&resource, name, &mut wanted, Some((&live, &before)), annotate).await;
                let patched = self.stored(patched.map_err(|error| error.during("patch"))?, &resource);
                self.notes().add(Action::Change, &before, &patched);
                Ok(patched)
            }
        }
    }

    /// What the object would be after the controller has applied the rendering.
    async fn write(
        &self,
        resource: &Resource,
        name: &str,
        wanted: &mut Wanted<'_>,
        existing: Option<(&Live, &Node)>,
        annotate: bool,
    ) -> Result<Node, ApiError> {
        let path = resource.path(&self.owner.namespace, name)?;
        loop {
            let body = wanted.body().await?.clone();
            for field in wanted.conformed.iter().flat_map(|conformed| &conformed.unknown_fields) {
                self.stage.warn(format!("a {} has no field {field}, so it would be left out", resource.kind));
            }
            let merged = |(live, before): (&Live, &Node)| merge::applied(before, &body, &live.managed_fields());
            if self.stage.dry_run == DryRun::Client {
                return Ok(existing.map_or_else(|| as_if_created(&body), merged));
            }
            let request = match existing.filter(|(live, before)| takes_several_writes(&live.object, before, &body)) {
                Some((live, before)) => {
                    let fields = changed_fields(before, &merged((live, before)));
                    Request::replace(&path, Precondition::SameUid(&live.object), &fields)
                }
                None => {
                    let digest = annotate.then_some(wanted.digest.as_str());
                    Request::apply(&path, rendering::apply_body(&body, digest, ("name", name)))
                }
            };
            match self.rehearse_write(request, resource).await {
                Err(error) if wanted.has_other_body(&error).await => {}
                result => return result,
            }
        }
    }

    async fn create_run(&self, rendered: &Node, mode: Write) -> Result<Stored, ApiError> {
        let (resource, _) = self.kind_of(rendered).await?;
        let body = rendering::prepare(rendered, &resource);
        let run = match self.stage.dry_run {
            DryRun::Client => as_if_created(&body),
            DryRun::Server => {
                let request = Request::create(&resource.collection(&self.owner.namespace), to_json(&body));
                self.rehearse_write(request, &resource).await.map_err(|error| error.during("create"))?
            }
        };
        let run = self.stored(run, &resource);
        if mode == Write::Real {
            let mut notes = self.notes();
            let last = std::mem::take(&mut notes.last_run);
            notes.add(if last.is_null() { Action::Create } else { Action::Rerun }, &last, &run);
        }
        Ok(run)
    }

    async fn find(&self, reference: &ObjectRef) -> Result<Option<Stored>, ApiError> {
        let (resource, listed) = match self.kind(&reference.api_version, &reference.kind).await {
            Err(error) if error.is_not_found() => return Ok(None),
            found => found?,
        };
        let is_elsewhere = !["", &self.owner.namespace].contains(&reference.namespace.as_str());
        if is_elsewhere || resource.path(&self.owner.namespace, &reference.name).is_err() {
            return Ok(None);
        }
        let live = self.look_up(&resource, &listed, &reference.name).await?;
        live.map(|live| stored(&live.object, &resource)).transpose()
    }

    async fn list_matching(&self, query: &Query, source: Listing) -> Result<Vec<Stored>, ApiError> {
        let Stage { api, .. } = self.stage;
        let (resource, mut found) = match source {
            Listing::Selection => {
                (self.stage.must_read(api.discovery.resolve(&query.api_version, &query.kind).await)?, Vec::new())
            }
            Listing::Cached | Listing::Live => {
                let (resource, listed) = self.kind(&query.api_version, &query.kind).await?;
                (resource, listed.controlled_by(&self.owner.uid).to_vec())
            }
        };
        self.must_be_able_to_read(&resource, None).await?;
        // Runs that a restore from a backup left without an owner are found only by their labels.
        if source == Listing::Selection || (source == Listing::Live && found.is_empty()) {
            found =
                self.stage.must_read(api.list(&resource, &self.owner.namespace, labels(&selector(query)?)).await)?;
        }
        let mut objects = Vec::new();
        for live in found {
            let object = live.object.to_node(&resource)?;
            objects.extend(query.matches(&object).then(|| self.stored(object, &resource)));
        }
        let age = |run: &&Stored| {
            let number = text_at(&run.object, &["metadata", "annotations", keys::RUN_NUMBER]).parse().unwrap_or(0_i64);
            (number, text_at(&run.object, &["metadata", "creationTimestamp"]).to_owned())
        };
        self.notes().last_run = objects.iter().max_by_key(age).map(|run| run.object.clone()).unwrap_or_default();
        Ok(objects)
    }

    async fn remove(&self, object: &Stored) -> Result<(), ApiError> {
        if object.controller_uid() != Some(&self.owner.uid) {
            return Ok(());
        }
        let (resource, _) = self.kind_of(&object.object).await?;
        self.notes().handled.push(object.uid().into());
        if self.stage.dry_run == DryRun::Server {
            let request = Request::delete(resource.path(&self.owner.namespace, object.name())?, object.uid(), "");
            match self.rehearse(request).await {
                Err(error) if error.is_not_found() => return Ok(()),
                reply => reply.map_err(|error| error.during("delete"))?,
            };
        }
        self.notes().add(Action::Delete, &Node::Null, object);
        Ok(())
    }
}

fn takes_several_writes(live: &Object, before: &Node, body: &Node) -> bool {
    let managed_fields = live.managed_fields();
    fields::needs_migration(&managed_fields)
        || !fields::emptied(before, body, &fields::owned(&managed_fields)).is_empty()
}

/// The fields of the object and of its metadata that differ, each with its JSON Pointer. Null removes a field.
fn changed_fields(before: &Node, after: &Node) -> Vec<(String, Node)> {
    let mut changed = Vec::new();
    let metadata = [before, after].map(|object| fields::child(object, "metadata"));
    for (parent, [before, after]) in [("", [before, after]), ("/metadata", metadata)] {
        let added = fields::entries(after).filter(|(key, _)| before.get(key).is_none());
        for (key, _) in fields::entries(before).chain(added) {
            if before.get(key) != after.get(key) && (parent, key) != ("", "metadata") {
                let pointer = format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"));
                changed.push((pointer, fields::child(after, key).clone()));
            }
        }
    }
    changed
}

fn as_if_created(body: &Node) -> Node {
    let mut object = body.clone();
    if let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) {
        metadata.insert("uid", NEW_UID);
        metadata.insert("generation", 1_i64);
    }
    object
}
