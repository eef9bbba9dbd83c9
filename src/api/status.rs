//! The status of a Workload or Deliverable.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Condition;

/// What has been stamped for the owner, and how it fares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OwnerStatus {
    /// The generation of the owner that this status describes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Whether a blueprint was found, then ResourcesSubmitted, ResourcesHealthy and Ready.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The supply chain that was selected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supply_chain_ref: Option<BlueprintRef>,
    /// The delivery that was selected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivery_ref: Option<BlueprintRef>,
    /// One entry for each step, in the blueprint's order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<StepStatus>,
    /// Objects that are no longer stamped and could not be deleted yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orphans: Vec<Orphan>,
    /// Objects taken over from Cartographer and unchanged since, each with the digest of its rendering.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub adopted: BTreeMap<String, String>,
}

impl OwnerStatus {
    pub fn blueprint_ref(&self) -> Option<&BlueprintRef> {
        self.supply_chain_ref.as_ref().or(self.delivery_ref.as_ref())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlueprintRef {
    /// Not set.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub api_version: String,
    /// The blueprint's kind.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// The blueprint's name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Not set.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StepStatus {
    /// The step's name.
    pub name: String,
    /// The template that was chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template_ref: Option<ObjectRef>,
    /// The first object that the template renders, which gives the outputs and the health. For runs, the current one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamped_ref: Option<StampedRef>,
    /// The other objects that the template renders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub additional_refs: Vec<StampedRef>,
    /// What the run in stampedRef was made from, so that it is not made twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub current_run: Option<CurrentRun>,
    /// The steps whose outputs this one receives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<InputStatus>,
    /// What this step passes on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<OutputStatus>,
    /// ResourceSubmitted, Healthy and Ready.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

impl StepStatus {
    /// Every object that the step has stamped.
    pub fn refs(&self) -> impl Iterator<Item = &StampedRef> {
        self.stamped_ref.iter().chain(&self.additional_refs)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[derive(Eq, Hash)]
#[schemars(extend("x-kubernetes-map-type" = "atomic"))]
pub struct ObjectRef {
    /// The object's group and version.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub api_version: String,
    /// The object's kind.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// The object's namespace.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// The object's name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Not set.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub uid: String,
    /// Not set.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub resource_version: String,
    /// Not set.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub field_path: String,
}

impl ObjectRef {
    pub fn group(&self) -> &str {
        self.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }

    /// Whether both name one object, which is the same at every version of its group.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.group(), &self.kind, &self.name) == (other.group(), &other.kind, &other.name)
            && (self.namespace == other.namespace || self.namespace.is_empty() || other.namespace.is_empty())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[derive(Eq, Hash)]
#[schemars(extend("x-kubernetes-map-type" = "atomic"))]
pub struct StampedRef {
    #[serde(flatten)]
    pub object: ObjectRef,
    /// The kind's plural and group, as kubectl get takes them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub resource: String,
}

/// As `kubectl get` takes it: `deployments.apps/shop`.
impl fmt::Display for StampedRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.resource, self.object.name)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CurrentRun {
    /// The SHA-256 of the rendering that the run stands for.
    pub digest: String,
    /// The run's place among the runs of its step, from 1. It is 0 for a run that Cartographer made.
    pub number: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InputStatus {
    /// The step that provides the input.
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutputStatus {
    /// url, revision, image or config.
    pub name: String,
    /// The first 1024 bytes of the value as YAML. Hidden if it was read from a Secret.
    pub preview: String,
    /// The SHA-256 of the whole value as YAML.
    pub digest: String,
    /// When the digest last changed.
    #[schemars(extend("format" = "date-time"))]
    pub last_transition_time: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Orphan {
    /// The object to delete.
    pub stamped_ref: StampedRef,
    /// If set, the object is a run, and all other runs of the step with this name go too.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub runs_of: String,
    /// Why it could not be deleted.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
}
