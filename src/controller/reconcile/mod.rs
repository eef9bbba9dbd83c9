//! One pass over one object.

mod owner;
mod pass;

use std::sync::Arc;
use std::time::Instant;

use futures::FutureExt;
pub use owner::OwnerPass;
pub use pass::{Memory, Pass};
use tracing::Instrument;

use super::Controller;
use super::cache::Object;
use super::catalog::read_blueprint;
use super::kinds::Kind;
use super::schedule::{Key, Lane, Next, Turn};
use super::task::blocking;
use crate::api::{
    self, BlueprintStatus, Condition, ConditionStatus, TemplateKind, TemplateStatus, condition_type, reason,
};

pub async fn run(controller: Arc<Controller>, turn: Turn) {
    controller.synced().await;
    let started = Instant::now();
    let pass = Pass::begin(&controller, &turn);
    let work = async {
        match turn.key.kind {
            Kind::Owner(kind) => owner::reconcile(&pass, kind).await,
            Kind::SupplyChain | Kind::Delivery => blueprint(&pass).await,
            Kind::Template(kind) => template(&pass, kind).await,
        }
    };
    let work = std::panic::AssertUnwindSafe(work.instrument(tracing::info_span!("pass", object = %turn.key)));
    let completed = tokio::select! {
        result = work.catch_unwind() => result.inspect_err(|_| pass.failed("Panic", Next::RetryRarely)).is_ok(),
        () = pass.is_put_off() => false,
    };
    let (next, own_writes) = pass.end(completed);
    controller.metrics.count_reconcile(turn.key.kind.as_str(), started.elapsed());
    controller.queue.finish(turn, next, &own_writes);
}

async fn template(pass: &Pass<'_>, kind: TemplateKind) {
    let template = pass.template(kind, &pass.key.name).await;
    let Some((template, object)) = template.zip(pass.object()) else { return };
    let previous: TemplateStatus = object.status();
    let status = template.status(Some(&previous), &api::now());
    pass.count_failure(&status.conditions);
    pass.write_status(&object, &previous, &status).await;
}

async fn blueprint(pass: &Pass<'_>) {
    wake_selected_owners(pass).await;
    let Some(object) = pass.object() else { return };
    let previous: BlueprintStatus = object.status();
    let status = match read_blueprint(pass.key.kind, &object) {
        Ok(blueprint) => blueprint.status(|kind, name| pass.has_template(kind, name), Some(&previous), &api::now()),
        Err(error) => BlueprintStatus {
            observed_generation: Some(object.generation),
            conditions: unreadable(&object, &error, &previous.conditions),
        },
    };
    pass.count_failure(&status.conditions);
    pass.write_status(&object, &previous, &status).await;
}

/// Wakes the owners that the blueprint selects or used to select, and no others.
async fn wake_selected_owners(pass: &Pass<'_>) {
    let controller = pass.controller;
    let revisions = controller.catalog.take_changed_revisions(pass.key);
    let Some(kind) = revisions.first().map(|blueprint| blueprint.owner_kind()) else { return };
    let owners = controller.watch_of(Kind::Owner(kind)).map(|watch| watch.all()).unwrap_or_default();
    let queue = controller.queue.clone();
    blocking(move || {
        for object in owners {
            if owner::read(kind, &object).is_ok_and(|owner| revisions.iter().any(|revision| revision.selects(&owner))) {
                queue.wake(Key::new(Kind::Owner(kind), &object.namespace, &object.name), Lane::Bulk, None);
            }
        }
    })
    .await;
}

/// The conditions of an object that the API server took but we cannot, such as one nested too deeply.
fn unreadable(object: &Object, error: &serde_json::Error, previous: &[Condition]) -> Vec<Condition> {
    let message = format!("the object cannot be read: {error}");
    // The place is in JSON that no user sees, and moves with each write.
    let message = message.split(" at line ").next().unwrap_or_default();
    let ready = Condition::new(condition_type::READY, ConditionStatus::False, reason::UNKNOWN_ERROR, message);
    Condition::settle(vec![ready], previous, Some(object.generation), &api::now())
}
