//! An object as one of the kinds that matter to stamping.

use std::sync::Arc;

use k8s_openapi::api::core::v1::ConfigMap;
use overprint_yaml::Node;
use serde::de::DeserializeOwned;

use crate::api::*;
use crate::stamp::{self, Blueprint, Cluster, Owner, StepOutcome, text_at};

#[derive(Clone)]
pub enum Resource {
    Template(Arc<TemplateDefinition>),
    Blueprint(Arc<Blueprint>),
    Owner(Subject),
    ConfigMap(Arc<ConfigMap>),
    Other,
}

/// An owner of any kind.
#[derive(Clone)]
pub struct Subject {
    pub owner: Owner,
    runnable: Option<Arc<Runnable>>,
}

/// What a pass made of an owner of any kind.
pub struct Pass {
    pub conditions: Vec<Condition>,
    pub steps: Vec<StepOutcome>,
    /// A Runnable's.
    pub outputs: Node,
}

impl Resource {
    pub fn from_node(object: &Node) -> serde_json::Result<Self> {
        fn typed<T: DeserializeOwned>(object: &Node) -> serde_json::Result<T> {
            serde_json::from_slice(&serde_json::to_vec(object)?)
        }
        fn template<T: TemplateResource + DeserializeOwned>(object: &Node) -> serde_json::Result<Resource> {
            Ok(Resource::Template(Arc::new(typed::<T>(object)?.definition())))
        }
        fn blueprint<T: BlueprintResource + DeserializeOwned>(object: &Node) -> serde_json::Result<Resource> {
            Ok(Resource::Blueprint(Arc::new(Blueprint::new(&typed::<T>(object)?))))
        }
        let owner = |owner, runnable| Ok(Self::Owner(Subject { owner, runnable }));
        match (text_at(object, &["apiVersion"]), text_at(object, &["kind"])) {
            ("v1", "ConfigMap") => Ok(Self::ConfigMap(typed(object)?)),
            (API_VERSION, "ClusterSourceTemplate") => template::<ClusterSourceTemplate>(object),
            (API_VERSION, "ClusterImageTemplate") => template::<ClusterImageTemplate>(object),
            (API_VERSION, "ClusterConfigTemplate") => template::<ClusterConfigTemplate>(object),
            (API_VERSION, "ClusterDeploymentTemplate") => template::<ClusterDeploymentTemplate>(object),
            (API_VERSION, "ClusterTemplate") => template::<ClusterTemplate>(object),
            (API_VERSION, "ClusterRunTemplate") => template::<ClusterRunTemplate>(object),
            (API_VERSION, "ClusterSupplyChain") => blueprint::<ClusterSupplyChain>(object),
            (API_VERSION, "ClusterDelivery") => blueprint::<ClusterDelivery>(object),
            (API_VERSION, "Workload") => owner(Owner::from(&typed::<Workload>(object)?), None),
            (API_VERSION, "Deliverable") => owner(Owner::from(&typed::<Deliverable>(object)?), None),
            (API_VERSION, "Runnable") => {
                let runnable: Runnable = typed(object)?;
                owner(Owner::from(&runnable), Some(Arc::new(runnable)))
            }
            _ => Ok(Self::Other),
        }
    }
}

impl Subject {
    pub fn runnable(&self) -> Option<&Runnable> {
        self.runnable.as_deref()
    }

    pub async fn reconcile(&self, cluster: &impl Cluster) -> Pass {
        match &self.runnable {
            Some(runnable) => {
                let stamp::Outcome { status, steps, .. } = stamp::reconcile_runnable(runnable, cluster, &now()).await;
                Pass { conditions: status.conditions, steps, outputs: Node::map(status.outputs) }
            }
            None => {
                let stamp::Outcome { status, steps, .. } = stamp::reconcile(&self.owner, cluster, &now()).await;
                Pass { conditions: status.conditions, steps, outputs: Node::Null }
            }
        }
    }
}

impl Pass {
    /// Why the pass ended before its steps.
    pub fn refusal(&self) -> Option<&Condition> {
        self.conditions.iter().find(|condition| !condition.is_true()).filter(|_| self.steps.is_empty())
    }
}
