//! A small supply chain to put through faults, and what must hold for it whatever happens.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{Cluster, eventually, stand_in_crd};

/// `fixtures/pipeline.yaml`, its overlay and some Workloads. Revisions and layers only ever count up, so no
/// two runs may have the same spec.
pub struct Pipeline<'a> {
    cluster: &'a Cluster,
    revisions: BTreeMap<String, u32>,
    layer: u32,
}

impl<'a> Pipeline<'a> {
    pub fn new(cluster: &'a Cluster, workloads: &[&str]) -> Self {
        cluster.apply(&stand_in_crd("example.com/v1", "Build", "builds"));
        cluster.apply(&stand_in_crd("example.com/v1", "Trial", "trials"));
        cluster.add_namespace("$NS-platform");
        let mut pipeline = Self { cluster, revisions: BTreeMap::new(), layer: 0 };
        pipeline.edit_overlay();
        cluster.apply(include_str!("../fixtures/pipeline.yaml"));
        for name in workloads {
            pipeline.edit_workload(name);
        }
        pipeline
    }

    /// An overlay ConfigMap that sets one key of the settings.
    pub fn overlay(name: &str, namespace: &str, key: &str, value: &str) -> String {
        format!(
            r#"
apiVersion: v1
kind: ConfigMap
metadata: {{name: {name}, namespace: {namespace}, labels: {{overlay: settings}}}}
data:
  overlay.yaml: |
    #@ load("@ytt:overlay", "overlay")
    #@overlay/match by=overlay.all
    ---
    data:
      #@overlay/match missing_ok=True
      {key}: "{value}"
"#
        )
    }

    pub fn edit_overlay(&mut self) {
        self.layer += 1;
        self.cluster.apply(&Self::overlay("layer", "$NS-platform", "layer", &self.layer.to_string()));
    }

    /// Creates the Workload, or gives it its next revision.
    pub fn edit_workload(&mut self, name: &str) {
        let revision = self.revisions.entry(name.to_owned()).or_default();
        *revision += 1;
        self.cluster.apply(&format!(
            "
apiVersion: carto.run/v1alpha1
kind: Workload
metadata: {{name: {name}, labels: {{chain: pipeline}}}}
spec: {{params: [{{name: revision, value: {revision}}}]}}
"
        ));
    }

    /// Waits until every Workload has the objects and the status that the last edits call for.
    #[track_caller]
    pub fn expect_converged(&self) {
        for (app, revision) in &self.revisions {
            let (revision, layer) = (revision.to_string(), self.layer.to_string());
            self.cluster
                .expect(&format!("ConfigMap/{app}"), &format!("data: {{revision: '{revision}', layer: '{layer}'}}"));
            let run = |kind: &str, spec| {
                eventually(|| {
                    let found = self.cluster.list(kind).into_iter().find(|run| run["spec"] == spec);
                    found.ok_or_else(|| format!("there is no {kind} for {spec}"))
                })
            };
            run("Trial", json!({"app": app, "revision": revision}));
            let build = run("Build", json!({"app": app, "revision": revision, "layer": layer}));
            let steps =
                json!([{"name": "settings"}, {"stampedRef": {"name": build["metadata"]["name"]}}, {"name": "trial"}]);
            self.cluster.expect(&format!("Workload/{app}"), &json!({"status": {"resources": steps}}).to_string());
            self.cluster.expect_ready(&format!("Workload/{app}"));
        }
    }

    /// Waits as above, then checks all that was written: no stamp without the overlay, no run made twice, and
    /// no mutable object deleted.
    #[track_caller]
    pub fn expect_unharmed(&self) {
        self.expect_converged();
        self.cluster.settle();
        for settings in self.cluster.versions_written("configmaps") {
            assert_ne!(settings["data"]["layer"], "none", "stamped without its overlay: {settings}");
        }

        // A killed API server may store a run and not log it; retention may delete one that it logged.
        let written = ["builds", "trials"].into_iter().flat_map(|resource| self.cluster.versions_written(resource));
        let stored = ["Build", "Trial"].into_iter().flat_map(|kind| self.cluster.list(kind));
        let mut runs = BTreeMap::<_, BTreeSet<_>>::new();
        for run in written.chain(stored) {
            let purpose = format!("{} of {}", run["spec"], run["metadata"]["ownerReferences"][0]["uid"]);
            runs.entry(purpose).or_default().insert(run["metadata"]["uid"].to_string());
        }
        runs.retain(|_, uids| uids.len() > 1);
        assert!(runs.is_empty(), "run more than once: {runs:#?}");

        let mut deletions = self.cluster.writes();
        deletions
            .retain(|write| write.verb == "delete" && ["configmaps", "runnables"].contains(&write.resource.as_str()));
        assert!(deletions.is_empty(), "{deletions:#?}");
    }
}
