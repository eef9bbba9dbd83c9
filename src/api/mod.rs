//! The eleven kinds of `carto.run/v1alpha1`.
//!
//! ```text
//! Workload    ──selected by──▶ ClusterSupplyChain ─┐             ┌ ClusterSourceTemplate, ClusterImageTemplate,
//!                                                  ├─each step──▶│ ClusterConfigTemplate, ClusterDeploymentTemplate,
//! Deliverable ──selected by──▶ ClusterDelivery ────┘             └ ClusterTemplate
//! Runnable    ──names────────────────────────────────────────────▶ ClusterRunTemplate
//! ```
//!
//! Doc comments on fields become the descriptions that `kubectl explain` shows. The types accept whatever the CRDs
//! accept: the admission rules are not assumed, so that one malformed object cannot stop a watch.

mod blueprint;
mod condition;
mod crd;
mod health;
pub mod keys;
mod layers;
mod owner;
pub mod reason;
mod runnable;
mod schema;
mod selector;
mod status;
mod template;

pub use blueprint::*;
pub use condition::*;
pub use crd::{NOT_OBSERVED, crd_file_name, crds, schema_of};
pub use health::*;
pub use layers::*;
pub use owner::*;
pub use runnable::*;
pub use selector::*;
pub use status::*;
pub use template::*;

pub const GROUP: &str = "carto.run";
pub const API_VERSION: &str = "carto.run/v1alpha1";
