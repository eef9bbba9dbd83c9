//! What an object says before the controller has seen it.

use super::{one_step, workload};
use crate::support::Cluster;

#[test]
fn a_new_object_is_behind_its_generation_and_its_template_sees_no_status() {
    let cluster = Cluster::new();
    let run = "{apiVersion: v1, kind: Secret, metadata: {generateName: run-, annotations: {seen: SEEN}}}"
        .replace("SEEN", r#"'(@= str(getattr(data.values.workload.status, "observedGeneration", None)) @)'"#);
    let layer = format!("#@ load('@ytt:data', 'data')\n#@yaml/text-templated-strings\n--- {run}");
    one_step(&cluster, "web", &serde_json::json!({"lifecycle": "immutable", "ytt": layer}).to_string());
    cluster.apply(&workload("shop", "web", "1"));
    for object in ["Workload/shop", "ClusterSupplyChain/web", "ClusterTemplate/web"] {
        cluster.expect(object, "{metadata: {generation: 1}, status: {observedGeneration: -1}}");
    }

    let _controller = cluster.controller();
    cluster.expect_ready("Workload/shop");
    let runs = cluster.expect_count("Secret", 2);
    let mut seen: Vec<_> = runs.iter().map(|run| run["metadata"]["annotations"]["seen"].as_str().unwrap()).collect();
    seen.sort_unstable();
    assert_eq!(seen, ["1", "None"]);
}
