//! A change wakes just the owners that it affects.

use super::{WORKLOAD_PASSES, chain, metric, one_step, overlay, settings, start_afresh, workload, writes};
use crate::support::{Cluster, free_address};

#[test]
fn an_overlay_a_template_and_a_supply_chain_wake_their_own_owners_only() {
    let cluster = Cluster::new();
    for name in ["web", "batch"] {
        one_step(&cluster, name, &settings(name));
        cluster.apply(&overlay(name, "'red'"));
        (1..=2).for_each(|number| cluster.apply(&workload(&format!("{name}-{number}"), name, "1")));
    }
    let address = free_address();
    let _controller = cluster.controller_with(&[&format!("--metrics-addr={address}")]);
    ["web-1", "web-2", "batch-1", "batch-2"].iter().for_each(|name| cluster.expect_ready(&format!("Workload/{name}")));
    let passes_for = |change: &dyn Fn(), outcome: &str| {
        start_afresh(&cluster);
        let before = metric(address, WORKLOAD_PASSES);
        change();
        cluster.expect("ConfigMap/web-1", outcome);
        cluster.expect("ConfigMap/web-2", outcome);
        cluster.settle();
        metric(address, WORKLOAD_PASSES) - before
    };

    assert_eq!(passes_for(&|| cluster.apply(&overlay("web", "'blue'")), "data: {team: blue}"), 2.0);
    assert_eq!(
        writes(&cluster),
        ["patch clustertemplates/status web", "patch configmaps web-1", "patch configmaps web-2"]
    );

    let edit_template = || cluster.patch("ClusterTemplate/web", "spec: {template: {data: {more: x}}}");
    assert_eq!(passes_for(&edit_template, "data: {more: x}"), 2.0);

    let edit_chain = || cluster.patch("ClusterSupplyChain/web", "spec: {params: [{name: value, value: locked}]}");
    assert_eq!(passes_for(&edit_chain, "data: {value: locked}"), 2.0);
}

#[test]
fn a_more_specific_supply_chain_takes_its_owners_and_gives_them_back() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&workload("shop", "web", "1"));
    cluster.patch("Workload/shop", "metadata: {labels: {tier: gold}}");
    let _controller = cluster.controller();
    cluster.expect_ready("Workload/shop");

    cluster.apply(&chain("gold", "[{name: step, templateRef: {kind: ClusterTemplate, name: web}}]"));
    cluster.patch("ClusterSupplyChain/gold", "spec: {selector: {chain: web, tier: gold}}");
    cluster.expect("Workload/shop", "status: {supplyChainRef: {name: gold}}");
    cluster.delete("ClusterSupplyChain/gold");
    cluster.expect("Workload/shop", "status: {supplyChainRef: {name: web}}");
}

#[test]
fn a_runnable_follows_the_object_that_it_selects() {
    let cluster = Cluster::new();
    cluster.apply(
        "
apiVersion: carto.run/v1alpha1
kind: ClusterRunTemplate
metadata: {name: copy}
spec:
  template: {apiVersion: v1, kind: Secret, metadata: {generateName: copy-}, stringData: $(selected.data)$, spec: {}}
---
apiVersion: carto.run/v1alpha1
kind: Runnable
metadata: {name: copy}
spec:
  runTemplateRef: {name: copy}
  selector: {resource: {apiVersion: v1, kind: ConfigMap}, matchingLabels: {role: input}}",
    );
    let _controller = cluster.controller();
    cluster.expect_condition("Runnable/copy", "{type: Ready, reason: TemplateStampFailure}");

    cluster.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: input, labels: {role: input}}, data: {a: '1'}}");
    cluster.expect_count("Secret", 1);
    cluster.patch("ConfigMap/input", "data: {a: '2'}");
    cluster.expect_count("Secret", 2);
}

#[test]
fn a_template_that_reads_its_owners_status_sees_the_status_that_was_just_written() {
    let cluster = Cluster::new();
    let data = "data: {seen: 'generation $(workload.status.observedGeneration)$'}";
    one_step(
        &cluster,
        "web",
        &format!("template: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: shop}}, {data}}}"),
    );
    let _controller = cluster.controller();
    for generation in [1, 2] {
        cluster.apply(&workload("shop", "web", generation));
        cluster.expect("ConfigMap/shop", &format!("data: {{seen: generation {generation}}}"));
    }
    cluster.settle();
}
