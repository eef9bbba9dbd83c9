use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{ROOT, Run, folder_with, overprint, overprint_in, read};

const REPO: &str = "tests/data/repo";

fn lint_with(manifests: &str, args: &[&str]) -> Run {
    overprint_in(ROOT, &[&["lint", "-f", REPO, "-f", "-"], args].concat(), manifests)
}

fn overlay(text: &str) -> String {
    let text: String = text.lines().map(|line| format!("    {line}\n")).collect();
    let metadata = "{name: more, namespace: platform, labels: {overlay: deploy}}";
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {metadata}\ndata:\n  a.yaml: |\n    #@ load(\"@ytt:overlay\", \"overlay\")\n{text}"
    )
}

const IDLE: &str = "#@overlay/match by=overlay.subset({\"kind\": \"Job\"}), expects=\"0+\"\n---\nspec: {}";

#[test]
fn sound_manifests_pass() {
    for path in [REPO, "tests/data/repo/platform", "tests/data/repo/teams"] {
        let run = overprint(&["lint", "-f", path, "--strict"]);
        assert!(run.code == 0 && run.stdout.starts_with("0 errors, 0 warnings"), "{path}: {run}");
    }
}

#[test]
fn each_fault_is_told_once_with_its_line() {
    assert_snapshot!(overprint(&["lint", "-f", REPO, "-f", "tests/data/faulty"]));
}

#[test]
fn an_owner_that_fails_to_render_is_an_error() {
    let manifests = read("tests/data/repo/platform/chain.yaml")
        .replace("example.com/$(workload.metadata.name)$", "$(params.absent)$");
    assert_snapshot!(overprint_in(ROOT, &["lint", "-f", "-", "-f", "tests/data/repo/teams"], &manifests));
}

#[test]
fn an_overlay_is_tried_even_where_only_a_cluster_would_give_the_inputs() {
    assert_snapshot!(lint_with(&overlay("#@overlay/match by=overlay.all\n---\nspec:\n  replica: 3"), &[]));
}

#[test]
fn an_overlay_is_tried_even_with_no_owner() {
    let run = overprint_in(ROOT, &["lint", "-f", "tests/data/repo/platform", "-f", "-"], &overlay(IDLE));
    assert!(run.code == 0 && run.stdout.contains("[no-match]"), "{run}");
}

#[test]
fn warnings_alone_pass_unless_strict() {
    assert_eq!([&[][..], &["--strict"]].map(|args| lint_with(&overlay(IDLE), args).code), [0, 1]);
}

#[test]
fn json_has_one_record_for_each_problem() {
    let report: Value = serde_json::from_str(&lint_with(&overlay(IDLE), &["-o", "json"]).stdout).unwrap();
    assert_snapshot!(format!("{report:#}"));
}

#[test]
fn github_annotations_keep_names_and_messages_as_text() {
    let manifest = "{apiVersion: carto.run/v1alpha1, kind: Workload, metadata: {name: \"a\\n::stop 100%\"}, spec: {}}";
    let folder = folder_with(&[("a,b.yaml", manifest)]);
    assert_snapshot!(overprint_in(&folder, &["lint", "-f", ".", "-o", "github"], ""));
}

#[test]
fn a_path_with_no_manifests_is_an_error() {
    let run = overprint_in(folder_with(&[]).path(), &["lint", "-f", "."], "");
    assert_eq!((run.code, run.stderr.as_str()), (1, "error: found no manifests to check\n"));
}
