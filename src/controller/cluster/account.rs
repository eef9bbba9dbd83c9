//! Acting as a service account. A token is asked for only when a request needs one.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use http::HeaderValue;
use overprint_yaml::Node;
use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::OnceCell;

use super::rights::{Rbac, Rights};
use super::{ApiError, Cluster, Request, Resource};
use crate::controller::cache::{Change, Content, Object, Scope, Watch, Watches};

const TOKEN_LIFETIME: Duration = Duration::from_secs(7200);

type InUse = Mutex<HashMap<(Box<str>, Box<str>), Weak<Account>>>;

/// The accounts that owners use. The watch keeps nothing: it only tells when to look at one again.
pub struct Accounts {
    in_use: Arc<InUse>,
    pub watch: Arc<Watch>,
    pub rbac: Rbac,
    cluster: Arc<Cluster>,
    identity_checked: Arc<OnceCell<()>>,
}

impl Accounts {
    pub fn new(cluster: Arc<Cluster>, watches: &Watches) -> Self {
        let in_use = Arc::<InUse>::default();
        let scope = Scope::all(Resource::known("v1", "ServiceAccount", "serviceaccounts", true), Content::Nothing);
        let listening = in_use.clone();
        let watch = watches.start(scope, Box::new(move |change| forget_changed(&listening, &change)));
        Self { in_use, watch, rbac: Rbac::watch(watches), cluster, identity_checked: Arc::default() }
    }

    /// The account, which is remembered, with its token, for as long as someone holds it.
    pub fn get(&self, namespace: &str, name: &str) -> Arc<Account> {
        let place = (namespace.into(), name.into());
        let mut in_use = self.in_use.lock();
        if let Some(account) = in_use.get(&place).and_then(Weak::upgrade) {
            return account;
        }
        if in_use.len() == in_use.capacity() {
            in_use.retain(|_, account| account.strong_count() > 0);
        }
        let account = Arc::new(Account {
            path: self.watch.resource().path(namespace, name),
            username: format!("system:serviceaccount:{namespace}:{name}"),
            rights: Rights::default(),
            found: OnceCell::new(),
            token: Default::default(),
            cluster: self.cluster.clone(),
            identity_checked: self.identity_checked.clone(),
        });
        in_use.insert(place, Arc::downgrade(&account));
        account
    }
}

fn forget_changed(in_use: &InUse, change: &Change<'_>) {
    let mut in_use = in_use.lock();
    let Change::Object { old, new, .. } = *change else { return in_use.clear() };
    let Some(object) = new.or(old) else { return };
    let place = (object.namespace.clone(), object.name.clone());
    let is_same = |account: Arc<Account>| matches!(account.found.get(), Some(Ok(uid)) if *uid == object.uid);
    if new.is_none() || !in_use.get(&place).and_then(Weak::upgrade).is_some_and(is_same) {
        in_use.remove(&place);
    }
}

pub struct Account {
    path: Result<String, ApiError>,
    pub username: String,
    pub rights: Rights,
    /// The account's UID, or the server's word that there is none.
    found: OnceCell<Result<Box<str>, ApiError>>,
    token: tokio::sync::Mutex<Option<Token>>,
    cluster: Arc<Cluster>,
    identity_checked: Arc<OnceCell<()>>,
}

struct Token {
    header: HeaderValue,
    renew_at: Instant,
    expires_at: Instant,
}

impl Account {
    pub async fn must_exist(&self) -> Result<(), ApiError> {
        let look = async || match self.cluster.send(&Request::get(self.path.clone()?)).await {
            Err(error) if error.is_not_found() => Ok(Err(error)),
            reply => Ok::<_, ApiError>(Ok(Object::parse(&reply?)?.uid)),
        };
        self.found.get_or_try_init(look).await?.as_ref().map(drop).map_err(Clone::clone)
    }

    /// Sends a request as this account. The outer error is that no token could be had.
    pub async fn send(&self, request: &Request) -> Result<Result<String, ApiError>, ApiError> {
        let token = self.token(None).await?;
        Ok(match self.cluster.send_with(request, Some(&token)).await {
            Err(ApiError { code: 401, .. }) => {
                self.cluster.send_with(request, Some(&self.token(Some(&token)).await?)).await
            }
            reply => reply,
        })
    }

    async fn token(&self, rejected: Option<&HeaderValue>) -> Result<HeaderValue, ApiError> {
        let mut held = self.token.lock().await;
        let now = Instant::now();
        held.take_if(|token| token.expires_at <= now || Some(&token.header) == rejected);
        if let Some(token) = held.as_ref().filter(|token| token.renew_at > now) {
            return Ok(token.header.clone());
        }
        match self.request_token().await {
            Ok(token) => Ok(held.insert(token).header.clone()),
            Err(error) => held.as_ref().map(|token| token.header.clone()).ok_or(error),
        }
    }

    async fn request_token(&self) -> Result<Token, ApiError> {
        let body = json!({"spec": {"expirationSeconds": TOKEN_LIFETIME.as_secs()}});
        let request = Request::create(&format!("{}/token", self.path.clone()?), body.to_string());
        let asked = Instant::now();
        let reply: Node = serde_json::from_str(&self.cluster.send(&request).await?)?;
        let token = reply.at(&["status", "token"]).and_then(Node::as_str).filter(|token| !token.is_empty());
        let header = token.and_then(|token| HeaderValue::try_from(format!("Bearer {token}")).ok());
        let mut header = header.ok_or_else(|| ApiError::new(0, "the reply holds no token"))?;
        header.set_sensitive(true);
        self.identity_checked.get_or_try_init(|| self.check_identity(&header)).await?;

        // The server may grant less than was asked for.
        let granted = reply.at(&["spec", "expirationSeconds"]).and_then(Node::as_i64);
        let lifetime = granted.map_or(TOKEN_LIFETIME, |seconds| Duration::from_secs(seconds.unsigned_abs()));
        let lifetime = lifetime.min(TOKEN_LIFETIME);
        Ok(Token { header, renew_at: asked + lifetime / 2, expires_at: asked + lifetime })
    }

    /// A proxy before the API server, such as `kubectl proxy`, may put its own credentials in place of the token.
    async fn check_identity(&self, token: &HeaderValue) -> Result<(), ApiError> {
        let review = Request::create("/apis/authentication.k8s.io/v1/selfsubjectreviews", "{}".into());
        let reply: Node = serde_json::from_str(&self.cluster.send_with(&review, Some(token)).await?)?;
        let seen = reply.at(&["status", "userInfo", "username"]).and_then(Node::as_str).unwrap_or_default();
        if seen == self.username {
            return Ok(());
        }
        let message = format!(
            "the API server takes requests with the account's token to come from {seen:?}; \
             connect the controller without a proxy that authenticates for it"
        );
        Err(ApiError::new(0, message))
    }
}
