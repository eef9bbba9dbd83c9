//! The values that a template reads.

use std::collections::BTreeMap;

use overprint_yaml::Node;

use super::json::sorted;
use super::jsonpath::{JsonPath, PathError};
use super::labels::Labels;
use super::outputs::Output;
use super::owner::Owner;

/// The keys that hold the owner.
const OWNER_KEYS: [&str; 3] = ["workload", "deliverable", "runnable"];

/// The outputs of earlier steps, by the names that a step gives them.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub named: Vec<(String, Output)>,
    pub deployment: Option<Output>,
}

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Context {
    owner: Owner,
    labels: Labels,
    values: Node,
}

impl Context {
    /// For a step of a Workload or Deliverable.
    pub fn for_step(owner: &Owner, params: Node, inputs: &Inputs, labels: Labels) -> Self {
        let mut values = BTreeMap::from([
            ("workload", owner.object().clone()),
            ("deliverable", owner.object().clone()),
            ("params", params),
            ("labels", labels.as_node().clone()),
            ("deployment", inputs.deployment.as_ref().map_or(Node::Null, |output| output.as_input(""))),
        ]);
        for (singular, plural) in [("source", "sources"), ("image", "images"), ("config", "configs")] {
            let named = inputs.named.iter().filter(|(_, output)| output.type_name() == singular);
            let named: BTreeMap<_, _> = named.map(|(name, output)| (name.as_str(), output.as_input(name))).collect();
            if let (1, Some(only)) = (named.len(), named.values().next()) {
                // A source stays whole, while an image or a config is unwrapped.
                values.insert(singular, only.get(singular).unwrap_or(only).clone());
            }
            values.insert(plural, Node::map(named));
        }
        Self { owner: owner.clone(), labels, values: Node::map(values) }
    }

    pub fn for_run(runnable: &Owner, selected: Option<&Node>, labels: Labels) -> Self {
        let values = [("runnable", runnable.object().clone()), ("selected", selected.map_or(Node::Null, sorted))];
        Self { owner: runnable.clone(), labels, values: Node::map(values) }
    }

    pub fn owner(&self) -> &Owner {
        &self.owner
    }

    /// What ytt gets as data values.
    pub fn values(&self) -> &Node {
        &self.values
    }

    pub(super) fn labels(&self) -> &Labels {
        &self.labels
    }

    /// What a `$(path)$` tag reads. An unset field of the owner has its empty value.
    pub(super) fn find(&self, path: &JsonPath) -> Result<Node, PathError> {
        if let Some(value) = path.find_optional(&self.values)? {
            return Ok(value.clone());
        }
        let mut values = self.values.clone();
        for key in OWNER_KEYS {
            if let Some(owner) = values.get_mut(key) {
                *owner = self.owner.typed().clone();
            }
        }
        path.find(&values).cloned()
    }
}
