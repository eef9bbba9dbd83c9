//! The objects in some files, as an API server would store them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use overprint_yaml::{FileId, Item, Node};

use super::admit::{admit, misspellings};
use super::files::{self, File};
use super::schema::Finding;
use super::{Location, Problem, Resource, Subject};
use crate::api::{self, TemplateDefinition};
use crate::stamp::{Origin, RenderError, Template, reference_to, text_at};

pub struct Manifest {
    /// With its defaults and its namespace, and without the fields that its schema lacks.
    pub object: Node,
    pub resource: Resource,
    pub location: Location,
    /// The lines of its file that start a `|` block, in which each line of a string is a line of the file.
    literal_blocks: Arc<[u32]>,
}

#[derive(Default)]
pub struct Manifests {
    /// In the order read. Of two with one name the later stays, as with `kubectl apply`.
    pub objects: Vec<Manifest>,
    /// An object with an error is left out.
    pub problems: Vec<Problem>,
    /// By kind, group, namespace and name.
    places: BTreeMap<[String; 4], usize>,
    refused: Vec<String>,
}

impl Manifests {
    /// Reads files, folders and `-`. Owners and ConfigMaps that name no namespace get this one.
    pub fn load(paths: &[PathBuf], namespace: &str) -> anyhow::Result<Self> {
        let mut manifests = Self::default();
        manifests.add_paths(paths, namespace)?;
        Ok(manifests)
    }

    pub fn add_paths(&mut self, paths: &[PathBuf], namespace: &str) -> anyhow::Result<()> {
        files::read(paths)?.iter().for_each(|file| self.add_file(file, namespace));
        Ok(())
    }

    pub fn add_text(&mut self, name: &str, text: impl Into<Vec<u8>>, namespace: &str) {
        self.add_file(&File::new(name.into(), text.into(), true), namespace);
    }

    /// Fails with every error, if there is one.
    pub fn check(&self) -> anyhow::Result<()> {
        let errors: Vec<_> =
            self.problems.iter().filter(|problem| problem.is_error()).map(Problem::to_string).collect();
        anyhow::ensure!(errors.is_empty(), "{}", errors.join("\n       "));
        Ok(())
    }

    /// Whether no object had to be left out.
    pub fn is_whole(&self) -> bool {
        self.refused.is_empty() && !self.problems.iter().any(|problem| problem.rule == "syntax")
    }

    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.objects.iter().map(|manifest| &manifest.resource)
    }

    pub fn owners(&self) -> impl Iterator<Item = &Subject> {
        self.resources()
            .filter_map(|resource| if let Resource::Owner(subject) = resource { Some(subject) } else { None })
    }

    pub fn find(&self, group: &str, kind: &str, namespace: &str, name: &str) -> Option<&Manifest> {
        self.objects.get(*self.places.get(&[kind, group, namespace, name].map(String::from))?)
    }

    pub(super) fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Node> {
        let places = self.places.range([kind, "", "", ""].map(String::from)..);
        places.take_while(move |(key, _)| key[0] == kind).map(|(_, place)| &self.objects[*place].object)
    }

    /// Whether there is a cluster-scoped object of this name, even one with errors.
    pub fn was_read(&self, group: &str, kind: &str, name: &str) -> bool {
        self.find(group, kind, "", name).is_some() || self.refused.contains(&format!("{kind} {name}"))
    }

    pub fn locate_error(&self, template: &Template, error: &RenderError) -> Option<Location> {
        error.place().and_then(|(origin, line)| self.locate(template.definition(), origin, *line))
    }

    /// Where a line of one of a template's layers stands in the files. Line 0 is the layer as a whole.
    pub fn locate(&self, template: &TemplateDefinition, origin: &Origin, line: u32) -> Option<Location> {
        let own = || self.find(api::GROUP, template.kind().as_str(), "", &template.name);
        let (manifest, item) = match origin {
            Origin::ConfigMap { namespace, name, key } => {
                let manifest = self.find("", "ConfigMap", namespace, name)?;
                (manifest, manifest.item(&["data", key]).or_else(|| manifest.item(&["binaryData", key])))
            }
            Origin::Body => (own()?, own()?.item(&["spec", "template"])),
            Origin::Replacements => (own()?, own()?.item(&["spec", "replacements"])),
            Origin::Ytt(None) => (own()?, own()?.item(&["spec", "ytt"])),
            Origin::Ytt(Some(index)) => {
                let entry = own()?.object.at(&["spec", "ytt"])?.as_seq()?.get(*index)?;
                (own()?, item_of(&entry.value, "content").or(Some(entry)))
            }
        };
        let start = item.map_or(0, |item| item.pos.line);
        Some(manifest.at_line(if manifest.literal_blocks.binary_search(&start).is_ok() { start + line } else { start }))
    }

    fn add_file(&mut self, file: &File, namespace: &str) {
        let (name, literal_blocks): (Arc<str>, _) = (file.name.as_str().into(), file.literal_blocks());
        let at = |line| Location { file: name.clone(), line };
        let mut documents = match file.stream(FileId::default()) {
            Ok(stream) => {
                if stream.has_repeated_keys && file.may_matter() {
                    let warning = |(line, key)| {
                        Problem::warning(
                            "duplicate",
                            at(line),
                            format!("the key {key} is given twice, and the last is used"),
                        )
                    };
                    self.problems.extend(files::repeated_keys(&stream.documents).into_iter().map(warning));
                }
                stream.into_documents()
            }
            Err(error) if file.may_matter() => {
                let help = error.help.map(|help| format!(": {help}")).unwrap_or_default();
                return self.problems.push(Problem::error("syntax", at(error.pos.line), error.message + &help));
            }
            Err(_) => return,
        };
        documents.reverse();
        while let Some(document) = documents.pop() {
            let location = at(item_of(&document.value, "kind").map_or(document.pos.line, |kind| kind.pos.line));
            if !files::is_of_sane_size(&document.value) {
                self.problems.extend(file.may_matter().then(|| Problem::error("syntax", location, files::TOO_LARGE)));
            } else if let Some(items) = listed_objects(&document.value) {
                documents.extend(items.iter().rev().cloned());
            } else if !text_at(&document.value, &["kind"]).is_empty() {
                let object = Item::new(document.value, overprint_yaml::Pos { line: location.line, ..document.pos });
                self.add_object(object, location, &literal_blocks, namespace);
            }
        }
    }

    fn add_object(&mut self, mut object: Item, location: Location, literal_blocks: &Arc<[u32]>, namespace: &str) {
        let mut findings = Vec::new();
        let resource = admit(&mut object, namespace, &mut findings);
        let Item { value: object, .. } = object;
        let manifest = Manifest {
            resource: resource.clone().unwrap_or(Resource::Other),
            object,
            location,
            literal_blocks: literal_blocks.clone(),
        };
        // A ConfigMap with no labels is hardly a layer, so its faults are not ours to report.
        if manifest.kind() != "ConfigMap" || manifest.object.at(&["metadata", "labels"]).is_some() {
            self.problems.extend(findings.into_iter().map(|Finding { severity, line, message }| Problem {
                severity,
                ..Problem::error("schema", manifest.at_line(line), format!("{manifest}: {message}"))
            }));
            if !matches!(manifest.resource, Resource::Other) {
                let error = |(line, message)| {
                    Problem::error("metadata", manifest.at_line(line), format!("{manifest}: {message}"))
                };
                self.problems.extend(misspellings(&manifest.object).into_iter().map(error));
            }
        }
        if resource.is_some() {
            self.insert(manifest);
        } else {
            self.refused.push(manifest.to_string());
        }
    }

    fn insert(&mut self, manifest: Manifest) {
        let reference = reference_to(&manifest.object);
        let key = [&reference.kind, reference.group(), &reference.namespace, &reference.name].map(String::from);
        let Some(earlier) = self.places.get(&key).and_then(|place| self.objects.get_mut(*place)) else {
            self.places.insert(key, self.objects.len());
            return self.objects.push(manifest);
        };
        if !matches!(manifest.resource, Resource::Other) && earlier.object != manifest.object {
            let message = format!("{manifest} replaces the one at {}", earlier.location);
            self.problems.push(Problem::warning("duplicate", manifest.location.clone(), message));
        }
        *earlier = manifest;
    }
}

/// The items of a `kind: List`, or of a bare list such as `jq` prints.
fn listed_objects(document: &Node) -> Option<&[Item]> {
    let list = if text_at(document, &["kind"]).ends_with("List") { document.get("items")? } else { document };
    list.as_seq().map(|items| &items[..])
}

fn item_of<'a>(map: &'a Node, key: &str) -> Option<&'a Item> {
    let map = map.as_map()?;
    Some(&map[map.position_of(key.as_bytes())?].item)
}

impl Manifest {
    pub fn kind(&self) -> &str {
        text_at(&self.object, &["kind"])
    }

    /// The field under these keys, with its position.
    pub fn item(&self, keys: &[&str]) -> Option<&Item> {
        let (last, parents) = keys.split_last()?;
        item_of(self.object.at(parents)?, last)
    }

    /// That line of its file, or its start for line 0.
    pub fn at_line(&self, line: u32) -> Location {
        Location { line: if line == 0 { self.location.line } else { line }, ..self.location.clone() }
    }
}

/// `Workload team/shop`
impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [namespace, name] = ["namespace", "name"].map(|field| text_at(&self.object, &["metadata", field]));
        let separator = if namespace.is_empty() { "" } else { "/" };
        f.write_str(&if name.is_empty() {
            self.kind().into()
        } else {
            format!("{} {namespace}{separator}{name}", self.kind())
        })
    }
}
