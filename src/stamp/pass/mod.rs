//! One pass over an owner: from what it asks for and what exists, to the writes and the status.

mod orphans;
mod runnable;
mod runs;
mod status;
mod step;
mod supply;
mod takeover;

use std::sync::Arc;

use overprint_yaml::Item;

pub use self::runnable::reconcile_runnable;
use self::step::StepPass;
use super::blueprint::{Blueprint, Vocabulary};
use super::cluster::{AccountError, ApiError, ApiErrorKind, Cluster};
use super::outputs::Output;
use super::owner::Owner;
use super::template::{RenderError, Rendered, Template};
use crate::api::ConditionStatus::{self, False, True};
use crate::api::{BlueprintRef, Condition, OwnerKind, OwnerStatus, condition_type, reason};

pub struct Outcome<Status> {
    /// The whole status. It equals the previous one if nothing has changed.
    pub status: Status,
    pub events: Vec<Event>,
    /// Something failed that may work if it is tried again.
    pub retry: bool,
    /// The service account lacks a right.
    pub forbidden: bool,
    /// Empty if the pass ended before its steps. A Runnable has one, named after its template.
    pub steps: Vec<StepOutcome>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub reason: &'static str,
    pub message: String,
}

#[derive(Default)]
pub struct StepOutcome {
    pub name: String,
    pub template: Option<Arc<Template>>,
    pub rendered: Option<Rendered>,
    /// Why nothing was rendered, if the template is the cause.
    pub render_error: Option<RenderError>,
    pub output: Option<Output>,
    /// ResourceSubmitted, or a Runnable's RunTemplateReady.
    pub submitted: Condition,
    /// Healthy, or a Runnable's StampedObjectCondition.
    pub healthy: Option<Condition>,
    /// Whether all of the objects were submitted, or the input was passed through.
    pub is_complete: bool,
}

impl StepOutcome {
    pub fn objects(&self) -> &[Item] {
        self.rendered.as_ref().map_or(&[], |rendered| &rendered.objects)
    }

    pub fn has_failed(&self) -> bool {
        !self.is_complete && !self.is_waiting()
    }

    /// Whether it did nothing because an earlier step has no output yet.
    pub fn is_waiting(&self) -> bool {
        self.submitted.reason == reason::WAITING_FOR_INPUTS
    }
}

impl<Status> Outcome<Status> {
    fn new(status: Status) -> Self {
        Self { status, events: Vec::new(), retry: false, forbidden: false, steps: Vec::new() }
    }

    fn schedule(&mut self, again: Again) {
        self.retry |= again == Again::Soon;
        self.forbidden |= again == Again::WithRights;
    }
}

/// When a failure is worth another pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Again {
    /// When something that the pass read changes.
    OnChange,
    Soon,
    WithRights,
}

impl From<&ApiError> for Again {
    fn from(error: &ApiError) -> Self {
        if error.kind == ApiErrorKind::Forbidden { Self::WithRights } else { Self::Soon }
    }
}

/// Why a step, or a whole pass, is not complete.
#[derive(Debug)]
struct Failure {
    status: ConditionStatus,
    reason: &'static str,
    message: String,
    again: Again,
}

impl Failure {
    fn new(reason: &'static str, message: String) -> Self {
        Self { status: False, reason, message, again: Again::OnChange }
    }

    fn waiting(reason: &'static str, message: String) -> Self {
        Self { status: ConditionStatus::Unknown, ..Self::new(reason, message) }
    }

    fn again(self, again: impl Into<Again>) -> Self {
        Self { again: again.into(), ..self }
    }

    fn condition(&self, type_: &str) -> Condition {
        Condition::new(type_, self.status, self.reason, self.message.as_str())
    }
}

/// One pass over a Workload or a Deliverable.
pub async fn reconcile(owner: &Owner, cluster: &impl Cluster, now: &str) -> Outcome<OwnerStatus> {
    let previous = owner.status();
    let mut outcome = Outcome::new(OwnerStatus { observed_generation: owner.generation(), ..previous.clone() });
    let mut conditions = Vec::new();
    if let Err(failure) = stamp_all(owner, cluster, now, &mut outcome, &mut conditions).await {
        let reached_account = !conditions.is_empty();
        let blueprint_ready = Vocabulary::of(owner.kind()).ready_type;
        conditions.push(failure.condition(if reached_account {
            condition_type::RESOURCES_SUBMITTED
        } else {
            blueprint_ready
        }));
        outcome.schedule(failure.again);
    }
    outcome.status.conditions =
        Condition::settle(Condition::with_ready(conditions), &previous.conditions, owner.generation(), now);
    outcome
}

/// A failure here leaves the steps' status, and their objects, as they are.
async fn stamp_all(
    owner: &Owner,
    cluster: &impl Cluster,
    now: &str,
    outcome: &mut Outcome<OwnerStatus>,
    conditions: &mut Vec<Condition>,
) -> Result<(), Failure> {
    let blueprint = Blueprint::select(cluster.blueprints(owner.kind()), owner);
    let blueprint = blueprint.map_err(|(reason, message)| Failure::new(reason, message))?;
    let reference = BlueprintRef { kind: blueprint.kind().into(), name: blueprint.name().into(), ..Default::default() };
    match owner.kind() {
        OwnerKind::Deliverable => outcome.status.delivery_ref = Some(reference),
        _ => outcome.status.supply_chain_ref = Some(reference),
    }
    let templates = blueprint.templates_ready(|kind, name| cluster.has_template(kind, name));
    if !templates.is_true() {
        return Err(Failure::new(reason::TEMPLATES_NOT_FOUND, templates.message));
    }
    conditions.push(Condition::new(Vocabulary::of(owner.kind()).ready_type, True, reason::READY, ""));

    let account = account_for(owner, Some(&blueprint), cluster).await?;
    let mut pass = StepPass::new(owner, &blueprint, cluster, &account);
    outcome.status.resources.clear();
    for place in 0..blueprint.spec().resources.len() {
        let report = pass.run(place).await;
        let entry = status::entry(report, owner, now, &mut outcome.events);
        outcome.status.resources.push(entry);
    }
    for report in pass.into_reports() {
        outcome.schedule(report.again);
        outcome.steps.push(report.outcome);
    }
    orphans::collect(owner, &account, outcome).await;
    conditions.extend(status::summaries(&outcome.status.resources));
    Ok(())
}

/// The owner's account, else the blueprint's, else `default`.
async fn account_for<C: Cluster>(
    owner: &Owner,
    blueprint: Option<&Blueprint>,
    cluster: &C,
) -> Result<C::Account, Failure> {
    let shared = blueprint.and_then(|blueprint| blueprint.spec().service_account_ref.as_ref());
    let (namespace, name) = match (owner.service_account_name(), shared.filter(|shared| !shared.name.is_empty())) {
        (Some(name), _) => (owner.namespace(), name),
        (None, Some(shared)) if shared.namespace.is_empty() => (owner.namespace(), shared.name.as_str()),
        (None, Some(shared)) => (shared.namespace.as_str(), shared.name.as_str()),
        (None, None) => (owner.namespace(), "default"),
    };
    cluster.account(namespace, name).await.map_err(|error| {
        let failure = match error {
            AccountError::NotFound(cause) => Failure::new(
                reason::SERVICE_ACCOUNT_ERROR,
                format!("failed to get service account object from api server [{namespace}/{name}]: {cause}"),
            ),
            AccountError::Token(cause) => {
                Failure::new(reason::SERVICE_ACCOUNT_TOKEN_ERROR, format!("fetch token: {cause}"))
            }
            AccountError::Client(cause) if blueprint.is_none() => Failure::new(reason::CLIENT_BUILDER_ERROR, cause),
            AccountError::Client(cause) => Failure::new(reason::RESOURCE_REALIZER_BUILDER_ERROR, cause),
        };
        failure.again(Again::Soon)
    })
}
