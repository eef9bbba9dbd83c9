//! The controller makes the writes that a change needs, and no others.

use super::apply::{DEPLOYMENT, GADGET, GADGETS};
use super::{
    WORKLOAD_PASSES, chain, expect_metric, metric, one_step, overlay, settings, start_afresh, template, workload,
    writes,
};
use crate::support::{Cluster, free_address, yaml};

#[test]
fn a_restart_writes_nothing_even_for_objects_that_the_server_stores_otherwise() {
    let cluster = Cluster::new();
    cluster.apply(GADGETS);
    let secret = "template: {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b}}";
    let service = "template: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}";
    let run = "{lifecycle: immutable, template: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}}}";
    let owners = [
        ("deployment", DEPLOYMENT, "[{name: A, value: '1'}, {name: A, value: '2'}, {name: B, value: ''}]"),
        ("gadget", GADGET, "{unknown: a, options: {}, steps: [{run: x}], env: [], free: {a: {}}}"),
        ("layered", &settings("web"), "a"),
        ("secret", secret, "a"),
        ("service", service, "a"),
        ("run", run, "a"),
    ];
    cluster.apply(&overlay("web", "'red'"));
    let controller = cluster.controller();
    for (name, template, value) in owners {
        one_step(&cluster, name, template);
        cluster.apply(&workload(name, name, yaml(value)));
        cluster.expect_ready(&format!("Workload/{name}"));
    }
    start_afresh(&cluster);
    drop(controller);

    let address = free_address();
    let _controller = cluster.controller_with(&[&format!("--metrics-addr={address}")]);
    expect_metric(address, r#"overprint_owners{kind="Workload",ready="True"}"#, 6);
    cluster.settle();
    assert!(cluster.writes().is_empty(), "{:#?}", cluster.writes());
}

#[test]
fn a_new_workload_costs_one_pass_one_write_for_each_object_one_for_status_and_no_read() {
    let cluster = Cluster::new();
    let step = |name: &str, data: &str| {
        let object = format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: $(workload.metadata.name)$-{name}}}, data: {data}}}"
        );
        cluster.apply(&template("ClusterConfigTemplate", name, &format!("{{configPath: .data, template: {object}}}")));
    };
    step("a", "{value: $(params.value)$}");
    step("b", "$(config)$");
    cluster.apply(&chain(
        "web",
        "- {name: a, templateRef: {kind: ClusterConfigTemplate, name: a}}
- {name: b, templateRef: {kind: ClusterConfigTemplate, name: b}, configs: [{name: a, resource: a}]}",
    ));
    let address = free_address();
    let _controller = cluster.controller_with(&[&format!("--metrics-addr={address}")]);
    cluster.apply(&workload("first", "web", "1"));
    cluster.expect_ready("Workload/first");

    for value in ["created", "edited"] {
        start_afresh(&cluster);
        let passes = metric(address, WORKLOAD_PASSES);
        cluster.apply(&workload("shop", "web", value));
        cluster.expect_ready("Workload/shop");
        assert_eq!(
            writes(&cluster),
            ["patch configmaps shop-a", "patch configmaps shop-b", "patch workloads/status shop"]
        );
        assert!(cluster.requests().iter().all(|request| request.is_write()), "{:#?}", cluster.requests());
        assert_eq!(metric(address, WORKLOAD_PASSES), passes + 1.0);
    }
}
