//! `overprint controller`.

use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;

use clap::value_parser;
use overprint_ytt::Limits;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::connection::Connection;
use super::limits::LimitArgs;
use crate::controller::{self, LeaseSettings, Settings};
use crate::stamp::sha256;

/// The API server is the limit long before this, and each thread has a heap of its own.
const MAX_THREADS: usize = 4;

/// Runs the reconcilers. With no flags it needs only a kubeconfig, and opens no port.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  overprint controller --context staging --log-format text")]
pub struct Args {
    #[command(flatten)]
    connection: Connection,

    /// Reconcile only while holding a Lease, so that several replicas can run
    #[arg(long)]
    leader_elect: bool,
    /// The Lease's name [default: overprint, with a suffix for each --watch-label-selector]
    #[arg(long, value_name = "NAME")]
    leader_election_id: Option<String>,
    /// The Lease's namespace [default: the pod's or the context's]
    #[arg(long, value_name = "NAMESPACE")]
    leader_election_namespace: Option<String>,
    /// How long a Lease lasts after its holder has died
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = value_parser!(u64).range(3..=3600))]
    lease_duration: u64,
    /// Reconcile only the Workloads, Deliverables and Runnables with these labels
    #[arg(long, value_name = "SELECTOR")]
    watch_label_selector: Option<String>,

    /// Serve /healthz and /readyz, as in :8081 or 127.0.0.1:8081
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    health_addr: Option<SocketAddr>,
    /// Serve /metrics
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    metrics_addr: Option<SocketAddr>,
    /// One of off, error, warn, info, debug and trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
    /// The form of the log, which goes to standard error
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t = LogFormat::Json)]
    log_format: LogFormat,

    /// How many objects are reconciled at once
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// How long running passes may take to finish after SIGTERM
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    shutdown_timeout: u32,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Json,
    Text,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    start_logging(args.log_level, args.log_format);
    // Huge pages double the resident memory of a heap this small, and the time is spent waiting for the network.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let settings = args.settings(threads.div_ceil(2));
    // Templates render on the blocking threads. Those beyond the slow lane's share are always soon free.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(threads)
        .max_blocking_threads(settings.slow_concurrency + threads + 1)
        .enable_all()
        .build()?;
    let result = runtime.block_on(async {
        let config = args.connection.config().await?;
        controller::run(config, settings).await
    });
    runtime.shutdown_background();
    result.map(|()| ExitCode::SUCCESS)
}

impl Args {
    fn settings(&self, slow_concurrency: usize) -> Settings {
        let shard = self.watch_label_selector.clone().filter(|selector| !selector.is_empty());
        let default_name = || match &shard {
            Some(selector) => format!("overprint-{}", &sha256(selector)["sha256:".len()..][..8]),
            None => "overprint".into(),
        };
        Settings {
            lease: self.leader_elect.then(|| LeaseSettings {
                namespace: self.leader_election_namespace.clone(),
                name: self.leader_election_id.clone().unwrap_or_else(default_name),
                seconds: self.lease_duration,
            }),
            shard,
            health_address: self.health_addr,
            metrics_address: self.metrics_addr,
            concurrency: self.concurrency.into(),
            slow_concurrency,
            limits: self.limits.over(Limits::CONTROLLER),
            shutdown_timeout: Duration::from_secs(self.shutdown_timeout.into()),
        }
    }
}

fn address(text: &str) -> Result<SocketAddr, std::net::AddrParseError> {
    if text.starts_with(':') { format!("[::]{text}").parse() } else { text.parse() }
}

fn start_logging(level: LevelFilter, format: LogFormat) {
    // kube logs whole replies, which may be Secrets, and reports failures that we report with more context.
    let filter = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false).with_ansi(false);
    let layer = match format {
        LogFormat::Json => layer.json().flatten_event(true).with_span_list(false).boxed(),
        LogFormat::Text => layer.boxed(),
    };
    tracing_subscriber::registry().with(layer).with(filter).init();
}
