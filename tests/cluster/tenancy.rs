//! An owner gets nothing created, read or deleted that its service account could not.

use serde_json::{Value, json};

use crate::support::{CONTROLLER_USER, Cluster, Pipeline, owner_reference, stand_in_crd};

/// Stamps the Secret that the Workload names, and shows its data in the Workload's status.
const SECRET_CHAIN: &str = "
apiVersion: v1
kind: ServiceAccount
metadata: {name: powerless}
---
apiVersion: carto.run/v1alpha1
kind: ClusterConfigTemplate
metadata: {name: secret}
spec:
  configPath: .data
  template: {apiVersion: v1, kind: Secret, metadata: {name: $(workload.metadata.name)$}}
---
apiVersion: carto.run/v1alpha1
kind: ClusterSupplyChain
metadata: {name: secret}
spec:
  selector: {chain: secret}
  resources: [{name: secret, templateRef: {kind: ClusterConfigTemplate, name: secret}}]
";

/// Valid base64, so that it reads the same in a Secret and in a leak.
const PASSWORD: &str = "hunter22";
const REFUSED: &str = "{type: Ready, status: 'False', reason: TemplateRejectedByAPIServer}";

fn workload(name: &str, account: &str) -> String {
    format!(
        "
apiVersion: carto.run/v1alpha1
kind: Workload
metadata: {{name: {name}, labels: {{chain: secret}}}}
spec: {{serviceAccountName: {account}}}
"
    )
}

/// A Secret with the labels that the chain would give to one stamped for the Workload `shop`.
fn lookalike(namespace: &str, name: &str) -> String {
    format!(
        "
apiVersion: v1
kind: Secret
metadata:
  name: {name}
  namespace: {namespace}
  labels:
    carto.run/workload-name: shop
    carto.run/workload-namespace: $NS
    carto.run/supply-chain-name: secret
    carto.run/resource-name: secret
    carto.run/template-kind: ClusterConfigTemplate
    carto.run/cluster-template-name: secret
    carto.run/template-lifecycle: mutable
data: {{password: {PASSWORD}}}
"
    )
}

fn controlled_by(owner: &Value) -> String {
    json!({"metadata": {"ownerReferences": [owner_reference(owner)]}}).to_string()
}

#[track_caller]
fn assert_not_leaked(cluster: &Cluster, owner: &str) {
    cluster.settle();
    let visible = json!([cluster.get(owner), cluster.list("Event")]).to_string();
    assert!(!visible.contains(PASSWORD), "{visible}");
}

#[test]
fn an_all_powerful_controller_with_a_client_certificate_lends_nothing_to_an_owner() {
    let cluster = Cluster::new();
    cluster.apply(
        "
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: User, name: operator}]
",
    );
    cluster.apply(SECRET_CHAIN);
    cluster.apply(&workload("shop", "powerless"));
    cluster.apply(&workload("bank", "default"));
    let _controller = cluster.controller_with_certificate("operator");

    cluster.expect_condition("Workload/shop", REFUSED);
    cluster.expect("Secret/bank", "{}");
    cluster.settle();
    assert_eq!(cluster.try_get("Secret/shop"), None);
    for write in cluster.writes().iter().filter(|write| write.resource == "secrets") {
        assert!(write.user.starts_with(&cluster.expand("system:serviceaccount:$NS:")), "{write:?}");
    }
}

#[test]
fn the_controllers_own_account_writes_only_status_and_events() {
    let cluster = Cluster::new();
    let pipeline = Pipeline::new(&cluster, &["shop"]);
    let _controller = cluster.controller();
    pipeline.expect_converged();
    cluster.patch("ClusterSupplyChain/pipeline", "spec: {resources: []}");
    cluster.expect_gone("ConfigMap/shop");
    cluster.expect_count("Build", 0);

    for write in cluster.writes().iter().filter(|write| write.user == CONTROLLER_USER) {
        assert!(write.resource == "events" || write.resource.ends_with("/status"), "{write:?}");
    }
}

#[test]
fn an_object_dressed_as_the_owners_is_not_read_for_an_account_that_may_not_read_it() {
    let cluster = Cluster::new();
    cluster.apply(SECRET_CHAIN);
    cluster.apply(&workload("shop", "powerless"));
    cluster.apply(&lookalike("$NS", "shop"));
    cluster.patch("Secret/shop", &controlled_by(&cluster.get("Workload/shop")));
    // With a second owner, Secrets are being watched.
    cluster.apply(&workload("bank", "default"));
    let _controller = cluster.controller();

    cluster.expect("Secret/bank", "{}");
    cluster.expect_condition("Workload/shop", REFUSED);
    assert_not_leaked(&cluster, "Workload/shop");
}

#[test]
fn a_stamped_object_is_not_read_for_an_account_that_took_the_place_of_its_makers() {
    let cluster = Cluster::new();
    cluster.apply(SECRET_CHAIN);
    cluster.apply(&workload("shop", "default"));
    let _controller = cluster.controller();
    cluster.expect("Secret/shop", "{}");

    cluster.apply(&workload("shop", "powerless"));
    cluster.expect_condition("Workload/shop", "{type: Ready}");
    cluster.patch("Secret/shop", &format!("data: {{password: {PASSWORD}}}"));
    cluster.expect_condition("Workload/shop", REFUSED);
    assert_not_leaked(&cluster, "Workload/shop");
}

#[test]
fn a_runnable_selects_only_what_its_account_may_list() {
    let cluster = Cluster::new();
    cluster.apply(&lookalike("$NS", "credentials"));
    cluster.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: writer}}");
    cluster.apply(&stand_in_crd("example.com/v1", "Trial", "trials"));
    cluster.apply(
        "
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: writer}
rules: [{apiGroups: [example.com], resources: [trials], verbs: ['*']}]
",
    );
    cluster.kubectl(&["create", "rolebinding", "writer", "--role=writer", "--serviceaccount=$NS:writer"]);
    cluster.apply(
        "
apiVersion: carto.run/v1alpha1
kind: ClusterRunTemplate
metadata: {name: copy}
spec:
  template: {apiVersion: example.com/v1, kind: Trial, metadata: {generateName: copy-}, spec: $(selected.data)$}
",
    );
    let runnable = |account: &str| {
        format!(
            "
apiVersion: carto.run/v1alpha1
kind: Runnable
metadata: {{name: {account}}}
spec:
  serviceAccountName: {account}
  runTemplateRef: {{name: copy}}
  selector: {{resource: {{apiVersion: v1, kind: Secret}}, matchingLabels: {{carto.run/workload-name: shop}}}}
"
        )
    };
    let _controller = cluster.controller();
    // An account that may list them goes first, so that whatever the controller caches is there to be misused.
    cluster.apply(&runnable("default"));
    assert_eq!(cluster.expect_count("Trial", 1)[0]["spec"]["password"], PASSWORD);

    cluster.apply(&runnable("writer"));
    let refusal = cluster.expect_condition("Runnable/writer", "{type: Ready, reason: TemplateStampFailure}");
    assert!(refusal["message"].as_str().unwrap().contains("forbidden"), "{refusal}");
    assert_not_leaked(&cluster, "Runnable/writer");
    assert_eq!(cluster.list("Trial").len(), 1);
}

#[test]
fn a_status_that_names_the_objects_of_others_gets_none_of_them_deleted() {
    let cluster = Cluster::new();
    cluster.add_namespace("$NS-other");
    cluster.apply(SECRET_CHAIN);
    cluster.apply(&workload("shop", "default"));
    cluster.apply("{apiVersion: carto.run/v1alpha1, kind: Workload, metadata: {name: bank}, spec: {}}");
    let victims = [("$NS", "unowned"), ("$NS", "the-banks"), ("$NS-other", "elsewhere")];
    for (namespace, name) in victims {
        cluster.apply(&lookalike(namespace, name));
    }
    cluster.patch("Secret/the-banks", &controlled_by(&cluster.get("Workload/bank")));
    let forged = victims.map(|(namespace, name)| {
        let reference = json!({"apiVersion": "v1", "kind": "Secret", "namespace": namespace, "name": name});
        json!({"name": name, "stampedRef": reference, "additionalRefs": [reference]})
    });
    cluster.set_status("Workload/shop", &json!({"resources": forged}).to_string());
    let _controller = cluster.controller();

    cluster.expect("Workload/shop", "status: {resources: [{name: secret}]}");
    assert_not_leaked(&cluster, "Workload/shop");
    for (namespace, name) in victims {
        cluster.get(&format!("Secret/{namespace}/{name}"));
    }
    assert!(cluster.writes().iter().all(|write| write.verb != "delete"), "{:#?}", cluster.writes());
}

#[test]
fn an_object_that_another_owner_controls_is_not_taken_over() {
    let cluster = Cluster::new();
    cluster.apply(SECRET_CHAIN);
    cluster.apply("{apiVersion: carto.run/v1alpha1, kind: Workload, metadata: {name: bank}, spec: {}}");
    cluster.apply(&lookalike("$NS", "shop"));
    cluster.patch("Secret/shop", &controlled_by(&cluster.get("Workload/bank")));
    let before = cluster.get("Secret/shop");
    cluster.apply(&workload("shop", "default"));
    let _controller = cluster.controller();

    cluster.expect_condition("Workload/shop", "{type: Ready, status: 'False'}");
    assert_not_leaked(&cluster, "Workload/shop");
    assert_eq!(cluster.get("Secret/shop"), before);
}

#[test]
fn a_config_map_outside_the_selected_namespace_changes_nothing() {
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &["shop"]);
    cluster.apply(&Pipeline::overlay("early", "$NS", "intruder", "early"));
    let _controller = cluster.controller();
    pipeline.expect_converged();

    cluster.apply(&Pipeline::overlay("late", "$NS", "intruder", "late"));
    pipeline.edit_overlay();
    pipeline.expect_unharmed();
    for settings in cluster.versions_written("configmaps") {
        assert_eq!(settings["data"]["intruder"], Value::Null);
    }
}
