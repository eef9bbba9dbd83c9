//! Crashes, outages and things that come late or go away. Each test ends with the right objects, no run made
//! twice, no object lost and no stamp without its overlay.

use std::thread::sleep;
use std::time::Duration;

use crate::support::{Cluster, Controller, Pipeline, assert_matches, eventually, run, stand_in_crd};

const WORKLOADS: [&str; 3] = ["shop", "bank", "blog"];
const LEADER_ELECTION: [&str; 2] = ["--leader-elect", "--leader-election-namespace=overprint-system"];

/// Each round makes edits, and kills the controller just after one of its next few writes, or as it starts.
fn kill_at_random_points(rounds: u32) {
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &WORKLOADS);
    let mut random = fastrand::Rng::with_seed(rounds.into());
    for _ in 0..rounds {
        let before = cluster.writes().len();
        let _controller = cluster.controller();
        if random.f32() < 0.3 {
            pipeline.edit_overlay();
        }
        pipeline.edit_workload(WORKLOADS[random.usize(..WORKLOADS.len())]);
        // An edit to a Workload takes at least four writes.
        let writes = random.usize(..=4);
        eventually(|| {
            (cluster.writes().len() >= before + writes).then_some(()).ok_or_else(|| "no progress".to_owned())
        });
        sleep(Duration::from_millis(random.u64(..20)));
    }
    let _controller = cluster.controller();
    pipeline.expect_unharmed();
}

#[test]
fn being_killed_at_random_points_does_no_harm() {
    kill_at_random_points(15);
}

/// Ends the leader in the middle of an edit.
fn fail_over(end: impl FnOnce(Controller)) {
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &WORKLOADS);
    let leader = cluster.controller_with(&LEADER_ELECTION);
    pipeline.expect_converged();
    let standby = cluster.controller_with(&LEADER_ELECTION);

    pipeline.edit_overlay();
    end(leader);
    pipeline.edit_workload("shop");
    pipeline.expect_unharmed();
    assert!(standby.terminate().success());
}

#[test]
fn a_standby_takes_over_from_a_leader_that_is_terminated() {
    fail_over(|leader| assert!(leader.terminate().success()));
}

#[test]
fn edits_on_both_sides_of_an_api_server_restart_are_stamped() {
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &WORKLOADS);
    let _controller = cluster.controller();
    pipeline.expect_converged();

    pipeline.edit_overlay();
    cluster.restart_api_server();
    pipeline.edit_workload("shop");
    pipeline.expect_unharmed();
}

#[test]
fn an_overlay_deleted_while_the_watch_has_expired_is_taken_off() {
    let cluster = Cluster::new();
    let pipeline = Pipeline::new(&cluster, &WORKLOADS);
    cluster.apply(&Pipeline::overlay("extra", "$NS-platform", "extra", "present"));
    let controller = cluster.controller();
    cluster.expect("ConfigMap/shop", "data: {extra: present}");
    pipeline.expect_unharmed();

    // The first restart breaks the watch before the deletion. The second forgets the history that would have
    // told of it, so that resuming the watch gets 410 Gone.
    controller.signal("STOP");
    cluster.restart_api_server();
    cluster.delete("ConfigMap/$NS-platform/extra");
    cluster.restart_api_server();
    controller.signal("CONT");
    controller.expect_log("too old resource version");

    for name in WORKLOADS {
        cluster.expect(&format!("ConfigMap/{name}"), "data: {extra: null}");
    }
    pipeline.expect_unharmed();
}

#[test]
fn throttled_requests_are_made_again() {
    const ONE_AT_A_TIME: &str = "
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: throttled}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: {type: Reject}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: throttled}
spec:
  matchingPrecedence: 500
  priorityLevelConfiguration: {name: throttled}
  rules:
  - subjects: [{kind: Group, group: {name: 'system:serviceaccounts'}}]
    resourceRules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*'], namespaces: ['*'], clusterScope: true}]
";
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &WORKLOADS);
    let _controller = cluster.controller();
    pipeline.expect_converged();

    cluster.apply(ONE_AT_A_TIME);
    cluster.expect("FlowSchema/throttled", "status: {conditions: [{type: Dangling, status: 'False'}]}");
    eventually(|| {
        pipeline.edit_overlay();
        let throttled = cluster.requests().iter().any(|request| request.code == 429);
        throttled.then_some(()).ok_or_else(|| "no request was throttled".to_owned())
    });
    pipeline.expect_unharmed();
}

#[test]
fn a_service_account_may_come_late_and_go_away() {
    let cluster = Cluster::new();
    cluster.kubectl(&["create", "rolebinding", "late", "--clusterrole=cluster-admin", "--serviceaccount=$NS:late"]);
    let mut pipeline = Pipeline::new(&cluster, &["shop"]);
    cluster.patch("Workload/shop", "spec: {serviceAccountName: late}");
    let _controller = cluster.controller();
    for _ in 0..2 {
        cluster.expect_condition("Workload/shop", "{type: Ready, reason: ServiceAccountError}");
        pipeline.edit_overlay();
        cluster.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: late}}");
        pipeline.expect_unharmed();
        cluster.delete("ServiceAccount/late");
    }
}

#[test]
fn an_accounts_rights_may_come_late_and_go_away() {
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &["shop"]);
    let _controller = cluster.controller();
    for _ in 0..2 {
        cluster.delete("RoleBinding/default");
        // The authorizer learns of the deletion a moment later.
        eventually(|| {
            pipeline.edit_workload("shop");
            let status = &cluster.get("Workload/shop")["status"];
            status.to_string().contains("forbidden").then_some(()).ok_or_else(|| status.to_string())
        });
        cluster.expect_condition("Workload/shop", "{type: Ready, reason: TemplateRejectedByAPIServer}");
        cluster.add_namespace("$NS");
        pipeline.expect_unharmed();
    }
}

#[test]
fn a_stamped_kinds_crd_may_come_late_and_go_away() {
    let cluster = Cluster::new();
    let pipeline = Pipeline::new(&cluster, &["shop"]);
    let crd = "CustomResourceDefinition/builds.example.com";
    cluster.delete(crd);
    cluster.expect_gone(crd);
    let _controller = cluster.controller();
    for _ in 0..2 {
        cluster.expect_gone(crd);
        cluster.expect_condition("Workload/shop", "{type: Ready, status: 'False'}");
        // The Build went with its CRD, so making it again is no second run.
        cluster.forget_requests();
        cluster.apply(&stand_in_crd("example.com/v1", "Build", "builds"));
        pipeline.expect_unharmed();
        cluster.delete(crd);
    }
    cluster.expect_gone(crd);
}

#[test]
fn an_owner_made_again_under_the_same_name_gets_objects_of_its_own() {
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &["shop"]);
    // The garbage collector would take up to half a minute to notice the run kinds.
    run(cluster.command("hack/cluster").args(["restart", "kube-controller-manager"]));
    let _controller = cluster.controller();
    pipeline.expect_converged();

    cluster.delete("Workload/shop");
    pipeline.edit_workload("shop");
    let owned =
        format!("metadata: {{ownerReferences: [{{uid: {}}}]}}", cluster.get("Workload/shop")["metadata"]["uid"]);
    cluster.expect("ConfigMap/shop", &owned);
    cluster.expect("Runnable/shop", &owned);
    pipeline.expect_unharmed();
    assert_matches(&cluster.expect_count("Build", 1)[0], &owned);
}

#[test]
fn a_terminating_namespace_is_not_refilled_and_holds_up_nobody() {
    const DOOMED: &str = "
apiVersion: carto.run/v1alpha1
kind: Workload
metadata: {name: doomed, namespace: $NS-doomed, labels: {chain: pipeline}, finalizers: [example.com/hold]}
spec: {params: [{name: revision, value: 1}]}
";
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &["shop"]);
    cluster.add_namespace("$NS-doomed");
    cluster.apply(DOOMED);
    let _controller = cluster.controller();
    cluster.expect_ready("Workload/$NS-doomed/doomed");

    // For its first seconds the namespace refuses new objects, while its Workload is not yet being deleted.
    cluster.delete("Namespace/$NS-doomed");
    pipeline.edit_overlay();
    pipeline.expect_converged();
    cluster.expect_gone("ConfigMap/$NS-doomed/doomed");
    pipeline.edit_overlay();
    pipeline.expect_unharmed();

    cluster.patch("Workload/$NS-doomed/doomed", "metadata: {finalizers: null}");
    cluster.expect_gone("Namespace/$NS-doomed");
}

mod soak {
    use super::*;

    #[test]
    #[ignore = "long; `make soak` runs it"]
    fn being_killed_in_each_of_200_rounds_of_edits_does_no_harm() {
        kill_at_random_points(200);
    }

    #[test]
    #[ignore = "waits for a Lease to expire; `make soak` runs it"]
    fn a_standby_takes_over_from_a_leader_that_is_killed() {
        fail_over(|leader| drop(leader));
    }

    #[test]
    #[ignore = "waits for a Lease to expire; `make soak` runs it"]
    fn a_leader_that_wakes_to_find_its_lease_taken_writes_nothing() {
        let cluster = Cluster::new();
        let mut pipeline = Pipeline::new(&cluster, &WORKLOADS);
        let frozen = cluster.controller_with(&LEADER_ELECTION);
        pipeline.expect_unharmed();
        let successor = cluster.controller_with(&LEADER_ELECTION);

        // It wakes with two edits in its watches, of which the first is long out of date.
        frozen.signal("STOP");
        for _ in 0..2 {
            pipeline.edit_overlay();
            pipeline.expect_unharmed();
        }
        cluster.forget_requests();
        frozen.signal("CONT");
        cluster.settle();
        assert!(cluster.writes().is_empty(), "{:#?}", cluster.writes());
        pipeline.expect_unharmed();
        drop(frozen);
        assert!(successor.terminate().success());
    }
}
