//! What `overprint diff` prints.

use insta::assert_snapshot;

use super::{overlay, platform_with, storefront, transcript, with_change, workload};
use crate::support::{Cluster, eventually, try_run};

fn diff(cluster: &Cluster, args: &[&str], manifests: &str) -> String {
    let file: &[_] = if manifests.is_empty() { &[] } else { &["-f", "change.yaml"] };
    transcript(cluster, &mut with_change(cluster, &[&["diff", "-n", "$NS"], file, args].concat(), manifests))
}

#[test]
fn changes_are_grouped_and_secrets_are_masked() {
    let cluster = Cluster::new();
    let _controller = storefront(&cluster, &["shop", "cart"]);
    let change = overlay("settings", "data.host", "$(workload.metadata.name)$.example.com")
        + &overlay("credentials", "stringData.password", "second-hunter2")
        + &overlay("credentials", "metadata.annotations.hint", "it is second-hunter2");
    assert_snapshot!("nothing", diff(&cluster, &[], ""));
    let mistyped = overlay("app", "spec.replicsa", "2") + &overlay("ap", "spec.replicas", "2");
    assert_snapshot!("mistyped", diff(&cluster, &[], &mistyped));
    assert_snapshot!("text", diff(&cluster, &[], &change));
    assert_snapshot!("deletion", diff(&cluster, &["--delete", "workload/cart"], ""));
    assert_eq!(diff(&cluster, &["--dry-run=client"], &change), diff(&cluster, &[], &change));
    // The password reaches the Runnable's new run too.
    let passed_on = platform_with("inputs: {host: $(config.host)$}", "inputs: {host: second-hunter2}");
    for format in ["text", "markdown", "json"] {
        let report = diff(&cluster, &["-o", format], &[&*change, &passed_on, &workload("new")].concat());
        // The second is how both passwords end in base64.
        assert!(
            report.starts_with("exit code: 1") && !report.contains("hunter2") && !report.contains("dGVyMg"),
            "{report}"
        );
    }
}

#[test]
fn users_text_stays_text_in_markdown_and_on_a_terminal() {
    let cluster = Cluster::new();
    let _controller = storefront(&cluster, &["shop"]);
    let change = overlay("settings", "data.note", r#""```\n# <b>big</b> @everyone""#)
        + &platform_with("  - name: build\n", "  - name: \"`x`\\n<img src=x>\\e[2J\"\n");
    assert_snapshot!("markdown", diff(&cluster, &["-o", "markdown"], &change));
    assert!(!diff(&cluster, &[], &change).contains('\u{1b}'));
}

#[test]
fn owners_that_would_fail_or_wait_are_told_from_those_that_do_already() {
    let cluster = Cluster::new();
    let _controller = storefront(&cluster, &["shop", "cart"]);
    cluster.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: powerless}}");
    let broken = overlay("app", "spec.template.spec.containers.5.image", "x");
    let runs = [
        diff(&cluster, &[], &broken),
        diff(&cluster, &[], &overlay("app", "spec.replicas", "-1")),
        diff(&cluster, &[], &platform_with("configPath: .data", "configPath: .typo")),
        diff(&cluster, &["--delete", "clustertemplate/app"], ""),
        diff(&cluster, &[], &workload("shop").replace("spec: {}", "spec: {serviceAccountName: powerless}")),
    ];
    assert_snapshot!("failures", runs.join("\n"));

    cluster.apply(&broken);
    for name in ["Workload/shop", "Workload/cart"] {
        cluster.expect_condition(name, "{type: Ready, reason: TemplateStampFailure}");
    }
    cluster.patch("Runnable/cart", "metadata: {annotations: {carto.run/suspend: 'true'}}");
    assert_snapshot!("already_failing", diff(&cluster, &[], &broken));
}

#[test]
fn a_user_who_may_only_read_is_pointed_to_the_client_side_dry_run() {
    let cluster = Cluster::new();
    let _controller = storefront(&cluster, &["shop"]);
    cluster.apply(
        "
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules: [{apiGroups: ['*'], resources: ['*'], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: reader}]
",
    );
    eventually(|| try_run(cluster.command("kubectl").args(["auth", "can-i", "--as=reader", "list", "secrets"])));
    let kubeconfig = cluster.certificate_kubeconfig("reader");
    let as_reader = |mode| {
        let args = ["--kubeconfig", kubeconfig.to_str().unwrap(), "--dry-run", mode];
        diff(&cluster, &args, &overlay("app", "spec.paused", "true"))
    };
    assert_snapshot!("reader", as_reader("server") + "\n" + &as_reader("client"));
}

#[test]
fn mistakes_are_errors_and_not_empty_reports() {
    let cluster = Cluster::new();
    let runs = [
        diff(&cluster, &["--delete", "configmap/typo"], ""),
        diff(&cluster, &["--delete", "pod/web"], ""),
        diff(&cluster, &["-f", "missing.yaml"], ""),
        diff(&cluster, &[], "{apiVersion: v1, kind: Pod, metadata: {name: web}}"),
        diff(&cluster, &[], "apiVersion: carto.run/v1alpha1\nkind: ClusterTemplate\nmetadata: [\n"),
        diff(&cluster, &["--context", "elsewhere"], ""),
    ];
    assert_snapshot!("mistakes", runs.join("\n"));
}
