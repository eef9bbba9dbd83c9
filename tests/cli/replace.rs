//! `overprint replace`: the examples of its manual, and the ways in which it takes files.

use std::process::Command;

use insta::assert_snapshot;
use overprint_yaml::{FileId, Node, parse};
use tempfile::TempDir;

use crate::support::{Run, folder_with, overprint_in, path_with_tools};

const MANUAL: &str = include_str!("../../docs/replacements.md");
const OBJECT: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata: {a: old, b: old}\n";

fn node(text: &str) -> Node {
    parse(text.as_bytes(), FileId(1)).unwrap().remove(0).value
}

fn replace(objects: &str, replacements: &str) -> Run {
    let folder = folder_with(&[("r.yaml", replacements)]);
    overprint_in(folder.path(), &["replace", "-f", "-", "-r", "r.yaml"], objects)
}

fn setting(key: &str, value: &str) -> String {
    format!("{{sourceValue: {value}, targets: [{{select: {{}}, fieldPaths: [data.{key}]}}]}}")
}

/// The fenced blocks of a language, each as its first line and the rest.
fn blocks(language: &str) -> Vec<(&str, &str)> {
    let blocks = MANUAL.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.trim_start().split_once('\n')).collect()
}

fn manual_files() -> TempDir {
    folder_with(
        &blocks("yaml").into_iter().map(|(name, text)| (name.trim_start_matches("# "), text)).collect::<Vec<_>>(),
    )
}

/// The last `N` cells of each row of the tables whose header ends as given.
fn rows<const N: usize>(header: &str) -> Vec<[&str; N]> {
    let tables = MANUAL.split(header).skip(1);
    let rows = tables.flat_map(|table| table.lines().skip(2).take_while(|line| line.starts_with('|')));
    let cells = |row: &'static str| row.split('|').map(|cell| cell.trim().trim_matches('`')).collect::<Vec<_>>();
    rows.map(cells).map(|cells| *cells[..cells.len() - 1].last_chunk().unwrap()).collect()
}

#[test]
fn the_manuals_commands_print_what_it_shows_also_under_kustomize() {
    let (folder, transcripts) = (manual_files(), blocks("console"));
    assert_eq!(transcripts.len(), 3);
    for (command, expected) in transcripts {
        let mut words = command.split(' ').skip(1);
        let mut process = Command::new(words.next().unwrap());
        let output = process.args(words).current_dir(&folder).env("PATH", path_with_tools()).output();
        let output = output.unwrap_or_else(|error| panic!("{command}: {error}; try `make tools`"));
        assert_eq!(String::from_utf8([output.stdout, output.stderr].concat()).unwrap(), expected, "{command}");
        assert_eq!(output.status.success(), !expected.starts_with("error"), "{command}");
    }
}

#[test]
fn the_manuals_template_writes_the_workloads_name_into_toml() {
    let chain = "
apiVersion: carto.run/v1alpha1
kind: ClusterSupplyChain
metadata: {name: web}
spec: {selector: {chain: web}, resources: [{name: settings, templateRef: {kind: ClusterTemplate, name: settings}}]}
---
{apiVersion: carto.run/v1alpha1, kind: Workload, metadata: {name: shop, labels: {chain: web}}, spec: {}}
";
    let folder = manual_files();
    let run = overprint_in(folder.path(), &["render", "-f", "template.yaml", "-f", "-"], chain);
    let expected = "[server]\nhost = \"shop.example.com\"  # the public name\n";
    assert_eq!(node(&run.stdout).at(&["data", "app.toml"]), Some(&expected.into()), "{run}");
}

#[test]
fn the_manuals_target_paths_do_what_it_says() {
    let rows = rows("| Path | Options | Value | Before | After |");
    assert!(rows.len() > 30);
    for [path, options, value, before, after] in rows {
        let target = format!("{{select: {{}}, fieldPaths: ['{path}'], options: {{{options}}}}}");
        let run =
            replace(&format!("{{apiVersion: v1, {before}}}"), &format!("sourceValue: {value}\ntargets: [{target}]"));
        assert_eq!(run.code, 0, "{path}: {run}");
        assert_eq!(node(&run.stdout), node(&format!("{{apiVersion: v1, {after}}}")), "{path}: {run}");
    }
}

#[test]
fn the_manuals_source_paths_read_what_it_says() {
    let rows = rows("| Source path | Options | Source | Value |");
    assert!(rows.len() > 4);
    for [path, options, source, value] in rows {
        let replacement = format!(
            "{{source: {{fieldPath: '{path}', options: {{{options}}}}}, targets: [{{select: {{}}, fieldPaths: [out]}}]}}"
        );
        let run = replace(&format!("{{{source}, out: null}}"), &replacement);
        assert_eq!(node(&run.stdout).get("out"), Some(&node(value)), "{path}: {run}");
    }
}

#[test]
fn path_entries_are_read_relative_to_their_list() {
    let list = format!("resources: []\nreplacements:\n- path: more/b.yaml\n- {}\n", setting("a", "first"));
    let folder = folder_with(&[("in/kustomization.yaml", &list), ("in/more/b.yaml", &setting("b", "second"))]);
    let run = overprint_in(folder.path(), &["replace", "-f", "-", "-r", "in/kustomization.yaml"], OBJECT);
    assert_eq!(node(&run.stdout).get("data"), Some(&node("{a: first, b: second}")), "{run}");
}

#[test]
fn lists_empty_documents_and_files_from_windows_read_as_plain_objects() {
    let plain = replace(OBJECT, &setting("a", "new"));
    let list = format!("\u{feff}---\n# none\n---\nkind: List\nitems:\n- {}\n---\n", OBJECT.replace('\n', "\n  "));
    let saved = replace(&list.replace('\n', "\r\n"), &format!("\u{feff}---\r\n- {}\r\n---\r\n", setting("a", "new")));
    assert_eq!((saved.code, saved.stdout), (0, plain.stdout));
}

#[test]
fn an_unquoted_number_reaches_a_string_as_it_was_spelled() {
    let copy = "{source: {fieldPath: spec.version}, targets: [{select: {}, fieldPaths: [data.a]}]}";
    let run =
        replace(&format!("{OBJECT}spec: {{é: 1.1, version: 1.10}}"), &format!("[{copy}, {}]", setting("b", "0755")));
    assert_eq!(node(&run.stdout).get("data"), Some(&node("{a: '1.10', b: '0755'}")), "{run}");
}

#[test]
fn a_function_keeps_its_callers_annotations_when_all_are_replaced() {
    let list = "
apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- metadata: {name: a, annotations: {team: web, internal.config.kubernetes.io/id: '1', config.kubernetes.io/path: a}}
- metadata: {name: b, annotations: {old: x, internal.config.kubernetes.io/id: '2'}}
functionConfig:
  spec:
    replacements:
    - source: {name: a, fieldPath: metadata.annotations}
      targets: [{select: {name: b}, fieldPaths: [metadata.annotations]}]
";
    let run = overprint_in(".", &["replace"], list);
    let expected = node("metadata: {name: b, annotations: {team: web, internal.config.kubernetes.io/id: '2'}}");
    assert_eq!(node(&run.stdout).get("items").unwrap().as_seq().unwrap()[1].value, expected, "{run}");
}

#[test]
fn bad_input_is_refused_with_its_place_and_nothing_is_printed() {
    let bomb: String = (1..40).map(|level| format!("l{level}: &l{level} [*l{0}, *l{0}]\n", level - 1)).collect();
    let runs = [
        replace("a: [", &setting("a", "x")),
        replace("just text", &setting("a", "x")),
        replace(&format!("l0: &l0 x\n{bomb}"), &setting("a", "x")),
        replace(OBJECT, "- path: missing.yaml"),
        replace(OBJECT, "- path: r.yaml"),
        replace(OBJECT, "- sourceValue: x\n  targets:\n  - select:\n      apiVersion: v1"),
        replace(OBJECT, &format!("- {}\n- {}", setting("a", "x"), setting("a.b", "x"))),
        overprint_in(".", &["replace", "-f", "-", "-r", "-"], ""),
        overprint_in(".", &["replace"], OBJECT),
        overprint_in(".", &["replace"], "{kind: ResourceList, items: []}"),
    ];
    assert!(runs.iter().all(|run| run.code == 1 && run.stdout.is_empty()));
    assert_snapshot!(runs.map(|run| run.stderr).concat());
}
