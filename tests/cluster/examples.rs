//! What is in `examples/` works.

use crate::support::{Cluster, run, stand_in_crd};

#[test]
fn the_demo_shows_what_the_overlay_changed() {
    let cluster = Cluster::empty();
    let output = run(cluster.command("hack/demo").env("OVERPRINT", env!("CARGO_BIN_EXE_overprint")));
    let added: Vec<_> = output.lines().filter_map(|line| line.strip_prefix("+ ")).map(str::trim).collect();
    assert_eq!(
        added,
        ["cost-center: retail", "securityContext:", "allowPrivilegeEscalation: false", "runAsNonRoot: true"]
    );
}

#[test]
fn the_gitops_repository_stamps_the_vendors_template_with_its_overlays() {
    let cluster = Cluster::new();
    cluster.apply(&stand_in_crd("serving.knative.dev/v1", "Service", "services"));
    for folder in ["examples/gitops/platform", "examples/gitops/teams"] {
        cluster.apply(&cluster.kubectl(&["kustomize", folder]));
    }
    let _controller = cluster.controller();
    cluster.expect(
        "Service.serving.knative.dev/shop/storefront",
        "spec: {template: {spec: {containers: [{env: [{name: REGION}], resources: {limits: {memory: 512Mi}}}]}}}",
    );
}
