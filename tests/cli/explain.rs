use insta::assert_snapshot;
use overprint_yaml::{FileId, Node, parse};

use crate::support::{ROOT, Run, folder_with, overprint_in, read};

const REPO: &str = "tests/data/repo";

/// Explains the `deploy` step, with one more overlay.
fn explain_with(overlay: &str, args: &[&str]) -> Run {
    let overlay = format!("#@ load(\"@ytt:overlay\", \"overlay\")\n{overlay}");
    let metadata = serde_json::json!({"name": "z", "namespace": "platform", "labels": {"overlay": "deploy"}});
    let config_map =
        serde_json::json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"z": overlay}});
    let common = ["explain", "-f", REPO, "-", "--workload", "shop", "--resource", "deploy", "--placeholders"];
    overprint_in(ROOT, &[&common, args].concat(), &config_map.to_string())
}

fn without_comments(run: &Run) -> String {
    run.stdout.lines().filter(|line| !line.starts_with('#')).map(|line| format!("{line}\n")).collect()
}

fn documents(text: &str) -> Vec<Node> {
    parse(text.as_bytes(), FileId(1))
        .unwrap()
        .into_iter()
        .map(|item| item.value)
        .filter(|value| !value.is_null())
        .collect()
}

#[test]
fn each_field_shows_the_layer_and_line_that_set_it() {
    assert_snapshot!(overprint_in(ROOT, &["explain", "-f", REPO, "--workload", "shop", "--placeholders"], ""));
}

#[test]
fn the_annotated_yaml_holds_the_same_data_as_render() {
    let awkward = r##"{kind: Odd, metadata: {name: a}, "x: y": [[1, [], {}], [{a: " two\n\n lines\n\n", b: [null]}], "a\nb", "# c"], "k\nl": {m: 1}}"##;
    let manifests =
        read("tests/data/repo/platform/chain.yaml").replace("    ---\n", &format!("    --- {awkward}\n    ---\n"));
    let [explained, rendered] = ["explain", "render"].map(|command| {
        overprint_in(ROOT, &[command, "-f", "-", "tests/data/repo/teams", "--placeholders"], &manifests).stdout
    });
    assert_eq!(documents(&rendered).len(), 6);
    assert_eq!(documents(&explained), documents(&rendered));
}

const RESHUFFLE: &str = "#@overlay/match by=overlay.all
---
spec:
  containers:
  #@overlay/match by=overlay.index(0)
  #@overlay/insert before=True
  - {name: first, image: first:1}
  #@overlay/match by=lambda index, left, right: left[\"name\"] != \"proxy\", expects=2
  #@overlay/remove
  - {}
";

#[test]
fn a_fields_history_follows_it_through_insertions_removals_and_replacements() {
    let fields =
        ["spec.containers[name=proxy].image", "spec.containers[name=first]", "spec.paused", "metadata.namespace"];
    assert_snapshot!(
        fields
            .map(|field| format!("{field}\n{}", without_comments(&explain_with(RESHUFFLE, &["--field", field]))))
            .join("\n")
    );
}

#[test]
fn a_replacement_that_creates_a_field_is_the_origin_of_its_parents() {
    let manifests = read("tests/data/repo/platform/overlay.yaml")
        .replace("'spec.containers.[name=proxy].image'", "spec.new.a, spec.new.b")
        .replace("delimiter: \":\", index: 1", "create: true");
    let args = ["explain", "-f", REPO, "-", "--workload", "shop", "--placeholders", "--field", "spec.new"];
    assert_snapshot!(without_comments(&overprint_in(ROOT, &args, &manifests)));
}

#[test]
fn a_removed_document_is_named() {
    let overlay = "--- {kind: Job, metadata: {name: old}}\n#@overlay/match by=overlay.index(1)\n#@overlay/remove\n---";
    let run = explain_with(overlay, &[]);
    assert!(run.stdout.ends_with("# job/old was removed by ConfigMap platform/z, key z:5\n"), "{run}");
}

#[test]
fn matches_are_shown_even_if_the_overlay_then_fails() {
    assert_snapshot!(explain_with(&RESHUFFLE.replace("expects=2", "expects=1"), &["--matches"]));
}

#[test]
fn the_candidate_on_which_a_matcher_fails_is_marked() {
    let overlay = "#@overlay/match by=lambda index, left, right: left['nope']\n---\n";
    let run = explain_with(overlay, &["--matches"]);
    let last = run.stdout.lines().last().unwrap();
    assert!(last.starts_with("  err  index: 0  left: {\"apiVersion\":\"apps/v1\""), "{run}");
}

#[test]
fn wide_shows_values_whole() {
    let [narrow, wide] = [&["--matches"][..], &["--matches", "--wide"]].map(|args| explain_with("", args).stdout);
    assert!(narrow.contains("...\n") && !wide.contains("...\n"), "{narrow}{wide}");
}

#[test]
fn failures_name_their_cause() {
    let runs = [explain_with("", &["--field", "spec.absent"]), explain_with("", &["--field", "spec["])];
    assert_snapshot!(runs.map(|run| run.to_string()).join("\n"));
    let run = overprint_in(ROOT, &["explain", "shop"], "");
    assert!(run.code == 1 && run.stderr.starts_with("error: cannot find a cluster"), "{run}");
}

#[test]
fn plain_ytt_input_is_explained_too() {
    let overlay = "#@ load(\"@ytt:overlay\", \"overlay\")\n#@overlay/match by=overlay.all\n---\nlist:\n#@overlay/match by=\"name\"\n- {name: b, size: 3}\n";
    let folder = folder_with(&[
        ("base.yml", "list:\n- {name: a, size: 1}\n- name: b\n  size: #@ 1 + 1\n"),
        ("overlay.yml", overlay),
        ("wrong.yml", &overlay.replace("name: b", "name: c")),
    ]);
    let runs = [
        &["overlay.yml"][..],
        &["overlay.yml", "--field", "list[1].size"],
        &["overlay.yml", "--matches"],
        &["wrong.yml", "--matches"],
    ];
    let run = |args: &[&str]| {
        overprint_in(&folder, &[&["ytt", "--explain", "-f", "base.yml", "-f"], args].concat(), "").to_string()
    };
    assert_snapshot!(runs.map(run).join("\n"));
}
