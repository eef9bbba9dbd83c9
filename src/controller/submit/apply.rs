//! Keeps a mutable object as it is rendered, with one write when it must change and none when it need not.
//!
//! Two things say that it need not: the digest recorded with the last apply, and our entry in `managedFields`.

use std::sync::Arc;

use overprint_yaml::Node;

use super::schema::Conformed;
use super::{ATTEMPTS, Submitter, fields, rendering};
use crate::api::{keys, reason};
use crate::controller::cache::{Object, State, Watch};
use crate::controller::cluster::{ApiError, Precondition, Request};
use crate::controller::events::Severity;
use crate::controller::schedule::fingerprint;
use crate::stamp::{Stored, text_at};

/// No object is at this version, and the server does not look at the version of one that it creates. So an apply that
/// carries it creates the object or fails, and a new object needs no read first.
const ONLY_IF_ABSENT: (&str, &str) = ("resourceVersion", "1");

impl Submitter<'_> {
    pub(super) async fn apply_mutable(&self, rendered: &Node) -> Result<Stored, ApiError> {
        let watch = self.watch_kind_of(rendered).await?;
        let resource = watch.resource();
        let wanted = rendering::prepare(rendered, resource);
        let name = text_at(rendered, &["metadata", "name"]);
        let mut apply = Apply {
            submitter: self,
            watch: &watch,
            path: resource.path(self.namespace(), name)?,
            title: format!("{resource}/{name}"),
            digest: rendering::digest(&wanted),
            wanted,
            conformed: None,
        };

        let stamped_before = self.owner.stamped_before(resource).any(|before| before == name);
        let mut live = match self.cached(&watch, name) {
            None if !stamped_before && watch.state() == State::Synced => None,
            Some(object) if self.is_ours(&object) => Some(object),
            _ => self.look_up(&watch, name).await?,
        };
        if live.is_none() && stamped_before {
            self.owner.must_still_exist().await?;
        }
        let mut attempt = 1;
        loop {
            let result = match &live {
                None => apply.create().await,
                Some(live) => self.check_not_anothers(&watch, live).map(|()| apply.update(live))?.await,
            };
            match result {
                Ok(stored) => return Ok(stored),
                Err(error) if attempt < ATTEMPTS && is_about_staleness(&error, live.is_some()) => attempt += 1,
                Err(error) if error.is_conflict() => return Err(ApiError { code: 0, ..error }),
                Err(error) => return Err(self.kind_may_be_gone(resource, error)),
            }
            live = self.fetch(&watch, name).await?;
        }
    }

    /// An object with no controller may be taken, and so may one left by a deleted owner of the same name.
    fn check_not_anothers(&self, watch: &Watch, live: &Object) -> Result<(), ApiError> {
        let (owner, kind) = (&self.owner.object, self.owner.kind.as_str());
        let Some(controller) = live.controller.as_ref().filter(|_| !self.is_ours(live)) else { return Ok(()) };
        let is_namesake = (&*controller.api_version, &*controller.kind) == (crate::api::API_VERSION, kind)
            && (&controller.name, &live.namespace) == (&owner.name, &owner.namespace);
        if is_namesake {
            return Ok(());
        }
        self.owner.pass.follow(watch.topics().object(&live.namespace, &live.name));
        let message = format!("it is controlled by {} [{}], and is left alone", controller.kind, controller.name);
        Err(ApiError::new(409, message))
    }
}

/// Whether a write failed because the object is no longer as we knew it.
fn is_about_staleness(error: &ApiError, existed: bool) -> bool {
    error.is_conflict() || existed && (error.is_not_found() || error.message.contains("metadata.uid"))
}

struct Apply<'a> {
    submitter: &'a Submitter<'a>,
    watch: &'a Watch,
    path: String,
    /// As in `deployments.apps/shop`.
    title: String,
    wanted: Node,
    digest: String,
    conformed: Option<Conformed>,
}

impl Apply<'_> {
    async fn create(&mut self) -> Result<Stored, ApiError> {
        let created = self.send(true, ONLY_IF_ABSENT).await.map_err(|error| error.during("create"))?;
        self.announce("Created");
        self.settle(&created, true)
    }

    async fn update(&mut self, live: &Arc<Object>) -> Result<Stored, ApiError> {
        let node = live.to_node(self.watch.resource())?;
        let is_ours = self.submitter.is_ours(live);
        let annotated = node.at(&["metadata", "annotations", keys::RENDERING_DIGEST]).and_then(Node::as_str);
        let recorded = annotated.or_else(|| self.submitter.owner.adopted_digest(&self.title));
        let unchanged = is_ours && recorded == Some(&self.digest);
        if self.submitter.owner.pass.was_settled(self.state_of(live)) {
            return Ok(self.settle_as(live, node.clone(), annotated.is_some()));
        }
        if unchanged && self.holds(live, &node).await? {
            self.must_be_readable(live).await?;
            return Ok(self.settle_as(live, node.clone(), annotated.is_some()));
        }

        // An annotation raises a Deployment's generation, and reaches whatever copies annotations. So an object that
        // Cartographer made gets none until its rendering changes: the owner's status has the digest meanwhile.
        let adopting = is_ours && recorded.is_none();
        let annotate = annotated.is_some() || !(adopting || unchanged);
        // Merging the repeated variables that it has would restart its pods.
        if adopting && fields::covers(&node, &self.wanted) && self.has_duplicates().await? {
            self.must_be_readable(live).await?;
            return Ok(self.settle_as(live, node, false));
        }
        let applied = self.patch(live, &node, annotate).await.map_err(|error| error.during("patch"))?;
        let stored = self.settle(&applied, annotate)?;
        if content(&stored.object) != content(&node) {
            self.announce("Patched");
        }
        Ok(stored)
    }

    /// Whether the object has kept what we applied. Fields that the server does not know were never applied.
    async fn holds(&mut self, live: &Object, node: &Node) -> Result<bool, ApiError> {
        let owned = fields::owned(&live.managed_fields());
        Ok(fields::holds(node, &self.wanted, &owned) || fields::holds(node, &self.conform().await?.object, &owned))
    }

    /// Outputs are about to be read from a version that the account itself has not been given.
    async fn must_be_readable(&self, live: &Object) -> Result<(), ApiError> {
        self.submitter.look_up(self.watch, &live.name).await.map(drop)
    }

    async fn has_duplicates(&mut self) -> Result<bool, ApiError> {
        Ok(self.conform().await?.merged_duplicates)
    }

    async fn patch(&mut self, live: &Arc<Object>, node: &Node, annotate: bool) -> Result<Arc<Object>, ApiError> {
        let mut live = live.clone();
        let managed_fields = live.managed_fields();
        if fields::needs_migration(&managed_fields) {
            let migrated = [("/metadata/managedFields", fields::migrated(&managed_fields))];
            let request = Request::replace(&self.path, Precondition::Unchanged(&live), &migrated);
            live = self.submitter.write(self.watch, request).await?;
        }

        let emptied = fields::emptied(node, self.body().await?, &fields::owned(&managed_fields));
        if !emptied.is_empty() {
            let request = Request::replace(&self.path, Precondition::Unchanged(&live), &emptied);
            match self.submitter.write(self.watch, request).await {
                Ok(written) => live = written,
                // The object is not valid halfway. The apply may still be.
                Err(ApiError { code: 400 | 422, .. }) => {}
                Err(error) => return Err(error),
            }
        }

        // Its own controller may be writing its status all the time, so for our own object the UID must do.
        let precondition = match self.submitter.is_ours(&live) {
            true => ("uid", &*live.uid),
            false => ("resourceVersion", &*live.resource_version),
        };
        self.send(annotate, precondition).await
    }

    /// Applies the rendering as it is, if that stands a chance, and else as the schema allows.
    async fn send(&mut self, annotate: bool, precondition: (&str, &str)) -> Result<Arc<Object>, ApiError> {
        loop {
            let object = self.body().await?.clone();
            let body = rendering::apply_body(&object, annotate.then_some(&self.digest), precondition);
            match self.submitter.write(self.watch, Request::apply(&self.path, body)).await {
                Err(error @ ApiError { code: 400 | 422 | 500, .. }) if self.conformed.is_none() => {
                    if !self.conform().await.is_ok_and(|conformed| conformed.object != object) {
                        return Err(error);
                    }
                }
                result => return result,
            }
        }
    }

    async fn body(&mut self) -> Result<&Node, ApiError> {
        let schemas = &self.submitter.owner.pass.controller.schemas;
        if self.conformed.is_some() || rendering::has_nulls(&self.wanted) || schemas.was_needed(self.watch.resource()) {
            return Ok(&self.conform().await?.object);
        }
        Ok(&self.wanted)
    }

    async fn conform(&mut self) -> Result<&Conformed, ApiError> {
        let schemas = &self.submitter.owner.pass.controller.schemas;
        let conformed = match self.conformed.take() {
            Some(conformed) => conformed,
            None => schemas.conform(self.watch.resource(), &self.wanted).await?,
        };
        Ok(self.conformed.insert(conformed))
    }

    fn announce(&self, verb: &str) {
        let title = &self.title;
        self.submitter.record(Severity::Normal, reason::STAMPED_OBJECT_APPLIED, format!("{verb} object [{title}]"));
        if let Some(conformed) = self.conformed.as_ref().filter(|conformed| !conformed.unknown_fields.is_empty()) {
            let fields = conformed.unknown_fields.join(", ");
            let message =
                format!("Object [{title}] was submitted without fields that its kind does not have: {fields}");
            self.submitter.record(Severity::Warning, reason::UNKNOWN_FIELDS_DROPPED, message);
        }
    }

    fn state_of(&self, live: &Object) -> u64 {
        fingerprint((&live.uid, &live.resource_version, &self.digest, &self.submitter.account.username))
    }

    fn settle(&self, live: &Object, annotated: bool) -> Result<Stored, ApiError> {
        Ok(self.settle_as(live, live.to_node(self.watch.resource())?, annotated))
    }

    /// Notes that this version of the object is as it is rendered, and that the account has been able to read it.
    fn settle_as(&self, live: &Object, object: Node, annotated: bool) -> Stored {
        self.submitter.owner.pass.settle(self.state_of(live));
        self.submitter.owner.set_adopted_digest(&self.title, (!annotated).then_some(&self.digest));
        Stored { object, resource: self.watch.resource().to_string() }
    }
}

/// An object without what changes on every write.
fn content(object: &Node) -> Node {
    let mut object = object.clone();
    if let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) {
        metadata.remove("resourceVersion");
    }
    object
}
