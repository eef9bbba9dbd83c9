//! ClusterSupplyChain and ClusterDelivery. They share one spec, which `crd` narrows for each kind.

use std::collections::BTreeMap;

use kube::{CustomResource, Resource};
use overprint_yaml::Node;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::AnyValue;
use super::{Condition, FieldRequirement, LabelRequirement, OwnerKind, OwnerSelector, TemplateKind};

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "ClusterSupplyChain", shortname = "csc")]
#[kube(status = "BlueprintStatus", derive = "PartialEq")]
#[kube(doc = "The steps that take the Workloads it selects from source code to something deployable.")]
pub struct SupplyChainSpec {
    #[serde(flatten)]
    pub blueprint: BlueprintSpec,
}

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[kube(group = "carto.run", version = "v1alpha1", kind = "ClusterDelivery", shortname = "cd")]
#[kube(status = "BlueprintStatus", derive = "PartialEq")]
#[kube(doc = "The steps that deploy the Deliverables it selects.")]
pub struct DeliverySpec {
    #[serde(flatten)]
    pub blueprint: BlueprintSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlueprintSpec {
    /// Labels that an owner must have, with these values. Of the blueprints whose terms all hold, the one with the
    /// most terms is used.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub selector: BTreeMap<String, String>,
    /// Tests of the owner's labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selector_match_expressions: Vec<LabelRequirement>,
    /// Tests of the owner's fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selector_match_fields: Vec<FieldRequirement>,
    /// Parameters for every step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub params: Vec<BlueprintParam>,
    /// The service account that stamps for owners that name none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service_account_ref: Option<ServiceAccountRef>,
    /// The steps, in the order in which they are stamped.
    pub resources: Vec<Step>,
}

/// A parameter. Set exactly one of value and default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlueprintParam {
    /// The parameter's name.
    pub name: String,
    /// A value that the owner cannot override.
    #[schemars(with = "Option<AnyValue>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Node>,
    /// A value that the owner may override.
    #[schemars(with = "Option<AnyValue>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Node>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ServiceAccountRef {
    /// The account's name.
    pub name: String,
    /// The account's namespace: the owner's by default.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
}

/// One step: a template, and the outputs of earlier steps that it receives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// The step's name, unique in the blueprint.
    pub name: String,
    /// The template to stamp.
    pub template_ref: TemplateRef,
    /// Parameters for this step. They override those of the blueprint.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub params: Vec<BlueprintParam>,
    /// Sources from earlier steps. The template reads them under sources, or source if there is one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Input>,
    /// Images from earlier steps. The template reads them under images, or image if there is one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Input>,
    /// Configuration from earlier steps. The template reads it under configs, or config if there is one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub configs: Vec<Input>,
    /// The deployment from an earlier step. The template reads it under deployment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deployment: Option<DeploymentInput>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// The name under which the template reads the input.
    pub name: String,
    /// The step that provides it.
    pub resource: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeploymentInput {
    /// The step that provides it.
    pub resource: String,
}

/// Set exactly one of name and options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateRef {
    /// The kind of template.
    pub kind: TemplateKind,
    /// The template's name.
    #[schemars(length(min = 1))]
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Alternatives, of which the owner must match exactly one best.
    #[schemars(length(min = 2))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<TemplateOption>,
}

/// Set exactly one of name and passThrough.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateOption {
    /// The template's name.
    #[schemars(length(min = 1))]
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The name of an input that becomes the step's output, with nothing stamped.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pass_through: String,
    /// The owners that take this option.
    pub selector: OwnerSelector,
}

impl TemplateRef {
    /// Every template that the reference can lead to.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let options = self.options.iter().map(|option| option.name.as_str());
        std::iter::once(self.name.as_str()).chain(options).filter(|name| !name.is_empty())
    }
}

/// Whether the blueprint can be used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlueprintStatus {
    /// The generation of the blueprint that this status describes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// TemplatesReady and Ready.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

/// Lets code be written once for both blueprint kinds.
pub trait BlueprintResource: Resource<DynamicType = ()> {
    /// The kind of owner that it selects.
    const OWNER: OwnerKind;

    fn blueprint(&self) -> &BlueprintSpec;
    fn blueprint_status(&self) -> Option<&BlueprintStatus>;
}

macro_rules! blueprint_resource {
    ($type:ty, $owner:ident) => {
        impl BlueprintResource for $type {
            const OWNER: OwnerKind = OwnerKind::$owner;

            fn blueprint(&self) -> &BlueprintSpec {
                &self.spec.blueprint
            }

            fn blueprint_status(&self) -> Option<&BlueprintStatus> {
                self.status.as_ref()
            }
        }
    };
}

blueprint_resource!(ClusterSupplyChain, Workload);
blueprint_resource!(ClusterDelivery, Deliverable);
