//! `carto.run/suspend`.

use super::{one_step, settings, start_afresh, workload, writes};
use crate::support::Cluster;

#[test]
fn a_suspended_owner_says_so_and_its_objects_stay_as_they_are_until_it_resumes() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&workload("shop", "web", "1"));
    let _controller = cluster.controller();
    cluster.expect_ready("Workload/shop");

    cluster.kubectl(&["annotate", "workload/shop", "carto.run/suspend=true"]);
    cluster.kubectl(&["wait", "workload/shop", "--for=condition=Suspended", "--timeout=90s"]);
    start_afresh(&cluster);
    cluster.patch("ConfigMap/shop", "data: {value: by-hand}");
    cluster.apply(&workload("shop", "web", "2"));
    cluster.expect(
        "Workload/shop",
        "status: {observedGeneration: 1, conditions: [{type: Suspended, observedGeneration: 2}, {}, {}, {}, {}]}",
    );
    assert_eq!(writes(&cluster), ["patch workloads/status shop"]);

    cluster.kubectl(&["annotate", "workload/shop", "carto.run/suspend-"]);
    cluster.expect("ConfigMap/shop", "data: {value: '2'}");
    cluster
        .expect("Workload/shop", "status: {observedGeneration: 2, conditions: [{type: SupplyChainReady}, {}, {}, {}]}");
}
