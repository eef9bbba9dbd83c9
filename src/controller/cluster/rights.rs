//! What accounts have been found to be allowed to list, so that the cache shows an owner only what it could read.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use parking_lot::Mutex;

use super::Resource;
use crate::controller::cache::{Change, Content, Scope, Watch, Watches};

/// A change of RBAC ends every verdict at once. This is for other authorizers.
const LIFETIME: Duration = Duration::from_secs(600);
/// The API server's authorizer may learn of a change later than we do.
const AUTHORIZER_LAG: Duration = Duration::from_secs(2);

/// The watches on roles and bindings. They keep nothing.
pub struct Rbac {
    pub watches: Vec<Arc<Watch>>,
    changed: Arc<Mutex<Option<Instant>>>,
}

impl Rbac {
    pub fn watch(watches: &Watches) -> Self {
        let changed = Arc::<Mutex<_>>::default();
        let start = |kind: &str| {
            let (plural, namespaced) = (format!("{}s", kind.to_lowercase()), !kind.starts_with("Cluster"));
            let resource = Resource::known("rbac.authorization.k8s.io/v1", kind, &plural, namespaced);
            let changed = changed.clone();
            let listener = move |_: Change<'_>| *changed.lock() = Some(Instant::now());
            watches.start(Scope::all(resource, Content::Nothing), Box::new(listener))
        };
        Self { watches: ["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"].map(start).into(), changed }
    }

    fn still_holds(&self, asked: Instant) -> bool {
        let is_after = |changed: Instant| {
            asked > changed + AUTHORIZER_LAG || asked > changed && changed.elapsed() < AUTHORIZER_LAG
        };
        asked.elapsed() < LIFETIME && self.changed.lock().is_none_or(is_after)
    }
}

/// For each collection, whether one account may list it, and when that was asked.
type Verdict = tokio::sync::Mutex<Option<(bool, Instant)>>;

#[derive(Default)]
pub struct Rights(Mutex<HashMap<String, Arc<Verdict>>>);

impl Rights {
    /// The last verdict on a collection or, if that is too old, the one that `ask` gives.
    pub async fn may_list<E>(
        &self,
        collection: &str,
        rbac: &Rbac,
        ask: impl Future<Output = Result<bool, E>>,
    ) -> Result<bool, E> {
        let verdict = self.0.lock().entry(collection.into()).or_default().clone();
        let mut verdict = verdict.lock().await;
        if let Some((allowed, _)) = verdict.filter(|(_, asked)| rbac.still_holds(*asked)) {
            return Ok(allowed);
        }
        let asked = Instant::now();
        Ok(verdict.insert((ask.await?, asked)).0)
    }
}
