//! The Helm chart, and the manifests generated from it.

use crate::support::{Cluster, try_run};

const CONTROLLER: &str = "system:serviceaccount:overprint-system:overprint";

fn controller_can(cluster: &Cluster, action: &str) -> bool {
    try_run(cluster.command("kubectl").args(["auth", "can-i", "--as", CONTROLLER]).args(action.split(' '))).is_ok()
}

#[test]
fn the_controller_cannot_write_stamped_objects_with_its_own_rights() {
    let cluster = Cluster::new();
    assert!(controller_can(&cluster, "watch deployments"));
    for action in ["create configmaps", "patch deployments", "delete secrets", "update workloads", "create leases"] {
        assert!(!controller_can(&cluster, action), "{action}");
    }
}
