//! Decides which object gets a pass, and when.

mod queue;
mod wakes;

use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub use queue::{Lane, Next, Queue, Turn};
pub use wakes::{Topic, Wakes};

use super::cache::Object;
use super::kinds::Kind;

/// One of our own objects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(Arc<KeyParts>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct KeyParts {
    pub kind: Kind,
    pub namespace: Box<str>,
    pub name: Box<str>,
}

impl Key {
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Self {
        Self(Arc::new(KeyParts { kind, namespace: namespace.into(), name: name.into() }))
    }
}

impl std::ops::Deref for Key {
    type Target = KeyParts;

    fn deref(&self) -> &KeyParts {
        &self.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.namespace {
            "" => write!(f, "{}/{}", self.kind.as_str(), self.name),
            namespace => write!(f, "{}/{namespace}/{}", self.kind.as_str(), self.name),
        }
    }
}

/// One state of one object, by which a pass knows the echo of its own write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version(u64);

impl Version {
    pub fn of(object: &Object) -> Self {
        Self(fingerprint((&object.uid, &object.resource_version)))
    }

    pub fn gone(object: &Object) -> Self {
        Self(fingerprint(&object.uid))
    }
}

/// A hash for use within this process.
pub fn fingerprint(value: impl Hash) -> u64 {
    static HASHER: LazyLock<std::hash::RandomState> = LazyLock::new(Default::default);
    HASHER.hash_one(value)
}

/// The wait after so many failures in a row. It doubles, and is jittered so that a crowd does not return together.
pub fn backoff(failures: u32, limit: Duration) -> Duration {
    let wait = Duration::from_millis(100).saturating_mul(2u32.saturating_pow(failures)).min(limit);
    wait.mul_f64(0.5 + fastrand::f64() / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backoff_grows_to_its_limit_and_is_jittered() {
        let limit = Duration::from_secs(30);
        assert!(backoff(1, limit) <= Duration::from_millis(200));
        let waits: Vec<_> = (0..20).map(|_| backoff(u32::MAX, limit)).collect();
        assert!(waits.iter().all(|wait| (limit / 2..=limit).contains(wait)));
        assert!(waits.iter().any(|wait| *wait != waits[0]));
    }
}
