//! What all six template kinds render from, and what they report about it.

use overprint_yaml::Node;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::{AnyObject, AnyValue};
use super::{Condition, ConfigMapSelector};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateBody {
    /// The object to stamp. A string in it may hold $(path)$ tags, which are read from the context.
    #[schemars(with = "Option<AnyObject>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<Node>,
    /// A ytt template as one string, or a list of ytt files: the base first, then its overlays. An entry is a string,
    /// or {name, content} so that other files can load it.
    #[schemars(with = "Option<AnyValue>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ytt: Option<Node>,
    /// ConfigMaps whose keys are further ytt files, laid over the template in this order.
    #[serde(rename = "additional_ytt_files")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub additional_ytt_files: Vec<AdditionalFiles>,
    /// Replacements in kustomize's syntax (source or sourceValue, and targets), run after all ytt layers. A sourceValue
    /// may hold $(path)$ tags. Paths may continue into strings that hold JSON, YAML or TOML.
    #[schemars(with = "Vec<AnyObject>")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replacements: Vec<Node>,
}

/// A set of ConfigMaps. They go by the annotation carto.run/ytt-order, then by name; their keys go by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdditionalFiles {
    /// The namespace of the ConfigMaps. Whoever can write ConfigMaps there can change what the template stamps.
    #[schemars(length(min = 1))]
    pub namespace: String,
    /// The labels of the ConfigMaps. A selector with no terms is refused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub selector: ConfigMapSelector,
    /// If true, nothing is stamped until a ConfigMap matches.
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The layers that the template renders from, and whether they are usable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateStatus {
    /// The generation of the template that this status describes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// The layers, in the order in which they apply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<LayerStatus>,
    /// Ready is False while a layer is broken or missing, and nothing is stamped from the template.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LayerStatus {
    /// The layer's file name, by which others load it.
    pub name: String,
    /// Where it is written: a field of the template, or a ConfigMap.
    pub origin: String,
    /// How it is read: object, yaml, yaml-library, starlark, text, text-library, data or replacements.
    pub kind: String,
    /// The SHA-256 of its content.
    pub digest: String,
}
