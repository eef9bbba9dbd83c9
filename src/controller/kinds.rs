//! The eleven kinds that have a reconciler.

use std::sync::Arc;

use super::cluster::Resource;
use crate::api::{self, OwnerKind, TemplateKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Owner(OwnerKind),
    SupplyChain,
    Delivery,
    Template(TemplateKind),
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Owner(kind) => kind.as_str(),
            Self::SupplyChain => "ClusterSupplyChain",
            Self::Delivery => "ClusterDelivery",
            Self::Template(kind) => kind.as_str(),
        }
    }

    pub fn resource(self) -> Arc<Resource> {
        let plural = match self {
            Self::Delivery => "clusterdeliveries".into(),
            _ => format!("{}s", self.as_str().to_lowercase()),
        };
        Resource::known(api::API_VERSION, self.as_str(), &plural, matches!(self, Self::Owner(_)))
    }
}
