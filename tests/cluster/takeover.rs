//! Taking over from Cartographer.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::Duration;

use kube::api::{Patch, PatchParams, PostParams};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Cluster, assert_matches, owner_reference, stand_in_crd, yaml};

const LONG_AGO: &str = "2023-05-01T12:00:00Z";
const STAMPED_KINDS: [&str; 5] = ["Repository", "Check", "ConfigMap", "Deployment", "Runnable"];

/// Creates an object as Cartographer does: with a plain POST, under its own manager's name.
fn stamp(cluster: &Cluster, mut object: Value, owner: &Value, labels: &Value) {
    object["metadata"]["labels"] = labels.clone();
    object["metadata"]["ownerReferences"] = json!([owner_reference(owner)]);
    let status = object.as_object_mut().unwrap().remove("status");
    let name = format!("{}/{}", object["kind"].as_str().unwrap(), object["metadata"]["name"].as_str().unwrap());
    let params = PostParams { field_manager: Some("cartographer".to_owned()), dry_run: false };
    cluster.block_on(cluster.locate(&name).0.create(&params, &serde_json::from_value(object).unwrap())).unwrap();
    match status {
        Some(status) if name.starts_with("Runnable/") => report(cluster, &name, &status),
        Some(status) => cluster.set_status(&name, &status.to_string()),
        None => {}
    }
}

/// Writes an owner's status as Cartographer does.
fn report(cluster: &Cluster, owner: &str, status: &Value) {
    let (api, name) = cluster.locate(owner);
    let params = PatchParams { field_manager: Some("cartographer".to_owned()), ..PatchParams::default() };
    cluster.block_on(api.patch_status(&name, &params, &Patch::Merge(json!({"status": status})))).unwrap();
}

fn condition(kind: &str, status: &Value, reason: &Value) -> Value {
    json!({"type": kind, "status": status, "reason": reason, "message": "", "lastTransitionTime": LONG_AGO})
}

/// Creates a step's objects, and returns its entry for `status.resources`.
fn stamp_step(cluster: &Cluster, workload: &Value, step: &Value) -> Value {
    let labels = json!({
        "carto.run/workload-name": "shop",
        "carto.run/workload-namespace": cluster.namespace,
        "carto.run/supply-chain-name": "web",
        "carto.run/resource-name": step["step"],
        "carto.run/template-kind": step["template"]["kind"],
        "carto.run/cluster-template-name": step.get("templateLabel").unwrap_or(&step["template"]["name"]),
        "carto.run/template-lifecycle": step["lifecycle"].as_str().unwrap_or("mutable"),
    });
    let objects = step["objects"].as_array().unwrap();
    for (index, object) in objects.iter().enumerate() {
        // Only their creation times, in whole seconds, say which of Cartographer's runs is the newer.
        sleep(Duration::from_secs(index.min(1) as u64));
        stamp(cluster, object.clone(), workload, &labels);
    }

    let output = |output: &Value| {
        let digest = format!("sha256:{:x}", Sha256::digest(output["preview"].as_str().unwrap()));
        json!({"name": output["name"], "preview": output["preview"], "digest": digest, "lastTransitionTime": LONG_AGO})
    };
    let (current, healthy) = (objects.last().unwrap(), &step["healthy"]);
    let ready_reason = if healthy["status"] == "True" { json!("Ready") } else { healthy["reason"].clone() };
    json!({
        "name": step["step"],
        "templateRef": {"apiVersion": "carto.run/v1alpha1", "kind": step["template"]["kind"], "name": step["template"]["name"]},
        "stampedRef": {
            "apiVersion": current["apiVersion"],
            "kind": current["kind"],
            "namespace": cluster.namespace,
            "name": current["metadata"]["name"],
            "resource": step["resource"],
        },
        "inputs": step["inputs"],
        "outputs": step["outputs"].as_array().map(|outputs| outputs.iter().map(output).collect::<Value>()),
        "conditions": [
            condition("ResourceSubmitted", &json!("True"), &json!("ResourceSubmissionComplete")),
            condition("Healthy", &healthy["status"], &healthy["reason"]),
            condition("Ready", &healthy["status"], &ready_reason),
        ],
    })
}

/// A Workload as Cartographer leaves it, and a record of what a takeover must keep.
pub struct Inheritance<'a> {
    cluster: &'a Cluster,
    objects: BTreeMap<String, Value>,
    steps: Value,
}

impl<'a> Inheritance<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        cluster.apply(&stand_in_crd("example.com/v1", "Repository", "repositories"));
        cluster.apply(include_str!("fixtures/takeover-platform.yaml"));
        let workload = cluster.get("Workload/shop");
        let steps = yaml(include_str!("fixtures/takeover-stamped.yaml"));
        let resources: Value =
            steps.as_array().unwrap().iter().map(|step| stamp_step(cluster, &workload, step)).collect();
        let status = json!({
            "observedGeneration": 1,
            "supplyChainRef": {"kind": "ClusterSupplyChain", "name": "web"},
            "conditions": [
                condition("SupplyChainReady", &json!("True"), &json!("Ready")),
                condition("ResourcesSubmitted", &json!("True"), &json!("ResourceSubmissionComplete")),
                condition("ResourcesHealthy", &json!("Unknown"), &json!("HealthyConditionRule")),
                condition("Ready", &json!("Unknown"), &json!("HealthyConditionRule")),
            ],
            "resources": resources,
        });
        report(cluster, "Workload/shop", &status);

        let published = "
apiVersion: example.com/v1
kind: Check
metadata: {generateName: shop-publish-, name: shop-publish-m3v8c}
spec: {revision: '1234e56'}
status: {conditions: [{type: Succeeded, status: 'True'}]}
";
        let labels = json!({"carto.run/runnable-name": "shop", "carto.run/run-template-name": "publish"});
        stamp(cluster, yaml(published), &cluster.get("Runnable/shop"), &labels);
        // Others have had their say too.
        cluster.patch("Deployment/shop", "{metadata: {labels: {audited: 'yes'}}, spec: {replicas: 7}}");
        Self { cluster, objects: Self::objects(cluster), steps: Self::steps(cluster) }
    }

    fn objects(cluster: &Cluster) -> BTreeMap<String, Value> {
        let summary = |kind, object: Value| {
            let metadata = &object["metadata"];
            let kept = json!([metadata["uid"], metadata["generation"], object["spec"], object["data"]]);
            (format!("{kind}/{}", metadata["name"]), kept)
        };
        STAMPED_KINDS.iter().flat_map(|kind| cluster.list(kind).into_iter().map(move |it| summary(kind, it))).collect()
    }

    fn steps(cluster: &Cluster) -> Value {
        let status = &cluster.get("Workload/shop")["status"];
        status["resources"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| json!([step["stampedRef"], step["outputs"]]))
            .collect()
    }

    /// Waits for a controller to have been through both owners, then checks that it changed nothing.
    #[track_caller]
    pub fn expect_taken_over(&self) {
        self.cluster
            .expect_condition("Workload/shop", "{type: ResourcesSubmitted, status: 'True', observedGeneration: 1}");
        self.cluster.expect("Runnable/shop", "status: {outputs: {revision: '1234e56', retired: null}}");
        self.cluster.settle();
        self.assert_intact();
    }

    #[track_caller]
    pub fn assert_intact(&self) {
        assert_eq!(Self::objects(self.cluster), self.objects);
        assert_eq!(Self::steps(self.cluster), self.steps);
    }
}

#[test]
fn a_takeover_keeps_every_object_and_output_and_starts_no_run() {
    let cluster = Cluster::new();
    let inheritance = Inheritance::new(&cluster);
    let controller = cluster.controller();
    inheritance.expect_taken_over();

    // Nor does a restart write anything. The scan's end proves that the new process has seen the Workload.
    drop(controller);
    cluster.forget_requests();
    let _controller = cluster.controller();
    cluster.set_status("Check/shop-scan-x9q4d", "conditions: [{type: Succeeded, status: 'True'}]");
    cluster.expect_ready("Workload/shop");
    cluster.settle();
    inheritance.assert_intact();
    let expected = |resource: &str| ["workloads/status", "events"].contains(&resource);
    assert!(cluster.writes().iter().all(|write| expected(&write.resource)), "{:#?}", cluster.writes());
}

#[test]
fn after_a_takeover_an_overlay_removes_fields_that_cartographer_wrote() {
    const OVERLAY: &str = r#"
apiVersion: v1
kind: ConfigMap
metadata: {name: slim, namespace: $NS-platform, labels: {overlay: deployment}}
data:
  overlay.yaml: |
    #@ load("@ytt:overlay", "overlay")
    #@overlay/match by=overlay.all
    ---
    spec:
      #@overlay/remove
      minReadySeconds:
      template:
        spec:
          containers:
          #@overlay/match by=overlay.index(0)
          - name: renamed
            env:
            #@overlay/match by="name"
            #@overlay/remove
            - name: DEBUG
"#;
    let cluster = Cluster::new();
    let inheritance = Inheritance::new(&cluster);
    let _controller = cluster.controller();
    inheritance.expect_taken_over();

    cluster.add_namespace("$NS-platform");
    cluster.apply(OVERLAY);
    cluster.patch(
        "ClusterTemplate/deployment",
        "spec: {additional_ytt_files: [{namespace: $NS-platform, selector: {match_labels: [overlay=deployment]}}]}",
    );
    let deployment = cluster.expect(
        "Deployment/shop",
        "spec: {minReadySeconds: null, template: {spec: {containers: [{name: renamed, env: [{name: PORT}]}]}}}",
    );
    assert_matches(&deployment, "{metadata: {labels: {audited: 'yes'}}, spec: {replicas: 7}}");
}

#[test]
fn a_commit_made_while_no_controller_ran_is_tested_once_and_the_old_runs_stay() {
    let cluster = Cluster::new();
    Inheritance::new(&cluster);
    cluster.set_status("Repository/shop", "artifact: {revision: newer}");
    let _controller = cluster.controller();

    let checks = cluster.expect_count("Check", 5);
    let new = checks.iter().find(|check| check["spec"]["revision"] == "newer").unwrap();
    cluster.settle();
    assert_eq!(cluster.list("Check").len(), 5);
    cluster.expect("ConfigMap/shop", "data: {revision: '1234e56'}");

    let name = format!("Check/{}", new["metadata"]["name"].as_str().unwrap());
    cluster.set_status(&name, "conditions: [{type: Succeeded, status: 'True'}]");
    cluster.expect("ConfigMap/shop", "data: {revision: newer}");
    // One more scan, and one more publication.
    cluster.expect_count("Check", 7);
    cluster.settle();
    assert_eq!(cluster.list("Check").len(), 7);
}
