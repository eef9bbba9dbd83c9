//! A stand-in for a cluster: it accepts every object, and knows only those in the manifests.

use std::collections::BTreeMap;
use std::sync::Arc;

use kube::core::{ApiResource, GroupVersionKind};
use overprint_yaml::Node;

use super::{Catalog, Manifests, Pass, Subject};
use crate::api::{ConditionStatus, ObjectRef, OwnerKind, TemplateKind, reason};
use crate::stamp::{
    Account, AccountError, ApiError, Blueprint, Cluster, Listing, Output, Query, RenderError, RenderJob, RenderOptions,
    Rendered, StepOutcome, Stored, Template, Write, reference_to,
};

/// What stands in for the work of other controllers.
#[derive(Clone, Default)]
pub struct Assumptions {
    /// The outputs of steps, by name.
    pub outputs: BTreeMap<String, Output>,
    /// Make up the outputs that are neither given nor readable.
    pub placeholders: bool,
    /// The status of every stamped object. Outputs then follow from it alone.
    pub status: Option<Node>,
    /// Use a blueprint even if some of its templates are missing.
    pub partial_blueprints: bool,
}

#[derive(Clone, Copy)]
pub struct Preview<'a> {
    pub catalog: &'a Catalog,
    /// An object here that a step stamps lends it its status.
    pub manifests: &'a Manifests,
    pub assumptions: &'a Assumptions,
    pub options: &'a RenderOptions,
}

impl Preview<'_> {
    pub fn pass(&self, subject: &Subject) -> Pass {
        futures::executor::block_on(subject.reconcile(self))
    }

    fn known(&self, reference: &ObjectRef) -> Option<&Node> {
        let find = |namespace| self.manifests.find(reference.group(), &reference.kind, namespace, &reference.name);
        find(&reference.namespace).or_else(|| find("")).map(|manifest| &manifest.object)
    }

    fn store(&self, object: &Node) -> Stored {
        let known = self.known(&reference_to(object));
        let mut object = object.clone();
        if let Some(status) = self.assumptions.status.as_ref().or_else(|| known?.get("status")) {
            let generation = known.and_then(|known| known.at(&["metadata", "generation"])).cloned();
            object.as_map_mut().into_iter().for_each(|object| object.insert("status", status.clone()));
            if let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) {
                metadata.insert("generation", generation.unwrap_or(Node::Int(1)));
            }
        }
        stored(object)
    }
}

/// The plural is a guess, which only messages show.
fn stored(object: Node) -> Stored {
    let reference = reference_to(&object);
    let plural = ApiResource::from_gvk(&GroupVersionKind::gvk("", "", &reference.kind)).plural;
    Stored { resource: [&plural, reference.group()].join(".").trim_end_matches('.').into(), object }
}

/// `<build.image>`, and the like.
pub fn placeholder(step: &str, kind: TemplateKind) -> Option<Output> {
    let value = |part| Node::from(format!("<{step}.{part}>"));
    match kind {
        TemplateKind::Source | TemplateKind::Deployment => {
            Some(Output::Source { url: value("url"), revision: value("revision") })
        }
        TemplateKind::Image => Some(Output::Image(value("image"))),
        TemplateKind::Config => Some(Output::Config(value("config"))),
        TemplateKind::Plain | TemplateKind::Run => None,
    }
}

impl Cluster for Preview<'_> {
    type Account = Self;

    fn blueprints(&self, kind: OwnerKind) -> Vec<Arc<Blueprint>> {
        self.catalog.blueprints(kind)
    }

    fn has_template(&self, kind: TemplateKind, name: &str) -> bool {
        self.assumptions.partial_blueprints || self.catalog.has_template(kind, name)
    }

    async fn template(&self, kind: TemplateKind, name: &str) -> Option<Arc<Template>> {
        self.catalog.template(kind, name)
    }

    async fn render(&self, job: RenderJob) -> Result<Rendered, RenderError> {
        job.run(self.options)
    }

    async fn account(&self, _namespace: &str, _name: &str) -> Result<Self, AccountError> {
        Ok(*self)
    }

    fn assumed_output(&self, step: &StepOutcome, deployment: Option<&Output>) -> Option<Output> {
        if let Some(given) = self.assumptions.outputs.get(&step.name) {
            return Some(given.clone());
        }
        let has_failed = step.submitted.reason == reason::FAILED_CONDITION_MET
            || step.healthy.as_ref().is_some_and(|healthy| healthy.status == ConditionStatus::False);
        if step.output.is_some() || has_failed || self.assumptions.status.is_some() {
            return None;
        }
        let template = step.template.as_ref()?;
        let readable = step.objects().first().and_then(|object| template.output_if_done(&object.value, deployment));
        readable.or_else(|| placeholder(&step.name, template.kind()).filter(|_| self.assumptions.placeholders))
    }
}

impl Account for Preview<'_> {
    async fn apply(&self, object: &Node) -> Result<Stored, ApiError> {
        Ok(self.store(object))
    }

    async fn create(&self, object: &Node, _mode: Write) -> Result<Stored, ApiError> {
        Ok(self.store(object))
    }

    async fn get(&self, reference: &ObjectRef) -> Result<Option<Stored>, ApiError> {
        Ok(self.known(reference).cloned().map(stored))
    }

    async fn list(&self, query: &Query, _source: Listing) -> Result<Vec<Stored>, ApiError> {
        Ok(self.manifests.of_kind(&query.kind).filter(|object| query.matches(object)).cloned().map(stored).collect())
    }

    async fn delete(&self, _object: &Stored) -> Result<(), ApiError> {
        Ok(())
    }
}
