//! Compares a rendering with a live object and its `managedFields`. No I/O.
//!
//! Whoever changes or removes a field takes it from our entry in `managedFields`. So a field that is still ours is as
//! we applied it, however the server has since spelled it (`500m` for `0.5`) or filled it with defaults.

use overprint_yaml::Node;

/// Our field manager.
pub const MANAGER: &str = "overprint";
pub const CARTOGRAPHER: &str = "cartographer";

const NOTHING: &Node = &Node::Null;

pub fn entries(node: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let entries = node.as_map().map_or(&[][..], |map| map);
    entries.iter().filter_map(|entry| Some((entry.key.as_str()?, &entry.item.value)))
}

pub fn items(node: &Node) -> impl Iterator<Item = &Node> {
    node.as_seq().into_iter().flat_map(|items| items.iter()).map(|item| &item.value)
}

fn is_entry_of(entry: &Node, manager: &str, operation: &str) -> bool {
    let text = |key| entry.get(key).and_then(Node::as_str).unwrap_or_default();
    (text("manager"), text("operation"), text("subresource")) == (manager, operation, "")
}

fn is_cartographers(entry: &Node) -> bool {
    is_entry_of(entry, CARTOGRAPHER, "Update")
}

pub fn is_ours(entry: &Node) -> bool {
    is_entry_of(entry, MANAGER, "Apply") || is_cartographers(entry)
}

/// Whether an apply would leave Cartographer's fields behind.
pub fn needs_migration(managed_fields: &Node) -> bool {
    items(managed_fields).any(is_cartographers)
}

/// The fields that we or Cartographer manage, in the `fieldsV1` form.
pub fn owned(managed_fields: &Node) -> Node {
    let sets = items(managed_fields).filter(|entry| is_ours(entry)).filter_map(|entry| entry.get("fieldsV1"));
    sets.fold(Node::Null, |all, set| union(&all, set))
}

pub fn union(left: &Node, right: &Node) -> Node {
    let Some(mut all) = left.as_map().cloned() else { return right.clone() };
    for (key, set) in entries(right) {
        all.insert(key, union(all.get(key).unwrap_or(NOTHING), set));
    }
    all.into()
}

/// `managedFields` with Cartographer's fields recorded as applied by us, so that an apply can remove them.
pub fn migrated(managed_fields: &Node) -> Node {
    let mut ours = items(managed_fields).find(|entry| is_ours(entry)).cloned();
    if let Some(entry) = ours.as_mut().and_then(Node::as_map_mut) {
        entry.insert("manager", MANAGER);
        entry.insert("operation", "Apply");
        entry.insert("fieldsV1", owned(managed_fields));
    }
    Node::seq(ours.into_iter().chain(items(managed_fields).filter(|entry| !is_ours(entry)).cloned()))
}

/// Whether the server may leave this value out when it stores an object.
fn is_blank(value: &Node) -> bool {
    match value {
        Node::Null | Node::Bool(false) | Node::Int(0) => true,
        Node::Str(text) => text.is_empty(),
        Node::Seq(items) => items.is_empty(),
        Node::Map(_) => entries(value).all(|(_, value)| is_blank(value)),
        _ => false,
    }
}

/// Whether `live` has all that `wanted` says. Its maps may have more, which could be defaults.
pub fn covers(live: &Node, wanted: &Node) -> bool {
    match (live, wanted) {
        (_, Node::Null) => true,
        (Node::Null, _) => is_blank(wanted),
        (Node::Map(_), Node::Map(_)) => entries(wanted).all(|(key, value)| covers(child(live, key), value)),
        (Node::Seq(left), Node::Seq(right)) => {
            left.len() == right.len() && items(live).zip(items(wanted)).all(|(live, wanted)| covers(live, wanted))
        }
        _ => live == wanted,
    }
}

pub fn child<'a>(node: &'a Node, key: &str) -> &'a Node {
    node.get(key).unwrap_or(NOTHING)
}

pub fn field<'a>(owned: &'a Node, key: &str) -> &'a Node {
    child(owned, &["f:", key].concat())
}

/// The members of a set that are items of a keyed list: the fields that identify each, and its own set.
pub fn keyed_items(owned: &Node) -> Vec<(Node, &Node)> {
    let identity = |key: &str| serde_json::from_str(key.strip_prefix("k:").or_else(|| key.strip_prefix("v:"))?).ok();
    entries(owned).filter_map(|(key, set)| Some((identity(key)?, set))).collect()
}

/// Whether an item is the one identified. A part of the key that it leaves out, such as a protocol, has a default.
pub fn is_identified(item: &Node, identity: &Node) -> bool {
    match identity {
        Node::Map(_) => entries(identity).all(|(key, value)| item.get(key).is_none_or(|part| part == value)),
        _ => item == identity,
    }
}

/// Whether every field of `applied`, which is what we last applied, is still in place.
pub fn holds(live: &Node, applied: &Node, owned: &Node) -> bool {
    let is_leaf = owned.as_map().is_some_and(|set| set.is_empty());
    match applied {
        Node::Map(_) => entries(applied).all(|(key, value)| holds(child(live, key), value, field(owned, key))),
        _ if is_leaf || covers(live, applied) => true,
        Node::Seq(_) => {
            let keyed = keyed_items(owned);
            items(applied).all(|item| {
                let mut candidates = keyed.iter().filter(|(identity, _)| is_identified(item, identity));
                candidates.any(|(identity, set)| {
                    items(live).any(|live| is_identified(live, identity) && holds(live, item, set))
                })
            })
        }
        _ => false,
    }
}

/// The collections that `wanted` leaves empty while `live` has members of ours in them, each with its JSON Pointer and
/// without those members. They must be emptied first: an apply would turn them into null.
pub fn emptied(live: &Node, wanted: &Node, owned: &Node) -> Vec<(String, Node)> {
    let under = |step: String, found: Vec<(String, Node)>| {
        found.into_iter().map(move |(pointer, rest)| (format!("/{step}{pointer}"), rest))
    };
    let here = |rest: Node| if rest == *live { Vec::new() } else { vec![(String::new(), rest)] };
    match (live, wanted) {
        (Node::Map(_), Node::Map(map)) if map.is_empty() => {
            let theirs = entries(live).filter(|(key, _)| field(owned, key).is_null());
            here(Node::map(theirs.map(|(key, value)| (key, value.clone()))))
        }
        (Node::Seq(_), Node::Seq(list)) if list.is_empty() => {
            let keyed = keyed_items(owned);
            let is_theirs = |item: &&Node| !keyed.iter().any(|(identity, _)| is_identified(item, identity));
            here(Node::seq(items(live).filter(is_theirs).cloned()))
        }
        (Node::Map(_), Node::Map(_)) => entries(wanted)
            .filter(|(_, value)| value.is_collection())
            .flat_map(|(key, value)| {
                under(key.replace('~', "~0").replace('/', "~1"), emptied(child(live, key), value, field(owned, key)))
            })
            .collect(),
        (Node::Seq(_), Node::Seq(_)) => keyed_items(owned)
            .iter()
            .filter_map(|(identity, set)| {
                let (place, live) = items(live).enumerate().find(|(_, item)| is_identified(item, identity))?;
                let wanted = items(wanted).find(|item| is_identified(item, identity))?;
                Some(under(place.to_string(), emptied(live, wanted, set)))
            })
            .flatten()
            .collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(yaml: &str) -> Node {
        yaml_serde::from_str(yaml).unwrap()
    }

    #[test]
    fn a_field_that_is_still_ours_holds_however_the_server_spells_it() {
        let applied = node("{cpu: 0.5, ports: [{port: 80}], hostNetwork: false}");
        let live = node("{cpu: 500m, ports: [{port: 1}, {port: 80, protocol: TCP}]}");
        let owned = node(r#"{"f:cpu": {}, "f:ports": {'k:{"port":80,"protocol":"TCP"}': {".": {}, "f:port": {}}}}"#);
        assert!(holds(&live, &applied, &owned));
    }

    #[test]
    fn a_field_that_someone_changed_or_removed_does_not_hold() {
        let applied = node("{a: 1, env: [{name: A, value: x}]}");
        let owned = node(r#"{"f:a": {}, "f:env": {'k:{"name":"A"}': {".": {}, "f:name": {}}}}"#);
        assert!(!holds(&node("{a: 1, env: [{name: A, value: changed}]}"), &applied, &owned));
        assert!(!holds(&node("{a: 1}"), &applied, &node(r#"{"f:a": {}}"#)));
        assert!(!holds(&node("{a: true}"), &node("{a: false}"), &Node::Null));
    }

    #[test]
    fn migration_makes_one_entry_of_ours_and_leaves_the_others() {
        let before = node(
            "- {manager: kubectl, operation: Update, fieldsV1: {'f:c': {}}}
- {manager: cartographer, operation: Update, apiVersion: v1, fieldsV1: {'f:data': {'f:a': {}}}}
- {manager: overprint, operation: Apply, apiVersion: v1, fieldsV1: {'f:data': {'f:b': {}}}}
- {manager: cartographer, operation: Update, subresource: status, fieldsV1: {'f:status': {}}}",
        );
        let after = node(
            "- {manager: overprint, operation: Apply, apiVersion: v1, fieldsV1: {'f:data': {'f:a': {}, 'f:b': {}}}}
- {manager: kubectl, operation: Update, fieldsV1: {'f:c': {}}}
- {manager: cartographer, operation: Update, subresource: status, fieldsV1: {'f:status': {}}}",
        );
        assert_eq!(migrated(&before), after);
        assert!(needs_migration(&before) && !needs_migration(&after));
    }

    #[test]
    fn emptying_a_map_keeps_the_keys_of_others() {
        let live = node("{spec: {a/b: {ours: 1, theirs: 2}, fine: {}}}");
        let owned = node("{'f:spec': {'f:a/b': {'f:ours': {}}, 'f:fine': {}}}");
        let found = emptied(&live, &node("{spec: {a/b: {}, fine: {}}}"), &owned);
        assert_eq!(found, [("/spec/a~1b".to_owned(), node("{theirs: 2}"))]);
    }
}
