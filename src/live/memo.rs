//! Asks the server each question once, however many passes have it at the same time.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::controller::cluster::ApiError;

type Answer<V> = Arc<OnceCell<Result<V, ApiError>>>;

pub(super) struct Memo<K, V>(Mutex<HashMap<K, Answer<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub async fn get(&self, key: K, ask: impl Future<Output = Result<V, ApiError>>) -> Result<V, ApiError> {
        let answer = self.0.lock().entry(key).or_default().clone();
        answer.get_or_init(|| ask).await.clone()
    }

    pub fn any(&self, test: impl Fn(&V) -> bool) -> bool {
        self.0.lock().values().any(|answer| matches!(answer.get(), Some(Ok(value)) if test(value)))
    }
}
