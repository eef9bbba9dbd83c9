//! Watches. Each starts when it is first asked for and stops when its last user lets go of it.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use futures::StreamExt;
use futures::stream::BoxStream;
use kube::api::Api;
use kube::runtime::watcher::{self, Event};
use parking_lot::Mutex;
use tokio::sync::watch;

use super::Object;
use super::received::Received;
use super::store::{Replaced, Store};
use crate::controller::cluster::{ApiError, REQUEST_TIMEOUT, Resource};
use crate::controller::metrics::{Counted, Metrics};
use crate::controller::schedule::{Lane, Topic, Version, Wakes, backoff, fingerprint};
use crate::controller::task::Task;

const PAGE_SIZE: u32 = 100;
/// A watch is renewed this often, which is also how long a connection that has died in silence goes unnoticed.
const WATCH_SECONDS: u32 = 120;
const MAX_BACKOFF: Duration = Duration::from_secs(15);
/// An API server that is starting refuses requests for a moment, which is no reason to change any status.
const PATIENCE: Duration = Duration::from_secs(3);

/// How much of each object a watch asks for and keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Whole,
    /// Whole objects, of this shard's owners only.
    Stamped,
    /// The watch only tells that something changed.
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub resource: Arc<Resource>,
    pub namespace: Option<String>,
    pub labels: Option<String>,
    pub content: Content,
}

impl Scope {
    pub fn all(resource: Arc<Resource>, content: Content) -> Self {
        Self { resource, namespace: None, labels: None, content }
    }

    pub fn topics(&self) -> Topics {
        Topics(fingerprint(self))
    }
}

/// What a watch publishes. It can be followed before the watch starts.
#[derive(Clone, Copy)]
pub struct Topics(u64);

impl Topics {
    /// A list has ended, or the watch is refused. What a list changes is published in no other way.
    pub fn state(self) -> Topic {
        Topic::of(self.0)
    }

    /// Any change in a namespace, or any change at all if that is empty.
    pub fn namespace(self, namespace: &str) -> Topic {
        self.object(namespace, "")
    }

    pub fn object(self, namespace: &str, name: &str) -> Topic {
        Topic::of((self.0, namespace, name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    /// What is held may be incomplete or out of date.
    Listing,
    Synced,
    /// The server keeps refusing, for this reason. The watch keeps trying.
    Refused(Arc<str>),
}

pub enum Change<'a> {
    /// `listed` tells an item of a list from an edit that has just been made.
    Object {
        old: Option<&'a Arc<Object>>,
        new: Option<&'a Arc<Object>>,
        listed: bool,
    },
    Synced,
}

pub type Listener = Box<dyn Fn(Change<'_>) + Send + Sync>;
type Filter = Arc<dyn Fn(&Object) -> bool + Send + Sync>;

/// Starts watches, and shares them among those who ask for the same scope.
#[derive(Clone)]
pub struct Watches {
    client: kube::Client,
    wakes: Arc<Wakes>,
    metrics: Arc<Metrics>,
    in_shard: Option<Filter>,
    running: Arc<Mutex<HashMap<Scope, Weak<Watch>>>>,
}

impl Watches {
    pub fn new(client: kube::Client, wakes: Arc<Wakes>, metrics: Arc<Metrics>) -> Self {
        Self { client, wakes, metrics, in_shard: None, running: Arc::default() }
    }

    /// Limits the stamped objects that later watches keep.
    pub fn keep_only(&mut self, in_shard: impl Fn(&Object) -> bool + Send + Sync + 'static) {
        self.in_shard = Some(Arc::new(in_shard));
    }

    pub fn share(&self, scope: Scope) -> Arc<Watch> {
        let mut running = self.running.lock();
        if let Some(watch) = running.get(&scope).and_then(Weak::upgrade) {
            return watch;
        }
        running.retain(|_, watch| watch.strong_count() > 0);
        let watch = self.start(scope.clone(), Box::new(|_| ()));
        running.insert(scope, Arc::downgrade(&watch));
        watch
    }

    /// Starts a watch that is not shared. The listener hears of each change before anyone is woken by it.
    pub fn start(&self, scope: Scope, listener: Listener) -> Arc<Watch> {
        let cache = Arc::new(Cache {
            topics: scope.topics(),
            in_shard: self.in_shard.clone().filter(|_| scope.content == Content::Stamped),
            scope,
            store: Mutex::default(),
            state: watch::Sender::new(State::Listing),
            listener,
            wakes: self.wakes.clone(),
        });
        let task = Task::spawn(cache.clone().follow(self.client.clone()));
        Arc::new(Watch { cache, _task: task, _counted: self.metrics.count_watch() })
    }
}

pub struct Watch {
    cache: Arc<Cache>,
    _task: Task,
    _counted: Counted,
}

impl Watch {
    pub fn resource(&self) -> &Arc<Resource> {
        &self.cache.scope.resource
    }

    pub fn topics(&self) -> Topics {
        self.cache.topics
    }

    pub fn holds_stamped_objects(&self) -> bool {
        self.cache.scope.content == Content::Stamped
    }

    pub fn state(&self) -> State {
        self.cache.state.borrow().clone()
    }

    pub async fn synced(&self) {
        let _ = self.cache.state.subscribe().wait_for(|state| *state == State::Synced).await;
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<Arc<Object>> {
        self.cache.store.lock().get(namespace, name)
    }

    pub fn all(&self) -> Vec<Arc<Object>> {
        self.cache.store.lock().all()
    }

    /// A count of the changes so far, unless the watch is out of sync.
    pub fn revision(&self) -> Option<u64> {
        let revision = self.cache.store.lock().revision;
        (self.state() == State::Synced).then_some(revision)
    }

    pub fn controlled_by(&self, uid: &str) -> Vec<Arc<Object>> {
        self.cache.store.lock().controlled_by(uid)
    }

    /// Takes in the reply to our own request, as if the watch had been quicker. Its echo is then no news.
    pub fn learn(&self, object: &Arc<Object>) {
        self.cache.put(object);
    }

    pub fn learn_of_deletion(&self, object: &Object) {
        self.cache.remove(object);
    }

    /// Forgets the objects of an owner that has left, in case it has only moved to another shard.
    pub fn evict_controlled_by(&self, uid: &str) {
        if self.cache.in_shard.is_some() {
            let mut store = self.cache.store.lock();
            store.controlled_by(uid).iter().for_each(|object| store.evict(object));
        }
    }
}

struct Cache {
    topics: Topics,
    scope: Scope,
    store: Mutex<Store>,
    state: watch::Sender<State>,
    listener: Listener,
    in_shard: Option<Filter>,
    wakes: Arc<Wakes>,
}

impl Cache {
    /// Any error leads to a new list: kube's watcher resumes in silence, so nothing else would tell when the cache
    /// can be trusted again.
    async fn follow(self: Arc<Self>, client: kube::Client) {
        let mut failures = 0;
        let mut refused_since = None;
        loop {
            let started = Instant::now();
            let error = self.list_and_watch(client.clone()).await;
            if started.elapsed() > MAX_BACKOFF {
                (failures, refused_since) = (0, None);
            }
            if failures < 3 || failures % 20 == 0 {
                tracing::warn!(resource = %self.scope.resource, %error, "watch failed");
            }
            // Unlike an outage or an expired version, these keep this one watch from working.
            let is_refusal = [400, 403, 404, 405, 500].contains(&error.code);
            if is_refusal && refused_since.get_or_insert(started).elapsed() > PATIENCE {
                self.announce(State::Refused(error.message.into()));
            } else {
                self.state.send_replace(State::Listing);
            }
            failures += 1;
            tokio::time::sleep(backoff(failures, MAX_BACKOFF)).await;
        }
    }

    async fn list_and_watch(&self, client: kube::Client) -> ApiError {
        use watcher::Error::{InitialListFailed, WatchStartFailed};
        let mut events = match self.scope.content {
            Content::Whole | Content::Stamped => self.events::<false>(client),
            Content::Nothing => self.events::<true>(client),
        };
        // kube gives a watch a deadline, but not a list.
        let mut patience = REQUEST_TIMEOUT;
        while let Ok(Some(event)) = tokio::time::timeout(patience, events.next()).await {
            match event {
                Ok(event) => {
                    if matches!(event, Event::InitDone) {
                        patience = Duration::MAX;
                    }
                    self.take(event);
                }
                Err(InitialListFailed(error) | WatchStartFailed(error)) => return error.into(),
                Err(other) => return ApiError::new(0, other.to_string()),
            }
        }
        ApiError::new(0, "the list did not come in time")
    }

    fn events<const METADATA: bool>(&self, client: kube::Client) -> BoxStream<'static, watcher::Result<Heard>> {
        let resource = self.scope.resource.to_kube();
        let api: Api<Received<METADATA>> = match &self.scope.namespace {
            Some(namespace) => Api::namespaced_with(client, namespace, &resource),
            None => Api::all_with(client, &resource),
        };
        let config = watcher::Config { label_selector: self.scope.labels.clone(), ..Default::default() };
        let hear = |event: Event<Received<METADATA>>| match event {
            Event::Init => Event::Init,
            Event::InitApply(received) => Event::InitApply(received.object),
            Event::InitDone => Event::InitDone,
            Event::Apply(received) => Event::Apply(received.object),
            Event::Delete(received) => Event::Delete(received.object),
        };
        watcher::watcher(api, config.page_size(PAGE_SIZE).timeout(WATCH_SECONDS))
            .map(move |event| event.map(hear))
            .boxed()
    }

    fn take(&self, event: Heard) {
        match event {
            Event::Init => self.store.lock().begin_list(),
            Event::InitApply(object) if self.keeps(&object) => {
                let news = self.store.lock().put_listed(&object);
                if let Some(Replaced(old)) = news {
                    (self.listener)(Change::Object { old: old.as_ref(), new: Some(&object), listed: true });
                }
            }
            Event::InitApply(_) => {}
            Event::InitDone => {
                let gone = self.store.lock().end_list();
                for object in &gone {
                    (self.listener)(Change::Object { old: Some(object), new: None, listed: true });
                }
                (self.listener)(Change::Synced);
                self.announce(State::Synced);
            }
            Event::Apply(object) if self.keeps(&object) => self.put(&object),
            Event::Apply(object) => {
                let old = self.store.lock().get(&object.namespace, &object.name);
                old.iter().for_each(|old| self.store.lock().evict(old));
                self.publish(old.as_ref(), Some(&object));
            }
            Event::Delete(object) if self.keeps(&object) => self.remove(&object),
            Event::Delete(object) => {
                self.store.lock().evict(&object);
                self.publish(Some(&object), None);
            }
        }
    }

    fn put(&self, object: &Arc<Object>) {
        let news = self.store.lock().put(object);
        if let Some(Replaced(old)) = news {
            self.publish(old.as_ref(), Some(object));
        }
    }

    fn remove(&self, object: &Object) {
        let old = self.store.lock().remove(object);
        if old.is_some() {
            self.publish(old.as_ref(), None);
        }
    }

    fn keeps(&self, object: &Object) -> bool {
        self.scope.content != Content::Nothing && self.in_shard.as_ref().is_none_or(|in_shard| in_shard(object))
    }

    fn announce(&self, state: State) {
        if self.state.send_replace(state.clone()) != state {
            self.wakes.publish(self.topics.state(), Lane::Bulk, None);
        }
    }

    fn publish(&self, old: Option<&Arc<Object>>, new: Option<&Arc<Object>>) {
        (self.listener)(Change::Object { old, new, listed: false });
        let Some(object) = new.or(old) else { return };
        let version = Some(new.map_or_else(|| Version::gone(object), |new| Version::of(new)));
        for (namespace, name) in [(&*object.namespace, &*object.name), (&object.namespace, ""), ("", "")] {
            self.wakes.publish(self.topics.object(namespace, name), Lane::Bulk, version);
        }
        if self.scope.content == Content::Stamped {
            for controller in [old, new].into_iter().flatten().filter_map(|object| object.controller.as_ref()) {
                self.wakes.publish(Topic::controlled_by(&controller.uid), Lane::Bulk, version);
            }
        }
    }
}

type Heard = Event<Arc<Object>>;
