//! Labels and annotations. Stored objects carry them, so their names and formats never change.

pub const WORKLOAD_NAME: &str = "carto.run/workload-name";
pub const WORKLOAD_NAMESPACE: &str = "carto.run/workload-namespace";
pub const SUPPLY_CHAIN_NAME: &str = "carto.run/supply-chain-name";
pub const DELIVERABLE_NAME: &str = "carto.run/deliverable-name";
pub const DELIVERABLE_NAMESPACE: &str = "carto.run/deliverable-namespace";
pub const DELIVERY_NAME: &str = "carto.run/delivery-name";
/// On every object stamped for a Workload or Deliverable.
pub const RESOURCE_NAME: &str = "carto.run/resource-name";
pub const TEMPLATE_KIND: &str = "carto.run/template-kind";
pub const TEMPLATE_NAME: &str = "carto.run/cluster-template-name";
pub const TEMPLATE_LIFECYCLE: &str = "carto.run/template-lifecycle";
/// On every object stamped for a Runnable.
pub const RUNNABLE_NAME: &str = "carto.run/runnable-name";
pub const RUN_TEMPLATE_NAME: &str = "carto.run/run-template-name";

/// Annotation on a ConfigMap: an integer that orders it among those of one selector.
pub const YTT_ORDER: &str = "carto.run/ytt-order";
/// Annotation on a ConfigMap: the folder that holds its keys.
pub const YTT_PATH: &str = "carto.run/ytt-path";

/// Annotation on a run: the digest of the rendering that it was created from.
pub const RUN_DIGEST: &str = "carto.run/run-digest";
/// Annotation on a run: its place among the runs of its step, from 1.
pub const RUN_NUMBER: &str = "carto.run/run-number";

/// Annotation on a mutable object: the digest of the rendering that was last applied to it.
pub const RENDERING_DIGEST: &str = "carto.run/rendering-digest";
/// Annotation on an owner: while it is "true", nothing is written to the owner's objects.
pub const SUSPEND: &str = "carto.run/suspend";
