use super::world::*;

/// The Healthy condition of an object with this status.
fn health(rule: &str, status: &str) -> String {
    let mut world =
        World::with_template(&format!("{{healthRule: {rule}, template: {{kind: Thing, metadata: {{name: a}}}}}}"));
    world.pass();
    world.edit(0, "status", status);
    world.pass();
    world.condition(Some(0), "Healthy")
}

#[test]
fn a_single_condition_gives_its_status_and_message() {
    let rule = "{singleConditionType: Ready}";
    assert_eq!(health(rule, "conditions: [{type: Ready, status: 'False', message: no}]"), "False ReadyCondition: no");
    assert_eq!(health(rule, "conditions: [{type: Ready, status: Maybe}]"), "Unknown ReadyCondition");
    assert_contains(health(rule, "conditions: text"), "Unknown ReadyCondition: condition with type [Ready] not found");
}

#[test]
fn a_condition_type_with_a_prefix_gives_a_valid_reason() {
    assert_contains(health("{singleConditionType: example.com/is-up}", "{}"), "Unknown isupCondition");
}

#[test]
fn any_unhealthy_term_outweighs_all_healthy_ones() {
    let rule = "{multiMatch: {
        healthy: {matchConditions: [{type: Up, status: 'True'}], matchFields: [{key: status.count, operator: In, values: ['2']}]},
        unhealthy: {matchFields: [{key: status.error, operator: Exists, messagePath: status.why}]}}}";
    let up = "conditions: [{type: Up, status: 'True', message: fine}]";
    assert_eq!(
        health(rule, &format!("{{{up}, count: 2}}")),
        "True MatchedCondition: condition status: True, message: fine"
    );
    assert_eq!(health(rule, &format!("{{{up}, count: 1}}")), "Unknown NoMatchesFulfilled");
    assert_eq!(
        health(rule, &format!("{{{up}, count: 2, error: 7, why: full}}")),
        "False MatchedField: field value: 7, message: full"
    );
    assert_contains(health(rule, "error: x"), "message: unknown, error retrieving message path [status.why]");
}

#[test]
fn an_empty_rule_counts_as_none() {
    assert_eq!(health("{}", "{}"), "True AlwaysHealthy");
    assert_eq!(health("{multiMatch: {healthy: {}, unhealthy: {}}}", "{}"), "Unknown NoMatchesFulfilled");
}

/// A delivery whose last step has this gate, and an object with this status.
fn gated(gate: &str, status: &str) -> World {
    let mut world = World::new(&["
kind: ClusterDelivery
metadata: {name: rollout}
spec:
  selector: {type: web}
  resources:
  - {name: fetch, templateRef: {kind: ClusterSourceTemplate, name: fetch}}
  - {name: deploy, templateRef: {kind: ClusterDeploymentTemplate, name: deploy}, deployment: {resource: fetch}}
---
kind: ClusterSourceTemplate
metadata: {name: fetch}
spec: {urlPath: url, revisionPath: url, template: {kind: Repo, metadata: {name: a}, url: here}}"]);
    let template = "template: {kind: App, metadata: {name: a}, spec: {from: $(deployment.url)$}}";
    world
        .put(&format!("{{kind: ClusterDeploymentTemplate, metadata: {{name: deploy}}, spec: {{{gate}, {template}}}}}"));
    world.put_owner("Deliverable", "labels: {type: web}", "{}");
    world.pass();
    world.edit(1, "status", status);
    world.pass();
    world
}

#[test]
fn observed_matches_compares_values_of_any_type() {
    let gate = "observedMatches: [{input: spec, output: status}]";
    assert_eq!(at(&gated(gate, "from: here").status, "resources[1].outputs[0].preview"), "here\n");
    assert_eq!(
        gated(gate, "from: 1").condition(Some(1), "ResourceSubmitted"),
        r#"Unknown ConditionNotMet: resource [deploy] condition not met: input [spec] and output [status] do not match: {"from":"here"} != {"from":1}"#
    );
}

#[test]
fn observed_completion_waits_for_the_current_generation() {
    let gate =
        "observedCompletion: {succeeded: {key: status.done, value: 'true'}, failed: {key: status.code, value: '1'}}";
    for (status, expected) in [
        ("done: true", "False TemplateStampFailure: resource [deploy] cannot satisfy observedCompletion"),
        ("{observedGeneration: 0, done: true}", "does not equal metadata.generation: 0 != 1"),
        ("{observedGeneration: 1, code: 1}", "False FailedConditionMet"),
        ("{observedGeneration: 1}", "failed to evaluate succeededCondition.Key [status.done]"),
        ("{observedGeneration: 1, done: 5}", "deployment success condition [status.done] was: 5, expected: true"),
        ("{observedGeneration: 1, done: true}", "True Ready"),
    ] {
        assert_contains(gated(gate, status).ready(), expected);
    }
}

#[test]
fn messages_about_a_delivery_call_it_one() {
    let mut world = gated("observedMatches: []", "{}");
    world.put("{kind: ClusterDeploymentTemplate, metadata: {name: deploy}, spec: {template: {kind: $(none)$}}}");
    world.pass();
    assert_contains(world.ready(), "in delivery [rollout]");
}
