//! `overprint controller`: the only part that writes to a cluster.
//!
//! ```text
//!            ┌─ cache ──┐ topics ┌ schedule ┐ turns ┌ reconcile ┐       ┌ submit ─┐
//! watches ──▶│ raw JSON │───────▶│ who is   │──────▶│ one pass, │──────▶│ as the  │──▶ stamped objects
//!            │ catalog  │        │ woken    │       │ by stamp  │       │ account │
//!            └──────────┘        └──────────┘       └───────────┘       └─────────┘
//!                 ▲                                       │ status, Events   │
//!                 └────────── replies to our own writes ──┴──────────────────┘
//! ```
//!
//! A pass follows a topic for each thing that it reads, and holds the watches that it needs. So a change wakes just
//! those who read it, and a watch runs for just as long as someone needs it.

mod cache;
mod catalog;
pub mod cluster;
mod endpoints;
mod events;
mod kinds;
mod leader;
mod metrics;
mod process;
mod reconcile;
mod schedule;
pub mod submit;
mod task;

use std::sync::Arc;
use std::time::Duration;

pub use cache::Object;
use foldhash::HashMap;
pub use kinds::Kind;
pub use leader::LeaseSettings;
use overprint_ytt::Limits;
use parking_lot::Mutex;
pub use process::{Settings, run};
use tokio::task::JoinSet;

use self::cache::{Change, Content, Scope, Watch, Watches};
use self::catalog::Catalog;
use self::cluster::{Accounts, Cluster, Discovery};
use self::events::Events;
use self::metrics::Metrics;
use self::reconcile::Memory;
use self::schedule::{Key, Lane, Queue, Version, Wakes};
use self::submit::schema::Schemas;
use crate::api::OwnerKind;

/// How long the Events that are still queued may delay an exit.
const EVENT_FLUSH: Duration = Duration::from_secs(1);

/// All that one term as leader knows. Dropping it stops its watches.
pub struct Controller {
    cluster: Arc<Cluster>,
    discovery: Discovery,
    schemas: Schemas,
    accounts: Accounts,
    watches: Watches,
    owners: HashMap<Kind, Arc<Watch>>,
    catalog: Catalog,
    queue: Arc<Queue>,
    wakes: Arc<Wakes>,
    memories: Mutex<HashMap<Key, Memory>>,
    events: Events,
    metrics: Arc<Metrics>,
    limits: Limits,
}

impl Controller {
    fn start(cluster: Arc<Cluster>, metrics: Arc<Metrics>, settings: &Settings) -> Arc<Self> {
        let queue = Arc::new(Queue::new(settings.concurrency, settings.slow_concurrency, metrics.clone()));
        let wakes = Arc::new(Wakes::new(queue.clone()));
        let mut watches = Watches::new(cluster.client(), wakes.clone(), metrics.clone());
        let watch = |kind| (kind, watch_owners(kind, settings.shard.clone(), &watches, queue.clone()));
        let owners: HashMap<_, _> = OwnerKind::ALL.map(Kind::Owner).into_iter().map(watch).collect();
        if settings.shard.is_some() {
            let owners = owners.clone();
            watches.keep_only(move |object| has_owner_among(&owners, object));
        }
        Arc::new(Self {
            discovery: Discovery::new(cluster.client()),
            schemas: Schemas::new(cluster.client()),
            accounts: Accounts::new(cluster.clone(), &watches),
            catalog: Catalog::start(&watches, &queue, &wakes),
            events: Events::new(metrics.clone()),
            memories: Mutex::default(),
            limits: settings.limits,
            cluster,
            watches,
            owners,
            queue,
            wakes,
            metrics,
        })
    }

    fn watch_of(&self, kind: Kind) -> Option<&Arc<Watch>> {
        self.owners.get(&kind).or_else(|| self.catalog.watches.get(&kind))
    }

    /// Waits until no watch on our own kinds or on accounts is listing. No pass begins before that.
    async fn synced(&self) {
        for watch in self.catalog.watches.values().chain(self.owners.values()).chain([&self.accounts.watch]) {
            watch.synced().await;
        }
    }

    /// Runs passes until `stop`, and then lets those that are running finish. Dropping the future ends them at once.
    async fn work(self: Arc<Self>, stop: impl Future<Output = ()>, drain: Duration) {
        let mut passes = JoinSet::new();
        let dispatch = async {
            loop {
                tokio::select! {
                    turn = self.queue.next() => drop(passes.spawn(reconcile::run(self.clone(), turn))),
                    Some(_) = passes.join_next() => {}
                }
            }
        };
        tokio::select! {
            () = stop => {}
            () = dispatch => {}
            () = self.events.deliver(&self.cluster, &self.queue) => {}
        }
        if tokio::time::timeout(drain, passes.join_all()).await.is_err() {
            tracing::warn!("some passes did not finish in time");
        }
        let _ = tokio::time::timeout(EVENT_FLUSH, self.events.flush(&self.cluster)).await;
    }
}

fn watch_owners(kind: Kind, shard: Option<String>, watches: &Watches, queue: Arc<Queue>) -> Arc<Watch> {
    let listener = move |change: Change<'_>| {
        if let Change::Object { old, new, listed } = change
            && let Some(owner) = new.or(old)
        {
            let lane = if listed { Lane::Bulk } else { Lane::Urgent };
            queue.wake(Key::new(kind, &owner.namespace, &owner.name), lane, new.map(|new| Version::of(new)));
        }
    };
    watches.start(Scope { labels: shard, ..Scope::all(kind.resource(), Content::Whole) }, Box::new(listener))
}

/// Stamped objects do not carry the shard's label, so a shard hears of them all and keeps its own.
fn has_owner_among(owners: &HashMap<Kind, Arc<Watch>>, object: &Object) -> bool {
    let Some(controller) = &object.controller else { return false };
    let watch = OwnerKind::parse(&controller.kind).and_then(|kind| owners.get(&Kind::Owner(kind)));
    // A cluster-scoped object does not say where its owner is.
    watch.is_some_and(|watch| object.namespace.is_empty() || watch.get(&object.namespace, &controller.name).is_some())
}
