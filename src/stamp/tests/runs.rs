use overprint_yaml::Node;

use super::world::*;

const TEMPLATE: &str = "
kind: ClusterImageTemplate
metadata: {name: only}
spec:
  lifecycle: tekton
  imagePath: .spec.image
  retentionPolicy: {maxSuccessfulRuns: 2, maxFailedRuns: 1}
  template:
    apiVersion: example.com/v1
    kind: Build
    metadata: {generateName: build-}
    spec: {image: $(workload.spec.image)$, timeout: 1h, env: $(workload.spec.env)$}";

fn world() -> World {
    World::new(&[&ONE_STEP.replace("ClusterTemplate", "ClusterImageTemplate"), TEMPLATE])
}

fn build(world: &mut World, image: &str) -> Vec<String> {
    world.put_owner("Workload", "labels: {type: web}", &format!("{{image: {image}}}"));
    world.pass()
}

fn output(world: &World) -> String {
    at(&world.status, "resources[0].outputs[0].preview").trim().into()
}

#[test]
fn each_change_makes_one_run_even_a_change_back() {
    let mut world = world();
    for image in ["a", "b", "a"] {
        assert_eq!(build(&mut world, image), ["create Build"]);
        assert_eq!(world.pass(), NO_WRITES);
    }
    assert_eq!(world.all(r"metadata.annotations.carto\.run/run-number"), ["1", "2", "3"]);
    assert_eq!(at(&world.status, "resources[0].stampedRef.name"), world.stamped(2, "metadata.name"));
}

/// Runs in users' clusters carry this digest. If it changes, an upgrade runs every build again.
#[test]
fn a_runs_digest_and_name_never_change() {
    let mut world = world();
    build(&mut world, "a<é>");
    let digest = "sha256:105913e325e78ee7bf23d434be88710045d582e36bd08defddbce981e22aa04b";
    assert_eq!(world.stamped(0, r"metadata.annotations.carto\.run/run-digest"), digest);
    assert_eq!(world.stamped(0, "metadata.name"), "build-45s9h");
}

#[test]
fn a_lost_status_a_lagging_watch_or_an_outside_edit_makes_no_second_run() {
    let mut world = world();
    build(&mut world, "a");
    let (status, objects) = (world.status.clone(), world.store.lock().objects.clone());
    build(&mut world, "b");
    world.edit(1, "spec.status", "Cancelled");
    world.store.lock().stale = Some(objects);
    assert_eq!(world.pass(), NO_WRITES);
    for stale_status in [status, Node::Null] {
        world.status = stale_status;
        assert_eq!(world.pass(), NO_WRITES);
    }
}

#[test]
fn a_deleted_current_run_is_made_again() {
    let mut world = world();
    for image in ["a", "b", "a"] {
        build(&mut world, image);
    }
    world.store.lock().objects.truncate(1);
    assert_eq!(world.pass(), ["create Build"]);
    assert_eq!(at(&world.status, "resources[0].currentRun.number"), "4");
}

#[test]
fn a_name_that_is_taken_by_chance_is_left_to_the_server() {
    let mut world = world();
    build(&mut world, "a");
    world.edit(0, "metadata.ownerReferences", "[{uid: other, controller: true}]");
    world.status = Node::Null;
    assert_eq!(world.pass(), ["create Build"]);
    assert_eq!(world.pass(), NO_WRITES);
}

#[test]
fn outputs_come_from_the_newest_success_and_health_from_the_current_run() {
    let mut world = world();
    build(&mut world, "a");
    assert_contains(world.ready(), "Unknown MissingValueAtPath: waiting to read value [.spec.image]");
    world.finish_run("True");
    build(&mut world, "b");
    world.finish_run("True");
    build(&mut world, "c");
    world.finish_run("False");
    world.pass();
    assert_eq!(output(&world), "b");
    assert_eq!(world.condition(Some(0), "Healthy"), "False SucceededCondition");
}

#[test]
fn retention_keeps_the_newest_of_each_outcome_even_within_one_second() {
    let mut world = world();
    for (image, succeeded) in
        [("a", "True"), ("b", "Unknown"), ("c", "False"), ("d", "True"), ("e", "True"), ("f", "False")]
    {
        build(&mut world, image);
        world.finish_run(succeeded);
    }
    world.pass();
    assert_eq!(world.all("spec.image"), ["b", "d", "e", "f"]);
}

#[test]
fn runs_that_never_finish_do_not_pile_up() {
    let mut world = world();
    for number in 0..102 {
        build(&mut world, &format!("image-{number}"));
    }
    assert_eq!((world.all("kind").len(), world.stamped(0, "spec.image").as_str()), (100, "image-2"));
}

#[test]
fn two_steps_of_one_name_do_not_replace_each_others_runs() {
    let mut world = world();
    let step = "{name: step, templateRef: {kind: ClusterImageTemplate, name: only}}";
    world.put(&format!("{{kind: ClusterSupplyChain, metadata: {{name: chain}}, spec: {{selector: {{type: web}}, resources: [{step}, {step}]}}}}"));
    assert_eq!(build(&mut world, "a"), ["create Build"]);
    assert_contains(world.condition(Some(1), "ResourceSubmitted"), "duplicate resource name [step]");
}

/// Runs for these images as Cartographer leaves them: unmarked, and as the server defaults and respells them.
fn left_by_cartographer(images: &[&str]) -> World {
    let mut world = world();
    world.store.lock().mutation = Some(|run| {
        set(run, "spec.timeout", "1h0m0s".into());
        set(run, "spec.serviceAccountName", "default".into());
        run.get_mut("spec").unwrap().as_map_mut().unwrap().remove("env");
    });
    for (place, image) in images.iter().enumerate() {
        build(&mut world, image);
        world.edit(place, "metadata.annotations", "{}");
        world.edit(place, "metadata.creationTimestamp", &format!("2029-01-0{}T00:00:00Z", place + 1));
        world.finish_run("True");
    }
    let entry = &mut world.status.get_mut("resources").unwrap().as_seq_mut().unwrap()[0].value;
    entry.as_map_mut().unwrap().remove("currentRun");
    world
}

#[test]
fn cartographers_current_run_is_adopted_untouched() {
    let mut world = left_by_cartographer(&["a", "b"]);
    for _ in 0..2 {
        assert_eq!(world.pass(), NO_WRITES);
        assert_eq!((output(&world), at(&world.status, "resources[0].currentRun.number")), ("b".into(), "0".into()));
    }
    assert_eq!(build(&mut world, "a"), ["create Build"]);
    assert_eq!(world.pass(), NO_WRITES);
}

#[test]
fn a_change_during_the_takeover_still_makes_a_run_and_keeps_the_history() {
    let mut world = left_by_cartographer(&["a", "b"]);
    assert_eq!(build(&mut world, "a"), ["create Build"]);
    assert_eq!(output(&world), "b");
}
