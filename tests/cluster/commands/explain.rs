use insta::assert_snapshot;

use super::{overlay, storefront, transcript, with_change};
use crate::support::{Cluster, assert_matches};

#[test]
fn a_live_owner_is_explained_with_files_laid_over_it_and_nothing_is_written() {
    let cluster = Cluster::new();
    let _controller = storefront(&cluster, &["shop"]);
    cluster.apply(&overlay("app", "metadata.annotations.note", "live"));
    let is_live = "metadata: {annotations: {note: live}}";
    cluster.expect("Deployment/shop", is_live);

    let proposed = overlay("app", "metadata.annotations.note", "proposed").replace("name: app-note", "name: later");
    let explain = |args: &[&str]| {
        let args = [&["explain", "-n", "$NS", "--field", "metadata.annotations.note"], args].concat();
        transcript(&cluster, &mut with_change(&cluster, &args, &proposed))
    };
    assert_snapshot!(
        [explain(&["shop"]), explain(&["workload/shop", "-f", "change.yaml"]), explain(&["cart"])].join("\n")
    );
    let anywhere = ["explain", "shop", "-A", "--field", "metadata.annotations.note"];
    assert_eq!(transcript(&cluster, &mut cluster.overprint(&anywhere)), explain(&["shop"]));
    assert_matches(&cluster.get("Deployment/shop"), is_live);
}
