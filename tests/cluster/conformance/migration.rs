//! Runs the commands of `docs/migrating.md`, starting from Cartographer's own CRDs.

use std::path::Path;

use crate::support::{CONTROLLER_USER, Cluster, run, try_run};
use crate::takeover::Inheritance;

/// Runs the guide's shell blocks, in order, as if typed into one shell.
struct Reader<'a> {
    cluster: &'a Cluster,
    blocks: Vec<&'static str>,
}

impl<'a> Reader<'a> {
    fn new(cluster: &'a Cluster) -> Self {
        let starts = include_str!("../../../docs/migrating.md").split("```sh\n").skip(1);
        std::fs::write(cluster.dir().join("variables"), "IMAGE=registry.example.com/overprint").unwrap();
        Self { cluster, blocks: starts.map(|text| text.split_once("```").unwrap().0).collect() }
    }

    /// Runs the next block, which must be the one that holds this text.
    #[track_caller]
    fn run(&mut self, text: &str) -> String {
        let block = self.blocks.remove(0);
        assert!(block.contains(text), "{block}");
        let script = format!(
            r#"PATH=$0:$PATH BACKUP=$CLUSTER_DIR/backup
            source "$CLUSTER_DIR/variables"
            {block}
            declare -p IMAGE CRDS KINDS >"$CLUSTER_DIR/variables""#
        );
        let binaries = Path::new(env!("CARGO_BIN_EXE_overprint")).parent().unwrap();
        run(self.cluster.command("bash").args(["-euc", &script]).arg(binaries))
    }
}

#[test]
#[ignore = "`make conformance` runs it"]
fn the_guide_leads_from_cartographer_to_overprint_and_back() {
    let cluster = Cluster::empty();
    let (crds, release) = (super::path("cartographer/crds"), "tests/cluster/fixtures/cartographer-release.yaml");
    let kubectl = |args: &[&str]| try_run(cluster.command("kubectl").args(args));
    kubectl(&["apply", "-f", &crds]).unwrap();
    let inheritance = Inheritance::new(&cluster);
    kubectl(&["apply", "-f", release]).unwrap();
    let mut guide = Reader::new(&cluster);

    guide.run("objects.yaml");
    guide.run("protect-crds.yaml");
    assert!(kubectl(&["delete", "-f", &crds]).unwrap_err().contains("would delete every object"));
    guide.run("--replicas 0");
    guide.run("delete validatingwebhookconfiguration");
    assert_eq!(cluster.list("ValidatingWebhookConfiguration")[0]["metadata"]["name"], "unrelated");
    guide.run("helm install");
    let controller = cluster.controller_with_certificate(CONTROLLER_USER);
    inheritance.expect_taken_over();
    guide.run("overprint diff");

    // The new fields are served now. The way back begins by finding the templates that use them.
    let ytt = &cluster.get("ClusterTemplate/scan")["spec"]["ytt"];
    cluster.patch("ClusterTemplate/scan", &format!("spec: {{ytt: [{ytt}]}}"));
    cluster.expect_ready("ClusterTemplate/scan");
    assert_eq!(guide.run("go-template"), "ClusterTemplate/scan\n");
    cluster.patch("ClusterTemplate/scan", &format!("spec: {{ytt: {ytt}}}"));
    drop(controller);
    guide.run("helm uninstall");

    assert_eq!(guide.blocks, [""; 0]);
    inheritance.assert_intact();
    cluster.get("ValidatingWebhookConfiguration/cartographer");
    cluster.get("ClusterRole/cartographer-user-admin");
    cluster.expect("Deployment/cartographer-system/cartographer-controller", "spec: {replicas: 1}");
    assert_eq!(cluster.try_get("Deployment/overprint-system/overprint"), None);
}
