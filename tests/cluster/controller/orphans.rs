//! What is no longer rendered is deleted, and never forgotten.

use super::{one_step, workload};
use crate::support::Cluster;

const NAMED_BY_VALUE: &str = "template: {apiVersion: v1, kind: ConfigMap, metadata: {name: $(params.value)$}}";

#[test]
fn an_orphan_that_the_account_may_not_delete_is_remembered_across_a_restart() {
    let cluster = Cluster::new();
    cluster.delete("RoleBinding/default");
    cluster.kubectl(&["create", "role", "stamper", "--verb=get,create,patch", "--resource=configmaps"]);
    cluster.kubectl(&["create", "rolebinding", "stamper", "--role=stamper", "--serviceaccount=$NS:default"]);
    one_step(&cluster, "web", NAMED_BY_VALUE);
    cluster.apply(&workload("shop", "web", "old"));
    let controller = cluster.controller();
    cluster.expect_ready("Workload/shop");

    cluster.apply(&workload("shop", "web", "new"));
    cluster.expect("Workload/shop", "status: {orphans: [{stampedRef: {name: old}}]}");
    drop(controller);
    let _controller = cluster.controller();
    cluster.patch(
        "Role/stamper",
        "rules: [{apiGroups: [''], resources: [configmaps], verbs: [get, create, patch, delete]}]",
    );
    cluster.expect_gone("ConfigMap/old");
    cluster.expect("Workload/shop", "status: {orphans: null}");
    cluster.get("ConfigMap/new");
}

#[test]
fn an_object_that_a_crash_kept_out_of_the_status_is_deleted_all_the_same() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", NAMED_BY_VALUE);
    cluster.apply(&workload("shop", "web", "old"));
    let controller = cluster.controller();
    cluster.expect_ready("Workload/shop");
    drop(controller);

    cluster.set_status("Workload/shop", "resources: null");
    cluster.apply(&workload("shop", "web", "new"));
    let _controller = cluster.controller();
    cluster.expect("ConfigMap/new", "{}");
    cluster.expect_gone("ConfigMap/old");
}

#[test]
fn all_runs_of_a_removed_step_are_deleted() {
    let cluster = Cluster::new();
    let runs = "{lifecycle: immutable, template: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}, data: {a: $(params.value)$}}}";
    one_step(&cluster, "web", runs);
    let _controller = cluster.controller();
    for count in 1..=3 {
        cluster.apply(&workload("shop", "web", count.to_string()));
        cluster.expect_count("ConfigMap", count);
    }
    cluster.patch("ClusterSupplyChain/web", "spec: {resources: []}");
    cluster.expect_count("ConfigMap", 0);
}

#[test]
fn an_owner_that_is_being_deleted_gets_nothing_back() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", NAMED_BY_VALUE);
    cluster.apply(&workload("shop", "web", "shop"));
    let _controller = cluster.controller();
    cluster.expect_ready("Workload/shop");

    cluster.kubectl(&["delete", "workload/shop", "--cascade=foreground"]);
    cluster.settle();
    assert_eq!(cluster.versions_written("configmaps").len(), 1);
}
