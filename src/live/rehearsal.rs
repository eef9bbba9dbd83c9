//! One pass over an owner, in which each write is rehearsed and noted.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use overprint_yaml::Node;
use parking_lot::Mutex;

use super::actor::Actor;
use super::api::Api;
use super::effect::{Action, Effect};
use super::identity::Identities;
use super::objects::{Listed, Objects};
use super::owners::{LiveOwner, subject_of};
use super::proposal::Proposal;
use crate::api::{OwnerKind, OwnerStatus, TemplateKind};
use crate::controller::cluster::{ApiError, Resource};
use crate::offline::{Catalog, Pass};
use crate::stamp::{
    self, AccountError, Blueprint, RenderError, RenderJob, RenderOptions, Rendered, Secrets, Stored, Template,
};

/// Who works out what a write would store.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum DryRun {
    /// The API server, with its defaults, validation and admission, as each owner's service account
    Server,
    /// This program, which then needs only the right to read
    Client,
}

/// What all rehearsals of one command share.
pub struct Stage {
    pub(super) api: Arc<Api>,
    catalog: Catalog,
    objects: Objects,
    identities: Identities,
    pub(super) dry_run: DryRun,
    options: RenderOptions,
    /// A failure that says nothing about any owner, and so spoils the whole rehearsal.
    fault: OnceLock<String>,
    warnings: Mutex<BTreeSet<String>>,
}

impl Stage {
    /// `namespace` holds all the owners, or is empty.
    pub fn new(api: Arc<Api>, catalog: Catalog, namespace: &str, dry_run: DryRun, options: RenderOptions) -> Self {
        let (objects, identities, fault) = (Objects::new(namespace), Identities::default(), OnceLock::new());
        Self { api, catalog, objects, identities, dry_run, options, fault, warnings: Mutex::default() }
    }

    /// What the effects alone would not tell.
    pub fn warnings(&self) -> Vec<String> {
        const UNCHECKED: &str =
            "you may not impersonate the owners' service accounts, so their rights were not checked";
        let unchecked = self.identities.were_refused().then(|| UNCHECKED.to_owned());
        unchecked.into_iter().chain(self.warnings.lock().iter().cloned()).collect()
    }

    pub(super) fn warn(&self, warning: String) {
        self.warnings.lock().insert(warning);
    }

    pub(super) fn spoil(&self, fault: String) {
        self.fault.get_or_init(|| fault);
    }

    pub(super) fn check(&self) -> anyhow::Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(anyhow::anyhow!("{fault}")))
    }

    /// The outcome of one of the user's own reads. What it cannot see, it cannot predict.
    pub(super) fn must_read<T>(&self, result: Result<T, ApiError>) -> Result<T, ApiError> {
        result.inspect_err(|error| {
            if error.code == 403 || error.is_transient() {
                self.spoil(format!("cannot read the cluster: {error}"));
            }
        })
    }

    pub(super) async fn listed(
        &self,
        api_version: &str,
        kind: &str,
        owner: OwnerKind,
    ) -> Result<(Arc<Resource>, Arc<Listed>), ApiError> {
        let resource = self.must_read(self.api.discovery.resolve(api_version, kind).await)?;
        let listed = self.must_read(self.objects.of(&self.api, &resource, owner).await)?;
        Ok((resource, listed))
    }
}

/// What the controller would render for a live owner now. It needs only the right to read.
pub async fn preview_owner(
    api: Arc<Api>,
    owner: &LiveOwner,
    proposal: &Proposal,
    options: RenderOptions,
) -> anyhow::Result<Pass> {
    let (catalog, _) = proposal.catalog(&api).await?;
    let stage = Stage::new(api, catalog, &owner.live.object.namespace, DryRun::Client, options);
    let subject = subject_of(owner.node())?;
    let pass = subject.reconcile(&&Rehearsal::new(&stage, owner, subject.owner.status())).await;
    stage.check().map(|()| pass)
}

pub(super) struct Rehearsal<'a> {
    pub stage: &'a Stage,
    pub owner: &'a LiveOwner,
    pub status: &'a OwnerStatus,
    pub notes: Mutex<Notes>,
}

#[derive(Default)]
pub(super) struct Notes {
    pub effects: Vec<Effect>,
    pub secrets: Secrets,
    /// The owners among the objects of the effects.
    pub owners: Vec<(LiveOwner, Action)>,
    /// The kinds that the pass looked at.
    pub kinds: Vec<(Arc<Resource>, Arc<Listed>)>,
    /// The UIDs of the objects that the pass applied or tried to delete.
    pub handled: Vec<Box<str>>,
    /// The newest of the runs that were listed last.
    pub last_run: Node,
}

impl Notes {
    pub fn add(&mut self, action: Action, before: &Node, stored: &Stored) {
        self.secrets.add(before);
        if let Some(effect) = Effect::new(action, before, stored) {
            self.owners.extend(LiveOwner::of(&stored.object).map(|owner| (owner, action)));
            self.effects.push(effect);
        }
    }
}

impl<'a> Rehearsal<'a> {
    pub fn new(stage: &'a Stage, owner: &'a LiveOwner, status: &'a OwnerStatus) -> Self {
        Self { stage, owner, status, notes: Mutex::default() }
    }
}

impl<'a> stamp::Cluster for &'a Rehearsal<'_> {
    type Account = Actor<'a>;

    fn blueprints(&self, kind: OwnerKind) -> Vec<Arc<Blueprint>> {
        self.stage.catalog.blueprints(kind)
    }

    fn has_template(&self, kind: TemplateKind, name: &str) -> bool {
        self.stage.catalog.has_template(kind, name)
    }

    async fn template(&self, kind: TemplateKind, name: &str) -> Option<Arc<Template>> {
        self.stage.catalog.template(kind, name)
    }

    async fn render(&self, job: RenderJob) -> Result<Rendered, RenderError> {
        job.run(&self.stage.options)
    }

    async fn account(&self, namespace: &str, name: &str) -> Result<Actor<'a>, AccountError> {
        let Stage { api, identities, dry_run, .. } = self.stage;
        let identity = match dry_run {
            DryRun::Server => self.stage.must_read(identities.get(api, namespace, name).await),
            DryRun::Client => Ok(Arc::default()),
        };
        let identity = identity.map_err(|error| AccountError::NotFound(error.message))?;
        Ok(Actor::new(self, identity))
    }
}
