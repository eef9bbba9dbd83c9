//! Gathers a template's layers, in the order in which they apply.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use k8s_openapi::api::core::v1::ConfigMap;
use kube::ResourceExt;
use overprint_yaml::{Node, Text};

use super::Flaw;
use crate::api::{LayerStatus, TemplateBody, keys, reason};
use crate::stamp::json::{sha256, to_json};
use crate::stamp::selector::FileSelector;

/// Of all layers of one template. The largest public packages have 5 MB.
const MAX_BYTES: usize = 8 << 20;

#[derive(Clone, Debug)]
pub struct Layer {
    /// Its place in the file tree of the ytt run.
    pub path: String,
    pub origin: Origin,
    pub kind: LayerKind,
    pub content: Text,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Body,
    /// With its index, if `ytt` is a list.
    Ytt(Option<usize>),
    Replacements,
    ConfigMap {
        namespace: String,
        name: String,
        key: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerKind {
    /// `spec.template`.
    Object,
    Yaml,
    YamlLibrary,
    Starlark,
    Text,
    TextLibrary,
    Data,
    Replacements,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Body => f.write_str("spec.template"),
            Self::Ytt(None) => f.write_str("spec.ytt"),
            Self::Ytt(Some(index)) => write!(f, "spec.ytt[{index}]"),
            Self::Replacements => f.write_str("spec.replacements"),
            Self::ConfigMap { namespace, name, key } => write!(f, "ConfigMap {namespace}/{name}, key {key}"),
        }
    }
}

impl LayerKind {
    pub fn of(file_name: &str) -> Self {
        let file_name = file_name.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        let Some((stem, extension)) = file_name.rsplit_once('.') else { return Self::Yaml };
        match (stem.rsplit_once('.').map(|(_, qualifier)| qualifier), extension) {
            (Some("replacements"), "yaml" | "yml") => Self::Replacements,
            (Some("lib"), "yaml" | "yml") => Self::YamlLibrary,
            (_, "yaml" | "yml") => Self::Yaml,
            (Some("lib"), "txt") => Self::TextLibrary,
            (_, "txt") => Self::Text,
            (_, "star") => Self::Starlark,
            _ => Self::Data,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Yaml => "yaml",
            Self::YamlLibrary => "yaml-library",
            Self::Starlark => "starlark",
            Self::Text => "text",
            Self::TextLibrary => "text-library",
            Self::Data => "data",
            Self::Replacements => "replacements",
        }
    }
}

impl Layer {
    fn file(path: String, origin: Origin, content: impl Into<Text>) -> Self {
        Self { kind: LayerKind::of(&path), path, origin, content: content.into() }
    }

    fn field(origin: Origin, kind: LayerKind, value: &Node) -> Self {
        Self { path: origin.to_string(), origin, kind, content: to_json(value).into() }
    }

    /// `ConfigMap platform/rules, key overlay.yaml:6`. Line 0 is the layer as a whole.
    pub fn describe(&self, line: u32) -> String {
        if line == 0 { self.origin.to_string() } else { format!("{}:{line}", self.origin) }
    }

    pub fn status(&self) -> LayerStatus {
        LayerStatus {
            name: self.path.clone(),
            origin: self.origin.to_string(),
            kind: self.kind.as_str().into(),
            digest: sha256(&self.content),
        }
    }
}

/// After a flaw, `layers` holds those that were found before it.
pub(super) fn gather(body: &TemplateBody, config_maps: &[&ConfigMap], layers: &mut Vec<Layer>) -> Result<(), Flaw> {
    layers.extend(body.template.iter().map(|object| Layer::field(Origin::Body, LayerKind::Object, object)));
    match &body.ytt {
        Some(Node::Seq(entries)) => {
            for (index, entry) in entries.iter().enumerate() {
                layers.push(ytt_entry(index, &entry.value)?);
            }
        }
        // Beside `template`, a string has always been ignored.
        Some(Node::Str(text)) if text.is_empty() || body.template.is_some() => {}
        Some(Node::Str(text)) => layers.push(Layer::file("ytt.yaml".into(), Origin::Ytt(None), text.clone())),
        Some(Node::Null) | None => {}
        Some(other) => return Err(invalid(format!("spec.ytt must be a string or a list, not {}", other.type_name()))),
    }
    if !body.replacements.is_empty() {
        let list = Node::seq(body.replacements.iter().cloned());
        layers.push(Layer::field(Origin::Replacements, LayerKind::Replacements, &list));
    }
    let size_of = |layers: &[Layer]| layers.iter().map(|layer| layer.content.len()).sum::<usize>();
    let (mut seen, mut size) = (HashSet::new(), size_of(layers));
    for (index, files) in body.additional_ytt_files.iter().enumerate() {
        let flaw = |reason, problem: &str| Flaw::new(reason, format!("additional_ytt_files[{index}]: {problem}"));
        let selector = FileSelector::new(files).map_err(|problem| flaw(reason::SELECTOR_INVALID, &problem))?;
        let selected = config_maps.iter().filter(|config_map| selector.selects(config_map));
        let ordered = selected.map(|config_map| Ok(((order_of(config_map)?, config_map.name_any()), *config_map)));
        let ordered = ordered.collect::<Result<BTreeMap<_, _>, Flaw>>()?;
        if ordered.is_empty() && files.required {
            let problem = format!("no ConfigMap in namespace {} matches {}", selector.namespace, selector.query());
            return Err(flaw(reason::REQUIRED_FILES_NOT_FOUND, &problem));
        }
        for ((_, name), config_map) in ordered {
            if seen.insert((&files.namespace, name)) {
                let keys = keys_of(config_map)?;
                size += size_of(&keys);
                layers.extend(keys);
                if size > MAX_BYTES {
                    let problem = format!("takes the layers past their limit of {} MiB", MAX_BYTES >> 20);
                    return Err(invalid(format!("{} {problem}", title(config_map))));
                }
            }
        }
    }
    check_paths(layers)
}

fn invalid(message: String) -> Flaw {
    Flaw::new(reason::LAYER_INVALID, message)
}

fn ytt_entry(index: usize, entry: &Node) -> Result<Layer, Flaw> {
    let origin = Origin::Ytt(Some(index));
    let unnamed = format!("ytt-{index}.yaml");
    let fields = entry.as_map().map(|map| map.len());
    let (name, content) = match (entry, fields, entry.get("name"), entry.get("content")) {
        (Node::Str(content), ..) | (_, Some(1), None, Some(Node::Str(content))) => (unnamed, content),
        (_, Some(2), Some(Node::Str(name)), Some(Node::Str(content))) => (name.to_string(), content),
        _ => return Err(invalid(format!("{origin} must be a string, or a map of the two strings name and content"))),
    };
    match relative_path(&name) {
        Some(path) if !path.is_empty() => Ok(Layer::file(path, origin, content.clone())),
        _ => Err(invalid(format!("{origin}: {name:?} is not a file name"))),
    }
}

fn title(config_map: &ConfigMap) -> String {
    format!("ConfigMap {}/{}", config_map.namespace().unwrap_or_default(), config_map.name_any())
}

fn order_of(config_map: &ConfigMap) -> Result<i64, Flaw> {
    let Some(order) = config_map.annotations().get(keys::YTT_ORDER) else { return Ok(0) };
    let not_integer = |_| invalid(format!("{}: {} is {order:?}, not an integer", title(config_map), keys::YTT_ORDER));
    order.trim().parse().map_err(not_integer)
}

fn keys_of(config_map: &ConfigMap) -> Result<Vec<Layer>, Flaw> {
    let (namespace, name) = (config_map.namespace().unwrap_or_default(), config_map.name_any());
    let folder = match config_map.annotations().get(keys::YTT_PATH) {
        None => format!("configmaps/{namespace}/{name}"),
        Some(folder) => relative_path(folder.trim()).ok_or_else(|| {
            invalid(format!("{}: {} is {folder:?}, which must not hold \"..\"", title(config_map), keys::YTT_PATH))
        })?,
    };
    let text = config_map.data.iter().flatten().map(|(key, text)| (key, text.as_bytes()));
    let binary = config_map.binary_data.iter().flatten().map(|(key, bytes)| (key, bytes.0.as_slice()));
    let layer = |(key, content): (&String, &[u8])| {
        let path = if folder.is_empty() { key.clone() } else { format!("{folder}/{key}") };
        Layer::file(
            path,
            Origin::ConfigMap { namespace: namespace.clone(), name: name.clone(), key: key.clone() },
            content,
        )
    };
    Ok(text.chain(binary).collect::<BTreeMap<_, _>>().into_iter().map(layer).collect())
}

/// The path without empty and `.` parts, unless it leads upwards.
fn relative_path(path: &str) -> Option<String> {
    let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    (!parts.contains(&"..")).then(|| parts.join("/"))
}

fn check_paths(layers: &[Layer]) -> Result<(), Flaw> {
    if layers.iter().all(|layer| layer.kind == LayerKind::Replacements) {
        return Err(invalid("there is nothing to render: set spec.template or spec.ytt".into()));
    }
    let mut origins = HashMap::new();
    for Layer { path, origin, .. } in layers {
        if let Some(earlier) = origins.insert(path, origin) {
            return Err(invalid(format!("two files have the path {path}: {earlier} and {origin}")));
        }
    }
    Ok(())
}
