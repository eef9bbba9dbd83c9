use std::fs;
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{ROOT, Run, folder_with, overprint, overprint_in, read};

const REPO: &str = "tests/data/repo";
const FILES: [&str; 3] = ["platform/chain.yaml", "platform/overlay.yaml", "teams/workloads.yaml"];

fn render(args: &[&str]) -> Run {
    overprint(&[&["render", "-f", REPO], args].concat())
}

fn render_stdin(manifests: &str, args: &[&str]) -> Run {
    overprint_in(ROOT, &[&["render", "-f", "-"], args].concat(), manifests)
}

fn whole_repo() -> String {
    FILES.map(|file| read(&format!("{REPO}/{file}"))).join("---\n")
}

fn objects() -> Vec<Value> {
    yaml_serde::Deserializer::from_str(&whole_repo())
        .map(|document| serde::Deserialize::deserialize(document).unwrap())
        .collect()
}

#[test]
fn a_step_that_needs_a_clusters_output_says_how_to_give_it() {
    assert_snapshot!(render(&["-o", "name"]));
}

#[test]
fn a_namespace_is_the_default_for_manifests_and_narrows_unless_all_are_asked_for() {
    let owners = |args: &[&str]| {
        let run = render(&[&["--resource", "build"], args].concat());
        run.stdout
            .lines()
            .filter_map(|line| line.strip_prefix("# Workload ")?.split(',').next())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(owners(&["-n", "news"]), "news/blog");
    assert_eq!(owners(&["-n", "news", "-A"]), "retail/shop news/blog");
}

#[test]
fn a_given_output_feeds_the_next_step() {
    assert_snapshot!(render(&["--workload", "shop", "--set-output", "build.image=shop:1"]));
}

#[test]
fn an_object_from_a_cluster_lends_its_status() {
    let image = "{apiVersion: kpack.io/v1alpha2, kind: Image, metadata: {name: shop, namespace: retail}, status: {latestImage: live}}";
    let run =
        render_stdin(image, &["-f", REPO, "-n", "retail", "--workload", "shop", "--resource", "deploy", "-o", "json"]);
    let list: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(list["items"][0]["spec"]["containers"][0]["image"], "live", "{run}");
}

#[test]
fn outputs_that_the_rendering_holds_flow_on_even_from_a_run() {
    let manifests = whole_repo().replace(".status.latestImage", ".spec.tag\n  lifecycle: tekton");
    let run = render_stdin(&manifests, &["--workload", "blog", "--resource", "deploy"]);
    assert!(run.code == 0 && run.stdout.contains("image: registry.example.com/blog"), "{run}");
}

#[test]
fn manifests_give_the_same_however_they_were_saved() {
    let expected = render(&["--placeholders"]).stdout;
    assert!(expected.contains("image: <build.image>"));
    let list = serde_json::json!({"apiVersion": "v1", "kind": "List", "items": objects()});
    let stream: String = objects().iter().map(Value::to_string).collect();
    let windows = format!("\u{feff}---\n---\n{}", whole_repo()).replace('\n', "\r\n");
    let sorted = |text: &str| {
        let mut lines: Vec<_> = text.lines().map(|line| line.trim_start_matches([' ', '-']).to_owned()).collect();
        lines.sort();
        lines
    };
    for content in [
        format!("{list:#}").replace("\n  ", "\n\t").into_bytes(),
        yaml_serde::to_string(&list).unwrap().into_bytes(),
        stream.into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
    ] {
        let folder = folder_with(&[]);
        fs::write(folder.path().join("ALL.YML"), &content).unwrap();
        let run = overprint_in(&folder, &["render", "-f", ".", "--placeholders"], "");
        assert_eq!((sorted(&run.stdout), run.stderr.as_str()), (sorted(&expected), ""));
    }
}

#[test]
fn unrelated_files_are_passed_over() {
    let folder = folder_with(&[
        ("all.yaml", &whole_repo()),
        ("README.md", "kind: ["),
        ("tsconfig.json", "{ // a comment\n [ }"),
        ("values.yaml", "replicas: 2"),
        ("settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {port: 80}}"),
        (".github/old.yaml", "carto.run: ["),
        ("chart/Chart.yaml", "name: chart"),
        ("chart/templates/overlay.yaml", "kind: ConfigMap\n{{- if .Values.on }}\n"),
    ]);
    let run = overprint_in(&folder, &["render", "-f", ".", "--placeholders"], "");
    assert_eq!(run.to_string(), render(&["--placeholders"]).to_string());
}

#[test]
fn failures_name_their_cause_and_place() {
    let broken = |from, to| render_stdin(&whole_repo().replace(from, to), &["--placeholders", "-o", "name"]);
    let runs = [
        ("a file is missing", overprint(&["render", "-f", "absent.yaml"])),
        ("there is no owner", overprint(&["render", "-f", "tests/data/repo/platform"])),
        ("there is no such owner", render(&["--workload", "cart"])),
        ("there is no such step", render(&["--resource", "test"])),
        ("the step waits", render(&["--resource", "deploy", "--workload", "shop"])),
        ("half of a source is given", render(&["--set-output", "build.url=here"])),
        ("the YAML is broken", broken("selector: {type: web}", "selector: {type: web")),
        ("a label is no string", broken("labels: {overlay: deploy}", "labels: {overlay: yes}")),
        ("no chain matches", broken("selector: {type: web}", "selector: {type: batch}")),
        ("an overlay matches nothing", broken("- name: proxy\n        image: proxy:2", "- name: sidecar")),
    ];
    assert_snapshot!(runs.map(|(title, run)| format!("# {title}\n{run}")).join("\n"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_overprint"));
    let output =
        command.args(["render", "-f", REPO, "--placeholders"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
