//! The flags that choose a cluster, as kubectl has them.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use kube::config::{KubeConfigOptions, Kubeconfig};

use crate::live::Api;

#[derive(clap::Args)]
pub struct Connection {
    /// The kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

impl Connection {
    pub async fn config(&self) -> anyhow::Result<kube::Config> {
        let options = KubeConfigOptions { context: self.context.clone(), ..Default::default() };
        let find = async {
            anyhow::Ok(match (&self.kubeconfig, &self.context) {
                (Some(path), _) => kube::Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?,
                (None, Some(_)) => kube::Config::from_kubeconfig(&options).await?,
                // The error's text has its causes already.
                (None, None) => kube::Config::infer()
                    .await
                    .map_err(|error| anyhow!("set KUBECONFIG or give --kubeconfig ({error})"))?,
            })
        };
        find.await.context("cannot find a cluster to connect to")
    }

    /// Runs `work` with a read-only view of the cluster and the context's namespace.
    pub fn read<T>(&self, work: impl AsyncFnOnce(Arc<Api>, String) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let result = runtime.block_on(async {
            let config = self.config().await?;
            let namespace = config.default_namespace.clone();
            work(Arc::new(Api::new(config.try_into().context("cannot use the kubeconfig")?)), namespace).await
        });
        runtime.shutdown_background();
        result
    }
}
