//! Probes, metrics and logs.

use serde_json::Value;

use super::{expect_metric, metric, one_step, settings, workload};
use crate::support::{Cluster, expect_http, free_address};

#[test]
fn metrics_count_owners_by_readiness_and_errors_by_reason_and_name_no_object() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&workload("shop", "web", "1"));
    cluster.apply(&workload("stray", "no-such-chain", "1"));
    let (health, metrics) = (free_address(), free_address());
    let _controller =
        cluster.controller_with(&[&format!("--health-addr={health}"), &format!("--metrics-addr={metrics}")]);
    expect_http(health, "/healthz");
    expect_http(health, "/readyz");

    expect_metric(metrics, r#"overprint_owners{kind="Workload",ready="True"}"#, 1);
    expect_metric(metrics, r#"overprint_owners{kind="Workload",ready="False"}"#, 1);
    assert!(metric(metrics, r#"overprint_reconcile_errors_total{kind="Workload",reason="SupplyChainNotFound"}"#) > 0.0);
    assert!(metric(metrics, "overprint_render_seconds_count") > 0.0);
    let text = expect_http(metrics, "/metrics");
    assert!(text.contains(r#"overprint_queue_depth{lane="bulk"}"#), "{text}");
    assert!(!text.contains("shop") && !text.contains(&cluster.namespace), "{text}");

    cluster.delete("Workload/stray");
    expect_metric(metrics, r#"overprint_owners{kind="Workload",ready="False"}"#, 0);
}

#[test]
fn with_no_flags_it_opens_no_port_and_logs_json_without_secrets() {
    let cluster = Cluster::new();
    let secret = "template: {apiVersion: v1, kind: Secret, metadata: {name: shop}, stringData: {a: $(params.value)$}}";
    one_step(&cluster, "web", secret);
    cluster.apply(&workload("shop", "web", "hunter2"));
    let controller = cluster.controller();
    let created: Value = serde_json::from_str(&controller.expect_log("Created object [secrets/shop]")).unwrap();
    assert_eq!(
        (&created["level"], &created["span"]["object"]),
        (&"INFO".into(), &cluster.expand("Workload/$NS/shop").into())
    );

    cluster.expect_ready("Workload/shop");
    let log = controller.log();
    assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{log}");
    assert!(["listening", "hunter2", "aHVudGVyMg", "Bearer"].iter().all(|text| !log.contains(text)), "{log}");
}

#[test]
fn an_address_that_is_in_use_is_an_error_that_names_it() {
    let cluster = Cluster::new();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let output = cluster.overprint(&["controller", &format!("--metrics-addr={address}")]).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("cannot listen on {address}")));
}
