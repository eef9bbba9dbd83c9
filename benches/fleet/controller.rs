//! The controller under test. Its metrics tell how far it is, which puts no load on the API server.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const PATIENCE: Duration = Duration::from_secs(900);
const POLL: Duration = Duration::from_millis(20);

pub const READY: &str = r#"overprint_owners{kind="Workload",ready="True"}"#;
pub const PATCHES: &str = r#"overprint_api_requests_total{method="PATCH",result="ok"}"#;
pub const REQUESTS: &str = "overprint_api_requests_total";

pub struct Controller {
    process: Child,
    http: kube::Client,
}

impl Controller {
    /// Starts it as the chart's service account.
    pub fn start() -> Result<Self> {
        let dir = std::env::var("CLUSTER_DIR").context("run this through `make bench-fleet`")?;
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let process = Command::new(env!("CARGO_BIN_EXE_overprint"))
            // The selector keeps it from the bare client's Workloads.
            .args(["controller", "--watch-label-selector=chain=fleet", &format!("--metrics-addr={address}")])
            .env("KUBECONFIG", format!("{dir}/controller.kubeconfig"))
            .stdin(Stdio::null())
            .stderr(std::fs::File::create(format!("{dir}/controller.log"))?)
            .spawn()?;
        Ok(Self { process, http: kube::Config::new(format!("http://{address}").parse()?).try_into()? })
    }

    /// The sum of the series that start with this text.
    pub async fn metric(&self, prefix: &str) -> Result<usize> {
        let metrics = self.http.request_text(http::Request::get("/metrics").body(Vec::new())?).await?;
        let series = metrics.lines().filter(|line| line.starts_with(prefix));
        Ok(series.filter_map(|line| line.rsplit(' ').next()?.parse::<usize>().ok()).sum())
    }

    pub async fn wait_for(&self, series: &str, least: usize) -> Result<()> {
        let started = Instant::now();
        while self.metric(series).await.unwrap_or(0) < least {
            ensure!(started.elapsed() < PATIENCE, "{series} did not reach {least}");
            tokio::time::sleep(POLL).await;
        }
        Ok(())
    }

    /// Waits until it has sent its last Event.
    pub async fn wait_for_rest(&self) -> Result<()> {
        loop {
            let before = self.metric(REQUESTS).await?;
            tokio::time::sleep(Duration::from_secs(1)).await;
            if self.metric(REQUESTS).await? == before {
                return Ok(());
            }
        }
    }

    /// The most memory that it has had resident. This needs Linux.
    pub fn peak_mib(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        Ok(peak.context("no VmHWM")?.parse::<f64>()? / 1024.0)
    }
}

impl Drop for Controller {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
