//! Whether an API server would take an object, and as what.

use overprint_yaml::{Entry, Item, Node};

use super::schema::{self, Finding};
use super::{Resource, Severity};
use crate::api::{self, API_VERSION, OwnerKind};
use crate::stamp::{conform_to_json, is_dns_name, is_label_key, is_label_value, plain_text, reference_to};

/// `None` if the API server would refuse the object.
pub(super) fn admit(object: &mut Item, namespace: &str, findings: &mut Vec<Finding>) -> Option<Resource> {
    let line = object.pos.line;
    let error = |message| Finding { severity: Severity::Error, line, message };
    let reference = reference_to(&object.value);
    let (api_version, kind) = (reference.api_version.as_str(), reference.kind.as_str());
    let is_ours = reference.group() == api::GROUP
        || api_version == api::GROUP
        || (api_version.is_empty() && api::schema_of(kind).is_some());
    let converted = conform_to_json(&mut object.value);
    if !is_ours && !matches!((api_version, kind), ("v1" | "", "ConfigMap")) {
        return converted.ok().map(|()| Resource::Other);
    }
    findings.extend(converted.err().map(error));
    schema::conform(object, &schema::COMMON, findings);
    match api::schema_of(kind) {
        Some(schema) if api_version == API_VERSION => schema::conform(object, schema, findings),
        Some(_) => findings.push(error(format!("apiVersion must be {API_VERSION}"))),
        None if is_ours => findings.push(error(format!("{} has no such kind", api::GROUP))),
        None if api_version.is_empty() => findings.push(error("apiVersion must be v1".into())),
        None => {}
    }
    if let Some(metadata) = object.value.get_mut("metadata").and_then(Node::as_map_mut) {
        if is_ours && OwnerKind::parse(kind).is_none() {
            metadata.remove("namespace");
        } else if reference.namespace.is_empty() && !namespace.is_empty() {
            metadata.insert("namespace", namespace);
        }
    }
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        return None;
    }
    let resource = Resource::from_node(&object.value);
    // The position is one in the JSON that was made from the node, which would mislead.
    let describe =
        |cause: serde_json::Error| cause.to_string().split(" at line ").next().unwrap_or_default().to_owned();
    resource.map_err(|cause| findings.push(error(describe(cause)))).ok()
}

/// The names, labels and ConfigMap keys that the server would refuse, each with its line.
pub(super) fn misspellings(object: &Node) -> Vec<(u32, String)> {
    let entries = |keys: &[&str]| object.at(keys).and_then(Node::as_map).map_or(&[][..], |map| map).iter();
    let mut found = Vec::new();
    let mut check = |entry: &Entry, text: &Node, is_valid: fn(&str) -> bool, what: &str| {
        if !is_valid(&plain_text(text)) {
            found.push((entry.item.pos.line, format!("{:?} is not a valid {what}", plain_text(text))));
        }
    };
    for field in entries(&["metadata"]).filter(|field| matches!(field.key.as_str(), Some("name" | "namespace"))) {
        check(field, &field.item.value, is_dns_name, "name: use lower-case letters, digits, - and .");
    }
    for label in entries(&["metadata", "labels"]) {
        check(label, &label.key, is_label_key, "label key");
        check(label, &label.item.value, is_label_value, "label value: use up to 63 letters, digits, -, _ and .");
    }
    for file in entries(&["data"]).chain(entries(&["binaryData"])) {
        check(
            file,
            &file.key,
            is_config_map_key,
            "key: use letters, digits, -, _ and . (carto.run/ytt-path sets a folder)",
        );
    }
    found
}

fn is_config_map_key(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
