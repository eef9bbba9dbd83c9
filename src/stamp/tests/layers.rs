use super::world::*;
use crate::api::TemplateStatus;
use crate::stamp::to_json;

const BASE: &str = "{kind: Thing, metadata: {name: a}, trail: base}";
const SELECTED: &str = "additional_ytt_files: [{namespace: platform, selector: {matchLabels: {layer: x}}}]";

fn quoted(text: &str) -> String {
    to_json(&text.into())
}

/// An overlay that adds an expression's value to the trail.
fn appending(expression: &str) -> String {
    let overlay = "#@ load(\"@ytt:overlay\", \"overlay\")\n#@overlay/match by=overlay.all\n---\n";
    format!("{overlay}#@overlay/replace via=lambda old, new: old + \",\" + new\ntrail: #@ {expression}\n")
}

fn config_map(name: &str, annotations: &str, keys: &[(&str, &str)]) -> String {
    let data: Vec<_> = keys.iter().map(|(key, text)| format!("{key}: {}", quoted(text))).collect();
    let metadata =
        format!("{{name: {name}, namespace: platform, labels: {{layer: x}}, annotations: {{{annotations}}}}}");
    format!("{{kind: ConfigMap, metadata: {metadata}, data: {{{}}}}}", data.join(", "))
}

fn layered(config_maps: &[String]) -> World {
    let mut world = World::with_template(&format!("{{template: {BASE}, {SELECTED}}}"));
    config_maps.iter().for_each(|config_map| world.put(config_map));
    world
}

fn trail(mut world: World) -> String {
    if world.pass().is_empty() { world.ready() } else { world.stamped(0, "trail") }
}

fn status(world: &World) -> TemplateStatus {
    world.template("only").status(None, "now")
}

fn flaw(world: &World) -> String {
    let ready = status(world).conditions.remove(0);
    format!("{}: {}", ready.reason, ready.message)
}

#[test]
fn layers_apply_by_entry_then_selector_then_order_then_name_then_key() {
    let mut world = layered(&[
        config_map("a", "carto.run/ytt-order: '10'", &[("x.yaml", &appending("'ten'"))]),
        config_map("z", "carto.run/ytt-order: '2'", &[("x.yaml", &appending("'two'"))]),
        config_map("m", "", &[("b.YML", &appending("'m-b'")), ("a", &appending("'m-a'"))]),
        config_map("late", "carto.run/ytt-order: '-1'", &[("x.yaml", &appending("'late'"))])
            .replace("layer: x", "layer: z"),
    ]);
    let selectors = "[{namespace: platform, selector: {match_labels: [layer=x]}}, {namespace: platform, selector: {match_labels: [layer]}}]";
    let entry = quoted(&appending("'entry'"));
    world.put_template(&format!("{{ytt: [{}, {entry}], additional_ytt_files: {selectors}}}", quoted(BASE)));
    assert_eq!(trail(world), "base,entry,m-a,m-b,two,ten,late");
}

#[test]
fn the_status_lists_each_layer() {
    let world = layered(&[config_map(
        "a",
        "",
        &[("x.lib.yml", ""), ("y.star", ""), ("z.replacements.yaml", "[]"), ("zz.json", "{}")],
    )]);
    let layers: Vec<_> = status(&world).layers.iter().map(|layer| format!("{} {}", layer.name, layer.kind)).collect();
    let folder = "configmaps/platform/a";
    assert_eq!(
        layers.join(", ").replace(folder, ""),
        "spec.template object, /x.lib.yml yaml-library, /y.star starlark, /z.replacements.yaml replacements, /zz.json data"
    );
    assert_eq!(status(&world).layers[2].origin, "ConfigMap platform/a, key y.star");
}

#[test]
fn binary_keys_are_layers_too() {
    use base64::Engine;
    let encoded = base64::engine::general_purpose::STANDARD.encode(appending("'binary'"));
    assert_eq!(
        trail(layered(&[config_map("a", "", &[("x.yaml", &encoded)]).replace(" data:", " binaryData:")])),
        "base,binary"
    );
}

#[test]
fn a_key_loads_its_neighbour_a_stated_folder_and_a_named_entry() {
    let loads =
        "#@ load(\"near.star\", \"near\")\n#@ load(\"/lib/far.star\", \"far\")\n#@ load(\"/own.star\", \"own\")\n";
    let mut world = layered(&[
        config_map(
            "a",
            "",
            &[("near.star", "near = 'n'"), ("x.yaml", &format!("{loads}{}", appending("near + far + own")))],
        ),
        config_map("b", "carto.run/ytt-path: /lib/", &[("far.star", "far = 'f'")]),
    ]);
    world.put_template(&format!("{{template: {BASE}, ytt: [{{name: own.star, content: \"own = 'o'\"}}], {SELECTED}}}"));
    assert_eq!(trail(world), "base,nfo");
}

#[test]
fn a_layer_may_bring_data_values_or_a_schema_beside_the_context() {
    for annotation in ["data/values", "data/values-schema"] {
        let values = format!("#@{annotation}\n---\ntier: gold\n");
        let overlay = appending("data.values.tier + data.values.workload.metadata.name");
        assert_eq!(
            trail(layered(&[config_map("a", "", &[("values.yaml", &values), ("x.yaml", &overlay)])])),
            "base,goldshop"
        );
    }
}

#[test]
fn text_from_an_owner_is_never_read_as_code() {
    let mut world = layered(&[config_map("a", "", &[("x.yaml", &appending("'end'"))])]);
    world.put_template(&format!("{{template: {}, {SELECTED}}}", BASE.replace("base", "$(workload.spec.image)$")));
    let text = "x #@ fail(1)\n(@= 1 @) $(params)$";
    world.put_owner("Workload", "labels: {type: web}", &format!("{{image: {}}}", quoted(text)));
    assert_eq!(trail(world), format!("{text},end"));
}

#[test]
fn a_context_of_any_size_reaches_ytt_with_its_keys_in_order() {
    let mut world = layered(&[config_map(
        "a",
        "",
        &[("x.yaml", &appending("str(len(data.values.params.b)) + ''.join(list(data.values.params.a))"))],
    )]);
    let params =
        format!("{{params: [{{name: b, value: {}}}, {{name: a, value: {{z: 1, m: 2}}}}]}}", "x".repeat(300_000));
    world.put_owner("Workload", "labels: {type: web}", &params);
    assert_eq!(trail(world), "base,300000mz");
}

#[test]
fn a_ytt_string_beside_a_body_is_ignored() {
    assert_eq!(trail(World::with_template(&format!("{{template: {BASE}, ytt: '#@ fail(1)'}}"))), "base");
}

#[test]
fn replacements_run_after_all_overlays_and_read_the_context() {
    let setting = |value| {
        format!(
            "[{{sourceValue: {value}, targets: [{{select: {{kind: Thing}}, fieldPaths: [trail], options: {{delimiter: ',', index: 9}}}}]}}]"
        )
    };
    let mut world = layered(&[config_map(
        "a",
        "",
        &[("a.replacements.yaml", &setting("key")), ("x.yaml", &appending("'overlay'"))],
    )]);
    world.put_template(&format!(
        "{{template: {BASE}, replacements: {}, {SELECTED}}}",
        setting("$(workload.metadata.name)$")
    ));
    assert_eq!(trail(world), "base,overlay,shop,key");
}

#[test]
fn a_flaw_names_its_config_map_key_and_line() {
    for (config_maps, expected) in [
        (
            vec![config_map("a", "", &[("x.yaml", &appending("\"open"))])],
            "LayerInvalid: ConfigMap platform/a, key x.yaml:5",
        ),
        (
            vec![config_map("a", "", &[("unused.star", "\ndef (")])],
            "LayerInvalid: ConfigMap platform/a, key unused.star:2",
        ),
        (vec![config_map("a", "", &[("x.replacements.yaml", "\n- sorce: 1")])], "key x.replacements.yaml:2"),
        (
            vec![config_map("a", "carto.run/ytt-order: first", &[])],
            "ConfigMap platform/a: carto.run/ytt-order is \"first\"",
        ),
        (vec![config_map("a", "carto.run/ytt-path: ../up", &[])], "must not hold \"..\""),
        (
            ["a", "b"].map(|name| config_map(name, "carto.run/ytt-path: lib", &[("x.star", "")])).to_vec(),
            "two files have the path lib/x.star: ConfigMap platform/a, key x.star and ConfigMap platform/b, key x.star",
        ),
    ] {
        let world = layered(&config_maps);
        assert_contains(flaw(&world), expected);
        assert_contains(trail(world), "False TemplateStampFailure");
    }
}

#[test]
fn layers_that_are_too_large_together_are_refused() {
    let several = |count, key, text: &str| {
        layered(&(0..count).map(|number| config_map(&format!("m{number}"), "", &[(key, text)])).collect::<Vec<_>>())
    };
    let code = format!("x = [\n{}]", "1,".repeat(50_000));
    assert_eq!(trail(several(2, "a.star", &code)), "base");
    assert_eq!(
        flaw(&several(3, "a.star", &code)),
        "LayerInvalid: ConfigMap platform/m2, key a.star:2: the files hold more tokens of code than their limit"
    );
    assert_eq!(
        flaw(&several(9, "a.bin", &"x".repeat(1_000_000))),
        "LayerInvalid: ConfigMap platform/m8 takes the layers past their limit of 8 MiB"
    );
}

#[test]
fn a_selector_must_have_valid_terms_and_a_required_one_must_match() {
    for (files, expected) in [
        ("namespace: platform", "SelectorInvalid: additional_ytt_files[0]: the selector has no terms"),
        ("namespace: '*', selector: {match_labels: [a]}", "SelectorInvalid"),
        ("namespace: platform, selector: {match_labels: ['a=b,c']}", "is not a valid label value"),
        ("namespace: platform, selector: {match_labels: ['']}", "is not a valid label key"),
        ("namespace: other, selector: {match_labels: [layer]}, required: true", "RequiredFilesNotFound"),
    ] {
        let mut world = layered(&[config_map("a", "", &[])]);
        world.put_template(&format!("{{template: {BASE}, additional_ytt_files: [{{{files}}}]}}"));
        assert_contains(flaw(&world), expected);
    }
}

fn documents(lifecycle: &str, documents: &[&str]) -> String {
    format!("{{lifecycle: {lifecycle}, ytt: {}}}", quoted(&documents.join("\n---\n")))
}

const SECOND: &str = "{kind: Other, metadata: {name: b}}";

#[test]
fn every_document_is_applied_and_one_that_goes_is_deleted() {
    let mut world = World::with_template(&documents("mutable", &[BASE, "", SECOND]));
    assert_eq!(world.pass(), ["apply Thing", "apply Other"]);
    assert_eq!(at(&world.status, "resources[0].additionalRefs[*].kind"), "Other");
    world.put_template(&documents("mutable", &[SECOND]));
    assert_eq!(world.pass(), ["delete Thing"]);
}

#[test]
fn an_object_that_was_applied_before_another_failed_is_not_forgotten() {
    let mut world = World::with_template(&documents("mutable", &[BASE]));
    world.pass();
    world.store.lock().refuses = Some("apply Refused");
    world.put_template(&documents("mutable", &[SECOND, "{kind: Refused, metadata: {name: c}}"]));
    assert_eq!(world.pass(), ["apply Other"]);
    world.put_template(&documents("mutable", &[BASE]));
    assert_eq!(world.pass(), ["delete Other"]);
}

#[test]
fn a_rendering_that_is_no_set_of_objects_is_refused_whole() {
    for (lifecycle, rendered, expected) in [
        ("mutable", &["#! nothing"][..], "the template renders no object"),
        ("immutable", &[BASE, SECOND], "renders 2 objects, but a run must be exactly one"),
        ("mutable", &[BASE, BASE], "spec.ytt:2: object 2: Thing a is rendered twice"),
        ("mutable", &[BASE, "[1]"], "a rendered document must be a map"),
        ("mutable", &["{kind: Thing, value: .inf}"], "cannot hold .inf"),
    ] {
        assert_contains(trail(World::with_template(&documents(lifecycle, rendered))), expected);
    }
}

#[test]
fn keys_become_strings_as_they_would_in_json() {
    let rendered = BASE.replace("base", "{yes: 2.0, 1: 1.5}");
    assert_eq!(trail(World::with_template(&documents("mutable", &[&rendered]))), r#"{"1":1.5,"true":2}"#);
}

#[test]
fn an_edit_that_leaves_the_rendering_unchanged_starts_no_run() {
    let mut world = World::with_template(&documents(
        "immutable",
        &["{kind: Thing, apiVersion: v1, metadata: {generateName: a-}, x: 1}"],
    ));
    assert_eq!(world.pass(), ["create Thing"]);
    world.put_template(&documents(
        "immutable",
        &["x: #@ 2 - 1\nkind: Thing\napiVersion: v1\nmetadata: {generateName: a-}"],
    ));
    assert_eq!(world.pass(), NO_WRITES);
}

#[test]
fn a_template_that_never_ends_is_stopped() {
    let endless = "#@ for i in range(1000000000):\n#@ end\nkind: Thing";
    assert_contains(trail(World::with_template(&documents("mutable", &[endless]))), "False TemplateStampFailure");
}

#[test]
fn a_template_that_fails_on_a_secret_does_not_show_it() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {key: hunter2}}";
    for overlay in ["#@overlay/assert\n  key: other", "#@overlay/replace via=lambda old, new: int(old)\n  key: 0"] {
        let overlay = format!(
            "#@ load(\"@ytt:overlay\", \"overlay\")\n#@overlay/match by=overlay.all\n---\nstringData:\n  {overlay}"
        );
        let message = trail(World::with_template(&format!("{{template: {secret}, ytt: [{}]}}", quoted(&overlay))));
        assert!(message.contains("TemplateStampFailure") && !message.contains("hunter2"), "{message}");
    }
}
