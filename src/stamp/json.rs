//! Small tools for nodes that hold JSON data.

use std::borrow::Cow;

use overprint_yaml::{Entry, Item, Map, Node};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::api::ObjectRef;

/// Any of the API's types as a node.
pub fn to_node(value: &impl Serialize) -> Node {
    serde_json::to_value(value).and_then(Node::deserialize).unwrap_or_default()
}

/// The string under these keys, or "".
pub fn text_at<'a>(node: &'a Node, keys: &[&str]) -> &'a str {
    node.at(keys).and_then(Node::as_str).unwrap_or_default()
}

pub fn reference_to(object: &Node) -> ObjectRef {
    ObjectRef {
        api_version: text_at(object, &["apiVersion"]).into(),
        kind: text_at(object, &["kind"]).into(),
        namespace: text_at(object, &["metadata", "namespace"]).into(),
        name: text_at(object, &["metadata", "name"]).into(),
        ..ObjectRef::default()
    }
}

/// `sha256:` and the digest in hexadecimal.
pub fn sha256(content: impl AsRef<[u8]>) -> String {
    format!("sha256:{:x}", Sha256::digest(content))
}

/// The items of a list. Anything else has none.
pub fn items(node: Option<&Node>) -> impl Iterator<Item = &Node> + Clone {
    node.and_then(Node::as_seq).map_or(&[][..], |items| items).iter().map(|item| &item.value)
}

/// The entries of a map. Anything else has none.
pub fn entries(node: Option<&Node>) -> impl Iterator<Item = (&Node, &Node)> {
    node.and_then(Node::as_map).map_or(&[][..], |map| map).iter().map(|entry| (&entry.key, &entry.item.value))
}

/// A copy in which every map is ordered by key, which is how templates have always met their context.
pub fn sorted(node: &Node) -> Node {
    match node {
        Node::Map(map) => {
            let copy = |entry: &Entry| Entry { key: entry.key.clone(), item: Item::from(sorted(&entry.item.value)) };
            let mut entries: Vec<_> = map.iter().map(copy).collect();
            sort_entries(&mut entries);
            Map::from(entries).into()
        }
        Node::Seq(items) => Node::seq(items.iter().map(|item| sorted(&item.value))),
        scalar => scalar.clone(),
    }
}

pub(super) fn sort_entries(entries: &mut [Entry]) {
    entries.sort_by(|a, b| a.key.as_text().cmp(&b.key.as_text()));
}

/// A string as it is, anything else as JSON.
pub fn plain_text(node: &Node) -> Cow<'_, str> {
    node.as_text().map_or_else(|| to_json(node).into(), |text| text.to_str_lossy())
}

/// Whether a value is the one that a template gives as text. Numbers and booleans count by their spelling.
pub(super) fn is_spelled(node: &Node, text: &str) -> bool {
    !node.is_null() && !node.is_collection() && plain_text(node) == text
}

/// Compact JSON with sorted keys. The nodes here come from JSON or have been checked, so they can be written.
pub fn to_json(node: &Node) -> String {
    overprint_yaml::to_json(node).unwrap_or_default()
}

/// Gives YAML the meaning that it has once it has been through JSON: keys are strings, and `2.0` is `2`.
pub fn conform_to_json(node: &mut Node) -> Result<(), String> {
    if is_json(node) { Ok(()) } else { make_json(node) }
}

fn is_json(node: &Node) -> bool {
    match node {
        Node::Map(map) => map.iter().all(|entry| entry.key.as_text().is_some() && is_json(&entry.item.value)),
        Node::Seq(items) => items.iter().all(|item| is_json(&item.value)),
        Node::Float(number) => number.is_finite() && as_integer(*number).is_none(),
        _ => true,
    }
}

fn as_integer(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < 2_f64.powi(63)).then_some(number as i64)
}

fn make_json(node: &mut Node) -> Result<(), String> {
    match node {
        Node::Float(number) if !number.is_finite() => return Err("an object cannot hold .inf or .nan".into()),
        Node::Float(number) => *node = as_integer(*number).map_or(Node::Float(*number), Node::Int),
        Node::Seq(_) => {
            let mut items = node.as_seq_mut().into_iter().flat_map(|items| items.iter_mut());
            items.try_for_each(|item| make_json(&mut item.value))?;
        }
        Node::Map(map) => {
            let mut converted = Map::with_capacity(map.len());
            for Entry { key, item } in map.iter() {
                if key.is_collection() {
                    return Err(format!("a key must be a string, not {}", key.type_name()));
                }
                let mut item = item.clone();
                make_json(&mut item.value)?;
                converted.set(Node::from(&*plain_text(key)), item);
            }
            *node = converted.into();
        }
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
pub(super) fn yaml(text: &str) -> Node {
    yaml_serde::from_str(text).unwrap()
}
