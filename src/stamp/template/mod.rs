//! A template together with its layers, compiled once for each revision and shared between owners.

mod engine;
mod error;
mod finish;
mod layers;
mod record;

use std::sync::Arc;

use k8s_openapi::api::core::v1::ConfigMap;
use overprint_yaml::{FileId, Item, Node};

use self::engine::Engine;
pub use self::engine::RenderOptions;
pub use self::error::RenderError;
pub use self::finish::FINISHING;
pub use self::layers::{Layer, LayerKind, Origin};
pub use self::record::Record;
use super::context::Context;
use super::health::Health;
use super::json::{sha256, to_json, to_node};
use super::jsonpath::JsonPath;
use super::outputs::{Output, OutputRule};
use crate::api::ConditionStatus::{False, True};
use crate::api::{
    Condition, Lifecycle, RetentionPolicy, TemplateDefinition, TemplateKind, TemplateParam, TemplateStatus,
    condition_type, reason,
};

pub struct Template {
    definition: TemplateDefinition,
    layers: Vec<Layer>,
    engine: Result<Engine, Flaw>,
    digest: String,
    pub(super) health: Health,
    pub(super) outputs: OutputRule,
}

/// Why nothing can be stamped from a template.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub reason: &'static str,
    pub error: RenderError,
}

impl Flaw {
    fn new(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, error: RenderError::new(message) }
    }
}

impl From<RenderError> for Flaw {
    fn from(error: RenderError) -> Self {
        Self { reason: reason::LAYER_INVALID, error }
    }
}

/// The finished objects of one step. The first gives the outputs and the health.
#[derive(Debug)]
pub struct Rendered {
    pub objects: Vec<Item>,
    /// If the options asked for a trace.
    pub record: Option<Record>,
}

impl Rendered {
    /// Lets an error in a later stage keep the trace of the earlier ones.
    fn fail(&mut self, error: RenderError) -> RenderError {
        error.with_trace(self.record.take().map(|record| record.trace))
    }
}

impl Template {
    /// `config_maps` may hold more than the template selects. A template that is broken says so wherever it is used.
    pub fn compile(definition: TemplateDefinition, config_maps: &[&ConfigMap]) -> Self {
        let mut layers = Vec::new();
        let gathered = layers::gather(&definition.step.body, config_maps, &mut layers);
        let engine = gathered.and_then(|()| Ok(Engine::compile(&definition.step.body, &layers)?));
        Self::new(definition, layers, engine)
    }

    /// A template whose ConfigMaps cannot be listed.
    pub fn unreadable(definition: TemplateDefinition, cause: &str) -> Self {
        let flaw = Flaw::new(reason::LAYER_INVALID, format!("cannot read the selected ConfigMaps: {cause}"));
        Self::new(definition, Vec::new(), Err(flaw))
    }

    fn new(definition: TemplateDefinition, layers: Vec<Layer>, engine: Result<Engine, Flaw>) -> Self {
        let layer_statuses: Vec<_> = layers.iter().map(Layer::status).collect();
        let flaw = engine.as_ref().err().map(|flaw| flaw.error.to_string());
        let outputs = format!("{:?}", definition.outputs);
        let revision = (definition.generation, &definition.step, outputs, layer_statuses, flaw);
        Self {
            digest: sha256(to_json(&to_node(&revision))),
            health: Health::new(definition.kind(), &definition.step),
            outputs: OutputRule::new(&definition.outputs),
            definition,
            layers,
            engine,
        }
    }

    pub fn name(&self) -> &str {
        &self.definition.name
    }

    pub fn kind(&self) -> TemplateKind {
        self.definition.kind()
    }

    pub fn definition(&self) -> &TemplateDefinition {
        &self.definition
    }

    pub fn lifecycle(&self) -> Lifecycle {
        self.definition.step.lifecycle
    }

    /// Changes with the definition and with any layer. It is for comparing within one process, and is never stored.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The layer that a rendered node's position lies in.
    pub fn layer(&self, file: FileId) -> Option<&Layer> {
        engine::layer_of(&self.layers, file)
    }

    pub fn flaw(&self) -> Option<&Flaw> {
        self.engine.as_ref().err()
    }

    /// Where its layers meet a bug of ytt's that is kept.
    pub fn warnings(&self) -> Vec<RenderError> {
        self.engine.as_ref().map_or(Vec::new(), |engine| engine.warnings(&self.layers))
    }

    /// The paths of its outputs, gates and health rule.
    pub fn paths(&self) -> impl Iterator<Item = &JsonPath> {
        self.outputs.paths().into_iter().chain(self.health.paths())
    }

    /// The output that an object would give if it were healthy and any gate were open.
    pub fn output_if_done(&self, object: &Node, deployment: Option<&Output>) -> Option<Output> {
        match &self.outputs {
            OutputRule::Deployment(_) => deployment.cloned(),
            rule => rule.read(Some(object), None).ok().flatten(),
        }
    }

    pub(super) fn params(&self) -> &[TemplateParam] {
        &self.definition.step.params
    }

    pub(super) fn retention(&self) -> RetentionPolicy {
        self.definition.step.retention_policy.unwrap_or_default()
    }

    pub fn status(&self, previous: Option<&TemplateStatus>, now: &str) -> TemplateStatus {
        let ready = match self.flaw() {
            None => Condition::new(condition_type::READY, True, reason::READY, ""),
            Some(flaw) => Condition::new(condition_type::READY, False, flaw.reason, flaw.error.to_string()),
        };
        let generation = self.definition.generation;
        let previous = previous.map_or(&[][..], |status| &status.conditions);
        TemplateStatus {
            observed_generation: generation,
            layers: self.layers.iter().map(Layer::status).collect(),
            conditions: Condition::settle(vec![ready], previous, generation, now),
        }
    }

    /// From a context to finished objects.
    pub fn render(&self, context: &Context, options: &RenderOptions) -> Result<Rendered, RenderError> {
        let engine = self.engine.as_ref().map_err(|flaw| flaw.error.clone())?;
        let mut rendered = engine.render(&self.layers, context, options)?;
        finish::finish(&mut rendered.objects, self, context).map_err(|error| rendered.fail(error))?;
        Ok(rendered)
    }
}

/// One rendering that a pass needs. It owns what it reads, so that it can run on any thread.
#[derive(Clone)]
pub struct RenderJob {
    pub template: Arc<Template>,
    pub context: Context,
}

impl RenderJob {
    pub fn run(&self, options: &RenderOptions) -> Result<Rendered, RenderError> {
        self.template.render(&self.context, options)
    }
}
