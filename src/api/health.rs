//! How a template judges the object that it stamped.

use overprint_yaml::Node;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::FieldRequirement;
use super::schema::AnyObject;

/// Decides whether the stamped object is healthy. Set exactly one field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HealthRule {
    /// Set to {} to count the object as healthy once it exists.
    #[schemars(with = "Option<AnyObject>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub always_healthy: Option<Node>,
    /// The type of the object's condition whose status is its health.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub single_condition_type: String,
    /// Health from several conditions and fields.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub multi_match: Option<MultiMatch>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MultiMatch {
    /// The object is healthy if all of these terms hold and none under unhealthy does.
    pub healthy: HealthTerms,
    /// The object is unhealthy if any of these terms holds.
    pub unhealthy: HealthTerms,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HealthTerms {
    /// Tests of the object's conditions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_conditions: Vec<ConditionRequirement>,
    /// Tests of the object's fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_fields: Vec<HealthField>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConditionRequirement {
    /// The type of the condition.
    #[serde(rename = "type")]
    pub type_: String,
    /// The status that it must have.
    pub status: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HealthField {
    #[serde(flatten)]
    pub requirement: FieldRequirement,
    /// A JSONPath to text that explains the match, for the Healthy condition's message.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message_path: String,
}

/// Opens the gate when the object reports success for its current generation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObservedCompletion {
    /// The field and value that mean success.
    pub succeeded: ObservedValue,
    /// The field and value that mean failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed: Option<ObservedValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObservedValue {
    /// A JSONPath into the stamped object.
    pub key: String,
    /// The value to look for there.
    pub value: String,
}

/// Two fields of the stamped object that must be equal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObservedMatch {
    /// A JSONPath to what was asked for.
    pub input: String,
    /// A JSONPath to what the object reports.
    pub output: String,
}
