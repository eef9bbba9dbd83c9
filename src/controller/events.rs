//! Events. They wait in a bounded queue and give way to stamping, since both draw on the same API server.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::Notify;

use super::cache::Object;
use super::cluster::{Cluster, Request, escape};
use super::kinds::Kind;
use super::metrics::Metrics;
use super::schedule::{Key, Queue};
use crate::api::{self, OwnerKind};

const CAPACITY: usize = 1024;
/// The pause between Events while there is other work.
const TRICKLE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug)]
pub enum Severity {
    Normal,
    Warning,
}

struct Event {
    owner: Key,
    uid: Box<str>,
    severity: Severity,
    reason: &'static str,
    message: String,
    time: String,
}

pub struct Events {
    waiting: Mutex<VecDeque<Event>>,
    added: Notify,
    metrics: Arc<Metrics>,
}

impl Events {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        Self { waiting: Mutex::default(), added: Notify::new(), metrics }
    }

    /// Logs an Event and queues it. When the queue is full, the oldest makes room.
    pub fn record(&self, key: &Key, owner: &Object, severity: Severity, reason: &'static str, message: String) {
        match severity {
            Severity::Normal => tracing::info!(reason, "{message}"),
            Severity::Warning => tracing::warn!(reason, "{message}"),
        }
        let mut waiting = self.waiting.lock();
        if waiting.len() == CAPACITY {
            waiting.pop_front();
            self.metrics.events_dropped.inc();
        }
        waiting.push_back(Event {
            owner: key.clone(),
            uid: owner.uid.clone(),
            severity,
            reason,
            message,
            time: api::now(),
        });
        self.added.notify_one();
    }

    pub async fn deliver(&self, cluster: &Cluster, queue: &Queue) {
        loop {
            self.added.notified().await;
            loop {
                if !queue.is_idle() {
                    tokio::time::sleep(TRICKLE).await;
                }
                if !self.send_next(cluster).await {
                    break;
                }
            }
        }
    }

    pub async fn flush(&self, cluster: &Cluster) {
        while self.send_next(cluster).await {}
    }

    async fn send_next(&self, cluster: &Cluster) -> bool {
        let Some(event) = self.waiting.lock().pop_front() else { return false };
        if let Err(error) = cluster.send(&event.request()).await {
            tracing::debug!(object = %event.owner, %error, "Event dropped");
            self.metrics.events_dropped.inc();
        }
        true
    }
}

impl Event {
    fn request(&self) -> Request {
        let Self { owner, uid, severity, reason, message, time } = self;
        // The server's own suffix, of five letters, would collide among the Events of a busy owner.
        let stem = owner.name.get(..200).unwrap_or(&owner.name).trim_end_matches(['-', '.']);
        let body = json!({
            "metadata": {"name": format!("{stem}.{:x}", k8s_openapi::jiff::Timestamp::now().as_nanosecond())},
            "involvedObject": {
                "apiVersion": api::API_VERSION, "kind": owner.kind.as_str(),
                "namespace": owner.namespace, "name": owner.name, "uid": uid,
            },
            "source": {"component": if owner.kind == Kind::Owner(OwnerKind::Runnable) { "Runnable" } else { "Workload" }},
            "type": format!("{severity:?}"), "reason": reason, "message": message,
            "firstTimestamp": time, "lastTimestamp": time, "count": 1,
        });
        Request::create(&format!("/api/v1/namespaces/{}/events", escape(&owner.namespace)), body.to_string())
    }
}
