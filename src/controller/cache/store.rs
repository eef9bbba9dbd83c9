//! The objects of one watch. It hears from the watch and from the replies to our own requests, in any order, and
//! never goes back in time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use foldhash::{HashMap, HashSet};

use super::Object;
use crate::controller::cluster::REQUEST_TIMEOUT;

type Place = Box<str>;

fn place(namespace: &str, name: &str) -> Place {
    [namespace, "/", name].concat().into()
}

/// The version of an object that was held before another, if any.
pub struct Replaced(pub Option<Arc<Object>>);

#[derive(Default)]
pub struct Store {
    objects: HashMap<Place, Arc<Object>>,
    by_controller: HashMap<Box<str>, Vec<Arc<Object>>>,
    /// The last version of each object that went lately, so that a late reply cannot bring it back.
    departed: HashMap<Box<str>, Option<u64>>,
    departures: VecDeque<(Instant, Box<str>)>,
    /// During a list, the objects that it has not confirmed yet.
    unconfirmed: HashSet<Place>,
    /// Counts changes.
    pub revision: u64,
}

impl Store {
    pub fn get(&self, namespace: &str, name: &str) -> Option<Arc<Object>> {
        self.objects.get(&place(namespace, name)).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Object>> {
        self.objects.values().cloned().collect()
    }

    pub fn controlled_by(&self, uid: &str) -> Vec<Arc<Object>> {
        self.by_controller.get(uid).cloned().unwrap_or_default()
    }

    /// Takes in a version, unless it is no news.
    pub fn put(&mut self, object: &Arc<Object>) -> Option<Replaced> {
        let held = self.get(&object.namespace, &object.name).and_then(|held| held.version());
        let known = held.max(self.departed.get(&object.uid).copied().flatten());
        if object.version().is_some() && object.version() <= known {
            return None;
        }
        Some(self.replace(object))
    }

    /// Drops an object, given its last version, and returns what was held of it.
    pub fn remove(&mut self, last: &Object) -> Option<Arc<Object>> {
        while let Some((_, uid)) = self.departures.pop_front_if(|(when, _)| when.elapsed() > REQUEST_TIMEOUT) {
            self.departed.remove(&uid);
        }
        let departed = self.departed.entry(last.uid.clone()).or_default();
        *departed = last.version().max(*departed);
        self.departures.push_back((Instant::now(), last.uid.clone()));
        self.get(&last.namespace, &last.name)
            .filter(|held| last.version().is_none() || held.version() <= last.version())?;
        self.take(&place(&last.namespace, &last.name))
    }

    /// Drops an object that still exists.
    pub fn evict(&mut self, object: &Object) {
        self.take(&place(&object.namespace, &object.name));
    }

    pub fn begin_list(&mut self) {
        self.unconfirmed = self.objects.keys().cloned().collect();
        self.departed.clear();
    }

    /// Takes in an item of a list. It outranks what was held before the list began even if its version is lower,
    /// as after etcd is restored from a backup.
    pub fn put_listed(&mut self, object: &Arc<Object>) -> Option<Replaced> {
        if !self.unconfirmed.remove(&place(&object.namespace, &object.name)) {
            return self.put(object);
        }
        let held = self.get(&object.namespace, &object.name);
        let same = held.is_some_and(|held| held.resource_version == object.resource_version);
        (!same).then(|| self.replace(object))
    }

    /// Drops and returns the objects that the list did not have.
    pub fn end_list(&mut self) -> Vec<Arc<Object>> {
        std::mem::take(&mut self.unconfirmed).iter().filter_map(|place| self.take(place)).collect()
    }

    fn replace(&mut self, object: &Arc<Object>) -> Replaced {
        let place = place(&object.namespace, &object.name);
        let old = self.take(&place);
        if let Some(controller) = &object.controller {
            self.by_controller.entry(controller.uid.clone()).or_default().push(object.clone());
        }
        self.unconfirmed.remove(&place);
        self.objects.insert(place, object.clone());
        self.revision += 1;
        Replaced(old)
    }

    fn take(&mut self, place: &str) -> Option<Arc<Object>> {
        let object = self.objects.remove(place)?;
        if let Some(controller) = &object.controller
            && let Some(siblings) = self.by_controller.get_mut(&controller.uid)
        {
            siblings.retain(|sibling| !Arc::ptr_eq(sibling, &object));
            if siblings.is_empty() {
                self.by_controller.remove(&controller.uid);
            }
        }
        self.revision += 1;
        Some(object)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn object(name: &str, uid: &str, version: u64) -> Arc<Object> {
        let json = serde_json::json!({"metadata": {
            "name": name, "uid": uid, "resourceVersion": version.to_string(),
            "ownerReferences": [{"uid": "owner", "controller": true}],
        }});
        Arc::new(Object::parse(&json.to_string()).unwrap())
    }

    #[test]
    fn a_lagging_watch_does_not_undo_our_own_write() {
        let mut store = Store::default();
        assert!(store.put(&object("a", "1", 7)).is_some());
        assert!(store.put(&object("a", "1", 6)).is_none());
        assert!(store.put(&object("a", "1", 7)).is_none());
        assert_eq!(store.get("", "a").unwrap().version(), Some(7));
    }

    #[test]
    fn a_late_reply_does_not_bring_a_deleted_object_back() {
        let mut store = Store::default();
        store.remove(&object("a", "1", 8));
        assert!(store.put(&object("a", "1", 7)).is_none());
        assert!(store.controlled_by("owner").is_empty());
    }

    #[test]
    fn a_late_deletion_spares_the_object_made_in_its_place() {
        let mut store = Store::default();
        store.put(&object("a", "2", 9));
        assert!(store.remove(&object("a", "1", 8)).is_none());
        assert_eq!(store.controlled_by("owner").len(), 1);
    }

    #[test]
    fn a_list_replaces_what_was_held() {
        let mut store = Store::default();
        store.put(&object("kept", "1", 50));
        store.put(&object("gone", "2", 51));
        store.begin_list();
        store.put_listed(&object("kept", "1", 3));
        assert_eq!(&*store.end_list()[0].name, "gone");
        assert_eq!(store.get("", "kept").unwrap().version(), Some(3));
    }
}
