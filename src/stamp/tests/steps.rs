use super::world::*;

const CHAIN: &str = "
kind: ClusterSupplyChain
metadata: {name: chain}
spec:
  selector: {type: web}
  resources:
  - {name: fetch, templateRef: {kind: ClusterSourceTemplate, name: fetch}}
  - name: test
    sources: [{name: code, resource: fetch}]
    templateRef:
      kind: ClusterSourceTemplate
      options:
      - {name: test, selector: {matchExpressions: [{key: tested, operator: Exists}]}}
      - {passThrough: code, selector: {matchExpressions: [{key: tested, operator: DoesNotExist}]}}
  - {name: run, templateRef: {kind: ClusterTemplate, name: only}, sources: [{name: code, resource: test}]}
---
kind: ClusterSourceTemplate
metadata: {name: fetch}
spec: {urlPath: .status.url, revisionPath: .status.revision, template: {kind: Repo, metadata: {name: repo}}}
---
kind: ClusterSourceTemplate
metadata: {name: test}
spec: {urlPath: from.url, revisionPath: from.revision, template: {kind: Test, metadata: {name: test}, from: $(source)$}}
---
kind: ClusterTemplate
metadata: {name: only}
spec: {template: {kind: App, metadata: {name: app}, from: $(sources)$}}";

/// The chain, after its source has become ready.
fn running() -> World {
    let mut world = World::new(&[ONE_STEP, CHAIN]);
    world.pass();
    world.edit(0, "status", "{url: here, revision: 1}");
    world.pass();
    world
}

#[test]
fn outputs_flow_through_the_steps_and_a_pass_at_rest_changes_nothing() {
    let mut world = running();
    assert_eq!(world.stamped(1, "from"), r#"{"code":{"name":"code","revision":1,"url":"here"}}"#);
    assert_eq!(world.ready(), "True Ready");
    assert_eq!(world.condition(Some(1), "ResourceSubmitted"), "True PassThrough");
    assert_eq!(
        world.events,
        [
            "[fetch] found a new output in [repos/repo]",
            "[fetch] found healthy status in [repos/repo] changed to [True]",
            "[test] passed through a new output",
            "[run] found healthy status in [apps/app] changed to [True]",
        ]
    );
    let before = (world.status.clone(), world.events.clone());
    assert_eq!(world.pass(), NO_WRITES);
    assert_eq!((world.status, world.events), before);
}

#[test]
fn a_step_that_lacks_an_input_waits_instead_of_stamping_an_incomplete_object() {
    let mut world = World::new(&[ONE_STEP, CHAIN]);
    assert_eq!(world.pass(), ["apply Repo"]);
    assert_eq!(
        world.ready(),
        "Unknown MissingValueAtPath: waiting to read value [.status.url] from object [repos/repo] in namespace [team]"
    );
    assert_eq!(
        world.condition(Some(2), "ResourceSubmitted"),
        "Unknown WaitingForInputs: resource [run] is waiting for the output of [test]"
    );
}

#[test]
fn an_input_that_vanishes_leaves_later_objects_and_their_status_alone() {
    let mut world = running();
    world.edit(0, "status", "{}");
    assert_eq!(world.pass(), NO_WRITES);
    assert_eq!(at(&world.status, "resources[0].outputs"), "absent");
    assert_eq!(at(&world.status, "resources[2].stampedRef.name"), "app");
    assert_eq!(world.condition(Some(2), "Healthy"), "True AlwaysHealthy");
}

#[test]
fn a_step_that_does_not_read_its_input_does_not_wait_for_it() {
    let mut world = World::new(&[ONE_STEP, CHAIN]);
    world.put_template("template: {kind: App, metadata: {name: app}}");
    assert_eq!(world.pass(), ["apply Repo", "apply App"]);
}

#[test]
fn nothing_is_stamped_downstream_of_a_broken_template() {
    let mut world = running();
    world.put("{kind: ClusterSourceTemplate, metadata: {name: fetch}, spec: {urlPath: a, revisionPath: b, ytt: 7}}");
    world.put_template("template: {kind: App, metadata: {name: renamed}}");
    assert_eq!(world.pass(), NO_WRITES);
    assert_contains(world.ready(), "False TemplateStampFailure: unable to stamp object for resource [fetch]");
}

#[test]
fn a_pass_through_follows_its_input_and_replaces_the_steps_object() {
    let mut world = running();
    world.put_owner("Workload", "labels: {type: web, tested: x}", "{}");
    assert_eq!(world.pass(), ["apply Test"]);
    world.put_owner("Workload", "labels: {type: web}", "{}");
    world.edit(0, "status.url", "there");
    assert_eq!(world.pass(), ["apply App", "delete Test"]);
    assert_eq!(at(&world.status, "resources[1].outputs[0].preview"), "there\n");
    assert_eq!(at(&world.status, "resources[1].stampedRef"), "absent");
    assert_eq!(world.condition(Some(1), "Healthy"), "absent");
}

#[test]
fn a_pass_through_of_an_unknown_input_fails_the_submission() {
    let mut world = running();
    world.put(&CHAIN.replace("passThrough: code", "passThrough: other"));
    world.pass();
    assert_eq!(
        world.condition(None, "ResourcesSubmitted"),
        "False PassThrough: unable to find passthrough [other] in [code]"
    );
}

#[test]
fn status_follows_the_blueprints_order() {
    let mut world = running();
    let first = "  resources:\n  - {name: new, templateRef: {kind: ClusterSourceTemplate, name: fetch}}";
    world.put(&CHAIN.replace("  resources:", first));
    world.pass();
    assert_eq!(at(&world.status, "resources[0].name"), "new");
}

#[test]
fn a_condition_has_its_generation_and_keeps_its_time_while_its_status_holds() {
    let mut world = World::with_template("template: {kind: $(first)$}");
    world.pass();
    let before = at(&world.status, "conditions[-1].lastTransitionTime");
    world.events.push("time passes".into());
    world.put_template("template: {kind: $(second)$}");
    world.pass();
    assert_contains(world.ready(), "second");
    assert_eq!(at(&world.status, "conditions[-1].lastTransitionTime"), before);
    assert_eq!(at(&world.status, "conditions[-1].observedGeneration"), "1");
}

#[test]
fn a_secrets_values_appear_nowhere_in_the_status() {
    let mut world = World::new(&[&ONE_STEP.replace("ClusterTemplate", "ClusterConfigTemplate")]);
    let template = "
        kind: ClusterConfigTemplate
        metadata: {name: only}
        spec:
          configPath: .stringData
          healthRule: {multiMatch: {healthy: {matchFields: [{key: stringData.key, operator: Exists}]}, unhealthy: {}}}
          template: {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {key: \"hunter2\\n<1>\"}}";
    world.put(template);
    world.store.lock().refuses = Some("apply");
    world.pass();
    assert_contains(world.ready(), r#"refused {"key":"<hidden>"}"#);
    assert!(world.forbidden && !world.retry);

    world.store.lock().refuses = None;
    world.pass();
    assert_eq!(at(&world.status, "resources[0].outputs[0].preview"), "<hidden>\n");
    assert!(!crate::stamp::to_json(&world.status).contains("hunter2"), "{:?}", world.status);
}
