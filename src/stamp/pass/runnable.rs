//! One pass over a Runnable.

use overprint_yaml::Node;

use super::runs::{RunError, Runs};
use super::{Again, Event, Failure, Outcome, StepOutcome, account_for};
use crate::api::ConditionStatus::{True, Unknown};
use crate::api::{Condition, Runnable, RunnableSelector, RunnableStatus, TemplateKind, condition_type, reason};
use crate::stamp::cluster::{Account, Cluster, Listing, Query};
use crate::stamp::context::Context;
use crate::stamp::health::condition_of;
use crate::stamp::labels::{Labels, go_map, is_label_key, is_label_value};
use crate::stamp::owner::Owner;
use crate::stamp::secrets::Secrets;
use crate::stamp::template::RenderJob;

pub async fn reconcile_runnable(runnable: &Runnable, cluster: &impl Cluster, now: &str) -> Outcome<RunnableStatus> {
    let owner = Owner::from(runnable);
    let previous = runnable.status.clone().unwrap_or_default();
    let mut pass = RunnablePass {
        runnable,
        owner: &owner,
        previous: &previous,
        outcome: Outcome::new(RunnableStatus { observed_generation: owner.generation(), ..previous.clone() }),
        step: StepOutcome { name: runnable.spec.run_template_ref.name.clone(), ..StepOutcome::default() },
        secrets: Secrets::default(),
    };
    let result = pass.run(cluster).await;
    let RunnablePass { mut outcome, mut step, secrets, .. } = pass;
    step.submitted = match result {
        Ok(()) => Condition::new(condition_type::RUN_TEMPLATE_READY, True, reason::READY, ""),
        Err(failure) => {
            outcome.schedule(failure.again);
            Failure { message: secrets.hide(failure.message), ..failure }.condition(condition_type::RUN_TEMPLATE_READY)
        }
    };
    let conditions = Condition::with_ready([step.submitted.clone()].into_iter().chain(step.healthy.clone()).collect());
    outcome.status.conditions = Condition::settle(conditions, &previous.conditions, owner.generation(), now);
    outcome.steps.push(step);
    outcome
}

struct RunnablePass<'a> {
    runnable: &'a Runnable,
    owner: &'a Owner,
    previous: &'a RunnableStatus,
    outcome: Outcome<RunnableStatus>,
    step: StepOutcome,
    secrets: Secrets,
}

impl RunnablePass<'_> {
    async fn run(&mut self, cluster: &impl Cluster) -> Result<(), Failure> {
        let (owner, spec) = (self.owner, &self.runnable.spec);
        let (namespace, name) = (owner.namespace(), &spec.run_template_ref.name);
        let account = account_for(owner, None, cluster).await?;
        self.step.healthy =
            Some(Condition::new(condition_type::STAMPED_OBJECT_CONDITION, Unknown, reason::UNKNOWN, ""));

        let template = cluster.template(TemplateKind::Run, name).await.ok_or_else(|| {
            Failure::new(reason::RUN_TEMPLATE_NOT_FOUND, format!("unable to get run template [{name}]: not found"))
                .again(Again::Soon)
        })?;
        self.step.template = Some(template.clone());
        let selected = match &spec.selector {
            Some(selector) => Some(select(selector, namespace, &account).await?),
            None => None,
        };
        selected.iter().for_each(|object| self.secrets.add(object));

        let context = Context::for_run(owner, selected.as_ref(), Labels::of_run(owner, &template));
        let rendered = cluster.render(RenderJob { template: template.clone(), context }).await.map_err(|error| {
            let message = format!("unable to stamp object for run template [{name}]: {error}");
            self.step.render_error = Some(error);
            Failure::new(reason::TEMPLATE_STAMP_FAILURE, message)
        })?;
        let object = self.step.rendered.insert(rendered).objects[0].value.clone();
        self.secrets.add(&object);

        let recorded = (self.previous.stamped_ref.as_ref(), self.previous.current_run.as_ref());
        let runs = Runs::new(owner, "", &template, &object, recorded);
        let settled = runs.settle(&account, spec.retention_policy).await.map_err(|error| match error {
            RunError::List(failure) => failure,
            RunError::Create { name: run, error } => {
                let message = format!("unable to apply object [{namespace}/{run}] for run template [{name}]: {error}");
                Failure::new(reason::STAMPED_OBJECT_REJECTED_BY_API_SERVER, message).again(&error)
            }
        })?;
        let current = settled.current.reference();
        self.step.is_complete = true;
        self.outcome.schedule(settled.again);
        self.outcome.status.stamped_ref = Some(current.clone());
        self.outcome.status.current_run = Some(settled.record);
        if condition_of(&settled.current.object, "Succeeded").is_some() {
            let Condition { status, message, .. } = template.health.judge(Some(&settled.current.object), false);
            let type_ = condition_type::STAMPED_OBJECT_CONDITION;
            self.step.healthy =
                Some(Condition::new(type_, status, reason::SUCCEEDED_CONDITION, self.secrets.hide(message)));
        }

        let Some(success) = settled.newest_success else { return Ok(()) };
        let outputs = template.outputs.read_run(&success.object).map_err(|cause| {
            let (run, resource) = (&current.object.name, &current.resource);
            let message = format!(
                "waiting to read value from resource [{current}] in namespace [{namespace}]: unable to retrieve outputs \
                 from stamped object [{namespace}/{run}] of type [{resource}] for run template [{name}]: {cause}"
            );
            Failure::new(reason::OUTPUT_PATH_NOT_SATISFIED, message)
        })?;
        if !outputs.is_empty() && outputs != self.previous.outputs {
            let message = format!("Runnable [{}] found a new output in [{current}]", owner.name());
            self.outcome.events.push(Event { reason: reason::RESOURCE_OUTPUT_CHANGED, message });
            self.outcome.status.outputs = outputs;
        }
        Ok(())
    }
}

async fn select(selector: &RunnableSelector, namespace: &str, account: &impl Account) -> Result<Node, Failure> {
    let query = Query {
        api_version: selector.resource.api_version.clone(),
        kind: selector.resource.kind.clone(),
        namespace: namespace.into(),
        labels: selector.matching_labels.clone().into_iter().collect(),
    };
    let failure = |cause: &str| {
        let (labels, Query { api_version, kind, .. }) = (go_map(&selector.matching_labels), &query);
        let message =
            format!("unable to resolve selector [{labels}], apiVersion [{api_version}], kind [{kind}]: {cause}");
        Failure::new(reason::TEMPLATE_STAMP_FAILURE, message)
    };
    if let Some((key, value)) = query.labels.iter().find(|(key, value)| !is_label_key(key) || !is_label_value(value)) {
        return Err(failure(&format!("{key:?}: {value:?} is not a valid label")));
    }
    let found = account.list(&query, Listing::Selection).await;
    match &found.map_err(|error| failure(&error.message).again(&error))?[..] {
        [only] => Ok(only.object.clone()),
        [] => Err(failure("selector did not match any objects")),
        _ => Err(failure("selector matched multiple objects")),
    }
}
