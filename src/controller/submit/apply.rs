//! Keeps a mutable object as it is rendered, with one write when it must change and none when it need not.
//!
//! Two things say that it need not: the digest recorded with the last apply, and our entry in `managedFields`.

use std::sync::Arc;

use overprint_yaml::Node;

use super::decide::{Decision, Wanted, annotated_digest, check_not_anothers};
use super::{ATTEMPTS, Submitter, fields, rendering};
use crate::api::reason;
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
        let name = text_at(rendered, &["metadata", "name"]);
        let mut apply = Apply {
            submitter: self,
            watch: &watch,
            path: resource.path(self.namespace(), name)?,
            title: format!("{resource}/{name}"),
            wanted: Wanted::new(rendered, resource, &self.owner.pass.controller.schemas),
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
                Some(live) => {
                    self.check_not_anothers(&watch, live)?;
                    apply.update(live).await
                }
            };
            match result {
                Ok(stored) => return Ok(stored),
                Err(error) if attempt < ATTEMPTS && is_about_staleness(&error, live.is_some()) => attempt += 1,
                // It is being changed all the time, which may pass.
                Err(error) if error.is_conflict() => return Err(ApiError { code: 0, ..error }),
                Err(error) => return Err(self.kind_may_be_gone(resource, error)),
            }
            live = self.fetch(&watch, name).await?;
        }
    }

    fn check_not_anothers(&self, watch: &Watch, live: &Object) -> Result<(), ApiError> {
        check_not_anothers(live, &self.owner.object, self.owner.kind)
            .inspect_err(|_| self.owner.pass.follow(watch.topics().object(&live.namespace, &live.name)))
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
    wanted: Wanted<'a>,
}

impl Apply<'_> {
    async fn create(&mut self) -> Result<Stored, ApiError> {
        let created = self.send(true, ONLY_IF_ABSENT).await.map_err(|error| error.during("create"))?;
        self.announce("Created");
        self.settle(&created, true)
    }

    async fn update(&mut self, live: &Arc<Object>) -> Result<Stored, ApiError> {
        let node = live.to_node(self.watch.resource())?;
        if self.submitter.owner.pass.was_settled(self.state_of(live)) {
            return Ok(self.settle_as(live, node.clone(), annotated_digest(&node).is_some()));
        }
        let adopted = self.submitter.owner.adopted_digest(&self.title);
        let annotate = match self.wanted.decide((live, &node), self.submitter.is_ours(live), adopted).await? {
            Decision::Patch { annotate } => annotate,
            Decision::Keep { annotated } => {
                self.must_be_readable(live).await?;
                return Ok(self.settle_as(live, node, annotated));
            }
        };
        if annotated_digest(&node).or(adopted) == Some(&self.wanted.digest) {
            self.submitter.owner.pass.pace_repairs().await;
        }
        let applied = self.patch(live, &node, annotate).await.map_err(|error| error.during("patch"))?;
        let stored = self.settle(&applied, annotate)?;
        if content(&stored.object) != content(&node) {
            self.announce("Patched");
        }
        Ok(stored)
    }

    /// Outputs are about to be read from a version that the account itself has not been given.
    async fn must_be_readable(&self, live: &Object) -> Result<(), ApiError> {
        self.submitter.look_up(self.watch, &live.name).await.map(drop)
    }

    async fn patch(&mut self, live: &Arc<Object>, node: &Node, annotate: bool) -> Result<Arc<Object>, ApiError> {
        let mut live = live.clone();
        let managed_fields = live.managed_fields();
        if fields::needs_migration(&managed_fields) {
            let migrated = [("/metadata/managedFields", fields::migrated(&managed_fields))];
            let request = Request::replace(&self.path, Precondition::Unchanged(&live), &migrated);
            live = self.submitter.write(self.watch, request).await?;
        }

        let emptied = fields::emptied(node, self.wanted.body().await?, &fields::owned(&managed_fields));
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

    async fn send(&mut self, annotate: bool, precondition: (&str, &str)) -> Result<Arc<Object>, ApiError> {
        loop {
            let object = self.wanted.body().await?.clone();
            let body = rendering::apply_body(&object, annotate.then_some(&self.wanted.digest), precondition);
            match self.submitter.write(self.watch, Request::apply(&self.path, body)).await {
                Err(error) if self.wanted.has_other_body(&error).await => {}
                result => return result,
            }
        }
    }

    fn announce(&self, verb: &str) {
        let (title, owner) = (&self.title, self.submitter.owner);
        owner.record(Severity::Normal, reason::STAMPED_OBJECT_APPLIED, format!("{verb} object [{title}]"));
        let unknown = self.wanted.conformed.as_ref().map(|conformed| conformed.unknown_fields.join(", "));
        if let Some(fields) = unknown.filter(|fields| !fields.is_empty()) {
            let message =
                format!("Object [{title}] was submitted without fields that its kind does not have: {fields}");
            owner.record(Severity::Warning, reason::UNKNOWN_FIELDS_DROPPED, message);
        }
    }

    fn state_of(&self, live: &Object) -> u64 {
        fingerprint((&live.uid, &live.resource_version, &self.wanted.digest, &self.submitter.account.username))
    }

    fn settle(&self, live: &Object, annotated: bool) -> Result<Stored, ApiError> {
        Ok(self.settle_as(live, live.to_node(self.watch.resource())?, annotated))
    }

    /// Notes that this version of the object is as it is rendered, and that the account has been able to read it.
    fn settle_as(&self, live: &Object, object: Node, annotated: bool) -> Stored {
        self.submitter.owner.pass.settle(self.state_of(live));
        self.submitter.owner.set_adopted_digest(&self.title, (!annotated).then_some(&self.wanted.digest));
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
