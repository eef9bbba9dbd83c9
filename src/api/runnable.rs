//! Runnable.

use std::collections::BTreeMap;

use kube::CustomResource;
use overprint_yaml::Node;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::AnyValue;
use super::{Condition, CurrentRun, RetentionPolicy, StampedRef};

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "Runnable", namespaced, shortname = "run")]
#[kube(status = "RunnableStatus", derive = "PartialEq")]
#[kube(doc = "Creates a new run from a ClusterRunTemplate whenever its inputs change, and reports the outputs.")]
pub struct RunnableSpec {
    /// The template of the runs.
    pub run_template_ref: RunTemplateRef,
    /// Values of any type, which the template reads under runnable.spec.inputs.
    #[schemars(with = "BTreeMap<String, AnyValue>")]
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, Node>,
    /// Selects one object, which the template reads under selected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selector: Option<RunnableSelector>,
    /// The service account, in this namespace, that runs are created as. It is default if not set.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub service_account_name: String,
    /// How many finished runs are kept.
    #[serde(default)]
    pub retention_policy: RetentionPolicy,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunTemplateRef {
    /// Ignored: the template is always a ClusterRunTemplate.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// The template's name.
    #[schemars(length(min = 1))]
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunnableSelector {
    /// The kind of object.
    pub resource: SelectedKind,
    /// Labels that exactly one object of that kind has, in this namespace or, if the kind has none, in the cluster.
    pub matching_labels: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelectedKind {
    /// The object's group and version.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub api_version: String,
    /// The object's kind.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kind: String,
}

/// The current run, and the outputs of the newest one that succeeded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunnableStatus {
    /// The generation of the Runnable that this status describes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// RunTemplateReady, StampedObjectCondition and Ready.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The outputs of the newest run that succeeded.
    #[schemars(with = "BTreeMap<String, AnyValue>")]
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub outputs: BTreeMap<String, Node>,
    /// The current run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamped_ref: Option<StampedRef>,
    /// What the run in stampedRef was made from, so that it is not made twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub current_run: Option<CurrentRun>,
}
