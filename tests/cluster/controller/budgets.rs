//! No template can hang the process or starve other owners.

use super::{metric, one_step, overlay, settings, workload};
use crate::support::{Cluster, eventually, free_address};

/// An expression that takes as many steps as the Workload's value says.
const BUSY: &str = "str(len([0 for a in range(int(data.values.params.value)) for b in range(1000) if False]))";

#[test]
fn owners_whose_template_never_ends_hold_up_no_other() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&overlay("web", BUSY));
    (0..12).for_each(|number| cluster.apply(&workload(&format!("endless-{number}"), "web", "1000000000")));
    let address = free_address();
    let controller =
        cluster.controller_with(&["--concurrency=2", "--shutdown-timeout=1", &format!("--metrics-addr={address}")]);
    let slow = || metric(address, r#"overprint_queue_depth{lane="slow"}"#);
    eventually(|| (slow() >= 8.0).then_some(()).ok_or_else(|| "the slow lane has not filled".to_owned()));

    // The same template, in the same namespace.
    cluster.apply(&workload("shop", "web", "1"));
    cluster.expect_ready("Workload/shop");
    assert!(slow() > 0.0);
    assert!(controller.terminate().success());
}

#[test]
fn a_flag_sets_how_much_a_rendering_may_take() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&overlay("web", BUSY));
    cluster.apply(&workload("shop", "web", "100"));
    let controller = cluster.controller_with(&["--render-fuel=100000"]);
    cluster.expect_condition("Workload/shop", "{type: Ready, reason: TemplateStampFailure}");
    drop(controller);

    // This is more than a first try is allowed, so it is rendered in the slow lane.
    let _controller = cluster.controller();
    cluster.expect("ConfigMap/shop", "data: {team: '0'}");
}
