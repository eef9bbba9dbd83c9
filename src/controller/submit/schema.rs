//! Makes a rendering fit for server-side apply.
//!
//! A create or a patch, which Cartographer sends, drops nulls and unknown fields and lets a keyed list repeat a key.
//! An apply refuses all three. The kind's OpenAPI schema says where each of them is out of place.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use overprint_yaml::{Item, Node};
use parking_lot::Mutex;
use serde::Deserialize;

use super::fields::{entries, items};
use crate::controller::cluster::{ApiError, Resource, in_time};
use crate::controller::task::blocking;

const LIFETIME: Duration = Duration::from_secs(300);
/// A schema must be this fresh for a field or a kind to count as unknown, since its CRD may just have changed.
const FRESH: Duration = Duration::from_secs(2);

/// The schemas of one group and version, without their descriptions.
#[derive(Default, Deserialize)]
struct Document {
    components: Components,
}

#[derive(Default, Deserialize)]
struct Components {
    schemas: HashMap<String, Shape>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Shape {
    #[serde(rename = "$ref")]
    reference: Option<String>,
    all_of: Vec<Shape>,
    properties: HashMap<String, Shape>,
    additional_properties: Option<Box<Additional>>,
    items: Option<Box<Shape>>,
    nullable: bool,
    default: Node,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields")]
    preserves_unknown_fields: bool,
    #[serde(rename = "x-kubernetes-list-type")]
    list_type: Option<String>,
    #[serde(rename = "x-kubernetes-list-map-keys")]
    list_keys: Vec<String>,
    #[serde(rename = "x-kubernetes-group-version-kind")]
    kinds: Node,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Additional {
    Any(bool),
    Shaped(Box<Shape>),
}

/// A rendering that an apply accepts, and what it took.
#[derive(Debug, Default)]
pub struct Conformed {
    pub object: Node,
    pub unknown_fields: Vec<String>,
    pub merged_duplicates: bool,
}

impl Document {
    fn fit(&self, resource: &Resource, rendering: &Node) -> Option<Conformed> {
        let is_it = |kind: &Node| {
            let text = |key| kind.get(key).and_then(Node::as_str).unwrap_or_default();
            text("kind") == resource.kind && text("group") == resource.group()
        };
        let shape = self.components.schemas.values().find(|shape| items(&shape.kinds).any(is_it))?;
        let mut notes = Conformed::default();
        notes.object = self.conform(rendering, shape, "", &mut notes);
        Some(notes)
    }

    /// A property with a description refers to its type through `allOf`.
    fn resolve<'a>(&'a self, shape: &'a Shape) -> &'a Shape {
        let reference = shape.reference.as_ref().or_else(|| shape.all_of.first()?.reference.as_ref());
        reference.and_then(|name| self.components.schemas.get(name.rsplit('/').next()?)).unwrap_or(shape)
    }

    fn conform(&self, node: &Node, shape: &Shape, path: &str, notes: &mut Conformed) -> Node {
        let shape = self.resolve(shape);
        match (node, &shape.items) {
            (Node::Map(_), _) => Node::map(entries(node).filter_map(|(key, value)| {
                let path = format!("{path}.{key}");
                let child = match (shape.properties.get(key), shape.additional_properties.as_deref()) {
                    (Some(child), _) => child,
                    (None, Some(Additional::Shaped(child))) => child,
                    (None, Some(Additional::Any(true))) => return Some((key, value.clone())),
                    _ if shape.preserves_unknown_fields || shape.properties.is_empty() => {
                        return Some((key, value.clone()));
                    }
                    _ => {
                        notes.unknown_fields.push(path);
                        return None;
                    }
                };
                (child.nullable || !value.is_null()).then(|| (key, self.conform(value, child, &path, notes)))
            })),
            (Node::Seq(_), Some(item)) => {
                let path = format!("{path}[]");
                let list: Vec<Node> = items(node).map(|value| self.conform(value, item, &path, notes)).collect();
                let length = list.len();
                let list = match shape.list_type.as_deref() {
                    Some("set") => without_repeats(list, Node::clone),
                    Some("map") => without_repeats(list, |value| self.identity(value, item, &shape.list_keys)),
                    _ => list,
                };
                notes.merged_duplicates |= list.len() < length;
                Node::seq(list)
            }
            _ => node.clone(),
        }
    }

    fn identity(&self, value: &Node, shape: &Shape, keys: &[String]) -> Node {
        let default = |key| self.resolve(shape).properties.get(key).map(|property| &property.default);
        Node::seq(keys.iter().map(|key| value.get(key).or_else(|| default(key)).cloned().unwrap_or_default()))
    }
}

/// Keeps the last item of each identity, which is the one that counts in `env`.
fn without_repeats(list: Vec<Node>, identity: impl Fn(&Node) -> Node) -> Vec<Node> {
    let mut places: HashMap<String, usize> = HashMap::default();
    let mut kept: Vec<Option<Node>> = Vec::new();
    for mut item in list {
        let place = places.entry(serde_json::to_string(&identity(&item)).unwrap_or_default()).or_insert(kept.len());
        let earlier = kept.get_mut(*place).and_then(Option::take);
        // A value may refer to the variables above it. So it moves up to the first one's place, for the sake of the
        // values in between, unless it has references of its own.
        let has_references = item.get("value").and_then(Node::as_str).is_some_and(|value| value.contains("$("));
        match earlier {
            Some(_) if !has_references => kept[*place] = Some(item),
            earlier => {
                earlier.and_then(|earlier| expand_self_reference(&mut item, &earlier));
                *place = kept.len();
                kept.push(Some(item));
            }
        }
    }
    kept.into_iter().flatten().collect()
}

/// `PATH=/bin` and then `PATH=$(PATH):/opt` make `PATH=/bin:/opt`.
fn expand_self_reference(variable: &mut Node, earlier: &Node) -> Option<()> {
    let reference = format!("$({})", variable.get("name")?.as_str()?);
    let earlier = earlier.get("value")?.as_str()?;
    // "$$" is an escaped dollar sign, and starts no reference.
    let parts: Vec<_> =
        variable.get("value")?.as_str()?.split("$$").map(|part| part.replace(&reference, earlier)).collect();
    variable.as_map_mut()?.set("value".into(), Item::from(Node::from(parts.join("$$"))));
    Some(())
}

type Fetched = tokio::sync::Mutex<Option<(Instant, Arc<Document>)>>;

/// Fetches schemas, which most renderings never need.
pub struct Schemas {
    client: kube::Client,
    versions: Mutex<HashMap<String, Arc<Fetched>>>,
    needed: Mutex<HashSet<Resource>>,
}

impl Schemas {
    pub fn new(client: kube::Client) -> Self {
        Self { client, versions: Mutex::default(), needed: Mutex::default() }
    }

    /// Whether a rendering of this kind has been unfit before, as others then probably are.
    pub fn was_needed(&self, resource: &Resource) -> bool {
        self.needed.lock().contains(resource)
    }

    /// Gives the rendering as it is if the kind has no published schema.
    pub async fn conform(&self, resource: &Resource, rendering: &Node) -> Result<Conformed, ApiError> {
        let conformed = match self.document(resource, LIFETIME).await?.fit(resource, rendering) {
            Some(conformed) if conformed.unknown_fields.is_empty() => Some(conformed),
            _ => self.document(resource, FRESH).await?.fit(resource, rendering),
        };
        let conformed = conformed.unwrap_or_else(|| Conformed { object: rendering.clone(), ..Default::default() });
        if conformed.merged_duplicates || !conformed.unknown_fields.is_empty() {
            self.needed.lock().insert(resource.clone());
        }
        Ok(conformed)
    }

    async fn document(&self, resource: &Resource, max_age: Duration) -> Result<Arc<Document>, ApiError> {
        let fetched = self.versions.lock().entry(resource.api_version.clone()).or_default().clone();
        let mut fetched = fetched.lock().await;
        if let Some((_, document)) = fetched.as_ref().filter(|(when, _)| when.elapsed() < max_age) {
            return Ok(document.clone());
        }
        let request = http::Request::get(format!("/openapi/v3{}", resource.root()));
        let request = request.header("accept", "application/json").body(Vec::new()).map_err(kube::Error::HttpError)?;
        let document = match in_time(self.client.request_text(request)).await {
            Ok(text) => blocking(move || serde_json::from_str(&text)).await?,
            Err(ApiError { code: 403 | 404, .. }) => Document::default(),
            Err(error) => return Err(error.during("read the kind's schema")),
        };
        Ok(fetched.insert((Instant::now(), Arc::new(document))).1.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCHEMAS: &str = "
components:
  schemas:
    Thing:
      x-kubernetes-group-version-kind: [{group: '', kind: Thing}]
      properties:
        text: {}
        optional: {nullable: true}
        free: {x-kubernetes-preserve-unknown-fields: true, properties: {known: {}}}
        labels: {additionalProperties: {}}
        env: {x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {allOf: [$ref: '#/x/Var']}}
        ports:
          x-kubernetes-list-type: map
          x-kubernetes-list-map-keys: [port, protocol]
          items: {properties: {port: {}, protocol: {default: TCP}}}
    Var: {properties: {name: {}, value: {}}}";

    fn conform(yaml: &str) -> Conformed {
        let document: Document = yaml_serde::from_str(SCHEMAS).unwrap();
        document.fit(&Resource::known("v1", "Thing", "things", true), &node(yaml)).unwrap()
    }

    fn node(yaml: &str) -> Node {
        yaml_serde::from_str(yaml).unwrap()
    }

    #[test]
    fn nulls_stay_only_where_a_create_would_keep_them() {
        let conformed = conform("{text: null, optional: null, free: {known: null, other: null}, labels: {a: null}}");
        assert_eq!(conformed.object, node("{optional: null, free: {other: null}, labels: {}}"));
    }

    #[test]
    fn unknown_fields_are_dropped_and_named() {
        let conformed = conform("{txet: a, env: [{name: A, vaule: b}]}");
        assert_eq!(conformed.object, node("{env: [{name: A}]}"));
        assert_eq!(conformed.unknown_fields, [".txet", ".env[].vaule"]);
    }

    #[test]
    fn a_repeated_variable_ends_with_the_value_that_the_container_would_see() {
        let conformed = conform(
            "env: [{name: A, value: '1'}, {name: P, value: /bin}, {name: B, value: $(A)},
                   {name: A, value: '2'}, {name: P, value: '$(P):$(B):$$(P)'}]",
        );
        let expected = "env: [{name: A, value: '2'}, {name: B, value: $(A)}, {name: P, value: '/bin:$(B):$$(P)'}]";
        assert_eq!(conformed.object, node(expected));
        assert!(conformed.merged_duplicates);
    }

    #[test]
    fn a_key_left_to_its_default_repeats_one_that_is_spelled_out() {
        let conformed = conform("ports: [{port: 53}, {port: 53, protocol: UDP}, {port: 53, protocol: TCP}]");
        assert_eq!(conformed.object, node("ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]"));
    }
}
