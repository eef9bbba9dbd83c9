//! A rendered object in the form in which it is sent. No I/O.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use overprint_yaml::{Map, Node};

use super::fields::{entries, items};
use crate::api::keys;
use crate::controller::cluster::Resource;
use crate::stamp::{sha256, to_json};

/// A template may copy these from another object. They are the server's, and an apply would take some as conditions.
const SERVER_METADATA: [&str; 8] = [
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
    "selfLink",
];

/// The rendering without what the server would ignore, and so without what would look like drift for ever.
pub fn prepare(rendered: &Node, resource: &Resource) -> Node {
    let mut object = rendered.as_map().cloned().unwrap_or_default();
    if resource.has_status {
        object.remove("status");
    }
    if (resource.api_version.as_str(), resource.kind.as_str()) == ("v1", "Secret") {
        fold_string_data(&mut object);
    }
    if let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) {
        for key in SERVER_METADATA.into_iter().chain((!resource.namespaced).then_some("namespace")) {
            metadata.remove(key);
        }
        if let Some(annotations) = metadata.get_mut("annotations").and_then(Node::as_map_mut) {
            annotations.remove(keys::RENDERING_DIGEST);
        }
        if metadata.get("annotations").is_some_and(|found| found.is_null() || *found == Map::default().into()) {
            metadata.remove("annotations");
        }
    }
    object.into()
}

/// The server moves `stringData` into `data`, where an apply could then neither repair nor remove it.
fn fold_string_data(secret: &mut Map) -> Option<()> {
    let mut data = secret.get("data").and_then(Node::as_map).cloned().unwrap_or_default();
    for entry in secret.get("stringData")?.as_map()?.iter() {
        let text = if entry.item.value.is_null() { &[][..] } else { entry.item.value.as_text()? };
        data.insert(entry.key.clone(), BASE64_STANDARD.encode(text));
    }
    secret.remove("stringData");
    secret.insert("data", data);
    Some(())
}

/// Stored on objects, so it never changes: the SHA-256 of the JSON with sorted keys.
pub fn digest(object: &Node) -> String {
    sha256(to_json(object))
}

pub fn has_nulls(node: &Node) -> bool {
    node.is_null() || items(node).any(has_nulls) || entries(node).any(|(_, value)| has_nulls(value))
}

/// The body of an apply, with a digest to record and a field of the metadata that the server must find as it is.
pub fn apply_body(object: &Node, digest: Option<&str>, (key, value): (&str, &str)) -> String {
    let mut object = object.clone();
    if let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) {
        metadata.insert(key, value);
        if digest.is_some() && metadata.get("annotations").is_none() {
            metadata.insert("annotations", Map::default());
        }
        if let Some((digest, annotations)) = digest.zip(metadata.get_mut("annotations").and_then(Node::as_map_mut)) {
            annotations.insert(keys::RENDERING_DIGEST, digest);
        }
    }
    // The server reads the body as YAML, which refuses some characters that JSON takes and folds others.
    let json = to_json(&object);
    let is_unsafe = |letter| matches!(letter, '\u{7f}'..='\u{9f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    if !json.contains(is_unsafe) {
        return json;
    }
    let spell = |letter| if is_unsafe(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.to_string() };
    json.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(yaml: &str) -> Node {
        yaml_serde::from_str(yaml).unwrap()
    }

    /// Objects in clusters carry this digest. Changing it would rewrite them all, and restart what copies annotations.
    #[test]
    fn the_digest_ignores_the_order_of_keys_and_never_changes() {
        let expected = "sha256:43258cff783fe7036d8a43033f830adfc60ec037382473548ac742b888292777";
        assert_eq!(digest(&node("{b: 2, a: 1.0}")), expected);
    }

    #[test]
    fn metadata_copied_from_another_object_is_left_out() {
        let copied = node("metadata: {name: a, uid: x, annotations: {carto.run/rendering-digest: y}}");
        let config_maps = Resource::known("v1", "ConfigMap", "configmaps", true);
        assert_eq!(prepare(&copied, &config_maps), node("metadata: {name: a}"));
    }
}
