//! The Helm chart, and the manifests generated from it.

use std::net::SocketAddr;

use serde_json::{Value, json};

use crate::support::{
    CONTROLLER_USER, Cluster, Controller, Pipeline, documents, eventually, expect_http, free_address, run,
    stand_in_crd, try_run,
};

const EVERYTHING_ON: &str = "shards={a,b},watchLabelSelector=team,serviceMonitor.enabled=true,networkPolicy.enabled=true,\
    networkPolicy.metricsFrom[0].podSelector.matchLabels.app=prometheus,podLabels.team=platform,podAnnotations.a=b,\
    priorityClassName=system-cluster-critical,imagePullSecrets[0].name=pull,tolerations[0].operator=Exists,\
    extraEnv[0].name=A,extraEnv[0].value=b";

fn render(cluster: &Cluster, values: &str) -> Result<String, String> {
    let mut helm = cluster.command("helm");
    try_run(helm.args(["template", "overprint", "charts/overprint", "--namespace=overprint-system", "--set", values]))
}

fn rendered_deployments(cluster: &Cluster, values: &str) -> Vec<Value> {
    documents(&render(cluster, values).unwrap()).into_iter().filter(|object| object["kind"] == "Deployment").collect()
}

struct Pod<'a> {
    controller: Controller<'a>,
    health: SocketAddr,
    metrics: SocketAddr,
}

/// Starts a controller with a Deployment's arguments, its addresses moved to free ports on loopback.
fn start<'a>(cluster: &'a Cluster, deployment: &Value) -> Pod<'a> {
    let (health, metrics) = (free_address(), free_address());
    let args = deployment["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
    let on_loopback = |arg: &Value| match arg.as_str().unwrap().split_once('=') {
        Some((flag @ "--health-addr", _)) => format!("{flag}={health}"),
        Some((flag @ "--metrics-addr", _)) => format!("{flag}={metrics}"),
        _ => arg.as_str().unwrap().to_owned(),
    };
    let args: Vec<_> = args.iter().map(on_loopback).collect();
    assert_eq!(args[0], "controller");
    let controller = cluster.controller_with(&args[1..].iter().map(String::as_str).collect::<Vec<_>>());
    Pod { controller, health, metrics }
}

fn can(cluster: &Cluster, user: &str, action: &str) -> bool {
    let mut kubectl = cluster.command("kubectl");
    try_run(kubectl.args(["auth", "can-i", "--namespace", &cluster.namespace, "--as", user]).args(action.split(' ')))
        .is_ok()
}

#[test]
fn the_controller_cannot_write_stamped_objects_with_its_own_rights() {
    let cluster = Cluster::new();
    assert!(can(&cluster, CONTROLLER_USER, "watch deployments"));
    for action in ["create configmaps", "patch deployments", "delete secrets", "update workloads", "create leases"] {
        assert!(!can(&cluster, CONTROLLER_USER, action), "{action}");
    }
}

#[test]
fn the_built_in_roles_cover_workloads_and_deliverables() {
    let cluster = Cluster::new();
    for role in ["admin", "view"] {
        cluster.kubectl(&["create", "rolebinding", role, "--clusterrole", role, "--user", &format!("{role}-user")]);
    }
    for (user, action) in [("admin-user", "create workloads"), ("view-user", "list deliverables")] {
        eventually(|| can(&cluster, user, action).then_some(()).ok_or_else(|| format!("{user} cannot {action}")));
    }
    assert!(!can(&cluster, "view-user", "create workloads"));
    assert!(!can(&cluster, "admin-user", "patch workloads --subresource=status"));
}

#[test]
fn every_render_is_the_same() {
    let cluster = Cluster::new();
    assert_eq!(render(&cluster, EVERYTHING_ON).unwrap(), render(&cluster, EVERYTHING_ON).unwrap());
}

#[test]
fn a_mistaken_value_is_refused_by_name() {
    let cluster = Cluster::new();
    for (value, name) in
        [("replicaCount=3", "replicaCount"), ("shards={Not_A_Name}", "shards"), ("ports.health=80", "health")]
    {
        let refusal = render(&cluster, value).unwrap_err();
        assert!(refusal.contains(name), "{refusal}");
    }
}

#[test]
fn the_api_server_accepts_the_chart_with_every_option_on() {
    let cluster = Cluster::new();
    cluster.apply(&stand_in_crd("monitoring.coreos.com/v1", "ServiceMonitor", "servicemonitors"));
    let manifests = render(&cluster, EVERYTHING_ON).unwrap();
    for kind in ["NetworkPolicy", "PodDisruptionBudget", "ServiceMonitor"] {
        assert!(manifests.contains(&format!("\nkind: {kind}\n")), "{kind}");
    }
    cluster.dry_run(&manifests).unwrap();
}

#[test]
fn the_pods_meet_the_restricted_profile() {
    let cluster = Cluster::new();
    cluster.patch("Namespace/$NS", "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
    cluster.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: overprint}}");
    let spec = rendered_deployments(&cluster, "replicas=1")[0]["spec"]["template"]["spec"].take();
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "overprint"}, "spec": spec});

    let mut lax = pod.clone();
    lax["spec"]["securityContext"] = json!({});
    eventually(|| cluster.dry_run(&lax.to_string()).err().ok_or_else(|| "the profile is not enforced".to_owned()));
    cluster.dry_run(&pod.to_string()).unwrap();
}

#[test]
fn the_deployments_arguments_start_a_leader_and_a_standby_that_pass_their_probes() {
    let cluster = Cluster::new();
    let deployment = &rendered_deployments(&cluster, "replicas=2")[0];
    let pipeline = Pipeline::new(&cluster, &["shop"]);
    let leader = start(&cluster, deployment);
    pipeline.expect_converged();
    let standby = start(&cluster, deployment);

    let container = &deployment["spec"]["template"]["spec"]["containers"][0];
    for pod in [&leader, &standby] {
        for probe in ["livenessProbe", "readinessProbe"] {
            expect_http(pod.health, container[probe]["httpGet"]["path"].as_str().unwrap());
        }
    }
    assert!(expect_http(leader.metrics, "/metrics").contains("overprint_"));
    assert!(cluster.requests().iter().all(|request| request.code != 403), "{:#?}", cluster.requests());
    assert!(standby.controller.terminate().success() && leader.controller.terminate().success());
}

#[test]
fn the_shards_divide_all_owners_between_them() {
    let cluster = Cluster::new();
    let [main, east] = &rendered_deployments(&cluster, "shards={east}")[..] else { panic!("not two Deployments") };
    let pipeline = Pipeline::new(&cluster, &["shop", "bank", "blog"]);
    cluster.patch("Workload/shop", "metadata: {labels: {carto.run/shard: east}}");
    cluster.patch("Workload/bank", "metadata: {labels: {carto.run/shard: mistyped}}");

    let east = start(&cluster, east);
    cluster.expect("ConfigMap/shop", "{}");
    cluster.settle();
    assert_eq!(cluster.list("ConfigMap").len(), 1);
    let main = start(&cluster, main);
    pipeline.expect_unharmed();
    assert!(east.controller.terminate().success() && main.controller.terminate().success());
}

#[test]
fn a_release_upgrades_its_crds_and_leaves_them_behind() {
    const CRD: &str = "CustomResourceDefinition/clustertemplates.carto.run";
    let cluster = Cluster::empty();
    let older = cluster.dir().join("older-chart");
    run(cluster.command("cp").args(["-R", "charts/overprint"]).arg(&older));
    let file = older.join("files/crds/carto.run_clustertemplates.yaml");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("additional_ytt_files", "older_field"))
        .unwrap();
    run(cluster
        .command("helm")
        .args(["install", "overprint", "--namespace=overprint-system", "--create-namespace"])
        .arg(&older));
    assert!(!cluster.get(CRD)["spec"].to_string().contains("additional_ytt_files"));

    // The upgrade also narrows the controller's rights to the kinds that the pipeline stamps.
    cluster.install(&["--set-json", r#"rbac.watchedResources=[{"apiGroups": ["example.com"], "resources": ["*"]}]"#]);
    assert!(cluster.get(CRD)["spec"].to_string().contains("additional_ytt_files"));
    assert!(!can(&cluster, CONTROLLER_USER, "list secrets"));
    let mut pipeline = Pipeline::new(&cluster, &["shop"]);
    let controller = cluster.controller();
    pipeline.expect_converged();
    drop(controller);

    run(cluster.command("helm").args(["uninstall", "overprint", "--namespace=overprint-system"]));
    cluster.expect_gone("Deployment/overprint-system/overprint");
    cluster.expect(CRD, "metadata: {deletionTimestamp: null}");
    pipeline.expect_converged();

    cluster.install(&[]);
    pipeline.edit_overlay();
    let _controller = cluster.controller();
    pipeline.expect_unharmed();
}

#[test]
fn the_plain_manifests_install_with_kubectl() {
    let cluster = Cluster::empty();
    run(cluster.command("kubectl").args(["apply", "--kustomize", "config", "--warnings-as-errors"]));
    let pipeline = Pipeline::new(&cluster, &["shop"]);
    let _controller = cluster.controller_with_certificate(CONTROLLER_USER);
    pipeline.expect_converged();
}
