use super::world::*;

fn named(name: &str) -> String {
    format!("template: {{apiVersion: example.com/v1, kind: Thing, metadata: {{name: {name}}}}}")
}

fn stamped_once() -> World {
    let mut world = World::with_template(&named("old"));
    world.pass();
    world
}

#[test]
fn a_renamed_object_is_deleted_after_its_successor_exists() {
    let mut world = stamped_once();
    world.put_template(&named("new"));
    assert_eq!(world.pass(), ["apply Thing", "delete Thing"]);
    assert_eq!(world.all("metadata.name"), ["new"]);
}

#[test]
fn a_new_version_of_the_kind_is_the_same_object() {
    let mut world = stamped_once();
    world.put_template(&named("old").replace("/v1", "/v2"));
    assert_eq!(world.pass(), ["apply Thing"]);
}

#[test]
fn an_object_that_another_owner_or_nobody_controls_is_left_alone() {
    for references in ["[{uid: other, controller: true}]", "[]"] {
        let mut world = stamped_once();
        world.edit(0, "metadata.ownerReferences", references);
        world.put_template(&named("new"));
        assert_eq!(world.pass(), ["apply Thing"]);
        assert_eq!(at(&world.status, "orphans"), "absent");
    }
}

#[test]
fn an_orphan_that_cannot_be_deleted_is_remembered_until_it_can() {
    let mut world = stamped_once();
    world.store.lock().refuses = Some("delete");
    world.put_template(&named("new"));
    world.pass();
    world.pass();
    assert_eq!(at(&world.status, "orphans[*].stampedRef.name"), "old");
    assert!(world.forbidden);

    world.store.lock().refuses = None;
    assert_eq!(world.pass(), ["delete Thing"]);
    assert_eq!(at(&world.status, "orphans"), "absent");
}

#[test]
fn a_remembered_orphan_that_is_stamped_again_stays() {
    let mut world = stamped_once();
    world.store.lock().refuses = Some("delete");
    world.put_template(&named("new"));
    world.pass();
    world.store.lock().refuses = None;
    world.put_template(&named("old"));
    world.pass();
    assert_eq!(world.all("metadata.name"), ["old"]);
}

#[test]
fn a_step_that_fails_keeps_its_object() {
    let mut world = stamped_once();
    world.put_template(&named("$(none)$"));
    assert_eq!(world.pass(), NO_WRITES);
    assert_eq!(at(&world.status, "resources[0].stampedRef.name"), "old");
}

#[test]
fn a_renamed_step_that_fails_keeps_the_object_of_its_old_name() {
    let mut world = stamped_once();
    world.put(&ONE_STEP.replace("name: step", "name: renamed"));
    world.put_template(&named("$(none)$"));
    for _ in 0..2 {
        assert_eq!(world.pass(), NO_WRITES);
    }
    world.put_template(&named("old"));
    assert_eq!(world.pass(), ["apply Thing"]);
    assert_eq!(at(&world.status, "orphans"), "absent");
}

fn run(value: u32) -> String {
    format!(
        "{{lifecycle: immutable, template: {{apiVersion: example.com/v1, kind: Thing, metadata: {{generateName: run-}}, value: {value}}}}}"
    )
}

#[test]
fn all_runs_of_a_removed_step_are_deleted() {
    let mut world = stamped_once();
    world.put_template(&run(1));
    assert_eq!(world.pass(), ["create Thing", "delete Thing"]);
    world.put_template(&run(2));
    assert_eq!(world.pass(), ["create Thing"]);
    world.put("{kind: ClusterSupplyChain, metadata: {name: chain}, spec: {selector: {type: web}, resources: []}}");
    assert_eq!(world.pass(), ["delete Thing", "delete Thing"]);
}

#[test]
fn the_runs_of_a_replaced_template_are_deleted() {
    let mut world = World::with_template(&run(1));
    world.pass();
    world.put(&format!("{{kind: ClusterTemplate, metadata: {{name: other}}, spec: {}}}", run(2)));
    world.put(&ONE_STEP.replace("only", "other"));
    assert_eq!(world.pass(), ["create Thing", "delete Thing"]);
    assert_eq!(world.all("value"), ["2"]);
}
