//! The stamped objects of a cluster, listed once for each kind that a pass asks about.

use std::sync::Arc;

use foldhash::HashMap;

use super::api::{Api, Live, labels};
use super::memo::Memo;
use crate::api::OwnerKind;
use crate::controller::cluster::{ApiError, Resource};
use crate::controller::submit::decide::common_label;

pub(super) struct Objects {
    /// Empty for all namespaces.
    namespace: String,
    listings: Memo<(Arc<Resource>, &'static str), Arc<Listed>>,
}

#[derive(Default)]
pub(super) struct Listed {
    by_name: HashMap<(Box<str>, Box<str>), Arc<Live>>,
    by_controller: HashMap<Box<str>, Vec<Arc<Live>>>,
}

impl Objects {
    pub fn new(namespace: &str) -> Self {
        Self { namespace: namespace.into(), listings: Memo::default() }
    }

    /// The objects of a kind that were stamped for owners like this one.
    pub async fn of(&self, api: &Api, resource: &Arc<Resource>, owner: OwnerKind) -> Result<Arc<Listed>, ApiError> {
        let label = common_label(owner);
        let list = async {
            let mut listed = Listed::default();
            for live in api.list(resource, &self.namespace, labels(label)).await? {
                if let Some(controller) = &live.object.controller {
                    listed.by_controller.entry(controller.uid.clone()).or_default().push(live.clone());
                }
                listed.by_name.insert((live.object.namespace.clone(), live.object.name.clone()), live);
            }
            Ok(Arc::new(listed))
        };
        self.listings.get((resource.clone(), label), list).await
    }
}

impl Listed {
    pub fn get(&self, namespace: &str, name: &str) -> Option<Arc<Live>> {
        self.by_name.get(&(namespace.into(), name.into())).cloned()
    }

    pub fn controlled_by(&self, uid: &str) -> &[Arc<Live>] {
        self.by_controller.get(uid).map_or(&[], Vec::as_slice)
    }
}
