//! Finds the tests under a folder, and what each one gives and expects.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use overprint_yaml::Node;
use serde::Deserialize;

use crate::api::BlueprintParam;
use crate::offline;
use crate::stamp::entries;

const INFO_FILE: &str = "info.yaml";
pub(super) const EXPECTED_FILE: &str = "expected.yaml";
const CHAIN_VALUES_FILE: &str = "supply-chain-ytt-values.yaml";

pub(super) struct Test {
    pub folder: PathBuf,
    pub info: Result<Info, String>,
}

/// `info.yaml`, laid over those of the folders above. Unknown keys are ignored, as cartotest ignores them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Info {
    pub metadata: Metadata,
    pub given: Given,
    pub expected: Option<PathBuf>,
    pub expected_health: Option<Node>,
    pub expected_outputs: Option<Node>,
    pub expected_error: Option<String>,
    pub compare_options: CompareOptions,
    pub focus: bool,
    /// Whether the folder takes its supply chain from above, where cartotest gave it an empty mock.
    #[serde(skip)]
    pub inherits_chain: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    pub name: String,
    pub description: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Given {
    pub template: GivenTemplate,
    pub workload: Option<PathBuf>,
    pub manifests: Vec<PathBuf>,
    pub status: Option<Node>,
    pub mock_supply_chain: Option<MockChain>,
    pub supply_chain: Option<RealChain>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GivenTemplate {
    pub path: Option<PathBuf>,
    pub ytt_path: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MockChain {
    pub blueprint_params: Vec<BlueprintParam>,
    pub blueprint_inputs: Node,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RealChain {
    pub paths: Vec<PathBuf>,
    pub ytt_path: Option<PathBuf>,
    pub target_resource_name: Option<String>,
    pub previous_outputs: BTreeMap<String, Node>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct CompareOptions {
    pub ignore_metadata: bool,
    pub ignore_owner_refs: bool,
    pub ignore_labels: bool,
    pub ignore_metadata_fields: Vec<String>,
}

impl Test {
    pub fn is_focused(&self) -> bool {
        self.info.as_ref().is_ok_and(|info| info.focus)
    }
}

pub(super) fn discover(root: &Path) -> anyhow::Result<Vec<Test>> {
    let mut tests = Vec::new();
    // The settings of each folder on the way down to the present one.
    let mut above: Vec<Result<Settings, String>> = Vec::new();
    let folders = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in folders.filter_entry(|entry| entry.depth() == 0 || is_test_folder(entry.path())) {
        let entry = entry?;
        above.truncate(entry.depth());
        let folder = entry.into_path();
        let listing = fs::read_dir(&folder).and_then(|listing| listing.map(|entry| Ok(entry?.path())).collect());
        let mut listing: Vec<PathBuf> = listing.with_context(|| format!("cannot read {}", folder.display()))?;
        listing.sort();
        let inherited = above.last().cloned().unwrap_or_else(|| Ok(Settings::default()));
        let settings =
            inherited.and_then(|parent| parent.descend(&folder, &listing).map_err(|error| format!("{error:#}")));
        if !listing.iter().any(|path| is_test_folder(path)) {
            tests.push(Test { folder, info: settings.clone().and_then(Settings::into_info) });
        }
        above.push(settings);
    }
    Ok(tests)
}

fn is_test_folder(path: &Path) -> bool {
    path.is_dir() && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The keys of `info.yaml` by their dotted paths, down to the level at which a folder overrides its parent.
#[derive(Clone, Default)]
struct Settings {
    values: BTreeMap<String, Node>,
    inherits_chain: bool,
}

const GROUPS: [&str; 5] = ["given", "given.template", "given.mockSupplyChain", "given.supplyChain", "compareOptions"];
const MOCK: &str = "given.mockSupplyChain.";
const REAL: &str = "given.supplyChain.";

/// The keys that name a file, and the files that stand in for them.
const FILES: [(&str, &[&str]); 5] = [
    ("given.template.path", &["template.yaml"]),
    ("given.template.yttPath", &["template-ytt-values.yaml"]),
    ("given.workload", &["workload.yaml", "deliverable.yaml", "runnable.yaml"]),
    ("given.supplyChain.yttPath", &[CHAIN_VALUES_FILE]),
    ("expected", &[EXPECTED_FILE]),
];
/// The keys that name several files, and how the names of those that stand in for them start.
const FILE_LISTS: [(&str, &str); 2] = [("given.supplyChain.paths", "supply-chain"), ("given.manifests", "overlay")];

impl Settings {
    fn descend(mut self, folder: &Path, listing: &[PathBuf]) -> anyhow::Result<Self> {
        let mut own = BTreeMap::new();
        if folder.join(INFO_FILE).exists() {
            for document in offline::read_documents(&folder.join(INFO_FILE))? {
                anyhow::ensure!(document.as_map().is_some(), "{} must hold a map", folder.join(INFO_FILE).display());
                flatten("", &document, &mut own);
            }
        }
        resolve_files(&mut own, folder, listing);
        let has = |prefix| own.keys().any(|key| key.starts_with(prefix));
        anyhow::ensure!(!(has(MOCK) && has(REAL)), "{} gives both a mock and a real supply chain", folder.display());
        let is_replaced = |key: &str| {
            key == "metadata" || (key.starts_with(MOCK) && has(REAL)) || (key.starts_with(REAL) && has(MOCK))
        };
        self.values.retain(|key, _| !is_replaced(key));
        self.inherits_chain = !has(REAL);
        // A folder's manifests add to those above it.
        if let (Some(Node::Seq(above)), Some(Node::Seq(added))) =
            (self.values.get("given.manifests"), own.get("given.manifests"))
        {
            let all = Node::seq(above.iter().chain(added.iter()).map(|path| path.value.clone()));
            own.insert("given.manifests".into(), all);
        }
        self.values.extend(own);
        Ok(self)
    }

    fn into_info(self) -> Result<Info, String> {
        let mut tree = serde_json::json!({});
        for (key, value) in &self.values {
            *key.split('.').fold(&mut tree, |parent, key| &mut parent[key]) = serde_json::json!(value);
        }
        let info = serde_path_to_error::deserialize(tree).map_err(|error| format!("{INFO_FILE}: {error}"))?;
        Ok(Info { inherits_chain: self.inherits_chain, ..info })
    }
}

fn flatten(prefix: &str, node: &Node, flat: &mut BTreeMap<String, Node>) {
    for (key, value) in entries(Some(node)).filter(|(_, value)| !value.is_null()) {
        let Some(key) = key.as_str().filter(|key| !key.contains('.')).map(|key| format!("{prefix}{key}")) else {
            continue;
        };
        match value {
            Node::Map(_) if GROUPS.contains(&key.as_str()) => flatten(&format!("{key}."), value, flat),
            _ if GROUPS.contains(&key.as_str()) => {}
            _ => _ = flat.insert(key, value.clone()),
        }
    }
}

/// Makes paths start from the folder that names them, and fills in the files that are there by default.
fn resolve_files(own: &mut BTreeMap<String, Node>, folder: &Path, listing: &[PathBuf]) {
    let as_node = |path: &Path| Node::from(path.to_string_lossy().into_owned());
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    for (key, defaults) in FILES {
        let named = own.get(key).and_then(Node::as_str).map(|path| folder.join(path));
        // A test may well expect a `deliverable.yaml`.
        let unclaimed = defaults.iter().filter(|name| own.get("expected").and_then(Node::as_str) != Some(name));
        let path = named.or_else(|| unclaimed.map(|name| folder.join(name)).find(|path| path.is_file()));
        own.extend(path.map(|path| (key.to_owned(), as_node(&path))));
    }
    for (key, prefix) in FILE_LISTS {
        let is_default =
            |name: String| name.starts_with(prefix) && name.ends_with(".yaml") && name != CHAIN_VALUES_FILE;
        let paths: Vec<_> = match own.get(key) {
            Some(Node::Seq(named)) => {
                named.iter().filter_map(|path| path.value.as_str()).map(|path| listed_path(folder, path)).collect()
            }
            Some(_) => continue,
            None => listing.iter().filter(|path| is_default(name_of(path))).cloned().collect(),
        };
        if !paths.is_empty() {
            own.insert(key.into(), Node::seq(paths.iter().map(|path| as_node(path))));
        }
    }
}

/// cartotest took these paths from the working directory, so that is tried second.
fn listed_path(folder: &Path, path: &str) -> PathBuf {
    if !folder.join(path).exists() && Path::new(path).exists() { path.into() } else { folder.join(path) }
}
