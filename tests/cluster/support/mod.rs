//! A throwaway cluster for tests.
//!
//! ```ignore
//! let cluster = Cluster::new();
//! let _controller = cluster.controller();
//! cluster.apply(MANIFESTS);
//! cluster.expect("ConfigMap/shop", "data: {trail: base}");
//! ```
//!
//! All tests share one control plane, with the chart installed, and take turns: while a test holds its
//! [`Cluster`], the only controllers running are those that it started. It gets a new namespace, `$NS` in
//! its YAML, in which the `default` service account may do anything. When it ends, its owners, blueprints,
//! templates and other cluster-scoped objects are deleted. CRDs stay.
//!
//! Objects are named `Kind/name`, or `Kind/namespace/name` outside the test's namespace. Where two groups
//! have one kind, write `Kind.group`.

mod audit;
mod cluster;
mod control_plane;
mod controller;
mod http;
mod identity;
mod objects;
mod pipeline;
mod waiting;

pub use audit::Request;
pub use cluster::{Cluster, stand_in_crd};
pub use control_plane::{ROOT, run, try_run};
pub use controller::Controller;
pub use http::{expect_http, free_address};
pub use identity::CONTROLLER_USER;
pub use objects::{documents, owner_reference, yaml};
pub use pipeline::Pipeline;
pub use waiting::{assert_matches, eventually};
