//! Whether and what to write. The controller acts on these decisions, and `overprint diff` rehearses them.

use overprint_yaml::Node;

use super::schema::{Conformed, Schemas};
use super::{fields, rendering};
use crate::api::{API_VERSION, Lifecycle, OwnerKind, keys};
use crate::controller::cache::Object;
use crate::controller::cluster::{ApiError, Resource};
use crate::stamp::text_at;

/// A rendered mutable object on its way to the server.
pub struct Wanted<'a> {
    schemas: &'a Schemas,
    resource: &'a Resource,
    object: Node,
    pub digest: String,
    /// Set once the schema has been needed.
    pub conformed: Option<Conformed>,
}

pub enum Decision {
    Keep { annotated: bool },
    Patch { annotate: bool },
}

impl<'a> Wanted<'a> {
    pub fn new(rendered: &Node, resource: &'a Resource, schemas: &'a Schemas) -> Self {
        let object = rendering::prepare(rendered, resource);
        Self { schemas, resource, digest: rendering::digest(&object), object, conformed: None }
    }

    /// What to do about the existing object, given also as `node`. `adopted` is its digest in the owner's status.
    pub async fn decide(
        &mut self,
        (live, node): (&Object, &Node),
        is_ours: bool,
        adopted: Option<&str>,
    ) -> Result<Decision, ApiError> {
        let annotated = annotated_digest(node);
        let recorded = annotated.or(adopted);
        let unchanged = is_ours && recorded == Some(&self.digest);
        if unchanged && self.holds(live, node).await? {
            return Ok(Decision::Keep { annotated: annotated.is_some() });
        }
        // An annotation raises a Deployment's generation, and reaches whatever copies annotations. So an object that
        // Cartographer made gets none until its rendering changes: the owner's status has the digest meanwhile.
        let adopting = is_ours && recorded.is_none();
        // Merging the repeated variables that it has would restart its pods.
        if adopting && fields::covers(node, &self.object) && self.conform().await?.merged_duplicates {
            return Ok(Decision::Keep { annotated: false });
        }
        Ok(Decision::Patch { annotate: annotated.is_some() || !(adopting || unchanged) })
    }

    /// Whether the object has kept what we applied. Fields that the server does not know were never applied.
    async fn holds(&mut self, live: &Object, node: &Node) -> Result<bool, ApiError> {
        let owned = fields::owned(&live.managed_fields());
        Ok(fields::holds(node, &self.object, &owned) || fields::holds(node, &self.conform().await?.object, &owned))
    }

    /// The rendering as it is, if that stands a chance, and else as the schema allows.
    pub async fn body(&mut self) -> Result<&Node, ApiError> {
        if self.conformed.is_some() || rendering::has_nulls(&self.object) || self.schemas.was_needed(self.resource) {
            return Ok(&self.conform().await?.object);
        }
        Ok(&self.object)
    }

    /// Whether the schema gives another [`body`](Self::body) than the one that was refused so.
    pub async fn has_other_body(&mut self, refusal: &ApiError) -> bool {
        let sent = self.object.clone();
        matches!(refusal.code, 400 | 422 | 500)
            && self.conformed.is_none()
            && self.conform().await.is_ok_and(|conformed| conformed.object != sent)
    }

    async fn conform(&mut self) -> Result<&Conformed, ApiError> {
        let conformed = match self.conformed.take() {
            Some(conformed) => conformed,
            None => self.schemas.conform(self.resource, &self.object).await?,
        };
        Ok(self.conformed.insert(conformed))
    }
}

pub fn annotated_digest(object: &Node) -> Option<&str> {
    object.at(&["metadata", "annotations", keys::RENDERING_DIGEST])?.as_str()
}

/// An object with no controller may be taken, and so may one left by a deleted owner of the same name.
pub fn check_not_anothers(live: &Object, owner: &Object, kind: OwnerKind) -> Result<(), ApiError> {
    let Some(controller) = live.controller.as_ref().filter(|_| !live.is_controlled_by(owner)) else { return Ok(()) };
    let is_namesake = (&*controller.api_version, &*controller.kind) == (API_VERSION, kind.as_str())
        && (&controller.name, &live.namespace) == (&owner.name, &owner.namespace);
    if is_namesake {
        return Ok(());
    }
    Err(ApiError::new(409, format!("it is controlled by {} [{}], and is left alone", controller.kind, controller.name)))
}

/// Whether one of an owner's objects is deleted when its status does not mention it. Runs are left to retention.
pub fn is_swept(object: &Node) -> bool {
    text_at(object, &["metadata", "labels", keys::TEMPLATE_LIFECYCLE]) == Lifecycle::Mutable.as_str()
}

/// A label that all objects of this kind of owner have.
pub fn common_label(kind: OwnerKind) -> &'static str {
    if kind == OwnerKind::Runnable { keys::RUNNABLE_NAME } else { keys::RESOURCE_NAME }
}
