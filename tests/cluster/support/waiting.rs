//! Waits for the cluster to reach a state.

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Cluster, yaml};

/// Repeats `attempt` until it succeeds. When time is up, fails the test with its last complaint.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    // While a test is being written, TEST_PATIENCE=5 makes it fail sooner.
    let patience = std::env::var("TEST_PATIENCE").map_or(90, |seconds| seconds.parse().unwrap());
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(complaint) if start.elapsed().as_secs() >= patience => panic!("after {patience}s: {complaint}"),
            Err(_) => sleep((start.elapsed() / 10).clamp(Duration::from_millis(20), Duration::from_millis(500))),
        }
    }
}

/// Asserts that `actual` matches a YAML pattern: maps may have more keys, `null` stands for an absent key,
/// and lists agree in length and order.
#[track_caller]
pub fn assert_matches(actual: &Value, pattern: &str) {
    if let Err(difference) = compare(&yaml(pattern), actual, "") {
        panic!("{difference}\nin {actual:#}");
    }
}

fn compare(pattern: &Value, actual: &Value, path: &str) -> Result<(), String> {
    match (pattern, actual) {
        (Value::Object(wanted), Value::Object(_) | Value::Null) if !wanted.is_empty() || actual.is_object() => {
            wanted.iter().try_for_each(|(key, value)| compare(value, &actual[key], &format!("{path}.{key}")))
        }
        (Value::Array(wanted), Value::Array(found)) if wanted.len() == found.len() => (wanted.iter().zip(found))
            .enumerate()
            .try_for_each(|(index, (value, item))| compare(value, item, &format!("{path}[{index}]"))),
        _ if pattern == actual => Ok(()),
        _ => Err(format!("{path} is {actual}, not {pattern}")),
    }
}

impl Cluster {
    /// Waits for an object to match a pattern, as for [`assert_matches`], and returns it.
    #[track_caller]
    pub fn expect(&self, object: &str, pattern: &str) -> Value {
        let pattern = yaml(&self.expand(pattern));
        eventually(|| {
            let found = self.try_get(object).ok_or_else(|| format!("{object} does not exist"))?;
            compare(&pattern, &found, object).map_err(|difference| format!("{difference}\n{:#}", found["status"]))?;
            Ok(found)
        })
    }

    /// Waits for a condition, such as `{type: Ready, status: 'False', reason: X}`, in a status that describes
    /// the object's current generation, and returns the condition.
    #[track_caller]
    pub fn expect_condition(&self, object: &str, pattern: &str) -> Value {
        let pattern = yaml(&self.expand(pattern));
        eventually(|| {
            let found = self.try_get(object).ok_or_else(|| format!("{object} does not exist"))?;
            let status = &found["status"];
            let current = status["observedGeneration"] == found["metadata"]["generation"];
            let mut conditions = status["conditions"].as_array().into_iter().flatten();
            let condition = conditions.find(|condition| current && compare(&pattern, condition, "").is_ok());
            condition.cloned().ok_or_else(|| format!("{object} has no current condition {pattern}: {status:#}"))
        })
    }

    #[track_caller]
    pub fn expect_ready(&self, object: &str) {
        self.expect_condition(object, "{type: Ready, status: 'True'}");
    }

    #[track_caller]
    pub fn expect_gone(&self, object: &str) {
        eventually(|| self.try_get(object).map_or(Ok(()), |_| Err(format!("{object} still exists"))));
    }

    /// Waits until there are just so many objects of a kind, and returns them.
    #[track_caller]
    pub fn expect_count(&self, kind: &str, count: usize) -> Vec<Value> {
        eventually(|| match self.list(kind) {
            found if found.len() == count => Ok(found),
            found => Err(format!("there are {} of {kind}, not {count}", found.len())),
        })
    }
}
