//! The six template kinds, and the one shape that they all reduce to.

use std::collections::BTreeMap;
use std::fmt;

use kube::{CustomResource, Resource};
use overprint_yaml::Node;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::AnyValue;
use super::{HealthRule, ObservedCompletion, ObservedMatch, TemplateBody, TemplateStatus};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub enum TemplateKind {
    #[serde(rename = "ClusterSourceTemplate")]
    Source,
    #[serde(rename = "ClusterImageTemplate")]
    Image,
    #[serde(rename = "ClusterConfigTemplate")]
    Config,
    #[serde(rename = "ClusterDeploymentTemplate")]
    Deployment,
    #[default]
    #[serde(rename = "ClusterTemplate")]
    Plain,
    #[serde(rename = "ClusterRunTemplate")]
    Run,
}

impl TemplateKind {
    pub const ALL: [Self; 6] = [Self::Source, Self::Image, Self::Config, Self::Deployment, Self::Plain, Self::Run];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Source => "ClusterSourceTemplate",
            Self::Image => "ClusterImageTemplate",
            Self::Config => "ClusterConfigTemplate",
            Self::Deployment => "ClusterDeploymentTemplate",
            Self::Plain => "ClusterTemplate",
            Self::Run => "ClusterRunTemplate",
        }
    }

    pub fn parse(kind: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|candidate| candidate.as_str() == kind)
    }
}

impl fmt::Display for TemplateKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Lifecycle {
    #[default]
    Mutable,
    Immutable,
    Tekton,
}

impl Lifecycle {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Mutable => "mutable",
            Self::Immutable => "immutable",
            Self::Tekton => "tekton",
        }
    }
}

/// How many finished runs are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RetentionPolicy {
    /// How many failed runs are kept.
    #[schemars(range(min = 1))]
    pub max_failed_runs: i64,
    /// How many successful runs are kept.
    #[schemars(range(min = 1))]
    pub max_successful_runs: i64,
}

impl Default for RetentionPolicy {
    fn default() -> Self {
        Self { max_failed_runs: 10, max_successful_runs: 10 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateParam {
    /// The parameter's name.
    pub name: String,
    /// Its value, unless the blueprint or the owner gives another.
    #[schemars(with = "AnyValue")]
    pub default: Node,
}

/// The fields of every template that a blueprint's step can name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StepTemplate {
    #[serde(flatten)]
    pub body: TemplateBody,
    /// Parameters, which the template reads under params.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub params: Vec<TemplateParam>,
    /// Decides whether the stamped object is healthy. Without a rule, it is healthy once its outputs can be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub health_rule: Option<HealthRule>,
    /// mutable: one object is kept up to date. immutable: each change creates a new object, a run. tekton: as
    /// immutable, with health read from the Succeeded condition.
    #[serde(default)]
    pub lifecycle: Lifecycle,
    /// How many finished runs are kept: 10 of each kind by default. Not for the mutable lifecycle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retention_policy: Option<RetentionPolicy>,
}

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "ClusterSourceTemplate", shortname = "cst")]
#[kube(status = "TemplateStatus", derive = "PartialEq")]
#[kube(doc = "Stamps an object that provides source code, and passes its URL and revision to later steps.")]
pub struct SourceTemplateSpec {
    #[serde(flatten)]
    pub step: StepTemplate,
    /// A JSONPath to the source's URL in the stamped object.
    pub url_path: String,
    /// A JSONPath to the source's revision in the stamped object.
    pub revision_path: String,
}

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "ClusterImageTemplate", shortname = "cit")]
#[kube(status = "TemplateStatus", derive = "PartialEq")]
#[kube(doc = "Stamps an object that provides an image, and passes the image to later steps.")]
pub struct ImageTemplateSpec {
    #[serde(flatten)]
    pub step: StepTemplate,
    /// A JSONPath to the image in the stamped object.
    pub image_path: String,
}

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "ClusterConfigTemplate", shortname = "cct")]
#[kube(status = "TemplateStatus", derive = "PartialEq")]
#[kube(doc = "Stamps an object that provides configuration, and passes the configuration to later steps.")]
pub struct ConfigTemplateSpec {
    #[serde(flatten)]
    pub step: StepTemplate,
    /// A JSONPath to the configuration in the stamped object.
    pub config_path: String,
}

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "ClusterDeploymentTemplate", shortname = "cdt")]
#[kube(status = "TemplateStatus", derive = "PartialEq")]
#[kube(doc = "Stamps an object that deploys or checks a deployment, and passes the deployment on when it is done.")]
pub struct DeploymentTemplateSpec {
    #[serde(flatten)]
    pub step: StepTemplate,
    /// Passes the deployment on when each pair of fields is equal. Set this or observedCompletion.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observed_matches: Vec<ObservedMatch>,
    /// Passes the deployment on when the object reports success. Set this or observedMatches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_completion: Option<ObservedCompletion>,
}

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "ClusterTemplate", shortname = "ct")]
#[kube(status = "TemplateStatus", derive = "PartialEq")]
#[kube(doc = "Stamps an object that passes nothing to later steps.")]
pub struct PlainTemplateSpec {
    #[serde(flatten)]
    pub step: StepTemplate,
}

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "ClusterRunTemplate", shortname = "crt")]
#[kube(status = "TemplateStatus", derive = "PartialEq")]
#[kube(doc = "Stamps the runs of a Runnable: a new object each time that the rendering changes.")]
pub struct RunTemplateSpec {
    #[serde(flatten)]
    pub body: TemplateBody,
    /// The Runnable's outputs: names, and JSONPaths into the newest successful run.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub outputs: BTreeMap<String, String>,
}

/// A template of any kind.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplateDefinition {
    pub name: String,
    pub generation: Option<i64>,
    /// A run template has the tekton lifecycle and no params.
    pub step: StepTemplate,
    pub outputs: OutputSpec,
}

/// What sets the kinds apart: how each reads its outputs.
#[derive(Clone, Debug, PartialEq)]
pub enum OutputSpec {
    Source { url_path: String, revision_path: String },
    Image { path: String },
    Config { path: String },
    Deployment { matches: Vec<ObservedMatch>, completion: Option<ObservedCompletion> },
    Plain,
    Run { paths: BTreeMap<String, String> },
}

impl TemplateDefinition {
    pub fn kind(&self) -> TemplateKind {
        match self.outputs {
            OutputSpec::Source { .. } => TemplateKind::Source,
            OutputSpec::Image { .. } => TemplateKind::Image,
            OutputSpec::Config { .. } => TemplateKind::Config,
            OutputSpec::Deployment { .. } => TemplateKind::Deployment,
            OutputSpec::Plain => TemplateKind::Plain,
            OutputSpec::Run { .. } => TemplateKind::Run,
        }
    }
}

/// Lets code be written once for the six template kinds.
pub trait TemplateResource: Resource<DynamicType = ()> {
    const KIND: TemplateKind;

    fn definition(&self) -> TemplateDefinition;
    fn template_status(&self) -> Option<&TemplateStatus>;
}

macro_rules! template_resource {
    ($type:ty, $kind:ident, |$spec:ident| $parts:expr) => {
        impl TemplateResource for $type {
            const KIND: TemplateKind = TemplateKind::$kind;

            fn definition(&self) -> TemplateDefinition {
                let $spec = self.spec.clone();
                let (step, outputs) = $parts;
                let name = self.metadata.name.clone().unwrap_or_default();
                TemplateDefinition { name, generation: self.metadata.generation, step, outputs }
            }

            fn template_status(&self) -> Option<&TemplateStatus> {
                self.status.as_ref()
            }
        }
    };
}

template_resource!(ClusterSourceTemplate, Source, |spec| {
    (spec.step, OutputSpec::Source { url_path: spec.url_path, revision_path: spec.revision_path })
});
template_resource!(ClusterImageTemplate, Image, |spec| (spec.step, OutputSpec::Image { path: spec.image_path }));
template_resource!(ClusterConfigTemplate, Config, |spec| (spec.step, OutputSpec::Config { path: spec.config_path }));
template_resource!(ClusterDeploymentTemplate, Deployment, |spec| {
    (spec.step, OutputSpec::Deployment { matches: spec.observed_matches, completion: spec.observed_completion })
});
template_resource!(ClusterTemplate, Plain, |spec| (spec.step, OutputSpec::Plain));
template_resource!(ClusterRunTemplate, Run, |spec| {
    let step = StepTemplate { body: spec.body, lifecycle: Lifecycle::Tekton, ..StepTemplate::default() };
    (step, OutputSpec::Run { paths: spec.outputs })
});
