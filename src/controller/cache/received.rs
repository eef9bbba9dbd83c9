//! An object in the form that kube's watcher asks for. The watcher reads nothing of it but the resource version.

use std::borrow::Cow;
use std::sync::Arc;

use kube::api::{ApiResource, ObjectMeta};
use kube::core::DynamicResourceScope;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::Object;

/// With `METADATA`, the server is asked for that alone.
#[derive(Clone, Debug)]
pub struct Received<const METADATA: bool> {
    meta: ObjectMeta,
    pub object: Arc<Object>,
}

impl<'de, const METADATA: bool> Deserialize<'de> for Received<METADATA> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let object = Object::parse(<&RawValue>::deserialize(deserializer)?.get()).map_err(serde::de::Error::custom)?;
        let meta = ObjectMeta { resource_version: Some(object.resource_version.to_string()), ..Default::default() };
        Ok(Self { meta, object: Arc::new(object) })
    }
}

impl<const METADATA: bool> kube::Resource for Received<METADATA> {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.kind)
    }

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.group)
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.version)
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.plural)
    }

    fn metadata_api() -> bool {
        METADATA
    }

    fn meta(&self) -> &ObjectMeta {
        &self.meta
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.meta
    }
}
