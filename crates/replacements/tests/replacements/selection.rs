//! Which objects are read and written.

use crate::{apply, assert_fails, node};

const OBJECTS: &str = "
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {n1: '1', tier: web}}, mark: ''}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: ab, namespace: one, labels: {n1: '2'}}, mark: ''}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: c, namespace: one, annotations: {x.io/k: v}}, mark: ''}
";

fn marked_by(selection: &str) -> String {
    let objects =
        apply(OBJECTS, &format!("{{sourceValue: x, targets: [{{{selection}, fieldPaths: [mark]}}]}}")).unwrap();
    let marked = objects.iter().filter(|object| object.get("mark") == Some(&"x".into()));
    marked.map(|object| object.at(&["metadata", "name"]).unwrap().as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_term_of_a_select_must_hold_and_patterns_match_whole_names() {
    for (select, names) in [
        ("", "a ab c"),
        ("name: a", "a"),
        ("name: a.*", "a ab"),
        ("name: b|c", "c"),
        ("kind: ConfigMap, namespace: one", "ab"),
        ("group: apps, version: v1", "c"),
        ("namespace: default", ""),
        ("labelSelector: n1", "a ab"),
        ("labelSelector: '!n1'", "c"),
        ("labelSelector: n1!=1", "ab c"),
        ("labelSelector: 'n1 in (1, 2), tier==web'", "a"),
        ("labelSelector: 'n1 notin (1)'", "ab c"),
        ("labelSelector: n1>1", "ab"),
        ("labelSelector: n1<2", "a"),
        ("annotationSelector: x.io/k=v", "c"),
    ] {
        assert_eq!(marked_by(&format!("select: {{{select}}}")), names, "{select}");
    }
}

#[test]
fn either_the_names_or_the_labels_of_a_reject_entry_reject() {
    for (reject, names) in [
        ("{}", "a ab c"),
        ("{name: a}, {name: c}", "ab"),
        ("{kind: ConfigMap, namespace: one}", "a c"),
        ("{kind: Deployment, labelSelector: tier}", "ab"),
    ] {
        assert_eq!(marked_by(&format!("select: {{}}, reject: [{reject}]")), names, "{reject}");
    }
}

#[test]
fn a_source_must_match_exactly_one_object() {
    let read = |source: &str| {
        apply(OBJECTS, &format!("{{source: {source}, targets: [{{select: {{}}, fieldPaths: [mark]}}]}}"))
    };
    assert_eq!(read("{namespace: default}").unwrap()[2].get("mark"), Some(&"a".into()));
    assert_fails(read("{kind: ConfigMap}"), "matches ConfigMap a and ConfigMap one/ab");
    assert_fails(read("{name: a.*}"), "the source {name: a.*} matches no object");
    assert_fails(
        read("{name: c, fieldPath: spec.x}"),
        "cannot read `spec.x` in Deployment one/c: `spec` was not found",
    );
}

#[test]
fn a_renamed_object_is_selected_by_its_new_name() {
    let targets = "[{select: {name: c}}, {select: {name: x}, fieldPaths: [mark]}]";
    assert_eq!(
        apply(OBJECTS, &format!("{{sourceValue: x, targets: {targets}}}")).unwrap()[2].get("mark"),
        Some(&"x".into())
    );
}

#[test]
fn a_relabelled_object_is_selected_by_its_new_labels_alone() {
    let replacements = "
- {sourceValue: 2, targets: [{select: {labelSelector: tier=1}, fieldPaths: [metadata.labels.tier]}]}
- {sourceValue: stale, targets: [{select: {labelSelector: tier=1}, fieldPaths: [old]}]}
- {sourceValue: found, targets: [{select: {labelSelector: tier=2}, fieldPaths: [new]}]}";
    let objects = apply("{metadata: {labels: {tier: 1}}, old: '', new: ''}", replacements).unwrap();
    assert_eq!(objects, [node("{metadata: {labels: {tier: 2}}, old: '', new: found}")]);
}

/// Visiting each object for each replacement would pass the limit on work several times over.
#[test]
fn finding_objects_by_name_or_label_takes_no_work_for_the_others() {
    let each = |line: fn(usize) -> String| (0..8_000).map(line).collect::<String>();
    let objects =
        each(|n| format!("--- {{kind: App, metadata: {{name: n{n}, labels: {{all: a, own: n{n}}}}}, id: ''}}\n"));
    let replacements = each(|n| {
        let target = format!("{{select: {{kind: App, labelSelector: 'all=a,own=n{n}'}}, fieldPaths: [id]}}");
        format!("- {{source: {{kind: App, name: n{n}}}, targets: [{target}]}}\n")
    });
    let objects = apply(&objects, &replacements).unwrap();
    assert!(objects.iter().all(|object| object.get("id") == object.at(&["metadata", "name"])));
}
