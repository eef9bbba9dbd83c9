//! Requests that store nothing.

use std::sync::Arc;

use anyhow::anyhow;
use futures::{Stream, TryStreamExt, stream};
use http::HeaderValue;
use overprint_yaml::Node;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::controller::cluster::{ApiError, Discovery, Request, Resource, escape, in_time};
use crate::controller::submit::schema::Schemas;
use crate::controller::{Kind, Object};

/// Small enough that work on the first page starts early, while the server decodes the next.
const PAGE: usize = 250;

pub struct Api {
    client: kube::Client,
    pub(super) discovery: Discovery,
    pub(super) schemas: Schemas,
}

/// An object as the controller would cache it, and what the cache leaves out.
pub struct Live {
    pub object: Object,
    managed_fields: Option<Box<RawValue>>,
}

impl Live {
    pub fn parse(json: &str) -> serde_json::Result<Arc<Self>> {
        #[derive(Deserialize)]
        struct Head {
            metadata: Metadata,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Metadata {
            managed_fields: Option<Box<RawValue>>,
        }
        let Head { metadata: Metadata { managed_fields } } = serde_json::from_str(json)?;
        Ok(Arc::new(Self { object: Object::parse(json)?, managed_fields }))
    }

    /// Every manager's entry.
    pub fn managed_fields(&self) -> Node {
        self.managed_fields.as_ref().and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
    }
}

impl Api {
    pub fn new(client: kube::Client) -> Self {
        Self { discovery: Discovery::new(client.clone()), schemas: Schemas::new(client.clone()), client }
    }

    /// The only way to the server. It makes every request a dry run.
    pub(super) async fn send(&self, request: Request, as_user: Option<&HeaderValue>) -> Result<String, ApiError> {
        let mut request = request.dry_run().to_http()?;
        request
            .headers_mut()
            .extend(as_user.map(|user| (http::HeaderName::from_static("impersonate-user"), user.clone())));
        in_time(self.client.request_text(request)).await
    }

    pub async fn get(&self, resource: &Resource, namespace: &str, name: &str) -> Result<Option<Arc<Live>>, ApiError> {
        match self.send(Request::get(resource.path(namespace, name)?), None).await {
            Err(error) if error.is_not_found() => Ok(None),
            reply => Ok(Some(Live::parse(&reply?)?)),
        }
    }

    /// The objects that match a `labelSelector` or a `fieldSelector`, in one namespace or, given none, in all.
    pub(super) async fn list(
        &self,
        resource: &Resource,
        namespace: &str,
        selector: (&str, &str),
    ) -> Result<Vec<Arc<Live>>, ApiError> {
        self.pages(resource, namespace, selector).try_concat().await
    }

    /// The same, a page at a time.
    pub(super) fn pages<'a>(
        &'a self,
        resource: &Resource,
        namespace: &str,
        (parameter, selector): (&str, &str),
    ) -> impl Stream<Item = Result<Vec<Arc<Live>>, ApiError>> + use<'a> {
        let first = format!("{}?limit={PAGE}&{parameter}={}", resource.collection(namespace), escape(selector));
        stream::try_unfold(Some(first.clone()), move |target| {
            let first = first.clone();
            async move {
                let Some(target) = target else { return Ok(None) };
                let (objects, token) = self.page(target).await?;
                Ok(Some((objects, (!token.is_empty()).then(|| format!("{first}&continue={}", escape(&token))))))
            }
        })
    }

    /// Gives also the token for the next page, which is empty after the last.
    async fn page(&self, target: String) -> Result<(Vec<Arc<Live>>, String), ApiError> {
        #[derive(Deserialize)]
        struct Page<'a> {
            metadata: Continuation,
            #[serde(borrow)]
            items: Option<Vec<&'a RawValue>>,
        }
        #[derive(Deserialize)]
        struct Continuation {
            #[serde(default)]
            r#continue: String,
        }
        let reply = self.send(Request::get(target), None).await?;
        let Page { metadata, items } = serde_json::from_str(&reply)?;
        let objects = items.into_iter().flatten().map(|item| Live::parse(item.get())).collect::<Result<_, _>>()?;
        Ok((objects, metadata.r#continue))
    }
}

pub(super) fn labels(selector: &str) -> (&str, &str) {
    ("labelSelector", selector)
}

pub(super) fn cannot_read(kind: Kind, error: &ApiError) -> anyhow::Error {
    match error.code {
        0 => anyhow!("cannot reach the cluster: {error}"),
        404 => anyhow!("the cluster has no {}: are the CRDs of Overprint or Cartographer installed?", kind.resource()),
        _ => anyhow!("cannot read {}: {error}", kind.resource()),
    }
}
