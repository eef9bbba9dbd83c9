//! Paths and types in an object's own fields.

use crate::{apply, assert_fails, node, set};

fn edit(object: &str, path: &str, value: &str, options: &str) -> Result<overprint_yaml::Node, String> {
    set(node(object), path, node(value), options)
}

#[test]
fn a_value_that_does_not_fit_a_number_or_a_boolean_is_refused() {
    assert_fails(edit("a: 1", "a", "http", ""), "the field is a number");
    assert_fails(edit("a: true", "a", "'yes'", ""), "the field is a boolean");
    assert_fails(edit("a: '{\"b\": 1}'", "a.b", "http", ""), "the field is a number");
}

#[test]
fn a_null_on_the_path_counts_as_missing() {
    assert_eq!(edit("a: null", "a.b", "x", "create: true"), Ok(node("a: {b: x}")));
    assert_eq!(edit("a: null", "a", "'7'", ""), Ok(node("a: '7'")));
    assert_fails(edit("a: null", "a.b", "x", ""), "`a.b` was not found; set options.create");
}

#[test]
fn a_lookup_that_may_create_never_overwrites_a_longer_name() {
    let env = "env: [{name: DB_HOST, value: db}]";
    let expected = "env: [{name: DB_HOST, value: db}, {name: HOST, value: x}]";
    assert_eq!(edit(env, "env.[name=HOST].value", "x", "create: true"), Ok(node(expected)));
}

#[test]
fn a_lookup_that_may_create_finds_a_whole_word() {
    assert_eq!(
        edit("l: [--port=1, --ports=2]", "l.[=--port]", "--port=3", "create: true"),
        Ok(node("l: [--port=3, --ports=2]"))
    );
    let tagged = edit("l: []", "l.[image=web].image", "v2", "create: true, delimiter: ':', index: 1").unwrap();
    let retagged = set(tagged, "l.[image=web].image", "v3".into(), "create: true, delimiter: ':', index: 1");
    assert_eq!(retagged, Ok(node("l: [{image: 'web:v3'}]")));
}

#[test]
fn a_lookup_finds_text_that_is_no_regular_expression() {
    assert_eq!(edit("l: ['*.a.io', b]", "l.[=*.a.io]", "x", ""), Ok(node("l: [x, b]")));
}

#[test]
fn a_created_lookup_key_is_a_number_only_if_nothing_is_lost() {
    assert_eq!(edit("{}", "l.[port=80].a", "x", "create: true"), Ok(node("l: [{port: 80, a: x}]")));
    assert_eq!(edit("{}", "l.[tag=1.10].a", "x", "create: true"), Ok(node("l: [{tag: '1.10', a: x}]")));
    assert_eq!(edit("{}", "l.[a=].a", "7", "create: true"), Ok(node("l: [{a: 7}]")));
}

#[test]
fn a_missing_file_in_a_config_map_is_created_as_text() {
    let created = edit("{apiVersion: v1, kind: ConfigMap}", "data.[a.json].b", "x", "create: true").unwrap();
    assert_eq!(created.get("data"), Some(&node(r#"{a.json: '{"b": "x"}'}"#)));
}

#[test]
fn a_path_that_does_not_fit_the_object_says_where() {
    assert_fails(edit("a: [1]", "a.b", "x", ""), "`a` is a list, not a map");
    assert_fails(edit("a: {}", "a.-", "x", "create: true"), "`a` is a map, not a list");
    assert_fails(edit("a: [1]", "a.-", "x", ""), "needs options.create");
    assert_fails(edit("{}", "a.1", "x", "create: true"), "index 1 is past the end of `a`");
    assert_fails(edit("a: []", "a.*.b", "x", ""), "`a.*` was not found");
    assert_fails(edit("a: {}", "a", "x", "delimiter: /"), "needs a scalar, not a map");
    assert_fails(edit("a: {}", "a", "x", "formatPath: /b"), "`a` is a map, not a string");
}

#[test]
fn a_number_read_from_embedded_text_reaches_a_string_as_it_was_spelled() {
    let copy = "{source: {fieldPath: text.v}, targets: [{select: {}, fieldPaths: [out]}]}";
    assert_eq!(apply("{text: '{\"v\": 1.10}', out: ''}", copy).unwrap()[0].get("out"), Some(&"1.10".into()));
}

#[test]
fn mistakes_in_a_replacement_are_named() {
    for (target, words) in [
        ("{fieldPaths: [a]}", "needs a select"),
        ("{select: {}, fieldPath: a}", "a target has no field `fieldPath`; it takes select, reject, fieldPaths"),
        ("{select: {}, fieldPaths: a}", "fieldPaths must be a list, not a string"),
        ("{select: {}, fieldPaths: ['a.[b']}", "a `[` is not closed"),
        ("{select: {}, fieldPaths: ['.']}", "the path is empty"),
        ("{select: {name: '('}}", "not a valid regular expression"),
        ("{select: {labelSelector: 'a b'}}", "labelSelector: `a b` is none of"),
        ("{select: {}, options: {format: xml, formatPath: /a}}", "not json, yaml or toml"),
        ("{select: {}, options: {format: json}}", "needs a formatPath"),
        ("{select: {}, options: {formatPath: a}}", "must start with `/`"),
        ("{select: {}, options: {formatPath: /a~}}", "`~0` or `~1`"),
        ("{select: {}, options: {create: 'true'}}", "create must be a boolean"),
    ] {
        assert_fails(apply("{}", &format!("{{sourceValue: x, targets: [{target}]}}")), words);
    }
    assert_fails(apply("{}", "[{path: more.yaml}]"), "replacement 1: `path` reads a file");
    assert_fails(apply("{}", "{source: {}, sourceValue: x}"), "exclude each other");
    assert_fails(apply("{}", "{sourceValue: x}"), "at least one target");
    assert_fails(apply("{}", "{source: {fieldPath: a.*}}"), "a source is one value");
}
