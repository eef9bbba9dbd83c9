use super::world::*;

const TEMPLATE: &str = "
kind: ClusterRunTemplate
metadata: {name: test}
spec:
  outputs: {commit: .spec.commit}
  template:
    apiVersion: example.com/v1
    kind: Test
    metadata: {generateName: test-}
    spec: {commit: $(runnable.spec.inputs.source.commit)$, with: $(selected)$}";

fn run(world: &mut World, commit: &str, more: &str) -> Vec<String> {
    let spec = format!("{{runTemplateRef: {{name: test}}, inputs: {{source: {{commit: {commit}}}}}, {more}}}");
    world.put_owner("Runnable", "", &spec);
    world.pass()
}

#[test]
fn a_runnable_reports_its_current_run_and_the_outputs_of_its_last_success() {
    let mut world = World::new(&[TEMPLATE]);
    assert_eq!(run(&mut world, "a", ""), ["create Test"]);
    assert_eq!(world.condition(None, "StampedObjectCondition"), "Unknown Unknown");
    world.finish_run("True");
    assert_eq!(world.pass(), NO_WRITES);
    assert_eq!(world.ready(), "True Ready");
    assert_contains(world.events.join("\n"), "Runnable [shop] found a new output in [tests/test-");

    run(&mut world, "b", "");
    world.finish_run("False");
    world.pass();
    assert_eq!(world.ready(), "False SucceededCondition");
    assert_eq!(at(&world.status, "outputs.commit"), "a");
}

#[test]
fn a_passing_error_keeps_the_outputs() {
    let mut world = World::new(&[TEMPLATE]);
    run(&mut world, "a", "");
    world.finish_run("True");
    world.pass();
    run(&mut world, "a", "serviceAccountName: missing");
    assert_contains(world.ready(), "False ServiceAccountError");
    assert_eq!(world.condition(None, "StampedObjectCondition"), "absent");
    assert_eq!((at(&world.status, "outputs.commit").as_str(), world.retry), ("a", true));
}

#[test]
fn an_unreadable_output_is_reported() {
    let mut world = World::new(&[&TEMPLATE.replace(".spec.commit}", ".status.none}")]);
    run(&mut world, "a", "");
    world.finish_run("True");
    world.pass();
    assert_contains(world.ready(), "False OutputPathNotSatisfied: waiting to read value from resource [tests/test-");
}

#[test]
fn the_selector_must_match_exactly_one_object() {
    let selector = "selector: {resource: {apiVersion: v1, kind: Pipeline}, matchingLabels: {for: tests}}";
    let pipeline = yaml("{apiVersion: v1, kind: Pipeline, metadata: {name: unit, labels: {for: tests}}}");
    let mut world = World::new(&[TEMPLATE]);
    run(&mut world, "a", selector);
    assert_contains(
        world.ready(),
        "[map[for:tests]], apiVersion [v1], kind [Pipeline]: selector did not match any objects",
    );
    world.store.lock().objects.push(pipeline.clone());
    world.pass();
    assert_eq!(world.stamped(1, "spec.with.metadata.name"), "unit");
    world.store.lock().objects.push(pipeline);
    world.pass();
    assert_contains(world.ready(), "selector matched multiple objects");
    run(&mut world, "a", &selector.replace("tests", "'a,b'"));
    assert_contains(world.ready(), "is not a valid label");
}

#[test]
fn a_missing_template_is_reported() {
    let mut world = World::default();
    run(&mut world, "a", "");
    assert_eq!(world.ready(), "False RunTemplateNotFound: unable to get run template [test]: not found");
}
