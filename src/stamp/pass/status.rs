//! From what became of the steps to `status.resources`, the conditions that sum it up, and Events.

use super::Event;
use super::step::Report;
use crate::api::ConditionStatus::{True, Unknown};
use crate::api::{
    API_VERSION, Condition, InputStatus, ObjectRef, OutputStatus, Step, StepStatus, condition_type, reason,
};
use crate::stamp::owner::Owner;
use crate::stamp::preview::preview_and_digest;

pub(super) fn entry(report: &Report<'_>, owner: &Owner, now: &str, events: &mut Vec<Event>) -> StepStatus {
    let nothing = StepStatus::default();
    let previous = report.previous.unwrap_or(&nothing);
    let (mut entry, healthy) = if report.outcome.is_complete || previous.refs().chain(&report.refs).next().is_none() {
        (fresh_entry(report, previous, now), report.outcome.healthy.as_ref())
    } else {
        // The step's objects stay, so what was known of them stays too. Those that were applied must not be forgotten.
        let mut entry =
            if previous.stamped_ref.is_some() { previous.clone() } else { fresh_entry(report, previous, now) };
        for reference in &report.refs {
            if !entry.refs().any(|known| known.object.is_same(&reference.object)) {
                entry.additional_refs.push(reference.clone());
            }
        }
        (entry, healthy_of(previous).or(report.outcome.healthy.as_ref()))
    };
    let conditions = [&report.outcome.submitted].into_iter().chain(healthy).cloned().collect();
    entry.conditions =
        Condition::settle(Condition::with_ready(conditions), &previous.conditions, owner.generation(), now);
    events.extend(output_event(&entry, previous).into_iter().chain(health_event(&entry, previous)));
    entry
}

fn fresh_entry(report: &Report<'_>, previous: &StepStatus, now: &str) -> StepStatus {
    let output_status = |(name, value)| {
        let (preview, digest) = preview_and_digest(value);
        let before = previous.outputs.iter().find(|before| before.name == name && before.digest == digest);
        OutputStatus {
            name: String::from(name),
            preview: report.secrets.hide_preview(value, preview),
            digest,
            last_transition_time: before.map_or(now, |before| &before.last_transition_time).into(),
        }
    };
    let template_ref = report.outcome.template.as_ref().map(|template| ObjectRef {
        api_version: API_VERSION.into(),
        kind: template.kind().as_str().into(),
        name: template.name().into(),
        ..ObjectRef::default()
    });
    StepStatus {
        name: report.step.name.clone(),
        template_ref,
        stamped_ref: report.refs.first().cloned(),
        additional_refs: report.refs.iter().skip(1).cloned().collect(),
        current_run: report.current_run.clone(),
        inputs: inputs(report.step),
        outputs: report.outcome.output.iter().flat_map(|output| output.parts()).map(output_status).collect(),
        conditions: Vec::new(),
    }
}

fn inputs(step: &Step) -> Vec<InputStatus> {
    let named = step.sources.iter().chain(&step.images).map(|input| &input.resource);
    let deployment = step.deployment.iter().map(|input| &input.resource);
    let configs = step.configs.iter().map(|input| &input.resource);
    named.chain(deployment).chain(configs).map(|name| InputStatus { name: name.clone() }).collect()
}

fn healthy_of(entry: &StepStatus) -> Option<&Condition> {
    Condition::find(&entry.conditions, condition_type::HEALTHY)
}

fn output_event(entry: &StepStatus, previous: &StepStatus) -> Option<Event> {
    let digest = |output: &OutputStatus| output.digest.clone();
    if entry.outputs.is_empty() || entry.outputs.iter().map(digest).eq(previous.outputs.iter().map(digest)) {
        return None;
    }
    let message = match &entry.stamped_ref {
        Some(object) => format!("[{}] found a new output in [{object}]", entry.name),
        None => format!("[{}] passed through a new output", entry.name),
    };
    Some(Event { reason: reason::RESOURCE_OUTPUT_CHANGED, message })
}

fn health_event(entry: &StepStatus, previous: &StepStatus) -> Option<Event> {
    let (object, status) = (entry.stamped_ref.as_ref()?, healthy_of(entry)?.status);
    (status != healthy_of(previous).map_or(Unknown, |before| before.status)).then(|| Event {
        reason: reason::RESOURCE_HEALTHY_STATUS_CHANGED,
        message: format!("[{}] found healthy status in [{object}] changed to [{status}]", entry.name),
    })
}

/// ResourcesSubmitted and ResourcesHealthy.
pub(super) fn summaries(entries: &[StepStatus]) -> [Condition; 2] {
    let first_failure =
        entries.iter().filter_map(|entry| entry.conditions.first()).find(|submitted| !submitted.is_true());
    let submitted = match first_failure {
        Some(failure) => Condition { type_: condition_type::RESOURCES_SUBMITTED.into(), ..failure.clone() },
        None => Condition::new(condition_type::RESOURCES_SUBMITTED, True, reason::RESOURCE_SUBMISSION_COMPLETE, ""),
    };
    let healthy = Condition::summary(condition_type::RESOURCES_HEALTHY, entries.iter().filter_map(healthy_of));
    [submitted, Condition { reason: reason::HEALTHY_CONDITION_RULE.into(), ..healthy }]
}
