//! Renderings that Cartographer could submit and a plain server-side apply cannot.

use kube::api::PostParams;
use serde_json::{Value, json};

use super::{one_step, start_afresh, workload, writes};
use crate::support::{Cluster, assert_matches, eventually, owner_reference, yaml};

pub const GADGETS: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.apply.example.com}
spec:
  group: apply.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          spec:
            type: object
            properties:
              text: {type: string}
              options: {type: object, additionalProperties: {type: string}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
              steps:
                type: array
                items: {type: object, properties: {run: {type: string}, retries: {type: integer, default: 3}}}
              env:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: {type: object, required: [name], properties: {name: {type: string}, value: {type: string}}}
";

pub const GADGET: &str = "template:
  {apiVersion: apply.example.com/v1, kind: Gadget, metadata: {name: $(workload.metadata.name)$}, spec: $(params.value)$, status: {a: b}}";

pub const DEPLOYMENT: &str = "
template:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: $(workload.metadata.name)$, creationTimestamp: null}
  spec:
    selector: {matchLabels: {app: shop}}
    template:
      metadata: {labels: {app: shop}}
      spec:
        hostNetwork: false
        volumes: []
        containers:
        - {name: app, image: app, env: $(params.value)$, ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}}";

fn repeated_env() -> Value {
    yaml("[{name: A, value: first}, {name: B, value: b}, {name: A, value: last}]")
}

#[test]
fn nulls_and_unknown_fields_are_dropped_as_a_create_would_drop_them() {
    let cluster = Cluster::new();
    cluster.apply(GADGETS);
    one_step(&cluster, "web", GADGET);
    cluster.apply(&workload("shop", "web", yaml("{text: a, txet: b, steps: [{run: x, rnu: y}]}")));
    let _controller = cluster.controller();
    cluster.expect("Gadget/shop", "spec: {text: a, txet: null, steps: [{run: x, rnu: null}]}");
    eventually(|| {
        let warning = cluster.list("Event").into_iter().find(|event| event["reason"] == "UnknownFieldsDropped");
        let warning = warning.ok_or("no warning")?;
        assert!(warning["message"].as_str().unwrap().ends_with(".spec.steps[].rnu, .spec.txet"), "{warning}");
        Ok(())
    });

    let with_nulls = "template: {apiVersion: apply.example.com/v1, kind: Gadget, metadata: {name: shop},
  spec: {text: b, env: $(workload.spec.build.env)$, free: {kept: $(workload.spec.image)$}}}";
    one_step(&cluster, "web", with_nulls);
    let gadget = cluster.expect("Gadget/shop", "spec: {text: b}");
    assert_eq!(gadget["spec"], json!({"text": "b", "free": {"kept": null}}));
}

#[test]
fn of_repeated_variables_the_last_counts() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", DEPLOYMENT);
    cluster.apply(&workload("shop", "web", repeated_env()));
    let _controller = cluster.controller();
    cluster.expect(
        "Deployment/shop",
        "spec: {template: {spec: {containers: [{env: [{name: A, value: last}, {name: B}]}]}}}",
    );
}

#[test]
fn cartographers_deployment_keeps_its_repeated_variables_until_its_rendering_changes() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", &DEPLOYMENT.replace("0.5", "500m"));
    cluster.apply(&workload("shop", "web", repeated_env()));
    let mut inherited = yaml(DEPLOYMENT)["template"].take();
    inherited["spec"]["template"]["spec"]["containers"][0]["env"] = repeated_env();
    inherited["metadata"] = yaml(&cluster.expand(
        "{name: shop, labels: {carto.run/workload-name: shop, carto.run/workload-namespace: $NS,
          carto.run/supply-chain-name: web, carto.run/resource-name: step, carto.run/template-kind: ClusterTemplate,
          carto.run/cluster-template-name: web, carto.run/template-lifecycle: mutable}}",
    ));
    inherited["metadata"]["ownerReferences"] = json!([owner_reference(&cluster.get("Workload/shop"))]);
    let as_cartographer = PostParams { field_manager: Some("cartographer".into()), dry_run: false };
    let deployments = cluster.locate("Deployment/shop").0;
    cluster.block_on(deployments.create(&as_cartographer, &serde_json::from_value(inherited).unwrap())).unwrap();

    let controller = cluster.controller();
    cluster.expect_ready("Workload/shop");
    drop(controller);
    let _controller = cluster.controller();
    cluster.apply(&workload("other", "web", json!([])));
    cluster.expect_ready("Workload/other");
    cluster.settle();
    assert_matches(&cluster.get("Deployment/shop"), "metadata: {generation: 1, annotations: null}");

    cluster.apply(&workload("shop", "web", yaml("[{name: A, value: only}]")));
    cluster.expect("Deployment/shop", "spec: {template: {spec: {containers: [{env: [{value: only}]}]}}}");
    cluster.expect("Workload/shop", "status: {adopted: null}");
}

#[test]
fn a_map_or_list_that_is_rendered_empty_becomes_empty_and_not_null() {
    let cluster = Cluster::new();
    cluster.apply(GADGETS);
    one_step(&cluster, "web", GADGET);
    cluster.apply(&workload("shop", "web", yaml("{options: {a: b}, free: {inner: {a: b}}, env: [{name: A}]}")));
    let _controller = cluster.controller();
    cluster.expect("Gadget/shop", "spec: {options: {a: b}}");

    let emptied = yaml("{options: {}, free: {inner: {}}, env: []}");
    cluster.apply(&workload("shop", "web", emptied.clone()));
    cluster.expect_ready("Workload/shop");
    assert_eq!(cluster.get("Gadget/shop")["spec"], emptied);
}

#[test]
fn text_that_yaml_would_refuse_or_fold_arrives_unchanged() {
    const TEXT: &str = "a\u{7f}b\u{85} c\u{2028} d\u{feff}\u{ffff}\u{1f600}/<\t";
    let cluster = Cluster::new();
    one_step(&cluster, "web", &super::settings("none"));
    let owner = serde_json::from_str(&cluster.expand(&workload("shop", "web", TEXT))).unwrap();
    cluster.block_on(cluster.locate("Workload/shop").0.create(&PostParams::default(), &owner)).unwrap();
    let _controller = cluster.controller();
    assert_eq!(cluster.expect("ConfigMap/shop", "{}")["data"]["value"], TEXT);
}

#[test]
fn an_object_with_no_controller_is_taken_and_one_with_a_controller_only_when_that_lets_go() {
    let cluster = Cluster::new();
    one_step(
        &cluster,
        "web",
        "template: {apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {by: $(workload.metadata.name)$}}",
    );
    cluster.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {earlier: kept}}");
    cluster.apply(&workload("first", "web", ""));
    let _controller = cluster.controller();
    cluster.expect("ConfigMap/shared", "data: {by: first, earlier: kept}");
    start_afresh(&cluster);

    cluster.apply(&workload("second", "web", ""));
    let refusal = cluster.expect_condition("Workload/second", "{type: Ready, reason: TemplateRejectedByAPIServer}");
    assert!(refusal["message"].as_str().unwrap().contains("controlled by Workload [first]"), "{refusal}");
    assert_eq!(writes(&cluster), ["patch workloads/status second"]);

    cluster.delete("Workload/first");
    cluster.expect("ConfigMap/shared", "data: {by: second}");
}

#[test]
fn of_many_owners_that_race_for_one_name_one_gets_it() {
    let cluster = Cluster::new();
    one_step(&cluster, "web", "template: {apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}");
    let names: Vec<_> = (0..8).map(|number| format!("racer-{number}")).collect();
    names.iter().for_each(|name| cluster.apply(&workload(name, "web", "")));
    let _controller = cluster.controller();

    let ready = |name| cluster.expect_condition(&format!("Workload/{name}"), "type: Ready")["status"] == "True";
    assert_eq!(names.iter().filter(|name| ready(*name)).count(), 1);
    assert_eq!(cluster.versions_written("configmaps").len(), 1);
}

#[test]
fn a_cluster_scoped_object_is_stamped_and_repaired() {
    let cluster = Cluster::new();
    cluster.apply(
        "
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: stamps-priorities}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: default, namespace: $NS}]",
    );
    let class = "template: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: $NS}, value: 1, description: ours}";
    one_step(&cluster, "web", class);
    cluster.apply(&workload("shop", "web", ""));
    let _controller = cluster.controller();
    cluster.expect_ready("Workload/shop");

    cluster.patch("PriorityClass/$NS", "description: drifted");
    cluster.expect("PriorityClass/$NS", "description: ours");
    cluster.patch("ClusterSupplyChain/web", "spec: {resources: []}");
    cluster.expect_gone("PriorityClass/$NS");
}
