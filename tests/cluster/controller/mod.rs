//! What the controller does, one behaviour to a file.

mod accounts;
mod apply;
mod at_rest;
mod budgets;
mod drift;
mod endpoints;
mod events;
mod initial_status;
mod layers;
mod leases;
mod orphans;
mod runs;
mod shards;
mod suspend;
mod wakes;
mod watches;

use serde_json::{Value, json};

use crate::support::{Cluster, yaml};

/// A template of a kind, from the YAML of its spec.
fn template(kind: &str, name: &str, spec: &str) -> String {
    json!({"apiVersion": "carto.run/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": yaml(spec)})
        .to_string()
}

/// A supply chain for the Workloads with the label `chain: <name>`, from the YAML of its steps.
fn chain(name: &str, steps: &str) -> String {
    let spec = json!({"selector": {"chain": name}, "resources": yaml(steps)});
    json!({"apiVersion": "carto.run/v1alpha1", "kind": "ClusterSupplyChain", "metadata": {"name": name}, "spec": spec})
        .to_string()
}

/// A Workload of a chain with the parameter `value`. Its name may be `namespace/name`.
fn workload(name: &str, chain: &str, value: impl Into<Value>) -> String {
    let (namespace, name) = name.split_once('/').unwrap_or(("$NS", name));
    json!({
        "apiVersion": "carto.run/v1alpha1",
        "kind": "Workload",
        "metadata": {"namespace": namespace, "name": name, "labels": {"chain": chain}},
        "spec": {"params": [{"name": "value", "value": value.into()}]},
    })
    .to_string()
}

/// Applies a ClusterTemplate, and a supply chain of that one step, both under this name.
fn one_step(cluster: &Cluster, name: &str, template_spec: &str) {
    cluster.apply(&template("ClusterTemplate", name, template_spec));
    cluster.apply(&chain(name, &format!("[{{name: step, templateRef: {{kind: ClusterTemplate, name: {name}}}}}]")));
}

/// A template's spec: a ConfigMap of the Workload's name and value, under the overlays labelled `overlay: <label>`.
fn settings(label: &str) -> String {
    format!(
        "
template: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: $(workload.metadata.name)$}}, data: {{value: $(params.value)$}}}}
additional_ytt_files: [{{namespace: $NS, selector: {{matchLabels: {{overlay: {label}}}}}}}]"
    )
}

/// The ConfigMap `<label>-overlay`, which sets `data.team` to a Starlark expression.
fn overlay(label: &str, team: &str) -> String {
    let layer = format!(
        "#@ load('@ytt:overlay', 'overlay')\n#@overlay/match by=overlay.all\n---\n\
         data:\n  #@overlay/match missing_ok=True\n  team: #@ {team}\n"
    );
    let metadata = json!({"name": format!("{label}-overlay"), "labels": {"overlay": label}});
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"team.yaml": layer}}).to_string()
}

/// The writes so far, Events apart, as `verb resource name`, in order of text.
fn writes(cluster: &Cluster) -> Vec<String> {
    cluster.settle();
    let writes = cluster.writes().into_iter().filter(|write| write.resource != "events");
    let mut writes: Vec<_> = writes.map(|write| format!("{} {} {}", write.verb, write.resource, write.name)).collect();
    writes.sort();
    writes
}

/// Waits for all writes to end, and forgets the requests so far.
fn start_afresh(cluster: &Cluster) {
    cluster.settle();
    cluster.forget_requests();
}

/// The value of one series of the metrics at an address, such as `overprint_owners{kind="Workload",ready="True"}`.
fn metric(address: std::net::SocketAddr, series: &str) -> f64 {
    let metrics = crate::support::expect_http(address, "/metrics");
    let value = metrics.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
    value.map_or(0.0, |value| value.parse().unwrap())
}

#[track_caller]
fn expect_metric(address: std::net::SocketAddr, series: &str, expected: impl Into<f64> + Copy) {
    crate::support::eventually(|| match metric(address, series) {
        value if value == expected.into() => Ok(()),
        value => Err(format!("{series} is {value}")),
    });
}

const WORKLOAD_PASSES: &str = r#"overprint_reconciles_total{kind="Workload"}"#;
