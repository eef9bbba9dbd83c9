//! A pass over a Workload, a Deliverable or a Runnable. `stamp` decides; this supplies it with the cluster.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use kube::ResourceExt;
use overprint_ytt::Limits;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Pass, unreadable};
use crate::api::{
    self, Condition, ConditionStatus, Deliverable, OwnerKind, OwnerStatus, Runnable, RunnableStatus, StampedRef,
    StepStatus, TemplateKind, Workload, condition_type, keys, reason,
};
use crate::controller::cache::Object;
use crate::controller::cluster::{Account, ApiError, Request, Resource};
use crate::controller::events::Severity;
use crate::controller::schedule::{Lane, Next, Topic};
use crate::controller::submit::Submitter;
use crate::controller::task::blocking;
use crate::stamp::{
    self, AccountError, Blueprint, Outcome, Owner, RenderError, RenderJob, RenderOptions, Rendered, Template,
};

/// Far more than real templates need, and spent within some milliseconds.
const TRIAL_FUEL: u64 = 1_000_000;

pub async fn reconcile(pass: &Pass<'_>, kind: OwnerKind) {
    // The garbage collector is removing a terminating owner's objects, which must not come back.
    let Some(object) = pass.object().filter(|object| !object.terminating) else { return };
    pass.follow(Topic::controlled_by(&object.uid));
    match kind {
        OwnerKind::Workload => with_blueprint::<Workload>(pass, kind, object).await,
        OwnerKind::Deliverable => with_blueprint::<Deliverable>(pass, kind, object).await,
        OwnerKind::Runnable => runnable(pass, object).await,
    }
}

pub fn read(kind: OwnerKind, object: &Object) -> serde_json::Result<Owner> {
    Ok(match kind {
        OwnerKind::Workload => Owner::from(&decode::<Workload>(object)?),
        OwnerKind::Deliverable => Owner::from(&decode::<Deliverable>(object)?),
        OwnerKind::Runnable => Owner::from(&decode::<Runnable>(object)?),
    })
}

/// An owner may be a stamped object itself. Our record on it must not reach its templates, or it would start runs.
fn decode<K: kube::Resource + DeserializeOwned>(object: &Object) -> serde_json::Result<K> {
    let mut owner: K = object.decode()?;
    let annotations = &mut owner.meta_mut().annotations;
    annotations.take_if(|annotations| annotations.remove(keys::RENDERING_DIGEST).is_some() && annotations.is_empty());
    Ok(owner)
}

async fn with_blueprint<K>(pass: &Pass<'_>, kind: OwnerKind, object: Arc<Object>)
where
    K: kube::Resource + DeserializeOwned,
    for<'a> Owner: From<&'a K>,
{
    let Some(owner) = admit::<K, OwnerStatus>(pass, &object).await.as_ref().map(Owner::from) else { return };
    let previous = owner.status();
    let stamped_before = previous.resources.iter().flat_map(StepStatus::refs).collect();
    let cluster = OwnerPass::new(pass, kind, object, stamped_before, &previous.adopted);
    let now = api::now();
    let view = &cluster;
    let mut outcome = cluster.drive(|| stamp::reconcile(&owner, &view, &now)).await;

    let status = &mut outcome.status;
    let refs: Vec<_> = status.resources.iter().flat_map(StepStatus::refs).map(StampedRef::to_string).collect();
    status.adopted = std::mem::take(&mut cluster.adopted.lock());
    status.adopted.retain(|title, _| refs.contains(title));
    cluster.conclude(previous, &outcome).await;

    let submitted = Condition::find(&outcome.status.conditions, condition_type::RESOURCES_SUBMITTED);
    if let Some(account) = cluster.account.get().filter(|_| submitted.is_some_and(Condition::is_true)) {
        Submitter { owner: &cluster, account: account.clone() }.sweep(&outcome.status).await;
    }
}

async fn runnable(pass: &Pass<'_>, object: Arc<Object>) {
    let Some(runnable) = admit::<Runnable, RunnableStatus>(pass, &object).await else { return };
    let previous = runnable.status.clone().unwrap_or_default();
    let (nothing_adopted, now) = (BTreeMap::new(), api::now());
    let cluster =
        OwnerPass::new(pass, OwnerKind::Runnable, object, previous.stamped_ref.iter().collect(), &nothing_adopted);
    let view = &cluster;
    let outcome = cluster.drive(|| stamp::reconcile_runnable(&runnable, &view, &now)).await;
    cluster.conclude(&previous, &outcome).await;
}

trait Status: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync {
    fn conditions(&self) -> &[Condition];
    fn with_conditions(&self, conditions: Vec<Condition>, observed_generation: Option<i64>) -> Self;
}

macro_rules! status {
    ($type:ty) => {
        impl Status for $type {
            fn conditions(&self) -> &[Condition] {
                &self.conditions
            }

            fn with_conditions(&self, conditions: Vec<Condition>, generation: Option<i64>) -> Self {
                Self { conditions, observed_generation: generation.or(self.observed_generation), ..self.clone() }
            }
        }
    };
}

status!(OwnerStatus);
status!(RunnableStatus);

/// The owner, unless it is suspended or cannot be read, which its status then says.
async fn admit<K: kube::Resource + DeserializeOwned, S: Status>(pass: &Pass<'_>, object: &Object) -> Option<K> {
    let failure = match decode::<K>(object) {
        Ok(owner) if owner.annotations().get(keys::SUSPEND).is_none_or(|value| value != "true") => return Some(owner),
        suspended_or_unreadable => suspended_or_unreadable.err(),
    };
    let previous: S = object.status();
    let status = match failure {
        Some(error) => {
            previous.with_conditions(unreadable(object, &error, previous.conditions()), Some(object.generation))
        }
        // The rest of the status, and so its generation, stays that of the last pass.
        None => previous.with_conditions(suspended(object, previous.conditions()), None),
    };
    pass.count_owner(status.conditions());
    pass.write_status(object, &previous, &status).await;
    None
}

fn suspended(object: &Object, previous: &[Condition]) -> Vec<Condition> {
    let message = format!("nothing is stamped or deleted while the annotation {} is \"true\"", keys::SUSPEND);
    let condition = Condition::new(condition_type::SUSPENDED, ConditionStatus::True, reason::SUSPENDED, message);
    let mut conditions = Condition::settle(vec![condition], previous, Some(object.generation), &api::now());
    conditions.extend(previous.iter().filter(|other| other.type_ != condition_type::SUSPENDED).cloned());
    conditions
}

pub struct OwnerPass<'a> {
    pub pass: &'a Pass<'a>,
    pub kind: OwnerKind,
    pub object: Arc<Object>,
    stamped_before: Vec<&'a StampedRef>,
    adopted_before: &'a BTreeMap<String, String>,
    adopted: Mutex<BTreeMap<String, String>>,
    account: OnceLock<Arc<Account>>,
    token_failure: OnceLock<String>,
    token_failed: tokio::sync::Notify,
}

impl<'a> OwnerPass<'a> {
    fn new(
        pass: &'a Pass<'a>,
        kind: OwnerKind,
        object: Arc<Object>,
        stamped_before: Vec<&'a StampedRef>,
        adopted_before: &'a BTreeMap<String, String>,
    ) -> Self {
        let adopted = Mutex::new(adopted_before.clone());
        let (account, token_failure, token_failed) = Default::default();
        Self { pass, kind, object, stamped_before, adopted_before, adopted, account, token_failure, token_failed }
    }

    /// A token is asked for only once a request needs it. If there is none, the pass starts again knowing that.
    async fn drive<F: Future>(&self, start: impl Fn() -> F) -> F::Output {
        tokio::select! {
            outcome = start() => return outcome,
            () = self.token_failed.notified() => {}
        }
        start().await
    }

    pub async fn lacks_token<T>(&self, error: ApiError) -> T {
        self.pass.ask_for(Next::Retry);
        if self.token_failure.set(error.message).is_err() {
            return self.pass.put_off(Next::Retry).await;
        }
        self.token_failed.notify_one();
        std::future::pending().await
    }

    async fn conclude<S: Status>(&self, previous: &S, outcome: &Outcome<S>) {
        if outcome.retry {
            self.pass.ask_for(Next::RetryRarely);
        }
        let ready = |status: &S| {
            let ready = Condition::find(status.conditions(), condition_type::READY);
            ready.map(|ready| (ready.status, ready.reason.clone(), ready.message.clone()))
        };
        if let Some((status, reason, message)) =
            ready(&outcome.status).filter(|now| Some(now) != ready(previous).as_ref())
        {
            tracing::info!(ready = %status, reason, detail = message, "readiness changed");
        }
        self.pass.count_failure(outcome.status.conditions());
        self.pass.count_owner(outcome.status.conditions());
        if self.pass.write_status(&self.object, previous, &outcome.status).await {
            outcome.events.iter().for_each(|event| self.record(Severity::Normal, event.reason, event.message.clone()));
        }
    }

    pub fn record(&self, severity: Severity, reason: &'static str, message: String) {
        self.pass.controller.events.record(self.pass.key, &self.object, severity, reason, message);
    }

    /// The names of the objects of a kind that the status mentions.
    pub fn stamped_before(&self, resource: &Resource) -> impl Iterator<Item = &str> {
        let objects = self.stamped_before.iter().map(|reference| &reference.object);
        objects
            .filter(|object| object.kind == resource.kind && object.group() == resource.group())
            .map(|object| &*object.name)
    }

    pub fn adopted_digest(&self, title: &str) -> Option<&'a str> {
        self.adopted_before.get(title).map(String::as_str)
    }

    pub fn set_adopted_digest(&self, title: &str, digest: Option<&String>) {
        match digest {
            Some(digest) => self.adopted.lock().insert(title.into(), digest.clone()),
            None => self.adopted.lock().remove(title),
        };
    }

    /// An object may have gone because its owner has, and the watch on owners may be behind the one that told us.
    pub async fn must_still_exist(&self) -> Result<(), ApiError> {
        let path = self.pass.key.kind.resource().path(&self.object.namespace, &self.object.name)?;
        let live = match self.pass.controller.cluster.send(&Request::get(path)).await {
            Err(error) if error.is_not_found() => None,
            reply => Some(Object::parse(&reply?)?),
        };
        match live {
            Some(live) if live.uid == self.object.uid && !live.terminating => Ok(()),
            _ => self.pass.put_off(Next::Rest).await,
        }
    }
}

impl<'a> stamp::Cluster for &'a OwnerPass<'_> {
    type Account = Submitter<'a>;

    fn blueprints(&self, kind: OwnerKind) -> Vec<Arc<Blueprint>> {
        self.pass.controller.catalog.blueprints(kind)
    }

    fn has_template(&self, kind: TemplateKind, name: &str) -> bool {
        self.pass.has_template(kind, name)
    }

    async fn template(&self, kind: TemplateKind, name: &str) -> Option<Arc<Template>> {
        self.pass.template(kind, name).await
    }

    /// Outside the slow lane a template gets a small part of its budget, so none can hold a slot for long.
    async fn render(&self, job: RenderJob) -> Result<Rendered, RenderError> {
        let controller = self.pass.controller;
        let is_trial = self.pass.lane != Lane::Slow && controller.limits.fuel > TRIAL_FUEL;
        let limits = if is_trial { Limits { fuel: TRIAL_FUEL, ..controller.limits } } else { controller.limits };
        let options = RenderOptions { limits, trace: false };
        let (result, took) = blocking(move || {
            let started = Instant::now();
            (job.run(&options), started.elapsed())
        })
        .await;
        controller.metrics.render_seconds.observe(took.as_secs_f64());
        match result {
            Err(error) if is_trial && error.is_over_budget() => self.pass.put_off(Next::SlowLane).await,
            result => result,
        }
    }

    async fn account(&self, namespace: &str, name: &str) -> Result<Self::Account, AccountError> {
        if let Some(cause) = self.token_failure.get() {
            return Err(AccountError::Token(cause.clone()));
        }
        let account = self.pass.account(namespace, name);
        match account.must_exist().await {
            Ok(()) => Ok(Submitter { owner: self, account: self.account.get_or_init(|| account).clone() }),
            // An outage says nothing about the account, and is no reason to change the status of a whole fleet.
            Err(error) if error.is_transient() => {
                tracing::warn!(%error, "cannot read the service account");
                self.pass.put_off(Next::Retry).await
            }
            Err(error) => {
                if !error.is_not_found() {
                    self.pass.ask_for(Next::Retry);
                }
                Err(AccountError::NotFound(error.message))
            }
        }
    }
}
