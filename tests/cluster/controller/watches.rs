//! Watches cover what is in use, for as long as it is, whatever the objects in them.

use serde_json::{Value, json};

use super::{expect_metric, metric, one_step, settings, workload};
use crate::support::{CONTROLLER_USER, Cluster, free_address};

#[test]
fn config_maps_and_stamped_kinds_are_watched_by_label_and_only_while_in_use() {
    let cluster = Cluster::new();
    let address = free_address();
    let controller = cluster.controller_with(&[&format!("--metrics-addr={address}")]);
    controller.expect_log("controller started");
    let at_start = metric(address, "overprint_watches");

    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&workload("shop", "web", "1"));
    cluster.expect_ready("Workload/shop");
    expect_metric(address, "overprint_watches", at_start + 2.0);
    let reads = cluster.requests().into_iter().filter(|request| request.user == CONTROLLER_USER);
    for read in reads.filter(|request| ["configmaps", "secrets"].contains(&request.resource.as_str())) {
        let is_layers = read.namespace == cluster.namespace && read.uri.contains("labelSelector=overlay%3Dweb");
        assert!(is_layers || read.uri.contains("labelSelector=carto.run%2Fresource-name"), "{}", read.uri);
    }

    cluster.delete("Workload/shop");
    expect_metric(address, "overprint_watches", at_start + 1.0);
    cluster.delete("ClusterTemplate/web");
    expect_metric(address, "overprint_watches", at_start);
}

#[test]
fn objects_nested_too_deeply_to_read_say_so_and_stop_no_watch() {
    let cluster = Cluster::new();
    let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
    // Sent as text, since this process cannot parse them either.
    let create = |manifest: Value| {
        let file = cluster.dir().join("deep.json");
        std::fs::write(&file, cluster.expand(&manifest.to_string()).replace("\"DEEP\"", &deep)).unwrap();
        cluster.kubectl(&["create", "-f", file.to_str().unwrap()]);
    };
    let reason = |object: &str| {
        let wanted = "--for=jsonpath={.status.conditions[0].status}=False";
        cluster.kubectl(&["wait", object, wanted, "--timeout=90s"]);
        cluster.kubectl(&["get", object, "-o=jsonpath={.status.conditions[0].message}"])
    };
    let template = json!({
        "apiVersion": "carto.run/v1alpha1", "kind": "ClusterTemplate", "metadata": {"name": "deep"},
        "spec": {"template": {"apiVersion": "v1", "kind": "ConfigMap", "data": "DEEP"}},
    });
    // One is in the first list, and one comes through the watch.
    create(template);
    let controller = cluster.controller();
    controller.expect_log("controller started");
    create(serde_json::from_str(&workload("deep", "web", "DEEP")).unwrap());

    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&workload("shop", "web", "1"));
    cluster.expect_ready("Workload/shop");
    let messages = [reason("workload/deep"), reason("clustertemplate/deep")];
    cluster.kubectl(&["delete", "workload/deep", "clustertemplate/deep"]);
    assert!(messages.iter().all(|message| message.contains("recursion limit")), "{messages:?}");
}
