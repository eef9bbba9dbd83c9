//! What a template renders is repaired and removed. What others set is left alone.

use super::{one_step, start_afresh, workload, writes};
use crate::support::{Cluster, assert_matches};

const SETTINGS: &str = "template:
  {apiVersion: v1, kind: ConfigMap, metadata: {name: shop, labels: {tier: web}}, data: $(params.value)$}";

#[test]
fn changed_removed_and_deleted_fields_and_objects_come_back() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", SETTINGS);
    cluster.apply(&workload("shop", "web", serde_json::json!({"a": "1", "b": "2"})));
    let _controller = cluster.controller();
    let rendered = "{metadata: {labels: {tier: web, carto.run/resource-name: step}}, data: {a: '1', b: '2'}}";
    cluster.expect("ConfigMap/shop", rendered);

    for drift in [
        "data: {a: changed}",
        "data: null",
        "metadata: {labels: {tier: other}}",
        "metadata: {labels: {carto.run/resource-name: null}}",
        "{metadata: {managedFields: [{}]}, data: {b: changed}}",
        "{metadata: {annotations: null}, data: {b: changed}}",
    ] {
        cluster.patch("ConfigMap/shop", drift);
        cluster.expect("ConfigMap/shop", rendered);
    }
    cluster.patch("ConfigMap/shop", "metadata: {ownerReferences: null}");
    cluster.expect("ConfigMap/shop", "metadata: {ownerReferences: [{name: shop}]}");
    cluster.delete("ConfigMap/shop");
    cluster.expect("ConfigMap/shop", rendered);
}

#[test]
fn drift_while_no_controller_runs_is_repaired_at_the_start() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", SETTINGS);
    cluster.apply(&workload("shop", "web", serde_json::json!({"a": "1"})));
    let controller = cluster.controller();
    cluster.expect_ready("Workload/shop");
    drop(controller);

    cluster.patch("ConfigMap/shop", "data: {a: null}");
    let _controller = cluster.controller();
    cluster.expect("ConfigMap/shop", "data: {a: '1'}");
}

#[test]
fn the_fields_of_others_cause_no_write_and_outlive_ours() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", SETTINGS);
    cluster.apply(&workload("shop", "web", serde_json::json!({"a": "1", "b": "2"})));
    let _controller = cluster.controller();
    cluster.expect_ready("Workload/shop");
    start_afresh(&cluster);

    let theirs = "{metadata: {labels: {audit: x}, annotations: {note: x}}, data: {theirs: x}}";
    cluster.patch("ConfigMap/shop", theirs);
    assert_eq!(writes(&cluster), [""; 0]);

    cluster.apply(&workload("shop", "web", serde_json::json!({"a": "1"})));
    assert_matches(&cluster.expect("ConfigMap/shop", "data: {a: '1', b: null}"), theirs);
}

#[test]
fn a_secrets_string_data_is_repaired_and_removed_too() {
    let cluster = Cluster::new();
    one_step(
        &cluster,
        "web",
        "template: {apiVersion: v1, kind: Secret, metadata: {name: shop}, stringData: $(params.value)$}",
    );
    cluster.apply(&workload("shop", "web", serde_json::json!({"a": "1", "b": "2"})));
    let _controller = cluster.controller();
    cluster.expect("Secret/shop", "data: {a: MQ==, b: Mg==}");

    cluster.patch("Secret/shop", "data: {a: eA==}");
    cluster.expect("Secret/shop", "data: {a: MQ==}");
    cluster.apply(&workload("shop", "web", serde_json::json!({"a": "1"})));
    cluster.expect("Secret/shop", "data: {a: MQ==, b: null}");
}

#[test]
fn a_fight_over_a_field_is_slowed_to_one_write_a_second_and_never_given_up() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", SETTINGS);
    cluster.apply(&workload("shop", "web", serde_json::json!({"a": "ours"})));
    let _controller = cluster.controller();
    cluster.expect_ready("Workload/shop");

    let started = std::time::Instant::now();
    for _ in 0..24 {
        cluster.patch("ConfigMap/shop", "data: {a: theirs}");
        cluster.expect("ConfigMap/shop", "data: {a: ours}");
    }
    // The first twenty are free.
    assert!(started.elapsed().as_secs() >= 3, "{:?}", started.elapsed());
}
