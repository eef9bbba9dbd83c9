//! What `overprint tree` prints.

use insta::assert_snapshot;

use super::{install_platform, overlay, platform_with, storefront, transcript, workload};
use crate::support::Cluster;

fn tree(cluster: &Cluster, args: &[&str]) -> String {
    transcript(cluster, &mut cluster.overprint(&[&["tree", "-n", "$NS"], args].concat()))
}

/// A tree reads the layers from the templates' statuses, which may be written after the owner's.
fn expect_template_statuses(cluster: &Cluster) {
    for kind in ["ClusterConfigTemplate", "ClusterImageTemplate", "ClusterTemplate", "ClusterRunTemplate"] {
        for template in cluster.list(kind) {
            cluster.expect_ready(&format!("{kind}/{}", template["metadata"]["name"].as_str().unwrap()));
        }
    }
}

#[test]
fn a_tree_shows_steps_objects_outputs_and_layers() {
    let cluster = Cluster::new();
    cluster.apply(&overlay("settings", "data.host", "example.com"));
    let _controller = storefront(&cluster, &["shop"]);
    cluster.expect("ClusterConfigTemplate/settings", "status: {layers: [{}, {}]}");
    expect_template_statuses(&cluster);
    cluster.settle();
    assert_snapshot!("ready", tree(&cluster, &["shop"]));
    assert_snapshot!("runnable", tree(&cluster, &["runnables.carto.run/shop"]));
    assert_snapshot!("mermaid", tree(&cluster, &["workload/shop", "-o", "mermaid"]));
    assert_eq!(tree(&cluster, &["shop", "-A"]), tree(&cluster, &["shop"]));
}

#[test]
fn a_tree_says_what_is_awaited_and_keeps_names_as_text() {
    let cluster = Cluster::new();
    install_platform(&cluster);
    let platform = platform_with("configPath: .data", "configPath: .status.config");
    let (two_steps, _) = platform.split_once("  - name: credentials\n").unwrap();
    cluster.apply(&two_steps.replace("  - name: app\n", "  - name: \"a\\\"]\\n<b>end</b>;\\e[2J\"\n"));
    cluster.apply(&workload("shop"));
    assert_snapshot!("no_status", tree(&cluster, &["shop"]));

    let _controller = cluster.controller();
    cluster.expect_condition("Workload/shop", "{type: Ready, reason: MissingValueAtPath}");
    expect_template_statuses(&cluster);
    cluster.settle();
    assert_snapshot!("waiting", tree(&cluster, &["shop"]) + &tree(&cluster, &["shop", "-o", "mermaid"]));
}

#[test]
fn an_owner_that_is_not_there_is_an_error() {
    let cluster = Cluster::new();
    let runs = [&["shop"][..], &["deliverable/a,b=c", "-A"], &["pod/shop"]].map(|args| tree(&cluster, args));
    assert_snapshot!("missing", runs.concat());
}
