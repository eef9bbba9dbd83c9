//! The commands that read a cluster: `diff`, `explain` and `tree`.

mod diff;
mod explain;
mod prediction;
mod tree;

use std::fs;
use std::process::Command;

use crate::support::{Cluster, Controller, stand_in_crd};

const PLATFORM: &str = include_str!("../fixtures/storefront.yaml");

fn workload(name: &str) -> String {
    format!(
        "---\n{{apiVersion: carto.run/v1alpha1, kind: Workload, spec: {{}}, metadata: {{name: {name}, labels: {{chain: storefront}}}}}}\n"
    )
}

fn install_platform(cluster: &Cluster) {
    cluster.apply(&stand_in_crd("example.com/v1", "Build", "builds"));
    cluster.apply(&stand_in_crd("example.com/v1", "Trial", "trials"));
    cluster.apply(PLATFORM);
}

/// `fixtures/storefront.yaml` with some Workloads, stamped and at rest.
fn storefront<'a>(cluster: &'a Cluster, names: &[&str]) -> Controller<'a> {
    install_platform(cluster);
    names.iter().for_each(|name| cluster.apply(&workload(name)));
    let controller = cluster.controller();
    for name in names {
        cluster.expect_ready(&format!("Workload/{name}"));
        cluster.expect(&format!("Runnable/{name}"), "status: {currentRun: {number: 1}}");
    }
    controller
}

/// A ConfigMap that makes a template write a value to a path.
fn overlay(template: &str, path: &str, value: &str) -> String {
    let name = path.rsplit('.').next().unwrap().to_lowercase();
    format!(
        "---
apiVersion: v1
kind: ConfigMap
metadata: {{name: {template}-{name}, namespace: $NS, labels: {{overlay: {template}}}}}
data:
  set.replacements.yaml: |
    sourceValue: {value}
    targets: [{{select: {{}}, fieldPaths: ['{path}'], options: {{create: true}}}}]
"
    )
}

/// The platform with one piece of its text changed.
fn platform_with(old: &str, new: &str) -> String {
    assert!(PLATFORM.contains(old), "{old}");
    format!("---\n{}", PLATFORM.replace(old, new))
}

/// `overprint` in a folder where `change.yaml` holds the manifests.
fn with_change(cluster: &Cluster, args: &[&str], manifests: &str) -> Command {
    fs::write(cluster.dir().join("change.yaml"), cluster.expand(manifests)).unwrap();
    let mut command = cluster.overprint(args);
    command.current_dir(cluster.dir());
    command
}

/// The whole run, for a snapshot: without the test's namespace and the suffixes of runs.
fn transcript(cluster: &Cluster, command: &mut Command) -> String {
    let output = command.env_remove("CLICOLOR_FORCE").output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let mut text =
        format!("exit code: {}\n{stdout}{stderr}", output.status.code().unwrap()).replace(&cluster.namespace, "team");
    for runs in
        ["builds.example.com/shop-", "builds.example.com/cart-", "trials.example.com/shop-", "trials.example.com/cart-"]
    {
        for (start, _) in text.clone().match_indices(runs) {
            text.replace_range(start + runs.len()..start + runs.len() + 5, "xxxxx");
        }
    }
    text
}
