//! The controller's life: endpoints, terms as leader, and the way out.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, bail};
use futures::FutureExt;
use overprint_ytt::Limits;
use tokio::signal::unix::{SignalKind, signal};

use super::Controller;
use super::cluster::{Cluster, Request, escape};
use super::endpoints::Endpoints;
use super::kinds::Kind;
use super::leader::{Election, Fence, LeaseSettings};
use super::metrics::Metrics;
use super::task::Task;
use crate::api::OwnerKind;

const RELEASE_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Settings {
    pub lease: Option<LeaseSettings>,
    /// A label selector for owners.
    pub shard: Option<String>,
    pub health_address: Option<SocketAddr>,
    pub metrics_address: Option<SocketAddr>,
    pub concurrency: usize,
    pub slow_concurrency: usize,
    pub limits: Limits,
    pub shutdown_timeout: Duration,
}

/// Runs until SIGTERM or SIGINT.
pub async fn run(config: kube::Config, settings: Settings) -> anyhow::Result<()> {
    let (metrics, ready, fence) = (Arc::<Metrics>::default(), Arc::<AtomicBool>::default(), Fence::default());
    let stop = stop_signal(ready.clone())?.shared();
    let _endpoints = serve(&settings, &ready, &metrics).await?;
    let cluster = Cluster::connect(config, fence.clone(), metrics.clone()).context("cannot set up the API client")?;
    let cluster = Arc::new(cluster);

    if let Some(selector) = &settings.shard {
        tokio::select! {
            checked = check_selector(&cluster, selector) => checked?,
            () = stop.clone() => return Ok(()),
        }
    }

    let term = async || {
        let controller = Controller::start(cluster.clone(), metrics.clone(), &settings);
        ready.store(false, Ordering::Relaxed);
        let _leading = metrics.count_leader();
        tokio::select! {
            () = controller.synced() => ready.store(true, Ordering::Relaxed),
            () = stop.clone() => return,
        }
        tracing::info!(version = env!("CARGO_PKG_VERSION"), "controller started");
        controller.work(stop.clone(), settings.shutdown_timeout).await;
    };
    let Some(lease) = &settings.lease else {
        term().await;
        return Ok(());
    };

    loop {
        // Under a new identity each time, so that a Lease that was given up for lost is never taken as still held.
        let election = Election::new(cluster.client(), lease, fence.clone());
        let manager = tokio::select! {
            manager = election.win(|| ready.store(true, Ordering::Relaxed)) => manager,
            () = stop.clone() => return Ok(()),
        };
        tracing::info!("took the Lease");
        tokio::select! {
            () = election.hold(&manager) => tracing::warn!("lost the Lease"),
            () = term() => {
                match tokio::time::timeout(RELEASE_TIMEOUT, manager.release()).await {
                    Ok(Ok(())) => tracing::info!("released the Lease"),
                    _ => tracing::warn!("cannot release the Lease, which will expire"),
                }
                return Ok(());
            }
        }
    }
}

/// The server is the judge of a selector. Any other failure is left to the watches, which keep trying.
async fn check_selector(cluster: &Cluster, selector: &str) -> anyhow::Result<()> {
    let workloads = Kind::Owner(OwnerKind::Workload).resource().collection("");
    match cluster.send(&Request::get(format!("{workloads}?limit=1&labelSelector={}", escape(selector)))).await {
        Err(error) if error.code == 400 => bail!("--watch-label-selector {selector:?} is not valid: {error}"),
        _ => Ok(()),
    }
}

fn stop_signal(ready: Arc<AtomicBool>) -> anyhow::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => (), _ = interrupt.recv() => () }
        ready.store(false, Ordering::Relaxed);
        tracing::info!("stopping");
    })
}

async fn serve(settings: &Settings, ready: &Arc<AtomicBool>, metrics: &Arc<Metrics>) -> anyhow::Result<Vec<Task>> {
    let mut addresses: Vec<_> = settings.health_address.into_iter().chain(settings.metrics_address).collect();
    addresses.dedup();
    let mut servers = Vec::new();
    for address in addresses {
        let endpoints = Endpoints {
            ready: (settings.health_address == Some(address)).then(|| ready.clone()),
            metrics: (settings.metrics_address == Some(address)).then(|| metrics.clone()),
        };
        servers.push(endpoints.serve(address).await?);
    }
    Ok(servers)
}
