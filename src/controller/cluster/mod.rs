//! Requests to the API server, as the controller or as an owner's service account.

mod account;
mod discovery;
mod rights;

use std::sync::Arc;
use std::time::Duration;

pub use account::{Account, Accounts};
pub use discovery::{Discovery, Resource};
use http::header::{AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use http::{HeaderValue, Method};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;

use super::cache::Object;
use super::leader::Fence;
use super::metrics::Metrics;
use super::submit::fields::MANAGER;

/// Covers the waits that the server asks for with Retry-After, too.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// The HTTP status, or 0 if there was no reply.
    pub code: u16,
    pub message: String,
}

impl ApiError {
    pub fn new(code: u16, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn is_not_found(&self) -> bool {
        self.code == 404
    }

    pub fn is_conflict(&self) -> bool {
        self.code == 409
    }

    /// Whether the same request may well succeed in a moment.
    pub fn is_transient(&self) -> bool {
        !(400..500).contains(&self.code) || [401, 408, 429].contains(&self.code)
    }

    /// Names the action that failed.
    pub fn during(self, action: &str) -> Self {
        Self { message: format!("{action}: {}", self.message), ..self }
    }
}

impl From<kube::Error> for ApiError {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::new(status.code, status.message),
            other => Self::new(0, other.to_string()),
        }
    }
}

impl From<serde_json::Error> for ApiError {
    fn from(error: serde_json::Error) -> Self {
        Self::new(0, format!("unreadable object: {error}"))
    }
}

/// Text as one segment of a path, or one value of a query.
pub fn escape(text: &str) -> impl std::fmt::Display {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED)
}

pub enum Precondition<'a> {
    /// Failing this is a conflict.
    Unchanged(&'a Object),
    SameUid(&'a Object),
}

pub struct Request {
    method: Method,
    target: String,
    content_type: &'static str,
    body: String,
}

impl Request {
    fn new(method: Method, target: String, body: String) -> Self {
        Self { method, target, content_type: "application/json", body }
    }

    pub fn get(path: String) -> Self {
        Self::new(Method::GET, path, String::new())
    }

    pub fn list(path: &str, labels: &str) -> Self {
        Self::get(format!("{path}?labelSelector={}", escape(labels)))
    }

    pub fn create(path: &str, body: String) -> Self {
        Self::new(Method::POST, format!("{path}?fieldManager={MANAGER}"), body)
    }

    pub fn apply(path: &str, body: String) -> Self {
        // An apply refuses unknown fields in any case. Validation would parse the body again, to warn of repeated keys.
        let target = format!("{path}?fieldManager={MANAGER}&force=true&fieldValidation=Ignore");
        Self { content_type: "application/apply-patch+yaml", ..Self::new(Method::PATCH, target, body) }
    }

    /// Replaces the values at some JSON Pointers.
    pub fn replace(path: &str, precondition: Precondition, values: &[(impl AsRef<str>, impl Serialize)]) -> Self {
        // Where the target exists, "add" replaces it. No pointer here ends in a list index.
        let precondition = match precondition {
            Precondition::Unchanged(object) => {
                json!({"op": "add", "path": "/metadata/resourceVersion", "value": object.resource_version})
            }
            Precondition::SameUid(object) => json!({"op": "test", "path": "/metadata/uid", "value": object.uid}),
        };
        let edits =
            values.iter().map(|(pointer, value)| json!({"op": "add", "path": pointer.as_ref(), "value": value}));
        let operations: serde_json::Value = std::iter::once(precondition).chain(edits).collect();
        let (target, body) = (format!("{path}?fieldManager={MANAGER}"), operations.to_string());
        Self { content_type: "application/json-patch+json", ..Self::new(Method::PATCH, target, body) }
    }

    /// Deletes an object, if it is still the one that was looked at.
    pub fn delete(path: String, uid: &str, resource_version: &str) -> Self {
        let options = json!({
            "preconditions": {"uid": uid, "resourceVersion": resource_version},
            "propagationPolicy": "Background",
        });
        Self::new(Method::DELETE, path, options.to_string())
    }

    /// The same request, made so that it stores nothing.
    pub fn dry_run(self) -> Self {
        let separator = if self.target.contains('?') { '&' } else { '?' };
        let target = format!("{}{separator}dryRun=All", self.target);
        match self.method {
            Method::GET => self,
            // The server ignores the query of a deletion that has a body.
            Method::DELETE => Self { target, body: String::new(), ..self },
            _ => Self { target, ..self },
        }
    }

    pub fn to_http(&self) -> kube::Result<http::Request<Vec<u8>>> {
        let builder = http::Request::builder().method(&self.method).uri(&self.target);
        builder
            .header(CONTENT_TYPE, self.content_type)
            .body(self.body.clone().into_bytes())
            .map_err(kube::Error::HttpError)
    }
}

/// The connections to the API server. kube retries 429, 503 and 504 on them, with jitter and as Retry-After says.
pub struct Cluster {
    own: kube::Client,
    /// Has no credentials, because a client certificate would outrank an account's token.
    anonymous: kube::Client,
    fence: Fence,
    metrics: Arc<Metrics>,
}

impl Cluster {
    pub fn connect(mut config: kube::Config, fence: Fence, metrics: Arc<Metrics>) -> kube::Result<Self> {
        let agent = HeaderValue::from_static(concat!("overprint/", env!("CARGO_PKG_VERSION")));
        config.headers.push((USER_AGENT, agent));
        let mut anonymous = config.clone();
        anonymous.auth_info = Default::default();
        Ok(Self { own: config.try_into()?, anonymous: anonymous.try_into()?, fence, metrics })
    }

    pub fn client(&self) -> kube::Client {
        self.own.clone()
    }

    /// Sends a request as the controller.
    pub async fn send(&self, request: &Request) -> Result<String, ApiError> {
        self.send_with(request, None).await
    }

    async fn send_with(&self, request: &Request, token: Option<&HeaderValue>) -> Result<String, ApiError> {
        if !self.fence.is_open() {
            return Err(ApiError::new(0, "this replica no longer holds the Lease"));
        }
        let mut outgoing = request.to_http()?;
        outgoing.headers_mut().extend(token.map(|token| (AUTHORIZATION, token.clone())));
        let client = if token.is_some() { &self.anonymous } else { &self.own };
        let reply = in_time(client.request_text(outgoing)).await;
        self.metrics.count_request(&request.method, reply.as_ref().err().map(|error| error.code));
        reply
    }
}

pub async fn in_time<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, ApiError> {
    match tokio::time::timeout(REQUEST_TIMEOUT, request).await {
        Ok(reply) => Ok(reply?),
        Err(_) => Err(ApiError::new(0, "the API server did not answer in time")),
    }
}
