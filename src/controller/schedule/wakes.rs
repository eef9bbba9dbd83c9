//! Who depends on what. A pass follows a topic before it reads what the topic stands for, so no change slips between.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::{Key, Lane, Queue, Version, fingerprint};

/// Something that can change. It is only a hash: a collision would cost one needless pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Topic(u64);

impl Topic {
    pub fn of(subject: impl Hash) -> Self {
        Self(fingerprint(subject))
    }

    /// Any stamped object of this owner.
    pub fn controlled_by(uid: &str) -> Self {
        Self::of(("controlled by", uid))
    }
}

pub struct Wakes {
    queue: Arc<Queue>,
    followers: Mutex<HashMap<Topic, HashSet<Key>>>,
}

impl Wakes {
    pub fn new(queue: Arc<Queue>) -> Self {
        Self { queue, followers: Mutex::default() }
    }

    pub fn follow(&self, key: &Key, topic: Topic) {
        self.followers.lock().entry(topic).or_default().insert(key.clone());
    }

    pub fn unfollow(&self, key: &Key, topic: Topic) {
        let mut followers = self.followers.lock();
        if followers.get_mut(&topic).is_some_and(|keys| keys.remove(key) && keys.is_empty()) {
            followers.remove(&topic);
        }
    }

    /// Wakes the topic's followers, but for one whose own write made `version`.
    pub fn publish(&self, topic: Topic, lane: Lane, version: Option<Version>) {
        let keys: Vec<Key> = self.followers.lock().get(&topic).into_iter().flatten().cloned().collect();
        for key in keys {
            self.queue.wake(key, lane, version);
        }
    }
}
