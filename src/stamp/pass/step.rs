//! One step: choose its template, render, submit, and read what came of it.

use std::sync::Arc;

use overprint_yaml::{Item, Node};

use super::runs::{RunError, Runs};
use super::supply::Supply;
use super::{Again, Failure, StepOutcome};
use crate::api::ConditionStatus::{self, True};
use crate::api::{
    Condition, CurrentRun, Lifecycle, OwnerKind, StampedRef, Step, StepStatus, condition_type, keys, reason,
};
use crate::stamp::blueprint::{Blueprint, Choice};
use crate::stamp::cluster::{Account, ApiError, Cluster, Stored};
use crate::stamp::context::Context;
use crate::stamp::json::text_at;
use crate::stamp::labels::Labels;
use crate::stamp::outputs::NoOutput;
use crate::stamp::owner::Owner;
use crate::stamp::params::merge_params;
use crate::stamp::secrets::Secrets;
use crate::stamp::template::{RenderJob, Rendered, Template};

pub(super) struct StepPass<'a, C: Cluster> {
    owner: &'a Owner,
    blueprint: &'a Blueprint,
    cluster: &'a C,
    account: &'a C::Account,
    reports: Vec<Report<'a>>,
}

/// What became of a step.
pub(super) struct Report<'a> {
    pub step: &'a Step,
    pub previous: Option<&'a StepStatus>,
    pub outcome: StepOutcome,
    /// The objects that were submitted, even if a later one failed.
    pub refs: Vec<StampedRef>,
    pub current_run: Option<CurrentRun>,
    /// Those of this step and of all before it.
    pub secrets: Secrets,
    pub again: Again,
    /// Whether its layers, or those of a step that it depends on, failed.
    pub is_broken: bool,
}

impl<'a, C: Cluster> StepPass<'a, C> {
    pub fn new(owner: &'a Owner, blueprint: &'a Blueprint, cluster: &'a C, account: &'a C::Account) -> Self {
        Self { owner, blueprint, cluster, account, reports: Vec::new() }
    }

    pub fn into_reports(self) -> Vec<Report<'a>> {
        self.reports
    }

    /// Runs the steps in order, one for each call.
    pub async fn run(&mut self, place: usize) -> &Report<'a> {
        let step = &self.blueprint.spec().resources[place];
        let supply = Supply::new(step, &self.reports);
        let mut entries = self.owner.status().resources.iter().filter(|entry| entry.name == step.name);
        let mut report = Report {
            step,
            previous: entries.nth(self.namesakes(step)),
            outcome: StepOutcome { name: step.name.clone(), ..StepOutcome::default() },
            refs: Vec::new(),
            current_run: None,
            secrets: self.reports.last().map(|earlier| earlier.secrets.clone()).unwrap_or_default(),
            again: Again::OnChange,
            is_broken: supply.is_broken,
        };
        report.outcome.submitted = match self.submit(place, &supply, &mut report).await {
            Ok(reason) => Condition::new(condition_type::RESOURCE_SUBMITTED, True, reason, ""),
            Err(failure) => {
                report.again = failure.again;
                let message = report.secrets.hide(failure.message);
                Failure { message, ..failure }.condition(condition_type::RESOURCE_SUBMITTED)
            }
        };
        if let (None, Some(template)) = (&report.outcome.healthy, &report.outcome.template) {
            report.outcome.healthy = Some(template.health.judge(None, false));
        }
        if let Some(output) = self.cluster.assumed_output(&report.outcome, supply.inputs.deployment.as_ref()) {
            report.outcome.output = Some(output);
        }
        self.reports.push(report);
        &self.reports[place]
    }

    /// How many earlier steps have the same name. The admission rules allow none.
    fn namesakes(&self, step: &Step) -> usize {
        self.reports.iter().filter(|earlier| earlier.step.name == step.name).count()
    }

    /// Gives the reason of a true ResourceSubmitted.
    async fn submit(&self, place: usize, supply: &Supply, report: &mut Report<'a>) -> Result<&'static str, Failure> {
        let step = report.step;
        let choice = self.blueprint.choose(place, self.owner);
        let name = match choice.map_err(|(reason, message)| Failure::new(reason, message))? {
            Choice::Template(name) => name,
            Choice::PassThrough(input) => {
                report.outcome.output = Some(supply.pass_through(input, step, self.blueprint)?);
                report.outcome.is_complete = true;
                return Ok(reason::PASS_THROUGH);
            }
        };
        let template = self.cluster.template(step.template_ref.kind, name).await.ok_or_else(|| {
            let message = format!("unable to get template [{name}] {}: not found", self.blueprint.place_of(step));
            Failure::new(reason::TEMPLATE_OBJECT_RETRIEVAL_FAILURE, message).again(Again::Soon)
        })?;
        report.outcome.template = Some(template.clone());

        let rendered = self.render(&template, supply, report).await?;
        let objects = rendered.objects.clone();
        report.outcome.rendered = Some(rendered);
        objects.iter().for_each(|object| report.secrets.add(&object.value));
        // They differ while a new run has not succeeded yet.
        let (current, with_output) = match template.lifecycle() {
            Lifecycle::Mutable => self.apply(&objects, report).await.map(|first| (first.clone(), Some(first)))?,
            _ => self.start_run(&template, &objects[0].value, report).await?,
        };
        report.outcome.is_complete = true;
        [&current].into_iter().chain(&with_output).for_each(|stored| report.secrets.add(&stored.object));

        let output =
            template.outputs.read(with_output.as_ref().map(|stored| &stored.object), supply.inputs.deployment.as_ref());
        let mut healthy = template.health.judge(Some(&current.object), matches!(output, Ok(Some(_))));
        healthy.message = report.secrets.hide(healthy.message);
        let health = report.outcome.healthy.insert(healthy).status;
        report.outcome.output = output.map_err(|problem| self.no_output(step, problem, &current, health))?;
        Ok(reason::RESOURCE_SUBMISSION_COMPLETE)
    }

    /// A step that waits for an input is stamped only if it renders the same with the input as without.
    async fn render(
        &self,
        template: &Arc<Template>,
        supply: &Supply,
        report: &mut Report<'a>,
    ) -> Result<Rendered, Failure> {
        let step = report.step;
        let is_waiting = !supply.awaited.is_empty() && template.flaw().is_none();
        if is_waiting && supply.is_broken {
            return Err(supply.waiting(step));
        }
        let label = self.template_label(template, report).await?;
        let labels = Labels::of_step(self.owner, self.blueprint.name(), &step.name, template, label);
        let params = merge_params(template, self.blueprint.spec().params.iter().chain(&step.params), self.owner);
        let render = |inputs| {
            let context = Context::for_step(self.owner, params.clone(), inputs, labels.clone());
            self.cluster.render(RenderJob { template: template.clone(), context })
        };
        match render(&supply.inputs).await {
            Ok(rendered) if !is_waiting => Ok(rendered),
            Ok(rendered) => match render(&supply.as_if_complete).await {
                Ok(complete) if complete.objects == rendered.objects => Ok(rendered),
                _ => Err(supply.waiting(step)),
            },
            Err(_) if is_waiting => Err(supply.waiting(step)),
            Err(error) => {
                let (kind, name, blueprint) = (template.kind(), template.name(), self.blueprint.title());
                let message = format!(
                    "unable to stamp object for resource [{}] for template [{kind}/{name}] in {blueprint}: {error}",
                    step.name
                );
                report.outcome.render_error = Some(error);
                report.is_broken = true;
                Err(Failure::new(reason::TEMPLATE_STAMP_FAILURE, message))
            }
        }
    }

    /// Cartographer left the template's name out of the labels if an option chose it. An object that it labelled so
    /// stays so: templates copy labels into pods and runs, which a change would restart.
    async fn template_label<'t>(&self, template: &'t Template, report: &Report<'a>) -> Result<&'t str, Failure> {
        let previous = report.previous.filter(|_| !report.step.template_ref.options.is_empty());
        let previous =
            previous.filter(|entry| entry.template_ref.as_ref().is_some_and(|was| was.name == template.name()));
        let Some(StampedRef { object, .. }) = previous.and_then(|entry| entry.stamped_ref.as_ref()) else {
            return Ok(template.name());
        };
        let stored =
            self.account.get(object).await.map_err(|error| self.rejected(report.step, &object.name, &error))?;
        let is_left_out = stored.is_some_and(|stored| stored.label(keys::TEMPLATE_NAME) == Some(""));
        Ok(if is_left_out { "" } else { template.name() })
    }

    /// Applies each object, and gives the first.
    async fn apply(&self, objects: &[Item], report: &mut Report<'a>) -> Result<Stored, Failure> {
        let nameless = || self.rejected(report.step, "", &ApiError::other("a mutable object needs metadata.name"));
        let name = |object| text_at(object, &["metadata", "name"]);
        if objects.iter().any(|object| name(&object.value).is_empty()) {
            return Err(nameless().again(Again::OnChange));
        }
        let mut first = None;
        for Item { value: object, .. } in objects {
            let applied = self.account.apply(object).await;
            let stored = applied.map_err(|error| self.rejected(report.step, name(object), &error))?;
            report.refs.push(stored.reference());
            first.get_or_insert(stored);
        }
        first.ok_or_else(nameless)
    }

    /// Gives the current run, and the newest one that succeeded.
    async fn start_run(
        &self,
        template: &Template,
        object: &Node,
        report: &mut Report<'a>,
    ) -> Result<(Stored, Option<Stored>), Failure> {
        let step = report.step;
        if self.namesakes(step) > 0 {
            // Each would take the other's run for an outdated one of its own, without end.
            return Err(Failure::new(reason::UNKNOWN_ERROR, format!("duplicate resource name [{}] found", step.name)));
        }
        let recorded = report.previous.map(|entry| (entry.stamped_ref.as_ref(), entry.current_run.as_ref()));
        let runs = Runs::new(self.owner, &step.name, template, object, recorded.unwrap_or_default());
        let settled = runs.settle(self.account, template.retention()).await.map_err(|error| match error {
            RunError::Create { name, error } => self.rejected(step, &name, &error),
            RunError::List(failure) if self.owner.kind() == OwnerKind::Deliverable => {
                Failure { reason: reason::UNKNOWN_ERROR, ..failure }
            }
            RunError::List(failure) => failure,
        })?;
        report.refs.push(settled.current.reference());
        report.current_run = Some(settled.record);
        report.again = settled.again;
        Ok((settled.current, settled.newest_success))
    }

    fn rejected(&self, step: &Step, name: &str, error: &ApiError) -> Failure {
        let (namespace, place) = (self.owner.namespace(), self.blueprint.place_of(step));
        let message = format!("unable to apply object [{namespace}/{name}] {place}: {error}");
        Failure::new(reason::TEMPLATE_REJECTED_BY_API_SERVER, message).again(error)
    }

    fn no_output(&self, step: &Step, problem: NoOutput, current: &Stored, health: ConditionStatus) -> Failure {
        let (name, namespace, reference) = (&step.name, self.owner.namespace(), current.reference());
        match problem {
            NoOutput::Unreadable { path } => {
                let object = format!("object [{reference}] in namespace [{namespace}]");
                let message = match health {
                    ConditionStatus::Unknown => format!("waiting to read value [{path}] from {object}"),
                    True => format!("cannot read value [{path}] from healthy {object}, contact Platform Eng"),
                    ConditionStatus::False => format!(
                        "cannot read value [{path}] from unhealthy {object}, examine object, particularly whether it \
                         is receiving proper inputs"
                    ),
                };
                Failure::waiting(reason::MISSING_VALUE_AT_PATH, message)
            }
            NoOutput::NotMet(detail) => {
                Failure::waiting(reason::CONDITION_NOT_MET, format!("resource [{name}] condition not met: {detail}"))
            }
            NoOutput::Failed(detail) => {
                Failure::new(reason::FAILED_CONDITION_MET, format!("resource [{name}] failed condition met: {detail}"))
            }
            NoOutput::NoGeneration => Failure::new(
                reason::TEMPLATE_STAMP_FAILURE,
                format!(
                    "resource [{name}] cannot satisfy observedCompletion without observedGeneration in object status"
                ),
            ),
            NoOutput::Other(cause) => {
                let object = format!("[{namespace}/{}] of type [{}]", current.name(), current.resource);
                let place = self.blueprint.place_of(step);
                let message = format!("unable to retrieve outputs from stamped object {object} {place}: {cause}");
                Failure::new(reason::UNKNOWN_ERROR, message)
            }
        }
    }
}
