//! Rehearsing as an owner's service account, where the user may impersonate it.

use std::sync::Arc;

use http::HeaderValue;

use super::api::Api;
use super::memo::Memo;
use crate::controller::cluster::{ApiError, Request, Resource};

#[derive(Default)]
pub(super) struct Identities(Memo<(String, String), Arc<Identity>>);

#[derive(Default)]
pub(super) struct Identity {
    /// None if the requests are the user's own.
    pub user: Option<HeaderValue>,
    /// Whether the account may list each collection.
    lists: Memo<String, bool>,
}

impl Identities {
    /// An account that does not exist gives the server's error.
    pub async fn get(&self, api: &Api, namespace: &str, name: &str) -> Result<Arc<Identity>, ApiError> {
        let find = async {
            let accounts = Resource::known("v1", "ServiceAccount", "serviceaccounts", true);
            match api.send(Request::get(accounts.path(namespace, name)?), None).await {
                Ok(_) | Err(ApiError { code: 403, .. }) => {}
                Err(error) => return Err(error),
            }
            // Every account may read the server's version, so a refusal is one of the impersonation.
            let user = HeaderValue::try_from(format!("system:serviceaccount:{namespace}:{name}")).ok();
            match api.send(Request::get("/version".into()), user.as_ref()).await {
                Ok(_) => Ok(Arc::new(Identity { user, ..Identity::default() })),
                Err(ApiError { code: 403, .. }) => Ok(Arc::default()),
                Err(error) => Err(error),
            }
        };
        self.0.get((namespace.into(), name.into()), find).await
    }

    /// Whether there was an account that the user may not impersonate.
    pub fn were_refused(&self) -> bool {
        self.0.any(|identity| identity.user.is_none())
    }
}

impl Identity {
    /// Fails as the controller would if the account may not read `target`, which is in `collection`.
    pub async fn must_be_able_to_read(&self, api: &Api, collection: &str, target: String) -> Result<(), ApiError> {
        let Some(user) = &self.user else { return Ok(()) };
        let may_list = async {
            match api.send(Request::get(format!("{collection}?limit=1")), Some(user)).await {
                Err(ApiError { code: 403, .. }) => Ok(false),
                reply => reply.map(|_| true),
            }
        };
        if self.lists.get(collection.into(), may_list).await? {
            return Ok(());
        }
        api.send(Request::get(target), Some(user)).await.map(drop)
    }
}
