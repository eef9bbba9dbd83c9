//! `--watch-label-selector`.

use super::{chain, expect_metric, settings, start_afresh, template, workload, writes};
use crate::support::{Cluster, eventually, free_address};

#[test]
fn each_shard_serves_its_own_owners_and_one_that_moves_keeps_its_objects_and_runs() {
    let cluster = Cluster::new();
    cluster.apply(&template("ClusterTemplate", "settings", &settings("web")));
    let run = "{lifecycle: immutable, template: {apiVersion: v1, kind: Secret, metadata: {generateName: run-}}}";
    cluster.apply(&template("ClusterTemplate", "run", run));
    cluster.apply(&chain(
        "web",
        "- {name: settings, templateRef: {kind: ClusterTemplate, name: settings}}
- {name: run, templateRef: {kind: ClusterTemplate, name: run}}",
    ));
    for (name, shard) in [("shop", "a"), ("bank", "b")] {
        cluster.apply(&workload(name, "web", "1"));
        cluster.patch(&format!("Workload/{name}"), &format!("metadata: {{labels: {{shard: {shard}}}}}"));
    }
    let _a = cluster.controller_with(&["--watch-label-selector=shard=a"]);
    cluster.expect_ready("Workload/shop");
    cluster.settle();
    assert_eq!(cluster.try_get("ConfigMap/bank"), None);

    let address = free_address();
    let _b = cluster.controller_with(&["--watch-label-selector=shard=b", &format!("--metrics-addr={address}")]);
    cluster.expect_ready("Workload/bank");
    start_afresh(&cluster);

    cluster.patch("Workload/shop", "metadata: {labels: {shard: b}}");
    expect_metric(address, r#"overprint_owners{kind="Workload",ready="True"}"#, 2);
    assert_eq!(writes(&cluster), [""; 0]);
    cluster.patch("ConfigMap/shop", "data: {value: drifted}");
    cluster.expect("ConfigMap/shop", "data: {value: '1'}");
    assert_eq!(writes(&cluster), ["patch configmaps shop"]);
}

#[test]
fn a_selector_that_is_not_valid_is_an_error_at_the_start() {
    let cluster = Cluster::new();
    let mut controller = cluster.controller_with(&["--watch-label-selector=shard in a"]);
    controller.expect_log(r#"--watch-label-selector "shard in a" is not valid"#);
    assert!(!eventually(|| controller.exit_status().ok_or_else(|| "it still runs".to_owned())).success());
}
