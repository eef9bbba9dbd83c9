//! Stamping without a cluster, from manifests as a GitOps repository holds them.
//!
//! ```text
//! files ─▶ documents ─▶ schema ─▶ Manifests ─▶ Catalog ─▶ Preview ─▶ the steps of each owner
//!              └───────────┴─────────┴─▶ Problem
//! ```

mod admit;
mod catalog;
pub mod files;
mod manifests;
mod preview;
mod problem;
mod resource;
mod schema;

pub use catalog::Catalog;
pub use files::{preprocess, read_documents};
pub use manifests::{Manifest, Manifests};
pub use preview::{Assumptions, Preview, placeholder};
pub use problem::{Location, Problem, Severity};
pub use resource::{Pass, Resource, Subject};
