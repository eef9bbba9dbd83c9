//! Turns rendered documents into objects of the owner: checked, in its namespace, labelled and owned.

use std::collections::HashSet;

use overprint_yaml::{Entry, Excess, FileId, Item, Map, Node, Pos, measure};

use super::{RenderError, Template};
use crate::api::Lifecycle;
use crate::stamp::context::Context;
use crate::stamp::json::{conform_to_json, plain_text, reference_to, text_at};

/// The position of the fields that are set here.
pub const FINISHING: Pos = Pos { file: FileId(u32::MAX), line: 1, column: 1 };

/// For all the objects of a step. An API server stores none above 1.5 MiB.
const MAX_BYTES: usize = 16 << 20;
const MAX_OBJECTS: usize = 1000;
/// Deeper objects could be stored, but not read back.
const MAX_DEPTH: usize = 100;

pub(super) fn finish(objects: &mut Vec<Item>, template: &Template, context: &Context) -> Result<(), RenderError> {
    objects.retain(|object| !object.value.is_null());
    let count = objects.len();
    let fail = |message: String| Err(RenderError::new(message));
    match (count, template.lifecycle()) {
        (0, _) => return fail("the template renders no object".into()),
        (1, _) | (2..=MAX_OBJECTS, Lifecycle::Mutable) => {}
        (_, Lifecycle::Mutable) => {
            return fail(format!("the template renders {count} objects; the limit is {MAX_OBJECTS}"));
        }
        _ => return fail(format!("the template renders {count} objects, but a run must be exactly one")),
    }
    let mut room = MAX_BYTES;
    let mut names = HashSet::new();
    for (index, object) in objects.iter_mut().enumerate() {
        let mut finish_one = |object: &mut Node| {
            room -= measure(object, room, MAX_DEPTH).map_err(describe)?;
            conform_to_json(object)?;
            claim(object, context)?;
            if count > 1 && !names.insert(identity(object)) {
                return Err(format!("{} is rendered twice", identity(object)));
            }
            Ok(())
        };
        finish_one(&mut object.value).map_err(|problem: String| match template.layer(object.pos.file) {
            _ if count == 1 => RenderError::new(problem),
            Some(layer) => RenderError::at(layer, object.pos.line, format!("object {}: {problem}", index + 1)),
            None => RenderError::new(format!("object {}: {problem}", index + 1)),
        })?;
    }
    Ok(())
}

fn describe(excess: Excess) -> String {
    match excess {
        Excess::Size => format!("the rendering is larger than the limit of {} MiB", MAX_BYTES >> 20),
        Excess::Depth => format!("the object nests more than {MAX_DEPTH} levels deep"),
    }
}

/// `Deployment.apps shop`
fn identity(object: &Node) -> String {
    let reference = reference_to(object);
    format!("{} {}", [&reference.kind, reference.group()].join(".").trim_end_matches('.'), reference.name)
}

fn claim(object: &mut Node, context: &Context) -> Result<(), String> {
    let owner = context.owner();
    match object {
        Node::Map(_) if text_at(object, &["kind"]).is_empty() => return Err("the rendered object has no kind".into()),
        Node::Map(_) => {}
        other => return Err(format!("a rendered document must be a map, not {}", other.type_name())),
    }
    let metadata = child_map(object.as_map_mut(), "metadata")?;
    match metadata.get("namespace").filter(|namespace| !namespace.is_null()).map(plain_text).as_deref() {
        Some(namespace) if !namespace.is_empty() && namespace != owner.namespace() => {
            return Err("cannot set namespace in resource template".into());
        }
        _ => set_namespace(metadata, owner.namespace()),
    }
    let labels = child_map(Some(&mut *metadata), "labels")?;
    if labels.iter().any(|label| label.item.value.as_text().is_none()) {
        make_label_values(labels)?;
    }
    for Entry { key, item } in context.labels().as_node().as_map().into_iter().flat_map(|labels| labels.iter()) {
        labels.set(key.clone(), Item::new(item.value.clone(), FINISHING));
    }
    set(metadata, "ownerReferences", owner.references().clone());
    Ok(())
}

/// It goes after the name, so that an overlay that adds labels does not move it in a diff of two renderings.
fn set_namespace(metadata: &mut Map, namespace: &str) {
    metadata.remove("namespace");
    let place = metadata.position_of(b"name").or(metadata.position_of(b"generateName")).map_or(0, |name| name + 1);
    let entry = Entry { key: "namespace".into(), item: Item::new(namespace.into(), FINISHING) };
    metadata.edit(|entries| entries.insert(place, entry));
}

fn set(map: &mut Map, key: &str, value: Node) {
    map.set(key.into(), Item::new(value, FINISHING));
}

/// The map under a key, which is added if it is missing or null.
fn child_map<'a>(parent: Option<&'a mut Map>, key: &str) -> Result<&'a mut Map, String> {
    let child = parent.and_then(|parent| {
        if parent.get(key).is_none_or(Node::is_null) {
            set(parent, key, Map::with_capacity(8).into());
        }
        parent.get_mut(key)?.as_map_mut()
    });
    child.ok_or_else(|| format!("the {key} of the rendered object must be a map"))
}

/// `version: 2` is the label "2", and a null is no label.
fn make_label_values(labels: &mut Map) -> Result<(), String> {
    labels.edit(|entries| entries.retain(|entry| !entry.item.value.is_null()));
    for (key, item) in labels.entries_mut() {
        if item.value.is_collection() {
            return Err(format!("label {} must be a string, not {}", plain_text(key), item.value.type_name()));
        }
        item.value = plain_text(&item.value).into_owned().into();
    }
    Ok(())
}
