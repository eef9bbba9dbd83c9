//! A cached object: its JSON as the server sent it, and the few fields that are looked at without parsing.

use foldhash::HashMap;
use overprint_yaml::Node;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use crate::controller::cluster::Resource;
use crate::controller::submit::fields::{CARTOGRAPHER, MANAGER};

/// Text is several times smaller than any tree, and takes every object, however malformed its spec.
#[derive(Debug)]
pub struct Object {
    pub namespace: Box<str>,
    pub name: Box<str>,
    pub uid: Box<str>,
    pub resource_version: Box<str>,
    pub generation: i64,
    pub terminating: bool,
    pub controller: Option<Box<OwnerReference>>,
    json: Box<str>,
    managed_fields: Box<str>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OwnerReference {
    pub api_version: Box<str>,
    pub kind: Box<str>,
    pub name: Box<str>,
    pub uid: Box<str>,
    controller: Option<bool>,
}

#[derive(Deserialize)]
struct Head<'a> {
    #[serde(borrow, default)]
    metadata: Metadata<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata<'a> {
    namespace: Box<str>,
    name: Box<str>,
    uid: Box<str>,
    resource_version: Box<str>,
    generation: i64,
    deletion_timestamp: Option<&'a str>,
    owner_references: Vec<OwnerReference>,
    #[serde(borrow)]
    managed_fields: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ManagedFields<'a> {
    #[serde(default)]
    manager: String,
    #[serde(default)]
    operation: &'a str,
    #[serde(default)]
    subresource: &'a str,
}

impl Object {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        let Head { metadata } = serde_json::from_str(json)?;
        let (json, managed_fields) = match metadata.managed_fields.map(RawValue::get) {
            Some(entries) => {
                let start = entries.as_ptr().addr() - json.as_ptr().addr();
                ([&json[..start], "null", &json[start + entries.len()..]].concat(), relevant_entries(entries)?)
            }
            None => (json.to_owned(), String::new()),
        };
        let controller = metadata.owner_references.into_iter().find(|reference| reference.controller == Some(true));
        Ok(Self {
            namespace: metadata.namespace,
            name: metadata.name,
            uid: metadata.uid,
            resource_version: metadata.resource_version,
            generation: metadata.generation,
            terminating: metadata.deletion_timestamp.is_some(),
            controller: controller.map(Box::new),
            json: json.into(),
            managed_fields: managed_fields.into(),
        })
    }

    pub fn decode<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(&self.json)
    }

    /// The status alone. One that cannot be read counts as none, and is replaced.
    pub fn status<T: DeserializeOwned + Default>(&self) -> T {
        #[derive(Deserialize)]
        struct WithStatus<T> {
            status: T,
        }
        self.decode::<WithStatus<T>>().map(|object| object.status).unwrap_or_default()
    }

    /// The object as templates and paths see it.
    pub fn to_node(&self, resource: &Resource) -> serde_json::Result<Node> {
        let mut node: Node = self.decode()?;
        if let Some(map) = node.as_map_mut() {
            // The items of a list of a built-in kind come without these.
            map.insert("apiVersion", resource.api_version.as_str());
            map.insert("kind", resource.kind.as_str());
        }
        if let Some(metadata) = node.get_mut("metadata").and_then(Node::as_map_mut) {
            metadata.remove("managedFields");
        }
        Ok(node)
    }

    /// Our entry of `managedFields` or, while Cartographer has one, all of them.
    pub fn managed_fields(&self) -> Node {
        serde_json::from_str(&self.managed_fields).unwrap_or_default()
    }

    pub fn has_label(&self, key: &str) -> bool {
        #[derive(Deserialize)]
        struct Labelled {
            labels: HashMap<String, IgnoredAny>,
        }
        #[derive(Deserialize)]
        struct WithMetadata {
            metadata: Labelled,
        }
        self.decode::<WithMetadata>().is_ok_and(|object| object.metadata.labels.contains_key(key))
    }

    pub fn is_controlled_by(&self, owner: &Self) -> bool {
        self.controller.as_ref().is_some_and(|controller| controller.uid == owner.uid)
    }

    /// The place of this version in the kind's history, where the server numbers them.
    pub fn version(&self) -> Option<u64> {
        self.resource_version.parse().ok()
    }
}

/// Taking over Cartographer's entry means writing all entries back. Otherwise only our own is of use.
fn relevant_entries(json: &str) -> serde_json::Result<String> {
    let mut ours = String::new();
    for entry in serde_json::from_str::<Vec<&RawValue>>(json)? {
        let ManagedFields { manager, operation, subresource } = serde_json::from_str(entry.get())?;
        match (manager.as_str(), operation, subresource) {
            (CARTOGRAPHER, "Update", "") => return Ok(json.into()),
            (MANAGER, "Apply", "") => ours = format!("[{entry}]"),
            _ => {}
        }
    }
    Ok(ours)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fields_of_other_managers_are_not_kept() {
        let object = Object::parse(
            r#"{"metadata": {"name": "a", "managedFields": [
                {"manager": "kubectl", "operation": "Update", "fieldsV1": {"f:theirs": {}}},
                {"manager": "cartographer", "operation": "Update", "subresource": "status", "fieldsV1": {}},
                {"manager": "overprint", "operation": "Apply", "fieldsV1": {"f:ours": {}}}
            ]}, "data": {}}"#,
        )
        .unwrap();
        assert_eq!(&*object.json, r#"{"metadata": {"name": "a", "managedFields": null}, "data": {}}"#);
        assert_eq!(object.managed_fields().as_seq().unwrap().len(), 1);
    }

    #[test]
    fn an_object_too_deep_to_decode_is_still_cached() {
        let json = format!(r#"{{"metadata": {{"name": "a"}}, "spec": {}{}}}"#, "[".repeat(5000), "]".repeat(5000));
        let object = Object::parse(&json).unwrap();
        assert_eq!(&*object.name, "a");
        assert!(object.decode::<Node>().is_err());
    }
}
