//! One run for each rendering, whatever becomes of the process or the status.

use serde_json::Value;

use super::{chain, overlay, start_afresh, template, workload, writes};
use crate::support::{Cluster, eventually, stand_in_crd};

const SUCCEEDED: &str = "conditions: [{type: Succeeded, status: 'True'}]";

fn build_chain(cluster: &Cluster) {
    cluster.apply(&stand_in_crd("runs.example.com/v1", "Bake", "bakes"));
    let spec = "
lifecycle: tekton
imagePath: .spec.revision
retentionPolicy: {maxSuccessfulRuns: 2, maxFailedRuns: 1}
template: {apiVersion: runs.example.com/v1, kind: Bake, metadata: {generateName: bake-}, spec: {revision: $(params.value)$}, data: {}}
additional_ytt_files: [{namespace: $NS, selector: {matchLabels: {overlay: bake}}}]";
    cluster.apply(&template("ClusterImageTemplate", "bake", spec));
    cluster.apply(&chain("web", "[{name: bake, templateRef: {kind: ClusterImageTemplate, name: bake}}]"));
}

/// Waits for the Workload's current run to be one of this revision, and names it.
fn current_run(cluster: &Cluster, revision: &str) -> String {
    eventually(|| {
        let status = cluster.get("Workload/shop")["status"].take();
        let name = format!("Bake/{}", status["resources"][0]["stampedRef"]["name"].as_str().ok_or("no run")?);
        let run = cluster.try_get(&name).unwrap_or(Value::Null);
        (run["spec"]["revision"] == revision).then_some(name).ok_or_else(|| format!("{status:#}"))
    })
}

#[test]
fn a_run_is_recognised_after_a_crash_that_came_before_the_status_write() {
    let cluster = Cluster::new();
    build_chain(&cluster);
    cluster.apply(&workload("shop", "web", "a"));
    let controller = cluster.controller();
    let run = current_run(&cluster, "a");
    drop(controller);

    cluster.set_status("Workload/shop", "{resources: null, conditions: null}");
    let _controller = cluster.controller();
    assert_eq!(current_run(&cluster, "a"), run);
    cluster.settle();
    assert_eq!(cluster.list("Bake").len(), 1);
}

#[test]
fn an_edited_run_and_an_overlay_edit_that_changes_nothing_start_no_run() {
    let cluster = Cluster::new();
    build_chain(&cluster);
    cluster.apply(&overlay("bake", "'red'"));
    cluster.apply(&workload("shop", "web", "a"));
    let _controller = cluster.controller();
    let run = current_run(&cluster, "a");
    start_afresh(&cluster);

    cluster.patch(&run, "spec: {status: Cancelled, revision: edited}");
    cluster.apply(&overlay("bake", "'r' + 'ed'"));
    eventually(|| cluster.writes().first().map(drop).ok_or_else(|| "the overlay has not been seen".to_owned()));
    assert_eq!(writes(&cluster), ["patch clusterimagetemplates/status bake"]);
}

#[test]
fn going_back_to_a_rendering_and_deleting_the_current_run_each_start_one() {
    let cluster = Cluster::new();
    build_chain(&cluster);
    let _controller = cluster.controller();
    let runs = ["a", "b", "a"].map(|revision| {
        cluster.apply(&workload("shop", "web", revision));
        current_run(&cluster, revision)
    });
    assert_ne!(runs[0], runs[2]);

    cluster.delete(&runs[2]);
    assert!(!runs.contains(&current_run(&cluster, "a")));
    cluster.settle();
    assert_eq!(cluster.list("Bake").len(), 3);
}

#[test]
fn of_runs_made_within_a_second_the_newest_gives_the_output_and_the_oldest_go() {
    let cluster = Cluster::new();
    build_chain(&cluster);
    let _controller = cluster.controller();
    let runs = ["a", "b", "c", "d", "e"].map(|revision| {
        cluster.apply(&workload("shop", "web", revision));
        current_run(&cluster, revision)
    });
    runs[..4].iter().for_each(|run| cluster.set_status(run, SUCCEEDED));

    cluster.expect("Workload/shop", "status: {resources: [{outputs: [{preview: \"d\\n\"}]}]}");
    let mut kept: Vec<_> =
        cluster.expect_count("Bake", 3).iter().map(|run| run["spec"]["revision"].to_string()).collect();
    kept.sort();
    assert_eq!(kept, [r#""c""#, r#""d""#, r#""e""#]);
}

#[test]
fn a_runnables_run_survives_a_restart_and_its_outputs_a_passing_failure() {
    let cluster = Cluster::new();
    cluster.apply(&stand_in_crd("runs.example.com/v1", "Bake", "bakes"));
    let bake = "{outputs: {revision: .spec.revision}, template:
  {apiVersion: runs.example.com/v1, kind: Bake, metadata: {generateName: bake-}, spec: $(runnable.spec.inputs)$}}";
    cluster.apply(&template("ClusterRunTemplate", "bake", bake));
    cluster.apply(
        "{apiVersion: carto.run/v1alpha1, kind: Runnable, metadata: {name: shop},
          spec: {runTemplateRef: {name: bake}, inputs: {revision: a}}}",
    );
    let controller = cluster.controller();
    let run = format!("Bake/{}", cluster.expect_count("Bake", 1)[0]["metadata"]["name"].as_str().unwrap());
    drop(controller);

    cluster.set_status(&run, SUCCEEDED);
    let _controller = cluster.controller();
    cluster.expect("Runnable/shop", "status: {outputs: {revision: a}}");
    cluster.delete("ClusterRunTemplate/bake");
    cluster.expect_condition("Runnable/shop", "{type: Ready, reason: RunTemplateNotFound}");
    cluster.expect("Runnable/shop", "status: {outputs: {revision: a}}");
    cluster.apply(&template("ClusterRunTemplate", "bake", bake));
    cluster.expect_ready("Runnable/shop");
    assert_eq!(cluster.list("Bake").len(), 1);
}
