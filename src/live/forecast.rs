//! What the controller would do for each owner, and then for the owners that those stamp.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::pin::pin;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use overprint_yaml::Node;
use tokio::task::JoinSet;

use super::effect::{Action, Effect};
use super::owners::{LiveOwner, OwnerName, subject_of};
use super::proposal::Proposal;
use super::rehearsal::{Notes, Rehearsal, Stage};
use crate::api::{
    Condition, ConditionStatus, ObjectRef, OwnerStatus, RunnableStatus, StepStatus, condition_type, keys,
};
use crate::controller::submit::decide::is_swept;
use crate::controller::submit::stored;
use crate::offline::{Pass, Subject};
use crate::stamp::{Secrets, text_at};

pub(super) const CONCURRENCY: usize = 32;

/// How far a chain of owners that stamp owners is followed.
const MAX_ROUNDS: usize = 8;

pub struct OwnerForecast {
    pub owner: OwnerName,
    pub effects: Vec<Effect>,
    /// Those that the owner's status does not report yet.
    pub failures: Vec<Failure>,
    pub is_already_failing: bool,
    pub is_suspended: bool,
}

pub struct Failure {
    /// Empty for a Runnable, and for a failure before any step.
    pub step: String,
    /// False, or Unknown for a step that was done and would wait.
    pub condition: Condition,
}

/// An owner that is due for a pass.
struct Due {
    owner: LiveOwner,
    is_deleted: bool,
    /// Those of the owner that stamps it, whose values it may have been given.
    secrets: Secrets,
}

/// The `proposed` owners stand in for their namesakes among the `listed`, whose passes start as their pages come.
/// `progress` is told how many passes are done, and how many are known to be needed.
pub async fn forecast(
    stage: &Arc<Stage>,
    proposal: &Proposal,
    proposed: Vec<LiveOwner>,
    listed: impl Stream<Item = anyhow::Result<Vec<LiveOwner>>>,
    progress: impl Fn(usize, usize),
) -> anyhow::Result<Vec<OwnerForecast>> {
    let first =
        |owner: LiveOwner| Due { is_deleted: proposal.deletes(&owner.name()), owner, secrets: Secrets::default() };
    let by_name = |due: Due| (due.owner.name(), due);
    let mut round: BTreeMap<_, _> = proposed.into_iter().map(first).map(by_name).collect();
    let replaced: BTreeSet<_> = round.keys().cloned().collect();
    let mut listed = pin!(listed.fuse());
    let (mut forecasts, mut running, mut done) = (BTreeMap::new(), JoinSet::new(), 0);
    for _ in 0..MAX_ROUNDS {
        let mut waiting: VecDeque<_> = std::mem::take(&mut round).into_values().collect();
        loop {
            while running.len() < CONCURRENCY
                && let Some(due) = waiting.pop_front()
            {
                running.spawn(forecast_one(stage.clone(), due, !proposal.is_empty()));
            }
            tokio::select! {
                Some(page) = listed.next() => {
                    waiting.extend(page?.into_iter().filter(|owner| !replaced.contains(&owner.name())).map(first));
                }
                Some(finished) = running.join_next() => {
                    let (forecast, stamped_owners) = finished?;
                    stage.check()?;
                    round.extend(stamped_owners.into_iter().map(by_name));
                    forecasts.insert(forecast.owner.clone(), forecast);
                    done += 1;
                }
                else => break,
            }
            progress(done, done + running.len() + waiting.len());
        }
    }
    Ok(forecasts.into_values().collect())
}

/// Gives also the owners that the pass would write or delete.
async fn forecast_one(stage: Arc<Stage>, due: Due, compares_messages: bool) -> (OwnerForecast, Vec<Due>) {
    let Due { owner, is_deleted, secrets } = due;
    let node = owner.node();
    let mut forecast = OwnerForecast {
        owner: owner.name(),
        effects: Vec::new(),
        failures: Vec::new(),
        is_already_failing: false,
        is_suspended: false,
    };
    let mut notes = Notes::default();
    if is_deleted {
        collect_garbage(&stage, &owner, &mut notes).await;
    } else if text_at(&node, &["metadata", "annotations", keys::SUSPEND]) == "true" {
        forecast.is_suspended = true;
    } else if !owner.live.object.terminating {
        match subject_of(node) {
            // The controller reports such an owner, whatever is proposed.
            Err(_) => forecast.is_already_failing = true,
            Ok(subject) => {
                let rehearsal = Rehearsal::new(&stage, &owner, subject.owner.status());
                rehearsal.notes.lock().secrets = secrets;
                let pass = subject.reconcile(&&rehearsal).await;
                notes = rehearsal.notes.into_inner();
                sweep(&owner, &pass, &mut notes);
                Verdict { subject: &subject, effects: &notes.effects, compares_messages }.judge(&pass, &mut forecast);
            }
        }
    }
    let Notes { effects, secrets, owners, .. } = notes;
    forecast.effects = effects;
    forecast.effects.iter_mut().for_each(|effect| effect.mask(&secrets));
    for Failure { condition, .. } in &mut forecast.failures {
        condition.message = secrets.hide(std::mem::take(&mut condition.message));
    }
    let due = |(owner, action)| Due { owner, is_deleted: action == Action::Delete, secrets: secrets.clone() };
    (forecast, owners.into_iter().map(due).collect())
}

/// Kubernetes deletes what a deleted owner controls.
async fn collect_garbage(stage: &Stage, owner: &LiveOwner, notes: &mut Notes) {
    let object = &owner.live.object;
    let (steps, run) = (object.status::<OwnerStatus>().resources, object.status::<RunnableStatus>().stamped_ref);
    let references = steps.iter().flat_map(StepStatus::refs).chain(&run).map(|reference| &reference.object);
    let kinds: BTreeMap<_, &ObjectRef> =
        references.map(|reference| ((reference.group(), &reference.kind), reference)).collect();
    for reference in kinds.into_values() {
        let Ok((resource, listed)) = stage.listed(&reference.api_version, &reference.kind, owner.kind).await else {
            continue;
        };
        for doomed in listed.controlled_by(&object.uid).iter().flat_map(|live| stored(&live.object, &resource)) {
            notes.add(Action::Delete, &Node::Null, &doomed);
        }
    }
}

/// After a pass in which every step was submitted, the controller deletes the mutable objects that it did not apply.
fn sweep(owner: &LiveOwner, pass: &Pass, notes: &mut Notes) {
    if !Condition::find(&pass.conditions, condition_type::RESOURCES_SUBMITTED).is_some_and(Condition::is_true) {
        return;
    }
    for (resource, listed) in std::mem::take(&mut notes.kinds) {
        for live in listed.controlled_by(&owner.live.object.uid) {
            if !live.object.terminating
                && !notes.handled.contains(&live.object.uid)
                && let Some(stray) = stored(&live.object, &resource).ok().filter(|stray| is_swept(&stray.object))
            {
                notes.handled.push(live.object.uid.clone());
                notes.add(Action::Delete, &Node::Null, &stray);
            }
        }
    }
}

/// Tells the failures of a pass that are news from those that the owner's status has already.
struct Verdict<'a> {
    subject: &'a Subject,
    effects: &'a [Effect],
    /// Cartographer words its messages otherwise, so before a takeover only reasons can be compared.
    compares_messages: bool,
}

impl Verdict<'_> {
    fn judge(&self, pass: &Pass, forecast: &mut OwnerForecast) {
        let mut is_first_to_stop = true;
        let refusal = pass.refusal().map(|refusal| ("", refusal));
        let steps = pass.steps.iter().flat_map(|step| {
            let name = if self.subject.runnable().is_some() { "" } else { step.name.as_str() };
            // The status of an object that is about to change says nothing of its health afterwards.
            let healthy =
                step.healthy.as_ref().filter(|healthy| healthy.status == ConditionStatus::False && !self.touches(name));
            [Some(&step.submitted), healthy].into_iter().flatten().map(move |condition| (name, condition))
        });
        for (step, condition) in refusal.into_iter().chain(steps).filter(|(_, condition)| !condition.is_true()) {
            let before = Condition::find(self.reported(step), &condition.type_);
            let is_news = match condition.status {
                ConditionStatus::False => !before.is_some_and(|before| self.is_same_failure(before, condition)),
                _ => is_first_to_stop && before.is_some_and(Condition::is_true) && !self.touches(step),
            };
            is_first_to_stop = false;
            forecast.is_already_failing |= !is_news && condition.status == ConditionStatus::False;
            forecast.failures.extend(is_news.then(|| Failure { step: step.into(), condition: condition.clone() }));
        }
    }

    fn touches(&self, step: &str) -> bool {
        self.effects.iter().any(|effect| effect.step == step)
    }

    /// The conditions that the status has for a step or, given none, for the owner.
    fn reported(&self, step: &str) -> &[Condition] {
        let status = self.subject.owner.status();
        match self.subject.runnable() {
            Some(runnable) => runnable.status.as_ref().map_or(&[], |status| &status.conditions),
            None if step.is_empty() => &status.conditions,
            None => status.resources.iter().find(|entry| entry.name == step).map_or(&[], |entry| &entry.conditions),
        }
    }

    fn is_same_failure(&self, before: &Condition, now: &Condition) -> bool {
        (before.status, &before.reason) == (now.status, &now.reason)
            && (!self.compares_messages || before.message == now.message)
    }
}
