use std::fs;

use insta::assert_snapshot;
use tempfile::TempDir;

use crate::support::{Run, folder_with, overprint_in, read};

/// A suite of these files, under a folder with the repository's `deploy` template, its overlay and a Workload.
fn suite(files: &[(&str, &str)]) -> TempDir {
    let platform = read("tests/data/repo/platform/chain.yaml");
    let [chain, build, deploy] = platform.split("\n---\n").collect::<Vec<_>>()[..] else {
        panic!("expected three documents")
    };
    let overlay = read("tests/data/repo/platform/overlay.yaml");
    let workload =
        "{apiVersion: carto.run/v1alpha1, kind: Workload, metadata: {name: shop, labels: {type: web}}, spec: {}}";
    let common = [
        ("chain.yaml", chain),
        ("build.yaml", build),
        ("rules.yaml", &overlay),
        ("suite/template.yaml", deploy),
        ("suite/workload.yaml", workload),
    ];
    folder_with(&[&common, files].concat())
}

fn test(folder: &TempDir, args: &[&str]) -> Run {
    overprint_in(folder, &[&["test", "suite"], args].concat(), "")
}

const MOCK: &str = "
given: {mockSupplyChain: {blueprintInputs: {images: {any: {image: shop:1}}}}}
compareOptions: {ignoreMetadata: true}";

fn deployment(replicas: &str) -> String {
    let containers = "[{name: app, image: 'shop:1'}, {name: proxy, image: 'proxy:1'}]";
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, spec: {{replicas: {replicas}, paused: true, containers: {containers}}}}}"
    )
}

#[test]
fn each_leaf_inherits_from_above_but_not_from_its_siblings() {
    let folder = suite(&[
        ("suite/info.yaml", MOCK),
        ("suite/expected.yaml", &deployment("1.0")),
        (
            "suite/a/info.yaml",
            "{metadata: {name: strict, description: sees metadata}, compareOptions: {ignoreMetadata: false, ignoreLabels: true, ignoreOwnerRefs: true}}",
        ),
        ("suite/b/notes.txt", ""),
        ("suite/c/info.yaml", "given: {mockSupplyChain: {blueprintParams: [{name: replicas, value: 4}]}}"),
        ("suite/c/expected.yaml", &deployment("4")),
        ("suite/d/info.yaml", "given: {manifests: [../../rules.yaml]}"),
    ]);
    assert_snapshot!(test(&folder, &["-v"]));
}

#[test]
fn a_real_supply_chain_is_inherited_and_its_step_is_found() {
    let info = "given: {supplyChain: {paths: [../chain.yaml], previousOutputs: {build: {image: 'shop:1'}}}}";
    let folder = suite(&[
        ("suite/info.yaml", &format!("{info}\ncompareOptions: {{ignoreMetadata: true}}")),
        ("suite/expected.yaml", &deployment("1")),
        ("suite/found/info.yaml", ""),
        ("suite/named/info.yaml", "given: {supplyChain: {targetResourceName: deploy}}"),
        ("suite/other-step/info.yaml", "given: {supplyChain: {targetResourceName: build}}"),
        ("suite/no-output/info.yaml", "given: {supplyChain: {previousOutputs: {}}}"),
        (
            "suite/both/info.yaml",
            "given: {supplyChain: {targetResourceName: deploy}, mockSupplyChain: {blueprintParams: []}}",
        ),
    ]);
    assert_snapshot!(test(&folder, &[]));
}

#[test]
fn health_outputs_and_errors_can_be_expected() {
    let built = "status: {latestImage: 'shop:1', conditions: [{type: Ready, status: 'True'}]}";
    let info = |rest: &str| format!("given: {{template: {{path: ../../build.yaml}}, {built}}}\n{rest}");
    let folder = suite(&[
        ("suite/right/info.yaml", &info("expectedHealth: True\nexpectedOutputs: {image: 'shop:1'}")),
        ("suite/wrong-health/info.yaml", &info("expectedHealth: {status: 'True', reason: Other}")),
        ("suite/wrong-output/info.yaml", &info("expectedOutputs: {image: 'shop:2'}")),
        ("suite/no-error/info.yaml", &info("expectedError: image")),
        ("suite/error/info.yaml", "expectedError: image"),
        ("suite/bad-info/info.yaml", "compareOptions: {ignoreLabels: maybe}"),
    ]);
    assert_snapshot!(test(&folder, &[]));
}

#[test]
fn deliveries_run_templates_and_preprocessed_templates_can_be_tested() {
    let object = |kind: &str, spec: &str| {
        format!("apiVersion: carto.run/v1alpha1\nkind: {kind}\nmetadata: {{name: a}}\nspec:\n  {spec}\n")
    };
    let gate = "observedMatches: [{input: spec, output: status}]\n  template: {kind: App, metadata: {name: a}, spec: $(deployment.url)$}";
    let run = "outputs: {commit: spec}\n  template:\n    kind: #@ data.values.kind\n    spec: $(runnable.spec.inputs.commit)$";
    let folder = folder_with(&[
        ("suite/delivery/template.yaml", &object("ClusterDeploymentTemplate", gate)),
        ("suite/delivery/deliverable.yaml", &object("Deliverable", "params: []")),
        (
            "suite/delivery/info.yaml",
            "given: {status: here, mockSupplyChain: {blueprintInputs: {deployment: {url: here, revision: 1}}}}\n\
             expectedOutputs: {url: here, revision: 1}",
        ),
        (
            "suite/run/template.yaml",
            &format!("#@ load(\"@ytt:data\", \"data\")\n# plain\n{}", object("ClusterRunTemplate", run)),
        ),
        ("suite/run/template-ytt-values.yaml", "#@data/values\n---\nkind: Test"),
        ("suite/run/runnable.yaml", &object("Runnable", "{runTemplateRef: {name: a}, inputs: {commit: abc}}")),
        ("suite/run/expected.yaml", "{kind: Test, spec: abc}"),
        (
            "suite/run/info.yaml",
            "given: {status: {conditions: [{type: Succeeded, status: 'True'}]}}\nexpectedOutputs: {commit: abc}\n\
             compareOptions: {ignoreMetadata: true}",
        ),
    ]);
    assert_eq!(test(&folder, &[]).stderr, "PASS: suite/delivery\nPASS: suite/run\nPASS\n");
}

#[test]
fn update_writes_all_objects_and_spares_a_shared_file() {
    let extra = "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra, namespace: platform, labels: {overlay: deploy}}, \
        data: {service.yaml: '{kind: Service, metadata: {name: shop}}'}}";
    let folder = suite(&[
        ("suite/info.yaml", &MOCK.replace("ignoreMetadata", "ignoreOwnerRefs")),
        ("suite/expected.yaml", "# shared"),
        ("suite/a/overlay.yaml", extra),
    ]);
    assert_eq!(test(&folder, &["--update"]).stderr, "UPDATED: suite/a/expected.yaml\nPASS\n");
    assert_eq!(test(&folder, &["--update"]).stderr, "PASS: suite/a\nPASS\n");
    assert_eq!(fs::read_to_string(folder.path().join("suite/expected.yaml")).unwrap(), "# shared");
    assert_snapshot!(fs::read_to_string(folder.path().join("suite/a/expected.yaml")).unwrap());
}

#[test]
fn focus_runs_only_its_tests_and_fails() {
    let folder = suite(&[
        ("suite/info.yaml", MOCK),
        ("suite/a/expected.yaml", &deployment("1")),
        ("suite/a/info.yaml", "focus: true"),
        ("suite/b/expected.yaml", &deployment("2")),
    ]);
    assert_snapshot!(test(&folder, &[]));
}

#[test]
fn junit_holds_each_result_as_text() {
    let folder = suite(&[
        ("suite/info.yaml", MOCK),
        ("suite/a/expected.yaml", &deployment("1")),
        ("suite/\"b\" & c/expected.yaml", &deployment("'<2>'")),
    ]);
    assert_eq!(test(&folder, &["--junit", "report.xml"]).code, 1);
    let report = fs::read_to_string(folder.path().join("report.xml")).unwrap();
    let mut parts = report.split(" time=\"");
    let first = parts.next().into_iter();
    assert_snapshot!(first.chain(parts.map(|part| part.split_once('"').unwrap().1)).collect::<String>());
}
