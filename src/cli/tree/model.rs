//! What a tree shows, read from the statuses of an owner and its templates.

use futures::future::try_join_all;
use overprint_yaml::Node;

use crate::api::{
    self, Condition, ConditionStatus, LayerStatus, NOT_OBSERVED, OwnerKind, OwnerStatus, RunnableStatus, StampedRef,
    StepStatus, TemplateKind, TemplateStatus, condition_type,
};
use crate::controller::Kind;
use crate::live::{Api, LiveOwner, OwnerName};
use crate::stamp::{plain_text, text_at};

pub struct Tree {
    pub owner: OwnerName,
    pub state: State,
    /// `ClusterSupplyChain/web`
    pub blueprint: Option<String>,
    /// What to know before trusting the rest, and what is left over.
    pub notes: Vec<String>,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub name: String,
    pub state: State,
    pub inputs: Vec<String>,
    /// `ClusterTemplate/app`. A step that passes its input through has none.
    pub template: Option<String>,
    pub layers: Vec<String>,
    pub objects: Vec<String>,
    /// The current runs of the Runnables among the objects.
    pub runs: Vec<String>,
    pub outputs: Vec<(String, String)>,
    pub health: Option<Condition>,
}

/// A Ready condition, or the lack of one.
pub struct State {
    pub status: ConditionStatus,
    /// The reason and the message, unless the status is True.
    pub cause: Option<String>,
}

impl State {
    fn of(conditions: &[Condition]) -> Self {
        let ready = Condition::find(conditions, condition_type::READY);
        let cause = ready.filter(|ready| !ready.is_true()).map(|ready| match ready.message.as_str() {
            "" if ready.status == ConditionStatus::Unknown => {
                format!("{}: the object has not reported an outcome", ready.reason)
            }
            "" => ready.reason.clone(),
            message => format!("{}: {message}", ready.reason),
        });
        Self { status: ready.map(|ready| ready.status).unwrap_or_default(), cause }
    }

    pub fn word(&self) -> &'static str {
        match self.status {
            ConditionStatus::True => "ready",
            ConditionStatus::False => "failed",
            ConditionStatus::Unknown => "waiting",
        }
    }
}

impl Tree {
    pub async fn read(api: &Api, owner: &LiveOwner) -> anyhow::Result<Self> {
        let object = &owner.live.object;
        let status: OwnerStatus = object.status();
        let steps = match owner.kind {
            OwnerKind::Runnable => vec![Step::of_runnable(api, &owner.node(), object.status()).await?],
            _ => try_join_all(status.resources.iter().map(|step| Step::read(api, step))).await?,
        };
        let mut notes = Vec::new();
        notes.extend(object.terminating.then(|| "it is being deleted".to_owned()));
        notes.extend(Condition::find(&status.conditions, condition_type::SUSPENDED).map(|found| found.message.clone()));
        match status.observed_generation {
            None | Some(NOT_OBSERVED) => notes.push("it has no status yet: is the controller running?".into()),
            Some(seen) if seen < object.generation => {
                notes.push(format!("this is the status of generation {seen}; the spec is at {}", object.generation));
            }
            Some(_) => {}
        }
        let orphans = status.orphans.iter();
        notes.extend(orphans.map(|orphan| format!("{} could not be deleted: {}", orphan.stamped_ref, orphan.message)));
        let blueprint = status.blueprint_ref().map(|blueprint| format!("{}/{}", blueprint.kind, blueprint.name));
        Ok(Self { owner: owner.name(), state: State::of(&status.conditions), blueprint, notes, steps })
    }

    /// Why the owner is not ready, unless one of its steps says so.
    pub fn own_cause(&self) -> Option<&String> {
        self.state.cause.as_ref().filter(|_| self.steps.iter().all(|step| step.state.cause != self.state.cause))
    }
}

impl Step {
    async fn read(api: &Api, status: &StepStatus) -> anyhow::Result<Self> {
        let template = status.template_ref.as_ref();
        let layers = match template.and_then(|template| Some((TemplateKind::parse(&template.kind)?, &template.name))) {
            Some((kind, name)) => layers_of(api, kind, name).await?,
            None => Vec::new(),
        };
        let runs = try_join_all(status.refs().map(|reference| run_of(api, reference))).await?;
        Ok(Self {
            name: status.name.clone(),
            state: State::of(&status.conditions),
            inputs: status.inputs.iter().map(|input| input.name.clone()).collect(),
            template: template.map(|template| format!("{}/{}", template.kind, template.name)),
            layers,
            objects: status.refs().map(StampedRef::to_string).collect(),
            runs: runs.into_iter().flatten().collect(),
            outputs: status.outputs.iter().map(|output| (output.name.clone(), output.preview.clone())).collect(),
            health: Condition::find(&status.conditions, condition_type::HEALTHY).cloned(),
        })
    }

    async fn of_runnable(api: &Api, runnable: &Node, status: RunnableStatus) -> anyhow::Result<Self> {
        let name = text_at(runnable, &["spec", "runTemplateRef", "name"]);
        Ok(Self {
            name: name.into(),
            state: State::of(&status.conditions),
            inputs: Vec::new(),
            template: Some(format!("{}/{name}", TemplateKind::Run.as_str())),
            layers: layers_of(api, TemplateKind::Run, name).await?,
            objects: status.stamped_ref.iter().map(StampedRef::to_string).collect(),
            runs: Vec::new(),
            outputs: status.outputs.iter().map(|(name, value)| (name.clone(), plain_text(value).into())).collect(),
            health: None,
        })
    }
}

/// Tenants may often not read templates, and the rest of the tree is of use without them.
async fn layers_of(api: &Api, kind: TemplateKind, name: &str) -> anyhow::Result<Vec<String>> {
    let describe = |layer: &LayerStatus| layer.origin.clone();
    Ok(match api.get(&Kind::Template(kind).resource(), "", name).await {
        Ok(Some(template)) => template.object.status::<TemplateStatus>().layers.iter().map(describe).collect(),
        Ok(None) => vec!["unknown: the template does not exist".into()],
        Err(error) if error.is_transient() => return Err(error.into()),
        Err(_) => vec!["unknown: you may not read the template".into()],
    })
}

async fn run_of(api: &Api, StampedRef { object, .. }: &StampedRef) -> anyhow::Result<Option<String>> {
    if (object.group(), OwnerKind::parse(&object.kind)) != (api::GROUP, Some(OwnerKind::Runnable)) {
        return Ok(None);
    }
    match api.get(&Kind::Owner(OwnerKind::Runnable).resource(), &object.namespace, &object.name).await {
        Err(error) if error.is_transient() => Err(error.into()),
        found => {
            let run = found.ok().flatten().and_then(|runnable| runnable.object.status::<RunnableStatus>().stamped_ref);
            Ok(run.map(|run| run.to_string()))
        }
    }
}
