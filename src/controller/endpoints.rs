//! `/healthz`, `/readyz` and `/metrics`.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context;
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Response, StatusCode};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::metrics::Metrics;
use super::task::Task;

const MAX_CONNECTIONS: usize = 64;
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(10);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// What one address serves.
#[derive(Clone)]
pub struct Endpoints {
    pub ready: Option<Arc<AtomicBool>>,
    pub metrics: Option<Arc<Metrics>>,
}

impl Endpoints {
    pub async fn serve(self, address: SocketAddr) -> anyhow::Result<Task> {
        let mut candidates = vec![address];
        if address.is_ipv6() && address.ip().is_unspecified() {
            // The node may have IPv6 turned off.
            candidates.push((Ipv4Addr::UNSPECIFIED, address.port()).into());
        }
        let listener = TcpListener::bind(&*candidates).await.with_context(|| format!("cannot listen on {address}"))?;
        let (health, metrics) = (self.ready.is_some(), self.metrics.is_some());
        tracing::info!(address = %listener.local_addr()?, health, metrics, "listening");
        Ok(Task::spawn(self.accept(listener)))
    }

    async fn accept(self, listener: TcpListener) {
        let connections = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        while let Ok(permit) = connections.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Most likely out of file descriptors.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let endpoints = self.clone();
            tokio::spawn(async move {
                let answer = |request: http::Request<_>| {
                    std::future::ready(Ok::<_, Infallible>(endpoints.answer(request.uri().path())))
                };
                let served =
                    http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), service_fn(answer));
                let _ = tokio::time::timeout(CONNECTION_TIMEOUT, served).await;
                drop(permit);
            });
        }
    }

    fn answer(&self, path: &str) -> Response<String> {
        let (status, content_type, body) = match (path, &self.ready, &self.metrics) {
            ("/readyz", Some(ready), _) if !ready.load(Ordering::Relaxed) => {
                (StatusCode::SERVICE_UNAVAILABLE, "text/plain", "not ready\n".into())
            }
            ("/healthz" | "/readyz", Some(_), _) => (StatusCode::OK, "text/plain", "ok\n".into()),
            ("/metrics", _, Some(metrics)) => (StatusCode::OK, OPEN_METRICS, metrics.encode()),
            _ => (StatusCode::NOT_FOUND, "text/plain", "not found\n".into()),
        };
        let mut response = Response::new(body);
        *response.status_mut() = status;
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
        response
    }
}
