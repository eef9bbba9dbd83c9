//! What a server-side apply makes of an object, before defaults, worked out from its `managedFields`.
//!
//! The server can rehearse one request, but not the two that take over Cartographer's fields or empty a collection.

use overprint_yaml::{Map, Node};

use crate::controller::submit::fields::{self, child, entries, field, is_identified, items, keyed_items};
use crate::stamp::canonical_quantity;

pub(super) fn applied(live: &Node, wanted: &Node, managed_fields: &Node) -> Node {
    let others = items(managed_fields).filter(|entry| !fields::is_ours(entry));
    let theirs = others.fold(Node::Null, |all, entry| fields::union(&all, child(entry, "fieldsV1")));
    merge(live, wanted, Managers { ours: &fields::owned(managed_fields), theirs: &theirs })
}

/// The sets of fields, in the `fieldsV1` form, that we and all others manage at some place.
#[derive(Clone, Copy)]
struct Managers<'a> {
    ours: &'a Node,
    theirs: &'a Node,
}

impl<'a> Managers<'a> {
    fn of_field(self, key: &str) -> Self {
        Self { ours: field(self.ours, key), theirs: field(self.theirs, key) }
    }

    fn have_members(self) -> bool {
        [self.ours, self.theirs].into_iter().flat_map(entries).any(|(member, _)| member != ".")
    }

    /// Whether the value is managed as a whole.
    fn are_atomic(self) -> bool {
        let is_managed = !self.ours.is_null() || !self.theirs.is_null();
        is_managed && !self.have_members()
    }
}

fn merge(live: &Node, wanted: &Node, managers: Managers) -> Node {
    match (live, wanted) {
        (Node::Map(_), Node::Map(_)) if !managers.are_atomic() => merge_maps(live, wanted, managers),
        (Node::Seq(_), Node::Seq(_)) if managers.have_members() => merge_lists(live, wanted, managers),
        _ => wanted.clone(),
    }
}

fn merge_maps(live: &Node, wanted: &Node, managers: Managers) -> Node {
    let mut merged = Map::default();
    for (key, value) in entries(live) {
        let kept = match wanted.get(key) {
            Some(wanted)
                if ["limits", "requests"].contains(&key)
                    && wanted.as_map().is_some()
                    && *value == as_quantities(wanted) =>
            {
                Some(value.clone())
            }
            Some(wanted) => Some(merge(value, wanted, managers.of_field(key))),
            None => released(value, managers.of_field(key)),
        };
        kept.into_iter().for_each(|value| merged.insert(key, value));
    }
    entries(wanted)
        .filter(|(key, _)| live.get(key).is_none())
        .for_each(|(key, value)| merged.insert(key, value.clone()));
    merged.into()
}

/// A map of resources as the server spells it, so that `0.5` is not taken for a change from `500m`.
fn as_quantities(resources: &Node) -> Node {
    Node::map(entries(resources).map(|(name, amount)| (name, canonical_quantity(amount))))
}

/// What is left of a value that we no longer render.
fn released(live: &Node, managers: Managers) -> Option<Node> {
    match live {
        _ if managers.ours.is_null() => Some(live.clone()),
        _ if managers.theirs.is_null() => None,
        Node::Map(_) if managers.have_members() => Some(merge_maps(live, &Node::Null, managers)),
        Node::Seq(_) if managers.have_members() => Some(merge_lists(live, &Node::Null, managers)),
        _ => Some(live.clone()),
    }
}

fn merge_lists(live: &Node, wanted: &Node, managers: Managers) -> Node {
    let (ours, theirs) = (keyed_items(managers.ours), keyed_items(managers.theirs));
    // Each live item with its identity and its managers.
    let mut unmatched: Vec<_> = items(live)
        .map(|item| {
            let [ours, theirs] =
                [&ours, &theirs].map(|sets| sets.iter().find(|(identity, _)| is_identified(item, identity)));
            let [our_set, their_set] = [ours, theirs].map(|found| found.map_or(&Node::Null, |(_, set)| set));
            (item, ours.or(theirs).map(|(identity, _)| identity), Managers { ours: our_set, theirs: their_set })
        })
        .collect();
    let mut merged = Vec::new();
    for item in items(wanted) {
        let place = unmatched.iter().position(|(_, identity, _)| identity.is_some_and(|id| is_identified(item, id)));
        merged.push(match place.map(|place| unmatched.remove(place)) {
            Some((live, _, managers)) => merge(live, item, managers),
            None => item.clone(),
        });
    }
    // Managing a field inside an item does not keep the item.
    let holds_item = |set: &Node| set.get(".").is_some() || set.as_map().is_some_and(|set| set.is_empty());
    let stays = |managers: &Managers| managers.ours.is_null() || holds_item(managers.theirs);
    let rest = unmatched.into_iter().filter(|(_, _, managers)| stays(managers));
    Node::seq(merged.into_iter().chain(rest.map(|(item, ..)| item.clone())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(yaml: &str) -> Node {
        yaml_serde::from_str(yaml).unwrap()
    }

    #[test]
    fn our_fields_follow_the_rendering_and_those_of_others_stay() {
        let managed = node(
            r#"
- manager: cartographer
  operation: Update
  fieldsV1:
    f:labels: {".": {}, "f:old": {}}
    f:selector: {}
    f:probe: {"f:path": {}}
    f:containers: {'k:{"name":"web"}': {".": {}, "f:image": {}}, 'k:{"name":"log"}': {".": {}}}
- manager: other
  operation: Update
  fieldsV1:
    f:labels: {"f:audited": {}}
    f:containers: {'k:{"name":"web"}': {"f:tty": {}}, 'k:{"name":"log"}': {"f:tty": {}}, 'k:{"name":"mesh"}': {".": {}}}
"#,
        );
        let live = node(
            "{labels: {old: a, audited: b}, selector: {a: 1}, probe: {path: /, timeout: 1}, unmanaged: 1,
              containers: [{name: web, image: a, tty: true}, {name: log, tty: true}, {name: mesh}]}",
        );
        let wanted = node("{selector: {b: 2}, containers: [{name: web, image: b}, {name: new}]}");
        let expected = node(
            "{labels: {audited: b}, selector: {b: 2}, unmanaged: 1,
              containers: [{name: web, image: b, tty: true}, {name: new}, {name: mesh}]}",
        );
        assert_eq!(applied(&live, &wanted, &managed), expected);
    }
}
