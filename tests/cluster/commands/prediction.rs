//! `diff` and `render` predict just what the controller then does.

use std::collections::BTreeMap;

use kube::api::PostParams;
use serde_json::{Value, json};

use super::{PLATFORM, install_platform, overlay, platform_with, storefront, with_change, workload};
use crate::support::{Cluster, assert_matches, documents, eventually, owner_reference, run, yaml};

const STAMPED: [(&str, &str); 5] = [
    ("ConfigMap", "configmaps"),
    ("Deployment", "deployments.apps"),
    ("Runnable", "runnables.carto.run"),
    ("Build", "builds.example.com"),
    ("Trial", "trials.example.com"),
];

/// By the name that `kubectl get` takes. Null is an object that is deleted.
type Objects = BTreeMap<String, Value>;

fn stamped(cluster: &Cluster) -> Objects {
    let named = |(kind, resource)| {
        let objects = cluster.list(kind).into_iter().filter(|object| object["metadata"]["ownerReferences"].is_array());
        objects.map(move |object| {
            (format!("{resource}/{}", object["metadata"]["name"].as_str().unwrap()), content(&object))
        })
    };
    STAMPED.into_iter().flat_map(named).collect()
}

fn content(object: &Value) -> Value {
    match object {
        Value::Null => Value::Null,
        _ => json!({"labels": object["metadata"]["labels"], "data": object["data"], "spec": object["spec"]}),
    }
}

/// What `diff` says will become of each object that it mentions.
fn predict(cluster: &Cluster, args: &[&str], manifests: &str) -> Objects {
    let output =
        with_change(cluster, &[&["diff", "-n", "$NS", "-o", "json"], args].concat(), manifests).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let members = report["changes"].as_array().unwrap().iter().flat_map(|group| group["members"].as_array().unwrap());
    let predicted: Objects =
        members.map(|member| (member["object"].as_str().unwrap().into(), content(&member["after"]))).collect();
    assert_eq!(output.status.code(), Some(i32::from(!predicted.is_empty())), "{report:#}");
    predicted
}

/// Checks that the prediction changes nothing, and that `act` then changes what was predicted and nothing else.
#[track_caller]
fn assert_comes_true(cluster: &Cluster, args: &[&str], manifests: &str, act: impl FnOnce()) -> Objects {
    cluster.settle();
    let before = stamped(cluster);
    cluster.forget_requests();
    let predicted = predict(cluster, args, manifests);
    assert_eq!(stamped(cluster), before);
    let writes = cluster.writes();
    assert!(
        writes.iter().all(|write| write.resource.ends_with("/status") || write.resource == "events"),
        "{writes:#?}"
    );

    let mut expected = before;
    expected.extend(predicted.clone());
    expected.retain(|_, object| !object.is_null());
    act();
    eventually(|| match stamped(cluster) {
        actual if actual == expected => Ok(()),
        actual => Err(format!("expected {:#}\nfound {:#}", json!(expected), json!(actual))),
    });
    cluster.settle();
    assert_eq!(stamped(cluster), expected);
    assert_eq!(predict(cluster, &[], ""), Objects::new());
    predicted
}

#[track_caller]
fn assert_applying_comes_true(cluster: &Cluster, manifests: &str) -> Objects {
    assert_comes_true(cluster, &["-f", "change.yaml"], manifests, || cluster.apply(manifests))
}

#[test]
fn render_and_diff_predict_an_overlay_that_flows_through_the_chain() {
    let cluster = Cluster::new();
    let _controller = storefront(&cluster, &["shop", "cart"]);
    let change = r#"
apiVersion: v1
kind: ConfigMap
metadata: {name: hosts, namespace: $NS, labels: {overlay: settings}}
data:
  image.yaml: |
    #@ load("@ytt:overlay", "overlay")
    #@overlay/match by=overlay.all
    ---
    data:
      image: #@ "registry.example.com/" + data.values.workload.metadata.name
  hosts.replacements.yaml: |
    - {sourceValue: $(workload.metadata.name)$.example.com, targets: [{select: {}, fieldPaths: [data.host]}]}
"#;
    let inputs = [PLATFORM, "---", change, &workload("shop"), &workload("cart")].concat();
    let rendered = run(&mut with_change(&cluster, &["render", "-n", "$NS", "-f", "change.yaml"], &inputs));

    let predicted = assert_applying_comes_true(&cluster, change);
    // For each Workload: its settings, Deployment and Runnable, a new build, and the Runnable's new run.
    assert_eq!(predicted.len(), 10, "{predicted:#?}");

    let (rendered, live) = (documents(&rendered), stamped(&cluster));
    assert_eq!(rendered.len(), 10);
    for object in rendered.iter().filter(|object| object["kind"] != "Secret") {
        let mut wanted = content(object);
        wanted
            .pointer_mut("/spec/template/spec/containers/0/resources/limits/cpu")
            .into_iter()
            .for_each(|cpu| *cpu = "500m".into());
        let is_of_kind =
            |name: &str| STAMPED.iter().any(|(kind, resource)| object["kind"] == *kind && name.starts_with(resource));
        let mut candidates = live.iter().filter(|(name, live)| is_of_kind(name) && live["labels"] == wanted["labels"]);
        let (_, stamped) = candidates.find(|(name, _)| predicted.contains_key(*name)).unwrap();
        assert_matches(stamped, &wanted.to_string());
    }
}

#[test]
fn diff_predicts_defaults_removed_fields_and_emptied_maps() {
    let cluster = Cluster::new();
    let _controller = storefront(&cluster, &["shop"]);
    cluster.patch("Deployment/shop", "{metadata: {labels: {audited: 'yes'}}, spec: {replicas: 7}}");

    let probe = overlay("app", "spec.template.spec.containers.0.livenessProbe", "{httpGet: {port: 80}, unknown: 1}");
    let predicted = assert_applying_comes_true(&cluster, &probe);
    let container = "spec: {replicas: 7, template: {spec: {containers: [{livenessProbe: {timeoutSeconds: 1}}]}}}";
    assert_matches(&predicted["deployments.apps/shop"], container);

    let delete = || cluster.delete("ConfigMap/app-livenessprobe");
    assert_eq!(assert_comes_true(&cluster, &["--delete", "change.yaml"], &probe, delete).len(), 1);

    let bare = platform_with(r#"args: [--verbose], resources: {limits: {cpu: "0.5"}}"#, "resources: {}");
    assert_eq!(assert_applying_comes_true(&cluster, &bare).len(), 1);
}

#[test]
fn diff_predicts_deletions_and_new_owners() {
    let cluster = Cluster::new();
    let _controller = storefront(&cluster, &["shop"]);
    let renamed = platform_with(
        "kind: Deployment\n    metadata: {name: $(workload.metadata.name)$}",
        "kind: Deployment\n    metadata: {name: $(workload.metadata.name)$-web}",
    );
    let without_build = renamed.replace(
        "  - name: build\n    templateRef: {kind: ClusterTemplate, name: build}\n    configs: [{name: settings, resource: settings}]\n",
        "",
    );
    let predicted = assert_applying_comes_true(&cluster, &without_build);
    // The old Deployment and the build.
    assert_eq!(predicted.values().filter(|object| object.is_null()).count(), 2, "{predicted:#?}");

    let predicted = predict(&cluster, &["-f", "change.yaml"], &workload("cart"));
    cluster.apply(&workload("cart"));
    cluster.expect("Runnable/cart", "status: {currentRun: {number: 1}}");
    // A run's name follows from its owner's UID, which is not known beforehand.
    let of_cart = |objects: Objects| -> Vec<_> {
        let wanted = |name: &str| name.contains("/cart") && !name.starts_with("secrets/");
        objects.into_iter().filter(|(name, _)| wanted(name)).map(|(_, object)| object).collect()
    };
    assert_eq!((predicted.len(), of_cart(predicted)), (5, of_cart(stamped(&cluster))));
}

#[test]
fn diff_predicts_a_takeover_from_cartographer() {
    let cluster = Cluster::new();
    install_platform(&cluster);
    let (two_steps, _) = PLATFORM.split_once("  - name: credentials\n").unwrap();
    cluster.apply(two_steps);
    cluster.apply(&workload("shop"));
    let rendered = run(&mut with_change(
        &cluster,
        &["render", "-n", "$NS", "-f", "change.yaml"],
        &[two_steps, &workload("shop")].concat(),
    ));
    for mut object in documents(&rendered) {
        object["metadata"]["ownerReferences"] = json!([owner_reference(&cluster.get("Workload/shop"))]);
        let (api, _) = cluster.locate(&format!("{}/shop", object["kind"].as_str().unwrap()));
        let params = PostParams { field_manager: Some("cartographer".into()), dry_run: false };
        cluster.block_on(api.create(&params, &serde_json::from_value(object).unwrap())).unwrap();
    }
    cluster.patch("Deployment/shop", "{metadata: {labels: {audited: 'yes'}}, spec: {replicas: 7}}");
    assert_eq!(predict(&cluster, &[], ""), Objects::new());

    // A plain dry run would keep the argument, and show two containers.
    cluster.apply(
        &two_steps
            .replace("name: web, image: $(config.image)$, args: [--verbose]", "name: app, image: $(config.image)$"),
    );
    let mut controller = None;
    let predicted = assert_comes_true(&cluster, &[], "", || controller = Some(cluster.controller()));
    let containers = &predicted["deployments.apps/shop"]["spec"]["template"]["spec"]["containers"];
    assert_eq!(
        containers.as_array().unwrap().iter().map(|it| json!([it["name"], it["args"]])).collect::<Value>(),
        yaml("[[app, null]]")
    );
}
