//! Prometheus metrics. No label holds the name of an object or a namespace.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use super::schedule::Lane;
use crate::api::ConditionStatus;

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    reconciles: Family<Labels<1>, Counter>,
    errors: Family<Labels<2>, Counter>,
    requests: Family<Labels<2>, Counter>,
    owners: Family<Labels<2>, Gauge>,
    queue_depth: [Gauge; 3],
    watches: Gauge,
    reconcile_seconds: Histogram,
    pub render_seconds: Histogram,
    pub events_dropped: Counter,
    leader: Gauge,
}

/// One of the things that a gauge counts, for as long as this lives.
pub struct Counted(Gauge);

impl Counted {
    fn new(gauge: Gauge) -> Self {
        gauge.inc();
        Self(gauge)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

fn register<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix("overprint");
        let r = &mut registry;
        let seconds = |least| Histogram::new(exponential_buckets(least, 4.0, 9));
        let lanes = register(r, "queue_depth", "Objects that wait for a pass", Family::<Labels<1>, Gauge>::default());
        Self {
            reconciles: register(r, "reconciles", "Passes over an object", Family::default()),
            errors: register(r, "reconcile_errors", "Passes that met a failure", Family::default()),
            requests: register(r, "api_requests", "Requests, apart from watches and the Lease", Family::default()),
            owners: register(r, "owners", "Owners by the status of their Ready condition", Family::default()),
            queue_depth: Lane::ALL
                .map(|lane| lanes.get_or_create_owned(&[("lane", format!("{lane:?}").to_lowercase())])),
            watches: register(r, "watches", "Open watches", Gauge::default()),
            reconcile_seconds: register(r, "reconcile_seconds", "The time of one pass", seconds(0.001)),
            render_seconds: register(r, "render_seconds", "The time to render one template", seconds(0.000_1)),
            events_dropped: register(r, "events_dropped", "Events that were not sent", Counter::default()),
            leader: register(r, "leader", "1 while this replica reconciles", Gauge::default()),
            registry,
        }
    }
}

impl Metrics {
    pub fn count_reconcile(&self, kind: &str, took: Duration) {
        self.reconciles.get_or_create(&[("kind", kind.into())]).inc();
        self.reconcile_seconds.observe(took.as_secs_f64());
    }

    pub fn count_error(&self, kind: &str, reason: &str) {
        self.errors.get_or_create(&[("kind", kind.into()), ("reason", reason.into())]).inc();
    }

    pub fn count_request(&self, method: &http::Method, failure: Option<u16>) {
        let result = match failure {
            None => "ok".into(),
            Some(0) => "no_reply".into(),
            Some(code) => code.to_string(),
        };
        self.requests.get_or_create(&[("method", method.to_string()), ("result", result)]).inc();
    }

    pub fn count_owner(&self, kind: &str, ready: ConditionStatus) -> Counted {
        Counted::new(self.owners.get_or_create_owned(&[("kind", kind.into()), ("ready", ready.to_string())]))
    }

    pub fn count_leader(&self) -> Counted {
        Counted::new(self.leader.clone())
    }

    pub fn count_watch(&self) -> Counted {
        Counted::new(self.watches.clone())
    }

    pub fn queue_depth(&self, lane: Lane) -> &Gauge {
        &self.queue_depth[lane as usize]
    }

    /// All metrics in the OpenMetrics text format.
    pub fn encode(&self) -> String {
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
