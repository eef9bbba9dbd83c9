//! Leader election. `kube-lease-manager` takes and renews the Lease. It says nothing while it cannot reach the API
//! server and looks at the Lease only when that is due, so a watch on the Lease decides when to stop and to try.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{Stream, StreamExt};
use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use kube::runtime::{WatchStreamExt, watcher};
use kube_lease_manager::{LeaseManager, LeaseManagerBuilder, LeaseManagerError};
use parking_lot::Mutex;

use super::schedule::backoff;

/// Until when this replica may send requests. Each one checks, so a process that was frozen wakes up harmless.
#[derive(Clone, Default)]
pub struct Fence(Arc<Mutex<Option<Instant>>>);

impl Fence {
    pub fn is_open(&self) -> bool {
        self.0.lock().is_none_or(|until| Instant::now() < until)
    }

    fn close_at(&self, until: Instant) {
        *self.0.lock() = Some(until);
    }
}

pub struct LeaseSettings {
    pub namespace: Option<String>,
    pub name: String,
    /// At least 3.
    pub seconds: u64,
}

pub struct Election {
    client: kube::Client,
    namespace: String,
    name: String,
    duration: Duration,
    identity: String,
    fence: Fence,
}

impl Election {
    pub fn new(client: kube::Client, settings: &LeaseSettings, fence: Fence) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "overprint".into());
        Self {
            namespace: settings.namespace.clone().unwrap_or_else(|| client.default_namespace().into()),
            name: settings.name.clone(),
            duration: Duration::from_secs(settings.seconds),
            identity: format!("{host}_{:08x}", fastrand::u32(..)),
            client,
            fence,
        }
    }

    /// Waits until this replica holds the Lease. `standing_by` is called once the Lease has been reached.
    pub async fn win(&self, standing_by: impl Fn()) -> LeaseManager {
        tracing::info!(
            lease = self.name,
            namespace = self.namespace,
            identity = self.identity,
            "waiting for the Lease"
        );
        let mut failures = 0;
        loop {
            match self.contend(&standing_by).await {
                Ok(Some(manager)) => return manager,
                Ok(None) => failures = 0,
                Err(error) => {
                    tracing::warn!(%error, "cannot take the Lease");
                    failures += 1;
                    tokio::time::sleep(backoff(failures, self.duration)).await;
                }
            }
        }
    }

    /// Gives nothing when it is time to look at the Lease afresh.
    async fn contend(&self, standing_by: impl Fn()) -> Result<Option<LeaseManager>, LeaseManagerError> {
        let manager = LeaseManagerBuilder::new(self.client.clone(), &self.name)
            .with_namespace(&self.namespace)
            .with_identity(&self.identity)
            .with_duration(self.duration.as_secs())
            .with_grace(self.duration.as_secs() * 2 / 3)
            .build()
            .await?;
        // The watch must be under way before the manager looks, or a release could fall between the two.
        let mut states = std::pin::pin!(self.states());
        states.next().await;
        standing_by();
        let mut released = states.filter(|spec| std::future::ready(spec.holder_identity.is_none()));
        tokio::select! {
            won = manager.changed() => Ok(won?.then_some(manager)),
            _ = released.next() => Ok(None),
        }
    }

    /// Opens the fence and renews the Lease. The future ends, with the fence closed, when the Lease is lost.
    pub fn hold<'a>(&'a self, manager: &'a LeaseManager) -> impl Future<Output = ()> + 'a {
        // Renewals come every third of the duration. The last fifth is the margin for clocks and requests in flight.
        let term = self.duration * 4 / 5;
        let mut until = Instant::now() + term;
        self.fence.close_at(until);
        let renew = async move {
            while manager.changed().await.inspect_err(|error| tracing::warn!(%error, "cannot renew the Lease")).is_err()
            {
                tokio::time::sleep(backoff(3, self.duration)).await;
            }
        };
        let observe = async move {
            let mut states = std::pin::pin!(self.states());
            while let Ok(Some(spec)) = tokio::time::timeout_at(until.into(), states.next()).await
                && spec.holder_identity.as_ref() == Some(&self.identity)
                && let Some(renewed) = spec.renew_time
            {
                // The time is from our own clock, so an event that comes late extends nothing.
                let age = std::time::SystemTime::from(renewed.0).elapsed().unwrap_or_default();
                until = Instant::now() + term.saturating_sub(age);
                self.fence.close_at(until);
            }
        };
        async move {
            tokio::select! { () = renew => (), () = observe => () }
            self.fence.close_at(Instant::now());
        }
    }

    /// The Lease as it is now and after each change. A deleted one has no holder.
    fn states(&self) -> impl Stream<Item = LeaseSpec> + use<> {
        let leases = kube::Api::<Lease>::namespaced(self.client.clone(), &self.namespace);
        let config = watcher::Config::default().fields(&format!("metadata.name={}", self.name));
        watcher::watcher(leases, config).default_backoff().filter_map(async |event| {
            match event.inspect_err(|error| tracing::warn!(%error, "cannot watch the Lease")).ok()? {
                watcher::Event::Apply(lease) | watcher::Event::InitApply(lease) => Some(lease.spec.unwrap_or_default()),
                watcher::Event::Delete(_) => Some(LeaseSpec::default()),
                watcher::Event::Init | watcher::Event::InitDone => None,
            }
        })
    }
}
