use super::world::*;

fn stamp(metadata: &str) -> World {
    let mut world = World::with_template(&format!("template: {{apiVersion: v1, kind: Thing, metadata: {metadata}}}"));
    world.pass();
    world
}

#[test]
fn an_object_is_placed_labelled_and_owned() {
    let world = stamp("{name: a, labels: {own: x, carto.run/resource-name: forged}, ownerReferences: [{uid: other}]}");
    let expected = "
        name: a
        namespace: team
        generation: 1
        labels:
          own: x
          carto.run/workload-name: shop
          carto.run/workload-namespace: team
          carto.run/supply-chain-name: chain
          carto.run/resource-name: step
          carto.run/template-kind: ClusterTemplate
          carto.run/cluster-template-name: only
          carto.run/template-lifecycle: mutable
        ownerReferences:
        - {apiVersion: carto.run/v1alpha1, kind: Workload, name: shop, uid: shop-uid, controller: true, blockOwnerDeletion: true}";
    assert_eq!(yaml(&world.stamped(0, "metadata")), yaml(expected));
}

#[test]
fn another_namespace_is_refused() {
    assert_contains(stamp("{name: a, namespace: other}").ready(), "cannot set namespace in resource template");
    assert_eq!(stamp("{name: a, namespace: team}").ready(), "True Ready");
}

#[test]
fn a_label_that_is_no_string_does_not_discard_the_others() {
    let world = stamp("{name: a, labels: {version: 2, live: true, none: null, own: x}}");
    assert_contains(world.stamped(0, "metadata.labels"), r#""live":"true","own":"x","version":"2"}"#);
    assert_contains(stamp("{name: a, labels: {list: []}}").ready(), "label list must be a string");
}

#[test]
fn long_names_give_valid_and_distinct_labels() {
    let label_for = |name: &str| {
        let mut world = stamp("{name: a}");
        world.put(&format!("{{kind: Workload, metadata: {{name: {name}, labels: {{type: web}}}}, spec: {{}}}}"));
        world.pass();
        world.stamped(0, r"metadata.labels.carto\.run/workload-name")
    };
    let (first, second) = (label_for(&"a".repeat(70)), label_for(&"a".repeat(71)));
    assert!(first.len() == 63 && crate::stamp::is_label_value(&first) && first != second, "{first} {second}");
    // Runs are found by this label, so it must be the same in every release.
    assert_eq!(first, format!("{}-6bd5e503", "a".repeat(54)));
}

#[test]
fn a_template_that_breaks_the_admission_rules_fails_its_step_only() {
    for (spec, expected) in [
        ("{}", "TemplateStampFailure"),
        ("template: {metadata: {name: a}}", "the rendered object has no kind"),
        ("template: {kind: Thing, metadata: text}", "the metadata of the rendered object must be a map"),
        ("template: {kind: Thing}", "TemplateRejectedByAPIServer"),
        ("ytt: 7", "spec.ytt must be a string or a list"),
    ] {
        let mut world = World::with_template(spec);
        assert_eq!(world.pass(), NO_WRITES);
        assert_contains(world.ready(), expected);
    }
}
