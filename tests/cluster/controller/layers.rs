//! Nothing is stamped without all of its layers.

use super::{chain, one_step, overlay, settings, start_afresh, template, workload, writes};
use crate::support::Cluster;

#[test]
fn across_restarts_an_object_is_never_stamped_without_its_overlay() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&overlay("web", "'red'"));
    for round in ["1", "2", "3", "4"] {
        // Each new process finds work waiting, so it would stamp at once if it did not wait for its watches.
        cluster.apply(&workload("shop", "web", round));
        let _controller = cluster.controller();
        cluster.expect("ConfigMap/shop", &format!("data: {{value: '{round}'}}"));
    }

    let versions = cluster.versions_written("configmaps");
    assert!(versions.len() >= 3, "{versions:?}");
    assert!(versions.iter().all(|version| version["data"]["team"] == "red"), "{versions:#?}");
}

#[test]
fn a_selector_added_to_a_template_is_listed_before_the_template_is_used() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("first"));
    cluster.apply(&overlay("first", "'red'"));
    cluster.apply(&overlay("second", "'blue'"));
    cluster.apply(&workload("shop", "web", "1"));
    let _controller = cluster.controller();
    cluster.expect("ConfigMap/shop", "data: {team: red}");
    start_afresh(&cluster);

    one_step(&cluster, "web", &settings("second"));
    cluster.expect("ConfigMap/shop", "data: {team: blue}");
    cluster.settle();
    assert_eq!(cluster.versions_written("configmaps").len(), 1);
}

#[test]
fn a_broken_layer_holds_its_step_and_those_that_depend_on_it() {
    let cluster = Cluster::new();
    cluster.apply(&template("ClusterConfigTemplate", "settings", &format!("configPath: .data{}", settings("web"))));
    let tolerant = r#"ytt: |
  #@ load("@ytt:data", "data")
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: copy}
  data: #@ getattr(data.values, "config", {})"#;
    cluster.apply(&template("ClusterTemplate", "copy", tolerant));
    cluster.apply(&chain(
        "web",
        "- {name: settings, templateRef: {kind: ClusterConfigTemplate, name: settings}}
- {name: copy, templateRef: {kind: ClusterTemplate, name: copy}, configs: [{name: config, resource: settings}]}",
    ));
    cluster.apply(&overlay("web", "'red'"));
    cluster.apply(&workload("shop", "web", "1"));
    let _controller = cluster.controller();
    cluster.expect("ConfigMap/copy", "data: {team: red}");
    start_afresh(&cluster);

    cluster.apply(&overlay("web", "'unclosed"));
    cluster.expect_condition("Workload/shop", "{type: Ready, reason: TemplateStampFailure}");
    assert_eq!(writes(&cluster), ["patch clusterconfigtemplates/status settings", "patch workloads/status shop"]);

    cluster.apply(&overlay("web", "'blue'"));
    cluster.expect("ConfigMap/copy", "data: {team: blue}");
}

#[test]
fn layers_that_may_not_be_listed_stamp_nothing_until_they_may() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &settings("web"));
    cluster.apply(&overlay("web", "'red'"));
    cluster.apply(&workload("shop", "web", "1"));
    let _controller = cluster.controller_without_rights_to_config_maps();

    let refusal = cluster.expect_condition("Workload/shop", "{type: Ready, reason: TemplateStampFailure}");
    assert!(refusal["message"].as_str().unwrap().contains("forbidden"), "{refusal}");
    cluster.expect_condition("ClusterTemplate/web", "{type: Ready, status: 'False'}");
    assert_eq!(cluster.try_get("ConfigMap/shop"), None);

    // The stamped ConfigMaps still cannot be watched, so the account reads them, and drift is found by polling.
    cluster.kubectl(&["create", "rolebinding", "layers", "--clusterrole=cluster-admin", "--user=narrow"]);
    cluster.expect("ConfigMap/shop", "data: {team: red}");
    cluster.patch("ConfigMap/shop", "data: {team: drifted}");
    cluster.expect("ConfigMap/shop", "data: {team: red}");
}

impl Cluster {
    fn controller_without_rights_to_config_maps(&self) -> crate::support::Controller<'_> {
        self.apply(
            "
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: narrow}
rules:
- {apiGroups: [carto.run], resources: ['*'], verbs: ['*']}
- {apiGroups: [''], resources: [serviceaccounts, serviceaccounts/token, events], verbs: ['*']}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: narrow}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: narrow}
subjects: [{kind: User, name: narrow}]",
        );
        self.controller_with_certificate("narrow")
    }
}
