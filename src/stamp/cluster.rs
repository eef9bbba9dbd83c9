//! The I/O that a pass needs. The controller supplies an API server, `diff` a dry run of one, and `render` a stand-in.

use std::sync::Arc;

use overprint_yaml::Node;

use super::blueprint::Blueprint;
use super::json::{items, reference_to, text_at};
use super::outputs::Output;
use super::pass::StepOutcome;
use super::template::{RenderError, RenderJob, RenderOptions, Rendered, Template};
use crate::api::{ObjectRef, OwnerKind, StampedRef, TemplateKind};

/// What a pass reads with the controller's own rights.
pub trait Cluster: Sync {
    type Account: Account + Send;

    /// The blueprints for this kind of owner.
    fn blueprints(&self, kind: OwnerKind) -> Vec<Arc<Blueprint>>;

    fn has_template(&self, kind: TemplateKind, name: &str) -> bool;

    /// The template with all of its layers. This waits until they are known.
    fn template(&self, kind: TemplateKind, name: &str) -> impl Future<Output = Option<Arc<Template>>> + Send;

    /// Runs the job, which may take long, wherever suits the caller.
    fn render(&self, job: RenderJob) -> impl Future<Output = Result<Rendered, RenderError>> + Send {
        std::future::ready(job.run(&RenderOptions::default()))
    }

    /// The means to act as a service account.
    fn account(&self, namespace: &str, name: &str) -> impl Future<Output = Result<Self::Account, AccountError>> + Send;

    /// An output to pass on in place of what the step gave. Only a preview, whose objects never run, has one.
    fn assumed_output(&self, _step: &StepOutcome, _deployment: Option<&Output>) -> Option<Output> {
        None
    }
}

/// What a pass does as the owner's service account.
pub trait Account: Sync {
    /// Creates or updates a mutable object, unless another owner controls it.
    fn apply(&self, object: &Node) -> impl Future<Output = Result<Stored, ApiError>> + Send;

    /// Creates a run.
    fn create(&self, object: &Node, mode: Write) -> impl Future<Output = Result<Stored, ApiError>> + Send;

    /// `None` only if the object, or its kind, is known not to exist.
    fn get(&self, reference: &ObjectRef) -> impl Future<Output = Result<Option<Stored>, ApiError>> + Send;

    fn list(&self, query: &Query, source: Listing) -> impl Future<Output = Result<Vec<Stored>, ApiError>> + Send;

    /// Deletes the object with this UID. One that is already gone is no error.
    fn delete(&self, object: &Stored) -> impl Future<Output = Result<(), ApiError>> + Send;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    Real,
    DryRun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Runs, for which a watch may answer.
    Cached,
    /// Runs, from the API server itself: one is about to be created.
    Live,
    /// The objects of a Runnable's selector, which we did not stamp.
    Selection,
}

/// The objects of a kind that have all of these labels. The namespace counts only if the kind has one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub labels: Vec<(String, String)>,
}

impl Query {
    pub fn matches(&self, object: &Node) -> bool {
        let namespace = text_at(object, &["metadata", "namespace"]);
        let has_label = |(key, value): &(String, String)| {
            object.at(&["metadata", "labels", key]).and_then(Node::as_str) == Some(value)
        };
        text_at(object, &["apiVersion"]) == self.api_version
            && text_at(object, &["kind"]) == self.kind
            && (namespace.is_empty() || namespace == self.namespace)
            && self.labels.iter().all(has_label)
    }
}

/// An object as the API server holds it.
#[derive(Clone, Debug)]
pub struct Stored {
    pub object: Node,
    /// `plural.group`, or `plural` in the core group.
    pub resource: String,
}

impl Stored {
    pub fn reference(&self) -> StampedRef {
        StampedRef { object: reference_to(&self.object), resource: self.resource.clone() }
    }

    pub fn name(&self) -> &str {
        text_at(&self.object, &["metadata", "name"])
    }

    pub fn uid(&self) -> &str {
        text_at(&self.object, &["metadata", "uid"])
    }

    /// The UID of the owner that controls it.
    pub fn controller_uid(&self) -> Option<&str> {
        let mut references = items(self.object.at(&["metadata", "ownerReferences"]));
        let controller = references.find(|reference| reference.get("controller") == Some(&Node::Bool(true)))?;
        Some(text_at(controller, &["uid"]))
    }

    pub(super) fn label(&self, key: &str) -> Option<&str> {
        self.object.at(&["metadata", "labels", key])?.as_str()
    }

    pub(super) fn annotation(&self, key: &str) -> Option<&str> {
        self.object.at(&["metadata", "annotations", key])?.as_str()
    }

    pub(super) fn is_being_deleted(&self) -> bool {
        !text_at(&self.object, &["metadata", "deletionTimestamp"]).is_empty()
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub kind: ApiErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiErrorKind {
    Forbidden,
    AlreadyExists,
    Other,
}

impl ApiError {
    pub fn other(message: impl Into<String>) -> Self {
        Self { kind: ApiErrorKind::Other, message: message.into() }
    }
}

/// Each holds its cause.
#[derive(Clone, Debug)]
pub enum AccountError {
    NotFound(String),
    Token(String),
    Client(String),
}
