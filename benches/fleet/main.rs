//! A fleet of Workloads of three chained steps, beside a bare client that makes the same writes in another namespace.
//!
//! `make bench-fleet` runs it in a throwaway cluster. `WORKLOADS=10000` sets the size.

mod api;
mod controller;

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::StreamExt;
use k8s_openapi::api::core::v1::ConfigMap;
use kube::runtime::{WatchStreamExt, watcher};
use serde_json::{Value, json};

use self::api::{Api, Write, in_parallel};
use self::controller::{Controller, PATCHES, READY, REQUESTS};

const STEPS: [&str; 3] = ["source", "image", "app"];
const OVERLAY_ROUNDS: usize = 5;
/// These two are for 1,000 Workloads or more. A smaller fleet, as for a quick try, gets its share.
const LATENCY_SAMPLES: usize = 300;
const UNRELATED: usize = 15_000;

fn main() -> Result<()> {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let size = std::env::var("WORKLOADS").map_or(Ok(1000), |size| size.parse())?;
    tokio::runtime::Runtime::new()?.block_on(async { Fleet::set_up(size).await?.measure().await })
}

fn run(program: &str, arguments: &str) -> Result<String> {
    let output = Command::new(program).args(arguments.split_whitespace()).output()?;
    ensure!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn workload(namespace: &str, number: usize, edition: usize) -> Value {
    json!({
        "apiVersion": "carto.run/v1alpha1",
        "kind": "Workload",
        "metadata": {"namespace": namespace, "name": format!("app-{number}"), "labels": {"chain": namespace}},
        "spec": {
            "source": {"git": {"url": format!("https://git.example.com/app-{number}.git"), "ref": {"branch": "main"}}},
            "env": [{"name": "EDITION", "value": edition.to_string()}],
        },
    })
}

fn overlay(edition: usize) -> Value {
    let layer = format!(
        "#@ load('@ytt:overlay', 'overlay')\n#@overlay/match by=overlay.all\n---\n\
         data:\n  #@overlay/match missing_ok=True\n  policy: '{edition}'\n"
    );
    let metadata = json!({"namespace": "default", "name": "policy", "labels": {"overlay": "app"}});
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"policy.yaml": layer}})
}

fn percentile(mut samples: Vec<Duration>, percent: usize) -> Duration {
    samples.sort();
    samples[(samples.len() - 1) * percent / 100]
}

fn row(work: &str, ours: Duration, bare: Duration) {
    println!("| {work} | {ours:.2?} | {bare:.2?} | {:.2}x |", ours.as_secs_f64() / bare.as_secs_f64());
}

struct Fleet {
    size: usize,
    admin: Api,
    /// As the owners' service account, like the controller's applies.
    bare: Api,
    /// The edition of the overlay.
    edition: usize,
}

impl Fleet {
    async fn set_up(size: usize) -> Result<Self> {
        run("hack/install", "")?;
        run("kubectl", "apply -f benches/fleet/platform.yaml")?;
        for namespace in ["fleet", "bare"] {
            run("kubectl", &format!("create namespace {namespace}"))?;
            run("kubectl", &format!("create serviceaccount stamper -n {namespace}"))?;
            let subject = format!("--serviceaccount={namespace}:stamper -n {namespace}");
            run("kubectl", &format!("create rolebinding stamper --clusterrole=cluster-admin {subject}"))?;
        }
        let admin = Api::connect(None).await?;
        admin.apply_all((0..size).map(|number| workload("fleet", number, 0)).chain([overlay(0)])).await?;
        let bare = Api::connect(Some(run("kubectl", "create token stamper -n bare --duration=2h")?)).await?;
        Ok(Self { size, admin, bare, edition: 0 })
    }

    async fn measure(mut self) -> Result<()> {
        println!("| {} Workloads | Overprint | Bare client | Ratio |\n|---|---|---|---|", self.size);
        let started = Instant::now();
        let controller = Controller::start()?;
        controller.wait_for(READY, self.size).await?;
        controller.wait_for(PATCHES, 4 * self.size).await?;
        let converged = started.elapsed();
        let (requests, patches) = (controller.metric(REQUESTS).await?, controller.metric(PATCHES).await?);
        controller.wait_for_rest().await?;
        let first_peak = controller.peak_mib()?;
        drop(controller);
        let (bare, apps) = self.converge_bare().await?;
        row("From the start to all Ready", converged, bare);

        let (controller, restart_peak) = self.restart().await?;
        self.edit_overlay(&controller, &apps).await?;
        self.edit_under_load(&controller, &apps).await?;
        let busy_peak = controller.peak_mib()?;
        drop(controller);

        self.add_unrelated_objects().await?;
        let unrelated = self.share_of(UNRELATED);
        let (_, crowded_peak) = self.restart().await?;
        println!("\nRequests until all were Ready: {requests}, of which {patches} applies and status writes.");
        println!("\n| Peak memory | MiB |\n|---|---|\n| Stamping the fleet | {first_peak:.0} |");
        println!("| After a restart | {restart_peak:.0} |\n| After all the edits | {busy_peak:.0} |");
        println!("| After a restart beside {unrelated} unrelated Secrets and as many ConfigMaps | {crowded_peak:.0} |");
        Ok(())
    }

    fn share_of(&self, count: usize) -> usize {
        (count * self.size.min(1000)).div_ceil(1000)
    }

    async fn restart(&self) -> Result<(Controller, f64)> {
        let controller = Controller::start()?;
        controller.wait_for(READY, self.size).await?;
        controller.wait_for_rest().await?;
        ensure!(controller.metric(PATCHES).await? == 0, "the controller wrote after a restart");
        let peak = controller.peak_mib()?;
        Ok((controller, peak))
    }

    async fn stamped(&self) -> Result<Vec<Value>> {
        let stamped = self.admin.list("/api/v1/namespaces/fleet/configmaps").await?;
        ensure!(stamped.len() == STEPS.len() * self.size, "{} objects were stamped", stamped.len());
        Ok(stamped)
    }

    /// Copies what the controller wrote, an owner at a time on each connection. Gives the last step's objects too.
    async fn converge_bare(&self) -> Result<(Duration, Vec<Value>)> {
        self.admin.apply_all((0..self.size).map(|number| workload("bare", number, 0))).await?;
        let by_name = |objects: Vec<Value>| -> std::collections::HashMap<_, _> {
            objects.into_iter().map(|object| (object["metadata"]["name"].as_str().map(str::to_owned), object)).collect()
        };
        let stamped = by_name(self.stamped().await?);
        let originals = by_name(self.admin.list("/apis/carto.run/v1alpha1/namespaces/fleet/workloads").await?);
        let (mut owners, mut apps) = (Vec::new(), Vec::new());
        for twin in self.admin.list("/apis/carto.run/v1alpha1/namespaces/bare/workloads").await? {
            let name = twin["metadata"]["name"].as_str().context("no name")?;
            let objects = STEPS.map(|step| copy_for(&twin, &stamped[&Some(format!("{name}-{step}"))]));
            let status = Write::status(&twin, &originals[&Some(name.to_owned())]["status"]);
            owners.push(objects.iter().map(Write::apply).chain([status]).collect::<Vec<_>>());
            apps.extend(objects.into_iter().last());
        }

        let started = Instant::now();
        in_parallel(owners, async |writes| {
            for write in &writes {
                self.bare.send(write).await?;
            }
            Ok(())
        })
        .await?;
        Ok((started.elapsed(), apps))
    }

    /// Edits the overlay, and waits until every object has changed.
    async fn change_policy(&self, controller: &Controller, edition: usize) -> Result<()> {
        let before = controller.metric(PATCHES).await?;
        self.admin.send(&Write::apply(&overlay(edition))).await?;
        // One more, for the template's status.
        controller.wait_for(PATCHES, before + self.size + 1).await
    }

    async fn edit_overlay(&mut self, controller: &Controller, apps: &[Value]) -> Result<()> {
        let (mut ours, mut bare) = (Vec::new(), Vec::new());
        for _ in 0..OVERLAY_ROUNDS {
            self.edition += 1;
            let started = Instant::now();
            self.change_policy(controller, self.edition).await?;
            ours.push(started.elapsed());
            controller.wait_for_rest().await?;

            let writes: Vec<_> = apps.iter().map(|app| Write::apply(&with_policy(app, self.edition))).collect();
            let started = Instant::now();
            in_parallel(&writes, async |write| self.bare.send(write).await).await?;
            bare.push(started.elapsed());
        }
        let policy = json!(self.edition.to_string());
        let changed = self.stamped().await?.iter().filter(|object| object["data"]["policy"] == policy).count();
        ensure!(changed == self.size, "{changed} objects have the last overlay");
        row("One overlay edit, median", percentile(ours, 50), percentile(bare, 50));
        Ok(())
    }

    /// From sending the edit to seeing the object change, in turns with one bare apply, while overlay edits go on.
    async fn edit_under_load(&mut self, controller: &Controller, apps: &[Value]) -> Result<()> {
        let config_maps = kube::Api::<ConfigMap>::namespaced(self.admin.0.clone(), "fleet");
        let config = watcher::Config::default().fields("metadata.name=app-0-app");
        let mut versions = watcher::watcher(config_maps, config).applied_objects().boxed();
        versions.next().await;
        let load = async {
            for edition in self.edition + 1.. {
                self.change_policy(controller, edition).await?;
            }
            anyhow::Ok(())
        };
        let (mut ours, mut bare) = (Vec::new(), Vec::new());
        let edits = async {
            for edition in 1..=self.share_of(LATENCY_SAMPLES) {
                let (started, wanted) = (Instant::now(), format!("EDITION={edition}"));
                self.admin.send(&Write::apply(&workload("fleet", 0, edition))).await?;
                while versions.next().await.context("the watch ended")??.data.unwrap_or_default()["env"] != wanted {}
                ours.push(started.elapsed());

                let started = Instant::now();
                self.bare.send(&Write::apply(&with_policy(&apps[0], 1000 + edition))).await?;
                bare.push(started.elapsed());
            }
            anyhow::Ok(())
        };
        tokio::select! { result = load => result?, result = edits => result? }
        row("One Workload edit meanwhile, median", percentile(ours.clone(), 50), percentile(bare.clone(), 50));
        row("The same, 99th percentile", percentile(ours, 99), percentile(bare, 99));
        controller.wait_for_rest().await
    }

    async fn add_unrelated_objects(&self) -> Result<()> {
        let objects = ["Secret", "ConfigMap"].into_iter().flat_map(|kind| {
            (0..self.share_of(UNRELATED)).map(move |number| {
                let metadata = json!({"namespace": "default", "name": format!("unrelated-{number}")});
                json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, "data": {"text": "abcd".repeat(512)}})
            })
        });
        self.admin.apply_all(objects).await
    }
}

/// A stamped object as a twin's. Its labels differ by a few letters, so that the controller does not watch it.
fn copy_for(twin: &Value, stamped: &Value) -> Value {
    let metadata = &stamped["metadata"];
    let labels = metadata["labels"].as_object().into_iter().flatten();
    let labels: serde_json::Map<_, _> =
        labels.map(|(key, value)| (key.replace("carto", "bench"), value.clone())).collect();
    let mut references = metadata["ownerReferences"].clone();
    references[0]["uid"] = twin["metadata"]["uid"].clone();
    json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {
            "namespace": "bare", "name": metadata["name"], "labels": labels,
            "annotations": metadata["annotations"], "ownerReferences": references,
        },
        "data": stamped["data"],
    })
}

fn with_policy(app: &Value, edition: usize) -> Value {
    let mut app = app.clone();
    app["data"]["policy"] = edition.to_string().into();
    app
}
