//! `--leader-elect`, and SIGTERM.

use super::{expect_metric, metric, one_step, settings, start_afresh, workload, writes};
use crate::support::{Cluster, Controller, expect_http, free_address};

const LEASE: &str = "Lease/overprint-system/$NS";

fn replica<'a>(cluster: &'a Cluster, flags: &[&str]) -> Controller<'a> {
    let election = ["--leader-elect", "--leader-election-namespace=overprint-system", "--leader-election-id=$NS"];
    cluster.controller_with(&[&election, flags].concat())
}

#[test]
fn a_standby_is_ready_and_idle_and_takes_a_released_lease_without_waiting_for_it_to_expire() {
    let cluster = Cluster::new();
    let leader = replica(&cluster, &["--lease-duration=3600"]);
    leader.expect_log("controller started");
    let address = free_address();
    let standby = replica(&cluster, &[&format!("--health-addr={address}"), &format!("--metrics-addr={address}")]);
    expect_http(address, "/readyz");
    assert_eq!((metric(address, "overprint_leader"), metric(address, "overprint_watches")), (0.0, 0.0));

    assert!(leader.terminate().success());
    expect_metric(address, "overprint_leader", 1);
    assert!(standby.terminate().success());
    cluster.expect(LEASE, "spec: {holderIdentity: null}");
}

#[test]
fn a_leader_whose_lease_is_taken_stops_at_once_and_works_again_when_it_gets_it_back() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&workload("shop", "web", "1"));
    let address = free_address();
    let leader = replica(&cluster, &["--lease-duration=3600", &format!("--metrics-addr={address}")]);
    cluster.expect_ready("Workload/shop");
    start_afresh(&cluster);

    cluster.patch(LEASE, "spec: {holderIdentity: usurper}");
    leader.expect_log("lost the Lease");
    expect_metric(address, "overprint_watches", 0);
    cluster.apply(&workload("shop", "web", "2"));
    assert_eq!(writes(&cluster), [""; 0]);

    cluster.delete(LEASE);
    cluster.expect("ConfigMap/shop", "data: {value: '2'}");
}

#[test]
fn sigterm_lets_the_passes_that_are_running_finish() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    (0..40).for_each(|number| cluster.apply(&workload(&format!("app-{number}"), "web", "1")));
    let controller = cluster.controller_with(&["--concurrency=4"]);
    controller.expect_log("Created object");
    assert!(controller.terminate().success());

    let reported =
        cluster.list("Workload").into_iter().filter(|owner| owner["status"]["observedGeneration"] == 1).count();
    assert_eq!(cluster.list("ConfigMap").len(), reported);
}
