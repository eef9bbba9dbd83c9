//! Deletes what an owner no longer stamps. What cannot be deleted stays in its status until it can.

use super::{Again, Outcome, runs};
use crate::api::{Orphan, OwnerStatus, StampedRef, StepStatus, keys};
use crate::stamp::cluster::{Account, ApiError, Listing, Query, Stored};
use crate::stamp::labels::{label_value, run_selector};
use crate::stamp::owner::Owner;

/// Compares the owner's previous status with the steps in `outcome`.
pub(super) async fn collect(owner: &Owner, account: &impl Account, outcome: &mut Outcome<OwnerStatus>) {
    let mut candidates = std::mem::take(&mut outcome.status.orphans);
    let entries = &outcome.status.resources;
    for before in &owner.status().resources {
        let dropped = before
            .refs()
            .filter(|reference| !is_stamped(entries, reference) && !is_earlier_run(entries, before, reference));
        let runs_of = if before.current_run.is_some() { before.name.as_str() } else { "" };
        candidates.extend(dropped.map(|reference| Orphan {
            stamped_ref: reference.clone(),
            runs_of: runs_of.into(),
            message: String::new(),
        }));
    }
    let mut remaining = Vec::new();
    for mut orphan in candidates {
        match delete(owner, account, entries, &mut orphan).await {
            Ok(None) => {}
            Ok(Some(heir)) => {
                let message = format!("kept until resource [{}], which has its template, is stamped", heir.name);
                remaining.push((Again::OnChange, Orphan { message, ..orphan }));
            }
            Err(error) => remaining.push((Again::from(&error), Orphan { message: error.message, ..orphan })),
        }
    }
    for (again, orphan) in remaining {
        outcome.schedule(again);
        if !outcome.status.orphans.contains(&orphan) {
            outcome.status.orphans.push(orphan);
        }
    }
}

fn is_stamped(entries: &[StepStatus], reference: &StampedRef) -> bool {
    entries.iter().flat_map(StepStatus::refs).any(|stamped| stamped.object.is_same(&reference.object))
}

/// The step that now makes runs of this kind under this name.
fn running_step<'a>(entries: &'a [StepStatus], step: &str, run: &StampedRef) -> Option<&'a StepStatus> {
    let is_same_kind = |current: &StampedRef| current.resource == run.resource;
    let is_running =
        |entry: &&StepStatus| entry.current_run.is_some() && entry.stamped_ref.as_ref().is_some_and(is_same_kind);
    entries.iter().filter(|entry| label_value(&entry.name) == label_value(step)).find(is_running)
}

/// A run that the same template has followed with another is left to the retention policy.
fn is_earlier_run(entries: &[StepStatus], before: &StepStatus, run: &StampedRef) -> bool {
    before.current_run.is_some()
        && running_step(entries, &before.name, run).is_some_and(|step| step.template_ref == before.template_ref)
}

/// Gives the step that the deletion waits for, if there is one.
async fn delete<'a>(
    owner: &Owner,
    account: &impl Account,
    entries: &'a [StepStatus],
    orphan: &mut Orphan,
) -> Result<Option<&'a StepStatus>, ApiError> {
    let mut doomed = objects_of(owner, account, entries, orphan).await?;
    doomed.retain(|object| object.controller_uid() == Some(owner.uid()) && !object.is_being_deleted());
    if let Some(heir) = entries.iter().find(|entry| doomed.iter().any(|object| may_inherit(entry, object))) {
        return Ok(Some(heir));
    }
    for object in &doomed {
        account.delete(object).await?;
    }
    Ok(None)
}

/// A step that was renamed, and has not been stamped under its new name yet, may still render the old step's objects.
fn may_inherit(entry: &StepStatus, object: &Stored) -> bool {
    entry.stamped_ref.is_none()
        && entry.template_ref.as_ref().is_some_and(|template| {
            object.label(keys::TEMPLATE_KIND) == Some(&template.kind)
                && object.label(keys::TEMPLATE_NAME) == Some(&label_value(&template.name))
        })
}

/// The object, or all the runs that go with it.
async fn objects_of(
    owner: &Owner,
    account: &impl Account,
    entries: &[StepStatus],
    orphan: &mut Orphan,
) -> Result<Vec<Stored>, ApiError> {
    let reference = &orphan.stamped_ref;
    let mut doomed = Vec::new();
    if orphan.runs_of.is_empty() {
        if is_stamped(entries, reference) {
            return Ok(doomed);
        }
        // Cartographer's status does not say whether an object is a run, but its labels do.
        match account.get(&reference.object).await? {
            Some(run) if runs::is_run(&run) => {
                orphan.runs_of = run.label(keys::RESOURCE_NAME).unwrap_or_default().into()
            }
            object => doomed.extend(object),
        }
    }
    if !orphan.runs_of.is_empty() {
        let query = Query {
            api_version: reference.object.api_version.clone(),
            kind: reference.object.kind.clone(),
            namespace: owner.namespace().into(),
            labels: run_selector(owner, &orphan.runs_of),
        };
        let successor = running_step(entries, &orphan.runs_of, reference).and_then(|step| step.template_ref.as_ref());
        let is_retained = |run: &Stored| {
            let name = run.label(keys::TEMPLATE_NAME).unwrap_or_default();
            successor.is_some_and(|template| name.is_empty() || name == label_value(&template.name))
        };
        doomed = match runs::list(owner, account, &query, Listing::Live).await {
            Ok(runs) => runs,
            // With its kind, every run is gone.
            Err(_) if account.get(&reference.object).await?.is_none() => Vec::new(),
            Err(error) => return Err(error),
        };
        doomed.retain(|run| !is_retained(run) && !is_stamped(entries, &run.reference()));
    }
    Ok(doomed)
}
