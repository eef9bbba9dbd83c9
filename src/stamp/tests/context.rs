use super::world::*;

/// What a value becomes for a Workload with this spec, or why it fails.
fn filled(spec: &str, value: &str) -> String {
    let mut world = World::with_template(&format!("template: {{kind: Thing, metadata: {{name: a}}, value: {value}}}"));
    world.put_owner("Workload", "labels: {type: web}", spec);
    if world.pass().is_empty() { world.ready() } else { world.stamped(0, "value") }
}

const PARAMS: &str = "{params: [{name: map, value: {b: 1, a: <x>}}, {name: big, value: 9007199254740993}, \
    {name: tag, value: $(params.big)$}]}";

#[test]
fn a_whole_tag_keeps_its_type_and_a_tag_in_text_becomes_json() {
    assert_eq!(filled(PARAMS, "[$(params.map.b)$, '$(params.map.b)$ ']"), r#"[1,"1 "]"#);
    assert_eq!(filled(PARAMS, "is $(params.map)$"), r#"is {"a":"\u003cx\u003e","b":1}"#);
    assert_eq!(filled(PARAMS, "$(workload.metadata.name)$-$(deliverable.metadata.namespace)$"), "shop-team");
}

#[test]
fn integers_keep_every_digit() {
    assert_eq!(filled(PARAMS, "$(params.big)$"), "9007199254740993");
}

#[test]
fn keys_unfinished_tags_and_substituted_text_stay_as_they_are() {
    assert_eq!(filled(PARAMS, "{$(params.big)$: $(VAR)}"), r#"{"$(params.big)$":"$(VAR)"}"#);
    assert_eq!(filled(PARAMS, "x $(params.tag)$"), "x $(params.big)$");
}

#[test]
fn unset_fields_of_the_owner_have_their_empty_values() {
    let tags = "[$(workload.spec.build.env)$, $(workload.spec.serviceAccountName)$, $(workload.spec.build)$, \
        $(workload.spec.source.git.ref)$, $(workload.spec.source)$, '$(workload.spec.env[0].value)$']";
    let spec = "{source: {git: {url: u}}, env: [{name: A}]}";
    assert_eq!(filled(spec, tags), r#"[null,"",{},null,{"git":{"url":"u"}},""]"#);
    assert_contains(filled("{}", "$(workload.spec.source.git)$"), "jsonpath returned empty list");
    assert_contains(filled("{}", "x $(workload.spec.image)$"), "tag must not point to nil value: workload.spec.image");
}

#[test]
fn quantities_are_canonical() {
    let spec = "{resources: {limits: {cpu: '0.5', memory: 1024Mi, pods: 2}}}";
    assert_eq!(filled(spec, "$(workload.spec.resources.limits)$"), r#"{"cpu":"500m","memory":"1Gi","pods":"2"}"#);
}

#[test]
fn of_several_bad_tags_the_same_one_is_always_reported() {
    assert_contains(
        filled("{}", "{a: [x, {name: $(first)$}], b: $(second)$}"),
        "failed to interpolate template at path [value.a[1].name]: evaluate tag $(first)$: jsonpath returned empty list",
    );
}

#[test]
fn tags_cannot_multiply_text_without_limit() {
    let spec = format!("{{params: [{{name: a, value: {}}}]}}", "x".repeat(200_000));
    assert_contains(filled(&spec, &"$(params.a)$".repeat(50)), "more than 8 MiB of text");
    assert_contains(filled(&spec, &format!("[{}]", "$(params.a)$, ".repeat(100))), "larger than the limit of 16 MiB");
}

#[test]
fn a_value_locks_a_parameter_and_a_default_unlocks_it() {
    let mut world = World::with_template(
        "{params: [{name: a, default: template}, {name: e, default: template}],
          template: {kind: Thing, metadata: {name: a}, value: $(params)$}}",
    );
    world.put(
        "
        kind: ClusterSupplyChain
        metadata: {name: chain}
        spec:
          selector: {type: web}
          params: [{name: b, value: chain}, {name: c, value: chain}, {name: d, default: chain}, {name: e}]
          resources:
          - name: step
            templateRef: {kind: ClusterTemplate, name: only}
            params: [{name: c, default: step}, {name: d, value: step}]",
    );
    let own = ["a", "b", "c", "d", "f"].map(|name| format!("{{name: {name}, value: owner}}")).join(", ");
    world.put_owner("Workload", "labels: {type: web}", &format!("{{params: [{own}]}}"));
    world.pass();
    assert_eq!(
        world.stamped(0, "value"),
        r#"{"a":"owner","b":"chain","c":"owner","d":"step","e":"template","f":"owner"}"#
    );
}
