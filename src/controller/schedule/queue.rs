//! The work queue. An object is in it once, and has one pass at a time.
//!
//! kube's own scheduler is first come, first served, so one edit would wait behind a whole fleet. Here edits have a
//! lane of their own, and within a lane the namespaces take turns.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Duration;

use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{Key, Version, backoff};
use crate::controller::metrics::Metrics;
use crate::controller::task::Task;

/// One turn in this many goes to the bulk lane first, so that a stream of edits cannot starve it.
const BULK_SHARE: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// Owners whose templates are costly to render. Few run at once.
    Slow,
    /// Whatever may come in thousands: a start, a template's or a layer's change, a retry.
    Bulk,
    /// An object that has just been edited.
    Urgent,
}

impl Lane {
    pub const ALL: [Self; 3] = [Self::Slow, Self::Bulk, Self::Urgent];
}

/// What a pass asks for when it ends. Of two wishes the greater holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Next {
    /// Nothing until something changes.
    #[default]
    Rest,
    /// A retry of what needs someone to act. A watch should tell of that first.
    RetryRarely,
    /// A retry of what may pass by itself, or a look at what cannot be watched.
    Retry,
    /// Another pass, with the whole rendering budget.
    SlowLane,
}

pub struct Turn {
    pub key: Key,
    pub lane: Lane,
}

pub struct Queue {
    state: Mutex<State>,
    changed: Notify,
    slots: usize,
    slow_slots: usize,
    metrics: Arc<Metrics>,
}

#[derive(Default)]
struct State {
    entries: HashMap<Key, Entry>,
    lanes: [Rota; 3],
    running: Vec<Key>,
    running_slow: usize,
    queued: usize,
    turns: u64,
}

#[derive(Default)]
struct Entry {
    phase: Phase,
    failures: u32,
}

#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    BackingOff {
        _timer: Task,
    },
    Queued(Lane),
    /// With what has happened meanwhile, some of which may be the pass's own doing.
    Running(Vec<(Lane, Option<Version>)>),
}

/// Keys in order of arrival within a namespace, and namespaces in turn.
#[derive(Default)]
struct Rota {
    order: VecDeque<Box<str>>,
    waiting: HashMap<Box<str>, VecDeque<Key>>,
}

impl Rota {
    fn push(&mut self, key: Key) {
        let keys = self.waiting.entry(key.namespace.clone()).or_default();
        if keys.is_empty() {
            self.order.push_back(key.namespace.clone());
        }
        keys.push_back(key);
    }

    fn pop(&mut self, may_run: impl Fn(&str) -> bool) -> Option<Key> {
        let namespace = self.order.remove(self.order.iter().position(|namespace| may_run(namespace))?)?;
        let keys = self.waiting.get_mut(&namespace)?;
        let key = keys.pop_front();
        if keys.is_empty() {
            self.waiting.remove(&namespace);
        } else {
            self.order.push_back(namespace);
        }
        key
    }
}

impl Queue {
    pub fn new(slots: usize, slow_slots: usize, metrics: Arc<Metrics>) -> Self {
        Self { state: Mutex::default(), changed: Notify::new(), slots, slow_slots, metrics }
    }

    /// Asks for a pass, unless the one that is running turns out to have made `version` itself.
    pub fn wake(&self, key: Key, lane: Lane, version: Option<Version>) {
        let mut state = self.state.lock();
        let entry = state.entries.entry(key.clone()).or_default();
        if let Phase::Running(news) = &mut entry.phase {
            if !news.contains(&(lane, version)) {
                news.push((lane, version));
            }
        } else {
            entry.failures = 0;
            self.enqueue(&mut state, key, lane);
        }
    }

    /// Waits for the next turn, which must be ended with `finish`. It is safe to cancel.
    pub async fn next(&self) -> Turn {
        loop {
            if let Some(turn) = self.try_next() {
                return turn;
            }
            self.changed.notified().await;
        }
    }

    pub fn finish(self: &Arc<Self>, turn: Turn, next: Next, own_writes: &[Version]) {
        let Turn { key, lane } = turn;
        let mut state = self.state.lock();
        state.running.retain(|running| *running != key);
        state.running_slow -= usize::from(lane == Lane::Slow);
        self.changed.notify_one();

        let Some(Entry { phase: Phase::Running(news), failures }) = state.entries.remove(&key) else { return };
        let by_others = news.iter().filter(|(_, version)| version.is_none_or(|version| !own_writes.contains(&version)));
        let limit = match (by_others.map(|(lane, _)| *lane).max(), next) {
            (_, Next::SlowLane) => return self.enqueue(&mut state, key, Lane::Slow),
            (Some(lane), _) => return self.enqueue(&mut state, key, lane),
            (None, Next::Rest) => return,
            (None, Next::RetryRarely) => Duration::from_secs(300),
            (None, Next::Retry) => Duration::from_secs(30),
        };
        let failures = failures.saturating_add(1);
        let timer = Task::spawn(Self::retry(Arc::downgrade(self), key.clone(), backoff(failures, limit)));
        state.entries.insert(key, Entry { phase: Phase::BackingOff { _timer: timer }, failures });
    }

    /// Whether no pass is running or due.
    pub fn is_idle(&self) -> bool {
        let state = self.state.lock();
        state.running.is_empty() && state.queued == 0
    }

    async fn retry(queue: Weak<Self>, key: Key, wait: Duration) {
        tokio::time::sleep(wait).await;
        let Some(queue) = queue.upgrade() else { return };
        queue.enqueue(&mut queue.state.lock(), key, Lane::Bulk);
    }

    /// A key that moves to a quicker lane leaves a copy behind, which `try_next` skips.
    fn enqueue(&self, state: &mut State, key: Key, lane: Lane) {
        let entry = state.entries.entry(key.clone()).or_default();
        match entry.phase {
            Phase::Running(_) => return,
            Phase::Queued(present) if present >= lane => return,
            Phase::Queued(present) => drop(self.metrics.queue_depth(present).dec()),
            Phase::Idle | Phase::BackingOff { .. } => state.queued += 1,
        }
        entry.phase = Phase::Queued(lane);
        self.metrics.queue_depth(lane).inc();
        state.lanes[lane as usize].push(key);
        self.changed.notify_one();
    }

    fn try_next(&self) -> Option<Turn> {
        let mut state = self.state.lock();
        let State { entries, lanes, running, running_slow, queued, turns } = &mut *state;
        let order = match *turns % BULK_SHARE {
            0 => [Lane::Slow, Lane::Bulk, Lane::Urgent],
            _ => [Lane::Slow, Lane::Urgent, Lane::Bulk],
        };
        let busy = running.len() - *running_slow;
        for lane in order {
            // A few spare slots serve edits in other namespaces while one whose requests hang holds all the rest.
            let spare = lane == Lane::Urgent && busy < self.slots + self.slots.div_ceil(4);
            let free = if lane == Lane::Slow { *running_slow < self.slow_slots } else { busy < self.slots };
            if !free && !spare {
                continue;
            }
            let may_run = |namespace: &str| free || running.iter().all(|key| &*key.namespace != namespace);
            while let Some(key) = lanes[lane as usize].pop(may_run) {
                let Some(entry) = entries.get_mut(&key) else { continue };
                if matches!(entry.phase, Phase::Queued(present) if present == lane) {
                    entry.phase = Phase::Running(Vec::new());
                    self.metrics.queue_depth(lane).dec();
                    running.push(key.clone());
                    *running_slow += usize::from(lane == Lane::Slow);
                    *queued -= 1;
                    *turns += 1;
                    return Some(Turn { key, lane });
                }
            }
        }
        None
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        for lane in Lane::ALL {
            self.metrics.queue_depth(lane).set(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::OwnerKind;
    use crate::controller::kinds::Kind;

    fn queue(slots: usize) -> Arc<Queue> {
        Arc::new(Queue::new(slots, 1, Arc::new(Metrics::default())))
    }

    fn key(namespace: &str, name: impl ToString) -> Key {
        Key::new(Kind::Owner(OwnerKind::Workload), namespace, &name.to_string())
    }

    fn drain(queue: &Arc<Queue>) -> Vec<Key> {
        let run = |turn: Turn| {
            let key = turn.key.clone();
            queue.finish(turn, Next::Rest, &[]);
            key
        };
        std::iter::from_fn(|| queue.try_next().map(run)).collect()
    }

    #[test]
    fn a_crowded_namespace_does_not_hold_up_another() {
        let queue = queue(1);
        (0..1000).for_each(|number| queue.wake(key("crowded", number), Lane::Bulk, None));
        queue.wake(key("quiet", "a"), Lane::Bulk, None);
        assert_eq!(drain(&queue)[1], key("quiet", "a"));
    }

    #[test]
    fn an_edit_overtakes_the_fleet_and_runs_once() {
        let queue = queue(1);
        (0..100).for_each(|number| queue.wake(key("a", number), Lane::Bulk, None));
        queue.wake(key("a", 99), Lane::Urgent, None);
        let order = drain(&queue);
        assert!(order[..2].contains(&key("a", 99)));
        assert_eq!(order.len(), 100);
        assert!(queue.is_idle());
    }

    #[test]
    fn edits_do_not_starve_the_bulk_lane() {
        let queue = queue(1);
        (0..100).for_each(|number| queue.wake(key("a", number), Lane::Urgent, None));
        (0..2).for_each(|number| queue.wake(key("b", number), Lane::Bulk, None));
        assert!(drain(&queue)[..8].contains(&key("b", 1)));
    }

    #[test]
    fn a_namespace_that_holds_every_slot_leaves_room_for_an_edit_elsewhere() {
        let queue = queue(4);
        (0..10).for_each(|number| queue.wake(key("stuck", number), Lane::Urgent, None));
        assert_eq!(std::iter::from_fn(|| queue.try_next()).count(), 4);
        queue.wake(key("other", "a"), Lane::Urgent, None);
        assert_eq!(queue.try_next().unwrap().key, key("other", "a"));
    }

    #[test]
    fn the_echo_of_a_write_brings_no_second_pass_but_other_news_does() {
        let queue = queue(1);
        for (heard, passes) in [(Version(1), 0), (Version(2), 1)] {
            queue.wake(key("a", "a"), Lane::Bulk, None);
            let turn = queue.try_next().unwrap();
            queue.wake(key("a", "a"), Lane::Bulk, Some(heard));
            queue.finish(turn, Next::Rest, &[Version(1)]);
            assert_eq!(drain(&queue).len(), passes);
        }
    }

    #[test]
    fn costly_owners_take_no_slot_from_the_others() {
        let queue = queue(1);
        for number in 0..3 {
            queue.wake(key("a", number), Lane::Slow, None);
        }
        queue.wake(key("a", "cheap"), Lane::Bulk, None);
        let lanes: Vec<_> = std::iter::from_fn(|| queue.try_next()).map(|turn| turn.lane).collect();
        assert_eq!(lanes, [Lane::Slow, Lane::Bulk]);
    }
}
