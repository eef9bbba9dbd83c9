//! Events.

use super::{chain, template, workload};
use crate::support::{Cluster, assert_matches};

#[test]
fn an_owners_events_tell_of_each_write_output_and_change_of_health() {
    let cluster = Cluster::new();
    let spec = "{configPath: .data, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {a: $(params.value)$}}}";
    cluster.apply(&template("ClusterConfigTemplate", "settings", spec));
    cluster.apply(&chain("web", "[{name: step, templateRef: {kind: ClusterConfigTemplate, name: settings}}]"));
    let _controller = cluster.controller();
    for value in ["1", "2"] {
        cluster.apply(&workload("shop", "web", value));
        cluster.expect_ready("Workload/shop");
    }
    cluster.patch("ClusterSupplyChain/web", "spec: {resources: []}");

    let events = cluster.expect_count("Event", 6);
    assert_matches(
        &events.clone().into(),
        "
- {reason: StampedObjectApplied, message: 'Created object [configmaps/shop]'}
- {reason: ResourceOutputChanged, message: '[step] found a new output in [configmaps/shop]'}
- {reason: ResourceHealthyStatusChanged, message: '[step] found healthy status in [configmaps/shop] changed to [True]'}
- {reason: StampedObjectApplied, message: 'Patched object [configmaps/shop]'}
- {reason: ResourceOutputChanged}
- {reason: StampedObjectRemoved, message: 'Deleted object [configmaps/shop]'}",
    );
    for event in &events {
        assert_matches(
            event,
            "{type: Normal, source: {component: Workload}, involvedObject: {kind: Workload, name: shop}}",
        );
    }
}
