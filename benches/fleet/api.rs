//! A bare client: requests and nothing else.

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use kube::config::{KubeConfigOptions, Kubeconfig};
use serde_json::{Value, json};

const CONNECTIONS: usize = 32;

#[derive(Clone)]
pub struct Api(pub kube::Client);

/// A write, with its body ready to send.
pub struct Write {
    path: String,
    content_type: &'static str,
    body: String,
}

impl Write {
    pub fn apply(object: &Value) -> Self {
        let path = format!("{}?fieldManager=bench&force=true&fieldValidation=Ignore", path_of(object));
        Self { path, content_type: "application/apply-patch+yaml", body: object.to_string() }
    }

    pub fn status(object: &Value, status: &Value) -> Self {
        let body = json!([{"op": "add", "path": "/status", "value": status}]).to_string();
        Self { path: format!("{}/status", path_of(object)), content_type: "application/json-patch+json", body }
    }
}

fn path_of(object: &Value) -> String {
    let text = |pointer| object.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    let root = if text("/apiVersion") == "v1" { "api" } else { "apis" };
    let namespace = match text("/metadata/namespace") {
        "" => String::new(),
        namespace => format!("/namespaces/{namespace}"),
    };
    format!("/{root}/{}{namespace}/{}s/{}", text("/apiVersion"), text("/kind").to_lowercase(), text("/metadata/name"))
}

impl Api {
    /// The cluster in $KUBECONFIG, as its user or with a token.
    pub async fn connect(token: Option<String>) -> Result<Self> {
        let kubeconfig = Kubeconfig::from_env()?.context("KUBECONFIG is not set")?;
        let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?;
        if let Some(token) = token {
            config.auth_info.token = Some(token.into());
        }
        Ok(Self(config.try_into()?))
    }

    pub async fn send(&self, write: &Write) -> Result<()> {
        let request = http::Request::patch(&write.path).header("content-type", write.content_type);
        self.0.request_text(request.body(write.body.clone().into())?).await.context(write.path.clone())?;
        Ok(())
    }

    pub async fn apply_all(&self, objects: impl IntoIterator<Item = Value>) -> Result<()> {
        in_parallel(objects, async |object| self.send(&Write::apply(&object)).await).await
    }

    pub async fn list(&self, path: &str) -> Result<Vec<Value>> {
        let mut list: Value = self.0.request(http::Request::get(path).body(Vec::new())?).await?;
        Ok(serde_json::from_value(list["items"].take())?)
    }
}

pub async fn in_parallel<T>(items: impl IntoIterator<Item = T>, work: impl AsyncFn(T) -> Result<()>) -> Result<()> {
    stream::iter(items).map(|item| work(item)).buffer_unordered(CONNECTIONS).try_collect().await
}
