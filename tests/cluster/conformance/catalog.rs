//! The Kadras catalog, with the test in the place of Flux, Tekton, kpack, Conventions and kapp-controller.

use std::fs;

use overprint::admission::violations;
use serde_json::{Value, json};

use crate::support::{Cluster, assert_matches, documents, eventually, stand_in_crd};

const IMAGE: &str = "registry.example.com/apps/shop@sha256:5e1f";
const REVISION: &str = "main@sha1:8d2f6c1b0a9e8d7c6b5a4f3e2d1c0b9a8f7e6d5c";
const SOURCE: &str = "http://source-controller.example.com/shop.tar.gz";
const SUCCEEDED: &str = "conditions: [{type: Succeeded, status: 'True'}]";

const WORKLOAD: &str = "
apiVersion: carto.run/v1alpha1
kind: Workload
metadata:
  name: shop
  labels:
    app.kadras.io/workload-type: web
    app.kadras.io/deliverable-type: carvel-app
    app.kadras.io/has-tests: 'true'
    app.kadras.io/language: java
spec:
  source: {git: {url: 'https://git.example.com/shop', ref: {branch: main}}}
  build: {env: [{name: BP_JVM_VERSION, value: '21'}]}
  env: [{name: PROFILE, value: production}]
";

const DELIVERABLE: &str = "
apiVersion: carto.run/v1alpha1
kind: Deliverable
metadata: {name: shop-production, labels: {apps.kadras.io/deliverable-type: web}}
spec:
  source: {git: {url: 'https://git.example.com/platform/gitops', ref: {branch: main}}, subPath: config/shop}
";

const OVERLAYS: &str = r#"
apiVersion: v1
kind: ConfigMap
metadata: {name: kpack, namespace: $NS-platform, labels: {overlay: kpack-template}}
data:
  overlay.yaml: |
    #@ load("@ytt:overlay", "overlay")
    #@overlay/match by=overlay.subset({"kind": "Image"})
    ---
    spec:
      #@overlay/remove
      cache:
      build:
        #@overlay/match missing_ok=True
        nodeSelector:
          pool: #@ data.values.workload.metadata.labels["app.kadras.io/language"] + "-builders"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: tekton, namespace: $NS-platform, labels: {overlay: tekton-test-source-template}}
data:
  overlay.yaml: |
    #@ load("@ytt:overlay", "overlay")
    #@overlay/match by=overlay.subset({"kind": "PipelineRun"})
    ---
    spec:
      #@overlay/match missing_ok=True
      timeouts: {pipeline: 20m}
"#;

fn catalog() -> String {
    let files = ["templates", "supply-chain", "delivery", "rbac"];
    files.map(|file| fs::read_to_string(super::path(&format!("catalog/{file}.yaml"))).unwrap()).join("\n---\n")
}

fn install(cluster: &Cluster) {
    for (api_version, kind, plural) in [
        ("source.toolkit.fluxcd.io/v1", "GitRepository", "gitrepositories"),
        ("tekton.dev/v1", "PipelineRun", "pipelineruns"),
        ("tekton.dev/v1", "TaskRun", "taskruns"),
        ("kpack.io/v1alpha2", "Image", "images"),
        ("conventions.carto.run/v1alpha1", "PodIntent", "podintents"),
        ("kappctrl.k14s.io/v1alpha1", "App", "apps"),
    ] {
        cluster.apply(&stand_in_crd(api_version, kind, plural));
    }
    cluster.apply(&catalog());
    cluster.kubectl(&["create", "serviceaccount", "supply-chain"]);
    for role in ["default-supply-chain-workload", "default-supply-chain-deliverable"] {
        cluster.kubectl(&["create", "rolebinding", role, "--clusterrole", role, "--serviceaccount=$NS:supply-chain"]);
    }
}

/// Waits for the one run of a step that has no status yet, gives it this one, and returns the run.
#[track_caller]
fn finish_run(cluster: &Cluster, kind: &str, step: &str, status: &str) -> Value {
    let pending = |run: &Value| run["metadata"]["labels"]["carto.run/resource-name"] == step && run["status"].is_null();
    let run =
        eventually(|| cluster.list(kind).into_iter().find(pending).ok_or_else(|| format!("{step} has no new run")));
    cluster.set_status(&format!("{kind}/{}", run["metadata"]["name"].as_str().unwrap()), status);
    run
}

fn pass_tests(cluster: &Cluster) -> Value {
    let tasks = json!([{"params": [{"value": SOURCE}, {"value": REVISION}]}]);
    finish_run(cluster, "PipelineRun", "source-tester", &format!("{SUCCEEDED}\npipelineSpec: {{tasks: {tasks}}}"))
}

fn fetch(cluster: &Cluster, repository: &str) {
    cluster.expect(repository, "spec: {ref: {branch: main}}");
    let artifact = json!({"url": SOURCE, "revision": REVISION});
    cluster.set_status(repository, &format!("{{artifact: {artifact}, conditions: [{{type: Ready, status: 'True'}}]}}"));
}

fn deploy(cluster: &Cluster, app: &str) -> Value {
    let found = cluster.expect(app, "{}");
    cluster.set_status(app, "{observedGeneration: 1, conditions: [{type: ReconcileSucceeded, status: 'True'}]}");
    found
}

fn drive_supply_chain(cluster: &Cluster) {
    cluster.apply(WORKLOAD);
    fetch(cluster, "GitRepository/shop");
    let tests = pass_tests(cluster);
    assert_matches(&tests, "spec: {pipelineRef: {params: [{}, {value: java-test-pipeline}, {}]}}");
    finish_run(cluster, "TaskRun", "source-scanner", SUCCEEDED);

    let env = format!("[{{value: '{REVISION}'}}, {{name: BP_OCI_REVISION}}, {{name: BP_JVM_VERSION}}]");
    cluster.expect("Image/shop", &format!("spec: {{source: {{blob: {{url: '{SOURCE}'}}}}, build: {{env: {env}}}}}"));
    let conditions = "[{type: BuilderReady, status: 'True'}, {type: Ready, status: 'True'}]";
    cluster.set_status("Image/shop", &format!("{{latestImage: '{IMAGE}', conditions: {conditions}}}"));
    finish_run(cluster, "TaskRun", "image-scanner", SUCCEEDED);

    let template = &cluster.expect("PodIntent/shop", "{}")["spec"]["template"];
    cluster.set_status(
        "PodIntent/shop",
        &format!("{{template: {template}, conditions: [{{type: Ready, status: 'True'}}]}}"),
    );
    let service = &documents(cluster.expect("ConfigMap/shop", "{}")["data"]["delivery.yml"].as_str().unwrap())[0];
    assert_matches(
        &service["spec"]["template"],
        &format!("spec: {{containers: [{{image: '{IMAGE}', env: [{{name: PROFILE}}]}}]}}"),
    );
    finish_run(cluster, "TaskRun", "config-writer", SUCCEEDED);

    let app = deploy(cluster, "App/shop-delivery");
    assert!(app["spec"]["fetch"].to_string().contains("https://git.example.com/platform/gitops.git"), "{app}");
    cluster.expect_ready("Workload/shop");
}

#[track_caller]
fn assert_runs(cluster: &Cluster, pipeline_runs: usize, task_runs: usize) {
    cluster.settle();
    assert_eq!((cluster.list("PipelineRun").len(), cluster.list("TaskRun").len()), (pipeline_runs, task_runs));
}

#[test]
#[ignore = "`make conformance` runs it"]
fn the_admission_rules_accept_the_whole_catalog() {
    let cluster = Cluster::new();
    let empty = "{apiVersion: carto.run/v1alpha1, kind: ClusterTemplate, metadata: {name: empty}, spec: {}}";
    eventually(|| cluster.dry_run(empty).err().ok_or_else(|| "the policies are not loaded".to_owned()));
    cluster.dry_run(&catalog()).unwrap();
    assert_eq!(documents(&catalog()).iter().flat_map(violations).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "`make conformance` runs it"]
fn the_catalog_takes_an_application_from_source_to_deployment() {
    let cluster = Cluster::new();
    install(&cluster);
    let _controller = cluster.controller();
    drive_supply_chain(&cluster);
    assert_runs(&cluster, 1, 3);

    cluster.apply(DELIVERABLE);
    fetch(&cluster, "GitRepository/shop-production-delivery");
    cluster.expect_condition("Deliverable/shop-production", "{type: ResourcesSubmitted, status: Unknown}");
    let app = deploy(&cluster, "App/shop-production");
    assert_matches(&app, &format!("spec: {{fetch: [{{http: {{url: '{SOURCE}', subPath: config/shop}}}}, {{}}]}}"));
    cluster.expect_ready("Deliverable/shop-production");
}

#[test]
#[ignore = "`make conformance` runs it"]
fn overlays_change_the_catalogs_kpack_and_tekton_steps_and_nothing_else() {
    let cluster = Cluster::new();
    install(&cluster);
    let _controller = cluster.controller();
    drive_supply_chain(&cluster);

    cluster.add_namespace("$NS-platform");
    for (kind, name) in
        [("ClusterImageTemplate", "kpack-template"), ("ClusterSourceTemplate", "tekton-test-source-template")]
    {
        let files = json!([{"namespace": "$NS-platform", "selector": {"matchLabels": {"overlay": name}}}]);
        cluster.patch(&format!("{kind}/{name}"), &format!("spec: {{additional_ytt_files: {files}}}"));
        cluster.expect_ready(&format!("{kind}/{name}"));
    }
    assert_runs(&cluster, 1, 3);

    cluster.apply(OVERLAYS);
    cluster.expect("Image/shop", "spec: {cache: null, build: {nodeSelector: {pool: java-builders}}}");
    assert_matches(&pass_tests(&cluster), "spec: {timeouts: {pipeline: 20m}}");
    cluster.expect_ready("Workload/shop");
    assert_runs(&cluster, 2, 3);

    // Both overlays are edited, but only kpack's renders anything different.
    cluster.apply(&OVERLAYS.replace("-builders", "-fast").replace("{pipeline: 20m}", "{pipeline: '20m'}"));
    cluster.expect("Image/shop", "spec: {build: {nodeSelector: {pool: java-fast}}}");
    assert_runs(&cluster, 2, 3);
}
