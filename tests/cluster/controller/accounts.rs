//! Owners get their own account's rights, however the controller authenticates.

use std::fs;

use serde_json::{Value, json};

use super::{one_step, settings, workload};
use crate::support::{Cluster, Controller, free_address, yaml};

const OPERATOR: &str = "
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: User, name: operator}]
";

/// A Workload whose account may do nothing.
fn powerless_owner(cluster: &Cluster) {
    cluster.delete("RoleBinding/default");
    one_step(cluster, "web", &settings("web"));
    cluster.apply(&workload("shop", "web", "1"));
}

/// Starts a controller with the administrator's kubeconfig, changed.
fn controller_with_kubeconfig(cluster: &Cluster, change: impl FnOnce(&mut Value)) -> Controller<'_> {
    let mut kubeconfig = yaml(&fs::read_to_string(cluster.dir().join("kubeconfig")).unwrap());
    change(&mut kubeconfig);
    let path = cluster.dir().join("changed.kubeconfig");
    fs::write(&path, kubeconfig.to_string()).unwrap();
    cluster.controller_with(&["--kubeconfig", path.to_str().unwrap()])
}

#[track_caller]
fn expect_refusal(cluster: &Cluster, reason: &str, text: &str) {
    let ready = cluster.expect_condition("Workload/shop", &format!("{{type: Ready, reason: {reason}}}"));
    assert!(ready["message"].as_str().unwrap().contains(&cluster.expand(text)), "{ready}");
    assert_eq!(cluster.try_get("ConfigMap/shop"), None);
}

#[test]
fn an_exec_plugin_and_impersonation_lend_an_owner_nothing() {
    let cluster = Cluster::new();
    cluster.apply(OPERATOR);
    powerless_owner(&cluster);
    let _controller = controller_with_kubeconfig(&cluster, |kubeconfig| {
        let user = &mut kubeconfig["users"][0]["user"];
        let version = "client.authentication.k8s.io/v1";
        let credential = json!({"apiVersion": version, "kind": "ExecCredential", "status": {"token": user["token"]}});
        let exec = json!({"apiVersion": version, "command": "echo", "args": [credential.to_string()]});
        *user = json!({"exec": exec, "as": "operator"});
    });
    expect_refusal(&cluster, "TemplateRejectedByAPIServer", "system:serviceaccount:$NS:default");
}

#[test]
fn behind_a_proxy_that_authenticates_by_itself_nothing_is_stamped() {
    let cluster = Cluster::new();
    cluster.apply(OPERATOR);
    powerless_owner(&cluster);
    let address = free_address();
    let mut proxy = cluster.command("kubectl");
    proxy.args(["proxy", "--port", &address.port().to_string()]);
    let proxy = cluster.spawn_controller(proxy.env("KUBECONFIG", cluster.certificate_kubeconfig("operator")));
    proxy.expect_log("Starting to serve");

    let _controller = controller_with_kubeconfig(&cluster, |kubeconfig| {
        kubeconfig["clusters"][0]["cluster"] = json!({"server": format!("http://{address}")});
        kubeconfig["users"][0]["user"] = json!({});
    });
    expect_refusal(&cluster, "ServiceAccountTokenError", "to come from \"operator\"");
}

#[test]
fn a_token_that_cannot_be_had_is_reported_and_asked_for_again() {
    let cluster = Cluster::new();
    cluster.apply(&OPERATOR.replace("name: cluster-admin", "name: tokenless"));
    let role = |verbs: &str| {
        format!(
            "
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{name: tokenless}}
rules:
- {{apiGroups: ['*'], resources: ['*'], verbs: [get, list, watch, patch]}}
- {{apiGroups: [''], resources: [serviceaccounts/token], verbs: [{verbs}]}}"
        )
    };
    cluster.apply(&role("get"));
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&workload("shop", "web", "1"));
    let _controller = cluster.controller_with_certificate("operator");
    expect_refusal(&cluster, "ServiceAccountTokenError", "fetch token: ");

    cluster.apply(&role("create"));
    cluster.expect_ready("Workload/shop");
}
