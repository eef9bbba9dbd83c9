//! What a pass reads, holds and writes, from which follows when the next one is due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::Notify;

use crate::api::{Condition, ConditionStatus, TemplateKind, condition_type};
use crate::controller::Controller;
use crate::controller::cache::{Content, Object, Scope, Watch};
use crate::controller::catalog::{Compiled, presence_topic, template_topic};
use crate::controller::cluster::{Account, ApiError, Precondition, Request, Resource};
use crate::controller::kinds::Kind;
use crate::controller::metrics::Counted;
use crate::controller::schedule::{Key, Lane, Next, Topic, Turn, Version};
use crate::stamp::Template;

/// After a burst of this many passes that repair drift, an owner gets one for each `REPAIR_INTERVAL`.
const REPAIR_BURST: u32 = 20;
const REPAIR_INTERVAL: Duration = Duration::from_secs(1);

/// What is kept of an object between its passes. Losing it costs some reads, and nothing else.
#[derive(Default)]
pub struct Memory {
    topics: Vec<Topic>,
    watches: Vec<Arc<Watch>>,
    account: Option<Arc<Account>>,
    /// The versions of stamped objects that are known to be as they are rendered.
    settled: Vec<u64>,
    readiness: Option<Counted>,
    uid: Box<str>,
    /// When the repairs so far will have been paid for.
    repairs_paid: Option<Instant>,
}

pub struct Pass<'a> {
    pub controller: &'a Controller,
    pub key: &'a Key,
    pub lane: Lane,
    previous: Memory,
    state: Mutex<State>,
    put_off: Notify,
}

#[derive(Default)]
struct State {
    memory: Memory,
    own_writes: Vec<Version>,
    next: Next,
    /// Then the echo of the status write is news after all.
    reads_own_status: bool,
}

impl<'a> Pass<'a> {
    pub fn begin(controller: &'a Controller, turn: &'a Turn) -> Self {
        let previous = controller.memories.lock().remove(&turn.key).unwrap_or_default();
        Self { controller, key: &turn.key, lane: turn.lane, previous, state: Mutex::default(), put_off: Notify::new() }
    }

    /// A completed pass lets go of what it did not need. One that was cut short cannot tell, and keeps it all.
    pub fn end(self, completed: bool) -> (Next, Vec<Version>) {
        let State { mut memory, own_writes, next, .. } = self.state.into_inner();
        let mut previous = self.previous;
        memory.repairs_paid = memory.repairs_paid.or(previous.repairs_paid);
        previous.topics.retain(|topic| !memory.topics.contains(topic));
        if completed {
            previous.topics.iter().for_each(|topic| self.controller.wakes.unfollow(self.key, *topic));
            if previous.uid != memory.uid {
                previous.watches.iter().for_each(|watch| watch.evict_controlled_by(&previous.uid));
            }
        } else {
            previous.watches.retain(|watch| !memory.watches.iter().any(|held| Arc::ptr_eq(held, watch)));
            previous.settled.retain(|state| !memory.settled.contains(state));
            memory.topics.extend(previous.topics);
            memory.watches.extend(previous.watches);
            memory.settled.extend(previous.settled);
            memory.account = memory.account.or(previous.account);
            memory.readiness = memory.readiness.or(previous.readiness);
        }
        if !memory.topics.is_empty() || memory.readiness.is_some() {
            self.controller.memories.lock().insert(self.key.clone(), memory);
        }
        (next, own_writes)
    }

    /// The object that the pass is about, unless it is gone.
    pub fn object(&self) -> Option<Arc<Object>> {
        let object = self.controller.watch_of(self.key.kind)?.get(&self.key.namespace, &self.key.name)?;
        self.state.lock().memory.uid = object.uid.clone();
        Some(object)
    }

    /// To be called before reading what the topic stands for.
    pub fn follow(&self, topic: Topic) {
        let topics = &mut self.state.lock().memory.topics;
        if !topics.contains(&topic) {
            topics.push(topic);
            if !self.previous.topics.contains(&topic) {
                self.controller.wakes.follow(self.key, topic);
            }
        }
    }

    /// Keeps a watch running until a later pass does without it, and follows its state.
    pub fn watch(&self, scope: Scope) -> Arc<Watch> {
        self.follow(scope.topics().state());
        let watch = self.controller.watches.share(scope);
        let held = &mut self.state.lock().memory.watches;
        if !held.iter().any(|held| Arc::ptr_eq(held, &watch)) {
            held.push(watch.clone());
        }
        watch
    }

    /// The watches on the kinds that this pass or the last one stamped.
    pub fn stamped_watches(&self) -> Vec<Arc<Watch>> {
        let state = self.state.lock();
        let all = state.memory.watches.iter().chain(&self.previous.watches);
        let mut watches: Vec<_> = all.filter(|watch| watch.holds_stamped_objects()).cloned().collect();
        watches.sort_by_key(Arc::as_ptr);
        watches.dedup_by_key(|watch| Arc::as_ptr(watch));
        watches
    }

    pub fn account(&self, namespace: &str, name: &str) -> Arc<Account> {
        let accounts = &self.controller.accounts;
        self.follow(accounts.watch.topics().state());
        self.follow(accounts.watch.topics().object(namespace, name));
        self.state.lock().memory.account.insert(accounts.get(namespace, name)).clone()
    }

    pub fn has_template(&self, kind: TemplateKind, name: &str) -> bool {
        self.follow(presence_topic(kind, name));
        self.controller.catalog.template_object(kind, name).is_some()
    }

    /// The template with all of its layers. While those are being listed, the pass is put off.
    pub async fn template(&self, kind: TemplateKind, name: &str) -> Option<Arc<Template>> {
        self.follow(template_topic(kind, name));
        let layered = self.controller.catalog.template(kind, name)?;
        for watch in &layered.watches {
            self.follow(watch.topics().state());
            self.follow(watch.topics().namespace(""));
        }
        match layered.compiled().await {
            Some(Compiled { template, mentions_status }) => {
                self.state.lock().reads_own_status |= mentions_status && matches!(self.key.kind, Kind::Owner(_));
                Some(template)
            }
            None => self.put_off(Next::Rest).await,
        }
    }

    /// Ends the pass where it stands, with no status written. What it follows brings the next one.
    pub async fn put_off<T>(&self, next: Next) -> T {
        self.ask_for(next);
        self.put_off.notify_one();
        std::future::pending().await
    }

    pub async fn is_put_off(&self) {
        self.put_off.notified().await;
    }

    pub fn ask_for(&self, next: Next) {
        let mut state = self.state.lock();
        state.next = state.next.max(next);
    }

    /// Asks for a retry and, where the mend would show in a watch, for a pass as soon as it does.
    pub fn retry_after(&self, error: &ApiError) {
        self.ask_for(if error.is_transient() { Next::Retry } else { Next::RetryRarely });
        if error.code == 403 {
            for watch in &self.controller.accounts.rbac.watches {
                self.follow(watch.topics().namespace(watch.resource().scoped(&self.key.namespace)));
            }
        } else if error.is_not_found() {
            let (kind, plural) = ("CustomResourceDefinition", "customresourcedefinitions");
            let crds = Scope::all(Resource::known("apiextensions.k8s.io/v1", kind, plural, false), Content::Nothing);
            self.follow(crds.topics().namespace(""));
            self.watch(crds);
        }
    }

    /// Puts the pass off if too many before it have repaired drift. Another controller that sets the field back at
    /// once would otherwise have the two of us write as fast as the API server answers.
    pub async fn pace_repairs(&self) {
        let now = Instant::now();
        let paid = self.previous.repairs_paid.map_or(now, |paid| paid.max(now));
        if paid >= now + REPAIR_INTERVAL * REPAIR_BURST {
            return self.put_off(Next::Retry).await;
        }
        self.state.lock().memory.repairs_paid = Some(paid + REPAIR_INTERVAL);
    }

    pub fn wrote(&self, version: Version) {
        self.state.lock().own_writes.push(version);
    }

    pub fn settle(&self, state: u64) {
        self.state.lock().memory.settled.push(state);
    }

    pub fn was_settled(&self, state: u64) -> bool {
        self.previous.settled.contains(&state)
    }

    pub fn failed(&self, reason: &str, next: Next) {
        self.controller.metrics.count_error(self.key.kind.as_str(), reason);
        self.ask_for(next);
    }

    /// Counts and logs the pass as failed if it leaves Ready False.
    pub fn count_failure(&self, conditions: &[Condition]) {
        let ready = Condition::find(conditions, condition_type::READY);
        if let Some(ready) = ready.filter(|ready| ready.status == ConditionStatus::False) {
            tracing::debug!(reason = ready.reason, "{}", ready.message);
            self.failed(&ready.reason, Next::Rest);
        }
    }

    pub fn count_owner(&self, conditions: &[Condition]) {
        let ready = Condition::find(conditions, condition_type::READY).map(|ready| ready.status).unwrap_or_default();
        self.state.lock().memory.readiness = Some(self.controller.metrics.count_owner(self.key.kind.as_str(), ready));
    }

    /// Replaces the status if it differs, and tells whether it is now stored.
    pub async fn write_status<S: Serialize + PartialEq + Sync>(
        &self,
        object: &Object,
        previous: &S,
        status: &S,
    ) -> bool {
        if status == previous {
            return true;
        }
        let result = match self.send_status(Precondition::Unchanged(object), status).await {
            // The status records what has been stamped, so it is written all the same. The edit brings another pass.
            Err(error) if error.is_conflict() => self.send_status(Precondition::SameUid(object), status).await,
            result => result,
        };
        if let Err(error) = result.as_ref().or_else(|error| if error.is_not_found() { Ok(&()) } else { Err(error) }) {
            tracing::warn!(%error, "cannot write the status");
            self.failed("StatusNotWritten", Next::Retry);
        }
        result.is_ok()
    }

    async fn send_status(&self, precondition: Precondition<'_>, status: &impl Serialize) -> Result<(), ApiError> {
        let Some(watch) = self.controller.watch_of(self.key.kind) else { return Ok(()) };
        let path = format!("{}/status", watch.resource().path(&self.key.namespace, &self.key.name)?);
        let is_only_change = matches!(precondition, Precondition::Unchanged(_));
        let request = Request::replace(&path, precondition, &[("/status", status)]);
        let written = Arc::new(Object::parse(&self.controller.cluster.send(&request).await?)?);
        if is_only_change && !self.state.lock().reads_own_status {
            self.wrote(Version::of(&written));
        }
        watch.learn(&written);
        Ok(())
    }
}
