//! The admission policies, on the API server and offline.

use std::collections::BTreeSet;

use overprint::admission::violations;
use serde_json::{Value, json};

use crate::support::{Cluster, documents, eventually, yaml};

/// Each example, with part of the message that must refuse it.
fn examples() -> Vec<(Value, Option<String>)> {
    let Value::Array(examples) = yaml(include_str!("fixtures/admission.yaml")) else { panic!("not a list") };
    let complete = |mut example: Value| {
        let mut spec = example["spec"].take();
        if spec.get("resources").is_some() && spec.get("selector").is_none() {
            spec["selector"] = json!({"app": "shop"});
        }
        let object = json!({"apiVersion": "carto.run/v1alpha1", "kind": example["kind"], "metadata": {"name": "example"}, "spec": spec});
        (object, example["refused"].as_str().map(str::to_owned))
    };
    examples.into_iter().map(complete).collect()
}

#[test]
fn the_api_server_and_lint_give_each_example_the_same_verdict_and_message() {
    let cluster = Cluster::new();
    for (object, refused) in examples() {
        let offline = violations(&object);
        // The API server takes a moment to load new policies.
        let online = eventually(|| match cluster.dry_run(&object.to_string()) {
            Ok(()) if refused.is_some() => Err(format!("accepted: {object}")),
            verdict => Ok(verdict),
        });
        match (online, refused) {
            (Ok(()), None) => assert_eq!(offline, [""; 0], "{object}"),
            (Err(online), Some(text)) => {
                assert!(online.contains(&text), "{object}: {online}");
                assert!(matches!(&offline[..], [only] if only.contains(&text)), "{object}: {offline:?}");
                assert!(online.ends_with(&offline[0]) || !online.contains("Policy"), "{online} but {offline:?}");
            }
            (online, refused) => panic!("{object}: expected {refused:?}, got {online:?}"),
        }
    }
}

#[test]
fn every_rule_has_an_example() {
    let messages: BTreeSet<_> = examples().iter().flat_map(|(object, _)| violations(object)).collect();
    let policies = documents(include_str!("../../config/admission.yaml"));
    let rules: Vec<_> =
        policies.iter().filter_map(|policy| policy["spec"]["validations"].as_array()).flatten().collect();
    assert!(!rules.is_empty());
    for rule in rules {
        // A rule's fixed message has an ellipsis wherever the real one has a name.
        let fixed = rule["message"].as_str().unwrap();
        let fits = |message: &String| fixed.split('…').all(|part| message.contains(part));
        assert!(messages.iter().any(fits), "no example for: {fixed}");
    }
}

#[test]
fn an_object_of_the_wrong_shape_is_reported_offline() {
    for spec in [json!(null), json!([]), json!({"resources": 7}), json!({"resources": [{"templateRef": "x"}]})] {
        let object = json!({"apiVersion": "carto.run/v1alpha1", "kind": "ClusterSupplyChain", "spec": spec});
        assert_ne!(violations(&object), [""; 0], "{object}");
    }
}

#[test]
fn a_stored_object_that_breaks_a_rule_can_be_applied_again_and_deleted() {
    const BROKEN: &str = "
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata: {name: broken, finalizers: [example.com/hold]}
spec: {template: {metadata: {namespace: other}}}
";
    let cluster = Cluster::new();
    let binding = "ValidatingAdmissionPolicyBinding/overprint-templates";
    cluster.patch(binding, "spec: {validationActions: [Audit]}");
    eventually(|| cluster.try_apply(BROKEN));
    cluster.patch(binding, "spec: {validationActions: [Deny]}");
    let edited = BROKEN.replace("other", "another");
    eventually(|| cluster.dry_run(&edited).err().ok_or_else(|| "the policy is not back".to_owned()));

    cluster.apply(BROKEN);
    cluster.patch("ClusterTemplate/broken", "metadata: {labels: {team: a}}");
    cluster.delete("ClusterTemplate/broken");
    cluster.patch("ClusterTemplate/broken", "metadata: {finalizers: null}");
    cluster.expect_gone("ClusterTemplate/broken");
}

#[test]
fn a_very_long_supply_chain_stays_within_the_policies_cost_limit() {
    let step = |index: usize| {
        let sources: Vec<_> = (index.saturating_sub(3)..index)
            .map(|i| json!({"name": format!("in{i}"), "resource": format!("step{i}")}))
            .collect();
        let options: Vec<_> = (0..5)
            .map(|i| json!({"name": format!("t{i}"), "selector": {"matchLabels": {"k": format!("v{i}")}}}))
            .collect();
        json!({"name": format!("step{index}"), "sources": sources, "templateRef": {"kind": "ClusterSourceTemplate", "options": options}})
    };
    let spec = json!({"selector": {"app": "shop"}, "resources": (0..150).map(step).collect::<Vec<_>>()});
    let chain = json!({"apiVersion": "carto.run/v1alpha1", "kind": "ClusterSupplyChain", "metadata": {"name": "long"}, "spec": spec});
    Cluster::new().dry_run(&chain.to_string()).unwrap();
}
