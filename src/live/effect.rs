//! One thing that the controller would do to one object, in a form that is safe to print.

use overprint_yaml::{Item, Node, Seq};

use crate::api::keys;
use crate::stamp::{Secrets, Stored, text_at};

/// What the server or the controller changes with every write, or sets on every object.
const BOOKKEEPING: [&str; 5] = ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"];
const OWN_ANNOTATIONS: [&str; 3] = [keys::RENDERING_DIGEST, keys::RUN_DIGEST, keys::RUN_NUMBER];
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const MASK: &str = "***";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Change,
    /// A new run of a step that has had one.
    Rerun,
    Delete,
}

pub struct Effect {
    pub action: Action,
    /// Empty for a Runnable.
    pub step: String,
    /// As kubectl takes it: `deployments.apps`.
    pub resource: String,
    pub name: String,
    /// The object or, for a re-run, the last run. Null if there is none.
    pub before: Node,
    pub after: Node,
}

impl Effect {
    /// `stored` is the object afterwards or, for a deletion, the one deleted. None if nothing that matters changes.
    pub(super) fn new(action: Action, before: &Node, stored: &Stored) -> Option<Self> {
        let (before, after) = match action {
            Action::Delete => (Node::Null, Node::Null),
            _ => (essence(before, action), essence(&stored.object, action)),
        };
        let name = match stored.name() {
            "" => format!("{}*", text_at(&stored.object, &["metadata", "generateName"])),
            name => name.into(),
        };
        let step = text_at(&stored.object, &["metadata", "labels", keys::RESOURCE_NAME]).into();
        let effect = Self { action, step, resource: stored.resource.clone(), name, before, after };
        (action != Action::Change || effect.before != effect.after).then_some(effect)
    }

    /// Masks a Secret's values, and those of `secrets` wherever else they stand. What changed still differs.
    pub(super) fn mask(&mut self, secrets: &Secrets) {
        let is_secret = Secrets::is_secret(&self.after);
        let masked = |node, other, side| Masker { secrets, is_secret, side }.mask(node, Some(other), &mut Vec::new());
        (self.before, self.after) =
            (masked(&self.before, &self.after, "before"), masked(&self.after, &self.before, "after"));
    }
}

/// An object without its status and bookkeeping.
fn essence(object: &Node, action: Action) -> Node {
    let Some(mut object) = object.as_map().cloned() else { return Node::Null };
    object.remove("status");
    if let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) {
        let expected: &[_] = match action {
            Action::Create => &["ownerReferences"],
            Action::Rerun => &["ownerReferences", "name", "finalizers"],
            Action::Change | Action::Delete => &[],
        };
        BOOKKEEPING.iter().chain(expected).for_each(|key| drop(metadata.remove(key)));
        if action == Action::Create && metadata.get("generateName").is_some() {
            metadata.remove("name");
        }
        if let Some(annotations) = metadata.get_mut("annotations").and_then(Node::as_map_mut) {
            OWN_ANNOTATIONS.iter().for_each(|key| drop(annotations.remove(key)));
            if annotations.is_empty() {
                metadata.remove("annotations");
            }
        }
    }
    object.into()
}

struct Masker<'a> {
    secrets: &'a Secrets,
    is_secret: bool,
    side: &'static str,
}

impl Masker<'_> {
    /// `other` is the node at the same `path` on the other side.
    fn mask<'n>(&self, node: &'n Node, other: Option<&Node>, path: &mut Vec<&'n str>) -> Node {
        let is_payload = matches!(path[..], ["data" | "stringData", _] | ["metadata", "annotations", LAST_APPLIED]);
        let hidden = match node {
            _ if self.is_secret && is_payload => MASK.to_owned(),
            Node::Str(text) => self.secrets.hide(text.to_string()),
            Node::Map(map) => {
                return Node::map(map.iter().map(|entry| {
                    let key = entry.key.as_str().unwrap_or_default();
                    path.push(key);
                    let value = self.mask(&entry.item.value, other.and_then(|other| other.get(key)), path);
                    path.pop();
                    (entry.key.clone(), value)
                }));
            }
            Node::Seq(items) => {
                let other = |place: usize| Some(&other?.as_seq()?.get(place)?.value);
                let masked = items.iter().enumerate().map(|(place, item)| self.mask(&item.value, other(place), path));
                return masked.map(Item::from).collect::<Seq>().into();
            }
            _ => return node.clone(),
        };
        let hides_the_change = |other: &Node| {
            other != node
                && (hidden == MASK || other.as_str().is_some_and(|text| self.secrets.hide(text.into()) == hidden))
        };
        if other.is_some_and(hides_the_change) { format!("{hidden} ({})", self.side).into() } else { hidden.into() }
    }
}
